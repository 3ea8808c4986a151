//! Compiles a selection to a system in maximal coordinates.

use std::sync::Arc;

use mateline_geom::Pose;
use mateline_solve::PatternCache;
use rustc_hash::FxHashMap;

use crate::equations::blocks::ResidualBlocks;
use crate::equations::bound::BoundedUnknown;
use crate::equations::clusters::Clusters;
use crate::equations::coordinates::Coordinates;
use crate::equations::coupling::CouplingBlock;
use crate::equations::joint::JointBlock;
use crate::equations::mate::MateBlock;
use crate::equations::maximal::MaximalCoordinates;
use crate::equations::residual_block::{EulerUnknowns, Quantity};
use crate::equations::selection::Selection;
use crate::equations::state_vector::{ClusterOrBase, TWIST_LENGTH};
use crate::equations::system::System;
use crate::model::joint::{JointId, JointValue, Motion};
use crate::model::mate::MateId;
use crate::model::mate::condition::{Condition, TargetValue};
use crate::model::mate::lowering::LoweredMate;
use crate::model::state::State;
use crate::model::tables::{Model, Tolerance};
use crate::topology::decomposition::Decomposition;
use crate::topology::edge::EdgeKind;

/// Compiles `selection`. `state` supplies the coordinates inside rigid sub-assemblies, which are constants.
pub fn compile_system(
    model: &Model,
    state: &State,
    topology: &Decomposition,
    selection: &Selection,
    patterns: &mut PatternCache,
) -> System {
    let mut clusters = Clusters::new(topology, selection);
    let length_scale = clusters.centre_frames(model);
    let mut builder =
        BlockBuilder { model, topology, clusters: &clusters, length_scale, blocks: ResidualBlocks::default() };
    for edge in clusters.remaining_edges() {
        match &topology.edges[edge].kind {
            EdgeKind::Joint { id, motion } => builder.add_joint(edge, *id, motion),
            EdgeKind::Mate { id, lowered } => builder.add_mate(edge, *id, lowered),
        }
    }
    builder.add_couplings(&selection.relations, state);
    builder.mark_euler_unknowns();

    let blocks = builder.blocks;
    let first_unknown_column = TWIST_LENGTH * clusters.count;
    let pattern: Arc<_> = patterns.get_or_build(first_unknown_column + blocks.unknowns.len(), |pattern| {
        MaximalCoordinates.build_pattern(&blocks, first_unknown_column, pattern);
    });
    System {
        blocks,
        coordinates: Box::new(MaximalCoordinates),
        pattern,
        first_unknown_column,
        cluster_count: clusters.count,
        members: clusters.members,
        length_scale,
        tolerance: Tolerance { length: model.tolerance.length / length_scale, ..model.tolerance },
    }
}

struct BlockBuilder<'a> {
    model: &'a Model,
    topology: &'a Decomposition,
    clusters: &'a Clusters<'a>,
    length_scale: f64,
    blocks: ResidualBlocks,
}

