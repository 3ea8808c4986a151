//! The assembly handle, and the calls that apply to items of every kind.

use std::sync::Arc;

use mateline::assembly::{
    Assembly, AssemblyError, Cause, Instance, ItemId, Joint, Mate, Part, Relation, Tolerance, ValidationError,
};
use mateline::base::Arena;

use crate::prelude::*;

/// Instances of parts, constrained by joints, mates and relations.
pub struct mateline_assembly(Handle<Assembly>);
handle!(mateline_assembly, Assembly);
item!(Arc<Part>, MATELINE_KIND_PART);
item!(Instance, MATELINE_KIND_INSTANCE);
item!(Joint, MATELINE_KIND_JOINT);
item!(Mate, MATELINE_KIND_MATE);
item!(Relation, MATELINE_KIND_RELATION);

/// Evaluates `$code` with the typed id inside an `ItemId`.
macro_rules! with_typed_id {
    ($item:expr, |$id:ident| $code:expr) => {
        match $item {
            ItemId::Part($id) => $code,
            ItemId::Instance($id) => $code,
            ItemId::Joint($id) => $code,
            ItemId::Mate($id) => $code,
            ItemId::Relation($id) => $code,
        }
    };
}

/// Adds `item` to the items that the error names.
pub fn at_item(fault: ApiError, item: ItemId) -> ApiError {
    with_typed_id!(item, |id| fault.at(id))
}

/// Returns the C id of `item`.
pub fn pack_item(ids: &Ids, item: ItemId) -> mateline_id {
    with_typed_id!(item, |id| ids.pack(id))
}

fn unpack_item(ids: &Ids, id: mateline_id) -> ApiResult<ItemId> {
    match kind_of(id) {
        MATELINE_KIND_PART => ids.unpack(id).map(ItemId::Part),
        MATELINE_KIND_JOINT => ids.unpack(id).map(ItemId::Joint),
        MATELINE_KIND_MATE => ids.unpack(id).map(ItemId::Mate),
        MATELINE_KIND_RELATION => ids.unpack(id).map(ItemId::Relation),
        _ => ids.unpack(id).map(ItemId::Instance),
    }
}

impl From<AssemblyError> for ApiError {
    fn from(error: AssemblyError) -> Self {
        let status = match (&error, error.cause()) {
            (_, Some(Cause::Validation(ValidationError::Value(cause)))) => get_status(cause),
            (AssemblyError::UnknownItem(_), _) | (_, Some(Cause::UnknownTarget(_))) => MATELINE_UNKNOWN_ID,
            (AssemblyError::Cancelled(_), _) => MATELINE_CANCELLED,
            _ => MATELINE_INVALID_ARGUMENT,
        };
        let labels = error.item().into_iter().chain(error.cause().and_then(Cause::related_item));
        labels.filter_map(|label| label.id).fold(Self::new(status, &error), at_item)
    }
}

fn unknown_kind_error(kind: mateline_kind) -> ApiError {
    ApiError::invalid(format_args!("{kind} is not a kind of item that an assembly has"))
}

/// Copies a string that may be null.
pub(super) unsafe fn owned_text(text: *const c_char, what: &str) -> ApiResult<Option<String>> {
    Ok(optional_text(text, what)?.map(Into::into))
}

/// Creates an empty assembly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_new(
    unit: mateline_unit,
    result: *mut *mut mateline_assembly,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create(result, error, || Ok(Assembly::new(decode_enum(unit, UNITS, "mateline_unit")?)))
}

/// Creates a copy, in which every id identifies the same item. Only the poses and the joint coordinates are copied; the
/// items are shared until one side edits them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_clone(
    assembly: *const mateline_assembly,
    result: *mut *mut mateline_assembly,
    error: *mut *mut mateline_error,
) -> mateline_status {
    clone(assembly, result, error)
}

/// Frees an assembly.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_free(assembly: *mut mateline_assembly) {
    free(assembly);
}

/// Returns the assembly's unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_unit(
    assembly: *const mateline_assembly,
    unit: *mut mateline_unit,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, _| {
        out(unit, "unit")?.write(encode_enum(assembly.unit(), UNITS));
        Ok(())
    })
}

/// Sets the assembly's name, which exports use. A null `name` removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_set_name(
    assembly: *mut mateline_assembly,
    name: *const c_char,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, _| owned_text(name, "name").map(|name| assembly.set_name(name)))
}

