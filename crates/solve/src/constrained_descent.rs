//! Minimises a least-squares objective `‖e(x)‖²` on the solution manifold of the equations: projected Gauss-Newton with a
//! trust region.
//!
//! With `P` the inverse metric on the null space of the equations and `G` the objective's Jacobian, a step is
//! `−P Gᵀ (G P Gᵀ + μ)⁻¹ e`, followed by a correction back onto the manifold. The curvature that the step measured sets
//! the regularisation `μ` of the next one. Every iterate is feasible, and steps are short enough to stay on one branch.

use crate::equations::Problem;
use crate::gauss_newton;
use crate::linalg::vector::{assign, axpby, dot, max_norm, max_norm_distance, reset, scale};
use crate::linearization::Linearization;
use crate::options::Options;
use crate::singularity::{SingularityDetection, estimate_proximity, is_step_safe};
use crate::tolerances::RANDOM_SEED;
use crate::tolerances::descent::*;
use crate::tolerances::singularity::CROSSING_STEP;
use crate::workspace::Workspace;

/// The soft rows of a constrained minimisation.
#[derive(Clone, Copy)]
pub struct Objective<'a> {
    /// The rows, over the same state and columns as the constraints. Only
    /// [`Equations::evaluate`](crate::Equations::evaluate) is called.
    pub problem: Problem<'a>,
    /// Whether the constraints may have branches that pass close to each other.
    pub singularity_detection: SingularityDetection,
}

/// Receives each proposed state and the singularity proximity of its step. Returning false shortens the step.
pub type StepFilter<'a> = &'a mut dyn FnMut(&[f64], f64) -> bool;

/// The result of a constrained minimisation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct DescentSummary {
    /// Whether every row of the objective is within the tolerance.
    pub is_target_reached: bool,
    /// The number of steps, including rejected ones.
    pub iteration_count: usize,
}

#[derive(Debug, Default)]
pub struct DescentBuffers {
    objective: Linearization,
    /// `−e`, weighted.
    error: Vec<f64>,
    cg_residual: Vec<f64>,
    cg_direction: Vec<f64>,
    /// `G` times a step.
    image: Vec<f64>,
    column_scratch: Vec<f64>,
    step: Vec<f64>,
    candidate: Vec<f64>,
    perturbed_state: Vec<f64>,
}

/// The state for which the workspace holds a factorisation.
#[derive(Clone, Copy, PartialEq)]
enum Factorized {
    Elsewhere,
    /// A state so close that a step which nearly reaches the target can use it.
    Nearby,
    /// The current state, if the factorisation still has this generation.
    Here(usize),
}

pub struct ConstrainedDescent<'a> {
    pub constraints: Problem<'a>,
    pub objective: Objective<'a>,
    pub options: &'a Options,
    pub workspace: &'a mut Workspace,
    pub buffers: &'a mut DescentBuffers,
    /// The minimum regularisation, once the projection onto the null space has proved inaccurate.
    pub regularization_floor: Option<f64>,
}

