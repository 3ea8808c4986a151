//! The buffer of human-readable lines, and the formatting that all reports share.

use std::borrow::Cow;
use std::fmt::Display;

use mateline::exchange::report::{NamedValues, Report};

/// The number of entries after which a list is truncated.
const MAX_LIST_ENTRIES: usize = 40;

/// A report that has a human-readable form.
pub trait Describe: Report {
    fn describe(&self, lines: &mut Lines);
}

/// Lines of text that are safe to print on a terminal.
#[derive(Default)]
pub struct Lines(String);

impl Lines {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn push(&mut self, line: impl Display) {
        self.0.push_str(&escape_control_characters(&line.to_string()));
        self.0.push('\n');
    }

    /// Appends `entries`, indented, and truncates a long list.
    pub fn push_list(&mut self, mut entries: impl Iterator<Item = String>) {
        for entry in entries.by_ref().take(MAX_LIST_ENTRIES) {
            self.push(format_args!("  {entry}"));
        }
        let omitted_count = entries.count();
        if omitted_count > 0 {
            self.push(format_args!("  and {omitted_count} more; --json lists all"));
        }
    }
}

/// Returns `name = value` for each of `values`.
pub(super) fn format_assignments(values: &NamedValues<f64>) -> impl Iterator<Item = String> {
    values.iter().map(|(name, value)| format!("{name} = {}", round_for_display(*value)))
}

/// Returns `count` followed by the `singular` or the `plural` noun.
pub(super) fn format_count(count: usize, singular: &str, plural: &str) -> String {
    format!("{count} {}", if count == 1 { singular } else { plural })
}

pub(super) fn format_dof_count(count: usize) -> String {
    format_count(count, "degree of freedom", "degrees of freedom")
}

/// Rounds `value` to six decimal places, without negative zero.
pub(super) fn round_for_display(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}

/// Replaces control characters, line separators and bidirectional overrides with JSON escapes, so that a name cannot
/// control the terminal or reorder its line.
pub fn escape_control_characters(text: &str) -> Cow<'_, str> {
    let needs_escape = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(needs_escape) {
        return text.into();
    }
    text.chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", c as u32) } else { c.into() }).collect()
}
