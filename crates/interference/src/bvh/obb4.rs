//! Four oriented bounding boxes, and a lower bound on their distances to another box, computed in SIMD lanes.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;
use mateline_geom::Vector;
use nalgebra::Matrix3;

use super::obb::Obb;
use super::simd::{PackedVectors, Vector3x4};
use super::transform::AffineTransform;

/// Four boxes in memory, in structure-of-arrays layout.
#[derive(Clone, Copy, Default)]
pub(super) struct PackedObbs {
    half_extents: PackedVectors,
    centre: PackedVectors,
    axes: [PackedVectors; 3],
}

impl PackedObbs {
    pub fn set(&mut self, lane: usize, obb: &Obb) {
        for row in 0..3 {
            self.half_extents[row][lane] = obb.half_extents[row];
            self.centre[row][lane] = obb.centre[row];
            for axis in 0..3 {
                self.axes[axis][row][lane] = obb.axes[(row, axis)];
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Obb {
        #[inline(always)]
        fn extract([x, y, z]: &PackedVectors, lane: usize) -> Vector {
            Vector::new(x[lane], y[lane], z[lane])
        }
        let [x, y, z] = [extract(&self.axes[0], lane), extract(&self.axes[1], lane), extract(&self.axes[2], lane)];
        Obb {
            axes: Matrix3::new(x.x, y.x, z.x, x.y, y.y, z.y, x.z, y.z, z.z),
            centre: extract(&self.centre, lane).into(),
            half_extents: extract(&self.half_extents, lane),
        }
    }

    /// Returns [`Obb::half_extent_sum`] of the box in `lane`.
    #[inline(always)]
    pub fn half_extent_sum(&self, lane: usize) -> f64 {
        self.half_extents[0][lane] + self.half_extents[1][lane] + self.half_extents[2][lane]
    }

    /// Returns a lower bound on the squared distance from each box to `other`, over the convex hull of the transforms.
    ///
    /// The bound is the larger of two: the squared distance from each box to the other's AABB in its frame, and the
    /// converse. These are the six face axes of the separating axis test; the nine edge axes are not tested.
    #[inline(always)]
    pub fn distance_squared_lower_bounds<S: Simd, const N: usize>(
        &self,
        simd: S,
        other: &Obb,
        self_from_other: &[AffineTransform; N],
        other_from_self: &[AffineTransform; N],
    ) -> f64x4<S> {
        let boxes = Obb4::load(simd, self);
        let other = Obb4::splat(simd, other);
        let transformed_other = other.transform(simd, &self_from_other[0]);
        let mut other_in_self = boxes.project(&transformed_other);
        // A single pose is rigid, so both projections can be computed in one frame.
        let mut self_in_other = if N == 1 {
            transformed_other.project(&boxes)
        } else {
            other.project(&boxes.transform(simd, &other_from_self[0]))
        };
        for (forward, inverse) in self_from_other.iter().zip(other_from_self).skip(1) {
            other_in_self = other_in_self.union(boxes.project(&other.transform(simd, forward)));
            self_in_other = self_in_other.union(other.project(&boxes.transform(simd, inverse)));
        }
        let bound_in_self = other_in_self.distance_squared(simd, boxes.half_extents);
        bound_in_self.max(self_in_other.distance_squared(simd, other.half_extents))
    }
}

/// An oriented box in each SIMD lane.
struct Obb4<S: Simd> {
    axes: [Vector3x4<S>; 3],
    centre: Vector3x4<S>,
    half_extents: Vector3x4<S>,
}

impl<S: Simd> Obb4<S> {
    #[inline(always)]
    fn load(simd: S, packed: &PackedObbs) -> Self {
        let [x, y, z] = &packed.axes;
        Self {
            axes: [Vector3x4::load(simd, x), Vector3x4::load(simd, y), Vector3x4::load(simd, z)],
            centre: Vector3x4::load(simd, &packed.centre),
            half_extents: Vector3x4::load(simd, &packed.half_extents),
        }
    }

    #[inline(always)]
    fn splat(simd: S, obb: &Obb) -> Self {
        Self {
            axes: Vector3x4::splat_columns(simd, &obb.axes),
            centre: Vector3x4::splat(simd, &obb.centre.coords),
            half_extents: Vector3x4::splat(simd, &obb.half_extents),
        }
    }

    #[inline(always)]
    fn transform(&self, simd: S, transform: &AffineTransform) -> Self {
        let rows = Vector3x4::transpose(Vector3x4::splat_columns(simd, &transform.linear));
        let [x, y, z] = self.axes;
        Self {
            axes: [x.project(rows), y.project(rows), z.project(rows)],
            centre: self.centre.project(rows) + Vector3x4::splat(simd, &transform.translation),
            half_extents: self.half_extents,
        }
    }

    /// Returns the AABB of `other` in the frame of this box.
    #[inline(always)]
    fn project(&self, other: &Self) -> Aabb4<S> {
        let [x, y, z] = self.axes;
        let abs_cosines = [x.project(other.axes).abs(), y.project(other.axes).abs(), z.project(other.axes).abs()];
        let centre = (other.centre - self.centre).project(self.axes);
        let half_extents = other.half_extents.project(abs_cosines);
        Aabb4 { min: centre - half_extents, max: centre + half_extents }
    }
}

/// An axis-aligned box in each SIMD lane.
#[derive(Clone, Copy)]
struct Aabb4<S: Simd> {
    min: Vector3x4<S>,
    max: Vector3x4<S>,
}

impl<S: Simd> Aabb4<S> {
    #[inline(always)]
    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Returns the squared distance to the box with `half_extents` that is centred on the origin.
    #[inline(always)]
    fn distance_squared(self, simd: S, half_extents: Vector3x4<S>) -> f64x4<S> {
        let zero = Vector3x4::splat(simd, &Vector::zeros());
        let gap = (self.min.max(zero - self.max) - half_extents).max(zero);
        gap.dot(gap)
    }
}
