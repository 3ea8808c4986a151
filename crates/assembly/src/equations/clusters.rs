//! Merges the bodies that rigid joints connect into clusters, centres their frames, and selects the length scale.

use mateline_geom::{Pose, Unit, Vector};
use smallvec::SmallVec;

use crate::equations::selection::Selection;
use crate::equations::state_vector::{ClusterOrBase, to_vertex};
use crate::model::mate::condition::TargetValue;
use crate::model::tables::Model;
use crate::tolerances::{DEFAULT_LENGTH_SCALE, MIN_RELATIVE_LENGTH};
use crate::topology::Graph;
use crate::topology::decomposition::Decomposition;
use crate::topology::edge::EdgeKind;

/// A body whose pose a system solves for.
#[derive(Clone, Debug)]
pub struct ClusterMember {
    pub body: usize,
    pub cluster: ClusterOrBase,
    /// In the assembly's unit.
    pub cluster_from_body: Pose,
    /// Whether the cluster's pose is read from this body.
    pub is_cluster_root: bool,
}

/// The clusters of a selection.
pub struct Clusters<'a> {
    topology: &'a Decomposition,
    selection: &'a Selection<'a>,
    /// In the order of the selection's bodies.
    pub members: Vec<ClusterMember>,
    pub count: usize,
    /// The rigid joints that were eliminated by merging, ascending.
    merged_edges: Vec<usize>,
}

impl<'a> Clusters<'a> {
    /// Merges the bodies of `selection` along a spanning forest of its rigid joints.
    pub fn new(topology: &'a Decomposition, selection: &'a Selection<'a>) -> Self {
        let build_member =
            |&body| ClusterMember { body, cluster: None, cluster_from_body: Pose::identity(), is_cluster_root: true };
        let members = selection.bodies.iter().map(build_member).collect();
        let mut clusters = Self { topology, selection, members, count: 0, merged_edges: Vec::new() };

        let mut rigid_joints = Vec::new();
        let mut vertex_pairs = Vec::new();
        for &edge in &selection.edges {
            if let Some((_, motion)) = topology.edges[edge].as_joint()
                && motion.steps.is_empty()
                && clusters.has_rows(edge)
            {
                rigid_joints.push((edge, motion));
                vertex_pairs.push([0, 1].map(|end| to_vertex(clusters.find_member(edge, end))));
            }
        }
        let forest = if rigid_joints.is_empty() {
            Vec::new()
        } else {
            Graph::new(clusters.members.len() + 1, &vertex_pairs).build_spanning_forest([])
        };
        for tree_edge in &forest {
            clusters.members[tree_edge.to - 1].is_cluster_root = false;
        }
        for member in clusters.members.iter_mut().filter(|member| member.is_cluster_root) {
            member.cluster = Some(clusters.count);
            clusters.count += 1;
        }
        for tree_edge in &forest {
            let (edge, motion) = rigid_joints[tree_edge.index];
            let a_from_b = motion.before * motion.after;
            let parent_from_child = if tree_edge.is_forward { a_from_b } else { a_from_b.inverse() };
            let (cluster, cluster_from_parent) = clusters.locate_end(edge, usize::from(!tree_edge.is_forward));
            let member = &mut clusters.members[tree_edge.to - 1];
            member.cluster = cluster;
            member.cluster_from_body = cluster_from_parent * parent_from_child;
            clusters.merged_edges.push(edge);
        }
        clusters.merged_edges.sort_unstable();
        clusters
    }

    /// Returns the selected edges that merging has not eliminated.
    pub fn remaining_edges(&self) -> impl Iterator<Item = usize> {
        self.selection.edges.iter().copied().filter(|edge| self.merged_edges.binary_search(edge).is_err())
    }

    /// Returns the index of the member at the end `end` of `edge`.
    fn find_member(&self, edge: usize, end: usize) -> Option<usize> {
        let body = self.topology.edges[edge].bodies[end];
        self.selection.bodies.binary_search(&body).ok().filter(|_| body != self.topology.edge_block(edge).base)
    }