impl ConstrainedDescent<'_> {
    /// Moves `state`, which must satisfy the constraints, to a local minimum of the objective.
    pub fn minimize(&mut self, state: &mut [f64], filter: StepFilter) -> DescentSummary {
        self.workspace.reserve(self.constraints.pattern, state);
        self.buffers.perturbed_state.clear();
        self.buffers.perturbed_state.reserve(state.len());
        let (summary, found_descent) = self.descend(state, filter);
        if summary.is_target_reached || found_descent || self.constraints.equations.is_cancelled() {
            return summary;
        }
        self.escape_stationary_point(state, filter).unwrap_or(summary)
    }

    /// Also returns whether any step reduced the objective.
    fn descend(&mut self, state: &mut [f64], filter: StepFilter) -> (DescentSummary, bool) {
        let model_scale = self.options.scale;
        let mut regularization = INITIAL_REGULARIZATION;
        let mut trust_radius = f64::INFINITY;
        let mut factorized = Factorized::Elsewhere;
        let mut found_descent = false;
        let mut previous_length = 0.0;
        // The longest step that is known to stay far from any singularity.
        let mut safe_length = 0.0;
        let mut iteration_count = 0;
        let is_target_reached = loop {
            self.buffers.objective.linearize(self.objective.problem, state);
            let is_reached = self.buffers.objective.residual_max_norm() <= self.options.tolerance;
            let cost = self.buffers.objective.compute_cost();
            if is_reached || iteration_count == MAX_ITERATIONS || self.constraints.equations.is_cancelled() {
                break is_reached;
            }
            iteration_count += 1;
            let full_norm_squared = self.compute_feasible_step(state, regularization, &mut factorized);
            let is_stale = factorized == Factorized::Nearby;
            let full_length = max_norm(&self.buffers.step);
            let min_length = (STEP_TOLERANCE * model_scale).min(0.1 * cost.sqrt());
            let model_limit = self.constraints.equations.limit_step(state, &self.buffers.step);
            let fraction = model_limit.min(trust_radius / full_length);
            let is_limited_by_model = model_limit < 1.0 && model_limit <= trust_radius / full_length;
            let DescentBuffers { objective, error, image, step, .. } = &mut *self.buffers;
            scale(step, fraction);
            objective.jacobian.multiply(self.objective.problem.pattern, step, image);
            let slope = dot(error, image);
            let linear_curvature = dot(image, image);
            let norm_squared = fraction * fraction * full_norm_squared;
            let length = fraction * full_length;
            let is_unreachable = linear_curvature < UNREACHABLE_COST_RATIO * cost;
            let is_below_accuracy = is_unreachable && slope <= STATE_ACCURACY * model_scale * cost.sqrt();
            if length.is_nan() || length <= min_length || is_below_accuracy {
                if is_stale {
                    factorized = Factorized::Elsewhere;
                    continue;
                }
                // Where the manifold is flat, the last short step needs no acceptance test.
                let is_flat = found_descent && fraction == 1.0 && regularization <= MIN_REGULARIZATION;
                if is_flat && self.evaluate_candidate(state).is_some() && filter(&self.buffers.candidate, 0.0) {
                    state.copy_from_slice(&self.buffers.candidate);
                }
                break false;
            }
            let mut proximity = 0.0;
            if self.objective.singularity_detection == SingularityDetection::Enabled
                && !is_stale
                && length > safe_length
            {
                proximity = self.estimate_step_proximity(state);
                safe_length = if proximity.abs() < SAFE_PROXIMITY { length } else { 0.0 };
            }
            if !is_step_safe(length / model_scale, proximity) {
                trust_radius = (length * (0.5 / proximity.abs()).clamp(0.1, 0.5)).max(CROSSING_STEP * model_scale);
                continue;
            }
            if fraction < 1.0 && (proximity - 1.0).abs() < SINGULAR_PROXIMITY_MARGIN {
                trust_radius = 0.5 * length;
                continue;
            }
            let Some(candidate_cost) = self.evaluate_candidate(state) else {
                trust_radius = 0.25 * length;
                factorized = Factorized::Elsewhere;
                continue;
            };

            // Quadratic interpolation of the cost along the step shows whether the step passed the minimum.
            let second_order_term = candidate_cost - cost + 2.0 * slope - linear_curvature;
            let is_converging = candidate_cost < CONVERGING_COST_RATIO * cost;
            // The interpolation is less accurate for a longer step.
            let margin = if is_limited_by_model { 1.5 } else { 1.04 + (length / model_scale).min(0.46) };
            let is_accepted = is_converging
                || (candidate_cost < cost && slope >= 0.999 * linear_curvature + margin * second_order_term);
            if !is_accepted && is_stale {
                factorized = Factorized::Elsewhere;
                continue;
            }
            let curvature = (STEP_SAFETY_FACTOR * second_order_term / norm_squared).max(0.1 * regularization);
            regularization = if is_converging { MIN_REGULARIZATION } else { curvature.max(MIN_REGULARIZATION) };
            if !is_accepted {
                let minimizer = slope / (1.01 * linear_curvature + (margin + 0.06) * second_order_term);
                trust_radius = length * minimizer.clamp(0.05, 0.98);
                continue;
            }
            found_descent = true;
            if !filter(&self.buffers.candidate, proximity) {
                trust_radius = 0.25 * length;
                factorized = Factorized::Elsewhere;
                continue;
            }
            state.copy_from_slice(&self.buffers.candidate);
            let superlinear_length =
                (SUPERLINEAR_STEP_TOLERANCE * model_scale).min(SUPERLINEAR_RATIO * previous_length);
            if is_unreachable && fraction == 1.0 && length <= superlinear_length {
                break false;
            }
            trust_radius = trust_radius.max(3.0 * length);
            previous_length = length;
            safe_length *= 0.2;
            factorized =
                if candidate_cost < REUSE_COST_RATIO * cost { Factorized::Nearby } else { Factorized::Elsewhere };
        };
        (DescentSummary { is_target_reached, iteration_count }, found_descent)
    }

    /// Computes a step that keeps the equations and the active bounds, and returns its squared norm in the metric.
    fn compute_feasible_step(&mut self, state: &[f64], regularization: f64, factorized: &mut Factorized) -> f64 {
        if *factorized == Factorized::Nearby {
            return self.compute_projected_step(regularization);
        }
        let pattern = self.constraints.pattern;
        let mut is_current = *factorized == Factorized::Here(self.workspace.factorization.generation);
        if !is_current {
            self.workspace.linearization.linearize(self.constraints, state);
            self.workspace.linearization.deactivate_bounds();
        }
        loop {
            if !std::mem::take(&mut is_current) {
                self.workspace.factorize(pattern, self.options.damping());
            }
            let norm_squared = self.compute_projected_step(regularization);
            if !self.workspace.activate_violated_bounds(pattern, &self.buffers.step) {
                *factorized = Factorized::Here(self.workspace.factorization.generation);
                return norm_squared;
            }
        }
    }

    /// Solves `(G P Gᵀ + μ) y = −e` by conjugate gradients, which need one iteration for each of the few objective rows,
    /// and sets the step to `P Gᵀ y`. Returns the step's squared norm in the metric.
    fn compute_projected_step(&mut self, regularization: f64) -> f64 {
        let regularization = regularization.max(self.regularization_floor.unwrap_or(0.0));
        let DescentBuffers { objective, error, cg_residual, cg_direction, image, column_scratch, step, .. } =
            &mut *self.buffers;
        let pattern = self.constraints.pattern;
        let objective_pattern = self.objective.problem.pattern;
        let damping = self.options.damping();
        error.clear();
        error.extend(objective.weighted_residuals().map(|residual| -residual));
        assign(cg_residual, error);
        assign(cg_direction, error);
        reset(step, pattern.column_count());
        let initial_norm_squared = dot(error, error);
        let mut residual_norm_squared = initial_norm_squared;
        for _ in 0..error.len().min(MAX_CG_ITERATIONS) {
            // For a small damping λ, λ (JᵀJ + λW)⁻¹ approximates P.
            objective.jacobian.multiply_transposed(objective_pattern, cg_direction, column_scratch);
            self.workspace.factorization.solve(pattern, column_scratch);
            scale(column_scratch, damping.max());
            if self.regularization_floor.is_some() {
                self.workspace.project_onto_null_space(pattern, column_scratch);
            }
            objective.jacobian.multiply(objective_pattern, column_scratch, image);
            axpby(regularization, cg_direction, 1.0, image);
            let step_length = residual_norm_squared / dot(cg_direction, image);
            axpby(step_length, column_scratch, 1.0, step);
            axpby(-step_length, image, 1.0, cg_residual);
            let previous = std::mem::replace(&mut residual_norm_squared, dot(cg_residual, cg_residual));
            if residual_norm_squared.is_nan() || residual_norm_squared <= CG_TOLERANCE * initial_norm_squared {
                break;
            }
            axpby(1.0, cg_residual, residual_norm_squared / previous, cg_direction);
        }
        objective.jacobian.multiply(objective_pattern, step, image);
        let unprojected_slope = dot(error, image);
        self.workspace.project_onto_null_space(pattern, step);
        objective.jacobian.multiply(objective_pattern, step, image);
        let slope = dot(error, image);
        let norm_squared = damping.compute_norm_squared(pattern, step) / damping.max();
        // A distant target amplifies the part of the step that the damping leaves outside the null space.
        if self.regularization_floor.is_none() && (unprojected_slope - slope).abs() > MAX_PROJECTION_ERROR * slope {
            self.regularization_floor = Some(ILL_CONDITIONED_REGULARIZATION * dot(image, image) / norm_squared);
            return self.compute_projected_step(regularization);
        }
        norm_squared
    }

    fn estimate_step_proximity(&mut self, state: &[f64]) -> f64 {
        let DescentBuffers { step, candidate, .. } = &mut *self.buffers;
        assign(candidate, state);
        self.constraints.equations.retract(candidate, step);
        estimate_proximity(self.constraints, candidate, self.workspace)
    }

    /// Takes the step into the candidate and corrects it onto the manifold. Returns the objective's cost there, or `None`
    /// if the correction failed or was longer than the step, and so may have reached another branch.
    fn evaluate_candidate(&mut self, state: &[f64]) -> Option<f64> {
        let DescentBuffers { objective, step, candidate, column_scratch: prediction, .. } = &mut *self.buffers;
        assign(candidate, state);
        self.constraints.equations.retract(candidate, step);
        let max_correction =
            1.001 * max_norm_distance(candidate, state) + self.options.acceptable_residual * self.options.scale;
        assign(prediction, candidate);
        let summary = gauss_newton::correct(self.constraints, candidate, self.options, self.workspace);
        let is_feasible = summary.residual <= self.options.acceptable_residual;
        (is_feasible && max_norm_distance(candidate, prediction) <= max_correction).then(|| {
            objective.evaluate_residuals(self.objective.problem, candidate);
            objective.compute_cost()
        })
    }

    /// Descends from a random perturbation in the null space. A straight linkage that is pushed along its own line is at
    /// a saddle point, where the gradient vanishes.
    fn escape_stationary_point(&mut self, state: &mut [f64], filter: StepFilter) -> Option<DescentSummary> {
        let mut random = fastrand::Rng::with_seed(RANDOM_SEED);
        let step = &mut self.buffers.step;
        step.fill_with(|| random.f64() + 0.5);
        self.workspace.project_onto_null_space(self.constraints.pattern, step);
        self.workspace.project_onto_null_space(self.constraints.pattern, step);
        let length = Some(max_norm(step)).filter(|&length| length > MIN_NULL_SPACE_COMPONENT)?;
        scale(step, PERTURBATION_SIZE * self.options.scale / length);
        let fraction = self.constraints.equations.limit_step(state, step);
        scale(step, fraction);
        self.buffers.objective.evaluate_residuals(self.objective.problem, state);
        let cost = self.buffers.objective.compute_cost();
        self.evaluate_candidate(state).filter(|_| filter(&self.buffers.candidate, 0.0))?;

        let mut perturbed_state = std::mem::take(&mut self.buffers.perturbed_state);
        assign(&mut perturbed_state, &self.buffers.candidate);
        let (summary, _) = self.descend(&mut perturbed_state, filter);
        let min_improvement = 10.0 * STEP_TOLERANCE * self.options.scale;
        let has_improved =
            summary.is_target_reached || self.buffers.objective.compute_cost().sqrt() < cost.sqrt() - min_improvement;
        if has_improved {
            state.copy_from_slice(&perturbed_state);
        }
        self.buffers.perturbed_state = perturbed_state;
        has_improved.then_some(summary)
    }
}
