//! Poses in SIMD registers, and their products with constant poses.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use mateline_geom::{Pose, Rotation, Vector};
use nalgebra::Quaternion;

/// A pose as the left operand of a product.
#[derive(Clone, Copy)]
pub(crate) struct BroadcastPose<S: Simd> {
    /// The quaternion's components w, x, y and z, each in all four lanes.
    rotation: [f64x4<S>; 4],
    /// The lanes x, y, z and 0.
    position: f64x4<S>,
}

impl<S: Simd> BroadcastPose<S> {
    #[inline(always)]
    fn from_parts(simd: S, [w, x, y, z]: [f64; 4], position: f64x4<S>) -> Self {
        Self { rotation: [w.simd_into(simd), x.simd_into(simd), y.simd_into(simd), z.simd_into(simd)], position }
    }

    #[inline(always)]
    pub fn new(simd: S, pose: &Pose) -> Self {
        Self::from_parts(simd, to_wxyz(&pose.rotation), pad_vector(&pose.translation.vector).simd_into(simd))
    }
}

/// A pose as the result of a product.
#[derive(Clone, Copy)]
pub(crate) struct PackedPose<S: Simd> {
    /// The lanes w, x, y and z.
    pub rotation: f64x4<S>,
    /// The lanes x, y, z and 0.
    pub position: f64x4<S>,
}

impl<S: Simd> PackedPose<S> {
    #[inline(always)]
    pub fn broadcast(self) -> BroadcastPose<S> {
        BroadcastPose::from_parts(self.rotation.simd, self.rotation.into(), self.position)
    }

    #[inline(always)]
    pub fn to_pose(self) -> Pose {
        let [w, i, j, k] = self.rotation.into();
        let [x, y, z, _] = self.position.into();
        Pose::from_parts([x, y, z].into(), Rotation::new_unchecked(Quaternion::new(w, i, j, k)))
    }
}

#[inline(always)]
fn to_wxyz(quaternion: &Quaternion<f64>) -> [f64; 4] {
    [quaternion.w, quaternion.i, quaternion.j, quaternion.k]
}

/// Returns the lanes x, y, z and 0.
#[inline(always)]
pub(crate) fn pad_vector(vector: &Vector) -> [f64; 4] {
    [vector.x, vector.y, vector.z, 0.0]
}

/// Returns the cross product of two padded vectors.
#[inline(always)]
pub(crate) fn cross<S: Simd>(left: f64x4<S>, right: f64x4<S>) -> f64x4<S> {
    #[inline(always)]
    fn shuffle_yzx<S: Simd>(vector: f64x4<S>) -> f64x4<S> {
        [vector[1], vector[2], vector[0], vector[3]].simd_into(vector.simd)
    }
    shuffle_yzx(left.mul_sub(shuffle_yzx(right), shuffle_yzx(left) * right))
}

/// The matrix of the map `q ↦ q · c`, for a constant quaternion c.
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(super) struct PrecomputedQuaternion([[f64; 4]; 4]);

impl PrecomputedQuaternion {
    pub fn new(constant: &Quaternion<f64>) -> Self {
        let [w, x, y, z] = to_wxyz(constant);
        Self([[w, x, y, z], [-x, w, -z, y], [-y, z, w, -x], [-z, -y, x, w]])
    }

    /// Returns the rotation of `pose` times the constant.
    #[inline(always)]
    pub fn premultiply<S: Simd>(&self, pose: &BroadcastPose<S>) -> f64x4<S> {
        let [w, x, y, z] = pose.rotation;
        let [column_w, column_x, column_y, column_z] = self.0;
        let simd = w.simd;
        x.mul_add(column_x, w * f64x4::simd_from(simd, column_w))
            + z.mul_add(column_z, y * f64x4::simd_from(simd, column_y))
    }
}

/// The ten coefficients of the rotation of a constant vector v by a unit quaternion (w, u), which is the quadratic
/// polynomial v + 2 w (u × v) + 2 u × (u × v).
#[derive(Clone, Copy, Debug)]
#[repr(align(32))]
pub(crate) struct PrecomputedRotatedVector([[f64; 4]; 10]);

impl PrecomputedRotatedVector {
    pub(super) fn new(vector: &Vector) -> Self {
        let [x, y, z] = [Vector::x(), Vector::y(), Vector::z()];
        let single_cross = |axis: Vector| 2.0 * axis.cross(vector);
        let double_cross = |a: Vector, b: Vector| a.cross(&single_cross(b)) + b.cross(&single_cross(a));
        let coefficients = [
            *vector,
            single_cross(x),
            0.5 * double_cross(x, x),
            double_cross(x, y),
            single_cross(y),
            0.5 * double_cross(y, y),
            double_cross(y, z),
            single_cross(z),
            0.5 * double_cross(z, z),
            double_cross(z, x),
        ];
        Self(coefficients.map(|coefficient| pad_vector(&coefficient)))
    }

    /// Returns the vector rotated by `pose`.
    #[inline(always)]
    pub fn rotate<S: Simd>(&self, pose: &BroadcastPose<S>) -> f64x4<S> {
        let [w, x, y, z] = pose.rotation;
        let [vector, wx, xx, xy, wy, yy, yz, wz, zz, zx] = self.0;
        let simd = w.simd;
        let factor_x = y.mul_add(xy, x.mul_add(xx, w * f64x4::simd_from(simd, wx)));
        let factor_y = z.mul_add(yz, y.mul_add(yy, w * f64x4::simd_from(simd, wy)));
        let factor_z = x.mul_add(zx, z.mul_add(zz, w * f64x4::simd_from(simd, wz)));
        z.mul_add(factor_z, y.mul_add(factor_y, x.mul_add(factor_x, vector)))
    }
}

/// A constant pose as the right operand of a product.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrecomputedPose {
    rotation: PrecomputedQuaternion,
    translation: PrecomputedRotatedVector,
}

impl PrecomputedPose {
    pub fn new(pose: &Pose) -> Self {
        Self {
            rotation: PrecomputedQuaternion::new(&pose.rotation),
            translation: PrecomputedRotatedVector::new(&pose.translation.vector),
        }
    }

    /// Returns `parent · self`.
    #[inline(always)]
    pub fn premultiply<S: Simd>(&self, parent: &BroadcastPose<S>) -> PackedPose<S> {
        PackedPose {
            rotation: self.rotation.premultiply(parent),
            position: parent.position + self.translation.rotate(parent),
        }
    }
}
