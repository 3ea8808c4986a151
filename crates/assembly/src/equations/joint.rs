//! The closure equations of a joint, with their Jacobian in maximal coordinates.
//!
//! With `(p, R)` the frame on a after the joint's motion, and `(p', R')` the frame on b, the six rows are `p' − p = 0`
//! and `log(R' Rᵀ) = 0`. A step `(v, ω)` of a cluster whose origin is `c` changes `p` by `v + ω × (p − c)`. The
//! Jacobian of the logarithm is taken as the identity. That is exact at a solution, and elsewhere gives a step along
//! the geodesic.

use mateline_geom::so3::rotation_log;
use mateline_geom::{Pose, Vector};
use mateline_solve::{PatternBuilder, ResidualWriter};
use smallvec::SmallVec;

use crate::equations::residual_block::{EulerUnknowns, EvaluationPoint, Gradient, Quantity, ResidualBlock};
use crate::equations::state_vector::{ClusterOrBase, PlacedFrame, TWIST_LENGTH};
use crate::model::item::ItemId;
use crate::model::joint::{JointId, Motion, Step};

/// The residual block of a joint between clusters.
#[derive(Clone, Debug)]
pub struct JointBlock {
    pub id: JointId,
    /// The clusters of a and b.
    pub clusters: [ClusterOrBase; 2],
    /// The scaled motion between the frames of the clusters, except that `after` is the frame on b, not its inverse.
    pub motion: Motion,
    /// The unknown of each step.
    pub unknowns: SmallVec<u32, 4>,
    pub euler_unknowns: Option<EulerUnknowns>,
}

/// The residuals of a [`JointBlock`], with the frames that they were computed from.
pub struct JointClosure {
    /// The frame on a after the motion, and the frame on b.
    pub frames: [PlacedFrame; 2],
    pub translation_error: Vector,
    pub rotation_error: Vector,
    /// Whether the rotation rows are disabled.
    pub is_rotation_free: bool,
}

impl JointClosure {
    /// Writes the residuals when no gradients are needed.
    #[inline(always)]
    pub fn write_residuals(&self, rows: &mut ResidualWriter) {
        for error in [&self.translation_error, &self.rotation_error] {
            for axis in 0..3 {
                rows.push(error[axis], &[]);
            }
        }
    }
}

impl JointBlock {
    /// Returns each step with its unknown.
    #[inline]
    pub fn steps(&self) -> impl Iterator<Item = (&Step, usize)> + Clone {
        self.motion.steps.iter().zip(self.unknowns.iter().map(|&unknown| unknown as usize))
    }

    /// Returns the frames on a and b, without the motion.
    #[inline(always)]
    pub fn place_frames(&self, state: &[f64]) -> [PlacedFrame; 2] {
        [
            PlacedFrame::new(state, self.clusters[0], &self.motion.before),
            PlacedFrame::new(state, self.clusters[1], &self.motion.after),
        ]
    }

    /// Evaluates the residuals. `visit_step` receives the index of each step that applies, and the frame before it.
    #[inline(always)]
    pub fn compute_closure(
        &self,
        point: &EvaluationPoint,
        mut visit_step: impl FnMut(usize, &Step, &Pose),
    ) -> JointClosure {
        let [mut a, b] = self.place_frames(point.state);
        let is_rotation_free = point.spherical_mode.is_free(self.euler_unknowns, point.inputs.unknowns);
        for (index, (step, unknown)) in self.steps().enumerate() {
            if !(step.is_rotation && is_rotation_free) {
                visit_step(index, step, &a.pose);
                step.apply(&mut a.pose, point.unknowns[unknown]);
            }
        }
        let translation_error = b.pose.translation.vector - a.pose.translation.vector;
        let rotation_error = if is_rotation_free {
            Vector::zeros()
        } else {
            rotation_log(&(b.pose.rotation * a.pose.rotation.inverse()))
        };
        JointClosure { frames: [a, b], translation_error, rotation_error, is_rotation_free }
    }
}

impl ResidualBlock for &JointBlock {
    fn owner(&self) -> ItemId {
        self.id.into()
    }

    #[inline]
    fn row_quantities(&self) -> impl Iterator<Item = Quantity> {
        use Quantity::{Angle, Length};
        [Length, Length, Length, Angle, Angle, Angle].into_iter()
    }

    fn add_rows(&self, first_unknown_column: usize, pattern: &mut PatternBuilder) {
        let pose_columns = self.clusters.into_iter().flatten().map(|cluster| TWIST_LENGTH * cluster);
        let translations = self.steps().filter(|(step, _)| !step.is_rotation);
        let rotations = self.steps().filter(|(step, _)| step.is_rotation);
        let to_column = |(_, unknown)| first_unknown_column + unknown;
        for axis in 0..3 {
            let offsets = [axis, 3 + (axis + 1) % 3, 3 + (axis + 2) % 3];
            let columns = pose_columns.clone().flat_map(|first| offsets.map(|offset| first + offset));
            pattern.add_row(columns.chain(translations.clone().map(to_column)).map(Some));
        }
        for axis in 0..3 {
            let columns = pose_columns.clone().map(|first| first + 3 + axis);
            pattern.add_row(columns.chain(rotations.clone().map(to_column)).map(Some));
        }
    }

    #[inline]
    fn write_rows(&self, point: &EvaluationPoint, rows: &mut ResidualWriter) {
        if !rows.needs_gradients() {
            return self.compute_closure(point, |_, _, _| {}).write_residuals(rows);
        }
        let mut step_derivatives = [Vector::zeros(); TWIST_LENGTH];
        let closure = self.compute_closure(point, |index, step, frame| {
            step_derivatives[index] = frame.rotation * *step.axis * -step.rate;
        });
        let translation_count = self.motion.steps.iter().filter(|step| !step.is_rotation).count();
        let (translations, rotations) = step_derivatives[..self.unknowns.len()].split_at(translation_count);
        let [arm_a, arm_b] =
            closure.frames.each_ref().map(|frame| frame.pose.translation.vector - frame.cluster_origin);
        let signed_arms = [(-1.0, arm_a), (1.0, arm_b)];
        let moving_ends = || signed_arms.iter().zip(&self.clusters).filter(|(_, cluster)| cluster.is_some());
        for axis in 0..3 {
            let mut gradient = Gradient::default();
            for (&(sign, arm), _) in moving_ends() {
                gradient.extend([sign, sign * arm[(axis + 2) % 3], -sign * arm[(axis + 1) % 3]]);
            }
            for derivative in translations {
                gradient.extend([derivative[axis]]);
            }
            rows.push(closure.translation_error[axis], gradient.as_slice());
        }
        for axis in 0..3 {
            let mut gradient = Gradient::default();
            for (&(sign, _), _) in moving_ends() {
                gradient.extend([sign]);
            }
            for derivative in rotations {
                gradient.extend([derivative[axis]]);
            }
            if closure.is_rotation_free {
                rows.push_disabled(gradient.as_slice().len());
            } else {
                rows.push(closure.rotation_error[axis], gradient.as_slice());
            }
        }
    }

    fn connected_clusters(&self) -> Option<[ClusterOrBase; 2]> {
        Some(self.clusters)
    }

    fn compute_closure_error(&self, _: &EvaluationPoint, residuals: &[f64]) -> [Vector; 2] {
        [&residuals[..3], &residuals[3..]].map(Vector::from_column_slice)
    }
}
