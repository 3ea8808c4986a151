//! Piecewise linear paths in joint space.

use mateline_assembly::{Assembly, Outcome, Target};
use mateline_base::{Control, limits};

use super::interval_set::lerp;
use crate::error::InterferenceError;

/// A path through one or more waypoints, which are within the limits of their targets.
pub(crate) struct WaypointPath {
    targets: Vec<Target>,
    /// A row-major matrix with a row for each waypoint and a column for each target.
    coordinates: Vec<f64>,
    /// The path parameter of each waypoint, in monotonic order.
    parameters: Vec<f64>,
}

impl WaypointPath {
    /// Returns `step_count + 1` equally spaced values of `target`. The path parameter is that value.
    pub fn from_range(
        assembly: &Assembly,
        target: Target,
        [start, end]: [f64; 2],
        step_count: usize,
    ) -> Result<Self, InterferenceError> {
        let parameters = assembly.sweep_values(target, start, end, step_count)?;
        Ok(Self { targets: vec![target], coordinates: parameters.clone(), parameters })
    }

    /// Returns the path through the rows of `waypoints`. The path parameter is the row index.
    pub fn from_waypoints(
        assembly: &Assembly,
        targets: &[Target],
        waypoints: &[f64],
    ) -> Result<Self, InterferenceError> {
        if waypoints.is_empty() || !waypoints.len().is_multiple_of(targets.len()) {
            return Err(InterferenceError::IncompleteWaypoints {
                value_count: waypoints.len(),
                target_count: targets.len(),
            });
        }
        let waypoint_count = waypoints.len() / targets.len();
        limits::check_count("steps", waypoint_count - 1, limits::MAX_STEPS)?;
        let clamped =
            waypoints.iter().zip(targets.iter().cycle()).map(|(&value, &target)| assembly.clamp(target, value));
        Ok(Self {
            targets: targets.to_vec(),
            coordinates: clamped.collect::<Result<_, _>>()?,
            parameters: (0..waypoint_count).map(|index| index as f64).collect(),
        })
    }

    pub(super) fn parameters(&self) -> &[f64] {
        &self.parameters
    }

    pub(super) fn last_index(&self) -> usize {
        self.parameters.len() - 1
    }

    /// Returns the absolute difference between the first and the last path parameter.
    pub(super) fn parameter_range(&self) -> f64 {
        (self.parameters[self.last_index()] - self.parameters[0]).abs()
    }

    /// Returns the straight line between two waypoints, which need not be consecutive.
    pub(super) fn interval(&self, start_index: usize, end_index: usize) -> WaypointInterval<'_> {
        let row = |index: usize| &self.coordinates[index * self.targets.len()..][..self.targets.len()];
        let range = self.parameter_range();
        let length = (self.parameters[end_index] - self.parameters[start_index]).abs();
        let motion_fraction = if range > 0.0 { length / range } else { 0.0 };
        WaypointInterval { targets: &self.targets, start: row(start_index), end: row(end_index), motion_fraction }
    }
}

/// A straight line in joint space.
pub(super) struct WaypointInterval<'a> {
    pub targets: &'a [Target],
    /// The value of each target at the start.
    pub start: &'a [f64],
    /// The value of each target at the end.
    pub end: &'a [f64],
    /// The line's length as a fraction of the whole motion.
    pub motion_fraction: f64,
}

impl WaypointInterval<'_> {
    /// Drives `assembly` to `fraction` of the line, from 0 to 1.
    pub fn drive_to(
        &self,
        assembly: &mut Assembly,
        fraction: f64,
        control: &Control,
    ) -> Result<Outcome, InterferenceError> {
        let values = self.start.iter().zip(self.end).map(|(&start, &end)| lerp([start, end], fraction));
        let targets: Vec<_> = self.targets.iter().copied().zip(values).collect();
        Ok(assembly.set(&targets, &control.without_progress())?)
    }
}
