//! The numerical tolerances of this crate.

/// A vector whose squared norm is this close to one counts as normalised. Normalising it again would change its last
/// bits, and a saved document would not load to the same values.
pub const UNIT_NORM_TOLERANCE: f64 = 64.0 * f64::EPSILON;

/// A unit vector whose dot product with a plane's normal is this small lies in the plane, and keeps its bits.
pub const IN_PLANE_TOLERANCE: f64 = 8.0 * f64::EPSILON;

/// Two directions are parallel if the sine of their angle is at most this. It equals the solvers' angular tolerance.
pub const PARALLEL_TOLERANCE: f64 = 1e-9;

/// Below this sine, the cross product of two nearly opposite unit vectors is rounding error and gives no axis.
pub const ANTIPARALLEL_TOLERANCE: f64 = 1e-14;

/// The maximum entry of `RᵀR − I` in a pose matrix. It admits a matrix that was once stored in 32-bit floats.
pub const RIGID_MATRIX_TOLERANCE: f64 = 1e-5;

/// Below this tangent, the Taylor series of the arctangent to the fifth power is exact in 64-bit floats.
pub const MAX_SERIES_TANGENT: f64 = 2e-3;