/// The closure error that is accepted in a loop that cannot close exactly, as when its dimensions were rounded.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_tolerance {
    /// In the assembly's unit. The default is 0.0001 mm.
    pub length: f64,
    /// In radians. The default is 0.0005 degrees.
    pub angle: f64,
}

/// Returns the assembly's tolerance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_tolerance(
    assembly: *const mateline_assembly,
    tolerance: *mut mateline_tolerance,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, _| {
        let Tolerance { length, angle } = assembly.tolerance();
        out(tolerance, "tolerance")?.write(mateline_tolerance { length, angle });
        Ok(())
    })
}

/// Sets the assembly's tolerance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_set_tolerance(
    assembly: *mut mateline_assembly,
    tolerance: *const mateline_tolerance,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, _| {
        let mateline_tolerance { length, angle } = read(tolerance, "tolerance")?;
        Ok(assembly.set_tolerance(Tolerance { length, angle })?)
    })
}

/// Lists the items of one kind, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_items(
    assembly: *const mateline_assembly,
    kind: mateline_kind,
    items: *mut mateline_id,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    fn list<T: Item>(arena: &Arena<T>, ids: &Ids, items: Buffer<mateline_id>) -> ApiResult {
        items.fill_counted(arena.len(), arena.iter().map(|(id, _)| ids.pack(id)))
    }
    view(assembly, error, |assembly, ids| {
        let items = Buffer::new(items, capacity, count, "items")?;
        match kind {
            MATELINE_KIND_PART => list(assembly.parts(), ids, items),
            MATELINE_KIND_INSTANCE => list(assembly.instances(), ids, items),
            MATELINE_KIND_JOINT => list(assembly.joints(), ids, items),
            MATELINE_KIND_MATE => list(assembly.mates(), ids, items),
            MATELINE_KIND_RELATION => list(assembly.relations(), ids, items),
            _ => Err(unknown_kind_error(kind)),
        }
    })
}

/// Finds an item by name, or inside a sub-assembly by path: "left/arm". Fails with `MATELINE_UNKNOWN_ID` if there is
/// none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_find(
    assembly: *const mateline_assembly,
    kind: mateline_kind,
    name: *const c_char,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, ids| {
        let name = text(name, "name")?;
        out(id, "id")?.write(match kind {
            MATELINE_KIND_PART => ids.pack(assembly.find_part(name)?),
            MATELINE_KIND_INSTANCE => ids.pack(assembly.find_instance(name)?),
            MATELINE_KIND_JOINT => ids.pack(assembly.find_joint(name)?),
            MATELINE_KIND_MATE => ids.pack(assembly.find_mate(name)?),
            MATELINE_KIND_RELATION => ids.pack(assembly.find_relation(name)?),
            _ => return Err(unknown_kind_error(kind)),
        });
        Ok(())
    })
}

/// Returns an item's name, or the assembly's for `MATELINE_NO_ID`, or "" if it has none. The assembly owns the string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_name(
    assembly: *const mateline_assembly,
    id: mateline_id,
    name: *mut *const c_char,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(assembly, error, |assembly, ids, pool| {
        let item = (id != MATELINE_NO_ID).then(|| unpack_item(ids, id)).transpose()?;
        item.map(|item| assembly.tag(item)).transpose()?;
        out(name, "name")?.write(pool.text(item.map_or(assembly.name(), |item| assembly.name_of(item)).or(Some(""))));
        Ok(())
    })
}

/// Returns an item's tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_tag(
    assembly: *const mateline_assembly,
    id: mateline_id,
    tag: *mut u64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, ids| {
        out(tag, "tag")?.write(assembly.tag(unpack_item(ids, id)?)?);
        Ok(())
    })
}

/// Removes `items`, the descendants of removed instances, and every joint, mate and relation that loses an end. A part
/// can be removed only with all of its instances. Each call scans the whole assembly, so pass many items at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_remove(
    assembly: *mut mateline_assembly,
    items: *const mateline_id,
    count: usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let items = slice(items, count, "items")?.iter().map(|&id| unpack_item(ids, id));
        Ok(assembly.remove(&items.collect::<ApiResult<Vec<_>>>()?)?)
    })
}

/// Suppresses an instance, a joint, a mate or a relation, with everything that depends on it. If `suppressed` is zero,
/// restores it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_suppress(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    suppressed: mateline_bool,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| Ok(assembly.suppress(unpack_item(ids, id)?, suppressed != 0)?))
}
