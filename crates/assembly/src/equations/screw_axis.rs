//! Screw axes, which are the columns of a geometric Jacobian, and arithmetic on twists.

use mateline_geom::{Pose, Twist, Vector};

use crate::model::joint::Motion;

/// The motion for one unit of a coordinate: a translation by `direction`, or a rotation by it about `point`.
#[derive(Clone, Copy, Debug)]
pub struct ScrewAxis {
    pub is_rotation: bool,
    pub direction: Vector,
    pub point: Vector,
}

impl ScrewAxis {
    /// Returns the twist of a frame at `origin`.
    #[inline]
    pub fn twist_at(&self, origin: &Vector) -> Twist {
        if self.is_rotation {
            Twist { linear: self.direction.cross(&(origin - self.point)), angular: self.direction }
        } else {
            Twist { linear: self.direction, angular: Vector::zeros() }
        }
    }
}

/// Returns the screw axis of each step of `motion`, with its end a at `pose_a`. `get_coordinate` maps the index of a
/// step to its coordinate.
#[inline]
pub fn compute_screw_axes<'a, F: Fn(usize) -> f64>(
    motion: &'a Motion,
    pose_a: &Pose,
    get_coordinate: F,
) -> impl Iterator<Item = ScrewAxis> + use<'a, F> {
    let mut frame = pose_a * motion.before;
    motion.steps.iter().enumerate().map(
        #[inline(always)]
        move |(index, step)| {
            if let Some(previous) = index.checked_sub(1) {
                motion.steps[previous].apply(&mut frame, get_coordinate(previous));
            }
            let direction = frame.rotation * *step.axis * step.rate;
            ScrewAxis { is_rotation: step.is_rotation, direction, point: frame.translation.vector }
        },
    )
}

/// Returns the same rigid motion as `twist`, at a point that is `offset` further.
pub fn shift_twist(twist: &Twist, offset: &Vector) -> Twist {
    Twist { linear: twist.linear + twist.angular.cross(offset), angular: twist.angular }
}

/// Returns `twist + factor · other`.
pub fn add_scaled_twist(twist: &Twist, factor: f64, other: &Twist) -> Twist {
    Twist { linear: twist.linear + other.linear * factor, angular: twist.angular + other.angular * factor }
}
