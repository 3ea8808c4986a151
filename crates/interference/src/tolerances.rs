//! The numerical thresholds and iteration limits of this crate.
//!
//! Most are relative to a part's *position uncertainty*: the distance by which rounding alone may have displaced its
//! surface. Two parts overlap only if they still intersect after each surface is inset by its uncertainty.

use mateline_geom::{Aabb, Unit};

// Position uncertainty.

/// The position uncertainty of an exact mesh, as a fraction of its diagonal. The assembly solver is 10 times as
/// accurate.
pub(crate) const RELATIVE_POSITION_UNCERTAINTY: f64 = 1e-8;
/// The uncertainty per unit of quantization error. An error on each axis displaces a face by up to √3 times as much.
const QUANTIZATION_ERROR_FACTOR: f64 = 2.0;
/// The rounding error of a transformed vertex, as a fraction of its largest coordinate.
pub(crate) const VERTEX_ROUNDING_ERROR: f64 = 8.0 * f64::EPSILON;
/// The rounding error of a pose's translation, as a fraction of its largest coordinate.
const POSE_ROUNDING_ERROR: f64 = 4.0 * f64::EPSILON;
/// Surfaces within this fraction of their uncertainty intersect, so that rounding cannot separate coincident surfaces.
pub(crate) const CONTACT_MARGIN_FACTOR: f64 = 1.0 / 64.0;
/// The grid on which relative poses are compared to reuse a result, as a fraction of the larger part's diagonal. The
/// grid is 170 times finer than [`RELATIVE_POSITION_UNCERTAINTY`].
pub(crate) const RELATIVE_POSE_QUANTUM: f64 = 1.0 / (1_u64 << 34) as f64;

/// Returns the position uncertainty of a mesh within `bounds` whose coordinates err by up to `quantization_error`.
pub(crate) fn mesh_uncertainty(bounds: &Aabb, quantization_error: f64) -> f64 {
    let max_coordinate = bounds.min.coords.amax().max(bounds.max.coords.amax());
    let arithmetic_error = VERTEX_ROUNDING_ERROR * max_coordinate / CONTACT_MARGIN_FACTOR;
    (RELATIVE_POSITION_UNCERTAINTY * bounds.size().norm()).max(arithmetic_error)
        + QUANTIZATION_ERROR_FACTOR * quantization_error
}

/// Returns the position uncertainty of a pose whose largest coordinate is `max_coordinate`.
///
/// The result is rounded up to a power of 16, because every change of it invalidates the prepared parts.
pub(crate) fn pose_uncertainty(max_coordinate: f64) -> f64 {
    16_f64.powf((POSE_ROUNDING_ERROR * max_coordinate).log(16.0).ceil())
}

/// Returns the maximum distance of a touching pair, 0.001 mm, in `unit`.
pub(crate) fn max_touch_distance(unit: Unit) -> f64 {
    Unit::Millimetre.convert(0.001, unit)
}

// OBB tree.

/// The maximum ratio of the shortest to the middle side of a leaf with several triangles. A thicker leaf box would
/// intersect every box that lies inside it.
pub(crate) const MAX_LEAF_THICKNESS_RATIO: f64 = 0.1;
/// Each side of a split has at least one in this many triangles, which bounds the depth by 130 at the triangle limit.
pub(crate) const MAX_SPLIT_IMBALANCE: usize = 8;
/// The minimum distance between the centroids on either side of a split, as a fraction of the box's size. Closer
/// centroids differ only by rounding, and lie in one face.
pub(crate) const MIN_SPLIT_SEPARATION: f64 = 1e-9;
/// The minimum sine of the angle between the normal and the edge that define a box's axes. Below it they are
/// ill-defined.
pub(crate) const MIN_AXIS_SINE: f64 = 0.1;
/// The weight of a box's thickness in its cost, so that a flat box is preferred to a nearly flat one of equal area.
pub(crate) const THICKNESS_COST_WEIGHT: f64 = 4.0;
/// The relative overlap of boxes and triangles in a ray cast, so that no ray passes between two that share a boundary.
pub(crate) const RAY_OVERLAP_TOLERANCE: f64 = 1e-12;
/// The winding number above which a point is inside. A point in the plane of a flat hole has 0.5, and only touches.
pub(crate) const MIN_INSIDE_WINDING_NUMBER: f64 = 0.501;
/// The maximum number of triangle pairs searched for the largest penetration margin. Any one gives a valid bound.
pub(crate) const MAX_PENETRATION_WITNESSES: usize = 8;

// Prepared parts.

/// The maximum number of active-set iterations for a vertex offset. The corner of a box needs 3.
pub(crate) const MAX_OFFSET_ITERATIONS: usize = 12;
/// The minimum distance by which a vertex offset must move each incident face, where 1 is exact.
pub(crate) const MIN_FACE_OFFSET: f64 = 0.999;
/// The maximum displacement of a vertex, as a multiple of the uncertainty. At a sharp edge the exact one is unbounded.
pub(crate) const MAX_UNCERTAINTY_OFFSET_FACTOR: f64 = 8.0;
/// The maximum displacement of a vertex, as a multiple of the chord tolerance. The corner of a box needs √3.
pub(crate) const MAX_CHORD_OFFSET_FACTOR: f64 = 2.0;
/// The minimum width of a triangle, as a fraction of the uncertainty. A narrower one has no reliable plane.
pub(crate) const MIN_RELATIVE_TRIANGLE_WIDTH: f64 = CONTACT_MARGIN_FACTOR * CONTACT_MARGIN_FACTOR;
/// The maximum ratio of hole area to surface area of an open mesh with a known inside. A cube with one face missing
/// has 0.2.
pub(crate) const MAX_HOLE_AREA_RATIO: f64 = 0.25;

