//! The decomposition of the constraint graph into subproblems.
//!
//! - A *block* is a biconnected component. Its edges determine only the poses of its bodies relative to its *base*, the
//!   body nearest to the ground. It is solved in the frame of its base, and moves rigidly with it.
//! - A *bridge* is a block of one joint. It is placed in closed form.
//! - A *group* is a set of blocks that relations couple. It is solved as one system of equations.
//! - A *component* is a set of groups that are connected other than through the ground. It succeeds or fails as a
//!   whole.
//!
//! A group and a component are identified by the index of their first block.

use mateline_base::{BucketIndex, UnionFind};
use mateline_geom::Pose;

use crate::model::item::ItemId;
use crate::model::joint::JointValue;
use crate::model::relation::RelationId;
use crate::model::tables::Model;
use crate::topology::biconnected::{BiconnectedComponents, BlockRange};
use crate::topology::bodies::{Bodies, GROUND};
use crate::topology::edge::{Bridge, ConstraintEdge, EdgeKind};
use crate::topology::graph::Graph;

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub base: usize,
    /// The blocks from this one up to, but excluding, `subtree_end` move with it.
    pub subtree_end: usize,
    pub group: usize,
    pub component: usize,
}

/// The bodies, edges and blocks of one level of an assembly. It stays valid until the model is edited.
#[derive(Debug)]
pub struct Decomposition {
    pub bodies: Bodies,
    /// The joints and then the mates, in the order of the model.
    pub edges: Vec<ConstraintEdge>,
    /// The relations with at least one end at this level. An end inside a rigid sub-assembly is a constant.
    pub relations: Vec<RelationId>,
    /// Each block comes after the block that contains its base.
    pub blocks: Vec<Block>,
    /// By edge.
    pub block_of_edge: Vec<usize>,
    block_of_body: Vec<Option<usize>>,
    edge_of_joint: Vec<Option<usize>>,
    edge_of_mate: Vec<Option<usize>>,
    /// The bodies of each block, without its base.
    pub bodies_by_block: BucketIndex,
    pub edges_by_block: BucketIndex,
    pub blocks_by_group: BucketIndex,
    /// Indices into `relations`.
    pub relations_by_group: BucketIndex,
}

impl Decomposition {
    /// Decomposes the graph of `bodies` and `edges`, which were built for `level`.
    pub fn new(model: &Model, level: usize, bodies: Bodies, edges: Vec<ConstraintEdge>) -> Self {
        let mut edge_of_joint = vec![None; model.joints.slot_count()];
        let mut edge_of_mate = vec![None; model.mates.slot_count()];
        for (index, edge) in edges.iter().enumerate() {
            match edge.kind {
                EdgeKind::Joint { id, .. } => edge_of_joint[id.index()] = Some(index),
                EdgeKind::Mate { id, .. } => edge_of_mate[id.index()] = Some(index),
            }
        }
        let (BiconnectedComponents { blocks: ranges, block_of_vertex: block_of_body }, block_of_edge) =
            find_blocks(bodies.count(), &edges);

        let get_level = |end: JointValue| model.compute_rigid_level(model.joints[end.joint].instances());
        let mut relations = Vec::new();
        let mut first_block_of_relation = Vec::new();
        let mut sets = UnionFind::new(ranges.len());
        for (id, relation) in model.active_relations() {
            if get_level(relation.a).min(get_level(relation.b)) == level {
                let ends = relation.ends().map(|end| edge_of_joint[end.joint.index()].map(|edge| block_of_edge[edge]));
                if let [Some(a), Some(b)] = ends {
                    sets.union(a, b);
                }
                relations.push(id);
                first_block_of_relation.push(ends[0].or(ends[1]));
            }
        }
        let groups: Vec<usize> = (0..ranges.len()).map(|block| sets.find(block)).collect();
        for (block, range) in ranges.iter().enumerate() {
            if let Some(parent) = block_of_body[range.base] {
                sets.union(block, parent);
            }
        }
        let build_block = |(block, &BlockRange { base, subtree_end }): (usize, &BlockRange)| Block {
            base,
            subtree_end,
            group: groups[block],
            component: sets.find(block),
        };
        let blocks: Vec<Block> = ranges.iter().enumerate().map(build_block).collect();

        let group_of_relation = first_block_of_relation.iter().map(|block| block.map(|block| groups[block]));
        Self {
            bodies_by_block: BucketIndex::from_keys(blocks.len(), block_of_body.iter().copied()),
            edges_by_block: BucketIndex::new(blocks.len(), &block_of_edge),
            blocks_by_group: BucketIndex::new(blocks.len(), &groups),
            relations_by_group: BucketIndex::from_keys(blocks.len(), group_of_relation),
            bodies,
            edges,
            relations,
            blocks,
            block_of_edge,
            block_of_body,
            edge_of_joint,
            edge_of_mate,
        }
    }

    /// Returns the edge of a joint or a mate, unless it is inactive, at another level, or newer than the decomposition.
    #[inline]
    pub fn find_edge(&self, item: impl Into<ItemId>) -> Option<usize> {
        match item.into() {
            ItemId::Joint(id) => *self.edge_of_joint.get(id.index())?,
            ItemId::Mate(id) => *self.edge_of_mate.get(id.index())?,
            _ => None,
        }
    }

