//! The numerical thresholds of export and of reports.

/// Triangles of an `f64` mesh are coplanar within this fraction of the mesh's distance from the origin plus its
/// diagonal. A smaller value would let rounding error split planar faces.
pub(crate) const RELATIVE_COPLANAR_TOLERANCE: f64 = 1e-12;

/// Triangles of a quantized mesh are coplanar within this multiple of the quantization error: one for the vertex, and
/// the rest for the tilt of the reference plane.
pub(crate) const COPLANAR_QUANTIZATION_FACTOR: f64 = 8.0;

/// The minimum uncertainty that a STEP file declares. Solid modellers treat closer points as coincident.
pub(crate) const MIN_STEP_UNCERTAINTY_MM: f64 = 1e-7;

/// Component poses are equal within this fraction of the distance from the origin, and this many radians. A relative
/// pose is computed from two world poses, so those of identical sub-assemblies differ by rounding error.
pub(crate) const EQUAL_POSE_TOLERANCE: f64 = 1.0 / (1_u64 << 36) as f64;

/// A smaller velocity ratio is the rounding error of a coordinate that does not move, and reports omit it.
pub(crate) const MIN_REPORTED_VELOCITY_RATIO: f64 = 1e-9;
