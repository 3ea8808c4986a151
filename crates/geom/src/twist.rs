//! Velocities of rigid bodies.

use crate::vector::Vector;

/// The linear and angular velocity of a rigid body, in world axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Twist {
    /// The velocity of the body's origin.
    pub linear: Vector,
    /// The angular velocity, in radians.
    pub angular: Vector,
}
