//! Describes an assembly's solve and the frames of its motion.

use mateline::exchange::report::{AssemblyReport, FrameReport, OutcomeReport};

use super::lines::{Describe, Lines, format_assignments, format_dof_count, round_for_display};

/// A smaller loop-closure error, in the model's unit or in degrees, is rounding error and is not printed.
const MIN_PRINTED_CLOSURE_ERROR: f64 = 1e-7;
/// The number of joint coordinates that fit on a frame's line.
const MAX_COORDINATES_PER_FRAME: usize = 6;

pub(super) fn describe_outcome(outcome: &OutcomeReport) -> String {
    let position = outcome.reached.map_or_default(|reached| format!(" at {}", round_for_display(reached)));
    match outcome {
        OutcomeReport { contact: Some(pair), .. } => format!("stopped{position} by contact of {}", pair.join(" and ")),
        OutcomeReport { limit: Some(limit), .. } => format!("stopped{position} by the limit of {limit}"),
        OutcomeReport { stop: Some(reason), .. } => format!("stopped{position} by a {reason}"),
        OutcomeReport { ok: true, .. } => "solved".into(),
        OutcomeReport { ok: false, .. } => "in conflict".into(),
    }
}

impl Describe for AssemblyReport {
    fn describe(&self, lines: &mut Lines) {
        lines.push(format_args!("{}, {}", describe_outcome(&self.outcome), format_dof_count(self.dof)));
        lines.push_list(self.conflicts.iter().map(|set| format!("conflict: {}", set.join(", "))));
        lines.push_list(self.redundant.chunks(10).map(|names| format!("redundant: {}", names.join(", "))));
        lines.push_list(self.unanchored.iter().map(|group| format!("ungrounded: {}", group.join(", "))));
        let open_loops =
            self.gaps.iter().filter(|(_, error)| error.length.max(error.angle) > MIN_PRINTED_CLOSURE_ERROR);
        lines.push_list(open_loops.map(|(name, error)| {
            format!("the loop of {name} has a closure error of {:.1e} and {:.1e}°", error.length, error.angle)
        }));
        lines.push_list(format_assignments(&self.configuration.values));
        lines.push_list(self.freedoms.iter().map(|(instance, dofs)| {
            format!("{instance} {}", Vec::from_iter(dofs.iter().map(|dof| dof.0.to_string())).join("; "))
        }));
    }
}

impl Describe for FrameReport {
    fn describe(&self, lines: &mut Lines) {
        let description = if self.outcome.ok {
            Vec::from_iter(format_assignments(&self.configuration.values).take(MAX_COORDINATES_PER_FRAME)).join(", ")
        } else {
            describe_outcome(&self.outcome)
        };
        lines.push(format_args!("{}: {description}", round_for_display(self.value)));
    }
}
