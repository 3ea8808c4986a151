//! Tests on subsets of the constraints of one region: minimal conflicting sets, and the causes of a redundancy.

use mateline_base::{Cancelled, Control};
use mateline_solve::{ConflictSearch, find_minimal_subset};

use super::component_equations::{ComponentEquations, analyze_rank};
use super::component_solver::ComponentSolver;
use super::workspace::ThreadWorkspace;
use crate::model::ConstraintId;
use crate::system::{CompiledSystem, Regions, SubstitutionMode, Subsystem, SubsystemSource};

pub struct SubsetAnalyzer<'a> {
    system: &'a CompiledSystem,
    source: SubsystemSource<'a>,
    /// The equations of the region, ascending.
    equation_indices: &'a [usize],
    control: &'a Control<'a>,
}

impl<'a> SubsetAnalyzer<'a> {
    pub fn new(
        system: &'a CompiledSystem,
        regions: &'a Regions,
        region: usize,
        values: &'a [f64],
        control: &'a Control,
    ) -> Self {
        let equation_indices = regions.equations.get(region);
        let implicit_count = equation_indices.partition_point(|&index| system.set.equations[index].owner.is_none());
        let source = SubsystemSource {
            set: &system.set,
            values,
            implicit_equations: &equation_indices[..implicit_count],
            shape_vectors: regions.shape_vectors.get(region),
        };
        Self { system, source, equation_indices, control }
    }

    /// Returns the constraints of the region, in insertion order.
    pub fn list_constraints(&self) -> Vec<ConstraintId> {
        let owners = self.equation_indices.iter().filter_map(|&index| self.system.set.equations[index].owner);
        let mut constraints: Vec<_> = owners.collect();
        constraints.dedup();
        constraints
    }

    /// Returns an irreducible infeasible subset for each independent conflict, each in insertion order. A subset counts
    /// as infeasible if a local solve from the present geometry fails.
    pub fn find_conflicts(&self, workspace: &mut ThreadWorkspace) -> Result<Vec<Vec<ConstraintId>>, Cancelled> {
        let mut candidates = self.list_constraints();
        let search = self.create_conflict_search(&candidates, workspace);
        let mut is_infeasible = |constraints: &[ConstraintId]| {
            let subsystem = self.extract(constraints, SubstitutionMode::Enabled);
            let has_failure = subsystem.components().any(|component| {
                !ComponentSolver::new(component, self.control.cancel, workspace).solve().status.termination.is_success()
            });
            self.control.check_cancelled().map(|()| has_failure)
        };
        // Of equally likely candidates, the newest is tested first.
        candidates.reverse();
        let mut conflicts = search.find_conflicts(candidates, &mut is_infeasible)?;
        for conflict in &mut conflicts {
            self.system.sort_constraints(conflict);
        }
        Ok(conflicts)
    }

    /// Returns the owner of each row of `constraints` that depends linearly on earlier rows, without substitution.
    pub fn find_dependent_row_owners(
        &self,
        constraints: &[ConstraintId],
        workspace: &mut ThreadWorkspace,
    ) -> Vec<ConstraintId> {
        let mut owners = Vec::new();
        for component in self.extract(constraints, SubstitutionMode::Disabled).components() {
            let dependent_rows = analyze_rank(component.clone(), workspace).dependent_rows;
            owners.extend(dependent_rows.into_iter().filter_map(|row| component.get_row_owner(row)));
        }
        owners
    }

    /// Returns a minimal set of earlier constraints with which `id` is redundant, or `None` if it is independent.
    pub fn explain_redundancy(
        &self,
        id: ConstraintId,
        workspace: &mut ThreadWorkspace,
    ) -> Result<Option<Vec<ConstraintId>>, Cancelled> {
        let newest_first = self.list_constraints().into_iter().rev();
        let earlier: Vec<_> = newest_first.skip_while(|&other| other != id).skip(1).collect();
        let mut is_redundant_with = |others: &[ConstraintId]| {
            let owners = self.find_dependent_row_owners(&[others, &[id]].concat(), workspace);
            self.control.check_cancelled().map(|()| self.system.filter_expected_redundancy(owners).contains(&id))
        };
        if !is_redundant_with(&earlier)? {
            return Ok(None);
        }
        let mut subset = find_minimal_subset(&earlier, &mut is_redundant_with)?;
        self.system.sort_constraints(&mut subset);
        Ok(Some(subset))
    }

    fn extract(&self, constraints: &[ConstraintId], mode: SubstitutionMode) -> Subsystem {
        let mut indices: Vec<usize> = constraints.iter().flat_map(|&id| self.system.get_equation_indices(id)).collect();
        indices.sort_unstable();
        Subsystem::extract(&self.source, &indices, mode)
    }

    /// Creates a search that ranks `constraints` by their residuals at the least-squares solution.
    fn create_conflict_search(
        &self,
        constraints: &[ConstraintId],
        workspace: &mut ThreadWorkspace,
    ) -> ConflictSearch<ConstraintId> {
        let mut search = ConflictSearch::default();
        for component in self.extract(constraints, SubstitutionMode::Disabled).components() {
            workspace.load(&component);
            let ThreadWorkspace { solver, patterns, state, .. } = workspace;
            let equations = ComponentEquations::new(component, self.control.cancel);
            let problem = equations.get_problem(patterns);
            if !solver.solve(problem, state, &equations.get_options()).is_converged() {
                let rows = solver.compute_weighted_residuals(problem, state).enumerate();
                search.add_residuals(
                    rows.filter_map(|(row, residual)| Some((equations.component.get_row_owner(row)?, residual))),
                );
            }
        }
        search
    }
}
