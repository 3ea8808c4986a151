//! Dual-tree traversal: finds the triangle pairs of two OBB trees that may come within a margin of each other, at one
//! relative pose or anywhere in a hull of transforms. No pair within the margin is missed.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::sat::{GapMode, SeparatingAxisTest, Triangle4, middle_triangle};
use super::transform::TransformHull;
use super::tree::{NodeRef, ObbTree};
use super::triangle::closest_points_disjoint;

/// The initial capacity of the stack, which suffices for all but the deepest trees.
const STACK_CAPACITY: usize = 24;

/// Two triangles for which no separating axis was found.
pub(super) struct TrianglePair {
    /// The vertex indices of the triangle of tree a, and of the triangle of tree b.
    pub triangles: [[u32; 3]; 2],
    /// At a single pose, the distance, or if negative the penetration depth. `None` with [`GapMode::Skip`].
    pub gap: Option<f64>,
}

/// Receives each pair with the traversal's margin, which the visitor may reduce.
pub(super) type Visitor<'a> = &'a mut dyn FnMut(&TrianglePair, &mut f64) -> ControlFlow<()>;

pub(super) struct DualTreeTraversal<'a, const N: usize> {
    pub a: &'a ObbTree,
    pub b: &'a ObbTree,
    pub hull: &'a TransformHull<N>,
    pub margin: f64,
    /// With [`GapMode::Skip`], some pairs beyond the margin are visited too.
    pub gap_mode: GapMode,
    pub visitor: Visitor<'a>,
}

/// A node of each tree, on the traversal's stack.
struct NodePair<'a> {
    /// A lower bound on the squared distance between the two boxes.
    distance_squared: f64,
    a: NodeRef<'a>,
    b: NodeRef<'a>,
}

impl<const N: usize> DualTreeTraversal<'_, N> {
    /// Runs the traversal with the best SIMD instructions of this CPU. Breaks if the visitor does.
    pub fn run(mut self) -> ControlFlow<()> {
        dispatch!(Level::new(), simd => self.traverse(simd))
    }

    /// Traverses depth first. Each iteration tests four `siblings` of one tree against one node of the other.
    #[inline(always)]
    fn traverse<S: Simd>(&mut self, simd: S) -> ControlFlow<()> {
        let TransformHull { a_from_b, b_from_a } = self.hull;
        let mut stack = Vec::with_capacity(STACK_CAPACITY);
        let mut siblings = self.a.root().siblings;
        let mut other = self.b.root();
        let mut siblings_are_in_a = true;
        loop {
            let (forward, inverse) = if siblings_are_in_a { (a_from_b, b_from_a) } else { (b_from_a, a_from_b) };
            let bounds = siblings.boxes.distance_squared_lower_bounds(simd, &other.bounds(), forward, inverse);
            let mut close_lanes = bounds.simd_le(self.margin * self.margin).to_bitmask() & ((1 << siblings.len) - 1);
            let bounds = bounds.to_array();
            let first_pushed = stack.len();
            while close_lanes != 0 {
                let node = NodeRef { siblings, lane: close_lanes.trailing_zeros() as usize };
                close_lanes &= close_lanes - 1;
                let (a, b) = if siblings_are_in_a { (node, other) } else { (other, node) };
                stack.push(NodePair { distance_squared: bounds[node.lane()], a, b });
                // Keeps the closest of the siblings on top, so that it is visited first.
                if let [.., previous, last] = &mut stack[first_pushed..]
                    && previous.distance_squared < last.distance_squared
                {
                    std::mem::swap(previous, last);
                }
            }
            (siblings, other, siblings_are_in_a) = loop {
                let Some(NodePair { distance_squared, a, b }) = stack.pop() else { return ControlFlow::Continue(()) };
                if distance_squared > self.margin * self.margin {
                    continue;
                } else if a.is_leaf() && b.is_leaf() {
                    self.test_leaves(simd, a, b)?;
                } else if should_descend_into(a, b) {
                    break (self.a.children(a), b, true);
                } else {
                    break (self.b.children(b), a, false);
                }
            };
        }
    }

    #[inline(always)]
    fn test_leaves<S: Simd>(&mut self, simd: S, leaf_a: NodeRef, leaf_b: NodeRef) -> ControlFlow<()> {
        let indices_a = self.a.leaf_triangles(leaf_a);
        let triangles_a = Triangle4::gather(simd, indices_a, &self.a.positions);
        for &vertices_b in self.b.leaf_triangles(leaf_b) {
            let triangle_b = self.b.triangle(vertices_b);
            let mut transformed_b = [triangle_b; N];
            for (transformed, a_from_b) in transformed_b.iter_mut().zip(&self.hull.a_from_b) {
                *transformed = a_from_b.transform_triangle(&triangle_b);
            }
            // Most triangles are separated, so the first test does not pay for measuring.
            let mut test = SeparatingAxisTest::new(simd, self.margin, GapMode::Skip);
            if triangles_a.find_separating_axes(&triangle_b, &transformed_b, self.hull, &mut test).is_break() {
                continue;
            }
            if self.gap_mode == GapMode::Measure {
                test = SeparatingAxisTest::new(simd, self.margin, GapMode::Measure);
                let _ = triangles_a.find_separating_axes(&triangle_b, &transformed_b, self.hull, &mut test);
            }
            for (lane, &vertices_a) in indices_a.iter().enumerate() {
                if !test.is_separated(lane) && test.max_gap(lane).unwrap_or(0.0) > 0.0 {
                    // The triangles are disjoint. Only the axis through their closest points gives the true distance.
                    let [on_a, on_b] =
                        closest_points_disjoint(&self.a.triangle(vertices_a), &middle_triangle(&transformed_b));
                    triangles_a.test_common_axis(&(on_b - on_a), transformed_b.as_flattened(), &mut test);
                }
                if !test.is_separated(lane) {
                    let pair = TrianglePair { triangles: [vertices_a, vertices_b], gap: test.max_gap(lane) };
                    (self.visitor)(&pair, &mut self.margin)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// The descent rule: returns whether `node` is the larger internal node of the two, which must not both be leaves.
#[inline(always)]
fn should_descend_into(node: NodeRef, other: NodeRef) -> bool {
    other.is_leaf() | (!node.is_leaf() & (node.half_extent_sum() > other.half_extent_sum()))
}
