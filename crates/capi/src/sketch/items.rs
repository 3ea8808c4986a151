//! The sketch handle, and the calls that apply to entities and constraints alike.

use ::mateline::sketch::{Cause, Constraint, Entity, ItemId, Sketch, SketchError};

use crate::prelude::*;

/// A 2D sketch.
pub struct mateline_sketch(Handle<Sketch>);
handle!(mateline_sketch, Sketch);
item!(Entity, MATELINE_KIND_ENTITY);
item!(Constraint, MATELINE_KIND_CONSTRAINT);

impl From<SketchError> for ApiError {
    fn from(error: SketchError) -> Self {
        let status = match (&error, error.cause()) {
            (SketchError::Cancelled(_), _) => MATELINE_CANCELLED,
            (SketchError::UnknownItem(_), _) | (_, Some(Cause::UnknownItem(_))) => MATELINE_UNKNOWN_ID,
            (_, Some(Cause::Value(cause))) => get_status(cause),
            _ => MATELINE_INVALID_ARGUMENT,
        };
        let operand = match error.cause() {
            Some(Cause::UnknownItem(label) | Cause::NotAPoint(label) | Cause::DuplicateOperand(label)) => Some(label),
            _ => None,
        };
        let mut converted = Self::new(status, &error);
        for id in error.item().into_iter().chain(operand).filter_map(|label| label.id) {
            converted = match id {
                ItemId::Entity(id) => converted.at(id),
                ItemId::Constraint(id) => converted.at(id),
            };
        }
        converted
    }
}

fn create_kind_error(kind: mateline_kind) -> ApiError {
    ApiError::invalid(format_args!("{kind} is not the kind of an entity or a constraint"))
}

/// Returns the name and the tag of an entity or a constraint.
fn get_name_and_tag<'a>(sketch: &'a Sketch, ids: &Ids, id: mateline_id) -> ApiResult<(&'a Option<String>, u64)> {
    Ok(match kind_of(id) {
        MATELINE_KIND_CONSTRAINT => sketch.constraint(ids.unpack(id)?).map(|item| (&item.name, item.tag))?,
        _ => sketch.entity(ids.unpack(id)?).map(|item| (&item.name, item.tag))?,
    })
}

/// Creates a sketch that has only the fixed point "origin". `mateline_sketch_find` returns its id.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_new(
    unit: mateline_unit,
    result: *mut *mut mateline_sketch,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create(result, error, || Ok(Sketch::new(decode_enum(unit, UNITS, "mateline_unit")?)))
}

/// Creates a copy, in which every id identifies the same item.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_clone(
    sketch: *const mateline_sketch,
    result: *mut *mut mateline_sketch,
    error: *mut *mut mateline_error,
) -> mateline_status {
    clone(sketch, result, error)
}

/// Frees a sketch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_free(sketch: *mut mateline_sketch) {
    free(sketch);
}

/// Returns the sketch's length unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_unit(
    sketch: *const mateline_sketch,
    unit: *mut mateline_unit,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, _| {
        out(unit, "unit")?.write(encode_enum(sketch.unit(), UNITS));
        Ok(())
    })
}

/// Lists the entities (the origin first) or the constraints, in insertion order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_items(
    sketch: *const mateline_sketch,
    kind: mateline_kind,
    items: *mut mateline_id,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, ids| {
        let items = Buffer::new(items, capacity, count, "items")?;
        let entities = sketch.entities();
        let constraints = sketch.constraints();
        match kind {
            MATELINE_KIND_ENTITY => items.fill_counted(entities.len(), entities.iter().map(|(id, _)| ids.pack(id))),
            MATELINE_KIND_CONSTRAINT => {
                items.fill_counted(constraints.len(), constraints.iter().map(|(id, _)| ids.pack(id)))
            }
            _ => Err(create_kind_error(kind)),
        }
    })
}

/// Finds an entity or a constraint by name. An unknown name fails with `MATELINE_UNKNOWN_ID`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_find(
    sketch: *const mateline_sketch,
    kind: mateline_kind,
    name: *const c_char,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, ids| {
        let name = text(name, "name")?;
        out(id, "id")?.write(match kind {
            MATELINE_KIND_ENTITY => ids.pack(sketch.find_entity(name)?),
            MATELINE_KIND_CONSTRAINT => ids.pack(sketch.find_constraint(name)?),
            _ => return Err(create_kind_error(kind)),
        });
        Ok(())
    })
}

/// Returns an item's name, or "" if it has none. The string is borrowed from the sketch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_name(
    sketch: *const mateline_sketch,
    id: mateline_id,
    name: *mut *const c_char,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(sketch, error, |sketch, ids, pool| {
        out(name, "name")?.write(pool.text(get_name_and_tag(sketch, ids, id)?.0.as_deref().or(Some(""))));
        Ok(())
    })
}

/// Returns an item's tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_tag(
    sketch: *const mateline_sketch,
    id: mateline_id,
    tag: *mut u64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, ids| {
        out(tag, "tag")?.write(get_name_and_tag(sketch, ids, id)?.1);
        Ok(())
    })
}

/// Removes entities and constraints, the curves that they define, and the constraints on any of these. A dimension that
/// was linked to a removed one keeps its present measure. Each call scans the whole sketch, so pass many items at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_remove(
    sketch: *mut mateline_sketch,
    items: *const mateline_id,
    count: usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        let unpack_item = |&id: &mateline_id| match kind_of(id) {
            MATELINE_KIND_CONSTRAINT => ids.unpack(id).map(ItemId::Constraint),
            _ => ids.unpack(id).map(ItemId::Entity),
        };
        Ok(sketch.remove(&slice(items, count, "items")?.iter().map(unpack_item).collect::<ApiResult<Vec<_>>>()?)?)
    })
}

/// Suppresses or unsuppresses a constraint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_suppress(
    sketch: *mut mateline_sketch,
    id: mateline_id,
    suppressed: mateline_bool,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| Ok(sketch.set_suppressed(ids.unpack(id)?, suppressed != 0)?))
}
