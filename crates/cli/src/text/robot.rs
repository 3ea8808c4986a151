//! Describes the results of forward and inverse kinematics.

use mateline::exchange::report::{FkReport, IkReport, LineSampleReport, UnreachableReport};
use mateline::kinematics::KinematicsError;

use super::lines::{Describe, Lines, format_assignments, round_for_display};

/// The number of joint coordinates that fit on a sample's line.
const MAX_COORDINATES_PER_SAMPLE: usize = 8;

impl Describe for FkReport {
    fn describe(&self, lines: &mut Lines) {
        let position = self.pose.position.unwrap_or_default().map(round_for_display);
        let rotation = self.pose.rotation.unwrap_or_default().map(round_for_display);
        lines.push(format_args!("position {position:?}, rotation {rotation:?}"));
        let columns = self.jacobian.iter();
        lines.push_list(
            columns.map(|(name, twist)| format!("Jacobian column {name}: {:?}", twist.map(round_for_display))),
        );
    }
}

impl Describe for UnreachableReport {
    fn describe(&self, lines: &mut Lines) {
        lines.push(KinematicsError::Unreachable);
    }
}

impl Describe for IkReport {
    fn describe(&self, lines: &mut Lines) {
        if self.ok {
            lines.push("reached");
        } else {
            let [position, rotation] = [self.position_error, self.rotation_error].map(round_for_display);
            lines.push(format_args!("out of reach: position error {position}, rotation error {rotation}°"));
        }
        lines.push_list(format_assignments(&self.state.values));
        for (index, solution) in self.solutions.iter().flatten().enumerate() {
            lines.push(format_args!("solution {}", index + 1));
            lines.push_list(format_assignments(solution));
        }
    }
}

impl Describe for LineSampleReport {
    fn describe(&self, lines: &mut Lines) {
        let values = self.state.values.iter().take(MAX_COORDINATES_PER_SAMPLE);
        let values: Vec<_> = values.map(|(_, value)| round_for_display(*value)).collect();
        let discontinuity = if self.ok {
            String::new()
        } else {
            format!(" (the move is discontinuous at {} of its length)", round_for_display(self.reached))
        };
        lines.push(format_args!("{}{discontinuity}: {values:?}", self.passage.replace('_', " ")));
    }
}
