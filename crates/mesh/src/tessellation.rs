//! Tessellation of boxes, cylinders, spheres, capsules and tubes.

use std::f64::consts::{FRAC_PI_2, TAU};

use mateline_base::{ValueError, limits};
use mateline_geom::{Mesh, Point, Primitive};

/// Segments per full circle for display and export. A cylinder's chordal deviation is then at most 0.12% of its radius.
pub const DISPLAY_SEGMENT_COUNT: usize = 64;

/// Returns a closed mesh inscribed in `primitive`, with `segment_count` (rounded up to a multiple of 4) per full circle.
///
/// The chordal deviation is at most r · (1 − cos(π / `segment_count`)) for a cylinder, and twice that for a sphere or a
/// capsule. The extreme points along each axis are vertices.
pub fn tessellate(primitive: &Primitive, segment_count: usize) -> Result<Mesh, ValueError> {
    limits::check_count("segments", segment_count, limits::MAX_TRIANGLES.isqrt())?;
    let quadrant_segment_count = segment_count.div_ceil(4).max(1);
    let segment_count = 4 * quadrant_segment_count;
    let tessellate_capsule = |radius, half_length| {
        revolve_profile(&build_capsule_profile(radius, half_length, quadrant_segment_count), segment_count)
    };
    match primitive.validate()? {
        Primitive::Box { size } => tessellate_box(size),
        Primitive::Cylinder { radius, length } => {
            tessellate_tube(0.0, radius, [-length / 2.0, length / 2.0], segment_count)
        }
        Primitive::Sphere { radius } => tessellate_capsule(radius, 0.0),
        Primitive::Capsule { radius, length } => tessellate_capsule(radius, length / 2.0),
    }
}

/// Returns a closed tube about the z axis, from `min_z` to `max_z`. An `inner_radius` of 0 gives a cylinder.
pub fn tessellate_tube(
    inner_radius: f64,
    outer_radius: f64,
    [min_z, max_z]: [f64; 2],
    segment_count: usize,
) -> Result<Mesh, ValueError> {
    limits::check_count("segments", segment_count, limits::MAX_TRIANGLES / 8)?;
    let profile = [[inner_radius, min_z], [outer_radius, min_z], [outer_radius, max_z], [inner_radius, max_z]];
    revolve_profile(&profile, segment_count.max(3))
}

fn tessellate_box(size: [f64; 3]) -> Result<Mesh, ValueError> {
    const FACES: [[u32; 4]; 6] = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let corner = |bits: u32| Point::from([0, 1, 2].map(|axis| (f64::from(bits >> axis & 1) - 0.5) * size[axis]));
    Mesh::new((0..8).map(corner).collect(), FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect())
}

/// Returns a capsule's `[radius, z]` profile from pole to pole. A `half_length` of 0 gives a sphere.
fn build_capsule_profile(radius: f64, half_length: f64, quadrant_segment_count: usize) -> Vec<[f64; 2]> {
    let upper_cap_point = |step: usize| {
        let (sin, cos) = (FRAC_PI_2 * step as f64 / quadrant_segment_count as f64).sin_cos();
        [radius * sin, half_length + radius * cos]
    };
    // A sphere's equator appears once, at exactly z = 0.
    let lower_cap = (0..=quadrant_segment_count)
        .map(upper_cap_point)
        .map(|[r, z]| [r, if r == radius && half_length == 0.0 { 0.0 } else { -z }]);
    let upper_cap = (0..quadrant_segment_count + usize::from(half_length > 0.0)).rev().map(upper_cap_point);
    lower_cap.chain(upper_cap).collect()
}

/// Returns the surface of revolution about z of a closed, counter-clockwise `profile` of `[radius, z]` points.
fn revolve_profile(profile: &[[f64; 2]], segment_count: usize) -> Result<Mesh, ValueError> {
    let circle: Vec<_> = (0..segment_count).map(|step| (TAU * step as f64 / segment_count as f64).sin_cos()).collect();
    let mut positions = Vec::new();
    let mut rings = Vec::new();
    for &[radius, z] in profile {
        let vertex_count = if radius == 0.0 { 1 } else { segment_count };
        rings.push((positions.len(), vertex_count));
        positions.extend(circle[..vertex_count].iter().map(|(sin, cos)| Point::new(radius * cos, radius * sin, z)));
    }
    let vertex_index = |ring_index: usize, step: usize| {
        let (first_vertex, vertex_count) = rings[ring_index % rings.len()];
        (first_vertex + step % vertex_count) as u32
    };
    let mut triangles = Vec::new();
    for ring_index in 0..rings.len() {
        for step in 0..segment_count {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(ring_offset, step_offset)| vertex_index(ring_index + ring_offset, step + step_offset));
            // A quad that touches the axis degenerates.
            triangles.extend([[a, b, c], [a, c, d]].into_iter().filter(|[a, b, c]| a != b && b != c && c != a));
        }
    }
    Mesh::new(positions, triangles)
}
