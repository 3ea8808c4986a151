//! The OBB tree's data structure.

use mateline_geom::Point;

use super::obb::Obb;
use super::obb4::PackedObbs;
use super::simd::LANE_COUNT;
use super::triangle::{Triangle, gather_triangle};

/// A triangle mesh in a four-way tree of oriented bounding boxes.
///
/// The boxes are aligned with the faces, so a planar face has a box of zero thickness. Two faces that are close and
/// parallel are therefore separated at the first level whose boxes contain nothing else.
pub(crate) struct ObbTree {
    pub(super) positions: Vec<Point>,
    /// Permuted so that each leaf's triangles are contiguous.
    pub(super) triangles: Vec<[u32; 3]>,
    /// Element 0 contains only the root.
    pub(super) nodes: Vec<WideNode>,
}

/// Up to four sibling nodes, one in each lane.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct WideNode {
    pub boxes: PackedObbs,
    /// For a leaf, the index of its first triangle. For an internal node, the index of the `WideNode` of its children.
    pub offsets: [u32; LANE_COUNT],
    /// For a leaf, its number of triangles. For an internal node, 0.
    pub triangle_counts: [u8; LANE_COUNT],
    /// The number of lanes in use.
    pub len: u8,
}

impl WideNode {
    pub fn iter(&self) -> impl Iterator<Item = NodeRef<'_>> {
        (0..self.len.into()).map(|lane| NodeRef { siblings: self, lane })
    }
}

/// One node of a tree: a lane of a [`WideNode`].
#[derive(Clone, Copy)]
pub(super) struct NodeRef<'a> {
    pub siblings: &'a WideNode,
    pub lane: usize,
}

impl NodeRef<'_> {
    /// Returns the lane in a form that lets the compiler omit bounds checks.
    #[inline(always)]
    pub fn lane(self) -> usize {
        self.lane % LANE_COUNT
    }

    #[inline(always)]
    pub fn bounds(self) -> Obb {
        self.siblings.boxes.get(self.lane())
    }

    #[inline(always)]
    pub fn half_extent_sum(self) -> f64 {
        self.siblings.boxes.half_extent_sum(self.lane())
    }

    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.siblings.triangle_counts[self.lane()] > 0
    }
}

impl ObbTree {
    /// Returns the root's box, which contains the whole mesh.
    pub fn bounds(&self) -> Obb {
        self.root().bounds()
    }

    /// Returns the positions of the vertices.
    pub fn positions(&self) -> &[Point] {
        &self.positions
    }

    #[inline(always)]
    pub(super) fn root(&self) -> NodeRef<'_> {
        NodeRef { siblings: &self.nodes[0], lane: 0 }
    }

    /// Returns the children of `node`, which must be an internal node.
    #[inline(always)]
    pub(super) fn children(&self, node: NodeRef) -> &WideNode {
        &self.nodes[node.siblings.offsets[node.lane()] as usize]
    }

    /// Returns the vertex indices of the triangles of `leaf`.
    #[inline(always)]
    pub(super) fn leaf_triangles(&self, leaf: NodeRef) -> &[[u32; 3]] {
        let start = leaf.siblings.offsets[leaf.lane()] as usize;
        &self.triangles[start..][..leaf.siblings.triangle_counts[leaf.lane()].into()]
    }

    /// Returns the triangle with these vertex indices.
    #[inline(always)]
    pub(super) fn triangle(&self, vertices: [u32; 3]) -> Triangle {
        gather_triangle(&self.positions, vertices)
    }
}