    /// Returns the cluster at the end `end` of `edge`, and `cluster_from_body`.
    pub fn locate_end(&self, edge: usize, end: usize) -> (ClusterOrBase, Pose) {
        let body = self.topology.edges[edge].bodies[end];
        match self.find_member(edge, end) {
            Some(member) => (self.members[member].cluster, self.members[member].cluster_from_body),
            None if body == self.topology.edge_block(edge).base => (None, Pose::identity()),
            None => (None, self.selection.fixed_poses[body]),
        }
    }

    /// Returns whether `edge` has equations. A bridge whose body is not selected only has unknowns.
    pub fn has_rows(&self, edge: usize) -> bool {
        self.topology.as_bridge(self.topology.block_of_edge[edge]).is_none()
            || (0..2).any(|end| self.find_member(edge, end).is_some())
    }

    /// Moves the frame of each cluster to the centroid of its joints and mates. Returns the length scale: the largest
    /// distance from a centroid to one of them, or the largest length that a mate prescribes.
    pub fn centre_frames(&mut self, model: &Model) -> f64 {
        let mut length_scale = self.selection.min_length_scale;
        let mut points = SmallVec::<(usize, Vector), 8>::new();
        for edge in self.remaining_edges().filter(|&edge| self.has_rows(edge)) {
            for end in 0..self.topology.edges[edge].bodies.len() {
                if let (Some(cluster), cluster_from_body) = self.locate_end(edge, end) {
                    points
                        .push((cluster, cluster_from_body.transform_point(&self.get_origin(edge, end).into()).coords));
                }
            }
            if let EdgeKind::Mate { id, lowered } = &self.topology.edges[edge].kind {
                let value = model.mates[*id].value().unwrap_or_default();
                for condition in lowered.conditions.iter().filter(|condition| !condition.measure.is_angle()) {
                    if let TargetValue::Equal { constant, factor } = condition.target {
                        length_scale = length_scale.max((constant + factor * value).abs());
                    }
                }
            }
        }

        let mut sums: SmallVec<(Vector, f64), 2> = std::iter::repeat_n((Vector::zeros(), 0.0), self.count).collect();
        for (cluster, point) in &points {
            let (sum, point_count) = &mut sums[*cluster];
            *sum += point;
            *point_count += 1.0;
        }
        // An unconstrained body is centred on its dragged point, so that the minimum-norm step only translates it.
        for (body, point) in &self.selection.drag_points {
            if let Ok(member) = self.selection.bodies.binary_search(body)
                && let Some(cluster) = self.members[member].cluster
                && sums[cluster].1 == 0.0
            {
                sums[cluster] = (*point, 1.0);
            }
        }
        let get_centroid = |cluster: usize| sums[cluster].0 / sums[cluster].1.max(1.0);
        for member in &mut self.members {
            if let Some(cluster) = member.cluster {
                member.cluster_from_body.translation.vector -= get_centroid(cluster);
            }
        }

        let mut max_coordinate = 0.0_f64;
        for &(cluster, point) in &points {
            length_scale = length_scale.max((point - get_centroid(cluster)).norm());
            max_coordinate = max_coordinate.max(point.norm());
        }
        let default_scale = Unit::Millimetre.convert(DEFAULT_LENGTH_SCALE, model.unit);
        let rounding_error = MIN_RELATIVE_LENGTH * max_coordinate.max(MIN_RELATIVE_LENGTH * default_scale);
        if length_scale > rounding_error { length_scale } else { default_scale }
    }

    /// Returns the origin of the frame at the end `end` of `edge`, in the coordinates of its body.
    fn get_origin(&self, edge: usize, end: usize) -> Vector {
        match &self.topology.edges[edge].kind {
            EdgeKind::Joint { motion, .. } if end == 0 => motion.before.translation.vector,
            EdgeKind::Joint { motion, .. } => motion.after.inverse().translation.vector,
            EdgeKind::Mate { lowered, .. } => {
                let (instance, frame) = &lowered.frames[end];
                self.topology.bodies.to_body_frame(*instance, frame).translation.vector
            }
        }
    }
}
