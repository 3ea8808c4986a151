//! Axis-aligned bounding boxes.

use crate::mesh::Mesh;
use crate::vector::{Point, Vector};

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The corner with the minimum coordinates.
    pub min: Point,
    /// The corner with the maximum coordinates.
    pub max: Point,
}

impl Aabb {
    /// Contains and intersects nothing.
    pub const EMPTY: Self = Self {
        min: Point::new(f64::INFINITY, f64::INFINITY, f64::INFINITY),
        max: Point::new(f64::NEG_INFINITY, f64::NEG_INFINITY, f64::NEG_INFINITY),
    };

    /// Returns the smallest box that contains `points`.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self { min: point, max: point }))
    }

    /// Returns the smallest box that contains the mesh's vertices.
    pub fn from_mesh(mesh: &Mesh) -> Self {
        Self::from_points(mesh.positions().iter().copied())
    }

    /// Returns the smallest box that contains both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        // Plain comparisons compile to one instruction each, which `f64::min` does not.
        let min = self.min.coords.zip_map(&other.min.coords, |a, b| if a < b { a } else { b });
        let max = self.max.coords.zip_map(&other.max.coords, |a, b| if a > b { a } else { b });
        Self { min: min.into(), max: max.into() }
    }

    /// The box with each face moved out by `margin`.
    #[inline]
    pub fn expanded(&self, margin: f64) -> Self {
        Self { min: self.min - Vector::repeat(margin), max: self.max + Vector::repeat(margin) }
    }

    /// Returns whether the boxes have a common point.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// Whether all of `other` lies in this box.
    pub fn contains(&self, other: &Self) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    /// The centre.
    #[inline]
    pub fn centre(&self) -> Point {
        nalgebra::center(&self.min, &self.max)
    }

    /// The lengths of the sides; zero when empty.
    #[inline]
    pub fn size(&self) -> Vector {
        (self.max - self.min).sup(&Vector::zeros())
    }
}
