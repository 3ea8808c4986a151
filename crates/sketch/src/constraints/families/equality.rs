//! Equal lengths and radii.
//!
//! ```text
//! lines      |u| − |v| = 0
//! circles    r₁ = r₂
//! ```

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, Circle, Line};
use crate::measure::Measure;
use crate::model::Constraint;

pub struct Equality;

impl ConstraintFamily for Equality {
    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        match operands {
            [Line(a), Line(b)] => builder.add(Measure::LengthDifference, &[&a.arguments(), &b.arguments()]),
            [Circle(a), Circle(b)] => builder.add_equality(a.radius, b.radius),
            _ => return None,
        }
        builder.mark_lines(operands, LineEffect::ReadsDirection);
        Some(())
    }
}
