//! The checks on an entity or a constraint before it enters the model. Whether a kind of constraint applies to its
//! operands is decided by its equations, in `constraints`.

use std::f64::consts::{PI, TAU};

use mateline_base::limits::{self, check_count, check_finite, check_positive};
use mateline_geom::curve::estimate_end_tangents;
use smallvec::SmallVec;

use super::constraint::{Constraint, ConstraintId, Dimension};
use super::entity::{Entity, Shape};
use super::error::Cause;
use super::kind::{Kind, ValueDomain};
use super::shapes::{OwnParameters, ShapeDefinition, find_duplicate};
use super::store::Model;
use crate::vector::wrap_angle;

/// Checks that the defining points of `shape` exist, are points, and are as many and as distinct as it requires.
pub fn validate_shape(model: &Model, shape: &Shape) -> Result<(), Cause> {
    let points = shape.points();
    check_count("points in one curve", points.len(), limits::MAX_SPLINE_POINTS)?;
    for &point in &points {
        match model.entities.get(point) {
            Some(Entity { shape: Shape::Point, .. }) => {}
            Some(_) => return Err(Cause::NotAPoint(model.entities.get_label(point))),
            None => return Err(Cause::UnknownItem(model.entities.get_label(point))),
        }
    }
    shape.validate_point_count()?;
    match shape.find_duplicate_point() {
        Some(point) => Err(Cause::DuplicateOperand(model.entities.get_label(point))),
        None => Ok(()),
    }
}

/// Checks the host's `parameters` for a valid `shape`, and returns the values to store.
pub fn validate_parameters(model: &Model, shape: &Shape, parameters: &[f64]) -> Result<SmallVec<f64, 2>, Cause> {
    let own_parameters = shape.own_parameters();
    Ok(match (own_parameters, parameters) {
        (OwnParameters::Position, &[x, y]) => SmallVec::from([check_finite("x", x)?, check_finite("y", y)?]),
        (OwnParameters::None, []) => SmallVec::new(),
        (OwnParameters::ArcRadius { center, start }, []) => SmallVec::from([model.measure_distance(center, start)]),
        (OwnParameters::Radius { .. }, &[radius]) => SmallVec::from([check_positive("radius", radius)?]),
        (OwnParameters::EndAngles, []) => {
            let points = shape.points();
            let tangents = estimate_end_tangents(points.len(), |index| model.get_position(points[index]));
            tangents.map(|tangent| wrap_angle(tangent.y.atan2(tangent.x), TAU)).into()
        }
        (OwnParameters::EndAngles, &[start, end]) => {
            [check_finite("start angle", start)?, check_finite("end angle", end)?]
                .map(|angle| wrap_angle(angle, TAU))
                .into()
        }
        _ => {
            let expected = match own_parameters {
                OwnParameters::Position | OwnParameters::EndAngles => 2,
                OwnParameters::Radius { .. } => 1,
                OwnParameters::None | OwnParameters::ArcRadius { .. } => 0,
            };
            return Err(Cause::WrongCount { what: "parameters", expected, found: parameters.len() });
        }
    })
}

/// Checks that `value` is in the domain of `kind`.
pub fn validate_value(kind: Kind, value: f64) -> Result<(), Cause> {
    check_finite("value", value)?;
    match kind.value_domain() {
        ValueDomain::None => Err("this type of constraint takes no value".into()),
        ValueDomain::PositiveLength | ValueDomain::OffsetDistance => {
            check_positive("value", value)?;
            Ok(())
        }
        ValueDomain::NonNegativeLength if value < 0.0 => {
            Err("a distance must not be negative; `side` gives its direction".into())
        }
        ValueDomain::AngleUpToPi if !(0.0..=PI).contains(&value) => {
            Err("the angle must be between 0° and 180°; `side` gives its direction".into())
        }
        ValueDomain::SweepAngle | ValueDomain::PatternAngle if value <= 0.0 || value >= TAU => {
            Err("the angle must be above 0° and below 360°".into())
        }
        _ => Ok(()),
    }
}

/// Checks the operand ids and the dimension of `constraint`, which is new or replaces the constraint `replaced`.
pub fn validate_constraint(
    model: &Model,
    replaced: Option<ConstraintId>,
    constraint: &Constraint,
) -> Result<(), Cause> {
    let Constraint { kind, ref on, dimension, .. } = *constraint;
    if let Some(&missing) = on.iter().find(|&&entity| model.entities.get(entity).is_none()) {
        return Err(Cause::UnknownItem(model.entities.get_label(missing)));
    }
    if !kind.allows_duplicate_operands()
        && let Some(duplicate) = find_duplicate(on)
    {
        return Err(Cause::DuplicateOperand(model.entities.get_label(duplicate)));
    }
    match dimension {
        Dimension::None if kind.needs_value() => Err("this type of constraint needs a value".into()),
        Dimension::None => Ok(()),
        Dimension::Value(value) => validate_value(kind, value),
        _ if !kind.is_measurable() => {
            Err("this type of constraint has no measure, so it cannot be a range, a reference or linked".into())
        }
        Dimension::Reference => Ok(()),
        Dimension::Range { min, max } => validate_range(kind, min, max),
        Dimension::Linked { source, ratio, offset } => {
            check_finite("ratio", ratio)?;
            check_finite("offset", offset)?;
            match model.constraints.get(source) {
                None => Err(Cause::UnknownItem(model.constraints.get_label(source))),
                Some(_) if Some(source) == replaced => Err("a dimension cannot be linked to itself".into()),
                Some(source) if !source.kind.is_measurable() => Err("the source of the link has no measure".into()),
                Some(_) => Ok(()),
            }
        }
    }
}

fn validate_range(kind: Kind, min: f64, max: f64) -> Result<(), Cause> {
    for bound in [min, max] {
        // Zero and infinity stand for an omitted bound.
        if bound != 0.0 && bound != f64::INFINITY {
            validate_value(kind, bound)?;
        }
    }
    if check_finite("min", min)? <= max { Ok(()) } else { Err("`min` is greater than `max`".into()) }
}
