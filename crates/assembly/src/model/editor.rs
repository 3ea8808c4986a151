//! Adds and replaces items, and records what changed. An edit is validated before it writes anything.

use std::sync::Arc;

use mateline_base::limits::check_finite;
use mateline_base::{Id, Item, Table, ValueError};
use mateline_geom::{Axis, Pose, Rotation, pose};
use rustc_hash::FxHashSet;

use crate::model::error::{AssemblyError, InItem, rule_error};
use crate::model::feature::validate_axis;
use crate::model::instance::{Instance, InstanceId};
use crate::model::item::{ItemId, Label};
use crate::model::joint::{Joint, JointId};
use crate::model::mate::{Mate, MateId};
use crate::model::part::{Part, PartId};
use crate::model::relation::{Relation, RelationId};
use crate::model::state::State;
use crate::model::tables::{Model, Tolerance, get_item};
use crate::model::validate::{
    normalize_joint, normalize_mate, normalize_relation, validate_feature_references, validate_instance,
};
use crate::model::value::Value;

/// The edits since the last solve.
#[derive(Clone, Debug)]
pub enum Changes {
    /// The last solve is current.
    None,
    /// These items were added, replaced, moved or removed. No instance has joined or left a rigid body.
    Items(FxHashSet<ItemId>),
    /// No result of the last solve is valid, or there was no solve.
    All,
}

impl Changes {
    fn record(&mut self, item: impl Into<ItemId>) {
        match self {
            Self::None => *self = Self::Items(FxHashSet::from_iter([item.into()])),
            Self::Items(items) => _ = items.insert(item.into()),
            Self::All => {}
        }
    }
}

/// Write access to a model and its state.
pub struct Editor<'a> {
    pub model: &'a mut Model,
    pub state: &'a mut State,
    pub changes: &'a mut Changes,
}

/// Checks that `item` may replace the item `replaced` of `table`, or be appended to it, and then runs `normalize`.
fn validate_item<T: Item, Output>(
    table: &Table<T>,
    replaced: Option<Id<T>>,
    item: &mut T,
    normalize: impl FnOnce(&mut T) -> Result<Output, AssemblyError>,
) -> Result<Output, AssemblyError>
where
    ItemId: From<Id<T>>,
{
    table.validate_insert(replaced, item)?;
    normalize(item).in_item(|| Label::new(replaced, item.name()))
}

