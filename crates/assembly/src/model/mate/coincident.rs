//! The coincident mate: one feature lies in the other.
//!
//! With `d` the vector between the origins, `d · z = 0` on a plane, `d · x = d · y = 0` on an axis, and `d = 0` at a
//! point. Two axes or two planes also have `z' = ±z`, and an axis in a plane has `z · z' = 0`.

use crate::model::mate::condition::TargetValue;
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{LoweredMate, MateOperands};
use crate::model::validation_error::ValidationError;

pub struct CoincidentMate;

impl MateDefinition for CoincidentMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        Ok(operands.to_pair().lower_offset(TargetValue::ZERO))
    }
}
