//! The concentric mate between two axes: `z' = ±z` and `d · x = d · y = 0`, with `d` the vector between the origins.

use crate::model::mate::condition::TargetValue;
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{FeatureClass, LoweredMate, MateOperands};
use crate::model::validation_error::ValidationError;

pub struct ConcentricMate;

impl MateDefinition for ConcentricMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let pair = operands.to_pair();
        pair.require([pair.reference.class, pair.measured.class] == [FeatureClass::Axis; 2], "two axes")?;
        Ok(pair.lower_offset(TargetValue::ZERO))
    }
}
