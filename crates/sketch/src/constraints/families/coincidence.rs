//! Constraints that determine where a point is.
//!
//! ```text
//! coincident    P = Q, or P on a curve (see `point_on_curve`)
//! concentric    C₁ = C₂
//! midpoint      P − A − (B − A) / 2 = 0
//! ```

use crate::constraints::builder::{EquationBuilder, LineEffect, Similarity};
use crate::constraints::family::{CapturedValues, ConstraintFamily};
use crate::constraints::operand::Operand::{self, GeneralCurve, Line, Point};
use crate::constraints::point_on_curve::{add_point_on_curve, is_spline};
use crate::constraints::projection::SampledCurve;
use crate::model::{Constraint, Kind, Model};

const HALF_SCALE: Similarity = Similarity { ratio: 0.5, angle: 0.0, side: 1.0 };

pub struct Coincidence;

impl ConstraintFamily for Coincidence {
    fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()> {
        match (constraint.kind, operands) {
            (Kind::Coincident, &[Point(_, a), Point(_, b)]) => builder.add_coincidence(a, b),
            (Kind::Coincident, &[Point(_, point), ref curve]) => add_point_on_curve(builder, point, curve, 0),
            (Kind::Concentric, [a, b]) => {
                let model = builder.model;
                let get_center =
                    |curve: &Operand| curve.get_shape(model).has_radius().then(|| curve.get_points(model)[0]);
                builder.add_coincidence(get_center(a)?, get_center(b)?);
            }
            (Kind::Midpoint, &[Point(_, middle), Line(line)]) => {
                builder.add_similarity(middle, [line.start, line.end], HALF_SCALE)
            }
            (Kind::Midpoint, &[Point(_, middle), Point(_, a), Point(_, b)]) => {
                builder.add_similarity(middle, [a, b], HALF_SCALE)
            }
            _ => return None,
        }
        builder.mark_lines(operands, LineEffect::ConstrainsDirection);
        Some(())
    }

    /// A point on a spline captures its curve parameter.
    fn capture_values(model: &Model, constraint: &Constraint) -> CapturedValues {
        if constraint.kind == Kind::Coincident
            && let Some([Point(_, point), GeneralCurve(id)]) = Operand::create_sorted_pair(model, &constraint.on)
            && is_spline(model, id)
            && let Some(spline) = SampledCurve::new(model, id)
        {
            return CapturedValues::from([spline.find_nearest_parameter(model.parameters.get_point(point))]);
        }
        CapturedValues::new()
    }
}
