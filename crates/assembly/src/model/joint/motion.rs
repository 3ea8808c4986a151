//! A joint's motion as a product of elementary translations and rotations, and its inverse kinematics.

use std::f64::consts::PI;

use mateline_geom::{Direction, Pose, Rotation, Vector};
use nalgebra::Quaternion;
use smallvec::SmallVec;

use crate::model::value::Value::{self, Angle, Dx, Dy, Offset, Slide, TiltX, TiltY};
use crate::model::value::{Values, unwrap_angle};
use crate::tolerances::{GIMBAL_LOCK_TOLERANCE, SCREW_PHASE_TOLERANCE};

/// A translation along `axis`, or a rotation about it, by `rate` times a joint coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Step {
    /// Whether the step is a rotation. Otherwise it is a translation.
    pub is_rotation: bool,
    /// The axis, through the origin of the frame that the preceding steps produce.
    pub axis: Direction,
    /// The coordinate that moves the step.
    pub value: Value,
    /// The displacement for each unit of the coordinate. It is 1 except for the advance of a screw.
    pub rate: f64,
}

impl Step {
    /// Creates the step of `value` along or about its axis of the joint's frame.
    pub(crate) fn new(value: Value) -> Self {
        let axis = match value {
            Dx | Slide | TiltX => Vector::x_axis(),
            Dy | TiltY => Vector::y_axis(),
            Offset | Angle => Vector::z_axis(),
        };
        Self { is_rotation: value.is_angle(), axis, value, rate: 1.0 }
    }

    /// Returns whether the step is a translation that an angle moves.
    pub(crate) fn is_screw_advance(&self) -> bool {
        !self.is_rotation && self.value.is_angle()
    }

    /// Multiplies `pose` from the right by this step at the coordinate `value`.
    #[inline]
    pub fn apply(&self, pose: &mut Pose, value: f64) {
        if self.is_rotation {
            let (sine, cosine) = (0.5 * self.rate * value).sin_cos();
            pose.rotation *= Rotation::new_unchecked(Quaternion::from_parts(cosine, *self.axis * sine));
        } else {
            pose.translation.vector += pose.rotation * (*self.axis * (self.rate * value));
        }
    }
}

/// A joint as a product: `world(b) = world(a) · before · steps[0] · steps[1] · … · after`.
#[derive(Clone, Debug, PartialEq)]
pub struct Motion {
    /// The product of the frame on a, the flip and the constant steps.
    pub before: Pose,
    /// The steps of the free coordinates. All translations precede all rotations.
    pub steps: SmallVec<Step, 2>,
    /// The inverse of the frame on b.
    pub after: Pose,
}

impl Motion {
    fn rotation_count(&self) -> usize {
        self.steps.iter().filter(|step| step.is_rotation).count()
    }

    /// Returns whether the motion has three rotations.
    pub(crate) fn is_spherical(&self) -> bool {
        self.rotation_count() == 3
    }

    /// Returns `a_from_b` at the coordinates `values`.
    #[inline]
    pub fn pose(&self, values: &Values) -> Pose {
        self.compute_pose(|index| values[self.steps[index].value])
    }

    /// Returns `a_from_b`, where `get_coordinate` maps the index of a step to its coordinate.
    #[inline]
    pub(crate) fn compute_pose(&self, get_coordinate: impl Fn(usize) -> f64) -> Pose {
        let mut pose = self.before;
        for (index, step) in self.steps.iter().enumerate() {
            step.apply(&mut pose, get_coordinate(index));
        }
        pose * self.after
    }

    /// Returns the motion from b to a. Its rotations precede its translations, so [`Self::compute_coordinates`] does
    /// not apply to it.
    pub(crate) fn reversed(&self) -> Self {
        let steps = self.steps.iter().rev().map(|step| Step { rate: -step.rate, ..*step }).collect();
        Self { before: self.after.inverse(), steps, after: self.before.inverse() }
    }

    /// Returns the free coordinates whose pose is nearest to `a_from_b`. Among equivalent angles it selects those
    /// nearest to `reference`, which also supplies the constants.
    pub(crate) fn compute_coordinates(&self, a_from_b: &Pose, reference: &Values) -> Values {
        let product = self.before.inv_mul(a_from_b) * self.after.inverse();
        let mut values = *reference;
        match self.rotation_count() {
            0 => {}
            1 => values[Angle] = unwrap_angle(2.0 * product.rotation.k.atan2(product.rotation.w), reference[Angle]),
            2 => {
                let matrix = product.rotation.to_rotation_matrix();
                values[TiltX] = unwrap_angle(matrix[(2, 1)].atan2(matrix[(1, 1)]), reference[TiltX]);
                values[TiltY] = unwrap_angle(matrix[(0, 2)].atan2(matrix[(0, 0)]), reference[TiltY]);
            }
            _ => {
                let reference = [TiltX, TiltY, Angle].map(|value| reference[value]);
                [values[TiltX], values[TiltY], values[Angle]] = find_nearest_euler_xyz(&product.rotation, reference);
            }
        }
        for step in self.steps.iter().filter(|step| !step.is_rotation) {
            let distance = product.translation.vector.dot(&step.axis);
            if step.is_screw_advance() {
                let angle_from_advance = distance / step.rate;
                let angle = unwrap_angle(values[step.value], angle_from_advance);
                if (angle - angle_from_advance).abs() <= SCREW_PHASE_TOLERANCE {
                    values[step.value] = angle;
                }
            } else {
                values[step.value] = distance;
            }
        }
        values
    }
}

/// Rotates `frame` by π about its own x, which reverses its z.
pub(crate) fn flip_frame(frame: &mut Pose) {
    frame.rotation *= Rotation::new_unchecked(Quaternion::new(0.0, 1.0, 0.0, 0.0));
}

/// Returns the angles nearest to `reference` for which `Rx · Ry · Rz` equals `rotation`.
///
/// The half sum and the half difference of the outer angles come directly from the quaternion, so the result is
/// accurate near gimbal lock too.
pub(crate) fn find_nearest_euler_xyz(rotation: &Rotation, reference: [f64; 3]) -> [f64; 3] {
    let [x, y, z, w] = rotation.coords.into();
    let sum_norm = (w + y).hypot(x + z);
    let difference_norm = (w - y).hypot(x - z);
    let half_sum =
        if sum_norm > GIMBAL_LOCK_TOLERANCE { (x + z).atan2(w + y) } else { 0.5 * (reference[0] + reference[2]) };
    let half_difference = if difference_norm > GIMBAL_LOCK_TOLERANCE {
        (x - z).atan2(w - y)
    } else {
        0.5 * (reference[0] - reference[2])
    };
    let first =
        [half_sum + half_difference, 2.0 * sum_norm.atan2(difference_norm) - 0.5 * PI, half_sum - half_difference];
    let second = [first[0] + PI, PI - first[1], first[2] + PI];
    let [first, second] =
        [first, second].map(|angles| [0, 1, 2].map(|index| unwrap_angle(angles[index], reference[index])));
    let distance_squared = |angles: [f64; 3]| (Vector::from(angles) - Vector::from(reference)).norm_squared();
    if distance_squared(second) < distance_squared(first) { second } else { first }
}
