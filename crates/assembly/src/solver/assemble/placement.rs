//! The input of a pass over the blocks, and the placement that the pass modifies.

use mateline_geom::Pose;
use mateline_geom::so3::rotation_log;

use crate::equations::transfer::ConfigurationRef;
use crate::model::state::State;
use crate::model::tables::Model;
use crate::model::value::Values;
use crate::solver::compiled::CompiledModel;
use crate::topology::decomposition::Decomposition;

/// The constant input of a pass.
#[derive(Clone, Copy)]
pub struct PassInput<'a> {
    pub model: &'a Model,
    /// The state before the pass.
    pub initial_state: &'a State,
    pub compiled: &'a CompiledModel,
}

impl<'a> PassInput<'a> {
    pub fn topology(self) -> &'a Decomposition {
        &self.compiled.topology
    }

    /// Returns `world_from_body` before the pass.
    pub fn get_initial_pose(self, body: usize) -> Pose {
        self.topology().bodies.get_pose(body, &self.initial_state.poses)
    }

    /// Returns `base_from_body` before the pass.
    pub fn compute_initial_relative_pose(self, body: usize) -> Pose {
        let Some(block) = self.topology().find_block(body) else { return Pose::identity() };
        self.get_initial_pose(self.topology().blocks[block].base).inv_mul(&self.get_initial_pose(body))
    }
}

/// A state, with the pose of each body relative to its base.
#[derive(Clone)]
pub struct Placement {
    pub state: State,
    /// By body.
    pub base_from_body: Vec<Pose>,
}

/// The entries of a [`Placement`] that belong to some blocks, each with its index.
#[derive(Default)]
pub struct PartialPlacement {
    base_from_body: Vec<(usize, Pose)>,
    poses: Vec<(usize, Pose)>,
    values: Vec<(usize, Values)>,
}

impl Placement {
    /// Creates the placement before the pass.
    pub fn new(input: PassInput) -> Self {
        let bodies = 0..input.topology().bodies.count();
        Self {
            state: input.initial_state.clone(),
            base_from_body: bodies.map(|body| input.compute_initial_relative_pose(body)).collect(),
        }
    }

    pub fn configuration(&self) -> ConfigurationRef<'_> {
        ConfigurationRef { base_from_body: &self.base_from_body, values: &self.state.values }
    }

    /// Returns the coordinates that the poses give to `edge`, if it is a joint. Angles are nearest to `reference`,
    /// which is indexed by joint slot.
    pub fn measure_joint(&self, topology: &Decomposition, edge: usize, reference: &[Values]) -> Option<Values> {
        let (id, motion) = topology.edges[edge].as_joint()?;
        let base = topology.edge_block(edge).base;
        let [a, b] = [0, 1].map(|end| match topology.edges[edge].bodies[end] {
            body if body == base => Pose::identity(),
            body => self.base_from_body[body],
        });
        Some(motion.compute_coordinates(&a.inv_mul(&b), &reference[id.index()]))
    }

    pub fn extract_blocks(&self, topology: &Decomposition, blocks: impl Iterator<Item = usize>) -> PartialPlacement {
        let mut partial = PartialPlacement::default();
        for block in blocks {
            for &body in topology.bodies_by_block.get(block) {
                partial.base_from_body.push((body, self.base_from_body[body]));
                let slots = topology.bodies.instance_slots(body);
                partial.poses.extend(slots.iter().map(|&slot| (slot, self.state.poses[slot])));
            }
            let joints = topology.edges_by_block.get(block).iter().filter_map(|&edge| topology.edges[edge].as_joint());
            partial.values.extend(joints.map(|(id, _)| (id.index(), self.state.values[id.index()])));
        }
        partial
    }

    pub fn overwrite_blocks(&mut self, partial: PartialPlacement) {
        for (body, pose) in partial.base_from_body {
            self.base_from_body[body] = pose;
        }
        for (slot, pose) in partial.poses {
            self.state.poses[slot] = pose;
        }
        for (slot, values) in partial.values {
            self.state.values[slot] = values;
        }
    }
}

/// Returns whether `a` and `b` differ by at most `max_distance` and `max_angle`.
pub fn are_poses_within(a: &Pose, b: &Pose, max_distance: f64, max_angle: f64) -> bool {
    (a.translation.vector - b.translation.vector).norm() <= max_distance
        && rotation_log(&(a.rotation * b.rotation.inverse())).norm() <= max_angle
}
