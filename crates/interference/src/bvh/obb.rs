//! The oriented bounding box (OBB).

use mateline_geom::{Aabb, Point, Vector};
use nalgebra::Matrix3;

use super::transform::AffineTransform;
use crate::tolerances::VERTEX_ROUNDING_ERROR;

/// An oriented bounding box.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Obb {
    /// The orthonormal axes, as columns.
    pub axes: Matrix3<f64>,
    pub centre: Point,
    pub half_extents: Vector,
}

impl Obb {
    /// Returns the box that is `local_bounds` in the basis `axes`, enlarged by the rounding error of the change of
    /// basis.
    pub fn new(axes: Matrix3<f64>, local_bounds: &Aabb) -> Self {
        let max_coordinate = local_bounds.min.coords.amax().max(local_bounds.max.coords.amax());
        let half_extents = (local_bounds.size() / 2.0).add_scalar(VERTEX_ROUNDING_ERROR * max_coordinate);
        Self { axes, centre: axes * local_bounds.centre(), half_extents }
    }

    /// Returns the sum of the half extents, a measure of size that is positive for a flat box too.
    pub fn half_extent_sum(&self) -> f64 {
        self.half_extents.sum()
    }

    /// Returns `point` in the box's own frame.
    #[inline]
    pub fn local_point(&self, point: &Point) -> Point {
        self.axes.tr_mul(&(point - self.centre)).into()
    }

    /// Returns the AABB of the image of this box under `transform`.
    #[inline]
    pub fn transformed_aabb(&self, transform: &AffineTransform) -> Aabb {
        let centre = transform.transform_point(&self.centre);
        let half_extents = (transform.linear * self.axes).abs() * self.half_extents;
        Aabb { min: centre - half_extents, max: centre + half_extents }
    }

    /// Returns an upper bound on `|to(p) − from(p)|` over the points `p` of the box.
    #[inline]
    pub fn max_displacement(&self, from: &AffineTransform, to: &AffineTransform) -> f64 {
        let difference =
            AffineTransform { linear: to.linear - from.linear, translation: to.translation - from.translation };
        self.max_transformed_norm(&difference)
    }

    /// Returns an upper bound on `|transform(p)|` over the points `p` of the box.
    #[inline]
    pub fn max_transformed_norm(&self, transform: &AffineTransform) -> f64 {
        let bounds = self.transformed_aabb(transform);
        bounds.max.coords.sup(&-bounds.min.coords).norm()
    }

    /// Returns the squared distance to `point`, which is 0 inside the box.
    #[inline]
    pub fn distance_squared(&self, point: &Point) -> f64 {
        (self.local_point(point).coords.abs() - self.half_extents).sup(&Vector::zeros()).norm_squared()
    }

    /// Returns whether the convex hull of `points` may intersect the box. `false` is certain.
    pub fn may_intersect_hull(&self, points: impl IntoIterator<Item = Point>) -> bool {
        let local_bounds = Aabb { min: (-self.half_extents).into(), max: self.half_extents.into() };
        local_bounds.intersects(&Aabb::from_points(points.into_iter().map(|point| self.local_point(&point))))
    }
}