    pub fn joint_slot_count(&self) -> usize {
        self.edge_of_joint.len()
    }

    /// Returns the block that contains `body` other than as its base. The ground has none.
    #[inline]
    pub fn find_block(&self, body: usize) -> Option<usize> {
        self.block_of_body[body]
    }

    /// Returns [`Self::find_block`] for a body that is not the ground.
    #[inline]
    pub fn block_of(&self, body: usize) -> usize {
        self.block_of_body[body].expect("the body is not the ground")
    }

    /// Returns the base of the block of a body that is not the ground.
    #[inline]
    pub fn base_of(&self, body: usize) -> usize {
        self.blocks[self.block_of(body)].base
    }

    /// Returns the block that contains `edge`.
    #[inline]
    pub fn edge_block(&self, edge: usize) -> &Block {
        &self.blocks[self.block_of_edge[edge]]
    }

    /// Returns the joint of `block`, if the block is a bridge.
    #[inline]
    pub fn as_bridge(&self, block: usize) -> Option<Bridge<'_>> {
        let &[edge] = self.edges_by_block.get(block) else { return None };
        let edge = &self.edges[edge];
        let (joint, motion) = edge.as_joint()?;
        let bodies = [edge.bodies[0], edge.bodies[1]];
        (bodies[0] != bodies[1]).then(|| Bridge {
            joint,
            motion,
            bodies,
            is_forward: bodies[0] == self.blocks[block].base,
        })
    }

    /// Returns whether `block` is the first body of a component that is not connected to the ground.
    pub fn is_ungrounded_root(&self, block: usize) -> bool {
        self.edges_by_block.get(block).is_empty()
    }

    /// Returns whether `block` identifies a group that has equations.
    #[inline]
    pub fn has_equations(&self, block: usize) -> bool {
        let is_closed_form = || {
            self.relations_by_group.get(block).is_empty()
                && (self.is_ungrounded_root(block) || self.as_bridge(block).is_some())
        };
        self.blocks[block].group == block && !is_closed_form()
    }

    /// Returns the indices of the edges of `group`.
    pub fn group_edges(&self, group: usize) -> impl Iterator<Item = usize> + Clone {
        self.blocks_by_group.get(group).iter().flat_map(|&block| self.edges_by_block.get(block)).copied()
    }

    /// Replaces the content of `blocks` by the blocks of `groups`, ascending.
    pub fn collect_blocks(&self, groups: &[usize], blocks: &mut Vec<usize>) {
        blocks.clear();
        blocks.extend(groups.iter().flat_map(|&group| self.blocks_by_group.get(group)));
        blocks.sort_unstable();
    }

    /// Returns `body` and the bases between it and the ground, without the ground.
    pub fn path_to_ground(&self, body: usize) -> impl Iterator<Item = usize> + Clone {
        let get_base = |&body: &usize| self.find_block(body).map(|block| self.blocks[block].base);
        std::iter::successors(Some(body), get_base).take_while(|&body| body != GROUND)
    }

    /// Computes the world poses of the instances in `block` from `base_from_body`, which is indexed by body.
    #[inline]
    pub fn update_block_poses(&self, block: usize, base_from_body: &[Pose], poses: &mut [Pose]) {
        let world_from_base = self.bodies.get_pose(self.blocks[block].base, poses);
        for &body in self.bodies_by_block.get(block) {
            let mut world_from_body = world_from_base * base_from_body[body];
            world_from_body.rotation.renormalize_fast();
            self.bodies.set_pose(body, &world_from_body, poses);
        }
    }

    /// Runs [`Self::update_block_poses`] on `blocks`, which must ascend, and on their descendants.
    pub fn update_subtree_poses(&self, blocks: &[usize], base_from_body: &[Pose], poses: &mut [Pose]) {
        let mut updated_end = 0;
        for &root in blocks {
            let end = self.blocks[root].subtree_end.max(updated_end);
            for block in root.max(updated_end)..end {
                self.update_block_poses(block, base_from_body, poses);
            }
            updated_end = end;
        }
    }
}

/// Returns the blocks, and the block of each edge. An edge within one body gets a block of its own, without bodies.
fn find_blocks(body_count: usize, edges: &[ConstraintEdge]) -> (BiconnectedComponents, Vec<usize>) {
    let mut vertex_pairs = Vec::with_capacity(edges.len());
    for ConstraintEdge { bodies, .. } in edges {
        vertex_pairs.push([bodies[0], bodies[1]]);
        // A mate on three bodies is a triangle, so that they share a block.
        for &body in &bodies[2..] {
            vertex_pairs.extend([[body, bodies[0]], [body, bodies[1]]]);
        }
    }
    let mut components = BiconnectedComponents::find(&Graph::new(body_count, &vertex_pairs));
    let mut block_of_edge = Vec::with_capacity(edges.len());
    for ConstraintEdge { bodies, .. } in edges {
        if bodies.iter().all(|&body| body == bodies[0]) {
            let block = components.blocks.len();
            components.blocks.push(BlockRange { base: bodies[0], subtree_end: block + 1 });
            block_of_edge.push(block);
        } else {
            // The base belongs to an earlier block, or to none.
            block_of_edge.push(bodies.iter().filter_map(|&body| components.block_of_vertex[body]).fold(0, usize::max));
        }
    }
    (components, block_of_edge)
}
