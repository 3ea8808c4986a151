//! The registry of the kinds of joint.

use strum::EnumCount;

use crate::model::joint::basic;
use crate::model::joint::definition::JointDefinition;
pub use crate::model::joint::pin_slot::PinSlotJoint;
pub use crate::model::joint::screw::ScrewJoint;
use crate::model::value::Value;

/// The relative motion of the two ends of a joint, with the parameters of that kind.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumCount, strum::EnumDiscriminants)]
#[strum_discriminants(
    name(JointType),
    doc = "A [`JointKind`] without its parameters. It converts to its name in documents.",
    derive(strum::IntoStaticStr, strum::VariantArray),
    strum(serialize_all = "snake_case")
)]
pub enum JointKind {
    /// `Tz(offset) Rz(angle)`, both constant.
    Rigid,
    /// `Tz(offset) Rz(angle)`, with a free angle.
    Revolute,
    /// A prismatic joint: `Tz(offset) Rz(angle)`, with a free offset.
    Slider,
    /// `Tz(offset) Rz(angle)`.
    Cylindrical,
    /// `T(dx, dy, 0) Rz(angle)`.
    Planar,
    /// A spherical joint: `Rx(tilt_x) Ry(tilt_y) Rz(angle)`.
    Ball,
    /// `T(slide · (cos d, sin d, 0)) Rz(angle)`, where `d` is the slot's direction.
    PinSlot(PinSlotJoint),
    /// `Rx(tilt_x) Ry(tilt_y)`.
    Universal,
    /// `Tz(pitch · angle / 2π) Rz(angle)`.
    Screw(ScrewJoint),
    /// `T(dx, dy, offset) Rx(tilt_x) Ry(tilt_y) Rz(angle)`.
    Free,
}

impl JointKind {
    /// Every kind, with parameters of zero.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Rigid,
        Self::Revolute,
        Self::Slider,
        Self::Cylindrical,
        Self::Planar,
        Self::Ball,
        Self::PinSlot(PinSlotJoint { slot_direction: 0.0 }),
        Self::Universal,
        Self::Screw(ScrewJoint { pitch: 0.0 }),
        Self::Free,
    ];

    #[inline]
    pub(super) fn definition(&self) -> &dyn JointDefinition {
        match self {
            Self::Rigid => &basic::RIGID,
            Self::Revolute => &basic::REVOLUTE,
            Self::Slider => &basic::SLIDER,
            Self::Cylindrical => &basic::CYLINDRICAL,
            Self::Planar => &basic::PLANAR,
            Self::Ball => &basic::BALL,
            Self::PinSlot(joint) => joint,
            Self::Universal => &basic::UNIVERSAL,
            Self::Screw(joint) => joint,
            Self::Free => &basic::FREE,
        }
    }

    /// Returns the name in documents.
    pub fn name(self) -> &'static str {
        JointType::from(self).into()
    }

    /// Returns the coordinates that can change. The first is the default target of a drive.
    pub fn free_values(self) -> &'static [Value] {
        self.definition().free_values()
    }

    /// Returns all coordinates, including constants, in the order in which they apply.
    pub fn values(self) -> &'static [Value] {
        self.definition().values()
    }
}
