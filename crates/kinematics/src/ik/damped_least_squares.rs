//! The local solvers of an open chain: damped least squares with joint limits.
//!
//! A step is Δx = W Jᵀ (J W Jᵀ + λ I)⁻¹ e, where e is the weighted error, J its Jacobian, W the diagonal of the squared
//! scales of the unknowns, and λ = damping · |e|². Limits are an active set: an unknown that a step takes past a limit
//! is clamped there, and the step is solved again for the others. Every iterate is within the limits.

use std::f64::consts::TAU;

use fearless_simd::{Level, Simd, SimdFrom, dispatch, f64x4};
use mateline_geom::{Pose, Rotation};

use super::normal_equations::{NormalEquations, TwistBlock, axpy, dot};
use super::objective::Objective;
use crate::open_chain::serial_chain::{ColumnStorage, JacobianOutput, SerialChain};
use crate::simd::pose::pad_vector;
use crate::tolerances::{
    INITIAL_DAMPING_FACTOR, MAX_ACTIVE_SET_PASSES, MAX_FAST_COST_RATIO, MAX_SLOW_STEPS, MIN_DAMPING,
    MIN_DAMPING_FACTOR, MIN_PREDICTED_REDUCTION, REJECTED_DAMPING_FACTOR,
};

/// An independent coordinate that moves an end effector.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unknown {
    /// The index among the robot's coordinates.
    pub coordinate_index: usize,
    pub lower: f64,
    pub upper: f64,
    /// The change that is equivalent to one radian.
    pub scale: f64,
    /// Whether a change of 2π moves no end effector.
    pub is_periodic: bool,
    pub is_locked: bool,
}

impl Unknown {
    /// Returns the `angle + 2πk` within the limits that is closest to `reference`, if there is one.
    pub fn wrap_into_limits(&self, angle: f64, reference: f64) -> Option<f64> {
        let min_turns = ((self.lower - angle) / TAU).ceil();
        let max_turns = ((self.upper - angle) / TAU).floor();
        let turns = ((reference - angle) / TAU).round().max(min_turns).min(max_turns);
        (self.is_periodic && min_turns <= max_turns).then(|| self.clamp(angle + TAU * turns))
    }

    #[inline(always)]
    pub fn clamp(&self, value: f64) -> f64 {
        value.max(self.lower).min(self.upper)
    }
}

/// The unknowns, and the linearisation of the objective at them.
#[derive(Clone, Debug)]
pub(super) struct Iterate {
    pub x: Vec<f64>,
    pub tip_poses: Vec<Pose>,
    pub cost: f64,
    /// Whether every end effector is within the tolerances.
    pub is_converged: bool,
    /// For each end effector, the weighted twist that would take it to its target.
    error: Vec<TwistBlock>,
    /// The weighted Jacobian: for each unknown, a block for each end effector.
    jacobian: Vec<TwistBlock>,
}

/// What a step does with an unknown that would exceed a limit.
#[derive(Clone, Copy, PartialEq)]
enum LimitHandling {
    /// Adds a multiple of 2π if that gives a value within the limits, and clamps otherwise.
    Wrap,
    Clamp,
}

/// The local solvers, with their workspace.
#[derive(Clone, Debug)]
pub(super) struct DampedLeastSquares {
    /// The chain of each end effector. Its steps index `unknowns`, not the robot's coordinates.
    chains: Vec<SerialChain>,
    pub unknowns: Vec<Unknown>,
    pub current: Iterate,
    pub iteration_count: usize,
    candidate: Iterate,
    /// The diagonal of W. An entry is zero while its unknown is locked or its limit is active.
    inverse_weights: Vec<f64>,
    /// The right-hand side, the solution and the matrix of the normal equations, if there are several end effectors.
    scratch: Vec<TwistBlock>,
}

/// Returns the length of the scratch memory of a step.
const fn scratch_len(tip_count: usize) -> usize {
    tip_count * (6 * tip_count + 2)
}

