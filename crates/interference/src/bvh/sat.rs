//! The separating axis test (SAT) of one triangle against the four triangles of a leaf, in SIMD lanes.
//!
//! Two convex sets are more than `margin` apart if their projections onto some axis `n` have a gap above `margin ·
//! |n|`. A triangle that moves within a hull of transforms stays in the convex hull of its transformed vertices, so the
//! test applies to motions too.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, mask64x4};
use mateline_geom::{Point, Vector};

use super::simd::{LANE_COUNT, Vector3x4};
use super::transform::TransformHull;
use super::triangle::{Triangle, area_normal};

/// Whether a test measures gaps, which costs a square root and a division for each axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum GapMode {
    Skip,
    Measure,
}

/// The result for each lane of the axes that have been tested so far.
pub(super) struct SeparatingAxisTest<S: Simd> {
    margin: f64,
    is_separated: mask64x4<S>,
    /// The maximum gap over the axes. `None` with [`GapMode::Skip`].
    max_gap: Option<f64x4<S>>,
}

impl<S: Simd> SeparatingAxisTest<S> {
    #[inline(always)]
    pub fn new(simd: S, margin: f64, gap_mode: GapMode) -> Self {
        let no_gap = f64x4::splat(simd, f64::NEG_INFINITY);
        let max_gap = match gap_mode {
            GapMode::Skip => None,
            GapMode::Measure => Some(no_gap),
        };
        Self { margin, is_separated: no_gap.simd_gt(no_gap), max_gap }
    }

    /// Returns whether an axis separates the triangle in `lane` by more than the margin.
    #[inline(always)]
    pub fn is_separated(&self, lane: usize) -> bool {
        self.is_separated.to_bitmask() >> lane & 1 != 0
    }

    /// Returns the maximum gap in `lane`, if gaps are measured. A negative gap is a penetration depth.
    #[inline(always)]
    pub fn max_gap(&self, lane: usize) -> Option<f64> {
        let max_gap = self.max_gap?;
        Some(max_gap[lane])
    }

