//! Restores the lengths of lines that a solve has rotated.
//!
//! Gauss-Newton steps are straight, so rotating a line by `θ` changes its length by a fraction of about `θ²`.
//! Constrained descent minimises `Σ (|v| − initial length)²` over such lines, on the solutions of the constraints.

use mateline_solve::{Dual, Equations, Objective, PatternBuilder, Problem, ResidualWriter, SingularityDetection};

use super::component_equations::ComponentEquations;
use super::workspace::ThreadWorkspace;
use crate::index::ParameterIndex;
use crate::measure::Measure;
use crate::system::Component;
use crate::tolerances::ROTATION_DRIFT_MARGIN;
use crate::vector::CurveVector;

struct LengthTarget {
    ends: [ParameterIndex; 4],
    length: f64,
}

struct LengthObjective<'a> {
    component: &'a Component<'a>,
    targets: Vec<LengthTarget>,
}

impl Equations for LengthObjective<'_> {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        let inverse_length = self.component.scale.inverse_length;
        for target in &self.targets {
            let ends = Dual::variables(target.ends.map(|parameter| self.component.get_value(state, parameter)));
            let length = Measure::Distance.evaluate_inline(1.0, |index| ends[index]) * inverse_length;
            rows.push(length.value - target.length * inverse_length, &length.gradient);
        }
    }
}

/// Moves the workspace's state, which a solve of `iteration_count` steps has just produced. Returns whether the descent
/// ran, in which case `scratch_state` is the state before it.
pub fn restore_line_lengths(
    equations: &ComponentEquations,
    workspace: &mut ThreadWorkspace,
    iteration_count: usize,
) -> bool {
    let ThreadWorkspace { solver, patterns, state, scratch_state } = workspace;
    let component = &equations.component;
    let options = equations.get_options();
    let candidates =
        component.shape_vectors().filter(|vector| vector.has_direction_constraint && !vector.has_length_constraint);
    let targets = candidates.filter_map(|vector| {
        let initial = component.get_initial_vector(vector);
        let solved = component.get_vector(state, vector);
        let length = initial.length();
        let change = (solved.length() - length).abs();
        let is_due_to_rotation = || {
            let angle = initial.angle_to(solved).abs();
            change <= length * angle * (angle + ROTATION_DRIFT_MARGIN)
        };
        let has_changed = change > options.acceptable_residual * component.scale.length;
        (has_changed && is_due_to_rotation()).then_some(LengthTarget { ends: vector.ends, length })
    });
    if targets.clone().next().is_none() {
        return false;
    }
    let constraints = equations.get_problem(patterns);
    // After a step, the factorisation shows at little cost whether anything can move.
    if iteration_count > 0 && !solver.estimate_is_rank_deficient(constraints.pattern, &options) {
        return false;
    }
    let lengths = LengthObjective { component, targets: targets.collect() };
    let mut builder = PatternBuilder::new(state.len());
    for target in &lengths.targets {
        builder.add_row(target.ends.map(|parameter| component.get_column(parameter)));
    }
    let pattern = builder.finish();
    let objective =
        Objective { problem: Problem::new(&pattern, &lengths), singularity_detection: SingularityDetection::Disabled };
    scratch_state.clone_from(state);
    solver.minimize_constrained(constraints, objective, state, &options, &mut |_, _| true);
    true
}
