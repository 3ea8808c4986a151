//! Describes the results of interference checks.

use mateline::exchange::report::{
    CheckedPartsReport, ClashFrameReport, ClashReport, ClosestPointsReport, ContactReport, ContactsReport,
    InstancePair, PairLocation, PairReport,
};
use mateline::geom::Unit;
use mateline::interference::PairKind;

use super::assembly::describe_outcome;
use super::lines::{Describe, Lines, format_count, round_for_display};

/// Formats `value` with four significant digits, so that a tiny overlap is not printed as zero.
fn format_significant(value: f64) -> String {
    let rounded: f64 = format!("{value:.3e}").parse().unwrap_or(value);
    if rounded != 0.0 && rounded.abs() < 1e-4 { format!("{rounded:e}") } else { rounded.to_string() }
}

fn describe_pair(pair: &PairReport, unit: Unit) -> String {
    let (PairLocation::Points([first, second]) | PairLocation::Box([first, second])) = pair.location;
    let [x, y, z] = [0, 1, 2].map(|axis| round_for_display(f64::midpoint(first[axis], second[axis])));
    let size = match (pair.location, pair.volume.zip(pair.depth)) {
        (PairLocation::Points(_), _) => format!("{} {unit} apart", format_significant(pair.distance)),
        (_, Some((volume, depth))) => {
            format!("{} {unit}³, {} {unit} deep", format_significant(volume), format_significant(depth))
        }
        (_, None) => "their surfaces intersect".into(),
    };
    let InstancePair { a, b } = &pair.instances;
    format!("{}: {a} and {b}, {size}, at ({x}, {y}, {z})", pair.kind.name())
}

fn list_pairs(lines: &mut Lines, pairs: &[PairReport], unit: Unit, is_listed: impl Fn(PairKind) -> bool) {
    lines.push_list(pairs.iter().filter(|pair| is_listed(pair.kind)).map(|pair| describe_pair(pair, unit)));
}

fn format_instance_count(parts: &CheckedPartsReport) -> String {
    format_count(parts.checked, "instance", "instances")
}

fn list_part_warnings(lines: &mut Lines, parts: &CheckedPartsReport) {
    let unchecked = parts.unchecked.chunks(6);
    lines.push_list(unchecked.map(|names| format!("not checked, having no collision shape: {}", names.join(", "))));
    lines.push_list(parts.repairs.iter().map(|(part, repairs)| format!("mesh of {part}: {repairs}")));
}

impl Describe for ClashReport {
    fn describe(&self, lines: &mut Lines) {
        if !self.outcome.ok {
            let outcome = describe_outcome(&self.outcome);
            lines.push(format_args!("{outcome}; checked at the current poses (`mateline solve` gives the diagnosis)"));
        }
        let clashes = format_count(self.pairs.iter().filter(|pair| pair.kind.is_clash()).count(), "clash", "clashes");
        lines.push(format_args!("{clashes} among {}", format_instance_count(&self.parts)));
        list_pairs(lines, &self.pairs, self.unit, |kind| kind.is_clash());
        list_pairs(lines, &self.pairs, self.unit, |kind| !kind.is_clash());
        list_part_warnings(lines, &self.parts);
    }
}

impl Describe for ClashFrameReport {
    fn describe(&self, lines: &mut Lines) {
        self.frame.describe(lines);
        list_pairs(lines, &self.pairs, self.unit, |kind| kind.is_clash());
        list_pairs(lines, &self.pairs, self.unit, |kind| kind == PairKind::Touch);
    }
}

impl Describe for ContactsReport {
    fn describe(&self, lines: &mut Lines) {
        let contacts = format_count(self.contacts.len(), "contact", "contacts");
        let scope = if self.is_complete { "" } else { ", on the path to the frames that were reached" };
        lines.push(format_args!("{contacts} among {}{scope}", format_instance_count(&self.parts)));
        lines.push_list(self.contacts.iter().map(
            |ContactReport { instances: InstancePair { a, b }, from, to, proven }| {
                let qualifier = if *proven { "" } else { " (or not proven clear)" };
                format!("{a} and {b} clash from {} to {}{qualifier}", round_for_display(*from), round_for_display(*to))
            },
        ));
        if let Some(ClosestPointsReport { instances: InstancePair { a, b }, distance, value, .. }) = &self.closest {
            let distance = format_significant(*distance);
            let value = round_for_display(*value);
            lines.push(format_args!("  minimum clearance: {distance} {} between {a} and {b}, at {value}", self.unit));
        }
        list_part_warnings(lines, &self.parts);
    }
}
