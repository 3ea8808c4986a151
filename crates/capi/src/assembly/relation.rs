//! Relations: gears, racks, belts, and any other fixed ratio between two joint coordinates.

use mateline::assembly::{Assembly, Relation};

use super::items::{mateline_assembly, owned_text};
use super::joint::{VALUES, joint_value, mateline_value};
use crate::prelude::*;

/// The way in which a relation's ratio is specified.
pub type mateline_relation_type = u32;
/// `ratio` itself.
pub const MATELINE_RELATION_RATIO: mateline_relation_type = 0;
/// Gears of `size_a` and `size_b` teeth, on joints whose z axes point the same way. A ring gear's count is negative.
pub const MATELINE_RELATION_GEARS: mateline_relation_type = 1;
/// The pinion a, of the pitch radius `size_a`, advances the rack b. A negative radius reverses it.
pub const MATELINE_RELATION_RACK: mateline_relation_type = 2;
/// Pulleys of the radii `size_a` and `size_b` under an open belt. A negative radius crosses the belt.
pub const MATELINE_RELATION_BELT: mateline_relation_type = 3;

/// The coupling b = ratio * a + offset between two free joint coordinates.
#[repr(C)]
#[derive(Default)]
pub struct mateline_relation_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Unique among the relations, or null.
    pub name: *const c_char,
    /// An integer for the caller's use.
    pub tag: u64,
    /// The joint of the independent coordinate.
    pub a: mateline_id,
    /// The joint of the dependent coordinate.
    pub b: mateline_id,
    /// The coordinate of `a`.
    pub a_value: mateline_value,
    /// The coordinate of `b`.
    pub b_value: mateline_value,
    /// Selects which of `ratio`, `size_a` and `size_b` are used.
    pub r#type: mateline_relation_type,
    /// Whether `offset` is given. Otherwise the coordinates keep their current phase.
    pub has_offset: mateline_bool,
    /// The derivative of b by a.
    pub ratio: f64,
    /// See `mateline_relation_type`.
    pub size_a: f64,
    /// See `mateline_relation_type`.
    pub size_b: f64,
    /// The value of b where a is zero.
    pub offset: f64,
    /// Whether the constraint is excluded.
    pub suppressed: mateline_bool,
}
versioned!(mateline_relation_desc);

impl mateline_relation_desc {
    unsafe fn decode(&self, assembly: &Assembly, ids: &Ids) -> ApiResult<Relation> {
        let a = joint_value(assembly, ids, self.a, self.a_value)?;
        let b = joint_value(assembly, ids, self.b, self.b_value)?;
        let has_sizes = [self.size_a, self.size_b] != [0.0; 2];
        require_selector(self.r#type == MATELINE_RELATION_RATIO && has_sizes, "sizes", "the relation's type")?;
        let relation = match self.r#type {
            MATELINE_RELATION_RATIO => Relation::new(a, b, self.ratio),
            MATELINE_RELATION_GEARS => Relation::gears(a, self.size_a, b, self.size_b),
            MATELINE_RELATION_RACK => Relation::rack(a, self.size_a, b),
            MATELINE_RELATION_BELT => Relation::belt(a, self.size_a, b, self.size_b),
            kind => return Err(ApiError::invalid(format_args!("{kind} is not a value of mateline_relation_type"))),
        };
        Ok(Relation {
            name: owned_text(self.name, "name")?,
            tag: self.tag,
            offset: flagged(self.has_offset, self.offset, "offset")?,
            suppressed: self.suppressed != 0,
            ..relation
        })
    }
}

/// Adds a relation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_add_relation(
    assembly: *mut mateline_assembly,
    desc: *const mateline_relation_desc,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let relation = read_struct(desc, "desc")?.decode(assembly, ids)?;
        let id = optional_out(id, "id")?;
        ids.register_and_write(id, assembly.add_relation(relation)?)
    })
}

/// Returns the description of a relation by its ratio and its offset. The assembly owns the name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_relation(
    assembly: *const mateline_assembly,
    id: mateline_id,
    desc: *mut mateline_relation_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(assembly, error, |assembly, ids, pool| {
        let &Relation { ref name, tag, a, b, ratio, offset, suppressed } = assembly.relation(ids.unpack(id)?)?;
        let [(a, a_value), (b, b_value)] = [a, b].map(|end| (ids.pack(end.joint), encode_enum(end.value, VALUES)));
        let offset = offset.unwrap_or_default();
        out_struct(desc, "desc")?.write(mateline_relation_desc {
            name: pool.text(name.as_deref()),
            tag,
            suppressed: suppressed.into(),
            a,
            b,
            a_value,
            b_value,
            has_offset: 1,
            ratio,
            offset,
            ..Default::default()
        });
        Ok(())
    })
}

/// Replaces the description of a relation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_replace_relation(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    desc: *const mateline_relation_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let id = ids.unpack(id)?;
        let relation = read_struct(desc, "desc")?.decode(assembly, ids)?;
        Ok(assembly.replace_relation(id, relation)?)
    })
}
