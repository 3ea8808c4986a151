//! Joints: a frame on each of two instances, and the motion between the frames.
//!
//! A kind of joint implements `JointDefinition`, and is registered in `kind.rs`.

mod basic;
mod definition;
mod item;
mod kind;
pub(crate) mod motion;
mod pin_slot;
mod screw;

pub use item::{Dynamics, Joint, JointEnd, JointId, JointValue};
pub use kind::*;
pub use motion::{Motion, Step};
