//! The joints without parameters. Each coordinate translates along, or rotates about, one axis of the joint's frame.

use crate::model::joint::definition::JointDefinition;
use crate::model::value::Value::{self, Angle, Dx, Dy, Offset, TiltX, TiltY};

/// A joint that is defined by its lists of coordinates.
pub struct BasicJoint {
    free_values: &'static [Value],
    values: &'static [Value],
}

pub const RIGID: BasicJoint = BasicJoint::axial(&[]);
pub const REVOLUTE: BasicJoint = BasicJoint::axial(&[Angle]);
pub const SLIDER: BasicJoint = BasicJoint::axial(&[Offset]);
pub const CYLINDRICAL: BasicJoint = BasicJoint::axial(&[Angle, Offset]);
pub const PLANAR: BasicJoint = BasicJoint::without_constants(&[Dx, Dy, Angle]);
pub const BALL: BasicJoint = BasicJoint::without_constants(&[TiltX, TiltY, Angle]);
pub const UNIVERSAL: BasicJoint = BasicJoint::without_constants(&[TiltX, TiltY]);
pub const FREE: BasicJoint = BasicJoint::without_constants(&[Dx, Dy, Offset, TiltX, TiltY, Angle]);

impl BasicJoint {
    /// Creates the joint `Tz(offset) · Rz(angle)`, in which only `free_values` can change.
    const fn axial(free_values: &'static [Value]) -> Self {
        Self { free_values, values: &[Offset, Angle] }
    }

    const fn without_constants(values: &'static [Value]) -> Self {
        Self { free_values: values, values }
    }
}

impl JointDefinition for BasicJoint {
    fn free_values(&self) -> &'static [Value] {
        self.free_values
    }

    fn values(&self) -> &'static [Value] {
        self.values
    }
}
