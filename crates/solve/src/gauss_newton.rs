//! Gauss-Newton iteration with Levenberg-Marquardt damping.
//!
//! Each step solves `(JᵀJ + λW) d = −Jᵀr`. With the minimum `λ`, `d` is the step of least `W`-norm that satisfies the
//! linearised rows, so redundant and under-constrained systems need no special treatment. `λ` rises after a rejected
//! step. Acceptance is non-monotone, and the factorisation is reused (the chord method) while it converges fast enough.

use crate::equations::Problem;
use crate::linalg::SparsityPattern;
use crate::linalg::vector::{assign, max_norm, scale};
use crate::options::{Options, Summary, TerminationReason};
use crate::tolerances::RANDOM_SEED;
use crate::tolerances::gauss_newton::*;
use crate::workspace::{Refinement, Workspace};

#[derive(Clone, Copy, PartialEq)]
enum Start {
    /// Linearise and factorise at the initial state.
    Cold,
    /// Reuse the workspace's factorisation, which is from a nearby state of the same problem.
    Warm,
}

/// Moves `state` to a nearby solution, or else to a local least-squares minimum.
pub fn solve(problem: Problem, state: &mut [f64], options: &Options, workspace: &mut Workspace) -> Summary {
    iterate(problem, state, options, workspace, Start::Cold)
}

/// The corrector: solves from a `state` near the one that `workspace` last factorised for this problem.
pub fn correct(problem: Problem, state: &mut [f64], options: &Options, workspace: &mut Workspace) -> Summary {
    iterate(problem, state, &Options { max_iterations: MAX_CORRECTOR_ITERATIONS, ..*options }, workspace, Start::Warm)
}

/// Estimates from the current factorisation whether the Jacobian has a null space.
pub fn estimate_is_rank_deficient(pattern: &SparsityPattern, options: &Options, workspace: &mut Workspace) -> bool {
    let mut random = fastrand::Rng::with_seed(RANDOM_SEED);
    workspace.step.clear();
    workspace.step.extend((0..pattern.column_count()).map(|_| random.f64() + 0.5));
    workspace.factorization.solve(pattern, &mut workspace.step);
    max_norm(&workspace.step) * options.damping().max() > MIN_DAMPED_RESPONSE
}

