//! The position solve of one system: Gauss-Newton iteration with seeded random restarts.
//!
//! The search is local. It can miss a solution that is far from every initial guess.

use std::f64::consts::PI;

use mateline_base::{Cancelled, Control};
use mateline_solve::{Equations, Options, Solver, TerminationReason, max_norm_distance};
use smallvec::SmallVec;

use crate::equations::driven::DrivenSystem;
use crate::equations::residual_block::SolvePhase;
use crate::equations::state_vector::{POSE_LENGTH, TWIST_LENGTH};
use crate::model::value::unwrap_angle;
use crate::tolerances::{
    MAX_CONVERGED_DISTANCE_RATIO, MAX_LARGE_SYSTEM_RESTARTS, MAX_OPEN_LOOP_STEP_ANGLE, MAX_POLISH_DISTANCE,
    MAX_POLISH_ITERATIONS, MAX_RELATIVE_POLISH_DISTANCE, MAX_SMALL_SYSTEM_CLUSTERS, MAX_TRANSLATION_ITERATIONS,
    MAX_UNCONVERGED_DISTANCE_RATIO, RESTART_AMPLITUDES, SCREW_RESTART_FACTOR, SINGLE_BODY_DAMPING,
};

/// Solves `equations` with the memory of `solver`.
pub struct PositionSolver<'a> {
    pub equations: DrivenSystem<'a>,
    pub solver: &'a mut Solver,
}

/// The result of [`PositionSolver::polish_solution`].
pub struct PolishResult {
    pub has_moved: bool,
    /// If a closure error remains, how far the assembly's tolerance lets a point be from its exact position, now or
    /// after any motion. Otherwise zero.
    pub position_uncertainty: f64,
}