impl Editor<'_> {
    pub fn set_tolerance(&mut self, tolerance: Tolerance) -> Result<(), AssemblyError> {
        for (what, value) in [("tolerance's length", tolerance.length), ("tolerance's angle", tolerance.angle)] {
            if check_finite(what, value)? < 0.0 {
                return Err(ValueError::NotPositive { what, value }.into());
            }
        }
        self.model.tolerance = tolerance;
        *self.changes = Changes::All;
        Ok(())
    }

    /// Appends `part`, or replaces the part `replaced`.
    pub fn store_part(&mut self, replaced: Option<PartId>, mut part: Arc<Part>) -> Result<PartId, AssemblyError> {
        validate_item(&self.model.parts, replaced, &mut part, |part| Ok(part.validate()?))?;
        if replaced.is_some_and(|id| part.features != self.model.parts[id].features) {
            self.change_features(|model| model.parts.insert_or_replace(replaced, part))
        } else {
            Ok(self.model.parts.insert_or_replace(replaced, part))
        }
    }

    /// Applies an `edit` that changes named features, unless that would make a joint or a mate invalid.
    fn change_features<Output>(&mut self, edit: impl FnOnce(&mut Model) -> Output) -> Result<Output, AssemblyError> {
        let mut model = self.model.clone();
        let output = edit(&mut model);
        validate_feature_references(&model, &self.state.poses)?;
        *self.model = model;
        *self.changes = Changes::All;
        Ok(output)
    }

    pub fn add_instance(
        &mut self,
        mut instance: Instance,
        world_from_instance: Pose,
    ) -> Result<InstanceId, AssemblyError> {
        let pose = validate_item(&self.model.instances, None, &mut instance, |instance| {
            validate_instance(self.model, None, instance)?;
            Ok(pose::validate(&world_from_instance)?)
        })?;
        let id = store_instance(self.model, None, instance);
        self.state.poses.resize(self.model.instances.slot_count(), pose);
        self.state.poses[id.index()] = pose;
        match self.model.instances[id].parent {
            Some(_) => *self.changes = Changes::All,
            None => self.changes.record(id),
        }
        Ok(id)
    }

    pub fn replace_instance(&mut self, id: InstanceId, mut instance: Instance) -> Result<(), AssemblyError> {
        validate_item(&self.model.instances, Some(id), &mut instance, |instance| {
            validate_instance(self.model, Some(id), instance)
        })?;
        let previous = &self.model.instances[id];
        if instance.part != previous.part {
            self.change_features(|model| store_instance(model, Some(id), instance))?;
            return Ok(());
        }
        let get_structure = |item: &Instance| (item.parent, item.fixed, item.suppressed, item.flexible);
        if get_structure(&instance) != get_structure(previous) {
            *self.changes = Changes::All;
        }
        store_instance(self.model, Some(id), instance);
        Ok(())
    }

    /// Moves the instance `id` to `world_from_instance`, and its descendants rigidly with it.
    pub fn set_pose(&mut self, id: InstanceId, world_from_instance: Pose) -> Result<(), AssemblyError> {
        get_item(&self.model.instances, id)?;
        let get_label = || self.model.get_label(id);
        let old_pose = self.state.poses[id.index()];
        let new_pose = pose::validate(&world_from_instance).in_item(get_label)?;
        let mut moves = vec![(id, new_pose)];
        for descendant in self.model.collect_subtree(id).into_iter().filter(|&other| other != id) {
            let pose = new_pose * old_pose.inv_mul(&self.state.poses[descendant.index()]);
            moves.push((descendant, pose::validate(&pose).in_item(get_label)?));
        }
        for (instance, pose) in moves {
            self.state.poses[instance.index()] = pose;
            self.changes.record(instance);
        }
        Ok(())
    }

    /// Rotates the instance `id` and its descendants by `angle` about the world-space `axis`.
    pub fn rotate(&mut self, id: InstanceId, axis: &Axis, angle: f64) -> Result<(), AssemblyError> {
        get_item(&self.model.instances, id)?;
        let get_label = || self.model.get_label(id);
        let axis = validate_axis(axis).in_item(get_label)?;
        let angle = check_finite("angle", angle).in_item(get_label)?;
        let rotation = Pose::rotation_wrt_point(Rotation::from_axis_angle(&axis.direction, angle), axis.origin);
        self.set_pose(id, rotation * self.state.poses[id.index()])
    }

    /// Appends `joint`, or replaces the joint `replaced`.
    pub fn store_joint(
        &mut self,
        replaced: Option<JointId>,
        mut joint: Joint,
        given_values: &[(Value, f64)],
    ) -> Result<JointId, AssemblyError> {
        if let Some(id) = replaced
            && get_item(&self.model.joints, id)?.kind.free_values() != joint.kind.free_values()
        {
            for (relation_id, relation) in self.model.relations.iter() {
                for end in relation.ends().into_iter().filter(|end| end.joint == id) {
                    joint.check_free(end.value).in_item(|| self.model.get_label(relation_id))?;
                }
            }
        }
        let values = validate_item(&self.model.joints, replaced, &mut joint, |joint| {
            normalize_joint(self.model, self.state, replaced, joint, given_values)
        })?;
        let id = self.model.joints.insert_or_replace(replaced, joint);
        self.state.values.resize(self.model.joints.slot_count(), values);
        self.state.values[id.index()] = values;
        self.changes.record(id);
        Ok(id)
    }

    /// Appends `mate`, or replaces the mate `replaced`.
    pub fn store_mate(&mut self, replaced: Option<MateId>, mut mate: Mate) -> Result<MateId, AssemblyError> {
        validate_item(&self.model.mates, replaced, &mut mate, |mate| {
            normalize_mate(self.model, &self.state.poses, mate)
        })?;
        let id = self.model.mates.insert_or_replace(replaced, mate);
        self.changes.record(id);
        Ok(id)
    }

    /// Appends `relation`, or replaces the relation `replaced`.
    pub fn store_relation(
        &mut self,
        replaced: Option<RelationId>,
        mut relation: Relation,
    ) -> Result<RelationId, AssemblyError> {
        validate_item(&self.model.relations, replaced, &mut relation, |relation| {
            normalize_relation(self.model, self.state, relation)
        })?;
        let id = self.model.relations.insert_or_replace(replaced, relation);
        self.changes.record(id);
        Ok(id)
    }

    pub fn set_suppressed(&mut self, item: ItemId, is_suppressed: bool) -> Result<(), AssemblyError> {
        self.model.get_tag(item)?;
        match item {
            ItemId::Part(_) => return Err(rule_error(self.model.get_label(item), "a part cannot be suppressed")),
            ItemId::Instance(id) => self.model.instances.get_mut(id).suppressed = is_suppressed,
            ItemId::Joint(id) => self.model.joints.get_mut(id).suppressed = is_suppressed,
            ItemId::Mate(id) => self.model.mates.get_mut(id).suppressed = is_suppressed,
            ItemId::Relation(id) => self.model.relations.get_mut(id).suppressed = is_suppressed,
        }
        self.record_activity_change(item);
        Ok(())
    }

    /// Records that `item` was removed, suppressed or restored. For an instance, that can change the rigid bodies.
    pub(super) fn record_activity_change(&mut self, item: ItemId) {
        match item {
            ItemId::Instance(_) => *self.changes = Changes::All,
            _ => self.changes.record(item),
        }
    }
}

/// Stores a validated instance, and updates the child counts.
fn store_instance(model: &mut Model, replaced: Option<InstanceId>, instance: Instance) -> InstanceId {
    if let Some(old_parent) = replaced.and_then(|id| model.instances[id].parent) {
        model.child_counts[old_parent.index()] -= 1;
    }
    if let Some(parent) = instance.parent {
        model.child_counts[parent.index()] += 1;
    }
    let id = model.instances.insert_or_replace(replaced, instance);
    model.child_counts.resize(model.instances.slot_count(), 0);
    id
}
