//! The inset (eroded) mesh: a mesh with every face moved inward, and the overlap test of two such meshes.
//!
//! The inset meshes of parts that only touch are separated. Those of parts that overlap intersect or contain each
//! other, even where faces of the parts are coplanar. Triangle tests and point containment therefore decide both the
//! discrete and the continuous check, without a Boolean operation.

use std::sync::OnceLock;

use mateline_geom::{Point, Vector};

use crate::bvh::proximity::TreePair;
use crate::bvh::transform::{AffineTransform, RelativePose, TransformHull};
use crate::bvh::tree::ObbTree;
use crate::bvh::winding::contains_point;
use crate::tolerances::CONTACT_MARGIN_FACTOR;

pub(crate) struct InsetMesh {
    pub tree: ObbTree,
    /// The position uncertainty of the part.
    pub(super) uncertainty: f64,
    /// The maximum distance of a vertex from its original position.
    pub(super) max_displacement: f64,
    /// One vertex of each connected component.
    pub(super) component_samples: Vec<Point>,
    /// The extreme vertex towards each corner of the bounding box, computed on first use.
    pub(super) extreme_points: OnceLock<[Point; 8]>,
    /// The edges of the holes. Empty for a closed mesh.
    pub(super) boundary_edges: Vec<[u32; 2]>,
}

impl InsetMesh {
    fn is_open(&self) -> bool {
        !self.boundary_edges.is_empty()
    }

    fn contains(&self, point: &Point) -> bool {
        contains_point(&self.tree, &self.boundary_edges, point)
    }

    /// Returns the points of this mesh that are tested for containment in `container`. One end of this mesh can enter
    /// an open container through a hole, so the extreme points are then tested too.
    fn containment_samples(&self, container: &Self) -> impl Iterator<Item = &Point> + use<'_> {
        let compute_extreme_points = || std::array::from_fn(|corner| self.find_extreme_point(corner));
        let extreme_points = container.is_open().then(|| self.extreme_points.get_or_init(compute_extreme_points));
        self.component_samples.iter().chain(extreme_points.into_iter().flatten())
    }

    /// Returns the extreme vertex towards a corner of the bounding box. The bits of `corner` give the signs of the
    /// axes.
    fn find_extreme_point(&self, corner: usize) -> Point {
        let direction = self.tree.bounds().axes * Vector::from_fn(|axis, _| [1.0, -1.0][corner >> axis & 1]);
        let compare = |a: &Point, b: &Point| direction.dot(&a.coords).total_cmp(&direction.dot(&b.coords));
        self.tree.positions().iter().copied().max_by(compare).unwrap_or_default()
    }

    /// Returns the size of this mesh if it is open and `other` may enter it under `self_from_other`.
    fn size_if_enterable(&self, other: &Self, self_from_other: &[AffineTransform]) -> Option<f64> {
        let bounds = self.is_open().then(|| self.tree.bounds())?;
        let may_enter =
            |point| bounds.may_intersect_hull(self_from_other.iter().map(|transform| transform.transform_point(point)));
        other.containment_samples(self).any(may_enter).then(|| bounds.half_extent_sum())
    }
}

/// An inset mesh of part a, and one of part b.
#[derive(Clone, Copy)]
pub(crate) struct InsetPair<'a> {
    pub a: &'a InsetMesh,
    pub b: &'a InsetMesh,
}

impl<'a> InsetPair<'a> {
    /// Returns the two trees at the relative poses in `hull`.
    #[inline]
    pub fn trees<const N: usize>(self, hull: &'a TransformHull<N>) -> TreePair<'a, N> {
        TreePair { a: &self.a.tree, b: &self.b.tree, hull }
    }

    /// Returns the sum of the two position uncertainties.
    #[inline]
    pub fn uncertainty(self) -> f64 {
        self.a.uncertainty + self.b.uncertainty
    }

    /// Returns the distance within which the two surfaces count as intersecting.
    #[inline]
    pub fn contact_margin(self) -> f64 {
        CONTACT_MARGIN_FACTOR * self.uncertainty()
    }

    /// Returns whether the surfaces intersect, or one mesh contains a component of the other.
    pub fn overlaps(self, pose: &RelativePose) -> bool {
        !self.trees(pose).is_separated(self.contact_margin()) || self.find_contained_point(pose).is_some()
    }

    /// Returns a sample point of either mesh that lies inside the other, in the frame of part a. If the surfaces are
    /// separated, such a point exists exactly if the meshes overlap.
    pub fn find_contained_point(self, pose: &RelativePose) -> Option<Point> {
        let Self { a, b } = self;
        let mut samples_b = b.containment_samples(a).map(|point| pose.a_from_b[0].transform_point(point));
        samples_b.find(|point| a.contains(point)).or_else(|| {
            a.containment_samples(b).find(|point| b.contains(&pose.b_from_a[0].transform_point(point))).copied()
        })
    }

    /// If either mesh may pass through a hole of the other within `hull`, returns the sum of the half extents of the
    /// smaller open mesh that may be entered.
    pub fn size_of_enterable_mesh<const N: usize>(self, hull: &TransformHull<N>) -> Option<f64> {
        let size_a = self.a.size_if_enterable(self.b, &hull.a_from_b);
        let size_b = self.b.size_if_enterable(self.a, &hull.b_from_a);
        size_a.into_iter().chain(size_b).reduce(f64::min)
    }
}
