//! Ray casting on an OBB tree: the slab test for boxes, and signed volumes of the edges for triangles.

use mateline_geom::{Point, Vector};

use super::obb::Obb;
use super::tree::{NodeRef, ObbTree};
use super::triangle::{Triangle, area_normal};
use crate::tolerances::RAY_OVERLAP_TOLERANCE;

pub(crate) struct Ray {
    pub origin: Point,
    /// A unit vector.
    pub direction: Vector,
}

/// An intersection of a ray with a triangle.
#[derive(Clone, Copy)]
pub(crate) struct RayHit {
    pub distance: f64,
    /// Whether the ray hits the back of the triangle, and so leaves the solid.
    pub is_exit: bool,
}

impl Ray {
    /// Returns the first hit on `tree` that is closer than `max_distance`.
    pub fn find_first_hit(&self, tree: &ObbTree, mut max_distance: f64) -> Option<RayHit> {
        let mut first_hit = None;
        self.cast(tree, tree.root(), &mut max_distance, &mut |hit, max_distance| {
            first_hit = Some(hit);
            *max_distance = hit.distance;
        });
        first_hit
    }

    /// Calls `visit` for every hit on `tree`, in no particular order.
    pub(super) fn for_each_hit(&self, tree: &ObbTree, mut visit: impl FnMut(RayHit)) {
        let mut max_distance = f64::INFINITY;
        self.cast(tree, tree.root(), &mut max_distance, &mut |hit, _| visit(hit));
    }

    /// Calls `visit` for each hit below `node` that is closer than `max_distance`, which `visit` may reduce.
    fn cast(&self, tree: &ObbTree, node: NodeRef, max_distance: &mut f64, visit: &mut impl FnMut(RayHit, &mut f64)) {
        if self.misses_box(&node.bounds(), *max_distance) {
            return;
        }
        if node.is_leaf() {
            for &vertices in tree.leaf_triangles(node) {
                if let Some(hit) = self.intersect_triangle(&tree.triangle(vertices), *max_distance) {
                    visit(hit, max_distance);
                }
            }
        } else {
            for child in tree.children(node).iter() {
                self.cast(tree, child, max_distance, visit);
            }
        }
    }

    #[inline]
    fn misses_box(&self, obb: &Obb, max_distance: f64) -> bool {
        let origin = obb.local_point(&self.origin);
        let direction = obb.axes.tr_mul(&self.direction);
        let mut entry = 0.0_f64;
        let mut exit = max_distance;
        for axis in 0..3 {
            let [lower, upper] =
                [-1.0, 1.0].map(|sign| (sign * obb.half_extents[axis] - origin[axis]) / direction[axis]);
            entry = entry.max(lower.min(upper));
            exit = exit.min(lower.max(upper));
        }
        entry > exit * (1.0 + RAY_OVERLAP_TOLERANCE)
    }

    #[inline]
    fn intersect_triangle(&self, triangle: &Triangle, max_distance: f64) -> Option<RayHit> {
        let normal = area_normal(triangle);
        let determinant = normal.dot(&self.direction);
        let [a, b, c] = triangle.map(|vertex| vertex - self.origin);
        let distance = normal.dot(&a) / determinant;
        let barycentric_coordinates =
            || [a.cross(&b), b.cross(&c), c.cross(&a)].map(|moment| moment.dot(&self.direction) / determinant);
        let is_hit = distance > 0.0
            && distance < max_distance
            && barycentric_coordinates().iter().all(|&coordinate| coordinate >= -RAY_OVERLAP_TOLERANCE);
        is_hit.then_some(RayHit { distance, is_exit: determinant > 0.0 })
    }
}
