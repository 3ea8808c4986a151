//! Describes a sketch's solve.

use mateline::exchange::report::SketchReport;

use super::lines::{Describe, Lines, format_dof_count, round_for_display};

impl Describe for SketchReport<'_> {
    fn describe(&self, lines: &mut Lines) {
        let outcome = if self.ok { "solved" } else { "not solved" };
        let drag_status = if self.met == Some(false) { "; the drag target was not reached" } else { "" };
        lines.push(format_args!("{outcome}: {}, {}{drag_status}", self.status, format_dof_count(self.dof)));
        for set in &self.conflicts {
            lines.push(format_args!("  conflict: {}", set.join(", ")));
        }
        if !self.redundant.is_empty() {
            lines.push(format_args!("  redundant: {}", self.redundant.join(", ")));
        }
        // The first point is the origin.
        for &(name, position) in self.points.iter().skip(1) {
            let [x, y] = position.map(round_for_display);
            lines.push(format_args!("  {name} at {x}, {y}"));
        }
        for &(name, radius) in self.radii.iter() {
            lines.push(format_args!("  {name} has radius {}", round_for_display(radius)));
        }
        for &(name, angles) in self.angles.iter() {
            let [start, end] = angles.map(round_for_display);
            lines.push(format_args!("  {name} starts at {start}° and ends at {end}°"));
        }
        for &(name, value) in self.measured.iter() {
            lines.push(format_args!("  {name} measures {}", round_for_display(value)));
        }
    }
}
