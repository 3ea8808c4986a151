//! The families of constraints, and the registry that maps each [`Kind`] to its family.
//!
//! Each file starts with its equations. `d(L, P)` is the distance from the line `L` to the point `P`, positive on the
//! left, `∠(u, v)` is the counter-clockwise angle from `u` to `v`, `R(α)` is a rotation, and `s` is the side.

mod alignment;
mod angle;
mod coincidence;
mod collinearity;
mod curvature;
mod distance;
mod equality;
mod fix;
mod offset;
mod pattern;
mod radial;
mod rigid;
mod symmetry;
mod tangency;

use super::builder::EquationBuilder;
use super::family::{CapturedValues, ConstraintFamily};
use super::operand::Operand;
use crate::model::{Constraint, Kind, Model};

/// Defines, for each item of [`ConstraintFamily`], a function that dispatches on the kind.
macro_rules! register_families {
    ($($kinds:pat => $family:ty,)*) => {
        pub fn sorts_operands(kind: Kind) -> bool {
            match kind { $($kinds => <$family>::SORTS_OPERANDS,)* }
        }

        pub fn uses_coincidences(kind: Kind) -> bool {
            match kind { $($kinds => <$family>::USES_COINCIDENCES,)* }
        }

        #[inline]
        pub fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()> {
            match constraint.kind { $($kinds => <$family>::add_equations(builder, constraint, operands),)* }
        }

        pub fn capture_values(model: &Model, constraint: &Constraint) -> CapturedValues {
            match constraint.kind { $($kinds => <$family>::capture_values(model, constraint),)* }
        }

        pub fn keeps_equations(kind: Kind, old_value: f64, new_value: f64) -> bool {
            match kind { $($kinds => <$family>::keeps_equations(kind, old_value, new_value),)* }
        }
    };
}

register_families! {
    Kind::Coincident | Kind::Concentric | Kind::Midpoint => coincidence::Coincidence,
    Kind::Horizontal | Kind::Vertical | Kind::Parallel | Kind::Perpendicular => alignment::Alignment,
    Kind::Collinear => collinearity::Collinearity,
    Kind::Equal => equality::Equality,
    Kind::Symmetric => symmetry::Symmetry,
    Kind::Tangent => tangency::Tangency,
    Kind::EqualCurvature => curvature::EqualCurvature,
    Kind::Distance | Kind::HorizontalDistance | Kind::VerticalDistance => distance::Distance,
    Kind::Angle | Kind::StartAngle | Kind::EndAngle => angle::Angle,
    Kind::Radius | Kind::Diameter | Kind::MinorRadius | Kind::Sweep | Kind::ArcLength => radial::Radial,
    Kind::Fix => fix::Fix,
    Kind::Rigid => rigid::Rigid,
    Kind::LinearPattern { .. } | Kind::CircularPattern { .. } => pattern::Pattern,
    Kind::Offset => offset::Offset,
}
