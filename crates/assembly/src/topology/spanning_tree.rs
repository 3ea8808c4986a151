//! The kinematic tree of an assembly, for forward kinematics and for file formats without loops.

use crate::model::instance::InstanceId;
use crate::model::joint::JointId;
use crate::model::mate::MateId;
use crate::model::tables::Model;
use crate::topology::bodies::find_welded_instances;
use crate::topology::graph::Graph;

/// The connection of an instance to its parent in a [`SpanningTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attachment {
    /// The instance has no parent. It is fixed, or the first instance of an ungrounded component.
    Root,
    /// The rules of sub-assemblies fix the instance to its parent.
    Welded,
    /// A joint connects the instance to its parent.
    Joint {
        /// The joint.
        id: JointId,
        /// Whether the parent is the end b, so that the motion applies inverted.
        reversed: bool,
    },
    /// Only mates connect the instance to the tree, and this is one of them.
    Mate(MateId),
}

/// One instance of a [`SpanningTree`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub struct Branch {
    pub instance: InstanceId,
    pub parent: Option<InstanceId>,
    pub attachment: Attachment,
}

/// A spanning forest of the active instances. It prefers welds to joints and joints to mates, and is breadth-first from
/// the fixed instances among connections of one kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SpanningTree {
    /// The instances, each parent before its children.
    pub branches: Vec<Branch>,
    /// The cut joints: the active joints outside the tree, each of which closes a loop.
    pub cut: Vec<JointId>,
}

/// The order in which the tree takes edges.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EdgeRank {
    Rigid,
    Joint,
    Mate,
    UngroundedRoot,
}

impl SpanningTree {
    pub(crate) fn new(model: &Model) -> Self {
        // An edge from `None` attaches a root to the world.
        let mut connections: Vec<([Option<InstanceId>; 2], EdgeRank, Attachment)> = Vec::new();
        let is_welded = find_welded_instances(model, 0);
        for (id, instance) in model.active_instances() {
            let is_grounded = instance.fixed && instance.parent.is_none();
            let rank = if is_grounded { EdgeRank::Rigid } else { EdgeRank::UngroundedRoot };
            connections.push(([None, Some(id)], rank, Attachment::Root));
            if is_welded[id.index()] {
                connections.push(([instance.parent, Some(id)], EdgeRank::Rigid, Attachment::Welded));
            }
        }
        for (id, joint) in model.active_joints() {
            connections.push((joint.instances().map(Some), EdgeRank::Joint, Attachment::Joint { id, reversed: false }));
        }
        for (id, mate) in model.active_mates() {
            for end in mate.ends().skip(1) {
                connections.push(([Some(mate.a.instance), Some(end.instance)], EdgeRank::Mate, Attachment::Mate(id)));
            }
        }

        let world = model.instances.slot_count();
        let edges: Vec<_> =
            connections.iter().map(|(ends, ..)| ends.map(|end| end.map_or(world, InstanceId::index))).collect();
        let tree = Graph::new(world + 1, &edges).build_spanning_tree(world, |edge| Some(connections[edge.index].1));
        let mut is_in_tree = vec![false; model.joints.slot_count()];
        let mut branches = Vec::with_capacity(tree.len());
        for edge in tree {
            let ([a, b], _, mut attachment) = connections[edge.index];
            if let Attachment::Joint { id, reversed } = &mut attachment {
                *reversed = !edge.is_forward;
                is_in_tree[id.index()] = true;
            }
            let [parent, child] = if edge.is_forward { [a, b] } else { [b, a] };
            branches.extend(child.map(|instance| Branch { instance, parent, attachment }));
        }
        let cut = model.active_joints().map(|(id, _)| id).filter(|id| !is_in_tree[id.index()]).collect();
        Self { branches, cut }
    }
}
