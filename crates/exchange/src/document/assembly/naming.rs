//! The names of items, targets and mesh files in documents and reports.

use std::borrow::Cow;
use std::sync::Arc;

use mateline_assembly::{Assembly, ItemId, Target};
use mateline_geom::Mesh;

use crate::document::serde_helpers::generate_unique_name;

/// Returns the path, relative to the document, of the file in which the caller will store a mesh.
pub type MeshNamer<'a> = &'a mut dyn FnMut(&Arc<Mesh>) -> String;

/// Returns the `id` of an item in documents and reports: its name, or else an unused name such as `joint3`.
pub fn item_name(assembly: &Assembly, id: impl Into<ItemId>) -> Cow<'_, str> {
    let id = id.into();
    if let Some(name) = assembly.name_of(id) {
        return name.into();
    }
    Cow::Owned(match id {
        ItemId::Part(id) => generate_unique_name("part", id.index(), |name| assembly.find_part(name).is_ok()),
        ItemId::Instance(id) => {
            generate_unique_name("instance", id.index(), |name| assembly.find_instance(name).is_ok())
        }
        ItemId::Joint(id) => generate_unique_name("joint", id.index(), |name| assembly.find_joint(name).is_ok()),
        ItemId::Mate(id) => generate_unique_name("mate", id.index(), |name| assembly.find_mate(name).is_ok()),
        ItemId::Relation(id) => {
            generate_unique_name("relation", id.index(), |name| assembly.find_relation(name).is_ok())
        }
    })
}

/// Returns the name of `target` in documents and reports: `joint.value`, or a mate's id.
pub fn target_name(assembly: &Assembly, target: Target) -> String {
    match target {
        Target::Value(coordinate) => format!("{}.{}", item_name(assembly, coordinate.joint), coordinate.value.name()),
        Target::Mate(id) => item_name(assembly, id).into(),
    }
}
