//! The scalars and vectors over which a curve is evaluated.

use std::ops::{Add, Div, Mul, Sub};

use nalgebra::SVector;

/// A number with the arithmetic of `f64`, such as a dual number.
pub trait Scalar:
    Copy
    + From<f64>
    + std::ops::Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f64, Output = Self>
    + Sub<f64, Output = Self>
    + Mul<f64, Output = Self>
    + Div<f64, Output = Self>
{
}

impl<T> Scalar for T where
    T: Copy
        + From<f64>
        + std::ops::Neg<Output = T>
        + Add<Output = T>
        + Sub<Output = T>
        + Mul<Output = T>
        + Div<Output = T>
        + Add<f64, Output = T>
        + Sub<f64, Output = T>
        + Mul<f64, Output = T>
        + Div<f64, Output = T>
{
}

/// A Euclidean vector of at most three coordinates.
pub trait CurveVector:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<<Self as CurveVector>::Scalar, Output = Self>
{
    /// The type of a coordinate.
    type Scalar: Scalar;

    /// The number of coordinates.
    const DIMENSION: usize;

    /// Creates the vector whose coordinate on each axis is `get_coordinate(axis)`.
    fn from_fn(get_coordinate: impl Fn(usize) -> Self::Scalar) -> Self;

    /// Returns the value of `scalar`, without derivatives.
    fn get_value(scalar: Self::Scalar) -> f64;

    /// Returns the vector times the constant `factor`.
    fn scaled(self, factor: f64) -> Self;

    /// Returns the Euclidean norm.
    fn length(self) -> Self::Scalar;

    /// Returns the length, or 1 for the zero vector, so that a division by the result is finite.
    #[inline(always)]
    fn nonzero_length(self) -> Self::Scalar {
        let length = self.length();
        if Self::get_value(length) > 0.0 { length } else { 1.0.into() }
    }

    /// Returns the unit vector in the same direction. The zero vector stays zero.
    #[inline(always)]
    fn normalized(self) -> Self {
        self * (Self::Scalar::from(1.0) / self.nonzero_length())
    }
}

impl<const N: usize> CurveVector for SVector<f64, N> {
    type Scalar = f64;

    const DIMENSION: usize = N;

    fn from_fn(get_coordinate: impl Fn(usize) -> f64) -> Self {
        Self::from(std::array::from_fn::<f64, N, _>(get_coordinate))
    }

    fn get_value(scalar: f64) -> f64 {
        scalar
    }

    fn scaled(self, factor: f64) -> Self {
        self * factor
    }

    fn length(self) -> f64 {
        self.norm()
    }
}

/// The 2-jet of a curve: a position, and its first two derivatives by some regular parameter of the curve.
#[derive(Clone, Copy, Debug)]
pub struct Jet<V> {
    /// The point on the curve.
    pub position: V,
    /// The first derivative, which is along the tangent.
    pub first_derivative: V,
    /// The second derivative.
    pub second_derivative: V,
}
