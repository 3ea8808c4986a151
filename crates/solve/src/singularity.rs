//! Detection of singular configurations along a step.
//!
//! A long step cannot distinguish two branches that pass close to each other. The *singularity proximity* of a step is
//! the dominant eigenvalue of `J⁺(J − J′)`, with `J′` the Jacobian at its end. A singular value that goes from `σ` to
//! `σ′` contributes the eigenvalue `1 − σ′/σ`, so the proximity is the fraction of the distance to the singularity that
//! the step covers, and above 1 the step crosses it.

use crate::equations::Problem;
use crate::linalg::vector::{assign, axpby, dot};
use crate::tolerances::RANDOM_SEED;
use crate::tolerances::singularity::*;
use crate::workspace::Workspace;

/// Whether steps shrink near singular configurations.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SingularityDetection {
    /// For equations whose branches may pass close to each other.
    Enabled,
    /// For equations with a single branch.
    Disabled,
}

/// Estimates the singularity proximity of the step from the factorised state to `end_state`, by power iteration.
pub fn estimate_proximity(problem: Problem, end_state: &[f64], workspace: &mut Workspace) -> f64 {
    let pattern = problem.pattern;
    let Workspace { linearization, factorization, probe, direction, row_product, gradient, .. } = workspace;
    probe.linearize(problem, end_state);
    // Turns `probe.jacobian` into J − J′, with J′ under the row weights of J.
    let weights = linearization.weights.iter().zip(&probe.weights);
    for ((_, entries), (start_weight, end_weight)) in pattern.structure.row_entries().zip(weights) {
        let ratio = if *end_weight > 0.0 { start_weight / end_weight } else { 0.0 };
        axpby(1.0, &linearization.jacobian.values[entries.clone()], -ratio, &mut probe.jacobian.values[entries]);
    }
    probe.jacobian.is_active.clone_from(&linearization.jacobian.is_active);
    let mut random = fastrand::Rng::with_seed(RANDOM_SEED);
    direction.clear();
    direction.extend((0..pattern.column_count()).map(|_| random.f64() - 0.5));
    let mut growth = 1.0;
    let mut eigenvalue = 0.0;
    for iteration in 0..POWER_ITERATIONS {
        probe.jacobian.multiply(pattern, direction, row_product);
        linearization.jacobian.multiply_transposed(pattern, row_product, gradient);
        factorization.solve(pattern, gradient);
        let old_norm_squared = dot(direction, direction);
        let new_norm_squared = dot(gradient, gradient);
        if iteration > 0 {
            growth *= (new_norm_squared / old_norm_squared).sqrt();
        }
        if new_norm_squared == 0.0 || growth < NEGLIGIBLE_GROWTH {
            return 0.0;
        }
        eigenvalue = dot(direction, gradient) / old_norm_squared;
        std::mem::swap(direction, gradient);
    }
    eigenvalue
}

/// Returns whether a step with this `length` and singularity `proximity` stays on its branch.
pub fn is_step_safe(length: f64, proximity: f64) -> bool {
    length <= MAX_CROSSING_STEP || (-MAX_SINGULAR_VALUE_RISE..=MAX_SINGULAR_VALUE_DROP).contains(&proximity)
}

/// The last regular point of a motion. At a singular configuration only the approach identifies the branch.
#[derive(Clone, Debug, Default)]
pub struct BranchHistory {
    regular_state: Vec<f64>,
    regular_parameter: f64,
    is_singular: bool,
}

impl BranchHistory {
    /// Begins a motion at `state`.
    pub fn start(&mut self, state: &[f64]) {
        self.record_regular_point(state, 0.0);
    }

    /// Records an accepted step from `state` and the homotopy's `parameter`, with its `length` and singularity `proximity`.
    pub fn record_step(&mut self, state: &[f64], parameter: f64, length: f64, proximity: f64) {
        if length > 0.25 * CROSSING_STEP {
            self.record_regular_point(state, parameter);
        }
        self.is_singular |= proximity > MAX_SINGULAR_VALUE_DROP;
    }

    fn record_regular_point(&mut self, state: &[f64], parameter: f64) {
        assign(&mut self.regular_state, state);
        self.regular_parameter = parameter;
        self.is_singular = false;
    }

    /// If the motion ended at a singular configuration, returns a state shortly before it, and its parameter. The next
    /// motion should start there.
    pub fn last_regular_point(&self) -> Option<(&[f64], f64)> {
        self.is_singular.then_some((&self.regular_state, self.regular_parameter))
    }
}
