//! Dimensions of circles, arcs and ellipses. An arc runs from `A` to `B` about `C`.
//!
//! ```text
//! radius, minor_radius    r = value
//! diameter                2 r = value
//! sweep                   ∠(C − A, B − C) + π = value
//! arc_length              sweep × |A − C| = value
//! ```

use crate::constraints::builder::EquationBuilder;
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, Circle, GeneralCurve};
use crate::index::xy;
use crate::measure::Measure;
use crate::model::{Constraint, Kind};

pub struct Radial;

impl ConstraintFamily for Radial {
    fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()> {
        let model = builder.model;
        match (constraint.kind, operands) {
            (Kind::Radius, [Circle(circle)]) => builder.add(Measure::ScaledLength(1.0), &[&[circle.radius]]),
            (Kind::Diameter, [Circle(circle)]) => builder.add(Measure::ScaledLength(2.0), &[&[circle.radius]]),
            (Kind::MinorRadius, &[GeneralCurve(id)]) if model.entities[id].shape.has_radius() => {
                builder.add(Measure::ScaledLength(1.0), &[&[model.get_first_parameter(id)]]);
            }
            (Kind::Sweep | Kind::ArcLength, [Circle(arc)]) => {
                let [start, end] = arc.ends?;
                let measure = if constraint.kind == Kind::Sweep { Measure::SweepAngle } else { Measure::ArcLength };
                builder.add(measure, &[&xy(arc.center), &xy(start), &xy(end)]);
            }
            _ => return None,
        }
        Some(())
    }
}
