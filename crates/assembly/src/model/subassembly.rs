//! Copies one assembly into another as a sub-assembly.

use std::sync::Arc;

use mateline_base::{Arena, Id, Item, Named, Table, limits};
use mateline_geom::{Pose, pose};

use crate::model::editor::{Changes, Editor};
use crate::model::error::{AssemblyError, InItem};
use crate::model::instance::{Instance, InstanceId};
use crate::model::item::{ItemId, Label};
use crate::model::part::{Part, PartId};
use crate::model::state::State;
use crate::model::tables::Model;
use crate::model::validation_error::require;
use crate::model::value::Values;

/// An upper estimate of the memory for the copy of one item, including the growth of its table.
const BYTES_PER_ITEM: usize = 2048;

/// The id of each copy, by the slot of its original.
struct IdMap<T>(Vec<Option<Id<T>>>);

impl<T> IdMap<T> {
    fn build(originals: &Arena<T>, mut copy_item: impl FnMut(&T) -> Id<T>) -> Self {
        let mut ids = vec![None; originals.slot_count()];
        for (id, item) in originals.iter() {
            ids[id.index()] = Some(copy_item(item));
        }
        Self(ids)
    }

    fn get(&self, original: Id<T>) -> Id<T> {
        self.0[original.index()].expect("every item was copied")
    }
}

/// Adds `root`, with a copy of `source` as its children, and returns its id.
pub fn add_subassembly(
    editor: &mut Editor,
    source: &Model,
    source_state: &State,
    root: Instance,
    world_from_source: Pose,
) -> Result<InstanceId, AssemblyError> {
    let root_name = root.name.clone();
    let prefix = root_name.as_deref();
    let poses = validate_source(editor.model, source, &root)
        .and_then(|()| transform_poses(source, source_state, &world_from_source))
        .in_item(|| Label::new::<Instance>(None, prefix))?;
    validate_merge(&editor.model.instances, &source.instances, prefix)?;
    validate_merge(&editor.model.joints, &source.joints, prefix)?;
    validate_merge(&editor.model.mates, &source.mates, prefix)?;
    validate_merge(&editor.model.relations, &source.relations, prefix)?;
    let root = editor.add_instance(root, world_from_source)?;
    let Editor { model, state, changes } = editor;
    **changes = Changes::All;

    let parts = IdMap::build(&source.parts, |part| share_part(&mut model.parts, part, prefix));
    let instances = IdMap::build(&source.instances, |original| {
        let name = join_path(prefix, original.name());
        let part = original.part.map(|part| parts.get(part));
        model.instances.insert_or_replace(None, Instance { name, part, ..original.clone() })
    });
    state.poses.resize(model.instances.slot_count(), Pose::identity());
    model.child_counts.resize(model.instances.slot_count(), 0);
    for ((id, original), pose) in source.instances.iter().zip(poses) {
        let parent = original.parent.map_or(root, |parent| instances.get(parent));
        model.instances.get_mut(instances.get(id)).parent = Some(parent);
        model.child_counts[parent.index()] += 1;
        state.poses[instances.get(id).index()] = pose;
    }

    let joints = IdMap::build(&source.joints, |original| {
        let mut joint = original.clone();
        joint.name = join_path(prefix, original.name());
        [joint.a.instance, joint.b.instance] = original.instances().map(|instance| instances.get(instance));
        model.joints.insert_or_replace(None, joint)
    });
    state.values.resize(model.joints.slot_count(), Values::default());
    for (id, _) in source.joints.iter() {
        state.values[joints.get(id).index()] = source_state.values[id.index()];
    }
    for (_, original) in source.mates.iter() {
        let mut mate = original.clone();
        mate.name = join_path(prefix, original.name());
        mate.map_instances(|instance| instances.get(instance));
        model.mates.insert_or_replace(None, mate);
    }
    for (_, original) in source.relations.iter() {
        let mut relation = original.clone();
        relation.name = join_path(prefix, original.name());
        [relation.a.joint, relation.b.joint] = original.ends().map(|end| joints.get(end.joint));
        model.relations.insert_or_replace(None, relation);
    }
    Ok(root)
}

fn join_path(prefix: Option<&str>, name: Option<&str>) -> Option<String> {
    Some(format!("{}/{}", prefix?, name?))
}

/// Checks the unit of `source`, and that its copy under `root` stays within the limits.
fn validate_source(model: &Model, source: &Model, root: &Instance) -> Result<(), AssemblyError> {
    require(source.unit == model.unit, "the sub-assembly has a different unit")?;
    let source_height = source.instances.iter().map(|(id, _)| source.ancestry(id).count()).max().unwrap_or(0);
    let root_depth = root.parent.map_or(0, |parent| model.ancestry(parent).count());
    limits::check_count("levels of sub-assemblies", root_depth + source_height, limits::MAX_NESTING_DEPTH)?;
    limits::check_count("parts", model.parts.len() + source.parts.len(), limits::MAX_ASSEMBLY_ITEMS)?;
    let item_count = source.instances.len() + source.joints.len() + source.mates.len() + source.relations.len();
    Ok(limits::check_memory("items of a sub-assembly", item_count, BYTES_PER_ITEM)?)
}

/// Returns the world pose of each instance of `source`, in the order of the instances.
fn transform_poses(source: &Model, state: &State, world_from_source: &Pose) -> Result<Vec<Pose>, AssemblyError> {
    let world_from_source = pose::validate(world_from_source)?;
    source.instances.iter().map(|(id, _)| Ok(pose::validate(&(world_from_source * state.poses[id.index()]))?)).collect()
}

/// Checks that `table` has the capacity for the items of `source`, and that their paths under `prefix` are unused.
fn validate_merge<T: Item>(table: &Table<T>, source: &Table<T>, prefix: Option<&str>) -> Result<(), AssemblyError>
where
    ItemId: From<Id<T>>,
{
    limits::check_count(T::PLURAL, table.len() + source.len() + 1, T::MAX_COUNT)?;
    match source.iter().find_map(|(_, item)| table.find(&join_path(prefix, item.name())?)) {
        Some(existing) => Err(AssemblyError::DuplicateName(table.get_label(existing))),
        None => Ok(()),
    }
}

/// Returns the id of `part` in `parts`. A new part is appended, under its path if a different part has its name.
fn share_part(parts: &mut Table<Arc<Part>>, part: &Arc<Part>, prefix: Option<&str>) -> PartId {
    let Some(name) = part.name() else {
        let existing = parts.iter().find(|(_, other)| Arc::ptr_eq(other, part)).map(|(id, _)| id);
        return existing.unwrap_or_else(|| parts.insert_or_replace(None, part.clone()));
    };
    match parts.find(name) {
        Some(id) if Arc::ptr_eq(&parts[id], part) || parts[id] == *part => id,
        Some(_) => {
            let name = join_path(prefix, Some(name)).filter(|path| parts.find(path).is_none());
            parts.insert_or_replace(None, Arc::new(Part { name, ..Part::clone(part) }))
        }
        None => parts.insert_or_replace(None, part.clone()),
    }
}
