//! Numbers as a drawing shows them.

/// Formats `number` with at most five significant digits and no trailing zeros.
pub(super) fn format_number(number: f64) -> String {
    let rounded: f64 = format!("{number:.4e}").parse().unwrap_or(number);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-5..1e7 => rounded.to_string().replace('-', "−"),
        _ => format!("{rounded:e}").replace('-', "−"),
    }
}

/// Returns the smallest of 1, 2 and 5 times a power of ten that is at least `min_step`.
pub(super) fn round_up_step(min_step: f64) -> f64 {
    let decade = 10f64.powf(min_step.log10().floor());
    [1.0, 2.0, 5.0].map(|digit| digit * decade).into_iter().find(|&step| step >= min_step).unwrap_or(10.0 * decade)
}