impl BlockBuilder<'_> {
    /// Returns the cluster at the end `end` of `edge`, and the scaled `cluster_from_frame`.
    fn to_cluster_frame(&self, edge: usize, end: usize, body_from_frame: &Pose) -> (ClusterOrBase, Pose) {
        let (cluster, cluster_from_body) = self.clusters.locate_end(edge, end);
        let mut frame = cluster_from_body * body_from_frame;
        frame.translation.vector /= self.length_scale;
        (cluster, frame)
    }

    /// Adds an unknown without limits, outside any joint block.
    fn add_unknown(&mut self, coordinate: JointValue) -> &mut BoundedUnknown {
        let index = self.blocks.unknowns.len();
        self.blocks.unknowns.push_mut(BoundedUnknown {
            coordinate,
            index,
            edge: None,
            scale: Quantity::from_is_angle(coordinate.value.is_angle()).select_scale(self.length_scale),
            limits: [f64::NEG_INFINITY, f64::INFINITY],
            is_driven: false,
            is_in_loop: false,
            is_coupled: false,
            euler_unknowns: None,
        })
    }

    /// Adds the unknowns of a joint, and its closure equations if it has any.
    fn add_joint(&mut self, edge: usize, id: JointId, motion: &Motion) {
        let joint = &self.model.joints[id];
        let free_values = joint.kind.free_values();
        let first_unknown = self.blocks.unknowns.len();
        let is_in_loop = self.clusters.has_rows(edge);
        for &value in free_values {
            let unknown = self.add_unknown(JointValue { joint: id, value });
            unknown.edge = Some(edge);
            unknown.limits = joint.limits[value].unwrap_or(unknown.limits);
            unknown.is_driven = joint.driven[value];
            unknown.is_in_loop = is_in_loop;
        }
        if !is_in_loop {
            return;
        }
        let (cluster_a, before) = self.to_cluster_frame(edge, 0, &motion.before);
        let (cluster_b, after) = self.to_cluster_frame(edge, 1, &motion.after.inverse());
        let mut steps = motion.steps.clone();
        for step in steps.iter_mut().filter(|step| step.is_screw_advance()) {
            step.rate /= self.length_scale;
        }
        let find_unknown = |value| first_unknown + free_values.iter().take_while(|&&other| other != value).count();
        let unknowns = steps.iter().map(|step| find_unknown(step.value) as u32).collect();
        self.blocks.joints.push(JointBlock {
            id,
            clusters: [cluster_a, cluster_b],
            motion: Motion { before, steps, after },
            unknowns,
            euler_unknowns: None,
        });
    }

    fn add_mate(&mut self, edge: usize, id: MateId, lowered: &LoweredMate) {
        let to_cluster_frame = |(end, (instance, frame)): (usize, &(_, Pose))| {
            self.to_cluster_frame(edge, end, &self.topology.bodies.to_body_frame(*instance, frame))
        };
        let get_scale = |condition: &Condition| {
            Quantity::from_is_angle(condition.measure.is_angle()).select_scale(self.length_scale)
        };
        let scale_condition = |condition: &Condition| {
            let scale = get_scale(condition);
            let target = match condition.target {
                TargetValue::Equal { constant, factor } => TargetValue::Equal { constant: constant / scale, factor },
                TargetValue::Between(bounds) => TargetValue::Between(bounds.map(|bound| bound / scale)),
            };
            Condition { target, ..*condition }
        };
        let block = MateBlock {
            id,
            edge,
            index: self.blocks.mates.len(),
            frames: lowered.frames.iter().enumerate().map(to_cluster_frame).collect(),
            conditions: lowered.conditions.iter().map(scale_condition).collect(),
            value_scale: lowered.conditions.last().map_or(1.0, get_scale),
        };
        self.blocks.mates.push(block);
    }

    /// Adds `(b − ratio · a − offset) / scale(b) = 0` for each of `relations`, and the unknowns that no joint has
    /// added.
    fn add_couplings(&mut self, relations: &[usize], state: &State) {
        if relations.is_empty() {
            return;
        }
        let mut unknown_indices: FxHashMap<_, _> =
            self.blocks.unknowns.iter().map(|unknown| (unknown.coordinate, unknown.index)).collect();
        for &index in relations {
            let id = self.topology.relations[index];
            let relation = &self.model.relations[id];
            let quantity = Quantity::from_is_angle(relation.b.value.is_angle());
            let scale = quantity.select_scale(self.length_scale);
            let constant = -relation.offset.unwrap_or_default() / scale;
            let mut coupling = CouplingBlock { id, unknowns: [None; 2], factors: [0.0; 2], constant, quantity };
            let factors = [-relation.ratio / scale, 1.0 / scale];
            for (end, coordinate) in relation.ends().into_iter().enumerate() {
                if self.topology.find_edge(coordinate.joint).is_none() {
                    coupling.constant += factors[end] * state[coordinate];
                    continue;
                }
                let index = *unknown_indices.entry(coordinate).or_insert_with(|| self.add_unknown(coordinate).index);
                let unknown = &mut self.blocks.unknowns[index];
                unknown.is_coupled = true;
                coupling.unknowns[end] = Some(index);
                coupling.factors[end] = factors[end] * unknown.scale;
            }
            self.blocks.couplings.push(coupling);
        }
    }

    /// Marks the angles of each spherical joint, unless a limit or a relation refers to one of them.
    fn mark_euler_unknowns(&mut self) {
        let ResidualBlocks { joints, unknowns, .. } = &mut self.blocks;
        for joint in joints.iter_mut().filter(|joint| joint.motion.is_spherical()) {
            // The rotations are the last steps.
            let indices: EulerUnknowns = *joint.unknowns.last_chunk().expect("a spherical joint has three rotations");
            let is_unreferenced = |unknown: &BoundedUnknown| !unknown.is_coupled && unknown.limits[0].is_infinite();
            if indices.iter().all(|&index| is_unreferenced(&unknowns[index as usize])) {
                joint.euler_unknowns = Some(indices);
                for index in indices {
                    unknowns[index as usize].euler_unknowns = Some(indices);
                }
            }
        }
    }
}