fn iterate(problem: Problem, state: &mut [f64], options: &Options, workspace: &mut Workspace, start: Start) -> Summary {
    let Problem { pattern, equations } = problem;
    workspace.reserve(pattern, state);
    let mut reuse_factorization = start == Start::Warm;
    if reuse_factorization {
        workspace.linearization.evaluate_residuals(problem, state);
    } else {
        workspace.linearization.linearize(problem, state);
    }
    let mut residual = workspace.linearization.residual_max_norm();
    let tight_tolerance = options.tolerance * TIGHT_TOLERANCE_FACTOR;
    if residual <= if reuse_factorization { tight_tolerance } else { options.tolerance } {
        return Summary { termination: TerminationReason::Converged, iteration_count: 0, residual };
    }
    let mut is_linearized = !reuse_factorization;
    let mut damping = 0.0;
    let mut iteration_count = 0;
    let mut stalled_iterations = 0;
    let mut best_cost = f64::INFINITY;
    let mut cost_history = [0.0_f64; 3];
    let failure = loop {
        if equations.is_cancelled() {
            break TerminationReason::Cancelled;
        }
        if iteration_count == options.max_iterations {
            break TerminationReason::IterationLimit;
        }
        if stalled_iterations == MAX_STALLED_ITERATIONS || damping > MAX_DAMPING {
            break TerminationReason::Stalled;
        }
        iteration_count += 1;
        if !reuse_factorization {
            if !std::mem::take(&mut is_linearized) {
                workspace.linearization.linearize(problem, state);
            }
            workspace.factorize(pattern, options.damping().raised_to(damping));
        }
        let cost = workspace.linearization.compute_cost();
        let is_newton_step = !reuse_factorization && damping == 0.0;
        let refinement = if is_newton_step && residual > options.tolerance {
            Refinement::ConjugateGradient
        } else {
            Refinement::None
        };
        let predicted_reduction = workspace.compute_step(pattern, refinement);
        if is_newton_step && predicted_reduction <= STATIONARITY_TOLERANCE * cost {
            break TerminationReason::Stalled;
        }
        let step_fraction = equations.limit_step(state, &workspace.step);
        if step_fraction == 0.0 {
            break TerminationReason::Stalled;
        }
        if step_fraction < 1.0 {
            scale(&mut workspace.step, step_fraction);
        }
        assign(&mut workspace.candidate, state);
        equations.retract(&mut workspace.candidate, &workspace.step);
        workspace.linearization.evaluate_residuals(problem, &workspace.candidate);
        let candidate_cost = workspace.linearization.compute_cost();
        let candidate_residual = workspace.linearization.residual_max_norm();
        let step_length = max_norm(&workspace.step) / options.scale;

        // An undamped step may raise the cost up to its recent maximum, which lets it follow a curved valley.
        let is_near_solution = residual <= options.acceptable_residual;
        let allow_nonmonotone_step = is_newton_step && !is_near_solution;
        let reference_cost = if allow_nonmonotone_step { cost_history.into_iter().fold(cost, f64::max) } else { cost };
        // A corrector step that hardly reduces a tolerated residual would move along the path that is being tracked.
        let is_negligible_reduction =
            start == Start::Warm && is_near_solution && (PROGRESS_RATIO * cost..cost).contains(&candidate_cost);
        let is_accepted = !is_negligible_reduction
            && candidate_cost < reference_cost
            && candidate_residual.is_finite()
            && (!is_near_solution || step_length <= MAX_STEP_NEAR_SOLUTION);
        if !is_accepted {
            if residual <= options.tolerance || (is_negligible_reduction && !reuse_factorization) {
                break TerminationReason::Stalled;
            }
            if !std::mem::take(&mut reuse_factorization) {
                damping = (damping * DAMPING_INCREASE).max(INITIAL_DAMPING);
            }
            continue;
        }
        state.copy_from_slice(&workspace.candidate);
        residual = candidate_residual;
        let contraction = (candidate_cost / cost).sqrt();
        if residual <= tight_tolerance
            || (residual <= options.tolerance && (step_length <= options.tolerance || contraction > 0.5))
        {
            break TerminationReason::Converged;
        }
        cost_history = [cost, cost_history[0], cost_history[1]];
        let agrees_with_model = cost - candidate_cost > 0.5 * step_fraction * predicted_reduction;
        // A step that the model shortened counts as progress, however small its reduction.
        let made_progress = candidate_cost < PROGRESS_RATIO * best_cost
            || (step_fraction < 1.0 && candidate_cost < best_cost && agrees_with_model);
        stalled_iterations = if made_progress { 0 } else { stalled_iterations + 1 };
        best_cost = best_cost.min(candidate_cost);
        if agrees_with_model {
            damping = if damping > MIN_DAMPING { damping / DAMPING_DECREASE } else { 0.0 };
        }
        // The first chord step contracts about half as fast as the Newton step before it.
        let chord_rate = if reuse_factorization { contraction } else { 2.0 * contraction };
        let chord_steps = pattern.get_symbolic().estimate_steps_per_factorization() + 2;
        reuse_factorization =
            damping == 0.0 && chord_rate < 0.5 && residual * chord_rate.powi(chord_steps as i32) <= tight_tolerance;
    };
    let termination = match residual {
        _ if residual <= options.tolerance => TerminationReason::Converged,
        _ if residual <= options.acceptable_residual => TerminationReason::Acceptable,
        _ => failure,
    };
    Summary { termination, iteration_count, residual }
}
