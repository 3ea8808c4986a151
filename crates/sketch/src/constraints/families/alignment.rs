//! Constraints on the directions `u` and `v` of lines, with the side `s`.
//!
//! ```text
//! horizontal, vertical    y₁ = y₂, or x₁ = x₂; on a line that is not substituted, its angle to the axis is zero
//! parallel                ∠(s u, v) = 0
//! perpendicular           ∠(s u⊥, v) = 0
//! ```

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, Line, Point};
use crate::equation::TargetValue;
use crate::measure::Measure;
use crate::model::{Constraint, Kind};
use crate::vector::Axis;

pub struct Alignment;

impl ConstraintFamily for Alignment {
    fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()> {
        let constant_axis = if constraint.kind == Kind::Horizontal { Axis::Y } else { Axis::X };
        match (constraint.kind, operands) {
            (Kind::Horizontal | Kind::Vertical, &[Point(_, a), Point(_, b)]) => {
                builder.add_equality(a + constant_axis as u32, b + constant_axis as u32);
            }
            (Kind::Horizontal | Kind::Vertical, [Line(line)]) => {
                let measure = Measure::AxisAlignmentError(constant_axis);
                builder.add_with_target(measure, 1.0, TargetValue::EqualParameters, &[&line.arguments()]);
            }
            (Kind::Parallel, [Line(a), Line(b)]) => {
                builder.add_sided(Measure::ParallelismError, &[&a.arguments(), &b.arguments()]);
            }
            (Kind::Perpendicular, [Line(a), Line(b)]) => {
                builder.add_sided(Measure::PerpendicularityError, &[&a.arguments(), &b.arguments()]);
            }
            _ => return None,
        }
        builder.mark_lines(operands, LineEffect::ConstrainsDirection);
        Some(())
    }
}
