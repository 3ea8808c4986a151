//! Removes items, and everything that depends on them.

use crate::model::editor::Editor;
use crate::model::error::{AssemblyError, Cause};
use crate::model::item::ItemId;

/// Removes `items`, the descendants of removed instances, and every joint, mate and relation that loses an end.
pub fn remove_items(editor: &mut Editor, items: &[ItemId]) -> Result<(), AssemblyError> {
    let model = &mut *editor.model;
    for &item in items {
        model.get_tag(item)?;
    }
    let mut sorted_items = items.to_vec();
    sorted_items.sort_unstable();
    let is_listed = |item: ItemId| sorted_items.binary_search(&item).is_ok();

    let mut removed_instances = Vec::new();
    for (id, instance) in model.instances.iter() {
        if model.ancestry(id).any(|ancestor| is_listed(ancestor.into())) {
            removed_instances.push(id);
        } else if let Some(part) = instance.part.filter(|&part| is_listed(part.into())) {
            return Err(AssemblyError::invalid_item(model.get_label(part), Cause::PartInUse(model.get_label(id))));
        }
    }
    for id in removed_instances {
        if let Some(parent) = model.instances[id].parent {
            model.child_counts[parent.index()] -= 1;
        }
        model.instances.remove(id);
    }

    let is_removed = |instance| model.instances.get(instance).is_none();
    model.parts.remove_if(|id, _| is_listed(id.into()));
    model.joints.remove_if(|id, joint| is_listed(id.into()) || joint.instances().into_iter().any(is_removed));
    model.mates.remove_if(|id, mate| is_listed(id.into()) || mate.ends().any(|end| is_removed(end.instance)));
    model.relations.remove_if(|id, relation| {
        is_listed(id.into()) || relation.ends().iter().any(|end| model.joints.get(end.joint).is_none())
    });
    for &item in items {
        editor.record_activity_change(item);
    }
    Ok(())
}