    /// Records the projections of both sets onto `axis`, which may have any length. Breaks if every lane is separated.
    #[inline(always)]
    fn record_axis(&mut self, axis: Vector3x4<S>, a: Projection<S>, b: Projection<S>) -> ControlFlow<()> {
        let scaled_gap = (b.min - a.max).max(a.min - b.max);
        let norm_squared = axis.dot(axis);
        self.is_separated |= (scaled_gap * scaled_gap.abs()).simd_gt(norm_squared * (self.margin * self.margin));
        if let Some(max_gap) = &mut self.max_gap {
            // A zero axis gives NaN, which fails the comparison.
            let gap = scaled_gap / norm_squared.sqrt();
            *max_gap = gap.simd_gt(*max_gap).select(gap, *max_gap);
        }
        if self.is_separated.all_true() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The interval that a set covers on an axis, for each lane.
#[derive(Clone, Copy)]
struct Projection<S: Simd> {
    min: f64x4<S>,
    max: f64x4<S>,
}

#[inline(always)]
fn project_points<S: Simd>(axis: Vector3x4<S>, points: &[Point]) -> Projection<S> {
    let simd = axis.0[0].simd;
    let first = axis.dot(Vector3x4::splat(simd, &points[0].coords));
    let mut projection = Projection { min: first, max: first };
    for point in &points[1..] {
        let coordinate = axis.dot(Vector3x4::splat(simd, &point.coords));
        projection = Projection { min: projection.min.min(coordinate), max: projection.max.max(coordinate) };
    }
    projection
}

/// The triangles of a leaf of part a, one in each lane.
pub(super) struct Triangle4<S: Simd> {
    simd: S,
    vertices: [Vector3x4<S>; 3],
    edges: [Vector3x4<S>; 3],
    normal: Vector3x4<S>,
}

impl<S: Simd> Triangle4<S> {
    /// Loads one to four `triangles`. Unused lanes duplicate the last triangle.
    #[inline(always)]
    pub fn gather(simd: S, triangles: &[[u32; 3]], positions: &[Point]) -> Self {
        let mut packed = [[[0.0; LANE_COUNT]; 3]; 3];
        for lane in 0..LANE_COUNT {
            for (corner, &vertex) in packed.iter_mut().zip(&triangles[lane.min(triangles.len() - 1)]) {
                let position = &positions[vertex as usize];
                corner[0][lane] = position.x;
                corner[1][lane] = position.y;
                corner[2][lane] = position.z;
            }
        }
        let a = Vector3x4::load(simd, &packed[0]);
        let b = Vector3x4::load(simd, &packed[1]);
        let c = Vector3x4::load(simd, &packed[2]);
        let edges = [b - a, c - b, a - c];
        Self { simd, vertices: [a, b, c], edges, normal: edges[0].cross(edges[1]) }
    }

    #[inline(always)]
    fn project(&self, axis: Vector3x4<S>) -> Projection<S> {
        let a = axis.dot(self.vertices[0]);
        let b = axis.dot(self.vertices[1]);
        let c = axis.dot(self.vertices[2]);
        Projection { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    #[inline(always)]
    fn test_axis(&self, axis: Vector3x4<S>, points_b: &[Point], test: &mut SeparatingAxisTest<S>) -> ControlFlow<()> {
        test.record_axis(axis, self.project(axis), project_points(axis, points_b))
    }

    /// Tests one `axis` in every lane against the convex hull of `points_b`.
    #[inline(always)]
    pub fn test_common_axis(&self, axis: &Vector, points_b: &[Point], test: &mut SeparatingAxisTest<S>) {
        let _ = self.test_axis(Vector3x4::splat(self.simd, axis), points_b, test);
    }

    /// Tests the candidate axes against `triangle_b` anywhere in `hull`. Breaks as soon as every lane is separated.
    ///
    /// `transformed_b` is `triangle_b` under each transform of `hull`. The axes are the two normals, the nine cross
    /// products of edges, the six in-plane edge normals, and one line between the triangles.
    #[inline(always)]
    pub fn find_separating_axes<const N: usize>(
        &self,
        triangle_b: &Triangle,
        transformed_b: &[Triangle; N],
        hull: &TransformHull<N>,
        test: &mut SeparatingAxisTest<S>,
    ) -> ControlFlow<()> {
        let simd = self.simd;
        let points_b = transformed_b.as_flattened();
        self.test_axis(self.normal, points_b, test)?;
        if N > 1 {
            self.test_moving_plane(triangle_b, hull, test)?;
        }
        let [p, q, r] = middle_triangle(transformed_b);
        let edges_b =
            [Vector3x4::splat(simd, &(q - p)), Vector3x4::splat(simd, &(r - q)), Vector3x4::splat(simd, &(p - r))];
        let normal_b = edges_b[0].cross(edges_b[1]);
        self.test_axis(normal_b, points_b, test)?;
        for edge_a in self.edges {
            for edge_b in edges_b {
                self.test_axis(edge_a.cross(edge_b), points_b, test)?;
            }
        }
        // The in-plane normals separate coplanar triangles.
        for (edge_a, edge_b) in self.edges.into_iter().zip(edges_b) {
            self.test_axis(edge_a.cross(self.normal), points_b, test)?;
            self.test_axis(edge_b.cross(normal_b), points_b, test)?;
        }
        // A line between two vertices separates triangles that are far apart.
        self.test_axis(Vector3x4::splat(simd, &p.coords) - self.vertices[0], points_b, test)
    }

    /// Tests the normal of `triangle_b` in the frame of part b. Its plane is constant only in that frame, so only this
    /// axis separates a triangle of part a that slides along it.
    #[inline(always)]
    fn test_moving_plane<const N: usize>(
        &self,
        triangle_b: &Triangle,
        hull: &TransformHull<N>,
        test: &mut SeparatingAxisTest<S>,
    ) -> ControlFlow<()> {
        let simd = self.simd;
        let normal = area_normal(triangle_b);
        let mut swept_a =
            Projection { min: f64x4::splat(simd, f64::INFINITY), max: f64x4::splat(simd, f64::NEG_INFINITY) };
        for b_from_a in &hull.b_from_a {
            let Projection { min, max } = self.project(Vector3x4::splat(simd, &b_from_a.linear.tr_mul(&normal)));
            let offset = normal.dot(&b_from_a.translation);
            swept_a = Projection { min: swept_a.min.min(min + offset), max: swept_a.max.max(max + offset) };
        }
        let axis = Vector3x4::splat(simd, &normal);
        test.record_axis(axis, swept_a, project_points(axis, triangle_b))
    }
}

/// Returns the mean of the first and the last of `triangles`, which are the ends of a motion.
#[inline(always)]
pub(super) fn middle_triangle<const N: usize>(triangles: &[Triangle; N]) -> Triangle {
    let [a, b, c] = &triangles[0];
    let [p, q, r] = &triangles[N - 1];
    if N == 1 { triangles[0] } else { [nalgebra::center(a, p), nalgebra::center(b, q), nalgebra::center(c, r)] }
}
