//! Rigid bodies: the clusters of instances that the rules of sub-assemblies fix to each other.

use mateline_base::{BucketIndex, UnionFind};
use mateline_geom::Pose;

use crate::model::instance::InstanceId;
use crate::model::tables::Model;

/// The index of the body that is fixed in the world.
pub const GROUND: usize = 0;

/// The partition of the active instances into bodies, which are numbered in the order of their first instances.
#[derive(Debug)]
pub struct Bodies {
    count: usize,
    /// By instance slot. An inactive instance has no body.
    body_of_instance: Vec<Option<usize>>,
    /// By instance slot.
    body_from_instance: Vec<Pose>,
    /// By body: the instance slots. The first defines the frame of a body other than the ground.
    instance_slots: BucketIndex,
}

impl Bodies {
    /// Merges the instances that are rigid at `level`. Level 0 is the whole assembly, and level `n` is the inside of
    /// the rigid sub-assemblies that are nested `n` deep, with everything outside them fixed.
    pub fn new(model: &Model, poses: &[Pose], level: usize) -> Self {
        let is_welded = find_welded_instances(model, level);
        let slot_count = model.instances.slot_count();
        // Element 0 is the ground.
        let to_element = |id: InstanceId| id.index() + 1;
        let mut sets = UnionFind::new(slot_count + 1);
        for (id, instance) in model.active_instances() {
            let is_outside =
                level > 0 && instance.parent.is_none_or(|parent| model.compute_rigid_level([parent]) < level);
            if let Some(parent) = instance.parent.filter(|_| is_welded[id.index()] && !is_outside) {
                sets.union(to_element(id), to_element(parent));
            } else if instance.fixed || is_outside {
                sets.union(to_element(id), GROUND);
            }
        }

        let mut body_of_root = vec![None; slot_count + 1];
        body_of_root[GROUND] = Some(GROUND);
        let mut body_of_instance = vec![None; slot_count];
        let mut count = 1;
        for (id, _) in model.active_instances() {
            let body = &mut body_of_root[sets.find(to_element(id))];
            if body.is_none() {
                *body = Some(count);
                count += 1;
            }
            body_of_instance[id.index()] = *body;
        }

        let instance_slots = BucketIndex::from_keys(count, body_of_instance.iter().copied());
        let compute_offset = |(slot, &body): (usize, &Option<usize>)| match body {
            None | Some(GROUND) => poses[slot],
            Some(body) if instance_slots.get(body)[0] == slot => Pose::identity(),
            Some(body) => poses[instance_slots.get(body)[0]].inv_mul(&poses[slot]),
        };
        let body_from_instance = body_of_instance.iter().enumerate().map(compute_offset).collect();
        Self { count, body_of_instance, body_from_instance, instance_slots }
    }

    /// Returns the body count, including the ground.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Returns the body of an active instance.
    #[inline]
    pub fn body_of(&self, instance: InstanceId) -> usize {
        self.body_of_instance[instance.index()].expect("the instance is active")
    }

    #[inline]
    pub fn instance_slots(&self, body: usize) -> &[usize] {
        self.instance_slots.get(body)
    }

    /// Converts `instance_from_frame` to `body_from_frame`.
    pub fn to_body_frame(&self, instance: InstanceId, instance_from_frame: &Pose) -> Pose {
        // Most instances define their body's frame, so the product is usually unnecessary.
        match &self.body_from_instance[instance.index()] {
            offset if *offset == Pose::identity() => *instance_from_frame,
            offset => offset * instance_from_frame,
        }
    }

    /// Returns `world_from_body` from the poses of the instances.
    #[inline]
    pub fn get_pose(&self, body: usize, poses: &[Pose]) -> Pose {
        if body == GROUND { Pose::identity() } else { poses[self.instance_slots(body)[0]] }
    }

    /// Writes the poses of the instances of `body`, which is not the ground.
    #[inline]
    pub fn set_pose(&self, body: usize, world_from_body: &Pose, poses: &mut [Pose]) {
        let slots = self.instance_slots(body);
        poses[slots[0]] = *world_from_body;
        for &slot in &slots[1..] {
            poses[slot] = world_from_body * self.body_from_instance[slot];
        }
    }
}

/// Returns, by instance slot, whether the instance is fixed to its parent.
///
/// Every child of a rigid sub-assembly is. In a flexible one the fixed children are, or the first child if none is
/// fixed. The outermost `level` levels of rigid sub-assemblies count as flexible.
pub fn find_welded_instances(model: &Model, level: usize) -> Vec<bool> {
    let mut is_welded = vec![false; model.instances.slot_count()];
    let mut has_welded_child = is_welded.clone();
    let unsuppressed = model.instances.iter().filter(|(_, instance)| !instance.suppressed);
    let children = unsuppressed.filter_map(|(id, instance)| Some((id, instance, instance.parent?)));
    for (_, instance, parent) in children.clone() {
        has_welded_child[parent.index()] |= instance.fixed;
    }
    for (id, instance, parent) in children {
        is_welded[id.index()] =
            instance.fixed || !has_welded_child[parent.index()] || model.compute_rigid_level([parent]) > level;
        has_welded_child[parent.index()] = true;
    }
    is_welded
}