impl DampedLeastSquares {
    pub fn new(chains: Vec<SerialChain>, unknowns: Vec<Unknown>) -> Self {
        let tip_count = chains.len();
        let current = Iterate {
            x: vec![0.0; unknowns.len()],
            tip_poses: vec![Pose::identity(); tip_count],
            cost: 0.0,
            is_converged: false,
            error: vec![TwistBlock::default(); tip_count],
            jacobian: vec![TwistBlock::default(); tip_count * unknowns.len()],
        };
        Self {
            inverse_weights: vec![0.0; unknowns.len()],
            scratch: vec![TwistBlock::default(); scratch_len(tip_count)],
            candidate: current.clone(),
            iteration_count: 0,
            chains,
            unknowns,
            current,
        }
    }

    /// Linearises at `self.current.x`. It must be called after that vector is changed, and before a solve.
    pub fn evaluate(&mut self, objective: &Objective) {
        self.current.evaluate(&self.chains, objective);
    }

    /// Accepts every step, and wraps angles across limits. Stops early when convergence is slow, and may change branch.
    pub fn solve_without_step_rejection(&mut self, objective: &Objective) {
        let mut slow_step_count = 0;
        for _ in 0..objective.options.iterations {
            if self.current.is_converged || slow_step_count == MAX_SLOW_STEPS {
                break;
            }
            self.compute_step(objective.options.damping, LimitHandling::Wrap);
            self.candidate.evaluate(&self.chains, objective);
            let is_slow = self.candidate.cost > MAX_FAST_COST_RATIO * self.current.cost;
            slow_step_count = if is_slow { slow_step_count + 1 } else { 0 };
            std::mem::swap(&mut self.current, &mut self.candidate);
        }
    }

    /// Levenberg-Marquardt: accepts only steps that reduce the cost, until the target or a local minimum is reached.
    ///
    /// After an accepted step with the gain ratio ρ, the damping is multiplied by max(1/4, 1 − (2ρ − 1)³).
    pub fn solve_levenberg_marquardt(&mut self, objective: &Objective) {
        let mut damping = INITIAL_DAMPING_FACTOR * objective.options.damping;
        for _ in 0..objective.options.iterations {
            if self.current.is_converged {
                break;
            }
            let predicted_reduction = self.compute_step(damping, LimitHandling::Clamp).abs();
            if predicted_reduction <= MIN_PREDICTED_REDUCTION * self.current.cost {
                break;
            }
            self.candidate.evaluate(&self.chains, objective);
            let reduction = self.current.cost - self.candidate.cost;
            if reduction > 0.0 {
                damping *= (1.0 - (2.0 * reduction / predicted_reduction - 1.0).powi(3)).max(MIN_DAMPING_FACTOR);
                std::mem::swap(&mut self.current, &mut self.candidate);
            } else {
                damping *= REJECTED_DAMPING_FACTOR;
            }
        }
    }

    /// Writes the next unknowns to `self.candidate.x`. Returns the cost reduction that the linearisation predicts, or 0
    /// with [`LimitHandling::Wrap`].
    fn compute_step(&mut self, relative_damping: f64, limit_handling: LimitHandling) -> f64 {
        self.iteration_count += 1;
        let damping = relative_damping * self.current.cost + MIN_DAMPING;
        let tip_count = self.chains.len();
        if tip_count == 1 {
            // Constant sizes and stack memory let the compiler keep the system in registers.
            dispatch!(Level::new(), simd => {
                self.compute_step_simd(simd, 1, &mut [TwistBlock::default(); scratch_len(1)], damping, limit_handling)
            })
        } else {
            let mut scratch = std::mem::take(&mut self.scratch);
            let predicted_reduction = dispatch!(Level::new(), simd => {
                self.compute_step_simd(simd, tip_count, &mut scratch, damping, limit_handling)
            });
            self.scratch = scratch;
            predicted_reduction
        }
    }

