//! Instances and sub-assemblies, and the loop that adds a document's lists to an assembly.

use std::sync::Arc;

use mateline_assembly::{Assembly, Colour, Instance, InstanceId, Part};
use mateline_base::{Control, limits};
use rustc_hash::FxHashMap;

use super::joint::JsonJoint;
use super::mate::JsonMate;
use super::naming::item_name;
use super::part::JsonPart;
use super::relation::JsonRelation;
use crate::document::item_limits::ExpandedSize;
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::serde_helpers::document_struct;
use crate::document::values::JsonPose;

/// Each definition of a sub-assembly is built once. Together they may have the size of this many maximal assemblies.
const MAX_DEFINITION_ASSEMBLIES: usize = 4;
/// An estimate of the memory for one item of an assembly.
const BYTES_PER_ITEM: usize = 500;

document_struct! {
    /// The definition of a sub-assembly. It shares the document's parts.
    struct JsonSubassembly as "Subassembly" {
        @required {
            id: String,
        }
        instances: Vec<JsonInstance>,
        joints: Vec<JsonJoint>,
        mates: Vec<JsonMate>,
        relations: Vec<JsonRelation>,
    }
}

document_struct! {
    /// One occurrence of a part or of a sub-assembly.
    struct JsonInstance as "Instance" {
        @required {
            id: String,
        }
        part: Option<String>,
        /// One of `assemblies`. Its items are copied, and their ids get the prefix of this id and a slash.
        assembly: Option<String>,
        /// The instance that contains this one.
        parent: Option<String>,
        /// In the coordinates of the whole assembly, also under a parent.
        pose: JsonPose,
        /// Whether the instance is fixed to its parent, or to the world if it has no parent.
        fixed: bool,
        /// Whether the children can move relative to each other.
        flexible: bool,
        suppressed: bool,
        /// Red, green, blue and opacity, from 0 to 1.
        colour: Option<Colour>,
        /// An integer that the host application defines.
        tag: u64,
    }
}

impl JsonInstance {
    pub fn new(assembly: &Assembly, id: InstanceId, instance: &Instance) -> Self {
        Self {
            id: item_name(assembly, id).into(),
            part: instance.part.map(|part| item_name(assembly, part).into()),
            assembly: None,
            parent: instance.parent.map(|parent| item_name(assembly, parent).into()),
            pose: JsonPose::from_pose_compact(&assembly.poses()[id.index()]),
            fixed: instance.fixed,
            flexible: instance.flexible,
            suppressed: instance.suppressed,
            colour: instance.colour,
            tag: instance.tag,
        }
    }
}

/// An element of one of a document's lists.
pub trait ListItem {
    const LIST_KEY: &str;
    const NOUN: &str;

    fn id(&self) -> &String;
}

macro_rules! impl_list_item {
    ($($item:ty, $list_key:literal, $noun:literal;)*) => {$(
        impl ListItem for $item {
            const LIST_KEY: &str = $list_key;
            const NOUN: &str = $noun;

            fn id(&self) -> &String {
                &self.id
            }
        }
    )*};
}

impl_list_item! {
    JsonPart, "parts", "part";
    JsonSubassembly, "assemblies", "assembly";
    JsonInstance, "instances", "instance";
    JsonJoint, "joints", "joint";
    JsonMate, "mates", "mate";
    JsonRelation, "relations", "relation";
}

/// Calls `add_item` with each of `items` and its index, and attributes an error to that item.
pub fn add_items<T: ListItem>(
    items: Vec<T>,
    control: &Control,
    mut add_item: impl FnMut(usize, T) -> Result<(), DocumentError>,
) -> Result<(), DocumentError> {
    let mut id = String::new();
    for (index, item) in items.into_iter().enumerate() {
        control.check_cancelled()?;
        id.clone_from(item.id());
        add_item(index, item).for_item(T::NOUN, &id).at_item(T::LIST_KEY, index)?;
    }
    Ok(())
}