impl PositionSolver<'_> {
    /// Iterates from `state`, and returns whether it reached a solution. Otherwise `state` is a least-squares solution.
    pub fn solve(&mut self, state: &mut [f64]) -> bool {
        let system = self.equations.system;
        let has_only_mates = system.blocks.joints.is_empty();
        let mut options = self.equations.select_options(state);
        let mut max_step_angle = MAX_OPEN_LOOP_STEP_ANGLE;
        if has_only_mates && system.cluster_count == 1 {
            max_step_angle = PI;
            options.position_damping = SINGLE_BODY_DAMPING;
        }
        let mut solve_phase = |phase, max_iterations| {
            let equations = DrivenSystem { max_step_angle, phase, ..self.equations };
            PositionSolver { equations, solver: self.solver }.solve_phase(state, &Options { max_iterations, ..options })
        };
        let is_solved = (has_only_mates
            && solve_phase(SolvePhase::RotationOnly, options.max_iterations)
            && solve_phase(SolvePhase::TranslationOnly, MAX_TRANSLATION_ITERATIONS))
            || solve_phase(SolvePhase::Full, options.max_iterations);
        self.equations.update_euler_angles(state);
        is_solved
    }

    /// Runs the Gauss-Newton iteration of one phase, and restores `state` if it diverged.
    fn solve_phase(&mut self, state: &mut [f64], options: &Options) -> bool {
        let start = SmallVec::<f64, 8>::from(&*state);
        let termination = self.solver.solve(self.equations.problem(), state, options).termination;
        if self.has_diverged(&start, state, termination) {
            state.copy_from_slice(&start);
            return false;
        }
        termination == TerminationReason::Converged
            || (self.equations.phase == SolvePhase::Full && self.equations.is_satisfied(state, self.solver))
    }

    /// Returns whether a solve moved so far from `start` that its small residual only hides a conflict.
    fn has_diverged(&mut self, start: &[f64], end: &[f64], termination: TerminationReason) -> bool {
        let cluster_count = self.equations.system.cluster_count;
        let poses = ..POSE_LENGTH * cluster_count;
        let distance = max_norm_distance(&start[poses], &end[poses]) / (2 + cluster_count) as f64;
        let mut compute_initial_residual = || self.equations.compute_residual_norm(start, self.solver);
        if termination == TerminationReason::Converged {
            distance > MAX_CONVERGED_DISTANCE_RATIO
                && distance > MAX_CONVERGED_DISTANCE_RATIO * compute_initial_residual().max(1.0)
        } else if distance > MAX_POLISH_DISTANCE {
            // Near a dead point the distance to a solution is the square root of the residual.
            let residual = compute_initial_residual();
            distance > MAX_UNCONVERGED_DISTANCE_RATIO * residual.max(residual.sqrt())
        } else {
            false
        }
    }

    /// Removes the closure error of `state`, which is within the assembly's tolerance, if an exact solution is near.
    ///
    /// `initial_residual` is the residual norm that the preceding solve started from. A larger one allows a longer
    /// move.
    pub fn polish_solution(&mut self, state: &mut [f64], trial: &mut Vec<f64>, initial_residual: f64) -> PolishResult {
        let options = self.equations.select_options(state);
        let residual = self.equations.compute_residual_norm(state, self.solver);
        if residual <= options.tolerance {
            return PolishResult { has_moved: false, position_uncertainty: 0.0 };
        }
        state.clone_into(trial);
        let max_distance = MAX_POLISH_DISTANCE.max(MAX_RELATIVE_POLISH_DISTANCE * initial_residual.min(1.0));
        let options =
            Options { acceptable_residual: options.tolerance, max_iterations: MAX_POLISH_ITERATIONS, ..options };
        let termination = self.solver.solve(self.equations.problem(), trial, &options).termination;
        if termination == TerminationReason::Converged && max_norm_distance(trial, state) <= max_distance {
            self.equations.update_euler_angles(trial);
            state.copy_from_slice(trial);
            return PolishResult { has_moved: true, position_uncertainty: 0.0 };
        }
        let system = self.equations.system;
        let tolerance = (system.tolerance.length + system.tolerance.angle) * system.length_scale;
        PolishResult {
            has_moved: false,
            position_uncertainty: if residual > 2.0 * options.tolerance { tolerance } else { 0.0 },
        }
    }

    /// Solves from `state`, and then from up to `max_restarts` random perturbations of it. If all fail, `state` is the
    /// least-squares solution of the first attempt. The system must be in maximal coordinates.
    pub fn solve_multistart(
        &mut self,
        state: &mut [f64],
        start: &mut Vec<f64>,
        max_restarts: usize,
        control: &Control,
    ) -> Result<bool, Cancelled> {
        let system = self.equations.system;
        state.clone_into(start);
        if self.solve(state) {
            return Ok(true);
        }
        let restart_count = match system.cluster_count {
            0 if system.blocks.joints.is_empty() => 0,
            0..=MAX_SMALL_SYSTEM_CLUSTERS => max_restarts,
            _ => MAX_LARGE_SYSTEM_RESTARTS,
        };
        let mut random = fastrand::Rng::with_seed(1);
        for amplitude in RESTART_AMPLITUDES.into_iter().chain(std::iter::repeat(PI)).take(restart_count) {
            control.check_cancelled()?;
            let mut trial = start.clone();
            self.equations.retract(&mut trial, &self.draw_perturbation(amplitude, &mut random));
            if self.solve(&mut trial) {
                state.copy_from_slice(&trial);
                // Revolutions that the perturbation added are removed, unless a limit or a screw needs them.
                for (index, angle) in system.get_unknowns_mut(&mut trial).iter_mut().enumerate() {
                    if self.is_perturbed(index) {
                        *angle = unwrap_angle(*angle, system.get_unknowns(start)[index]);
                    }
                }
                if self.equations.is_satisfied(&trial, self.solver) {
                    state.copy_from_slice(&trial);
                }
                return Ok(true);
            }
        }
        control.check_cancelled().map(|()| false)
    }

    /// Returns whether a restart perturbs the unknown `index`: an angle in a loop that is neither coupled nor driven.
    fn is_perturbed(&self, index: usize) -> bool {
        let unknown = &self.equations.system.blocks.unknowns[index];
        unknown.is_angle() && unknown.is_in_loop && !unknown.is_coupled && !self.equations.inputs[index].is_driven
    }

    /// Returns a random step that rotates the clusters and the joints by up to `amplitude`, and translates nothing.
    fn draw_perturbation(&self, amplitude: f64, random: &mut fastrand::Rng) -> Vec<f64> {
        let system = self.equations.system;
        let mut step: Vec<f64> =
            (0..system.pattern.column_count()).map(|_| amplitude * (2.0 * random.f64() - 1.0)).collect();
        let (pose_steps, unknown_steps) = step.split_at_mut(system.first_unknown_column);
        for pose_step in pose_steps.as_chunks_mut::<TWIST_LENGTH>().0 {
            pose_step[..3].fill(0.0);
        }
        for (index, change) in unknown_steps.iter_mut().enumerate() {
            if !self.is_perturbed(index) {
                *change = 0.0;
            }
        }
        for (joint_step, unknown) in system.blocks.joints.iter().flat_map(|joint| joint.steps()) {
            if joint_step.is_screw_advance() {
                unknown_steps[unknown] *= SCREW_RESTART_FACTOR;
            }
        }
        step
    }
}
