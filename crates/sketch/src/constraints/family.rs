//! The interface of a family of constraints.

use smallvec::SmallVec;

use super::builder::EquationBuilder;
use super::operand::Operand;
use crate::model::{Constraint, Kind, Model};

/// What a constraint reads from the geometry when it is added, and then stores in the parameter vector.
pub type CapturedValues = SmallVec<f64, 4>;

/// One or more kinds of constraint with related equations.
pub trait ConstraintFamily {
    /// Whether exactly two operands are put in [canonical order](Operand::sort_pair).
    const SORTS_OPERANDS: bool = true;

    /// Whether the equations read [`EquationBuilder::coincidences`], which is otherwise not built.
    const USES_COINCIDENCES: bool = false;

    /// Adds the equations of `constraint`. Returns `None` if its kind does not apply to `operands`.
    fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()>;

    /// Returns the values that `constraint` captures from the present geometry. Its operands may not suit its kind.
    fn capture_values(_model: &Model, _constraint: &Constraint) -> CapturedValues {
        CapturedValues::new()
    }

    /// Returns whether the equations for `old_value` differ from those for `new_value` only in their target.
    fn keeps_equations(_kind: Kind, _old_value: f64, _new_value: f64) -> bool {
        true
    }
}