    #[inline(always)]
    fn compute_step_simd<S: Simd>(
        &mut self,
        simd: S,
        tip_count: usize,
        scratch: &mut [TwistBlock],
        damping: f64,
        limit_handling: LimitHandling,
    ) -> f64 {
        let (rhs, scratch) = scratch.split_at_mut(tip_count);
        let (solution, matrix) = scratch.split_at_mut(tip_count);
        let unknown_count = self.unknowns.len();
        let error = &self.current.error[..tip_count];
        let jacobian = &self.current.jacobian[..unknown_count * tip_count];
        let x = &self.current.x[..unknown_count];
        let next_x = &mut self.candidate.x[..unknown_count];
        let inverse_weights = &mut self.inverse_weights[..unknown_count];
        for (index, (unknown, column)) in self.unknowns.iter().zip(jacobian.chunks_exact(tip_count)).enumerate() {
            let is_bound_active = (x[index] <= unknown.lower && dot(simd, column, error) < 0.0)
                || (x[index] >= unknown.upper && dot(simd, column, error) > 0.0);
            inverse_weights[index] =
                if unknown.is_locked || is_bound_active { 0.0 } else { unknown.scale * unknown.scale };
            next_x[index] = x[index];
        }
        rhs.copy_from_slice(error);
        for _ in 0..MAX_ACTIVE_SET_PASSES {
            NormalEquations { jacobian, inverse_weights, damping }.solve(simd, rhs, matrix, solution);
            let mut is_feasible = true;
            for (index, (unknown, column)) in self.unknowns.iter().zip(jacobian.chunks_exact(tip_count)).enumerate() {
                if inverse_weights[index] == 0.0 {
                    continue;
                }
                let unclamped = x[index] + inverse_weights[index] * dot(simd, column, solution);
                next_x[index] = unclamped;
                if (unknown.lower..=unknown.upper).contains(&unclamped) {
                    continue;
                }
                if limit_handling == LimitHandling::Wrap
                    && let Some(wrapped) = unknown.wrap_into_limits(unclamped, unclamped)
                {
                    next_x[index] = wrapped;
                } else {
                    next_x[index] = unknown.clamp(unclamped);
                    axpy(simd, rhs, x[index] - next_x[index], column);
                    inverse_weights[index] = 0.0;
                    is_feasible = false;
                }
            }
            if is_feasible {
                break;
            }
        }
        if limit_handling == LimitHandling::Wrap {
            return 0.0;
        }
        // |e|² − |e − J Δx|² = 2 (J Δx) · e − |J Δx|².
        let predicted_motion = solution;
        predicted_motion.fill(TwistBlock::default());
        for (index, column) in jacobian.chunks_exact(tip_count).enumerate() {
            axpy(simd, predicted_motion, next_x[index] - x[index], column);
        }
        2.0 * dot(simd, predicted_motion, error) - dot(simd, predicted_motion, predicted_motion)
    }
}

impl Iterate {
    fn evaluate(&mut self, chains: &[SerialChain], objective: &Objective) {
        dispatch!(Level::new(), simd => self.evaluate_simd(simd, chains, objective));
    }

    #[inline(always)]
    fn evaluate_simd<S: Simd>(&mut self, simd: S, chains: &[SerialChain], objective: &Objective) {
        let options = objective.options;
        self.cost = 0.0;
        self.is_converged = true;
        for (index, ((chain, tip), target)) in chains.iter().zip(objective.tips).zip(objective.targets).enumerate() {
            let weights = objective.metric.row_weights(tip, target);
            let output =
                self.jacobian.get_mut(index..).map(|columns| JacobianOutput { columns, stride: chains.len(), weights });
            let pose = chain.forward_with_jacobian(simd, &self.x, output);
            let translation = target.position.coords - pose.translation.vector;
            let rotation = target.rotation.map_or(Rotation::identity(), |rotation| rotation * pose.rotation.inverse());
            // The chord 2 sin(θ/2) replaces the angle θ. It is half the derivative of 8 (1 − cos(θ/2)), the cost used.
            let chord = rotation.imag() * 2f64.copysign(rotation.w);
            let half_angle_cosine = rotation.w.abs();
            let linear_error = f64x4::simd_from(simd, pad_vector(&translation));
            let angular_error = f64x4::simd_from(simd, pad_vector(&chord));
            self.error[index] =
                TwistBlock::from_velocities(linear_error * weights.linear, angular_error * weights.angular);
            let distance_squared = translation.norm_squared();
            let angle_squared = 2.0 * chord.norm_squared() / (1.0 + half_angle_cosine);
            self.cost +=
                weights.linear * weights.linear * distance_squared + weights.angular * weights.angular * angle_squared;
            // The rotation test is conservative, since θ ≤ 2 tan(θ/2).
            self.is_converged &= distance_squared <= options.position_tolerance.powi(2)
                && chord.norm_squared() <= (options.rotation_tolerance * half_angle_cosine).powi(2);
            self.tip_poses[index] = pose;
        }
    }
}
