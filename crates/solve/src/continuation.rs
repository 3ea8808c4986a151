//! Predictor-corrector continuation: tracks a solution of `H(x, t) = 0` on its branch while `t` goes from 0 to 1.
//!
//! The Euler predictor steps along the minimum-norm tangent `J ẋ = −∂H/∂t`, and Gauss-Newton corrects it. Steps shrink
//! towards a singular configuration until they either resolve the bend of the branch or are short enough to cross it.

use crate::equations::{AtParameter, Homotopy, Problem};
use crate::gauss_newton;
use crate::linalg::SparsityPattern;
use crate::linalg::vector::{assign, axpby, max_norm, max_norm_distance, reset, scale};
use crate::options::{Options, Summary, TerminationReason};
use crate::singularity::{BranchHistory, estimate_proximity, is_step_safe};
use crate::tolerances::RANDOM_SEED;
use crate::tolerances::continuation::*;
use crate::tolerances::singularity::{CROSSING_STEP, MAX_CROSSING_STEP, MAX_SINGULAR_VALUE_DROP};
use crate::workspace::{Refinement, Workspace};

/// The caller's answer to a proposed step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepDecision {
    /// Take the step.
    Accept,
    /// Try a shorter step.
    Reject,
    /// End the tracking.
    Abort,
}

/// Receives each proposed solution and its parameter. It may change entries of the state that no row depends on.
pub type PathCallback<'a> = &'a mut dyn FnMut(&mut [f64], f64) -> StepDecision;

/// Why tracking ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackingStatus {
    /// The parameter reached 1.
    Completed,
    /// The branch ends at a turning point or a bound.
    Blocked,
    /// The callback rejected every further step or aborted, or the call was cancelled.
    Interrupted,
}

/// Where and why tracking ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PathSummary {
    /// Why it ended.
    pub status: TrackingStatus,
    /// The parameter at which the final state is a solution.
    pub parameter: f64,
}

#[derive(Debug, Default)]
pub struct TrackerBuffers {
    parameter_derivative: Vec<f64>,
    tangent: Vec<f64>,
    prediction: Vec<f64>,
    candidate: Vec<f64>,
}

/// Which tangent to take where several satisfy the rows, as at a bifurcation.
#[derive(Clone, Copy, PartialEq)]
enum TangentChoice {
    MinimumNorm,
    NearestToPrevious,
}

pub struct PathTracker<'a> {
    pub pattern: &'a SparsityPattern,
    pub homotopy: &'a dyn Homotopy,
    pub options: Options,
    pub workspace: &'a mut Workspace,
    pub buffers: &'a mut TrackerBuffers,
}

impl<'a> PathTracker<'a> {
    /// Moves `state`, a solution at parameter 0, along its branch. It is a solution after every step.
    pub fn track(&mut self, state: &mut [f64], history: &mut BranchHistory, callback: PathCallback) -> PathSummary {
        let mut parameter = 0.0;
        let status = self.advance_to_end(state, &mut parameter, history, callback);
        PathSummary { status, parameter }
    }

