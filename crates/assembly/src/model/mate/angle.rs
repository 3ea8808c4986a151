//! The angle mate: `∠(z, z') = v` for two axes or two planes, and `∠(z, ±z') = π/2 − v` for a plane and an axis.
//!
//! The angle has no gradient where the directions are parallel, so there the condition is `z' = ±z`.

use std::f64::consts::{FRAC_PI_2, PI};

use crate::model::mate::condition::{Condition, Measure, TargetValue};
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{LoweredMate, MateOperands};
use crate::model::mate::operand::{Align, Extent};
use crate::model::validation_error::{ValidationError, require};

/// The data of an angle mate.
#[derive(Clone, Debug, PartialEq)]
pub struct AngleMate {
    /// The angle: from 0 to π between two directions, and from 0 to π/2 between an axis and a plane.
    pub extent: Extent,
}

impl MateDefinition for AngleMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let pair = operands.to_pair();
        pair.require_directions()?;
        let [lower, upper] = self.extent.bounds();
        let parallel = Condition::equal(Measure::Parallelism, 0.0);
        let build_angle_condition = |constant, factor| Condition {
            measure: Measure::Angle,
            target: TargetValue::for_unsigned_measure(self.extent, PI, constant, factor),
        };
        if pair.has_like_directions() {
            require(lower >= 0.0 && upper <= PI, "an angle between directions must be from 0 to 180 degrees")?;
            Ok(match self.extent {
                Extent::Exactly(0.0) => pair.lower([parallel], None),
                // The value determines the sense, so the mate stores no alignment.
                Extent::Exactly(PI) => LoweredMate { align: None, ..pair.lower([parallel], Some(Align::Opposed)) },
                _ => pair.lower([build_angle_condition(0.0, 1.0)], None),
            })
        } else {
            require(lower >= 0.0 && upper <= FRAC_PI_2, "an angle to a plane must be from 0 to 90 degrees")?;
            let is_normal = self.extent == Extent::Exactly(FRAC_PI_2);
            let condition = if is_normal { parallel } else { build_angle_condition(FRAC_PI_2, -1.0) };
            Ok(pair.lower([condition], Some(pair.select_alignment())))
        }
    }

    fn extent(&self) -> Option<Extent> {
        Some(self.extent)
    }

    fn extent_mut(&mut self) -> Option<&mut Extent> {
        Some(&mut self.extent)
    }

    fn has_angular_extent(&self) -> bool {
        true
    }
}
