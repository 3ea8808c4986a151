//! The rank of each connected component and the conflicts and redundancies of each region, kept until it changes.

use std::sync::Arc;

use mateline_base::{Cancelled, Control};
use mateline_solve::RankAnalysis;
use rustc_hash::FxHashSet;

use super::component_equations::analyze_rank;
use super::status::StatusTable;
use super::subset_analyzer::SubsetAnalyzer;
use super::workspace::{ThreadWorkspace, for_each_component};
use crate::index::ParameterIndex;
use crate::model::ConstraintId;
use crate::system::{CompiledSystem, Regions};

#[derive(Clone, Debug)]
struct ComponentRank {
    dof: usize,
    /// The indices of the equations that depend linearly on earlier ones, ascending.
    dependent_equations: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct RegionDiagnosis {
    pub conflicts: Vec<Vec<ConstraintId>>,
    pub redundant: Vec<ConstraintId>,
}

#[derive(Clone, Debug)]
pub struct DiagnosisCache {
    /// For each component, unless it has changed since its analysis.
    ranks: Vec<Option<ComponentRank>>,
    /// For each parameter, whether some motion changes it.
    pub is_parameter_free: Vec<bool>,
    /// Built when the first redundancy or conflict is found.
    regions: Option<Arc<Regions>>,
    /// For each region that has a dependent row or a failed component.
    region_diagnoses: Vec<Option<RegionDiagnosis>>,
}

impl DiagnosisCache {
    pub fn new(system: &CompiledSystem) -> Self {
        Self {
            ranks: vec![None; system.component_count()],
            is_parameter_free: vec![false; system.set.kinds.len()],
            regions: None,
            region_diagnoses: Vec::new(),
        }
    }

    pub fn invalidate(&mut self, component: usize) {
        self.ranks[component] = None;
        if let Some(regions) = &self.regions {
            self.region_diagnoses[regions.region_of_component[component]] = None;
        }
    }

    pub fn count_dof(&self) -> usize {
        self.ranks.iter().flatten().map(|rank| rank.dof).sum()
    }

    pub fn region_diagnoses(&self) -> impl Iterator<Item = &RegionDiagnosis> {
        self.region_diagnoses.iter().flatten()
    }

    /// Returns the diagnosis of the region that contains `component`.
    pub fn get_region_diagnosis(&self, component: usize) -> Option<&RegionDiagnosis> {
        self.region_diagnoses[self.regions.as_ref()?.region_of_component[component]].as_ref()
    }

    pub fn get_or_build_regions(&mut self, system: &CompiledSystem) -> Arc<Regions> {
        let regions = self.regions.get_or_insert_with(|| Arc::new(Regions::new(system)));
        self.region_diagnoses.resize(regions.count, None);
        regions.clone()
    }
}

/// Analyses the components and the regions that are missing from a [`DiagnosisCache`].
pub struct DiagnosisUpdater<'a> {
    pub system: &'a CompiledSystem,
    pub statuses: &'a StatusTable,
    pub values: &'a [f64],
    pub control: &'a Control<'a>,
}

impl DiagnosisUpdater<'_> {
    pub fn update(&self, cache: &mut DiagnosisCache, workspace: &mut ThreadWorkspace) -> Result<(), Cancelled> {
        self.update_ranks(cache, workspace)?;
        for component in 0..self.system.component_count() {
            let has_dependent_rows =
                cache.ranks[component].as_ref().is_some_and(|rank| !rank.dependent_equations.is_empty());
            if has_dependent_rows || self.statuses.has_failed(component) {
                let regions = cache.get_or_build_regions(self.system);
                let region = regions.region_of_component[component];
                if cache.region_diagnoses[region].is_none() {
                    cache.region_diagnoses[region] =
                        Some(self.diagnose_region(&regions, region, &cache.ranks, workspace)?);
                }
            }
        }
        Ok(())
    }

    fn update_ranks(&self, cache: &mut DiagnosisCache, workspace: &mut ThreadWorkspace) -> Result<(), Cancelled> {
        let Self { system, values, .. } = *self;
        let decomposition = &*system.decomposition;
        let mut stale = Vec::with_capacity(cache.ranks.len());
        stale.extend((0..cache.ranks.len()).filter(|&component| cache.ranks[component].is_none()));
        // `None` for a component without equations, in which every column is free.
        let mut analyses = Vec::with_capacity(stale.len());
        let control = self.control.without_progress();
        for_each_component(system, &stale, workspace, &control, &mut analyses, |component, workspace, analyses| {
            let has_equations = !decomposition.equations.get(component).is_empty();
            analyses.push(if has_equations {
                Some(analyze_rank(system.get_component(component, values), workspace))
            } else {
                None
            });
        })?;
        for (component, analysis) in stale.into_iter().zip(analyses) {
            let is_column_free = |column| analysis.as_ref().is_none_or(|analysis| analysis.is_column_free(column));
            for &parameter in decomposition.parameters.get(component) {
                cache.is_parameter_free[parameter] =
                    decomposition.get_column(parameter as ParameterIndex).is_some_and(is_column_free);
            }
            cache.ranks[component] = Some(match analysis {
                Some(RankAnalysis { nullity, dependent_rows, .. }) => {
                    let equation_indices = decomposition.equations.get(component);
                    let dependent_equations = dependent_rows.into_iter().map(|row| equation_indices[row]).collect();
                    ComponentRank { dof: nullity, dependent_equations }
                }
                None => ComponentRank {
                    dof: decomposition.components[component].column_count,
                    dependent_equations: Vec::new(),
                },
            });
        }
        Ok(())
    }

    fn diagnose_region(
        &self,
        regions: &Regions,
        region: usize,
        ranks: &[Option<ComponentRank>],
        workspace: &mut ThreadWorkspace,
    ) -> Result<RegionDiagnosis, Cancelled> {
        let analyzer = SubsetAnalyzer::new(self.system, regions, region, self.values, self.control);
        let components = regions.components.get(region);
        let ranks = components.iter().flat_map(|&component| &ranks[component]);
        let dependent_equations = ranks.flat_map(|rank| &rank.dependent_equations).copied();
        // Substitution takes its equations first. If one of them is newer than a dependent row, the redundancy may
        // belong to that equation, so the rank is computed again without substitution.
        let has_newer_substitution = dependent_equations.clone().min().is_some_and(|first_dependent| {
            let mut newer = regions.equations.get(region).iter().rev().take_while(|&&index| index > first_dependent);
            newer.any(|&index| self.system.decomposition.get_equation_component(index).is_none())
        });
        let mut row_owners = if has_newer_substitution {
            analyzer.find_dependent_row_owners(&analyzer.list_constraints(), workspace)
        } else {
            dependent_equations.filter_map(|index| self.system.set.equations[index].owner).collect()
        };
        let has_failure = components.iter().any(|&component| self.statuses.has_failed(component));
        let conflicts = if has_failure { analyzer.find_conflicts(workspace)? } else { Vec::new() };
        let conflicting: FxHashSet<_> = conflicts.iter().flatten().collect();
        row_owners.retain(|owner| !conflicting.contains(owner));
        Ok(RegionDiagnosis { redundant: self.system.filter_expected_redundancy(row_owners), conflicts })
    }
}
