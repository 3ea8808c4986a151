//! The drag of one connected component: constrained descent on `Σ (parameter − target)²`, subject to its equations.

use mateline_solve::{
    DescentSummary, Equations, Objective, PatternBuilder, Problem, ResidualWriter, SingularityDetection,
    SparsityPattern,
};

use super::component_equations::ComponentEquations;
use super::drag_targets::{Priority, Target};
use super::report::Termination;
use super::status::ComponentStatus;
use super::update_log::{Update, push_solution};
use super::workspace::ThreadWorkspace;
use crate::system::Component;

/// The buffers of a drag, which later calls reuse while the same entities are dragged.
#[derive(Debug, Default)]
pub struct DragCache {
    pub targets: Vec<Target>,
    /// For each dragged component, in order.
    pub objectives: Vec<CachedObjectives>,
}

#[derive(Debug, Default)]
pub struct CachedObjectives {
    all_targets: CachedPattern,
    required_targets: CachedPattern,
}

#[derive(Debug, Default)]
struct CachedPattern {
    columns: Vec<usize>,
    pattern: SparsityPattern,
}

impl CachedPattern {
    /// Returns the pattern that has a row for each of `columns`, and rebuilds it only if those have changed.
    fn get_or_build(&mut self, column_count: usize, columns: impl Iterator<Item = usize> + Clone) -> &SparsityPattern {
        if self.pattern.column_count() != column_count || !columns.clone().eq(self.columns.iter().copied()) {
            let mut builder = PatternBuilder::new(column_count);
            for column in columns.clone() {
                builder.add_row([Some(column)]);
            }
            *self = Self { columns: columns.collect(), pattern: builder.finish() };
        }
        &self.pattern
    }
}

struct TargetObjective<'a> {
    component: &'a Component<'a>,
    targets: &'a [Target],
    lowest_priority: Priority,
}

impl TargetObjective<'_> {
    /// Returns the column and the target value of each row. A constant parameter has no row.
    fn rows(&self) -> impl Iterator<Item = (usize, f64)> + Clone {
        let is_included =
            |target: &&Target| self.lowest_priority == Priority::Optional || target.priority == Priority::Required;
        let included = self.targets.iter().filter(is_included);
        included.filter_map(|target| Some((self.component.get_column(target.parameter)?, target.value)))
    }
}

impl Equations for TargetObjective<'_> {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        let inverse_length = self.component.scale.inverse_length;
        for (column, value) in self.rows() {
            rows.push((state[column] - value) * inverse_length, &[inverse_length]);
        }
    }
}

pub struct ComponentDrag<'a> {
    pub component_index: usize,
    /// In drag mode. Only an exact component overrides the acceptable residual.
    pub equations: ComponentEquations<'a>,
    pub targets: &'a [Target],
}

impl ComponentDrag<'_> {
    /// Descends towards all targets, and if those are unreachable, starts again towards the required ones. Appends the
    /// result to `updates`.
    pub fn run(&self, cache: &mut CachedObjectives, workspace: &mut ThreadWorkspace, updates: &mut Vec<Update>) {
        let mut summary = None;
        let mut iteration_count = 0;
        if self.targets.iter().any(|target| target.priority == Priority::Optional) {
            iteration_count +=
                summary.insert(self.descend(Priority::Optional, &mut cache.all_targets, workspace)).iteration_count;
        }
        if !summary.is_some_and(|summary| summary.is_target_reached) {
            iteration_count += self.descend(Priority::Required, &mut cache.required_targets, workspace).iteration_count;
        }

        let component = &self.equations.component;
        if workspace.state != workspace.scratch_state {
            push_solution(updates, component, &workspace.state);
        }
        let is_exact = self.equations.acceptable_residual.is_some();
        let get_value = |parameter| component.get_value(&workspace.state, parameter);
        let is_converged =
            is_exact || component.is_satisfied(component.scale, self.equations.get_options().tolerance, get_value);
        let termination = if is_converged { Termination::Converged } else { Termination::Acceptable };
        let status = ComponentStatus { termination, is_exact };
        updates.push(Update::Status {
            component: self.component_index,
            status,
            iteration_count: iteration_count as u32,
        });
    }

    /// Leaves the result in the workspace's `state`, and the initial state in its `scratch_state`.
    fn descend(
        &self,
        lowest_priority: Priority,
        cache: &mut CachedPattern,
        workspace: &mut ThreadWorkspace,
    ) -> DescentSummary {
        let component = &self.equations.component;
        workspace.load(component);
        let ThreadWorkspace { solver, patterns, state, scratch_state } = workspace;
        scratch_state.clone_from(state);
        let targets = TargetObjective { component, targets: self.targets, lowest_priority };
        let pattern = cache.get_or_build(state.len(), targets.rows().map(|(column, _)| column));
        let objective = Objective {
            problem: Problem::new(pattern, &targets),
            singularity_detection: SingularityDetection::Enabled,
        };
        let constraints = self.equations.get_problem(patterns);
        solver.minimize_constrained(constraints, objective, state, &self.equations.get_options(), &mut |_, _| true)
    }
}