    fn advance_to_end(
        &mut self,
        state: &mut [f64],
        parameter: &mut f64,
        history: &mut BranchHistory,
        callback: PathCallback,
    ) -> TrackingStatus {
        let mut trust_radius = f64::INFINITY;
        let mut tangent_choice = TangentChoice::MinimumNorm;
        let mut min_step_count = 0;
        history.start(state);
        for _ in 0..MAX_STEPS {
            self.update_tangent(state, *parameter, tangent_choice);
            let tangent = &self.buffers.tangent;
            let tangent_norm = max_norm(tangent).max(MIN_RESIDUAL_CHANGE);
            let derivative_norm = max_norm(&self.buffers.parameter_derivative);
            let remaining = 1.0 - *parameter;
            let max_increment =
                self.homotopy.max_parameter_step(state, tangent).min(self.homotopy.limit_step(state, tangent));
            let mut increment = remaining.min(max_increment).min(trust_radius / tangent_norm);
            let mut is_factorized = true;
            let mut was_rejected = false;
            let mut has_failed = false;
            let (next_parameter, proximity) = loop {
                if self.homotopy.is_cancelled() {
                    return TrackingStatus::Interrupted;
                }
                let is_significant = increment * if was_rejected { 1.0 } else { derivative_norm } > MIN_RESIDUAL_CHANGE;
                if (has_failed && !is_significant) || min_step_count > MAX_CONSECUTIVE_MIN_STEPS {
                    if was_rejected {
                        return TrackingStatus::Interrupted;
                    }
                    let Some(next_parameter) = self.step_over_turning_point(state, *parameter) else {
                        return TrackingStatus::Blocked;
                    };
                    match callback(&mut self.buffers.candidate, next_parameter) {
                        StepDecision::Accept => break (next_parameter, 0.0),
                        _ => return TrackingStatus::Interrupted,
                    }
                }
                if !std::mem::replace(&mut is_factorized, true) {
                    self.update_tangent(state, *parameter, tangent_choice);
                }
                let next_parameter = if increment == remaining { 1.0 } else { *parameter + increment };
                let proximity = self.predict(state, increment, next_parameter);
                if !is_step_safe(increment * tangent_norm, proximity) {
                    let fraction = if proximity > 0.0 { 0.9 * MAX_SINGULAR_VALUE_DROP / proximity } else { 0.5 };
                    increment = (increment * fraction).max(CROSSING_STEP / tangent_norm);
                    continue;
                }
                let is_corrected = self.correct_prediction(state, next_parameter);
                if is_corrected {
                    match callback(&mut self.buffers.candidate, next_parameter) {
                        StepDecision::Accept => break (next_parameter, proximity),
                        StepDecision::Abort => return TrackingStatus::Interrupted,
                        StepDecision::Reject => {}
                    }
                }
                was_rejected = is_corrected;
                increment *= if was_rejected { 0.5 } else { 0.25 };
                has_failed = true;
                is_factorized = false;
            };
            let length = increment * tangent_norm;
            history.record_step(state, *parameter, length, proximity);
            state.copy_from_slice(&self.buffers.candidate);
            *parameter = next_parameter;
            if next_parameter == 1.0 {
                return TrackingStatus::Completed;
            }
            let is_regular_step =
                length > MAX_CROSSING_STEP || increment == max_increment || was_rejected || derivative_norm == 0.0;
            min_step_count = if is_regular_step { 0 } else { min_step_count + 1 };
            trust_radius = if was_rejected { length } else { (3.0 * length).max(CROSSING_STEP) };
            tangent_choice = if proximity > MAX_SINGULAR_VALUE_DROP {
                TangentChoice::NearestToPrevious
            } else {
                TangentChoice::MinimumNorm
            };
        }
        TrackingStatus::Blocked
    }

