//! Equal curvature at the end of a spline.
//!
//! ```text
//! κ₁(t₁) − sign(C₁′ · C₂′) κ₂(t₂) = 0
//! ```
//!
//! The captured values are `t` of each operand, 0 or 1: the two ends that were nearest when the constraint was added. A
//! curve that is not a spline is evaluated where the spline's end lies.

use crate::constraints::builder::EquationBuilder;
use crate::constraints::coincidence_index::{Incidence, IncidenceParameter};
use crate::constraints::family::{CapturedValues, ConstraintFamily};
use crate::constraints::operand::Operand::{self, Circle, GeneralCurve};
use crate::constraints::point_on_curve::{create_location, is_spline};
use crate::constraints::projection::{SampledCurve, find_minimum};
use crate::curve::Curve;
use crate::measure::CurveMeasure;
use crate::model::{Constraint, Model, ShapeDefinition};
use crate::vector::CurveVector;

pub struct EqualCurvature;

impl ConstraintFamily for EqualCurvature {
    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        let model = builder.model;
        let (spline, spline_end, other, other_end) = match (operands, builder.captured_values) {
            (&[a, b], &[end_a, end_b]) if is_bounded_spline(model, a) => (a, end_a, b, end_b),
            (&[a, b], &[end_a, end_b]) if is_bounded_spline(model, b) => (b, end_b, a, end_a),
            _ => return None,
        };
        let points = spline.get_points(model);
        let point = points[if spline_end == 0.0 { 0 } else { points.len() - 1 }];
        let on_spline = Incidence { point, parameter: IncidenceParameter::Constant(spline_end) };
        let parameter = if is_spline(model, other.id()) {
            IncidenceParameter::Constant(other_end)
        } else {
            IncidenceParameter::FromPoint
        };
        let (spline_location, spline_arguments) = create_location(model, spline.id(), on_spline)?;
        let (other_location, other_arguments) = create_location(model, other.id(), Incidence { point, parameter })?;
        let measure = CurveMeasure::CurvatureDifference(spline_location, other_location);
        builder.add(measure.into(), &[&spline_arguments, &other_arguments]);
        Some(())
    }

    fn capture_values(model: &Model, constraint: &Constraint) -> CapturedValues {
        let Some([first, second @ GeneralCurve(_)]) = Operand::create_sorted_pair(model, &constraint.on) else {
            return CapturedValues::new();
        };
        let ends = if is_bounded_spline(model, second) {
            find_nearest_ends(model, second, first).map(|[second_end, first_end]| [first_end, second_end])
        } else {
            find_nearest_ends(model, first, second)
        };
        ends.map_or_default(CapturedValues::from)
    }
}

fn is_bounded_spline(model: &Model, operand: Operand) -> bool {
    operand.get_shape(model).curve().is_some_and(|curve| curve.is_bounded_spline())
}

/// Returns the parameters of the end of `spline` and the end of `other` that are nearest to each other.
fn find_nearest_ends(model: &Model, spline: Operand, other: Operand) -> Option<[f64; 2]> {
    let spline_curve = SampledCurve::new(model, spline.id())?;
    let other_curve = SampledCurve::new(model, other.id())?;
    let spline_ends = [0.0, 1.0].map(|end| spline_curve.evaluate(end).position);
    let other_ends = match (other, &other_curve.curve) {
        (Circle(arc), _) if let Some(ends) = arc.ends => ends.map(|end| model.parameters.get_point(end)),
        (_, Curve::Circle | Curve::Ellipse) => {
            spline_ends.map(|end| other_curve.evaluate(other_curve.find_nearest_parameter(end)).position)
        }
        _ => [0.0, 1.0].map(|end| other_curve.evaluate(end).position),
    };
    let pairs = [[0, 0], [0, 1], [1, 0], [1, 1]];
    let nearest = find_minimum(pairs, |&[own, other]: &[usize; 2]| (spline_ends[own] - other_ends[other]).length());
    Some(nearest.map(|end| end as f64))
}
