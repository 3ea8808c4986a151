//! The solve of one connected component: Gauss-Newton iteration from the drawn geometry, with two restarts.
//!
//! The first restart perturbs the initial guess, in case the gradients vanish there. The second lets lines reverse, if
//! a step limit was reached. A solution in which a line or a radius has shrunk to zero is a failure.

use mateline_base::Cancel;
use mateline_solve::{Equations, Options, TerminationReason};

use super::component_equations::{ComponentEquations, Mode};
use super::length_restoration::restore_line_lengths;
use super::report::Termination;
use super::status::ComponentStatus;
use super::workspace::ThreadWorkspace;
use crate::equation::{ParameterKind, compute_vector};
use crate::index::ParameterIndex;
use crate::measure::Scale;
use crate::system::Component;
use crate::tolerances::{EXACT_RESIDUAL_TOLERANCE, PERTURBATION_SIZE, RANDOM_SEED, collapse};
use crate::vector::CurveVector;

pub struct ComponentResult {
    pub status: ComponentStatus,
    pub iteration_count: usize,
    /// Whether the workspace's state is a solution that should be written to the parameter vector.
    pub has_moved: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Attempt {
    FromDrawing,
    Perturbed,
    AllowingReversal,
}

pub struct ComponentSolver<'a, 'w> {
    pub equations: ComponentEquations<'a>,
    pub workspace: &'w mut ThreadWorkspace,
}

impl<'a, 'w> ComponentSolver<'a, 'w> {
    #[inline]
    pub fn new(component: Component<'a>, cancel: Option<&'a Cancel>, workspace: &'w mut ThreadWorkspace) -> Self {
        Self { equations: ComponentEquations::new(component, cancel), workspace }
    }

    pub fn solve(&mut self) -> ComponentResult {
        let Options { tolerance, acceptable_residual, .. } = self.equations.get_options();
        self.workspace.load(&self.equations.component);
        if self.is_substitution_within(tolerance)
            && let Some(met_tolerance) = [EXACT_RESIDUAL_TOLERANCE, tolerance]
                .into_iter()
                .find(|&tolerance| self.is_initially_satisfied(tolerance))
        {
            let is_exact = met_tolerance == EXACT_RESIDUAL_TOLERANCE;
            let status = ComponentStatus { termination: Termination::Converged, is_exact };
            return ComponentResult { status, iteration_count: 0, has_moved: false };
        }
        let is_substitution_acceptable = self.is_substitution_within(acceptable_residual);
        let mut first_failure = None;
        let mut iteration_count = 0;
        for attempt in [Attempt::FromDrawing, Attempt::Perturbed, Attempt::AllowingReversal] {
            if !self.prepare_attempt(attempt) {
                break;
            }
            let (status, attempt_iteration_count) = self.run_gauss_newton();
            iteration_count += attempt_iteration_count;
            if !status.termination.is_success() {
                first_failure.get_or_insert(status.termination);
                continue;
            }
            // Geometry that was already acceptable stays unchanged, bit for bit.
            let was_acceptable = status.termination == Termination::Acceptable
                && is_substitution_acceptable
                && self.is_initially_satisfied(acceptable_residual);
            if !was_acceptable {
                let converged_residual = (status.termination == Termination::Converged).then_some(tolerance);
                self.equations.acceptable_residual = status.get_acceptable_residual().or(converged_residual);
                self.restore_lengths(attempt_iteration_count);
            }
            return ComponentResult { status, iteration_count, has_moved: !was_acceptable };
        }
        let status = ComponentStatus { termination: first_failure.unwrap_or(Termination::Stalled), is_exact: false };
        ComponentResult { status, iteration_count, has_moved: false }
    }

    /// Returns whether the substituted equations were satisfied to `tolerance` before the loaded state was averaged.
    fn is_substitution_within(&self, tolerance: f64) -> bool {
        let component = &self.equations.component;
        component.is_near_initial(&self.workspace.state, 0.5 * tolerance * component.scale.length)
    }

    fn is_initially_satisfied(&self, tolerance: f64) -> bool {
        let component = &self.equations.component;
        let get_initial = |parameter| component.get_initial_value(parameter);
        component.is_satisfied(component.scale, tolerance, get_initial) && !has_collapsed(component, get_initial)
    }

