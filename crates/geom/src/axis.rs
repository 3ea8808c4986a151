//! Directed lines in space.

use mateline_base::ValueError;

use crate::pose::Pose;
use crate::vector::{Direction, Point, try_direction, try_point};

/// An unbounded, directed line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// A point on the line.
    pub origin: Point,
    /// The line's direction.
    pub direction: Direction,
}

impl Axis {
    /// Creates a validated axis.
    pub fn new(origin: [f64; 3], direction: [f64; 3]) -> Result<Self, ValueError> {
        Ok(Self {
            origin: try_point("axis's origin", origin)?,
            direction: try_direction("axis's direction", direction)?,
        })
    }

    /// Returns this axis in the frame that `pose` maps to.
    pub fn transformed(&self, pose: &Pose) -> Self {
        Self { origin: pose * self.origin, direction: pose * self.direction }
    }
}
