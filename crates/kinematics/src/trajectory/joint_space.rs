//! Linear interpolation in joint space.

use mateline_base::Control;

use super::samples::{SegmentStatus, Trajectory, check_step_count};
use crate::closed_chain::ClosedChainSolver;
use crate::configuration::Configuration;
use crate::error::KinematicsError;
use crate::model::robot::CompiledRobot;
use crate::tolerances::LIMIT_TOLERANCE;

/// Returns `step_count + 1` samples from `start` to `end_values`, which are pairs of a coordinate's index and its
/// value.
pub(crate) fn interpolate_joints(
    robot: &CompiledRobot,
    start: &[f64],
    end_values: &[(usize, f64)],
    step_count: usize,
    control: &Control,
) -> Result<Trajectory, KinematicsError> {
    check_step_count(robot, step_count)?;
    let mut configuration = Configuration::solve(robot, start, control)?;
    let start = configuration.values.clone();
    let end = robot.apply_overrides(&start, end_values)?;
    check_limits(robot, &start)?;
    check_limits(robot, &end)?;
    let mut driven_indices: Vec<_> = end_values.iter().map(|&(index, _)| robot.coordinates.maps[index].index).collect();
    driven_indices.sort_unstable();
    driven_indices.dedup();
    let closed_solver = ClosedChainSolver { robot, control: &control.without_progress() };
    let mut states = vec![configuration.to_state(robot)?];
    for step in 1..=step_count {
        control.report_progress(step - 1, step_count)?;
        for &index in &driven_indices {
            let interpolated = start[index] + (end[index] - start[index]) * (step as f64 / step_count as f64);
            configuration.values[index] = if step == step_count { end[index] } else { interpolated };
        }
        match configuration.assembly.take() {
            Some(assembly) => {
                let assembly = closed_solver.drive_to(assembly, &configuration.values, &driven_indices)?;
                configuration = Configuration::from_assembly(assembly);
            }
            None => robot.coordinates.update_dependents(&mut configuration.values),
        }
        states.push(configuration.to_state(robot)?);
    }
    control.report_progress(step_count, step_count)?;
    Ok(Trajectory { states, segment_statuses: vec![SegmentStatus::Smooth; step_count + 1], reached: 1.0 })
}

fn check_limits(robot: &CompiledRobot, values: &[f64]) -> Result<(), KinematicsError> {
    for ((value, [lower, upper]), id) in values.iter().zip(&robot.coordinates.limits).zip(&robot.coordinates.ids) {
        let violation = (value - value.max(*lower).min(*upper)).abs();
        if violation > LIMIT_TOLERANCE * value.abs().max(1.0) {
            let item = robot.assembly.label(id.joint);
            return Err(KinematicsError::Rejected { item, cause: "the value is outside its limits" });
        }
    }
    Ok(())
}