impl JsonSubassembly {
    /// Returns the size after expansion. `earlier_sizes` has the sizes of the preceding definitions by id.
    fn compute_size(&self, earlier_sizes: &FxHashMap<&str, ExpandedSize>) -> Result<ExpandedSize, DocumentError> {
        fn count_id_bytes(items: &[impl ListItem]) -> usize {
            items.iter().map(|item| item.id().len()).sum()
        }
        let Self { instances, joints, mates, relations, .. } = self;
        let mut size = ExpandedSize {
            counts: [instances.len(), joints.len(), mates.len(), relations.len()],
            id_bytes: count_id_bytes(instances)
                + count_id_bytes(joints)
                + count_id_bytes(mates)
                + count_id_bytes(relations),
        };
        for (index, instance) in instances.iter().enumerate() {
            if let Some(child_size) = instance.assembly.as_deref().and_then(|name| earlier_sizes.get(name)) {
                size.add(child_size, instance.id.len() + 1);
                size.check(1).for_item("instance", &instance.id).at_item("instances", index)?;
            }
        }
        Ok(size)
    }
}

/// Fails if the sub-assemblies would expand past the limits. It runs before any of them is copied.
pub fn check_expanded_size(definitions: &[JsonSubassembly], top_level: &JsonSubassembly) -> Result<(), DocumentError> {
    let mut sizes = FxHashMap::default();
    let mut total = ExpandedSize::default();
    for (index, definition) in definitions.iter().enumerate() {
        let size = definition.compute_size(&sizes).at_item("assemblies", index)?;
        total.add(&size, 0);
        total.check(MAX_DEFINITION_ASSEMBLIES).at_item("assemblies", index)?;
        sizes.entry(definition.id.as_str()).or_insert(size);
    }
    total.add(&top_level.compute_size(&sizes)?, 0);
    Ok(limits::check_memory("items", total.counts.iter().sum(), BYTES_PER_ITEM)?)
}

/// The parts and the sub-assemblies that instances can refer to, by id.
#[derive(Default)]
pub struct Definitions {
    pub parts: FxHashMap<String, Arc<Part>>,
    pub assemblies: FxHashMap<String, Assembly>,
}

impl Definitions {
    /// Adds the items of `lists` to `assembly`.
    pub fn populate(
        &self,
        assembly: &mut Assembly,
        lists: JsonSubassembly,
        control: &Control,
    ) -> Result<(), DocumentError> {
        // The instances whose parent comes later in the list.
        let mut forward_references = Vec::new();
        add_items(lists.instances, control, |index, mut json| {
            let parent_name = json.parent.take();
            let parent = parent_name.as_ref().and_then(|name| assembly.find_instance(name).ok());
            let id = self.add_instance(assembly, json, parent)?;
            if let (Some(name), None) = (parent_name, parent) {
                forward_references.push((index, id, name));
            }
            Ok(())
        })?;
        for (index, id, parent_name) in forward_references {
            let parent = assembly.find_instance(&parent_name).at("parent").at_item("instances", index)?;
            let instance = Instance { parent: Some(parent), ..assembly.instances()[id].clone() };
            assembly.replace_instance(id, instance).at_item("instances", index)?;
        }
        add_items(lists.joints, control, |_, json| json.add_to(assembly))?;
        add_items(lists.mates, control, |_, json| json.add_to(assembly))?;
        add_items(lists.relations, control, |_, json| json.add_to(assembly))
    }

    fn add_instance(
        &self,
        assembly: &mut Assembly,
        json: JsonInstance,
        parent: Option<InstanceId>,
    ) -> Result<InstanceId, DocumentError> {
        let part = json.part.map(|name| match (assembly.find_part(&name), self.parts.get(&name)) {
            (Err(_), Some(part)) => assembly.add_part(part.clone()),
            (result, _) => result,
        });
        let part = part.transpose().at("part")?;
        let JsonInstance { fixed, flexible, suppressed, colour, tag, .. } = json;
        let instance = Instance { name: Some(json.id), tag, part, parent, colour, fixed, suppressed, flexible };
        let pose = json.pose.to_pose().at("pose")?;
        let Some(name) = json.assembly else { return Ok(assembly.add_instance(instance, pose)?) };
        let Some(source) = self.assemblies.get(&name) else {
            return Err(DocumentError::new(format!("there is no earlier assembly {name:?}")).at("assembly"));
        };
        Ok(assembly.add_subassembly(source, instance, pose)?)
    }
}
