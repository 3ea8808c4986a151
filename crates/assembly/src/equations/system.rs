//! A compiled system of equations. It is constant, and has no state of its own.

use std::sync::Arc;

use mateline_geom::Pose;
use mateline_solve::{PatternBuilder, SparsityPattern};

use crate::equations::blocks::ResidualBlocks;
use crate::equations::clusters::ClusterMember;
use crate::equations::coordinates::Coordinates;
use crate::equations::reduced::ReducedCoordinates;
use crate::equations::state_vector::{ClusterOrBase, POSE_LENGTH, TWIST_LENGTH, get_cluster_pose};
use crate::model::joint::JointValue;
use crate::model::tables::Tolerance;
use crate::model::target::Target;
use crate::topology::decomposition::Decomposition;

#[derive(Debug)]
pub struct System {
    pub blocks: ResidualBlocks,
    pub coordinates: Box<dyn Coordinates>,
    pub pattern: Arc<SparsityPattern>,
    /// The columns before this one belong to cluster poses.
    pub first_unknown_column: usize,
    pub cluster_count: usize,
    /// In the order of their bodies.
    pub members: Vec<ClusterMember>,
    /// The divisor of every length.
    pub length_scale: f64,
    /// The assembly's tolerance, scaled.
    pub tolerance: Tolerance,
}

impl System {
    /// Returns this system, which is in maximal coordinates, in reduced coordinates if those suit it.
    pub fn to_reduced(&self) -> Option<Self> {
        let (coordinates, blocks) = ReducedCoordinates::reduce(&self.blocks, self.cluster_count)?;
        let mut pattern = PatternBuilder::new(blocks.unknowns.len());
        coordinates.build_pattern(&blocks, 0, &mut pattern);
        Some(Self {
            blocks,
            coordinates: Box::new(coordinates),
            pattern: Arc::new(pattern.finish()),
            first_unknown_column: 0,
            members: self.members.clone(),
            ..*self
        })
    }

    /// Returns the index of the unknown of `coordinate`, if its joint is part of the system.
    pub fn find_unknown(&self, topology: &Decomposition, coordinate: JointValue) -> Option<usize> {
        let edge = topology.find_edge(coordinate.joint)?;
        let unknowns = &self.blocks.unknowns;
        let first = unknowns.partition_point(|unknown| unknown.edge.is_some_and(|other| other < edge));
        let mut candidates = unknowns[first..].iter().take(TWIST_LENGTH);
        candidates.find(|unknown| unknown.coordinate == coordinate).map(|unknown| unknown.index)
    }

    /// Returns the index of the input of `target`, and the divisor of its value. The inputs are those of the unknowns,
    /// and then those of the mates.
    pub fn find_input(&self, topology: &Decomposition, target: Target) -> Option<(usize, f64)> {
        let ResidualBlocks { unknowns, mates, .. } = &self.blocks;
        match target {
            Target::Value(coordinate) => {
                self.find_unknown(topology, coordinate).map(|index| (index, unknowns[index].scale))
            }
            Target::Mate(id) => {
                let index = mates.binary_search_by_key(&topology.find_edge(id)?, |mate| mate.edge).ok()?;
                Some((unknowns.len() + index, mates[index].value_scale))
            }
        }
    }

    pub fn find_member(&self, body: usize) -> Option<&ClusterMember> {
        self.members.binary_search_by_key(&body, |member| member.body).ok().map(|index| &self.members[index])
    }

    /// Returns the scaled joint coordinates in `state`.
    #[inline]
    pub fn get_unknowns<'a>(&self, state: &'a [f64]) -> &'a [f64] {
        &state[POSE_LENGTH * self.cluster_count..]
    }

    #[inline]
    pub fn get_unknowns_mut<'a>(&self, state: &'a mut [f64]) -> &'a mut [f64] {
        &mut state[POSE_LENGTH * self.cluster_count..]
    }

    /// Returns `base_from_cluster` in the assembly's unit.
    #[inline]
    pub fn get_unscaled_pose(&self, state: &[f64], cluster: ClusterOrBase) -> Pose {
        let mut pose = get_cluster_pose(state, cluster);
        pose.translation.vector *= self.length_scale;
        pose
    }

    /// Returns whether the system can have several solution branches. One mated or jointed body has only one.
    pub fn may_have_branches(&self) -> bool {
        let is_reduced = !self.coordinates.has_pose_columns();
        is_reduced || self.cluster_count > 1 || (self.cluster_count == 1 && self.blocks.joints.len() > 1)
    }
}
