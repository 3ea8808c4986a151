//! Poses as affine transforms, which unlike quaternions are closed under linear combination.

use mateline_geom::{Point, Pose, Vector};
use nalgebra::Matrix3;

use super::triangle::Triangle;

/// The map `p ↦ linear · p + translation`. A pose is rigid; the control points of a Bézier curve of poses are not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AffineTransform {
    pub linear: Matrix3<f64>,
    pub translation: Vector,
}

impl From<&Pose> for AffineTransform {
    #[inline]
    fn from(pose: &Pose) -> Self {
        Self { linear: pose.rotation.to_rotation_matrix().into_inner(), translation: pose.translation.vector }
    }
}

impl AffineTransform {
    #[inline(always)]
    pub fn transform_point(&self, point: &Point) -> Point {
        self.linear * point + self.translation
    }

    #[inline(always)]
    pub fn transform_triangle(&self, [a, b, c]: &Triangle) -> Triangle {
        [self.transform_point(a), self.transform_point(b), self.transform_point(c)]
    }

    /// Returns `self + weight · (to − from)`.
    #[inline]
    pub fn add_scaled_difference(&self, weight: f64, from: &Self, to: &Self) -> Self {
        Self {
            linear: self.linear + weight * (to.linear - from.linear),
            translation: self.translation + weight * (to.translation - from.translation),
        }
    }

    /// Returns the 3×4 matrix `[linear | translation]` in column-major order.
    pub fn to_column_major(self) -> [f64; 12] {
        std::array::from_fn(|index| if index < 9 { self.linear[index] } else { self.translation[index - 9] })
    }
}

/// The convex hull of `N` transforms, which bounds the relative poses of two parts a and b.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TransformHull<const N: usize> {
    pub a_from_b: [AffineTransform; N],
    pub b_from_a: [AffineTransform; N],
}

/// A single relative pose, with its inverse.
pub(crate) type RelativePose = TransformHull<1>;

impl From<&Pose> for RelativePose {
    #[inline]
    fn from(a_from_b: &Pose) -> Self {
        Self { a_from_b: [a_from_b.into()], b_from_a: [(&a_from_b.inverse()).into()] }
    }
}
