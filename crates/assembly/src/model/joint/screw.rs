//! The screw (helical) joint: `motion = Tz(pitch · angle / 2π) · Rz(angle)`.

use std::f64::consts::TAU;

use mateline_base::limits::check_finite;

use crate::model::joint::definition::{JointDefinition, Steps};
use crate::model::joint::motion::Step;
use crate::model::validation_error::ValidationError;
use crate::model::value::Value;

/// The parameters of a screw joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScrewJoint {
    /// The advance in one revolution. It is negative for a left-hand thread.
    pub pitch: f64,
}

impl JointDefinition for ScrewJoint {
    fn free_values(&self) -> &'static [Value] {
        &[Value::Angle]
    }

    fn validate(&self) -> Result<(), ValidationError> {
        check_finite("pitch", self.pitch)?;
        Ok(())
    }

    fn build_steps(&self) -> Steps {
        let advance = Step { value: Value::Angle, rate: self.pitch / TAU, ..Step::new(Value::Offset) };
        Steps::from([advance, Step::new(Value::Angle)])
    }
}
