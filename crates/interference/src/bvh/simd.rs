//! Four 3D vectors in structure-of-arrays layout, in three SIMD registers.
//!
//! Every function that uses this type must be `#[inline(always)]` and free of closures. Otherwise it is compiled
//! without the target features that the dispatch in `traversal` selected.

use std::ops::{Add, Sub};

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use mateline_geom::Vector;
use nalgebra::Matrix3;

/// The SIMD width, which is also the maximum number of boxes in a node and of triangles in a leaf.
pub(super) const LANE_COUNT: usize = 4;

/// The memory layout of a [`Vector3x4`]: indexed by coordinate, then by lane.
pub(super) type PackedVectors = [[f64; LANE_COUNT]; 3];

/// The x coordinates of four vectors, their y coordinates, and their z coordinates.
#[derive(Clone, Copy)]
pub(super) struct Vector3x4<S: Simd>(pub [f64x4<S>; 3]);

impl<S: Simd> Vector3x4<S> {
    /// Returns `vector` in every lane.
    #[inline(always)]
    pub fn splat(simd: S, vector: &Vector) -> Self {
        Self([f64x4::splat(simd, vector.x), f64x4::splat(simd, vector.y), f64x4::splat(simd, vector.z)])
    }

    /// Returns each column of `matrix` in every lane.
    #[inline(always)]
    pub fn splat_columns(simd: S, matrix: &Matrix3<f64>) -> [Self; 3] {
        let [x, y, z] = matrix.data.0;
        [Self::splat(simd, &x.into()), Self::splat(simd, &y.into()), Self::splat(simd, &z.into())]
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &PackedVectors) -> Self {
        Self([f64x4::load_array_ref(simd, x), f64x4::load_array_ref(simd, y), f64x4::load_array_ref(simd, z)])
    }

    #[inline(always)]
    pub fn min(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0].min(x), self.0[1].min(y), self.0[2].min(z)])
    }

    #[inline(always)]
    pub fn max(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0].max(x), self.0[1].max(y), self.0[2].max(z)])
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self([self.0[0].abs(), self.0[1].abs(), self.0[2].abs()])
    }

    #[inline(always)]
    pub fn dot(self, Self([x, y, z]): Self) -> f64x4<S> {
        self.0[2].mul_add(z, self.0[1].mul_add(y, self.0[0] * x))
    }

    #[inline(always)]
    pub fn cross(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[1] * z - self.0[2] * y, self.0[2] * x - self.0[0] * z, self.0[0] * y - self.0[1] * x])
    }

    /// Returns the dot products with three axes, which is the product with the matrix that has these rows.
    #[inline(always)]
    pub fn project(self, [x, y, z]: [Self; 3]) -> Self {
        Self([self.dot(x), self.dot(y), self.dot(z)])
    }

    /// Returns the rows of the matrix that has these columns.
    #[inline(always)]
    pub fn transpose([Self(x), Self(y), Self(z)]: [Self; 3]) -> [Self; 3] {
        [Self([x[0], y[0], z[0]]), Self([x[1], y[1], z[1]]), Self([x[2], y[2], z[2]])]
    }
}

impl<S: Simd> Add for Vector3x4<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] + x, self.0[1] + y, self.0[2] + z])
    }
}

impl<S: Simd> Sub for Vector3x4<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, Self([x, y, z]): Self) -> Self {
        Self([self.0[0] - x, self.0[1] - y, self.0[2] - z])
    }
}
