//! The distance mate: the features are parallel, and `v` apart.
//!
//! With `d` the vector between the origins, `d · z = v` from a plane, `‖d − (d · z) z‖ = v` from an axis, and `‖d‖ = v`
//! from a point. An unsigned distance of zero has the conditions of a coincident mate. A range bounds the same measure.

use crate::model::mate::condition::TargetValue;
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{FeatureClass, LoweredMate, MateOperands};
use crate::model::mate::operand::Extent;
use crate::model::validation_error::{ValidationError, require};

/// The data of a distance mate.
#[derive(Clone, Debug, PartialEq)]
pub struct DistanceMate {
    /// The distance. From a plane it is signed along the normal, which is a's if both features are planes.
    pub extent: Extent,
}

impl MateDefinition for DistanceMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let pair = operands.to_pair();
        let is_signed = pair.reference.class == FeatureClass::Plane;
        require(is_signed || self.extent.bounds()[0] >= 0.0, "only a distance from a plane can be negative")?;
        Ok(pair.lower_offset(match self.extent {
            Extent::Between(bounds) if is_signed => TargetValue::Between(bounds),
            Extent::Exactly(0.0) if !is_signed => TargetValue::ZERO,
            extent => TargetValue::for_unsigned_measure(extent, f64::INFINITY, 0.0, 1.0),
        }))
    }

    fn extent(&self) -> Option<Extent> {
        Some(self.extent)
    }

    fn extent_mut(&mut self) -> Option<&mut Extent> {
        Some(&mut self.extent)
    }
}
