//! Angular dimensions of lines and splines, modulo 2π.
//!
//! ```text
//! angle                     s ∠(u, v) = value
//! start_angle, end_angle    θ = value, for an end angle θ of an open spline
//! ```

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, GeneralCurve, Line};
use crate::measure::Measure;
use crate::model::{Constraint, Kind, OwnParameters, ShapeDefinition};

pub struct Angle;

impl ConstraintFamily for Angle {
    fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()> {
        let model = builder.model;
        match (constraint.kind, operands) {
            (Kind::Angle, [Line(a), Line(b)]) => {
                builder.add_sided(Measure::LineAngle, &[&a.arguments(), &b.arguments()])
            }
            (Kind::StartAngle | Kind::EndAngle, &[GeneralCurve(id)])
                if model.entities[id].shape.own_parameters() == OwnParameters::EndAngles =>
            {
                let angle = model.get_first_parameter(id) + u32::from(constraint.kind == Kind::EndAngle);
                builder.add(Measure::Angle, &[&[angle]]);
            }
            _ => return None,
        }
        builder.mark_lines(operands, LineEffect::ConstrainsDirection);
        Some(())
    }
}
