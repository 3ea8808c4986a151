//! The pin-in-slot joint: `motion = T(slide · (cos d, sin d, 0)) · Rz(angle)`, where `d` is the slot's direction.

use mateline_base::limits::check_finite;
use mateline_geom::{Direction, Vector};

use crate::model::joint::definition::{JointDefinition, Steps};
use crate::model::joint::motion::Step;
use crate::model::validation_error::ValidationError;
use crate::model::value::Value;

/// The parameters of a pin-in-slot joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PinSlotJoint {
    /// The angle from the frame's x to the slot.
    pub slot_direction: f64,
}

impl JointDefinition for PinSlotJoint {
    fn free_values(&self) -> &'static [Value] {
        &[Value::Slide, Value::Angle]
    }

    fn validate(&self) -> Result<(), ValidationError> {
        check_finite("slot's direction", self.slot_direction)?;
        Ok(())
    }

    fn build_steps(&self) -> Steps {
        let axis = Direction::new_unchecked(Vector::new(self.slot_direction.cos(), self.slot_direction.sin(), 0.0));
        Steps::from([Step { axis, ..Step::new(Value::Slide) }, Step::new(Value::Angle)])
    }
}
