//! The perpendicular mate: `∠(z, z') = π/2` for two axes or two planes, and `z' = ±z` for a plane and an axis.

use std::f64::consts::FRAC_PI_2;

use crate::model::mate::condition::{Condition, Measure};
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{LoweredMate, MateOperands};
use crate::model::validation_error::ValidationError;

pub struct PerpendicularMate;

impl MateDefinition for PerpendicularMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let pair = operands.to_pair();
        pair.require_directions()?;
        Ok(if pair.has_like_directions() {
            pair.lower([Condition::equal(Measure::Angle, FRAC_PI_2)], None)
        } else {
            pair.lower([Condition::equal(Measure::Parallelism, 0.0)], Some(pair.select_alignment()))
        })
    }
}
