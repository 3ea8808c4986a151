//! Oriented planes in space.

use mateline_base::ValueError;

use crate::axis::Axis;
use crate::pose::Pose;
use crate::tolerances::{IN_PLANE_TOLERANCE, PARALLEL_TOLERANCE};
use crate::vector::{Direction, Point, try_direction, try_point};

/// An unbounded, oriented plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// A point in the plane.
    pub origin: Point,
    /// The normal.
    pub direction: Direction,
    /// A direction in the plane, for frames that are built on it.
    pub x: Option<Direction>,
}

impl Plane {
    /// Creates a validated plane. `x` is projected into it.
    pub fn new(origin: [f64; 3], normal: [f64; 3], x: Option<[f64; 3]>) -> Result<Self, ValueError> {
        let normal = try_direction("plane's direction", normal)?;
        let project = |x| {
            let x = try_direction("plane's x", x)?;
            let normal_component = x.dot(&normal);
            if normal_component.abs() <= IN_PLANE_TOLERANCE {
                return Ok(x);
            }
            Direction::try_new(*x - *normal * normal_component, PARALLEL_TOLERANCE)
                .ok_or_else(|| ValueError::Invalid("the plane's x lies along its direction".into()))
        };
        Ok(Self { origin: try_point("plane's origin", origin)?, direction: normal, x: x.map(project).transpose()? })
    }

    /// Returns this plane in the frame that `pose` maps to.
    pub fn transformed(&self, pose: &Pose) -> Self {
        Self { origin: pose * self.origin, direction: pose * self.direction, x: self.x.map(|x| pose * x) }
    }

    /// Returns the intersection with `axis`, or `None` if the axis is parallel to the plane.
    pub fn intersect_axis(&self, axis: &Axis) -> Option<Point> {
        let cosine = axis.direction.dot(&self.direction);
        let height = (self.origin - axis.origin).dot(&self.direction);
        (cosine.abs() > PARALLEL_TOLERANCE).then(|| axis.origin + *axis.direction * (height / cosine))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_intersects_a_plane_unless_parallel() {
        let plane = Plane::new([0.0, 0.0, 2.0], [0.0, 0.0, 1.0], None).unwrap();
        let oblique = Axis::new([0.0; 3], [1.0, 0.0, 1.0]).unwrap();
        approx::assert_relative_eq!(plane.intersect_axis(&oblique).unwrap(), Point::new(2.0, 0.0, 2.0));
        assert_eq!(plane.intersect_axis(&Axis::new([0.0; 3], [1.0, 0.0, 0.0]).unwrap()), None);
    }
}
