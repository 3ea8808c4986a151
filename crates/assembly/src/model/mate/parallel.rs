//! The parallel mate: `z' = ±z` for two axes or two planes, and `∠(z, z') = π/2` for a plane and an axis.

use crate::model::mate::condition::Measure;
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{LoweredMate, MateOperands};
use crate::model::validation_error::ValidationError;

pub struct ParallelMate;

impl MateDefinition for ParallelMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let pair = operands.to_pair();
        pair.require_directions()?;
        Ok(pair.lower(pair.build_parallel_condition(Measure::Parallelism), pair.select_parallel_alignment()))
    }
}
