//! Composes the velocities of blocks, each relative to its base, into the twists of the instances.

use mateline_geom::{Twist, Vector};

use crate::equations::screw_axis::{add_scaled_twist, compute_screw_axes, shift_twist};
use crate::equations::state_vector::get_cluster_step;
use crate::equations::system::System;
use crate::model::joint::JointValue;
use crate::model::value::Values;
use crate::solver::solution::SolvedModel;
use crate::topology::bodies::GROUND;

/// One velocity of a whole model. It starts at zero.
pub struct Velocity<'a> {
    solved: SolvedModel<'a>,
    /// The rates of the coordinates, by joint slot.
    pub joint_rates: Vec<Values>,
    /// By body: the twist relative to its base, in world axes. A bridge adds the twist of its `joint_rates`.
    relative_twists: Vec<Twist>,
}

impl<'a> Velocity<'a> {
    pub fn new(solved: SolvedModel<'a>) -> Self {
        Self {
            solved,
            joint_rates: vec![Values::default(); solved.model.joints.slot_count()],
            relative_twists: vec![Twist::default(); solved.topology().bodies.count()],
        }
    }

    pub fn set_joint_rate(&mut self, coordinate: JointValue, rate: f64) {
        self.joint_rates.as_mut_slice()[coordinate] = rate;
    }

    /// Sets the velocity of the bodies and the joints of `system` from a scaled `step` in maximal coordinates.
    pub fn set_system_velocity(&mut self, system: &System, step: &[f64]) {
        for member in &system.members {
            let Some(cluster) = member.cluster else { continue };
            let world_from_base = self.solved.get_body_pose(self.solved.topology().base_of(member.body));
            let world_from_cluster = self.solved.get_body_pose(member.body) * member.cluster_from_body.inverse();
            let [linear, angular] = get_cluster_step(step, cluster).map(|vector| world_from_base * vector);
            let offset = world_from_cluster * member.cluster_from_body.translation.vector;
            self.relative_twists[member.body] =
                shift_twist(&Twist { linear: linear * system.length_scale, angular }, &offset);
        }
        let unknown_steps = &step[step.len() - system.blocks.unknowns.len()..];
        for (unknown, rate) in system.blocks.unknowns.iter().zip(unknown_steps) {
            self.set_joint_rate(unknown.coordinate, rate * unknown.scale);
        }
    }

    /// Sets the `angular` velocity of the child of the bridge `block` about its joint. Unlike the rates of Euler
    /// angles, this spans all rotations at gimbal lock too.
    pub fn set_bridge_rotation(&mut self, block: usize, angular: Vector) {
        let Some(bridge) = self.solved.topology().as_bridge(block) else { return };
        let body = bridge.child_body();
        let world_from_joint = self.solved.get_body_pose(bridge.bodies[1]) * bridge.motion.after.inverse();
        let offset = self.solved.get_body_pose(body).translation.vector - world_from_joint.translation.vector;
        self.relative_twists[body] = shift_twist(&Twist { linear: Vector::zeros(), angular }, &offset);
    }

    /// Returns the twist of each instance, by slot.
    pub fn compute_instance_twists(&self) -> Vec<Twist> {
        let topology = self.solved.topology();
        let poses = &self.solved.state.poses;
        let get_origin = |body: usize| self.solved.get_body_pose(body).translation.vector;
        let mut body_twists = self.relative_twists.clone();
        let mut instance_twists = vec![Twist::default(); poses.len()];
        for (index, block) in topology.blocks.iter().enumerate() {
            for &body in topology.bodies_by_block.get(index) {
                let origin = get_origin(body);
                let mut twist = body_twists[body];
                if let Some(bridge) = topology.as_bridge(index) {
                    let motion = bridge.to_outward_motion();
                    let rates = &self.joint_rates[bridge.joint.index()];
                    let values = &self.solved.state.values[bridge.joint.index()];
                    let world_from_base = self.solved.get_body_pose(block.base);
                    let axes = compute_screw_axes(&motion, &world_from_base, |step| values[motion.steps[step].value]);
                    for (axis, step) in axes.zip(&motion.steps) {
                        twist = add_scaled_twist(&twist, rates[step.value], &axis.twist_at(&origin));
                    }
                }
                if block.base != GROUND {
                    let base_twist = shift_twist(&body_twists[block.base], &(origin - get_origin(block.base)));
                    twist = add_scaled_twist(&twist, 1.0, &base_twist);
                }
                body_twists[body] = twist;
                for &slot in topology.bodies.instance_slots(body) {
                    instance_twists[slot] = shift_twist(&twist, &(poses[slot].translation.vector - origin));
                }
            }
        }
        instance_twists
    }
}
