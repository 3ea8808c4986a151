//! The sizes past which input is rejected, and the checks against them. Each limit is far above what real models need.

use crate::value_error::ValueError;

/// The magnitude of any coordinate, length or angle, in the model's unit.
pub const MAX_MAGNITUDE: f64 = 1e12;
/// Entities in one sketch. Its constraints have the same limit.
pub const MAX_SKETCH_ITEMS: usize = 1_000_000;
/// Points of one spline.
pub const MAX_SPLINE_POINTS: usize = 2_000;
/// The degree of a B-spline.
pub const MAX_SPLINE_DEGREE: usize = 15;
/// Instances in one assembly, counting each use of a sub-assembly. Its parts, joints, mates and relations each have the
/// same limit.
pub const MAX_ASSEMBLY_ITEMS: usize = 1_000_000;
/// Levels of sub-assemblies, and of elements in a file.
pub const MAX_NESTING_DEPTH: usize = 64;
/// Triangles in one mesh, and in all the parts of one export.
pub const MAX_TRIANGLES: usize = 20_000_000;
/// Vertices in one mesh.
pub const MAX_VERTICES: usize = 3 * MAX_TRIANGLES;
/// Corners of one concave face in a mesh file. Ear clipping takes quadratic time in the worst case.
pub const MAX_FACE_CORNERS: usize = 100_000;
/// Shapes in one export, counting each use of a part.
pub const MAX_SHAPES: usize = 4_000_000;
/// Bytes in one file.
pub const MAX_FILE_BYTES: usize = 1 << 30;
/// Bytes that one archive unpacks to.
pub const MAX_UNPACKED_BYTES: usize = 1 << 31;
/// Steps of one sweep or trajectory.
pub const MAX_STEPS: usize = 1_000_000;
/// Poses of one trajectory, over all its samples and instances.
pub const MAX_POSES: usize = 50_000_000;
/// End effectors of one IK problem, whose cost is cubic in their count.
pub const MAX_END_EFFECTORS: usize = 64;
/// Threads of one call.
pub const MAX_THREADS: usize = 256;

/// Returns `value` if it is finite and its magnitude is at most [`MAX_MAGNITUDE`]. `what` names it in the error.
#[inline]
pub fn check_finite(what: &'static str, value: f64) -> Result<f64, ValueError> {
    if value.abs() <= MAX_MAGNITUDE {
        Ok(value)
    } else if value.is_finite() {
        Err(ValueError::TooLarge { what, value, limit: MAX_MAGNITUDE })
    } else {
        Err(ValueError::NotFinite { what, value })
    }
}

/// Returns `value` if it passes [`check_finite`] and is above zero.
#[inline]
pub fn check_positive(what: &'static str, value: f64) -> Result<f64, ValueError> {
    if check_finite(what, value)? > 0.0 { Ok(value) } else { Err(ValueError::NotPositive { what, value }) }
}

/// Fails if `count` is above `limit`. `what` is a plural noun.
#[inline]
pub fn check_count(what: &'static str, count: usize, limit: usize) -> Result<(), ValueError> {
    if count <= limit { Ok(()) } else { Err(ValueError::TooMany { what, count, limit }) }
}

/// Returns an empty vector with capacity for `count` elements. A failed allocation is an error, not an abort.
pub fn try_with_capacity<T>(what: &'static str, count: usize) -> Result<Vec<T>, ValueError> {
    let mut vector = Vec::new();
    vector.try_reserve_exact(count).map_err(|_| ValueError::OutOfMemory { what, count })?;
    Ok(vector)
}

/// Fails unless `count × bytes_each` bytes can be allocated. Call it before work that makes many small allocations.
pub fn check_memory(what: &'static str, count: usize, bytes_each: usize) -> Result<(), ValueError> {
    let buffer = try_with_capacity::<u8>(what, count.saturating_mul(bytes_each));
    // The compiler may otherwise remove an allocation that is never used.
    std::hint::black_box(buffer).map(drop).map_err(|_| ValueError::OutOfMemory { what, count })
}
