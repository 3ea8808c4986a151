//! The numerical thresholds of repair and of quantization error estimation.

/// The minimum distance within which boundary vertices are welded, as a fraction of the mesh's diagonal. It is near the
/// precision of `f32`: a smaller value leaves cracks open, and a larger one collapses real features.
pub(crate) const RELATIVE_WELD_TOLERANCE: f64 = 1e-7;

/// The minimum volume / area of a closed shell, as a fraction of its diagonal. A thinner shell is a two-sided sheet
/// whose volume is rounding error.
pub(crate) const MIN_RELATIVE_SHELL_THICKNESS: f64 = 1e-12;

/// The distance, as a fraction of a triangle's size, within which a point lies on the triangle. The sign of a smaller
/// distance is rounding error, so such a point does not count as inside the shell.
pub(crate) const ON_TRIANGLE_TOLERANCE: f64 = 1e-12;

/// A coordinate with at most this many significant bits is taken to be exact: rounding to `f32` leaves 24.
pub(crate) const MAX_EXACT_SIGNIFICANT_BITS: u32 = 14;

/// Coordinates with fewer decimal digits are taken to be exact: `%e`, `%f` and `%g` print at least 6.
pub(crate) const MIN_ROUNDED_DIGITS: i32 = 6;

/// Coordinates with fewer decimal places are taken to be exact, whatever their magnitude, such as 7000010.3.
pub(crate) const MIN_ROUNDED_DECIMAL_PLACES: i32 = 3;

/// Coordinates with more significant decimal digits were printed from `f64` without a loss that matters.
pub(crate) const MAX_ROUNDED_DIGITS: i32 = 12;

/// Coordinates with fewer significant digits were typed, even if they are small enough to have many decimal places.
pub(crate) const MIN_FIXED_POINT_DIGITS: i32 = 4;

/// The cap on the estimated quantization error, as a fraction of the mesh's longest side. Interference checks excuse
/// overlaps up to the estimate, and beyond this cap a false clash is preferable to a missed one.
pub(crate) const MAX_RELATIVE_QUANTIZATION_ERROR: f64 = 1e-4;
