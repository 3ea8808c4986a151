//! Estimates, from the digits of a mesh's coordinates, the error that their number format introduced.

use mateline_base::ValueError;
use mateline_geom::{Aabb, Mesh, Point, Pose};

use crate::tolerances::{
    MAX_EXACT_SIGNIFICANT_BITS, MAX_RELATIVE_QUANTIZATION_ERROR, MAX_ROUNDED_DIGITS, MIN_FIXED_POINT_DIGITS,
    MIN_ROUNDED_DECIMAL_PLACES, MIN_ROUNDED_DIGITS,
};
use crate::transform::transform_mesh;

/// The number of vertices whose decimal digits are counted. A file uses one number format throughout.
const MAX_SAMPLED_VERTICES: usize = 64;

/// A mesh with a bound on the quantization error of its coordinates.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RoundedMesh {
    /// The triangles.
    pub mesh: Mesh,
    /// The maximum quantization error of one coordinate; see [`estimate_quantization_error`].
    pub rounding: f64,
}

impl From<Mesh> for RoundedMesh {
    fn from(mesh: Mesh) -> Self {
        Self { rounding: estimate_quantization_error(mesh.positions()), mesh }
    }
}

impl RoundedMesh {
    /// Applies [`transform_mesh`] to `mesh`, and multiplies `quantization_error` by the largest factor of `scale`.
    pub fn from_transformed(
        mesh: &Mesh,
        quantization_error: f64,
        pose: &Pose,
        scale: [f64; 3],
    ) -> Result<Self, ValueError> {
        let max_scale = scale.into_iter().map(f64::abs).fold(0.0, f64::max);
        Ok(Self { mesh: transform_mesh(mesh, pose, scale)?, rounding: quantization_error * max_scale })
    }
}

/// Returns the maximum error of one coordinate of `positions` if their digits show rounding to `f32`, or to decimal
/// text as `%e` and `%f` print it. Returns 0 for full `f64` precision, and for short values such as 12.5.
pub fn estimate_quantization_error(positions: &[Point]) -> f64 {
    let coordinates = |stride| positions.iter().step_by(stride).flat_map(|position| position.iter().copied());
    let is_exact = |value: f64| {
        value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - MAX_EXACT_SIGNIFICANT_BITS
            || (8.0 * value).fract() == 0.0
    };
    if coordinates(1).all(is_exact) {
        return 0.0;
    }

    let bounds = Aabb::from_points(positions.iter().copied());
    let max_magnitude = bounds.min.coords.amax().max(bounds.max.coords.amax());
    let max_error = MAX_RELATIVE_QUANTIZATION_ERROR * bounds.size().max();
    let f32_error = max_magnitude * f64::from(f32::EPSILON) / 2.0;
    let distance_to_f32 = |value: f64| (f64::from(value as f32) - value).abs();
    if coordinates(1).all(|value| distance_to_f32(value) == 0.0) {
        return f32_error.min(max_error);
    }

    let mut samples = coordinates(positions.len().div_ceil(MAX_SAMPLED_VERTICES));
    let mut digit_count = 0;
    let mut decimal_places = 0;
    for decimal in samples.clone().map(DecimalForm::new) {
        digit_count = digit_count.max(decimal.digit_count);
        decimal_places = decimal_places.max(decimal.digit_count - 1 - decimal.exponent);
    }
    if digit_count > MAX_ROUNDED_DIGITS
        || digit_count.max(decimal_places) < MIN_ROUNDED_DIGITS
        || decimal_places < MIN_ROUNDED_DECIMAL_PLACES
    {
        return 0.0;
    }

    let half_unit = |exponent: i32| 0.5 * 10f64.powi(exponent);
    let scientific_error =
        half_unit(DecimalForm::new(max_magnitude).exponent + 1 - digit_count.max(MIN_ROUNDED_DIGITS + 1));
    let is_fixed_point = decimal_places >= MIN_ROUNDED_DIGITS && digit_count >= MIN_FIXED_POINT_DIGITS;
    let text_error = scientific_error.max(if is_fixed_point { half_unit(-decimal_places) } else { 0.0 });
    let was_printed_from_f32 = samples.all(|value| distance_to_f32(value) <= text_error);
    (text_error + if was_printed_from_f32 { f32_error } else { 0.0 }).min(max_error)
}

/// The shortest decimal representation that round-trips to a value.
struct DecimalForm {
    /// The number of significant digits.
    digit_count: i32,
    /// The power of ten of the leading digit.
    exponent: i32,
}

impl DecimalForm {
    fn new(value: f64) -> Self {
        let text = format!("{value:e}");
        let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
        let digit_count = mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
        Self { digit_count, exponent: exponent.parse().unwrap_or(0) }
    }
}
