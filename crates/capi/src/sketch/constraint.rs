//! A sketch's constraints and dimensions.

use std::num::NonZeroUsize;

use ::mateline::sketch::{Constraint, Dimension, Kind, Side};

use super::items::mateline_sketch;
use crate::prelude::*;

/// The type of a constraint. Two operands of different types may come in either order.
pub type mateline_constraint_type = u32;
/// On a point, and a point or any curve.
pub const MATELINE_CONSTRAINT_COINCIDENT: mateline_constraint_type = 0;
/// On a line, or two points.
pub const MATELINE_CONSTRAINT_HORIZONTAL: mateline_constraint_type = 1;
/// On a line, or two points.
pub const MATELINE_CONSTRAINT_VERTICAL: mateline_constraint_type = 2;
/// On two lines.
pub const MATELINE_CONSTRAINT_PARALLEL: mateline_constraint_type = 3;
/// On two lines.
pub const MATELINE_CONSTRAINT_PERPENDICULAR: mateline_constraint_type = 4;
/// On two lines.
pub const MATELINE_CONSTRAINT_COLLINEAR: mateline_constraint_type = 5;
/// On two circles, arcs or ellipses.
pub const MATELINE_CONSTRAINT_CONCENTRIC: mateline_constraint_type = 6;
/// On two curves that are not both lines.
pub const MATELINE_CONSTRAINT_TANGENT: mateline_constraint_type = 7;
/// On two lines, or two circles or arcs.
pub const MATELINE_CONSTRAINT_EQUAL: mateline_constraint_type = 8;
/// On a point, and a line or two points.
pub const MATELINE_CONSTRAINT_MIDPOINT: mateline_constraint_type = 9;
/// On two points, two lines, or two circles or arcs, and then the mirror line.
pub const MATELINE_CONSTRAINT_SYMMETRIC: mateline_constraint_type = 10;
/// On one point or curve.
pub const MATELINE_CONSTRAINT_FIX: mateline_constraint_type = 11;
/// On a line, or any two of points, lines, circles and arcs.
pub const MATELINE_CONSTRAINT_DISTANCE: mateline_constraint_type = 12;
/// On two points, or a line.
pub const MATELINE_CONSTRAINT_HORIZONTAL_DISTANCE: mateline_constraint_type = 13;
/// On two points, or a line.
pub const MATELINE_CONSTRAINT_VERTICAL_DISTANCE: mateline_constraint_type = 14;
/// On two lines.
pub const MATELINE_CONSTRAINT_ANGLE: mateline_constraint_type = 15;
/// On a circle or an arc.
pub const MATELINE_CONSTRAINT_RADIUS: mateline_constraint_type = 16;
/// On a circle or an arc.
pub const MATELINE_CONSTRAINT_DIAMETER: mateline_constraint_type = 17;
/// On an ellipse or an elliptical arc.
pub const MATELINE_CONSTRAINT_MINOR_RADIUS: mateline_constraint_type = 18;
/// On an arc.
pub const MATELINE_CONSTRAINT_ARC_LENGTH: mateline_constraint_type = 19;
/// On an arc.
pub const MATELINE_CONSTRAINT_SWEEP: mateline_constraint_type = 20;
/// On an open spline.
pub const MATELINE_CONSTRAINT_START_ANGLE: mateline_constraint_type = 21;
/// On an open spline.
pub const MATELINE_CONSTRAINT_END_ANGLE: mateline_constraint_type = 22;
/// On an open spline or a B-spline, and a curve that it joins.
pub const MATELINE_CONSTRAINT_EQUAL_CURVATURE: mateline_constraint_type = 23;
/// On a chain of lines and arcs, and then their copies in the same order.
pub const MATELINE_CONSTRAINT_OFFSET: mateline_constraint_type = 24;
/// On `count` groups of entities of matching types, one group after another.
pub const MATELINE_CONSTRAINT_LINEAR_PATTERN: mateline_constraint_type = 25;
/// On a centre point, and then `count` groups of entities of matching types.
pub const MATELINE_CONSTRAINT_CIRCULAR_PATTERN: mateline_constraint_type = 26;
/// On any points and curves.
pub const MATELINE_CONSTRAINT_RIGID: mateline_constraint_type = 27;

