//! A system with its inputs, as the [`Equations`] and the [`Homotopy`] that the numerical solver works on.

use mateline_base::{Cancel, Control};
use mateline_geom::so3::retract_rotation;
use mateline_solve::{Equations, Homotopy, Options, Problem, ResidualWriter, Solver, max_norm};

use crate::equations::gap::compute_gaps;
use crate::equations::input::Input;
use crate::equations::joint::JointBlock;
use crate::equations::mate::Derivatives;
use crate::equations::residual_block::{EvaluationPoint, Inputs, Quantity, SolvePhase, SphericalMode};
use crate::equations::state_vector::{TWIST_LENGTH, get_cluster_pose, get_cluster_step, set_cluster_pose};
use crate::equations::system::System;
use crate::model::joint::motion::find_nearest_euler_xyz;
use crate::model::mate::condition::TargetValue;
use crate::model::target::Target;
use crate::tolerances::{
    CLOSURE_TOLERANCE, DRIVER_RESIDUAL_FACTOR, MAX_ACCEPTABLE_RESIDUAL, MAX_SHORT_CHAIN_CLUSTERS, MAX_STEP_ANGLE,
    RELATIVE_STATE_ROUNDING,
};

#[derive(Clone, Copy)]
pub struct DrivenSystem<'a> {
    pub system: &'a System,
    /// One input for each unknown, and then one for each mate.
    pub inputs: &'a [Input],
    /// The completed fraction of the drive.
    pub parameter: f64,
    /// The maximum rotation of anything in a loop in one step.
    pub max_step_angle: f64,
    /// The maximum parameter step, if each step is observed. `max_step_angle` then applies outside loops too.
    pub max_observed_step: Option<f64>,
    pub phase: SolvePhase,
    pub spherical_mode: SphericalMode,
    /// Cancellation ends any solve, so the caller must check for it before using a result.
    pub cancel: Option<&'a Cancel>,
}

/// Whether [`DrivenSystem::find_first_bound`] considers a bound that is active already.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ActiveBounds {
    Include,
    Ignore,
}

impl<'a> DrivenSystem<'a> {
    pub fn new(system: &'a System, inputs: &'a [Input], control: &Control<'a>) -> Self {
        Self {
            system,
            inputs,
            parameter: 0.0,
            max_step_angle: MAX_STEP_ANGLE,
            max_observed_step: None,
            phase: SolvePhase::Full,
            spherical_mode: SphericalMode::FreeRotation,
            cancel: control.cancel,
        }
    }

