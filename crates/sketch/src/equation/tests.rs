//! The gradient of every measure against central differences.

use std::sync::Arc;

use mateline_geom::curve::BSplineBasis;

use super::residual::{Equation, LinkedMeasure, TargetValue};
use crate::curve::Curve;
use crate::measure::{CurveLocation, CurveMeasure, CurveParameter, Measure, Scale};
use crate::vector::Axis;

/// Returns each measure with its arity.
fn list_measures() -> Vec<(Measure, usize)> {
    let mut measures = vec![
        (Measure::ScaledLength(2.0), 1),
        (Measure::Angle, 1),
        (Measure::Difference, 2),
        (Measure::DifferenceOfDifferences, 4),
        (Measure::AxisAlignmentError(Axis::X), 4),
        (Measure::AxisAlignmentError(Axis::Y), 4),
        (Measure::PolarAngle, 4),
        (Measure::Distance, 4),
        (Measure::SignedPointLineDistance, 6),
        (Measure::PointCircleDistance, 5),
        (Measure::LineCircleDistance, 7),
        (Measure::CircleCircleDistance, 6),
        (Measure::LineAngle, 8),
        (Measure::ParallelismError, 8),
        (Measure::PerpendicularityError, 8),
        (Measure::LengthDifference, 8),
        (Measure::SimilarityImage { axis: Axis::Y, ratio: 1.3, angle: 0.7 }, 6),
        (Measure::MidpointLineDistance, 8),
        (Measure::ProjectedDistance, 8),
        (Measure::ReflectedPointLineDistance, 10),
        (Measure::SweepAngle, 6),
        (Measure::ArcLength, 6),
    ];
    let basis = Arc::new(BSplineBasis::new(5, Some(3), &[], &[1.0, 2.0, 0.5, 1.0, 3.0]).unwrap());
    let locations = [
        (Curve::Line, CurveParameter::FromPoint, 6),
        (Curve::Circle, CurveParameter::FromPoint, 5),
        (Curve::Ellipse, CurveParameter::FromPoint, 7),
        (Curve::OpenSpline { point_count: 4 }, CurveParameter::Unknown, 11),
        (Curve::OpenSpline { point_count: 4 }, CurveParameter::Constant(1.0), 10),
        (Curve::ClosedSpline { point_count: 4 }, CurveParameter::Unknown, 9),
        (Curve::BSpline(basis), CurveParameter::Unknown, 11),
    ]
    .map(|(curve, parameter, arity)| (CurveLocation { curve, parameter }, arity));
    for ((a, arity_a), (b, arity_b)) in locations.iter().zip(locations.iter().cycle().skip(2)) {
        measures.extend([
            (CurveMeasure::CoordinateDifference(a.clone(), Axis::Y).into(), arity_a + 2),
            (CurveMeasure::SignedDistance(a.clone()).into(), arity_a + 2),
            (CurveMeasure::TangentAngle(a.clone(), b.clone()).into(), arity_a + arity_b),
            (CurveMeasure::CurvatureDifference(a.clone(), b.clone()).into(), arity_a + arity_b),
        ]);
    }
    measures
}

#[test]
fn every_gradient_matches_finite_differences() {
    let mut random = fastrand::Rng::with_seed(1);
    let scale = Scale::new(1.5);
    let link =
        LinkedMeasure { measure: Measure::ScaledLength(1.0), side: 1.0, first_argument: 0, ratio: 0.3, offset: 0.1 };
    let linked = TargetValue::Linked(Arc::new(link));
    for (measure, arity) in list_measures() {
        for (side, target) in [(1.0, TargetValue::Zero), (-1.0, TargetValue::Value(0.4)), (1.0, linked.clone())] {
            let arguments = (0..arity as u32).into();
            let equation = Equation { measure: measure.clone(), side, target, arguments, owner: None };
            let values: Vec<f64> = (0..arity).map(|_| random.f64()).collect();
            let mut gradient = Vec::new();
            equation.differentiate_in_chunks(scale, &|index| values[index], &|_| false, &mut gradient);
            if equation.is_inline() {
                let padded = std::array::from_fn(|index| values.get(index).copied().unwrap_or(0.0));
                assert_eq!(equation.differentiate::<8>(scale, padded).gradient[..arity], gradient);
            }
            for (argument, derivative) in gradient.into_iter().enumerate() {
                let compute_residual = |step: f64| {
                    equation.compute_residual(scale, |index| values[index] + if index == argument { step } else { 0.0 })
                };
                let estimate = (compute_residual(1e-6) - compute_residual(-1e-6)) / 2e-6;
                assert!(
                    (derivative - estimate).abs() <= 1e-6 * derivative.abs().max(1.0),
                    "{measure:?}, argument {argument}: the derivative is {derivative}, expected {estimate}"
                );
            }
        }
    }
}
