//! Finds the results of the previous solve that edits have not invalidated.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::item::ItemId;
use crate::model::mate::MateId;
use crate::model::mate::lowering::LoweredMate;
use crate::model::tables::Model;
use crate::solver::solution::Solution;
use crate::topology::decomposition::Decomposition;
use crate::topology::edge::EdgeKind;

/// The previous solution, and the items that were edited since. Its bodies still exist, with the same indices.
#[derive(Clone, Copy)]
pub struct PreviousSolution<'a> {
    pub solution: &'a Solution,
    pub edited_items: &'a FxHashSet<ItemId>,
}

impl<'a> PreviousSolution<'a> {
    fn is_edited(self, item: impl Into<ItemId>) -> bool {
        self.edited_items.contains(&item.into())
    }

    /// Returns the previous edge of a joint or a mate, unless the item is new or was edited.
    fn find_unchanged_edge(self, item: ItemId) -> Option<usize> {
        self.solution.compiled.topology.find_edge(item).filter(|_| !self.is_edited(item))
    }

    pub fn find_lowered_mate(self, id: MateId) -> Option<&'a Arc<LoweredMate>> {
        match &self.solution.compiled.topology.edges[self.find_unchanged_edge(id.into())?].kind {
            EdgeKind::Mate { lowered, .. } => Some(lowered),
            EdgeKind::Joint { .. } => None,
        }
    }

    /// Returns the previous index of `group` of `topology`, if it was solved exactly and nothing in it has changed.
    pub fn find_unchanged_group(self, model: &Model, topology: &Decomposition, group: usize) -> Option<usize> {
        let previous = &self.solution.compiled.topology;
        let find_previous_block =
            |edge: usize| Some(previous.edge_block(self.find_unchanged_edge(topology.edges[edge].item())?));
        let previous_group = find_previous_block(topology.group_edges(group).next()?)?.group;
        let is_edge_unchanged = |edge: usize| {
            let has_moved = match &topology.edges[edge].kind {
                EdgeKind::Joint { id, .. } => model.joints[*id].instances().into_iter().any(|end| self.is_edited(end)),
                EdgeKind::Mate { lowered, .. } => lowered.frames.iter().any(|&(instance, _)| self.is_edited(instance)),
            };
            let base = topology.edge_block(edge).base;
            !has_moved
                && find_previous_block(edge).is_some_and(|block| block.group == previous_group && block.base == base)
        };
        let is_relation_unchanged = |&index: &usize| {
            let id = topology.relations[index];
            !self.is_edited(id) && !model.relations[id].ends().iter().any(|end| self.is_edited(end.joint))
        };
        let relations = topology.relations_by_group.get(group);
        let is_unchanged = topology.group_edges(group).count() == previous.group_edges(previous_group).count()
            && relations.len() == previous.relations_by_group.get(previous_group).len()
            && !self.solution.is_block_infeasible(previous_group)
            && self.solution.is_exact()
            && topology.group_edges(group).all(is_edge_unchanged)
            && relations.iter().all(is_relation_unchanged);
        is_unchanged.then_some(previous_group)
    }
}