    pub fn problem(&self) -> Problem<'_> {
        Problem::new(&self.system.pattern, self)
    }

    #[inline]
    fn split_inputs(&self) -> Inputs<'a> {
        let (unknowns, mates) = self.inputs.split_at(self.system.blocks.unknowns.len());
        Inputs { unknowns, mates }
    }

    /// Returns the arguments for evaluating the residual blocks at `state`.
    #[inline]
    pub fn to_point(self, state: &'a [f64]) -> EvaluationPoint<'a> {
        EvaluationPoint {
            state,
            unknowns: self.system.get_unknowns(state),
            inputs: self.split_inputs(),
            parameter: self.parameter,
            phase: self.phase,
            spherical_mode: self.spherical_mode,
        }
    }

    /// Returns the tolerances and the damping for a solve that starts at `state`.
    pub fn select_options(&self, state: &[f64]) -> Options {
        let system = self.system;
        let tolerance = compute_closure_tolerance(state);
        let model_tolerance = system.tolerance.length.max(system.tolerance.angle);
        let pose_count = system.first_unknown_column / TWIST_LENGTH;
        let chain_factor = (MAX_SHORT_CHAIN_CLUSTERS / pose_count as f64).min(1.0).powi(3);
        Options {
            tolerance,
            acceptable_residual: (model_tolerance.min(MAX_ACCEPTABLE_RESIDUAL) * chain_factor).max(tolerance),
            position_damping: system.coordinates.position_damping(system.cluster_count),
            ..Options::default()
        }
    }

    /// Returns the largest magnitude of a residual at `state`.
    pub fn compute_residual_norm(&self, state: &[f64], solver: &mut Solver) -> f64 {
        max_norm(solver.evaluate_residuals(self.problem(), state))
    }

    /// Returns whether `state` counts as a solution.
    pub fn is_satisfied(&self, state: &[f64], solver: &mut Solver) -> bool {
        self.is_within_tolerance(state, solver.evaluate_residuals(self.problem(), state))
    }

    /// Returns whether each of `residuals`, and the closure error of each loop, is within the assembly's tolerance.
    pub fn is_within_tolerance(&self, state: &[f64], residuals: &[f64]) -> bool {
        let system = self.system;
        let closure_tolerance = compute_closure_tolerance(state);
        if residuals.iter().all(|residual| residual.abs() <= closure_tolerance) {
            return true;
        }
        let length = system.tolerance.length.max(closure_tolerance);
        let angle = system.tolerance.angle.max(closure_tolerance);
        let get_tolerance = |quantity| if quantity == Quantity::Angle { angle } else { length };
        system.blocks.are_residuals_within(residuals, get_tolerance)
            && compute_gaps(system, &self.to_point(state), residuals)
                .iter()
                .all(|gap| gap.length <= length * system.length_scale && gap.angle <= angle)
    }

    /// Returns the spherical joints whose Euler angles are left out of the solve.
    pub fn free_spherical_joints(&self) -> impl Iterator<Item = &JointBlock> {
        self.system.blocks.joints.iter().filter(|joint| self.spherical_mode.is_free(joint.euler_unknowns, self.inputs))
    }

    /// Computes the Euler angles of the [free spherical joints](Self::free_spherical_joints) from the poses in `state`.
    pub fn update_euler_angles(&self, state: &mut [f64]) {
        for joint in self.free_spherical_joints() {
            let Some(indices) = joint.euler_unknowns else { continue };
            let [a, b] = joint.place_frames(state);
            let unknowns = self.system.get_unknowns_mut(state);
            let previous_angles = indices.map(|index| unknowns[index as usize]);
            let angles = find_nearest_euler_xyz(&(a.pose.rotation.inverse() * b.pose.rotation), previous_angles);
            for (index, angle) in indices.into_iter().zip(angles) {
                unknowns[index as usize] = angle;
            }
        }
    }

    /// Returns the multiple of `tangent` at which a joint limit or a mate's range is first reached, to first order (the
    /// ratio test), and the coordinate or the mate that has this bound.
    pub fn find_first_bound(&self, state: &[f64], tangent: &[f64], active: ActiveBounds) -> Option<(f64, Target)> {
        let system = self.system;
        let point = self.to_point(state);
        let min_rate = CLOSURE_TOLERANCE * max_norm(tangent);
        let mut first_bound = None::<(f64, Target)>;
        let mut test_bounds = |value: f64, rate: f64, [lower, upper]: [f64; 2], target| {
            let distance = if rate > 0.0 { upper - value } else { value - lower }.max(0.0);
            let ratio = distance / rate.abs();
            if rate.abs() > min_rate
                && (active == ActiveBounds::Include || distance > CLOSURE_TOLERANCE)
                && ratio < first_bound.map_or(f64::INFINITY, |(min_ratio, _)| min_ratio)
            {
                first_bound = Some((ratio, target));
            }
        };
        for unknown in system.blocks.unknowns.iter().filter(|unknown| !self.inputs[unknown.index].is_driven) {
            let rate = tangent[system.first_unknown_column + unknown.index];
            test_bounds(point.unknowns[unknown.index], rate, unknown.scaled_limits(), unknown.coordinate.into());
        }
        for mate in system.blocks.mates.iter().filter(|mate| mate.has_range()) {
            mate.measure_rows(&point, Derivatives::Gradient, |condition, row, gradient| {
                if let TargetValue::Between(bounds) = condition.target {
                    let terms = mate.columns(condition).zip(gradient).map(|(column, entry)| tangent[column] * entry);
                    test_bounds(row.value, terms.sum(), bounds, Target::Mate(mate.id));
                }
            });
        }
        first_bound
    }
}

