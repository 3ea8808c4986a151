//! The entry points of the solver. Each compiles the model if necessary, solves it, and is undone if it is cancelled.

use mateline_base::{Cancelled, Control};

use super::cache::{Scratch, SolverCache};
use super::diagnosis::{analyze_point, build_diagnosis, find_adjacent_conflict};
use super::drag_targets::{Drag, collect_targets};
use super::report::{ConstraintCheck, Diagnosis, DragOutcome, Outcome, PointFreedom};
use super::subset_analyzer::SubsetAnalyzer;
use crate::model::{ConstraintId, EntityId, Model, SketchError};
use crate::system::CompiledSystem;

/// What a call does after its solve.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    ReadsGeometry,
    MovesGeometry,
}

/// Every method must be given the same model, and [`Self::invalidate`] or [`Self::set_value`] must follow each edit.
#[derive(Clone, Debug, Default)]
pub struct SketchSolver {
    cache: Option<Box<SolverCache>>,
    scratch: Box<Scratch>,
}

impl SketchSolver {
    /// Discards the compiled system and all results.
    #[inline]
    pub fn invalidate(&mut self) {
        self.cache = None;
    }

    pub fn set_value(&mut self, id: ConstraintId, value: f64) {
        if let Some(cache) = &mut self.cache {
            cache.set_value(id, value);
        }
    }

    pub fn solve(&mut self, model: &mut Model, control: &Control) -> Result<Outcome, Cancelled> {
        self.with_solution(model, control, Access::ReadsGeometry, |_, _, _, outcome| Ok(outcome))
    }

    pub fn drag(&mut self, model: &mut Model, drags: &[Drag], control: &Control) -> Result<DragOutcome, SketchError> {
        let targets = &mut self.scratch.drag.targets;
        targets.clear();
        for drag in drags {
            collect_targets(model, drag, targets)?;
        }
        Ok(self.with_solution(model, control, Access::MovesGeometry, |model, cache, scratch, solve_outcome| {
            let mut drag_outcome = cache.drag(&mut model.parameters.values, scratch, control)?;
            drag_outcome.outcome.iterations += solve_outcome.iterations;
            Ok(drag_outcome)
        })?)
    }

    pub fn diagnose(&mut self, model: &mut Model, control: &Control) -> Result<Diagnosis, Cancelled> {
        self.with_solution(model, control, Access::ReadsGeometry, |model, cache, scratch, outcome| {
            let (system, diagnosis) =
                cache.update_diagnosis(&model.parameters.values, &mut scratch.workspace, control)?;
            Ok(build_diagnosis(model, system, diagnosis, outcome))
        })
    }

    pub fn explain_redundancy(
        &mut self,
        model: &mut Model,
        id: ConstraintId,
        control: &Control,
    ) -> Result<Option<Vec<ConstraintId>>, Cancelled> {
        self.with_solution(model, control, Access::ReadsGeometry, |model, cache, scratch, _| {
            let Some(first_equation) = cache.system.get_equation_indices(id).next() else { return Ok(None) };
            let values = &model.parameters.values;
            let (system, diagnosis) = cache.update_diagnosis(values, &mut scratch.workspace, control)?;
            let regions = diagnosis.get_or_build_regions(system);
            let analyzer =
                SubsetAnalyzer::new(system, &regions, regions.region_of_equation[first_equation], values, control);
            analyzer.explain_redundancy(id, &mut scratch.workspace)
        })
    }

    pub fn analyze_point(
        &mut self,
        model: &mut Model,
        point: EntityId,
        control: &Control,
    ) -> Result<PointFreedom, Cancelled> {
        self.with_solution(model, control, Access::ReadsGeometry, |model, cache, scratch, _| {
            Ok(analyze_point(
                &cache.system,
                &model.parameters.values,
                model.get_first_parameter(point),
                &mut scratch.workspace,
            ))
        })
    }

    /// Classifies the constraint `id`, which is the newest in `model`.
    pub fn check_constraint(
        &mut self,
        model: &mut Model,
        id: ConstraintId,
        control: &Control,
    ) -> Result<ConstraintCheck, Cancelled> {
        let diagnosis = self.diagnose(model, control)?;
        let own_conflict = diagnosis.conflicts.iter().find(|conflict| conflict.contains(&id));
        // In a component that already has a conflict, the constraint cannot be shown to be consistent.
        let conflict = own_conflict.or_else(|| {
            let cache = self.cache.as_deref()?;
            find_adjacent_conflict(&cache.system, &cache.statuses, cache.diagnosis.as_ref()?, id)
        });
        if let Some(conflict) = conflict {
            return Ok(ConstraintCheck::Conflicting(conflict.iter().copied().filter(|&other| other != id).collect()));
        }
        if diagnosis.redundant.contains(&id)
            && let Some(causes) = self.explain_redundancy(model, id, control)?
        {
            return Ok(ConstraintCheck::Redundant(causes));
        }
        Ok(ConstraintCheck::Independent)
    }

    /// Solves, and then runs `job`. If either is cancelled, the parameters are restored and the cache is discarded.
    fn with_solution<T>(
        &mut self,
        model: &mut Model,
        control: &Control,
        access: Access,
        job: impl FnOnce(&mut Model, &mut SolverCache, &mut Scratch, Outcome) -> Result<T, Cancelled>,
    ) -> Result<T, Cancelled> {
        control.check_cancelled()?;
        let mut cache = self.cache.take().unwrap_or_else(|| Box::new(SolverCache::new(CompiledSystem::compile(model))));
        // A second decomposition is worth its cost only before further iterations.
        if access == Access::MovesGeometry || !cache.statuses.unsolved.is_empty() {
            cache.complete_decomposition(&model.parameters.values);
        }
        let scratch = &mut *self.scratch;
        scratch.updates.clear();
        let outcome = cache.solve(&mut model.parameters.values, scratch, control);
        let result = outcome.and_then(|outcome| job(model, &mut cache, scratch, outcome));
        match result {
            Ok(_) => self.cache = Some(cache),
            Err(Cancelled) => scratch.updates.roll_back(&mut model.parameters.values),
        }
        result
    }
}
