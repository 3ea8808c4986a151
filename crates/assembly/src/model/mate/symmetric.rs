//! The symmetric mate: b coincides with the reflection of a in a plane.
//!
//! With the plane's origin `m` and normal `n`, a point `p` reflects to `p − 2 ((p − m) · n) n`.

use std::slice;

use crate::model::mate::condition::TargetValue;
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{FeatureClass, FeatureFrame, LoweredMate, MateOperands};
use crate::model::mate::operand::MateEnd;
use crate::model::validation_error::{ValidationError, require};

/// The data of a symmetric mate.
#[derive(Clone, Debug, PartialEq)]
pub struct SymmetricMate {
    /// The plane of symmetry, on any instance.
    pub mirror: Box<MateEnd>,
}

impl MateDefinition for SymmetricMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let mut pair = operands.to_pair();
        pair.require(
            pair.reference.class == pair.measured.class,
            "two points, two axes or two planes, and a plane as the mirror",
        )?;
        let mirror = FeatureFrame::new(operands.extra_ends[0]);
        require(mirror.class == FeatureClass::Plane, "the mirror must be a plane")?;
        pair.mirror = Some(mirror);
        Ok(pair.lower_offset(TargetValue::ZERO))
    }

    fn extra_ends(&self) -> &[MateEnd] {
        slice::from_ref(&self.mirror)
    }

    fn extra_ends_mut(&mut self) -> &mut [MateEnd] {
        slice::from_mut(&mut self.mirror)
    }
}
