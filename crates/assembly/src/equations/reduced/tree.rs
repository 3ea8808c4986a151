//! The kinematic tree of a system in reduced coordinates.

use mateline_geom::Twist;
use smallvec::SmallVec;

use crate::equations::joint::JointBlock;
use crate::equations::screw_axis::{ScrewAxis, add_scaled_twist, compute_screw_axes, shift_twist};
use crate::equations::state_vector::{ClusterOrBase, POSE_LENGTH, get_cluster_pose, set_cluster_pose};
use crate::model::joint::Motion;
use crate::topology::{DirectedEdge, Graph};

/// The joint between a cluster and its parent.
#[derive(Debug)]
pub struct TreeJoint {
    pub parent: ClusterOrBase,
    /// The motion from the parent's frame to the cluster's.
    motion: Motion,
    /// The unknown of each step.
    pub unknowns: SmallVec<u32, 4>,
    /// The count of joints between the cluster and the base.
    pub depth: usize,
}

impl TreeJoint {
    #[inline]
    pub fn compute_screw_axes<'a>(
        &'a self,
        state: &[f64],
        unknowns: &'a [f64],
    ) -> impl Iterator<Item = ScrewAxis> + use<'a> {
        let parent_pose = get_cluster_pose(state, self.parent);
        compute_screw_axes(&self.motion, &parent_pose, |step| unknowns[self.unknowns[step] as usize])
    }
}

#[derive(Debug)]
pub struct KinematicTree {
    /// By cluster.
    pub joints: Vec<TreeJoint>,
    /// The clusters, each parent before its children.
    order: Vec<usize>,
}

impl KinematicTree {
    /// Builds the tree from `tree_edges`, which index `joints`, span all clusters, and come parents first.
    pub fn new(joints: &[JointBlock], mut tree_edges: Vec<DirectedEdge>) -> Self {
        let order = tree_edges.iter().map(|edge| edge.to - 1).collect();
        let mut depths = vec![0; tree_edges.len() + 1];
        for edge in &tree_edges {
            depths[edge.to] = depths[edge.from] + 1;
        }
        tree_edges.sort_unstable_by_key(|edge| edge.to);
        let build_joint = |edge: &DirectedEdge| {
            let joint = &joints[edge.index];
            let mut motion = Motion { after: joint.motion.after.inverse(), ..joint.motion.clone() };
            let mut unknowns = joint.unknowns.clone();
            if !edge.is_forward {
                motion = motion.reversed();
                unknowns.reverse();
            }
            TreeJoint { parent: edge.from.checked_sub(1), motion, unknowns, depth: depths[edge.to] }
        };
        Self { joints: tree_edges.iter().map(build_joint).collect(), order }
    }

    /// Returns the part of `state` after the poses.
    #[inline]
    pub fn get_unknowns<'a>(&self, state: &'a [f64]) -> &'a [f64] {
        &state[POSE_LENGTH * self.joints.len()..]
    }

    /// Returns the joints from `cluster` to the base.
    #[inline]
    pub fn path_to_base(&self, cluster: usize) -> impl Iterator<Item = &TreeJoint> {
        std::iter::successors(Some(&self.joints[cluster]), |joint| Some(&self.joints[joint.parent?]))
    }

    /// Computes the poses in `state` from its unknowns (forward kinematics).
    pub fn update_poses(&self, state: &mut [f64]) {
        let (poses, unknowns) = state.split_at_mut(POSE_LENGTH * self.joints.len());
        for &cluster in &self.order {
            let joint = &self.joints[cluster];
            let mut pose = joint.motion.compute_pose(|step| unknowns[joint.unknowns[step] as usize]);
            if joint.parent.is_some() {
                pose = get_cluster_pose(poses, joint.parent) * pose;
            }
            pose.rotation.renormalize_fast();
            set_cluster_pose(poses, cluster, &pose);
        }
    }

    /// Returns the twist of each cluster for the `rates` of the unknowns.
    pub fn compute_twists(&self, state: &[f64], rates: &[f64]) -> Vec<Twist> {
        let get_origin = |cluster: usize| get_cluster_pose(state, Some(cluster)).translation.vector;
        let mut twists = vec![Twist::default(); self.joints.len()];
        for &cluster in &self.order {
            let joint = &self.joints[cluster];
            let origin = get_origin(cluster);
            let mut twist =
                joint.parent.map_or_default(|parent| shift_twist(&twists[parent], &(origin - get_origin(parent))));
            for (axis, &unknown) in joint.compute_screw_axes(state, self.get_unknowns(state)).zip(&joint.unknowns) {
                twist = add_scaled_twist(&twist, rates[unknown as usize], &axis.twist_at(&origin));
            }
            twists[cluster] = twist;
        }
        twists
    }
}

/// Returns a spanning tree with short fundamental cycles, rooted at vertex 0 and parents first. Returns `None` if the
/// edges that satisfy `is_usable` do not connect the graph.
///
/// The vertices are taken in breadth-first order, and each is attached to the earlier neighbour that can still have the
/// most children. Branches then merge into one trunk, so a ladder becomes a comb with short cycles. A plain
/// breadth-first tree would keep both rails, whose cycles grow with the length.
pub fn select_tree_edges(graph: &Graph, is_usable: impl Fn(usize) -> bool) -> Option<Vec<DirectedEdge>> {
    let vertex_count = graph.vertex_count();
    let mut tree = graph.build_spanning_tree(0, |edge| is_usable(edge.index).then_some(()));
    if tree.len() + 1 < vertex_count {
        return None;
    }
    let mut visit_order = vec![0; vertex_count];
    for (index, edge) in tree.iter().enumerate() {
        visit_order[edge.to] = index + 1;
    }
    let usable_edges = |vertex: usize| graph.out_edges(vertex).filter(|edge| is_usable(edge.index));
    let mut child_capacities: Vec<usize> = (0..vertex_count).map(|vertex| usable_edges(vertex).count()).collect();
    for tree_edge in &mut tree {
        let vertex = tree_edge.to;
        let parent_candidates = || usable_edges(vertex).filter(|edge| visit_order[edge.to] < visit_order[vertex]);
        let parent_edge = parent_candidates().max_by_key(|edge| (child_capacities[edge.to], visit_order[edge.to]))?;
        for edge in parent_candidates() {
            child_capacities[vertex] -= 1;
            child_capacities[edge.to] -= usize::from(edge.index != parent_edge.index);
        }
        *tree_edge = parent_edge.reversed();
    }
    Some(tree)
}
