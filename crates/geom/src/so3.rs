//! The rotation group SO(3), as unit quaternions.

use nalgebra::Quaternion;

use crate::tolerances::{ANTIPARALLEL_TOLERANCE, MAX_SERIES_TANGENT};
use crate::vector::{Direction, Vector};

/// A rotation in space.
pub type Rotation = nalgebra::UnitQuaternion<f64>;

/// Returns `y.atan2(x)`, by its Taylor series where the angle is small. Most angular residuals are.
#[inline(always)]
pub fn fast_atan2(y: f64, x: f64) -> f64 {
    if y.abs() < MAX_SERIES_TANGENT * x {
        let tangent = y / x;
        tangent * (1.0 - tangent * tangent * (1.0 / 3.0 - tangent * tangent * 0.2))
    } else {
        y.atan2(x)
    }
}

/// The logarithm: returns the axis of `rotation` times its angle, which is at most π.
#[inline]
pub fn rotation_log(rotation: &Rotation) -> Vector {
    let axis = rotation.imag();
    let sine = axis.norm();
    if sine == 0.0 { axis } else { axis * (2.0 * fast_atan2(sine, rotation.w.abs()) / sine).copysign(rotation.w) }
}

/// A retraction: returns approximately `exp(step) · rotation`, without trigonometric calls.
///
/// The tangent of the half angle is its Padé approximant, which is exact to the fifth order. The clamps keep it finite
/// and monotonic near a step of π. An iterative solver corrects the remaining error.
#[inline]
pub fn retract_rotation(rotation: &Rotation, step: &Vector) -> Rotation {
    let angle_squared = step.norm_squared().min(10.0);
    let tangent = step * (0.5 * (1.0 - angle_squared / 60.0) / (1.0 - angle_squared / 10.0).max(1e-3));
    Rotation::new_normalize(Quaternion::from_parts(1.0, tangent) * **rotation)
}

/// Returns the rotation of minimum angle that takes the unit vector `from` to the unit vector `to`.
///
/// Between opposite vectors it rotates by π, about x if x is perpendicular to them.
pub fn shortest_arc_rotation(from: &Vector, to: &Vector) -> Rotation {
    let normal = from.cross(to);
    let cosine = from.dot(to);
    let sine = normal.norm();
    let axis = if sine > ANTIPARALLEL_TOLERANCE || (cosine > 0.0 && sine > 0.0) {
        normal
    } else if from.x.abs() < 0.9 {
        Vector::x()
    } else {
        Vector::y()
    };
    // Near π the rounding error of `normal` is large against its length, so it is projected perpendicular to `from`.
    Rotation::from_axis_angle(&Direction::new_normalize(axis - from * axis.dot(from)), sine.atan2(cosine))
}

#[cfg(test)]
mod tests {
    use proptest::array::uniform3;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_logarithm_inverts_the_exponential(components in uniform3(-1.8..1.8), exponent in -12..=0) {
            let expected = Vector::from(components) * 10_f64.powi(exponent);
            let actual = rotation_log(&Rotation::from_scaled_axis_eps(expected, 0.0));
            prop_assert!((actual - expected).norm() <= 1e-14 * expected.norm());
        }

        #[test]
        fn the_retraction_matches_the_exponential_to_fifth_order(components in uniform3(-0.5..0.5)) {
            let step = Vector::from(components);
            let error = (rotation_log(&retract_rotation(&Rotation::identity(), &step)) - step).norm();
            prop_assert!(error <= 1e-4 * step.norm().powi(7) + 1e-15);
        }

        #[test]
        fn the_shortest_arc_maps_from_to_to(from in uniform3(-1.0..1.0), offset in uniform3(-1.0..1.0), exponent in -17..=1) {
            let from = Vector::from(from).normalize();
            let to = (Vector::from(offset) * 10_f64.powi(exponent) - from).normalize();
            prop_assert!((shortest_arc_rotation(&from, &to) * from - to).norm() <= 1e-13);
        }
    }
}
