//! Cartesian linear moves: positions are interpolated linearly, and rotations by spherical linear interpolation.
//!
//! Between the samples, the line is tracked by natural-parameter continuation with inverse kinematics as the corrector,
//! so a discontinuity is detected wherever it lies.

use mateline_base::{Control, limits};
use mateline_geom::{Point, Pose, Rotation};

use super::samples::{SegmentStatus, Trajectory, check_step_count};
use crate::configuration::Configuration;
use crate::error::{KinematicsError, check_length};
use crate::ik::problem::{Miss, Target};
use crate::ik::solver::{IkSolver, Restarts};
use crate::open_chain::serial_chain::SerialChain;
use crate::tolerances::{MAX_CARTESIAN_STEP, MAX_COORDINATE_STEP, MIN_PATH_STEP};

/// The path of one end effector.
struct CartesianLine {
    start: Pose,
    end: Target,
}

impl CartesianLine {
    /// Returns the target at `fraction` of the line.
    fn interpolate(&self, fraction: f64) -> Target {
        let slerp = |end: Rotation| self.start.rotation * (self.start.rotation.inverse() * end).powf(fraction);
        let position = Point::from(self.start.translation.vector).lerp(&self.end.position, fraction);
        Target { position, rotation: self.end.rotation.map(slerp) }
    }

    /// Returns the larger of the rotation angle and the distance as a fraction of `arm_length`.
    fn scaled_length(&self, arm_length: f64) -> f64 {
        let difference = Miss::between(&self.start, &self.end);
        (difference.position_error / arm_length).max(difference.rotation_error)
    }
}

/// Returns `step_count + 1` samples that move each end effector from its pose at `start` to its target.
pub(crate) fn interpolate_cartesian(
    solver: &mut IkSolver,
    start: &[f64],
    targets: &[Target],
    step_count: usize,
    control: &Control,
) -> Result<Trajectory, KinematicsError> {
    let robot = &solver.robot.clone();
    check_step_count(robot, step_count)?;
    check_length("targets", targets.len(), solver.tips.len())?;
    solver.set_start(start, control)?;
    let initial = &solver.working.configuration;
    let mut lines = Vec::new();
    for (tip, target) in solver.tips.iter().zip(targets) {
        let start = match &initial.assembly {
            Some(assembly) => tip.world_pose(assembly),
            None => {
                robot.check_values(&initial.values)?;
                SerialChain::extract(robot, tip.instance, &tip.offset)?.compute_pose(&initial.values)
            }
        };
        lines.push(CartesianLine { start, end: target.validate()? });
    }
    let initial_state = match initial.assembly {
        Some(_) => initial.to_state(robot)?,
        None => Configuration::solve(robot, &initial.values, control)?.to_state(robot)?,
    };
    let mut trajectory =
        Trajectory { states: vec![initial_state], segment_statuses: vec![SegmentStatus::Smooth], reached: 1.0 };
    for step in 1..=step_count {
        control.report_progress(step - 1, step_count)?;
        let [from, to] = [step - 1, step].map(|step| step as f64 / step_count as f64);
        let is_on_line = trajectory.segment_statuses.last() != Some(&SegmentStatus::OutOfReach);
        let reached = if is_on_line { track_lines(solver, &lines, from, to, control)? } else { from };
        let status = if reached == to {
            SegmentStatus::Smooth
        } else {
            trajectory.reached = trajectory.reached.min(reached);
            let outcome = solver.advance(&interpolate_targets(&lines, to), Restarts::Allowed, control)?;
            if outcome.ok { SegmentStatus::Jump } else { SegmentStatus::OutOfReach }
        };
        trajectory.segment_statuses.push(status);
        trajectory.states.push(solver.working.configuration.to_state(robot)?);
    }
    control.report_progress(step_count, step_count)?;
    solver.commit_result();
    Ok(trajectory)
}

fn interpolate_targets(lines: &[CartesianLine], fraction: f64) -> Vec<Target> {
    lines.iter().map(|line| line.interpolate(fraction)).collect()
}

/// Moves the working configuration along `lines` from the fraction `reached` towards `end`, and returns the fraction at
/// which it stops. The step is doubled after a success and halved after a failure.
fn track_lines(
    solver: &mut IkSolver,
    lines: &[CartesianLine],
    mut reached: f64,
    end: f64,
    control: &Control,
) -> Result<f64, KinematicsError> {
    let max_step =
        MAX_CARTESIAN_STEP / lines.iter().map(|line| line.scaled_length(solver.arm_length())).fold(0.0, f64::max);
    let mut step = max_step.min(end - reached);
    for _ in 0..limits::MAX_STEPS {
        if reached == end {
            break;
        }
        let next = (reached + step).min(end);
        let previous = solver.working.configuration.clone();
        let is_accepted = solver.advance(&interpolate_targets(lines, next), Restarts::Forbidden, control)?.ok
            && solver
                .coordinate_changes(&previous.values, &solver.working.configuration.values)
                .all(|change| change.scaled.abs() <= MAX_COORDINATE_STEP);
        if is_accepted {
            reached = next;
            step = max_step.min(2.0 * step);
        } else {
            solver.working.configuration.copy_from(&previous);
            step = 0.5 * (next - reached);
            if step < MIN_PATH_STEP {
                break;
            }
        }
    }
    Ok(reached)
}