// Narrow phase.

/// Inset meshes that penetrate by this multiple of their uncertainty overlap, even if the Boolean finds no volume, as
/// it may for a self-intersecting mesh.
pub(crate) const MIN_CERTAIN_PENETRATION_FACTOR: f64 = 8.0;
/// The maximum number of triangle pairs that locate an overlap without a volume.
pub(crate) const MAX_OUTLINE_TRIANGLE_PAIRS: usize = 10_000;
/// The maximum number of iterations that centre an inscribed ball. A box needs 3.
pub(crate) const MAX_BALL_ITERATIONS: usize = 6;
/// An inscribed ball whose diameter is within this fraction of its chord touches both ends of the chord, and is final.
pub(crate) const BALL_DIAMETER_TOLERANCE: f64 = 1e-9;
/// The distance from a face at which a ray starts, as a fraction of the coordinates, so that it does not hit that face.
pub(crate) const RAY_ORIGIN_OFFSET: f64 = 64.0 * f64::EPSILON;

// Continuous checks: sampling of the path. Lengths of intervals are fractions of the whole motion.

/// The length of the first segment. Lengths then at most double, so that no fast rotation is aliased by the samples.
pub(crate) const INITIAL_SEGMENT_LENGTH: f64 = 1.0 / 4096.0;
/// The maximum ratio of a segment's length to the previous one's.
pub(crate) const MAX_SEGMENT_GROWTH: f64 = 2.0;
/// The minimum ratio of a segment's length to the previous one's, so that one large error estimate costs little.
pub(crate) const MIN_SEGMENT_GROWTH: f64 = 0.1;
/// The fraction of the predicted maximum length that the next segment takes, so that few segments are rejected.
pub(crate) const SEGMENT_SAFETY_FACTOR: f64 = 0.8;
/// The ratio by which a segment is shortened if the mechanism cannot reach one of its samples.
pub(crate) const UNREACHABLE_SEGMENT_DIVISOR: f64 = 4.0;
/// The error of the assembly solver's poses, as a fraction of the model's diagonal. No interpolation can be closer.
pub(crate) const RELATIVE_SOLVER_ERROR: f64 = 2e-9;
/// The rounding error of an interpolated point, as a fraction of its largest coordinate.
pub(crate) const INTERPOLATION_ROUNDING_ERROR: f64 = 16.0 * f64::EPSILON;
/// The length below which a segment counts as short. A dead point costs a few dozen short segments.
pub(crate) const MAX_SHORT_SEGMENT_LENGTH: f64 = 1e-4;
/// The number of short segments after which the path is taken to be noisy, and the error tolerance starts to grow.
pub(crate) const MAX_SHORT_SEGMENTS: usize = 2000;
/// The growth of the error tolerance for each rejected short segment after [`MAX_SHORT_SEGMENTS`].
pub(crate) const ERROR_TOLERANCE_GROWTH: f64 = 1.1;
/// The maximum error of a quartic through five equally spaced samples, as a fraction of the fifth difference.
pub(crate) const FIFTH_DIFFERENCE_ERROR_FACTOR: f64 = 0.031;
/// Parts whose relative displacement is below this fraction of their uncertainty move as one rigid body.
pub(crate) const MIN_RELATIVE_DISPLACEMENT: f64 = 1e-3;
/// The maximum distance between two screw motions in the world and one relative screw motion with the same ends, as a
/// fraction of the displacement.
pub(crate) const MAX_SCREW_DEVIATION: f64 = 0.25;

// Continuous checks: bisection.

/// The accuracy of the ends of a contact interval.
pub(crate) const CONTACT_RESOLUTION: f64 = 1e-7;
/// The shortest clash-free interval that is searched for between two poses that clash.
pub(crate) const MIN_GAP_INTERVAL: f64 = 1.0 / 2048.0;
/// The maximum number of intervals below [`MIN_GAP_INTERVAL`] that are bisected because their ends are clear but their
/// interior is not proven so. The remainder of the curve is then reported as an unproven contact.
pub(crate) const MAX_UNPROVEN_INTERVALS: usize = 50_000;
/// The shortest interval of a curve's parameter that floating-point arithmetic can still bisect.
pub(crate) const MIN_BISECTION_INTERVAL: f64 = 4.0 * f64::EPSILON;
/// Meshes that are not proven separated during a displacement of this fraction of their uncertainty are in contact.
pub(crate) const MAX_STATIONARY_DISPLACEMENT: f64 = 1.0 / 16.0;
/// The maximum displacement between two containment tests of a part that may enter an open mesh through a hole, as a
/// fraction of the sum of that mesh's half extents.
pub(crate) const MAX_CONTAINMENT_STEP: f64 = 1.0 / 32.0;
/// A motion stops at this fraction of the uncertainty before a contact, so that the next motion starts without a clash.
pub(crate) const STOP_MARGIN_FACTOR: f64 = 0.5;
/// The first distance by which a drive backs off from a contact. The distance doubles until the true pose is clear.
pub(crate) const INITIAL_BACKOFF: f64 = CONTACT_RESOLUTION / 64.0;

// Continuous checks: minimum distance.

/// An interval is pruned if its distance is proven to exceed this fraction of the minimum so far.
pub(crate) const DISTANCE_PRUNING_RATIO: f64 = 0.999;
/// The maximum number of intervals bisected for one pair in one segment. A shaft in its bore has a constant distance,
/// so none of its intervals can be pruned.
pub(crate) const MAX_DISTANCE_BISECTIONS: usize = 63;
/// The number of golden-section iterations, which reduce an interval to 1e-6 of its length.
pub(crate) const GOLDEN_SECTION_ITERATIONS: usize = 29;
