//! The edits of a model. Each validates all of its input before it changes anything, and moves no geometry by itself.

use std::mem::discriminant;

use mateline_base::Named;

use crate::constraints::{capture_values, keeps_equations, measure_dimension, resolve_constraint};
use crate::model::{
    Cause, Constraint, ConstraintId, Dimension, Entity, EntityId, ItemId, Label, Model, SketchError,
    validate_constraint, validate_parameters, validate_shape, validate_value,
};

/// What an edit invalidates in the compiled system.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// Only the target of one constraint's equations.
    Value,
    Structure,
}

pub fn add_entity(model: &mut Model, entity: Entity, parameters: &[f64]) -> Result<EntityId, SketchError> {
    model.entities.validate_insert::<ItemId, Cause>(None, &entity)?;
    let parameters = validate_shape(model, &entity.shape)
        .and_then(|()| validate_parameters(model, &entity.shape, parameters))
        .map_err(|cause| SketchError::invalid_item(Label::new::<Entity>(None, entity.name()), cause))?;
    let id = model.entities.insert_or_replace(None, entity);
    model.parameters.write_entity(id, &parameters);
    Ok(id)
}

pub fn set_parameters(model: &mut Model, id: EntityId, parameters: &[f64]) -> Result<(), SketchError> {
    let parameters = validate_parameters(model, model.try_get_shape(id)?, parameters);
    let parameters = parameters.map_err(|cause| model.create_entity_error(id, cause))?;
    reject_origin(model, id)?;
    model.parameters.write_entity(id, &parameters);
    Ok(())
}

fn reject_origin(model: &Model, id: EntityId) -> Result<(), SketchError> {
    if id == Model::ORIGIN {
        Err(model.create_entity_error(id, "the origin cannot be moved or removed"))
    } else {
        Ok(())
    }
}

/// Appends `constraint`, or stores it under the id `replaced`. Without `restored_values` it captures its values now.
pub fn store_constraint(
    model: &mut Model,
    replaced: Option<ConstraintId>,
    mut constraint: Constraint,
    restored_values: Option<&[f64]>,
) -> Result<ConstraintId, SketchError> {
    model.constraints.validate_insert::<ItemId, Cause>(replaced, &constraint)?;
    let captured_values = validate_constraint(model, replaced, &constraint)
        .and_then(|()| resolve_constraint(model, &mut constraint, restored_values))
        .map_err(|cause| SketchError::invalid_item(Label::new(replaced, constraint.name()), cause))?;
    let id = model.constraints.insert_or_replace(replaced, constraint);
    model.parameters.write_constraint(id, &captured_values);
    Ok(id)
}

pub fn replace_constraint(model: &mut Model, id: ConstraintId, mut constraint: Constraint) -> Result<(), SketchError> {
    let old = model.try_get_constraint(id)?;
    if !constraint.kind.is_measurable() && model.find_dependent_dimensions(|source| source == id).next().is_some() {
        return Err(model
            .create_constraint_error(id, "another dimension is linked to this one, so its type must have a measure"));
    }
    let is_same_relation = discriminant(&old.kind) == discriminant(&constraint.kind) && old.on == constraint.on;
    // A reference dimension does not enforce its side, so the geometry may have left that side.
    if is_same_relation && old.dimension != Dimension::Reference {
        constraint.side = constraint.side.or(old.side);
    }
    let captured_values = is_same_relation.then(|| model.parameters.get_constraint_values(id).to_vec());
    store_constraint(model, Some(id), constraint, captured_values.as_deref())?;
    Ok(())
}

pub fn set_value(model: &mut Model, id: ConstraintId, value: f64) -> Result<Change, SketchError> {
    let old = model.try_get_constraint(id)?;
    validate_value(old.kind, value).map_err(|cause| model.create_constraint_error(id, cause))?;
    let dimension = Dimension::Value(value);
    if let Dimension::Value(old_value) = old.dimension
        && keeps_equations(old.kind, old_value, value)
    {
        model.constraints.get_mut(id).dimension = dimension;
        return Ok(Change::Value);
    }
    let side = if old.dimension == Dimension::Reference { None } else { old.side };
    replace_constraint(model, id, Constraint { dimension, side, ..old.clone() })?;
    Ok(Change::Structure)
}

pub fn measure(model: &Model, id: ConstraintId) -> Result<f64, SketchError> {
    let constraint = model.try_get_constraint(id)?;
    if !constraint.kind.is_measurable() {
        return Err(model.create_constraint_error(id, "this type of constraint has no measure"));
    }
    Ok(measure_dimension(model, constraint))
}

/// Returns the captured values of `id`, unless they equal those that it would capture now.
pub fn get_values_to_save(model: &Model, id: ConstraintId) -> Result<Option<&[f64]>, SketchError> {
    let current = capture_values(model, model.try_get_constraint(id)?);
    let stored = model.parameters.get_constraint_values(id);
    Ok((*stored != *current).then_some(stored))
}

/// Removes `items` and everything that depends on them, in time linear in the size of the model.
pub fn remove_items(model: &mut Model, items: &[ItemId]) -> Result<(), SketchError> {
    // The ids to remove, by arena slot.
    let mut entities = vec![None; model.entities.slot_count()];
    let mut constraints = vec![None; model.constraints.slot_count()];
    for &item in items {
        match item {
            ItemId::Entity(id) => {
                model.try_get_shape(id)?;
                reject_origin(model, id)?;
                entities[id.index()] = Some(id);
            }
            ItemId::Constraint(id) => {
                model.try_get_constraint(id)?;
                constraints[id.index()] = Some(id);
            }
        }
    }
    for (id, entity) in model.entities.iter() {
        if entity.shape.points().iter().any(|point| entities[point.index()].is_some()) {
            entities[id.index()] = Some(id);
        }
    }
    for (id, constraint) in model.constraints.iter() {
        if constraint.on.iter().any(|operand| entities[operand.index()].is_some()) {
            constraints[id.index()] = Some(id);
        }
    }
    let unlinked: Vec<_> = model.find_dependent_dimensions(|source| constraints[source.index()].is_some()).collect();
    for id in unlinked {
        let value = measure(model, id)?;
        let is_valid = validate_value(model.constraints[id].kind, value).is_ok();
        model.constraints.get_mut(id).dimension = if is_valid { Dimension::Value(value) } else { Dimension::Reference };
    }
    for id in constraints.into_iter().flatten() {
        model.constraints.remove(id);
        model.parameters.write_constraint(id, &[]);
    }
    for id in entities.into_iter().flatten() {
        model.entities.remove(id);
        model.parameters.write_entity(id, &[]);
    }
    Ok(())
}