    /// Sets the initial guess and the mode of `attempt`. Returns false if it cannot end differently from the last one.
    fn prepare_attempt(&mut self, attempt: Attempt) -> bool {
        let Self { equations, workspace } = self;
        if attempt == Attempt::FromDrawing {
            return true;
        }
        if workspace.state.is_empty() || (attempt == Attempt::AllowingReversal && !equations.was_step_limited.get()) {
            return false;
        }
        workspace.load(&equations.component);
        if attempt == Attempt::Perturbed {
            let mut random = fastrand::Rng::with_seed(RANDOM_SEED);
            workspace
                .scratch_state
                .fill_with(|| (random.f64() - 0.5) * PERTURBATION_SIZE * equations.component.scale.length);
            equations.retract(&mut workspace.state, &workspace.scratch_state);
        } else {
            equations.mode = Mode::SolveAllowingReversal;
        }
        true
    }

    /// Solves from the workspace's state, and returns the status and the iteration count.
    fn run_gauss_newton(&mut self) -> (ComponentStatus, usize) {
        let ThreadWorkspace { solver, patterns, state, scratch_state } = &mut *self.workspace;
        let component = &self.equations.component;
        let options = self.equations.get_options();
        let problem = self.equations.get_problem(patterns);
        let summary = solver.solve(problem, state, &options);
        let get_solved = |parameter| component.get_value(state, parameter);
        // Where a collapse is a singular solution, the residuals converge long before the length is zero. The length
        // then keeps shrinking in further iterations.
        let mut keeps_shrinking = || {
            scratch_state.clone_from(state);
            let options = Options {
                tolerance: 0.0,
                acceptable_residual: 0.0,
                max_iterations: collapse::TEST_ITERATIONS,
                ..options
            };
            solver.solve(problem, scratch_state, &options);
            let get_refined = |parameter| component.get_value(scratch_state, parameter);
            has_shrunk(component, collapse::NEAR_DEGENERATE_RATIO, get_solved, get_refined)
        };
        let get_initial = |parameter| component.get_initial_value(parameter);
        let is_collapsed = has_shrunk(component, collapse::NEAR_DEGENERATE_RATIO, get_initial, get_solved)
            && (has_collapsed(component, get_solved) || (summary.is_converged() && keeps_shrinking()));
        // The data of a small component may have been rounded at the scale of the whole sketch.
        let is_acceptable_at_sketch_scale = || {
            let scale = Scale::new(component.set.half_extent.max(component.scale.length));
            component.is_satisfied(scale, options.acceptable_residual, get_solved)
        };
        let termination = match summary.termination {
            _ if is_collapsed => Termination::Collapsed,
            TerminationReason::Converged => Termination::Converged,
            TerminationReason::Acceptable => Termination::Acceptable,
            TerminationReason::Stalled if is_acceptable_at_sketch_scale() => Termination::Acceptable,
            TerminationReason::Stalled | TerminationReason::Cancelled => Termination::Stalled,
            TerminationReason::IterationLimit => Termination::IterationLimit,
        };
        (
            ComponentStatus { termination, is_exact: summary.residual <= EXACT_RESIDUAL_TOLERANCE },
            summary.iteration_count,
        )
    }

    /// Restores the lengths of rotated lines, unless that collapses another.
    fn restore_lengths(&mut self, iteration_count: usize) {
        let Self { equations, workspace } = self;
        let component = &equations.component;
        if restore_line_lengths(equations, workspace, iteration_count)
            && has_collapsed(component, |parameter| component.get_value(&workspace.state, parameter))
        {
            workspace.state.clone_from(&workspace.scratch_state);
        }
    }
}

fn has_collapsed(component: &Component, get_value: impl Fn(ParameterIndex) -> f64 + Copy) -> bool {
    has_shrunk(component, collapse::DEGENERATE_RATIO, |parameter| component.get_initial_value(parameter), get_value)
}

/// Returns whether some line or radius is, on the new values, below `ratio` of the characteristic length and has either
/// shrunk from the old values or vanished.
#[inline]
fn has_shrunk(
    component: &Component,
    ratio: f64,
    get_old: impl Fn(ParameterIndex) -> f64 + Copy,
    get_new: impl Fn(ParameterIndex) -> f64 + Copy,
) -> bool {
    let threshold = ratio * component.scale.length;
    let is_shrunk = |old: f64, new: f64| {
        new <= collapse::MAX_SHRUNK_RATIO * old || new <= collapse::ZERO_LENGTH_TOLERANCE * component.scale.length
    };
    let is_vector_shrunk = |ends| {
        let new = compute_vector(ends, get_new);
        new.dot(new) <= threshold * threshold && is_shrunk(compute_vector(ends, get_old).length(), new.length())
    };
    let is_radius_shrunk = |radius| get_new(radius) <= threshold && is_shrunk(get_old(radius), get_new(radius));
    component.shape_vectors().any(|vector| vector.must_not_degenerate && is_vector_shrunk(vector.ends))
        || component.get_parameters_of_kind(ParameterKind::Radius).any(is_radius_shrunk)
}
