//! The `<origin>` element: a pose as a position with roll, pitch and yaw angles.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use mateline_base::limits::check_finite;
use mateline_geom::{Pose, Rotation, Unit, pose};
use mateline_io::text::ParseError;
use mateline_io::xml::Element;

use super::xml_writer::ElementBuilder;
use crate::tolerances::{GIMBAL_LOCK_TOLERANCE, URDF_SNAP_TOLERANCE};

/// Returns the pose in the `<origin>` child of `parent`, or the identity if there is none.
pub(super) fn parse_origin(parent: Element) -> Result<Pose, ParseError> {
    let Some(origin) = parent.child("origin") else { return Ok(Pose::identity()) };
    let to_parse_error = |error| origin.make_validation_error(error);
    let quaternion = match (origin.parse_floats("rpy")?, origin.parse_floats("quat_xyzw")?) {
        (Some(_), Some(_)) => return Err(origin.make_error("has both rpy and quat_xyzw")),
        (None, Some([x, y, z, w])) => [w, x, y, z],
        (angles, None) => {
            let [roll, pitch, yaw] =
                angles.unwrap_or_default().map(|angle| check_finite("angle", angle).map_err(to_parse_error));
            let rotation = Rotation::from_euler_angles(roll?, pitch?, yaw?);
            [rotation.w, rotation.i, rotation.j, rotation.k]
        }
    };
    pose::from_parts(origin.parse_floats("xyz")?.unwrap_or_default(), quaternion).map_err(to_parse_error)
}

/// Returns the element for `pose`, whose lengths are in `unit`, or `None` for the identity.
pub(super) fn write_origin(pose: &Pose, unit: Unit) -> Option<ElementBuilder> {
    let position = pose.translation.vector.map(|length| unit.convert(length, Unit::Metre));
    let angles = to_roll_pitch_yaw(&pose.rotation).map(snap_to_round_value);
    let is_identity = position.iter().chain(&angles).all(|&value| value == 0.0);
    (!is_identity)
        .then(|| ElementBuilder::new("origin").with_floats("xyz", position.as_slice()).with_floats("rpy", &angles))
}

/// Returns a multiple of π/2 or of 1e-12 if `value`, an angle or a component of an axis, is within rounding of one.
pub(super) fn snap_to_round_value(value: f64) -> f64 {
    let candidates = [(value / FRAC_PI_2).round() * FRAC_PI_2, (value * 1e12).round() / 1e12];
    candidates.into_iter().find(|candidate| (candidate - value).abs() <= URDF_SNAP_TOLERANCE).unwrap_or(value)
}

/// Returns the angles for which `rotation` is Rz(yaw) Ry(pitch) Rx(roll).
///
/// (yaw + roll) / 2 and (yaw − roll) / 2 are computed directly from the quaternion. Near gimbal lock, one of them is
/// ill-conditioned in proportion to how little it affects the rotation, so the angles always reproduce it to rounding.
fn to_roll_pitch_yaw(rotation: &Rotation) -> [f64; 3] {
    let sign = 1f64.copysign(rotation.w);
    let [w, x, y, z] = [rotation.w, rotation.i, rotation.j, rotation.k].map(|component| sign * component);
    let sum_norm = (w - y).hypot(z + x);
    let half_sum = (z + x).atan2(w - y);
    let difference_norm = (w + y).hypot(z - x);
    let half_difference = (z - x).atan2(w + y);
    let wrap = |angle: f64| if angle.abs() > PI { angle - TAU.copysign(angle) } else { angle };
    if sum_norm <= GIMBAL_LOCK_TOLERANCE {
        [0.0, FRAC_PI_2, wrap(2.0 * half_difference)]
    } else if difference_norm <= GIMBAL_LOCK_TOLERANCE {
        [0.0, -FRAC_PI_2, wrap(2.0 * half_sum)]
    } else {
        let pitch = (2.0 * (w * y - x * z)).atan2(difference_norm * sum_norm);
        [wrap(half_sum - half_difference), pitch, wrap(half_sum + half_difference)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_angles_round_trip_at_and_near_gimbal_lock() {
        let mut rng = fastrand::Rng::with_seed(1);
        for lock_distance in [0.0, 1e-16, 1e-14, 1e-11, 1e-8, 1e-5, 0.1, 1.0, FRAC_PI_2, 2.5] {
            for _ in 0..200 {
                let [roll, yaw] = [(); 2].map(|()| (rng.f64() - 0.5) * 2.0 * TAU);
                let pitch = (FRAC_PI_2 - lock_distance) * if rng.bool() { 1.0 } else { -1.0 };
                let expected = Rotation::from_euler_angles(roll, pitch, yaw);
                let [roll, pitch, yaw] = to_roll_pitch_yaw(&expected);
                let error = (Rotation::from_euler_angles(roll, pitch, yaw).inverse() * expected).imag().norm();
                assert!(error < 2e-15, "the error is {error} at {lock_distance} from gimbal lock");
            }
        }
    }
}
