//! Tangency, with the side `s`.
//!
//! ```text
//!                   without a shared point           with a shared point P
//! line, circle      s d(L, C) − r = 0                ∠(s u⊥, C − P) = 0
//! two circles       their distance is zero           ∠(s (P − C₁), C₂ − P) = 0
//! other curves      an unknown point P lies on       the angle between the tangents
//!                   both, and is shared              at P is zero modulo π
//! ```
//!
//! With a shared point the distance form has a double root, so its Jacobian would be singular at the solution.

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::coincidence_index::Incidence;
use crate::constraints::family::{CapturedValues, ConstraintFamily};
use crate::constraints::operand::Operand::{self, Circle, GeneralCurve, Line, Point};
use crate::constraints::point_on_curve::{add_point_on_curve, create_location, declare_incidence};
use crate::constraints::projection::{Sample, SampledCurve, find_minimum};
use crate::equation::ParameterKind;
use crate::index::xy;
use crate::measure::{CurveMeasure, Measure};
use crate::model::{Constraint, Model};
use crate::tolerances::projection::TANGENT_ANGLE_WEIGHT;
use crate::vector::CurveVector;

/// The layout of the captured values: the contact point, and then its parameter on each curve.
const CONTACT_X: u32 = 0;
const CONTACT_Y: u32 = 1;
const CONTACT_PARAMETERS: [u32; 2] = [2, 3];

pub struct Tangency;

impl ConstraintFamily for Tangency {
    const USES_COINCIDENCES: bool = true;

    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        let &[a, b] = operands else { return None };
        if matches!((a, b), (Point(..), _) | (Line(_), Line(_))) {
            return None;
        }
        builder.mark_lines(operands, LineEffect::ConstrainsDirection);
        match (a, b, builder.coincidences.find_shared_point(builder.model, a.id(), b.id())) {
            (Line(line), Circle(circle), None) => {
                builder.add_sided(Measure::LineCircleDistance, &[&line.arguments(), &circle.arguments()]);
            }
            (Line(line), Circle(circle), Some([_, contact])) => {
                builder.add_sided(
                    Measure::PerpendicularityError,
                    &[&line.arguments(), &xy(contact.point), &xy(circle.center)],
                );
            }
            (Circle(a), Circle(b), None) => {
                builder.add_sided(Measure::CircleCircleDistance, &[&a.arguments(), &b.arguments()]);
            }
            (Circle(a), Circle(b), Some([on_a, on_b])) => {
                builder.add_sided(
                    Measure::ParallelismError,
                    &[&xy(a.center), &xy(on_a.point), &xy(on_b.point), &xy(b.center)],
                );
            }
            (.., shared_point) => {
                let [on_a, on_b] = shared_point.unwrap_or_else(|| add_contact_point(builder, [a, b]));
                let (location_a, arguments_a) = create_location(builder.model, a.id(), on_a)?;
                let (location_b, arguments_b) = create_location(builder.model, b.id(), on_b)?;
                builder.add(CurveMeasure::TangentAngle(location_a, location_b).into(), &[&arguments_a, &arguments_b]);
            }
        }
        Some(())
    }

    /// A tangency to a general curve captures the sample at which the curves are both near and nearly parallel.
    fn capture_values(model: &Model, constraint: &Constraint) -> CapturedValues {
        let Some([first, GeneralCurve(second)]) = Operand::create_sorted_pair(model, &constraint.on) else {
            return CapturedValues::new();
        };
        let (Some(a), Some(b)) = (SampledCurve::new(model, first.id()), SampledCurve::new(model, second)) else {
            return CapturedValues::new();
        };
        let start = b.samples[0].jet.position;
        let size = b.samples.iter().map(|sample| (sample.jet.position - start).length()).fold(0.0, f64::max);
        let compute_cost = |Sample { jet, .. }: &&Sample| {
            let nearest = a.evaluate(a.estimate_nearest_parameter(jet.position));
            let sine = jet.first_derivative.normalized().cross(nearest.first_derivative.normalized());
            (nearest.position - jet.position).length() + TANGENT_ANGLE_WEIGHT * size * sine.abs()
        };
        let best = find_minimum(&b.samples, compute_cost);
        let contact = best.jet.position;
        CapturedValues::from([contact.x, contact.y, a.find_nearest_parameter(contact), best.parameter])
    }
}

/// Makes the captured contact point an unknown that lies on both `curves`.
fn add_contact_point(builder: &mut EquationBuilder, curves: [Operand; 2]) -> [Incidence; 2] {
    let point = builder.declare_unknown(CONTACT_X, ParameterKind::X);
    builder.declare_unknown(CONTACT_Y, ParameterKind::Y);
    [0, 1].map(|index| {
        add_point_on_curve(builder, point, &curves[index], CONTACT_PARAMETERS[index]);
        declare_incidence(builder, point, curves[index].id(), CONTACT_PARAMETERS[index])
    })
}
