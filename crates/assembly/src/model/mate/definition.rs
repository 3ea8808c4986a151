//! The interface that each kind of mate implements.

use crate::model::feature::{Feature, Source};
use crate::model::mate::lowering::{LoweredMate, MateOperands};
use crate::model::mate::operand::{Extent, MateEnd};
use crate::model::validation_error::ValidationError;

/// The validation and the conditions of one kind of mate. The provided methods expose operands of the kind's own, so
/// that the model can resolve, copy and drive them.
pub trait MateDefinition {
    /// Validates the kind's data against `operands`, and returns the conditions.
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError>;

    /// Returns the ends in addition to a and b.
    fn extra_ends(&self) -> &[MateEnd] {
        &[]
    }

    /// Returns [`Self::extra_ends`] for modification.
    fn extra_ends_mut(&mut self) -> &mut [MateEnd] {
        &mut []
    }

    /// Returns a further feature on the instance of a, and one on the instance of b.
    fn second_features(&self) -> [Option<&Source<Feature>>; 2] {
        [None; 2]
    }

    /// Returns the value that a drive can set, or its range.
    fn extent(&self) -> Option<Extent> {
        None
    }

    /// Returns [`Self::extent`] for modification.
    fn extent_mut(&mut self) -> Option<&mut Extent> {
        None
    }

    /// Returns whether [`Self::extent`] is an angle. Otherwise it is a length.
    fn has_angular_extent(&self) -> bool {
        false
    }
}
