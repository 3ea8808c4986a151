//! The enumeration of distinct solutions by multi-start. It may miss solutions.

use std::f64::consts::TAU;

use fastrand::Rng;
use mateline_base::Control;

use super::problem::Target;
use super::solver::{CoordinateChange, IkSolver, Restarts};
use crate::error::KinematicsError;
use crate::tolerances::DUPLICATE_SOLUTION_TOLERANCE;

/// Returns the distinct solutions found from `start` and from every restart, sorted by distance from `start`.
pub(crate) fn enumerate_solutions(
    solver: &mut IkSolver,
    targets: &[Target],
    start: &[f64],
    control: &Control,
) -> Result<Vec<Vec<f64>>, KinematicsError> {
    let mut rng = Rng::with_seed(solver.options.seed);
    let mut solutions: Vec<Vec<f64>> = Vec::new();
    solver.set_start(start, control)?;
    let initial = solver.working.configuration.clone();
    for restart_number in 0..=solver.max_restarts() {
        control.report_progress(restart_number, solver.max_restarts() + 1)?;
        solver.working.configuration.copy_from(&initial);
        let outcome = match restart_number {
            0 => solver.advance(targets, Restarts::Forbidden, control)?,
            _ => solver.restart(restart_number, &mut rng, control)?,
        };
        let values = &solver.working.configuration.values;
        let is_duplicate = |other: &Vec<f64>| solver.coordinate_changes(other, values).all(is_negligible);
        if outcome.ok && !solutions.iter().any(is_duplicate) {
            solutions.push(values.clone());
        }
    }
    let distance_squared = |values: &[f64]| {
        solver.coordinate_changes(start, values).map(|change| change.scaled * change.scaled).sum::<f64>()
    };
    solutions.sort_by(|a, b| distance_squared(a).total_cmp(&distance_squared(b)));
    Ok(solutions)
}

/// Returns whether `change` is within the tolerance of zero or, if periodic, of a multiple of 2π.
fn is_negligible(change: CoordinateChange) -> bool {
    let turns = if change.is_periodic { (change.scaled / TAU).round() } else { 0.0 };
    (change.scaled - turns * TAU).abs() <= DUPLICATE_SOLUTION_TOLERANCE
}
