//! A joint step with precomputed coefficients.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;
use nalgebra::Quaternion;

use super::pose::{BroadcastPose, PackedPose, PrecomputedPose, PrecomputedQuaternion, PrecomputedRotatedVector};
use super::sin_cos::sin_cos;
use crate::joint_step::{AffineCoordinateMap, JointStep, StepKind};

/// The SIMD form of a [`JointStep`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct CompiledStep {
    origin: PrecomputedPose,
    /// The origin's quaternion q times the axis. A rotation by θ gives `q · cos(θ/2) + origin_times_axis · sin(θ/2)`.
    origin_times_axis: PrecomputedQuaternion,
    /// The axis times the displacement's rate, in the parent frame.
    pub unit_velocity: PrecomputedRotatedVector,
    pub kind: StepKind,
    pub displacement: AffineCoordinateMap,
}

impl CompiledStep {
    pub fn new(step: &JointStep) -> Self {
        let axis_in_parent = step.origin.rotation * *step.axis;
        // The offset of a prismatic step is a constant translation, so it is folded into the origin.
        let mut origin = step.origin;
        if step.kind == StepKind::Prismatic {
            origin.translation.vector += axis_in_parent * step.displacement.offset;
        }
        Self {
            origin: PrecomputedPose::new(&origin),
            origin_times_axis: PrecomputedQuaternion::new(&(*origin.rotation * Quaternion::from_imag(*step.axis))),
            unit_velocity: PrecomputedRotatedVector::new(&(axis_in_parent * step.displacement.rate)),
            kind: step.kind,
            displacement: step.displacement,
        }
    }

    /// Returns `parent · self` at `values`. `sine` and `cosine` are this step's entry of [`HalfAngles`].
    #[inline(always)]
    pub fn apply<S: Simd>(&self, parent: &BroadcastPose<S>, values: &[f64], [sine, cosine]: [f64; 2]) -> PackedPose<S> {
        let mut pose = self.origin.premultiply(parent);
        match self.kind {
            StepKind::Revolute => {
                pose.rotation = self.origin_times_axis.premultiply(parent).mul_add(sine, pose.rotation * cosine);
            }
            StepKind::Prismatic => {
                pose.position =
                    self.unit_velocity.rotate(parent).mul_add(values[self.displacement.index], pose.position);
            }
        }
        pose
    }
}

/// The sines and cosines of half the displacements of a chunk of steps.
pub(crate) struct HalfAngles {
    sines: [f64; Self::CHUNK_SIZE],
    cosines: [f64; Self::CHUNK_SIZE],
}

impl HalfAngles {
    /// The maximum number of steps in a chunk.
    pub const CHUNK_SIZE: usize = 8;

    #[inline(always)]
    pub fn new<S: Simd>(simd: S, steps: &[CompiledStep], values: &[f64]) -> Self {
        let mut angles = [0.0; Self::CHUNK_SIZE];
        // The fixed trip count lets the compiler unroll the loop and keep the angles in registers.
        for (index, angle) in angles.iter_mut().enumerate() {
            *angle = steps.get(index).map_or(0.0, |step| step.displacement.evaluate(values));
        }
        let (sines, cosines) = sin_cos(f64x8::simd_from(simd, angles) * 0.5);
        Self { sines: sines.into(), cosines: cosines.into() }
    }

    /// Returns the sine and the cosine for the step at `index` in the chunk.
    #[inline(always)]
    pub fn get(&self, index: usize) -> [f64; 2] {
        [self.sines[index % Self::CHUNK_SIZE], self.cosines[index % Self::CHUNK_SIZE]]
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use mateline_geom::{Direction, Pose, Rotation, Vector};

    use super::*;

    #[test]
    fn a_compiled_step_matches_the_scalar_product_on_every_instruction_set() {
        let mut rng = fastrand::Rng::with_seed(1);
        let cases = [(Level::new(), 7.0), (Level::baseline(), 7.0), (Level::new(), 1e6), (Level::baseline(), 1e6)];
        for (level, value_range) in cases {
            for kind in [StepKind::Revolute, StepKind::Prismatic].repeat(500) {
                let [a, b, c, d, axis] = [(); 5].map(|()| Vector::from_fn(|_, _| 4.0 * rng.f64() - 2.0));
                let parent = Pose::new(a, b);
                let origin = Pose::new(c, d);
                let axis = Direction::new_normalize(axis);
                let values = [value_range * (rng.f64() - 0.5)];
                let displacement = AffineCoordinateMap { index: 0, rate: -2.0, offset: 0.25 };
                let steps = [CompiledStep::new(&JointStep { origin, axis, kind, displacement })];
                let actual = dispatch!(level, simd => {
                    let half_angle = HalfAngles::new(simd, &steps, &values).get(0);
                    steps[0].apply(&BroadcastPose::new(simd, &parent), &values, half_angle).to_pose()
                });
                let amount = displacement.evaluate(&values);
                let (motion, scale) = match kind {
                    StepKind::Revolute => {
                        (Pose::from_parts(Default::default(), Rotation::from_axis_angle(&axis, amount)), 1.0)
                    }
                    StepKind::Prismatic => (Pose::from(*axis * amount), value_range),
                };
                let expected = parent * origin * motion;
                approx::assert_abs_diff_eq!(actual.rotation.coords, expected.rotation.coords, epsilon = 1e-15);
                approx::assert_abs_diff_eq!(actual.translation, expected.translation, epsilon = 5e-15 * scale);
            }
        }
    }
}
