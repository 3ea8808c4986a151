//! Distance dimensions, with the side `s`.
//!
//! ```text
//! two points, or a line     |Q − P| = value; for the value 0, P = Q
//! point or line, line       s d(L, P) = value, where P is the start of a second line
//! point, circle             s (|P − C| − r) = value
//! line, circle              s d(L, C) − r = value
//! two circles               |C₂ − C₁| − r₁ − r₂ = value, or for s = −1, |r₁ − r₂| − |C₂ − C₁| = value
//! horizontal, vertical      s (x₂ − x₁) = value, or s (y₂ − y₁) = value
//! ```

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, Circle, Line, Point};
use crate::equation::TargetValue;
use crate::index::{PointIndex, xy};
use crate::measure::Measure;
use crate::model::{Constraint, Kind};

pub struct Distance;

impl ConstraintFamily for Distance {
    fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()> {
        match (constraint.kind, operands) {
            (kind, &[Point(_, start), Point(_, end)]) => add_point_distance(builder, kind, start, end),
            (kind, [Line(line)]) => add_point_distance(builder, kind, line.start, line.end),
            (Kind::Distance, &[Point(_, point), Line(line)]) => {
                builder.add_sided(Measure::SignedPointLineDistance, &[&line.arguments(), &xy(point)]);
            }
            (Kind::Distance, [Line(a), Line(b)]) => {
                builder.add_sided(Measure::SignedPointLineDistance, &[&a.arguments(), &xy(b.start)]);
            }
            (Kind::Distance, &[Point(_, point), Circle(circle)]) => {
                builder.add_sided(Measure::PointCircleDistance, &[&xy(point), &circle.arguments()]);
            }
            (Kind::Distance, [Line(line), Circle(circle)]) => {
                builder.add_sided(Measure::LineCircleDistance, &[&line.arguments(), &circle.arguments()]);
            }
            (Kind::Distance, [Circle(a), Circle(b)]) => {
                builder.add_sided(Measure::CircleCircleDistance, &[&a.arguments(), &b.arguments()]);
            }
            _ => return None,
        }
        let effect = match (operands, &builder.target) {
            ([_, _], _) => LineEffect::ConstrainsDirection,
            (_, TargetValue::Value(_)) => LineEffect::ConstrainsLength,
            _ => LineEffect::ReadsDirection,
        };
        builder.mark_lines(operands, effect);
        Some(())
    }

    /// A distance of zero is a coincidence.
    fn keeps_equations(kind: Kind, old_value: f64, new_value: f64) -> bool {
        kind != Kind::Distance || (old_value != 0.0 && new_value != 0.0)
    }
}

#[inline]
fn add_point_distance(builder: &mut EquationBuilder, kind: Kind, start: PointIndex, end: PointIndex) {
    match kind {
        Kind::HorizontalDistance => builder.add_sided(Measure::Difference, &[&[start, end]]),
        Kind::VerticalDistance => builder.add_sided(Measure::Difference, &[&[start + 1, end + 1]]),
        _ if matches!(builder.target, TargetValue::Value(0.0)) => builder.add_coincidence(start, end),
        _ => builder.add(Measure::Distance, &[&xy(start), &xy(end)]),
    }
}