    /// Returns the minimum-norm `dx/dt` that respects the bounds, or `None` if the rows allow none.
    pub fn compute_tangent(mut self, state: &[f64], parameter: f64) -> Option<&'a [f64]> {
        self.update_tangent(state, parameter, TangentChoice::MinimumNorm);
        self.refine_tangent();
        let Workspace { linearization, row_product: errors, .. } = self.workspace;
        let TrackerBuffers { parameter_derivative, tangent, .. } = self.buffers;
        linearization.jacobian.multiply(self.pattern, tangent, errors);
        for (error, (derivative, weight)) in
            errors.iter_mut().zip(parameter_derivative.iter().zip(&linearization.weights))
        {
            *error += derivative * weight;
        }
        (max_norm(errors) <= TANGENT_TOLERANCE * max_norm(parameter_derivative)).then_some(tangent)
    }

    /// Returns the least-squares `dx/dt` of the equalities alone.
    pub fn compute_unconstrained_tangent(mut self, state: &[f64], parameter: f64) -> &'a [f64] {
        self.update_tangent(state, parameter, TangentChoice::MinimumNorm);
        if self.workspace.linearization.has_active_bounds() {
            self.workspace.linearization.deactivate_bounds();
            self.workspace.factorize(self.pattern, self.options.damping());
            self.buffers.tangent.fill(0.0);
            self.refine_tangent();
        }
        &self.buffers.tangent
    }

    /// Factorises at `state` and computes the tangent, activating the bounds that it would violate.
    fn update_tangent(&mut self, state: &[f64], parameter: f64, choice: TangentChoice) {
        reset(&mut self.buffers.parameter_derivative, self.pattern.row_count());
        self.homotopy.write_parameter_derivative(&mut self.buffers.parameter_derivative);
        let equations = AtParameter(self.homotopy, parameter);
        self.workspace.linearization.linearize(Problem::new(self.pattern, &equations), state);
        self.workspace.linearization.deactivate_bounds();
        loop {
            self.workspace.factorize(self.pattern, self.options.damping());
            if choice == TangentChoice::MinimumNorm {
                reset(&mut self.buffers.tangent, self.pattern.column_count());
            }
            self.refine_tangent();
            if !self.workspace.activate_violated_bounds(self.pattern, &self.buffers.tangent) {
                return;
            }
        }
    }

    /// Adds the minimum-norm solution of `J d = −(∂H/∂t + J tangent)` to the tangent.
    fn refine_tangent(&mut self) {
        let Workspace { linearization, row_product, .. } = &mut *self.workspace;
        linearization.jacobian.multiply(self.pattern, &self.buffers.tangent, row_product);
        let rows = linearization.residuals.iter_mut().zip(&linearization.weights);
        for ((residual, &weight), (derivative, rate)) in
            rows.zip(self.buffers.parameter_derivative.iter().zip(row_product))
        {
            *residual = if *rate == 0.0 { *derivative } else { derivative + *rate / weight };
        }
        self.workspace.compute_step(self.pattern, Refinement::ConjugateGradient);
        axpby(1.0, &self.workspace.step, 1.0, &mut self.buffers.tangent);
    }

    /// The predictor. Returns the singularity proximity of its step.
    fn predict(&mut self, state: &[f64], increment: f64, next_parameter: f64) -> f64 {
        let TrackerBuffers { tangent, prediction, .. } = &mut *self.buffers;
        assign(&mut self.workspace.step, tangent);
        scale(&mut self.workspace.step, increment);
        assign(prediction, state);
        self.homotopy.retract(prediction, &self.workspace.step);
        let equations = AtParameter(self.homotopy, next_parameter);
        estimate_proximity(Problem::new(self.pattern, &equations), prediction, self.workspace)
    }

    /// The corrector. Returns whether the candidate is a solution on the branch of `state`.
    fn correct_prediction(&mut self, state: &[f64], parameter: f64) -> bool {
        let TrackerBuffers { prediction, candidate, .. } = &mut *self.buffers;
        assign(candidate, prediction);
        let equations = AtParameter(self.homotopy, parameter);
        let problem = Problem::new(self.pattern, &equations);
        let summary = gauss_newton::correct(problem, candidate, &self.options, self.workspace);
        let max_correction =
            MAX_CORRECTION_RATIO * max_norm_distance(state, prediction) + self.options.acceptable_residual;
        max_norm_distance(candidate, prediction) <= max_correction && self.is_candidate_a_solution(problem, summary)
    }

    /// Finds a candidate where no tangent exists: on a turning point that is the end of the path, or off one that is its
    /// start. Returns the candidate's parameter.
    fn step_over_turning_point(&mut self, state: &[f64], parameter: f64) -> Option<f64> {
        let derivative_norm = max_norm(&self.buffers.parameter_derivative);
        let is_at_start = parameter * derivative_norm <= ENDPOINT_TOLERANCE;
        let is_at_end = (1.0 - parameter) * derivative_norm <= ENDPOINT_TOLERANCE;
        let next_parameter = (parameter + PERTURBATION_SIZE * PERTURBATION_SIZE / derivative_norm).min(1.0);
        let equations = AtParameter(self.homotopy, next_parameter);
        let problem = Problem::new(self.pattern, &equations);
        let mut random = fastrand::Rng::with_seed(RANDOM_SEED);
        let attempt_count = if is_at_end { 1 } else { 4 * usize::from(is_at_start) };
        for _ in 0..attempt_count {
            let candidate = &mut self.buffers.candidate;
            assign(candidate, state);
            if is_at_start {
                let step = &mut self.workspace.step;
                step.clear();
                step.extend((0..self.pattern.column_count()).map(|_| PERTURBATION_SIZE * (2.0 * random.f64() - 1.0)));
                self.homotopy.retract(candidate, step);
            }
            let summary = gauss_newton::solve(problem, candidate, &self.options, self.workspace);
            if max_norm_distance(candidate, state) <= MAX_TURNING_POINT_STEP
                && self.is_candidate_a_solution(problem, summary)
            {
                return Some(next_parameter);
            }
        }
        None
    }

    fn is_candidate_a_solution(&mut self, problem: Problem, summary: Summary) -> bool {
        let candidate = &self.buffers.candidate;
        summary.termination == TerminationReason::Converged
            || self
                .homotopy
                .accepts_residuals(candidate, self.workspace.linearization.evaluate_residuals(problem, candidate))
    }
}
