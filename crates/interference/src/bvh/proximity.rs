//! Proximity queries on two OBB trees: separation, penetration and closest points.

use std::ops::ControlFlow::{self, Break, Continue};

use mateline_geom::Point;

use super::sat::GapMode;
use super::transform::TransformHull;
use super::traversal::{DualTreeTraversal, TrianglePair};
use super::tree::ObbTree;
use super::triangle::{Triangle, closest_points, gather_triangle};
use crate::tolerances::MAX_PENETRATION_WITNESSES;

/// The closest points on part a and on part b, both in the frame of part a.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct ClosestPoints {
    pub distance: f64,
    pub points: [Point; 2],
}

/// Two trees, and the hull of their relative poses.
#[derive(Clone, Copy)]
pub(crate) struct TreePair<'a, const N: usize> {
    pub a: &'a ObbTree,
    pub b: &'a ObbTree,
    pub hull: &'a TransformHull<N>,
}

impl<const N: usize> TreePair<'_, N> {
    /// Calls `visit` for each pair of triangles that no axis separates by more than `margin`, with both triangles in
    /// the frame of tree a and with their gap. A negative gap is a penetration depth.
    pub fn for_each_close_pair(
        self,
        margin: f64,
        mut visit: impl FnMut(&Triangle, &Triangle, f64) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Self { a, b, hull } = self;
        let visitor = &mut |pair: &TrianglePair, _: &mut f64| {
            let triangle_a = a.triangle(pair.triangles[0]);
            let triangle_b = hull.a_from_b[0].transform_triangle(&b.triangle(pair.triangles[1]));
            visit(&triangle_a, &triangle_b, pair.gap.expect("the traversal measures gaps"))
        };
        DualTreeTraversal { a, b, hull, margin, gap_mode: GapMode::Measure, visitor }.run()
    }

    /// Returns whether the surfaces are proven to be more than `margin` apart throughout the hull. The result is exact
    /// for a single pose, and conservative otherwise.
    pub fn is_separated(self, margin: f64) -> bool {
        self.for_each_close_pair(margin, |_, _, _| Break(())).is_continue()
    }
}

impl TreePair<'_, 1> {
    /// Returns a displacement that cannot take the surfaces more than `margin` apart, or `None` if they already are.
    pub fn penetration_margin(self, margin: f64) -> Option<f64> {
        let mut max_displacement = 0.0_f64;
        let mut witness_count = 0;
        let _ = self.for_each_close_pair(margin, |_, _, gap| {
            max_displacement = max_displacement.max(margin - gap);
            witness_count += 1;
            if witness_count < MAX_PENETRATION_WITNESSES { Continue(()) } else { Break(()) }
        });
        (witness_count > 0).then_some(max_displacement)
    }

    /// Returns the closest points if their distance is below `max_distance`, by branch and bound.
    ///
    /// The points lie on the meshes that have the trees' triangles and the vertices `positions`. `max_offset` is the
    /// sum of those meshes' maximum distances from the trees' own vertices, and bounds the error of the result. The
    /// search ends at the first distance of at most `max_offset`.
    pub fn find_closest_points(
        self,
        positions: [&[Point]; 2],
        max_offset: f64,
        mut max_distance: f64,
    ) -> Option<ClosestPoints> {
        let Self { a, b, hull } = self;
        let margin = max_distance + max_offset;
        let mut closest = None;
        let visitor = &mut |pair: &TrianglePair, margin: &mut f64| {
            let triangle_a = gather_triangle(positions[0], pair.triangles[0]);
            let triangle_b = hull.a_from_b[0].transform_triangle(&gather_triangle(positions[1], pair.triangles[1]));
            let points = closest_points(&triangle_a, &triangle_b);
            let distance = (points[1] - points[0]).norm();
            if distance < max_distance {
                closest = Some(ClosestPoints { distance, points });
                max_distance = distance;
                *margin = distance;
            }
            if closest.is_some() && max_distance <= max_offset { Break(()) } else { Continue(()) }
        };
        let _ = DualTreeTraversal { a, b, hull, margin, gap_mode: GapMode::Skip, visitor }.run();
        closest
    }
}
