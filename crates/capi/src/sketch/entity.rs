//! A sketch's points and curves.

use std::sync::Arc;

use ::mateline::sketch::{BSplineBasis, CurvePoint, Entity, EntityId, Shape};

use super::items::mateline_sketch;
use crate::prelude::*;

/// The type of an entity, which determines its defining `points` and the parameters (`numbers`) that solving may
/// change.
pub type mateline_entity_type = u32;
/// Parameters: x, y.
pub const MATELINE_ENTITY_POINT: mateline_entity_type = 0;
/// Points: start, end.
pub const MATELINE_ENTITY_LINE: mateline_entity_type = 1;
/// Points: centre. Parameters: radius.
pub const MATELINE_ENTITY_CIRCLE: mateline_entity_type = 2;
/// Points: centre, start, end. The arc runs counter-clockwise.
pub const MATELINE_ENTITY_ARC: mateline_entity_type = 3;
/// Points: centre, an end of the major axis. Parameters: minor radius.
pub const MATELINE_ENTITY_ELLIPSE: mateline_entity_type = 4;
/// Points: centre, an end of the major axis, start, end. Parameters: minor radius.
pub const MATELINE_ENTITY_ELLIPTICAL_ARC: mateline_entity_type = 5;
/// Points: the interpolated points. Parameters: the tangent angles at the start and the end, in (-pi, pi].
pub const MATELINE_ENTITY_SPLINE: mateline_entity_type = 6;
/// Points: the interpolated points.
pub const MATELINE_ENTITY_CLOSED_SPLINE: mateline_entity_type = 7;
/// Points: the control points.
pub const MATELINE_ENTITY_B_SPLINE: mateline_entity_type = 8;

/// A point or a curve.
#[repr(C)]
#[derive(Default)]
pub struct mateline_entity_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// The type of the entity.
    pub r#type: mateline_entity_type,
    /// The degree of a B-spline. Zero selects 3, or `point_count - 1` if that is smaller.
    pub degree: u32,
    /// A name that is unique among the entities, or null.
    pub name: *const c_char,
    /// User data, which Mateline only stores.
    pub tag: u64,
    /// The defining points, as the type lists them.
    pub points: *const mateline_id,
    /// The length of `points`.
    pub point_count: usize,
    /// The parameters, as the type lists them. Unused entries are zero.
    pub numbers: [f64; 2],
    /// The knot vector of a B-spline. The default is clamped and uniform.
    pub knots: *const f64,
    /// Zero, or `point_count + degree + 1`.
    pub knot_count: usize,
    /// The weights of a B-spline's control points. The default is all 1.
    pub weights: *const f64,
    /// Zero, or `point_count`.
    pub weight_count: usize,
    /// Whether `numbers` has the end angles of an open spline. If not, they are those of the parabola through the three
    /// nearest points.
    pub has_angles: mateline_bool,
}
versioned!(mateline_entity_desc);

impl mateline_entity_desc {
    fn get_parameters(&self) -> ApiResult<&[f64]> {
        let (used, rest) = self.numbers.split_at(match self.r#type {
            MATELINE_ENTITY_POINT => 2,
            MATELINE_ENTITY_CIRCLE | MATELINE_ENTITY_ELLIPSE | MATELINE_ENTITY_ELLIPTICAL_ARC => 1,
            MATELINE_ENTITY_SPLINE => flagged(self.has_angles, self.numbers, "numbers")?.map_or(0, |_| 2),
            _ => 0,
        });
        if rest.iter().any(|&number| number != 0.0) {
            return Err(ApiError::invalid(format_args!("an entity of this type has {} numbers", used.len())));
        }
        Ok(used)
    }

    unsafe fn to_shape(&self, ids: &Ids) -> ApiResult<Shape> {
        let points = slice(self.points, self.point_count, "points")?;
        let unpack_all = || points.iter().map(|&id| ids.unpack(id)).collect::<ApiResult<Arc<[EntityId]>>>();
        let unpack = |id| ids.unpack(id);
        Ok(match (self.r#type, points) {
            (MATELINE_ENTITY_POINT, []) => Shape::Point,
            (MATELINE_ENTITY_LINE, &[start, end]) => Shape::Line { start: unpack(start)?, end: unpack(end)? },
            (MATELINE_ENTITY_CIRCLE, &[center]) => Shape::Circle { center: unpack(center)? },
            (MATELINE_ENTITY_ARC, &[center, start, end]) => {
                Shape::Arc { center: unpack(center)?, start: unpack(start)?, end: unpack(end)? }
            }
            (MATELINE_ENTITY_ELLIPSE, &[center, major]) => {
                Shape::Ellipse { center: unpack(center)?, major: unpack(major)? }
            }
            (MATELINE_ENTITY_ELLIPTICAL_ARC, &[center, major, start, end]) => Shape::EllipticalArc {
                center: unpack(center)?,
                major: unpack(major)?,
                start: unpack(start)?,
                end: unpack(end)?,
            },
            (MATELINE_ENTITY_SPLINE, _) => Shape::Spline { points: unpack_all()?, closed: false },
            (MATELINE_ENTITY_CLOSED_SPLINE, _) => Shape::Spline { points: unpack_all()?, closed: true },
            (MATELINE_ENTITY_B_SPLINE, _) => {
                let knots = slice(self.knots, self.knot_count, "knots")?;
                let weights = slice(self.weights, self.weight_count, "weights")?;
                let degree = Some(self.degree as usize).filter(|&degree| degree > 0);
                Shape::BSpline {
                    points: unpack_all()?,
                    basis: Arc::new(
                        BSplineBasis::new(points.len(), degree, knots, weights).map_err(ApiError::invalid)?,
                    ),
                }
            }
            (known @ ..=MATELINE_ENTITY_B_SPLINE, _) => {
                let cause =
                    format_args!("point_count is {}, which is invalid for mateline_entity_type {known}", points.len());
                return Err(ApiError::invalid(cause));
            }
            (unknown, _) => {
                return Err(ApiError::invalid(format_args!("{unknown} is not a value of mateline_entity_type")));
            }
        })
    }
}

