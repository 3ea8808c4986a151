//! Copies between a configuration of the model and the scaled state of a system.

use mateline_geom::Pose;

use crate::equations::driven::DrivenSystem;
use crate::equations::input::Input;
use crate::equations::state_vector::{POSE_LENGTH, set_cluster_pose};
use crate::equations::system::System;
use crate::model::tables::Model;
use crate::model::value::Values;
use crate::topology::decomposition::Decomposition;

/// The poses of the bodies and the coordinates of the joints.
#[derive(Clone, Copy)]
pub struct ConfigurationRef<'a> {
    /// By body, relative to the base of the body's block.
    pub base_from_body: &'a [Pose],
    /// By joint slot.
    pub values: &'a [Values],
}

/// An owned [`ConfigurationRef`].
#[derive(Clone, Debug)]
pub struct Configuration {
    pub base_from_body: Vec<Pose>,
    pub values: Vec<Values>,
}

impl Configuration {
    pub fn as_ref(&self) -> ConfigurationRef<'_> {
        ConfigurationRef { base_from_body: &self.base_from_body, values: &self.values }
    }
}

/// Replaces `state` by the state of `system` in `configuration`.
pub fn load_state(system: &System, topology: &Decomposition, configuration: ConfigurationRef, state: &mut Vec<f64>) {
    state.clear();
    state.resize(POSE_LENGTH * system.cluster_count + system.blocks.unknowns.len(), 0.0);
    load_blocks(system, topology, configuration, state, |_| true);
}

/// Overwrites the part of `state` that belongs to the blocks that satisfy `is_selected`.
pub fn load_blocks(
    system: &System,
    topology: &Decomposition,
    configuration: ConfigurationRef,
    state: &mut [f64],
    is_selected: impl Fn(usize) -> bool,
) {
    for member in system.members.iter().filter(|member| member.is_cluster_root) {
        if let Some(cluster) = member.cluster
            && is_selected(topology.block_of(member.body))
        {
            let mut pose = configuration.base_from_body[member.body] * member.cluster_from_body.inverse();
            pose.translation.vector /= system.length_scale;
            set_cluster_pose(state, cluster, &pose);
        }
    }
    for (unknown, scaled_value) in system.blocks.unknowns.iter().zip(system.get_unknowns_mut(state)) {
        if unknown.edge.is_none_or(|edge| is_selected(topology.block_of_edge[edge])) {
            *scaled_value = configuration.values[unknown.coordinate] / unknown.scale;
        }
    }
    system.coordinates.update_dependent_poses(state);
}

/// Replaces `inputs` by those that take each driven coordinate from `state` to `values`, and keep each mate's value.
pub fn load_inputs(system: &System, model: &Model, values: &[Values], state: &[f64], inputs: &mut Vec<Input>) {
    inputs.clear();
    inputs.extend(system.blocks.unknowns.iter().zip(system.get_unknowns(state)).map(|(unknown, &start)| {
        let target = values[unknown.coordinate];
        if unknown.is_driven {
            Input::driven(start, target, unknown.scale)
        } else {
            Input { target, ..Input::default() }
        }
    }));
    inputs.extend(system.blocks.mates.iter().map(|mate| {
        let value = model.mates[mate.id].value().unwrap_or_default();
        Input::driven(value / mate.value_scale, value, mate.value_scale)
    }));
}

/// Writes `state` to a configuration. A coordinate that has reached its target, or has not moved, gets exactly its
/// input's target. Any other is clamped to its limits.
pub fn store_state(
    equations: &DrivenSystem,
    topology: &Decomposition,
    state: &[f64],
    base_from_body: &mut [Pose],
    values: &mut [Values],
) {
    let DrivenSystem { system, inputs, parameter, .. } = *equations;
    let unknowns = &system.blocks.unknowns;
    for ((unknown, input), &solved_value) in unknowns.iter().zip(inputs).zip(system.get_unknowns(state)) {
        let (scaled_value, is_at_target) = if input.is_driven {
            (input.value_at(parameter), parameter == 1.0 || input.change == 0.0)
        } else {
            (solved_value, solved_value == input.target / unknown.scale)
        };
        values[unknown.coordinate] =
            if is_at_target { input.target } else { unknown.unscale_within_limits(scaled_value) };
    }
    for member in &system.members {
        base_from_body[member.body] = system.get_unscaled_pose(state, member.cluster) * member.cluster_from_body;
    }
    for joint_unknowns in unknowns.chunk_by(|a, b| a.edge == b.edge) {
        if let Some(bridge) = joint_unknowns[0].edge.and_then(|edge| topology.as_bridge(topology.block_of_edge[edge])) {
            base_from_body[bridge.child_body()] = bridge.compute_transform(values);
        }
    }
}
