//! The closest point on a mesh, by branch and bound on its OBB tree.

use mateline_geom::Point;

use super::simd::LANE_COUNT;
use super::tree::{NodeRef, ObbTree};
use super::triangle::{area_normal, closest_point_on_triangle};

/// Returns the point on `tree` that is closest to `query`. `initial_guess` must be a point on `tree`.
pub(crate) fn find_closest_point(tree: &ObbTree, query: &Point, initial_guess: &Point) -> Point {
    let distance_squared = (initial_guess - query).norm_squared();
    let mut search = ClosestPointSearch { tree, query, closest: *initial_guess, distance_squared };
    search.visit_node(tree.root());
    search.closest
}

struct ClosestPointSearch<'a> {
    tree: &'a ObbTree,
    query: &'a Point,
    closest: Point,
    /// The squared distance from `query` to `closest`.
    distance_squared: f64,
}

impl ClosestPointSearch<'_> {
    fn visit_node(&mut self, node: NodeRef) {
        if node.is_leaf() {
            return self.visit_leaf(node);
        }
        let mut children = [(f64::INFINITY, node); LANE_COUNT];
        for (entry, child) in children.iter_mut().zip(self.tree.children(node).iter()) {
            *entry = (child.bounds().distance_squared(self.query), child);
        }
        children.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        for (lower_bound, child) in children {
            if lower_bound < self.distance_squared {
                self.visit_node(child);
            }
        }
    }

    fn visit_leaf(&mut self, leaf: NodeRef) {
        for &vertices in self.tree.leaf_triangles(leaf) {
            let triangle = self.tree.triangle(vertices);
            let normal = area_normal(&triangle);
            // The distance to the triangle's plane is a lower bound.
            if normal.dot(&(self.query - triangle[0])).powi(2) <= self.distance_squared * normal.norm_squared() {
                let candidate = closest_point_on_triangle(&triangle, self.query);
                let distance_squared = (candidate - self.query).norm_squared();
                if distance_squared < self.distance_squared {
                    self.distance_squared = distance_squared;
                    self.closest = candidate;
                }
            }
        }
    }
}