fn get_entity_type(shape: &Shape) -> mateline_entity_type {
    match shape {
        Shape::Point => MATELINE_ENTITY_POINT,
        Shape::Line { .. } => MATELINE_ENTITY_LINE,
        Shape::Circle { .. } => MATELINE_ENTITY_CIRCLE,
        Shape::Arc { .. } => MATELINE_ENTITY_ARC,
        Shape::Ellipse { .. } => MATELINE_ENTITY_ELLIPSE,
        Shape::EllipticalArc { .. } => MATELINE_ENTITY_ELLIPTICAL_ARC,
        Shape::Spline { closed: false, .. } => MATELINE_ENTITY_SPLINE,
        Shape::Spline { closed: true, .. } => MATELINE_ENTITY_CLOSED_SPLINE,
        Shape::BSpline { .. } => MATELINE_ENTITY_B_SPLINE,
    }
}

/// Adds a point without a name. This is shorthand for `mateline_sketch_add_entity`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_add_point(
    sketch: *mut mateline_sketch,
    x: f64,
    y: f64,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| ids.register_and_write(optional_out(id, "id")?, sketch.add_point([x, y])?))
}

/// Adds any entity. Curves may share points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_add_entity(
    sketch: *mut mateline_sketch,
    desc: *const mateline_entity_desc,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| {
        let desc = read_struct(desc, "desc")?;
        let id = optional_out(id, "id")?;
        let entity = Entity {
            name: optional_text(desc.name, "name")?.map(Into::into),
            tag: desc.tag,
            shape: desc.to_shape(ids)?,
        };
        ids.register_and_write(id, sketch.add_entity(entity, desc.get_parameters()?)?)
    })
}

/// Describes an entity with its present parameters. The pointers in `desc` are borrowed from the sketch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_entity(
    sketch: *const mateline_sketch,
    id: mateline_id,
    desc: *mut mateline_entity_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(sketch, error, |sketch, ids, pool| {
        let id = ids.unpack(id)?;
        let desc = out_struct(desc, "desc")?;
        let Entity { name, tag, shape } = sketch.entity(id)?;
        let parameters = sketch.numbers(id)?;
        let points: Vec<_> = shape.points().into_iter().map(|point| ids.pack(point)).collect();
        let (degree, knots, weights) = match shape {
            Shape::BSpline { basis, .. } => (basis.degree() as u32, basis.knots(), basis.weights()),
            _ => Default::default(),
        };
        let r#type = get_entity_type(shape);
        desc.write(mateline_entity_desc {
            struct_size: 0,
            r#type,
            degree,
            name: pool.text(name.as_deref()),
            tag: *tag,
            points: pool.array(&points),
            point_count: points.len(),
            numbers: [0, 1].map(|index| parameters.get(index).copied().unwrap_or_default()),
            knots: pool.array(knots),
            knot_count: knots.len(),
            weights: pool.array(weights),
            weight_count: weights.len(),
            has_angles: (r#type == MATELINE_ENTITY_SPLINE).into(),
        });
        Ok(())
    })
}

/// Returns two parameters for each of `count` entities, as its type lists them and padded with zeros: a point's x
/// and y, a radius (of an arc too), or a spline's two angles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_numbers(
    sketch: *const mateline_sketch,
    entities: *const mateline_id,
    count: usize,
    numbers: *mut f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, ids| {
        let pairs = out_slice(numbers.cast::<[f64; 2]>(), count, "numbers")?;
        for (&id, pair) in slice(entities, count, "entities")?.iter().zip(pairs) {
            let id = ids.unpack(id)?;
            pair.write(match *sketch.numbers(id)? {
                [first, second] => [first, second],
                _ if sketch.entity(id)?.shape.has_radius() => [sketch.radius(id)?, 0.0],
                _ => [0.0; 2],
            });
        }
        Ok(())
    })
}

/// Sets the parameters that an entity's type lists, regardless of the constraints. They are the next solve's initial
/// guess.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_set_numbers(
    sketch: *mut mateline_sketch,
    entity: mateline_id,
    numbers: *const f64,
    count: usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(sketch, error, |sketch, ids| Ok(sketch.set_numbers(ids.unpack(entity)?, slice(numbers, count, "numbers")?)?))
}

/// A point on a curve.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_curve_point {
    /// The coordinates.
    pub position: [f64; 2],
    /// The unit tangent, in the direction of increasing parameter.
    pub tangent: [f64; 2],
    /// The signed curvature, which is positive where the curve bends to the left.
    pub curvature: f64,
}

/// Evaluates a curve at `count` parameters, which run from 0 at its start to 1 at its end or after one period. `places`
/// receives the points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_evaluate(
    sketch: *const mateline_sketch,
    curve: mateline_id,
    parameters: *const f64,
    count: usize,
    places: *mut mateline_curve_point,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(sketch, error, |sketch, ids| {
        let curve = ids.unpack(curve)?;
        let outputs = out_slice(places, count, "places")?;
        sketch.entity(curve)?;
        for (&parameter, output) in slice(parameters, count, "parameters")?.iter().zip(outputs) {
            let CurvePoint { position, tangent, curvature } = sketch.evaluate(curve, parameter)?;
            output.write(mateline_curve_point { position, tangent, curvature });
        }
        Ok(())
    })
}
