//! The `id` under which each item of a sketch is written.

use mateline_sketch::{ConstraintId, EntityId, Sketch};

use crate::document::serde_helpers::generate_unique_name;

/// Returns the name of the entity `id`, or generates an unused one.
pub(super) fn get_entity_name(sketch: &Sketch, id: EntityId) -> String {
    let entity = &sketch.entities()[id];
    let is_taken = |name: &str| sketch.find_entity(name).is_ok();
    entity.name.clone().unwrap_or_else(|| generate_unique_name(entity.shape.name(), id.index(), is_taken))
}

/// Returns the name of the constraint `id`, or generates an unused one.
pub(super) fn get_constraint_name(sketch: &Sketch, id: ConstraintId) -> String {
    let constraint = &sketch.constraints()[id];
    let is_taken = |name: &str| sketch.find_constraint(name).is_ok();
    constraint.name.clone().unwrap_or_else(|| generate_unique_name(constraint.kind.name(), id.index(), is_taken))
}