/// Returns the residual at which a solve at `state` has converged.
fn compute_closure_tolerance(state: &[f64]) -> f64 {
    (RELATIVE_STATE_ROUNDING * max_norm(state)).clamp(CLOSURE_TOLERANCE, MAX_ACCEPTABLE_RESIDUAL)
}

impl Equations for DrivenSystem<'_> {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        self.evaluate_at(state, self.parameter, rows);
    }

    fn retract(&self, state: &mut [f64], step: &[f64]) {
        let (pose_steps, unknown_steps) = step.split_at(self.system.first_unknown_column);
        for cluster in 0..pose_steps.len() / TWIST_LENGTH {
            let [translation, rotation] = get_cluster_step(pose_steps, cluster);
            let mut pose = get_cluster_pose(state, Some(cluster));
            pose.rotation = retract_rotation(&pose.rotation, &rotation);
            pose.translation.vector += translation;
            set_cluster_pose(state, cluster, &pose);
        }
        for (unknown, change) in self.system.get_unknowns_mut(state).iter_mut().zip(unknown_steps) {
            *unknown += change;
        }
        self.system.coordinates.update_dependent_poses(state);
    }

    fn limit_step(&self, _: &[f64], step: &[f64]) -> f64 {
        let (pose_steps, unknown_steps) = step.split_at(self.system.first_unknown_column);
        let mut max_angle_squared = 0.0_f64;
        for cluster in 0..pose_steps.len() / TWIST_LENGTH {
            let [_, rotation] = get_cluster_step(pose_steps, cluster);
            max_angle_squared = max_angle_squared.max(rotation.norm_squared());
        }
        let mut max_angle = max_angle_squared.sqrt();
        for (unknown, change) in self.system.blocks.unknowns.iter().zip(unknown_steps) {
            if unknown.is_angle() && (unknown.is_in_loop || self.max_observed_step.is_some()) {
                max_angle = change.abs().max(max_angle);
            }
        }
        (self.max_step_angle / max_angle).min(1.0)
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_cancelled)
    }
}

impl Homotopy for DrivenSystem<'_> {
    #[inline]
    fn evaluate_at(&self, state: &[f64], parameter: f64, rows: &mut ResidualWriter) {
        let point = EvaluationPoint { parameter, ..self.to_point(state) };
        self.system.coordinates.write_rows(&self.system.blocks, &point, rows);
    }

    fn write_parameter_derivative(&self, derivatives: &mut [f64]) {
        self.system.blocks.write_parameter_derivatives(&self.split_inputs(), derivatives);
    }

    /// The tangent overshoots a coordinate that reverses just past its limit, so such a limit is not stepped over.
    fn max_parameter_step(&self, state: &[f64], tangent: &[f64]) -> f64 {
        let first_bound = self.find_first_bound(state, tangent, ActiveBounds::Ignore);
        first_bound.map_or(1.0, |(ratio, _)| ratio).min(self.max_observed_step.unwrap_or(1.0))
    }

    /// Rounded dimensions leave residuals inside a loop. A residual in a driving row means that the drive is blocked.
    fn accepts_residuals(&self, state: &[f64], residuals: &[f64]) -> bool {
        let driver_tolerance = CLOSURE_TOLERANCE.max(DRIVER_RESIDUAL_FACTOR * max_norm(residuals).powi(2));
        !self.system.blocks.is_drive_blocked(&self.split_inputs(), residuals, driver_tolerance)
            && self.is_within_tolerance(state, residuals)
    }
}

#[cfg(test)]
mod tests;
