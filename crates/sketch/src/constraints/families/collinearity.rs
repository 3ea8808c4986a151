//! Collinear lines.
//!
//! ```text
//! d(L₁, P) = 0 for each end P of L₂
//! ```
//!
//! If exactly one of those ends coincides with an end of `L₁`, its equation is omitted, since it would be redundant.

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, Line};
use crate::index::xy;
use crate::measure::Measure;
use crate::model::Constraint;

pub struct Collinearity;

impl ConstraintFamily for Collinearity {
    const USES_COINCIDENCES: bool = true;

    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        let [Line(a), Line(b)] = operands else { return None };
        let ends = [b.start, b.end];
        let coincidences = &mut builder.coincidences;
        let are_joined =
            ends.map(|end| coincidences.are_coincident(end, a.start) || coincidences.are_coincident(end, a.end));
        for (end, is_joined) in ends.into_iter().zip(are_joined) {
            if !is_joined || are_joined == [true; 2] {
                builder.add(Measure::SignedPointLineDistance, &[&a.arguments(), &xy(end)]);
            }
        }
        builder.mark_lines(operands, LineEffect::ConstrainsDirection);
        Some(())
    }
}
