//! The broad phase: finds the pairs of objects whose world AABBs are within a distance of each other.

use std::ops::ControlFlow;

use mateline_base::{ValueError, limits};
use mateline_geom::{Aabb, Point};

use crate::scene::ObjectPair;

/// The maximum number of candidate pairs in one check. 4,473 coincident instances exceed it.
const MAX_CANDIDATE_PAIRS: usize = 10_000_000;
/// The peak memory use of a check for each candidate pair.
const BYTES_PER_PAIR: usize = 500;

/// Identifies objects whose relative poses are constant. Pairs within one group are not reported.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MotionGroup(u32);

impl MotionGroup {
    /// The group of all objects that have not moved.
    pub const STATIC: Self = Self(0);

    /// Returns the group of the objects that move with the object at `object_index`.
    pub fn moving_with(object_index: usize) -> Self {
        Self(object_index as u32 + 1)
    }
}

/// An AABB tree of the moving objects, which every object is queried against.
///
/// Static objects are not in the tree, so moving a few objects costs about one box test for each other object.
pub(crate) struct BroadPhase<'a> {
    boxes: &'a [Aabb],
    groups: &'a [MotionGroup],
    /// In depth-first preorder, for stackless traversal.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
struct Node {
    bounds: Aabb,
    /// The group of all objects in the subtree, or `None` if their groups differ.
    group: Option<MotionGroup>,
    /// The maximum object index in the subtree. A leaf has one object.
    max_object_index: u32,
    descendant_count: u32,
}

impl<'a> BroadPhase<'a> {
    /// Builds the tree. `boxes` and `groups` have one element for each object.
    pub fn new(boxes: &'a [Aabb], groups: &'a [MotionGroup]) -> Self {
        let moving = (0..boxes.len()).filter(|&index| groups[index] != MotionGroup::STATIC);
        let mut centres: Vec<_> = moving.map(|index| (boxes[index].centre(), index)).collect();
        let mut broad_phase = Self { boxes, groups, nodes: Vec::with_capacity(2 * centres.len()) };
        if !centres.is_empty() {
            broad_phase.build_subtree(&mut centres);
        }
        broad_phase
    }

    /// Appends the subtree of the objects in `centres`, split at the median of the longest axis. Returns its root.
    fn build_subtree(&mut self, centres: &mut [(Point, usize)]) -> Node {
        let node_index = self.nodes.len();
        let object_index = centres[0].1;
        self.nodes.push(Node {
            bounds: self.boxes[object_index],
            group: Some(self.groups[object_index]),
            max_object_index: object_index as u32,
            descendant_count: 0,
        });
        if centres.len() > 1 {
            let axis = Aabb::from_points(centres.iter().map(|&(centre, _)| centre)).size().imax();
            let median = centres.len() / 2;
            centres.select_nth_unstable_by(median, |a, b| a.0[axis].total_cmp(&b.0[axis]));
            let lower = self.build_subtree(&mut centres[..median]);
            let upper = self.build_subtree(&mut centres[median..]);
            self.nodes[node_index] = Node {
                bounds: lower.bounds.union(&upper.bounds),
                group: if lower.group == upper.group { lower.group } else { None },
                max_object_index: lower.max_object_index.max(upper.max_object_index),
                descendant_count: lower.descendant_count + upper.descendant_count + 2,
            };
        }
        self.nodes[node_index]
    }

    /// Returns the pairs within `max_distance` that satisfy `predicate`, sorted.
    pub fn find_pairs(
        &self,
        max_distance: f64,
        predicate: impl Fn(ObjectPair) -> bool,
    ) -> Result<Vec<ObjectPair>, ValueError> {
        const WHAT: &str = "pairs of instances whose bounding boxes intersect";
        let mut pairs = Vec::new();
        let mut is_out_of_memory = false;
        self.for_each_pair(max_distance, |pair, _| {
            is_out_of_memory = pairs.try_reserve(1).is_err();
            if !is_out_of_memory && predicate(pair) {
                pairs.push(pair);
            }
            if is_out_of_memory || pairs.len() > MAX_CANDIDATE_PAIRS {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        limits::check_count(WHAT, pairs.len(), MAX_CANDIDATE_PAIRS)?;
        if is_out_of_memory {
            return Err(ValueError::OutOfMemory { what: WHAT, count: pairs.len() });
        }
        limits::check_memory(WHAT, pairs.len(), BYTES_PER_PAIR)?;
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// Calls `visit` once for each pair whose boxes are within `max_distance` on every axis, until `visit` breaks.
    /// `visit` may reduce `max_distance` through its second argument.
    pub fn for_each_pair(&self, mut max_distance: f64, mut visit: impl FnMut(ObjectPair, &mut f64) -> ControlFlow<()>) {
        for (index, (bounds, &group)) in self.boxes.iter().zip(self.groups).enumerate() {
            let mut query_bounds = bounds.expanded(max_distance);
            let mut node_index = 0;
            while let Some(node) = self.nodes.get(node_index) {
                node_index += 1;
                let other_index = node.max_object_index as usize;
                // A pair of moving objects is reported only by the query of the lower index.
                let is_duplicate = group != MotionGroup::STATIC && other_index <= index;
                if node.group == Some(group) || is_duplicate || !query_bounds.intersects(&node.bounds) {
                    node_index += node.descendant_count as usize;
                } else if node.descendant_count == 0 {
                    if visit([index.min(other_index), index.max(other_index)], &mut max_distance).is_break() {
                        return;
                    }
                    query_bounds = bounds.expanded(max_distance);
                }
            }
        }
    }
}