const TYPES: &[(mateline_constraint_type, Kind)] = &[
    (MATELINE_CONSTRAINT_COINCIDENT, Kind::Coincident),
    (MATELINE_CONSTRAINT_HORIZONTAL, Kind::Horizontal),
    (MATELINE_CONSTRAINT_VERTICAL, Kind::Vertical),
    (MATELINE_CONSTRAINT_PARALLEL, Kind::Parallel),
    (MATELINE_CONSTRAINT_PERPENDICULAR, Kind::Perpendicular),
    (MATELINE_CONSTRAINT_COLLINEAR, Kind::Collinear),
    (MATELINE_CONSTRAINT_CONCENTRIC, Kind::Concentric),
    (MATELINE_CONSTRAINT_TANGENT, Kind::Tangent),
    (MATELINE_CONSTRAINT_EQUAL, Kind::Equal),
    (MATELINE_CONSTRAINT_MIDPOINT, Kind::Midpoint),
    (MATELINE_CONSTRAINT_SYMMETRIC, Kind::Symmetric),
    (MATELINE_CONSTRAINT_FIX, Kind::Fix),
    (MATELINE_CONSTRAINT_DISTANCE, Kind::Distance),
    (MATELINE_CONSTRAINT_HORIZONTAL_DISTANCE, Kind::HorizontalDistance),
    (MATELINE_CONSTRAINT_VERTICAL_DISTANCE, Kind::VerticalDistance),
    (MATELINE_CONSTRAINT_ANGLE, Kind::Angle),
    (MATELINE_CONSTRAINT_RADIUS, Kind::Radius),
    (MATELINE_CONSTRAINT_DIAMETER, Kind::Diameter),
    (MATELINE_CONSTRAINT_MINOR_RADIUS, Kind::MinorRadius),
    (MATELINE_CONSTRAINT_ARC_LENGTH, Kind::ArcLength),
    (MATELINE_CONSTRAINT_SWEEP, Kind::Sweep),
    (MATELINE_CONSTRAINT_START_ANGLE, Kind::StartAngle),
    (MATELINE_CONSTRAINT_END_ANGLE, Kind::EndAngle),
    (MATELINE_CONSTRAINT_EQUAL_CURVATURE, Kind::EqualCurvature),
    (MATELINE_CONSTRAINT_OFFSET, Kind::Offset),
    (MATELINE_CONSTRAINT_LINEAR_PATTERN, Kind::LinearPattern { group_count: None }),
    (MATELINE_CONSTRAINT_CIRCULAR_PATTERN, Kind::CircularPattern { group_count: None }),
    (MATELINE_CONSTRAINT_RIGID, Kind::Rigid),
];
const _: () = assert!(TYPES.len() == Kind::ALL.len());

/// How a dimension gets its value.
pub type mateline_dimension = u32;
/// A driving dimension with `value`, which must be zero for a type without one. Zero spreads a circular pattern over 2
/// pi.
pub const MATELINE_DIMENSION_VALUE: mateline_dimension = 0;
/// The inequality `min` <= measure <= `max`. `max` may be infinite.
pub const MATELINE_DIMENSION_RANGE: mateline_dimension = 1;
/// A reference (driven) dimension, which only measures.
pub const MATELINE_DIMENSION_REFERENCE: mateline_dimension = 2;
/// The value is `ratio` times the measure of `source`, plus `offset`.
pub const MATELINE_DIMENSION_LINKED: mateline_dimension = 3;

/// A constraint.
#[repr(C)]
#[derive(Default)]
pub struct mateline_constraint_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// The type of the constraint.
    pub r#type: mateline_constraint_type,
    /// The source of the value.
    pub dimension: mateline_dimension,
    /// A name that is unique among the constraints, or null.
    pub name: *const c_char,
    /// User data, which Mateline only stores.
    pub tag: u64,
    /// The operands: the entities that the type lists.
    pub on: *const mateline_id,
    /// The length of `on`.
    pub on_count: usize,
    /// A length or an angle. Only a spline's angle has a sign.
    pub value: f64,
    /// The lower bound of a range.
    pub min: f64,
    /// The upper bound of a range.
    pub max: f64,
    /// The dimension on which a linked dimension depends.
    pub source: mateline_id,
    /// The factor of a linked dimension.
    pub ratio: f64,
    /// The constant term of a linked dimension.
    pub offset: f64,
    /// The group count of a pattern. Zero makes each entity a group.
    pub count: usize,
    /// The chirality: 1 (left, counter-clockwise, outside, the same direction, greater x or y) or -1 for the mirror
    /// solution. Zero reads it from the geometry, and is the side of a constraint that has none.
    pub side: i32,
    /// Whether the constraint is suppressed, so that it has no equations.
    pub suppressed: mateline_bool,
}
versioned!(mateline_constraint_desc);

