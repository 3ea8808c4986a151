//! Evaluation of an entity's curve for the host.

use std::f64::consts::TAU;

use mateline_base::limits::check_finite;

use super::entity::EntityId;
use super::error::SketchError;
use super::shapes::{OwnParameters, ShapeDefinition};
use super::store::Model;
use crate::curve::CurvePoint;

/// The index of the radius among the arguments of a circle.
const RADIUS_ARGUMENT: usize = 2;

/// Evaluates the curve `id` at `fraction`, which is 0 at its start and 1 at its end or after one period.
pub fn evaluate_curve(model: &Model, id: EntityId, fraction: f64) -> Result<CurvePoint, SketchError> {
    let shape = model.try_get_shape(id)?;
    check_finite("parameter", fraction).map_err(|cause| model.create_entity_error(id, cause))?;
    let Some((curve, arguments)) = model.get_curve(id) else {
        return Err(model.create_entity_error(id, "the entity is not a curve"));
    };
    // An arc's stored radius is out of date from an edit of its points until the next solve.
    let arc_radius = match shape.own_parameters() {
        OwnParameters::ArcRadius { center, start } => Some(model.measure_distance(center, start)),
        _ => None,
    };
    let get_argument = |index: usize| match arc_radius {
        Some(radius) if index == RADIUS_ARGUMENT => radius,
        _ => model.parameters.get_value(arguments[index]),
    };
    let parameter = match shape.arc_ends() {
        Some(ends) => {
            let [start, end] =
                ends.map(|end| curve.find_parameter(&get_argument, model.get_position(end)).unwrap_or(0.0));
            start + (TAU - (start - end).rem_euclid(TAU)) * fraction
        }
        None => curve.end_parameter() * fraction,
    };
    Ok(CurvePoint::from_jet(&curve.evaluate(&get_argument, parameter)))
}
