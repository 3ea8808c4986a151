//! Symmetry about a mirror line `M` with the direction `m`.
//!
//! ```text
//! points     d(M, (P + Q) / 2) = 0 and (Q − P) · m / |m| = 0
//! circles    the centres are symmetric, and r₁ = r₂
//! lines      d(L₁, P′) = 0 for the reflection P′ of each end of L₂
//! ```

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, Circle, Line, Point};
use crate::index::{PointIndex, xy};
use crate::measure::Measure;
use crate::model::Constraint;

pub struct Symmetry;

impl ConstraintFamily for Symmetry {
    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        match *operands {
            [Point(_, a), Point(_, b), Line(mirror)] | [Line(mirror), Point(_, a), Point(_, b)] => {
                add_symmetric_points(builder, [a, b], &mirror.arguments());
            }
            [Circle(a), Circle(b), Line(mirror)] | [Line(mirror), Circle(a), Circle(b)] => {
                add_symmetric_points(builder, [a.center, b.center], &mirror.arguments());
                builder.add_equality(a.radius, b.radius);
            }
            [Line(a), Line(b), Line(mirror)] => {
                for end in [b.start, b.end] {
                    builder.add(Measure::ReflectedPointLineDistance, &[&a.arguments(), &mirror.arguments(), &xy(end)]);
                }
            }
            _ => return None,
        }
        builder.mark_lines(operands, LineEffect::ConstrainsDirection);
        Some(())
    }
}

fn add_symmetric_points(builder: &mut EquationBuilder, [a, b]: [PointIndex; 2], mirror: &[u32; 4]) {
    builder.add(Measure::MidpointLineDistance, &[mirror, &xy(a), &xy(b)]);
    builder.add(Measure::ProjectedDistance, &[mirror, &xy(a), &xy(b)]);
}