impl mateline_constraint_desc {
    pub(super) unsafe fn to_constraint(&self, ids: &Ids) -> ApiResult<Constraint> {
        let kind = decode_enum(self.r#type, TYPES, "mateline_constraint_type")?;
        let has_range_or_link =
            [self.min, self.max, self.ratio, self.offset] != [0.0; 4] || self.source != MATELINE_NO_ID;
        require_selector(
            self.dimension == MATELINE_DIMENSION_VALUE && has_range_or_link,
            "a range or a link",
            "the constraint's dimension",
        )?;
        let dimension = match self.dimension {
            MATELINE_DIMENSION_VALUE if self.value == 0.0 && !kind.needs_value() => Dimension::None,
            MATELINE_DIMENSION_VALUE => Dimension::Value(self.value),
            MATELINE_DIMENSION_RANGE => Dimension::Range { min: self.min, max: self.max },
            MATELINE_DIMENSION_REFERENCE => Dimension::Reference,
            MATELINE_DIMENSION_LINKED => {
                Dimension::Linked { source: ids.unpack(self.source)?, ratio: self.ratio, offset: self.offset }
            }
            other => return Err(ApiError::invalid(format_args!("{other} is not a value of mateline_dimension"))),
        };
        let side = Side::from_sign(self.side.into());
        if side.is_none() && self.side != 0 {
            return Err(ApiError::invalid(format_args!("side is {}, not 1, -1 or 0", self.side)));
        }
        let name = optional_text(self.name, "name")?.map(Into::into);
        let on = ids.unpack_all(self.on, self.on_count, "on")?;
        let Some(kind) = kind.with_group_count(NonZeroUsize::new(self.count)) else {
            return Err(ApiError::invalid(format_args!("count is {}, but only a pattern has a count", self.count)));
        };
        Ok(Constraint { name, tag: self.tag, kind, on, dimension, side, suppressed: self.suppressed != 0 })
    }
}

/// Adds a constraint. Its side, the position of a `fix` and the shape of a rigid set are read from the present
/// geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_add_constraint(
    sketch: *mut mateline_sketch,
    desc: *const mateline_constraint_desc,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        let constraint = read_struct(desc, "desc")?.to_constraint(ids)?;
        let id = optional_out(id, "id")?;
        ids.register_and_write(id, sketch.add_constraint(constraint)?)
    })
}

/// Describes a constraint, with its stored side. The pointers in `desc` are borrowed from the sketch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_constraint(
    sketch: *const mateline_sketch,
    id: mateline_id,
    desc: *mut mateline_constraint_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(sketch, error, |sketch, ids, pool| {
        let desc = out_struct(desc, "desc")?;
        let constraint = sketch.constraint(ids.unpack(id)?)?;
        let on: Vec<_> = constraint.on.iter().map(|&id| ids.pack(id)).collect();
        let base = mateline_constraint_desc {
            r#type: encode_enum(constraint.kind.with_group_count(None).unwrap_or(constraint.kind), TYPES),
            tag: constraint.tag,
            name: pool.text(constraint.name.as_deref()),
            on: pool.array(&on),
            on_count: on.len(),
            count: constraint.kind.group_count().map_or(0, usize::from),
            side: constraint.side.map_or(0, |side| side.sign().into()),
            suppressed: constraint.suppressed.into(),
            ..Default::default()
        };
        desc.write(match constraint.dimension {
            Dimension::None => base,
            Dimension::Value(value) => mateline_constraint_desc { value, ..base },
            Dimension::Range { min, max } => {
                mateline_constraint_desc { dimension: MATELINE_DIMENSION_RANGE, min, max, ..base }
            }
            Dimension::Reference => mateline_constraint_desc { dimension: MATELINE_DIMENSION_REFERENCE, ..base },
            Dimension::Linked { source, ratio, offset } => mateline_constraint_desc {
                dimension: MATELINE_DIMENSION_LINKED,
                source: ids.pack(source),
                ratio,
                offset,
                ..base
            },
        });
        Ok(())
    })
}

/// Replaces a constraint, for example to flip its side or to make it a reference. It keeps its id and its position in
/// the order. If its type and operands are unchanged, a `side` of zero keeps the stored side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_replace_constraint(
    sketch: *mut mateline_sketch,
    id: mateline_id,
    desc: *const mateline_constraint_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        let constraint_id = ids.unpack(id)?;
        let constraint = read_struct(desc, "desc")?.to_constraint(ids).map_err(|error| error.or_at(id))?;
        Ok(sketch.replace_constraint(constraint_id, constraint)?)
    })
}

/// Sets the length or angle of a dimension. The value is kept even if the next solve cannot satisfy it. On a driving
/// dimension this does not recompile the sketch, unlike `mateline_sketch_replace_constraint`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_set_value(
    sketch: *mut mateline_sketch,
    dimension: mateline_id,
    value: f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| Ok(sketch.set_value(ids.unpack(dimension)?, value)?))
}

/// Returns what each of `count` dimensions measures on the present geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_measure(
    sketch: *const mateline_sketch,
    dimensions: *const mateline_id,
    count: usize,
    values: *mut f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, ids| {
        for (&id, value) in slice(dimensions, count, "dimensions")?.iter().zip(out_slice(values, count, "values")?) {
            value.write(sketch.measure(ids.unpack(id)?)?);
        }
        Ok(())
    })
}
