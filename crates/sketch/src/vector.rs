//! Vectors in the plane, over `f64` or dual numbers.

use std::ops::{Add, Mul, Sub};

pub use mateline_geom::curve::CurveVector;
use mateline_solve::Real;

/// A coordinate axis. Its discriminant is the offset of that coordinate in a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    X = 0,
    Y = 1,
}

impl Axis {
    pub const ALL: [Self; 2] = [Self::X, Self::Y];

    #[inline(always)]
    pub fn other(self) -> Self {
        match self {
            Self::X => Self::Y,
            Self::Y => Self::X,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vector2<T = f64> {
    pub x: T,
    pub y: T,
}

impl<T: Real> Vector2<T> {
    /// Reads the vector in the arguments `first` and `first + 1`.
    #[inline(always)]
    pub fn read(get_argument: impl Fn(usize) -> T, first: usize) -> Self {
        Self { x: get_argument(first), y: get_argument(first + 1) }
    }

    /// Returns the unit vector at `angle` from the x axis.
    #[inline(always)]
    pub fn from_angle(angle: T) -> Self {
        let (y, x) = angle.sin_cos();
        Self { x, y }
    }

    #[inline(always)]
    pub fn component(self, axis: Axis) -> T {
        match axis {
            Axis::X => self.x,
            Axis::Y => self.y,
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> T {
        self.x * other.y - self.y * other.x
    }

    /// Returns the vector rotated counter-clockwise by π/2.
    #[inline(always)]
    pub fn perp(self) -> Self {
        Self { x: -self.y, y: self.x }
    }

    /// Returns the counter-clockwise angle to `other`, in (−π, π].
    #[inline(always)]
    pub fn angle_to(self, other: Self) -> T {
        self.cross(other).atan2(self.dot(other))
    }

    /// Returns the distance of `offset` from the line along this vector, positive on the left.
    #[inline(always)]
    pub fn signed_distance(self, offset: Self) -> T {
        self.cross(offset) / self.nonzero_length()
    }
}

impl<T: Real> CurveVector for Vector2<T> {
    type Scalar = T;

    const DIMENSION: usize = 2;

    #[inline(always)]
    fn from_fn(get_coordinate: impl Fn(usize) -> T) -> Self {
        Self::read(get_coordinate, 0)
    }

    #[inline(always)]
    fn get_value(scalar: T) -> f64 {
        scalar.value()
    }

    #[inline(always)]
    fn scaled(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    fn length(self) -> T {
        self.dot(self).sqrt()
    }
}

impl From<Vector2> for [f64; 2] {
    fn from(Vector2 { x, y }: Vector2) -> Self {
        [x, y]
    }
}

impl<T: Real> Add for Vector2<T> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl<T: Real> Sub for Vector2<T> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl<T: Real> Mul<T> for Vector2<T> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// Returns `angle` modulo `period`, in (−period / 2, period / 2].
#[inline(always)]
pub fn wrap_angle<T: Real>(angle: T, period: f64) -> T {
    if angle.value().abs() < 0.5 * period { angle } else { angle - period * (angle.value() / period - 0.5).ceil() }
}

/// Returns the minimum in one instruction. Unlike `f64::min`, it requires that `a` is not NaN.
#[inline(always)]
pub fn fast_min(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}
