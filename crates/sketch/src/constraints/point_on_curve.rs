//! The equations that put a point `P` on a curve.
//!
//! ```text
//! line       d(L, P) = 0
//! circle     |P − C| − r = 0
//! ellipse    d(tangent at t(P), P) = 0, where t(P) is the eccentric angle of P
//! spline     C(t) − P = 0 with an unknown t, and 0 ≤ t ≤ 1 unless the spline is closed
//! ```

use smallvec::SmallVec;

use super::builder::EquationBuilder;
use super::coincidence_index::{Incidence, IncidenceParameter};
use super::operand::Operand;
use crate::equation::{ParameterKind, TargetValue};
use crate::index::{ParameterIndex, PointIndex, xy};
use crate::measure::{CurveLocation, CurveMeasure, CurveParameter, Measure};
use crate::model::{EntityId, Model, ShapeDefinition};
use crate::vector::Axis;

/// Puts `point` on `curve`. On a spline, the captured value at `captured_offset` is the unknown curve parameter.
pub fn add_point_on_curve(builder: &mut EquationBuilder, point: PointIndex, curve: &Operand, captured_offset: u32) {
    match *curve {
        Operand::Point(..) => {}
        Operand::Line(line) => builder.add(Measure::SignedPointLineDistance, &[&line.arguments(), &xy(point)]),
        Operand::Circle(circle) => builder.add(Measure::PointCircleDistance, &[&xy(point), &circle.arguments()]),
        Operand::GeneralCurve(id) => {
            let incidence = declare_incidence(builder, point, id, captured_offset);
            let Some((location, arguments)) = create_location(builder.model, id, incidence) else { return };
            let IncidenceParameter::Unknown(parameter) = incidence.parameter else {
                return builder.add(CurveMeasure::SignedDistance(location).into(), &[&arguments, &xy(point)]);
            };
            for axis in Axis::ALL {
                builder
                    .add(CurveMeasure::CoordinateDifference(location.clone(), axis).into(), &[&arguments, &xy(point)]);
            }
            if location.curve.is_bounded_spline() {
                let bounds = TargetValue::Range { min: 0.0, max: 1.0 };
                builder.add_with_target(CurveMeasure::Parameter.into(), 1.0, bounds, &[&[parameter]]);
            }
        }
    }
}

/// Returns the incidence of `point` on `curve`. On a spline, the captured value at `captured_offset` becomes an
/// unknown.
pub fn declare_incidence(
    builder: &mut EquationBuilder,
    point: PointIndex,
    curve: EntityId,
    captured_offset: u32,
) -> Incidence {
    let parameter = if is_spline(builder.model, curve) {
        IncidenceParameter::Unknown(builder.declare_unknown(captured_offset, ParameterKind::CurveParameter))
    } else {
        IncidenceParameter::FromPoint
    };
    Incidence { point, parameter }
}

/// Returns the location of `incidence` on `curve` with its arguments, or `None` if `curve` is a point.
pub fn create_location(
    model: &Model,
    curve: EntityId,
    incidence: Incidence,
) -> Option<(CurveLocation, SmallVec<ParameterIndex, 8>)> {
    let (curve, mut arguments) = model.get_curve(curve)?;
    let parameter = match incidence.parameter {
        IncidenceParameter::FromPoint => {
            arguments.extend(xy(incidence.point));
            CurveParameter::FromPoint
        }
        IncidenceParameter::Constant(parameter) => CurveParameter::Constant(parameter),
        IncidenceParameter::Unknown(index) => {
            arguments.push(index);
            CurveParameter::Unknown
        }
    };
    Some((CurveLocation { curve, parameter }, arguments))
}

pub fn is_spline(model: &Model, id: EntityId) -> bool {
    model.entities[id].shape.curve().is_some_and(|curve| curve.is_spline())
}
