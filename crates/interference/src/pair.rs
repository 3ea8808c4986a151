//! The result for one pair of instances.

use std::sync::Arc;

use mateline_assembly::InstanceId;
use mateline_geom::{Aabb, Mesh, Point, Pose};
use mateline_mesh::transform_mesh;

use crate::bvh::transform::AffineTransform;

/// The classification of a pair of instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum PairKind {
    /// The solids have a common volume.
    Overlap,
    /// The common volume lies within the thread zones of both parts.
    Thread,
    /// The common volume lies within the union of the thread zones, but not within those of both parts.
    ThreadDepth,
    /// The overlap is no deeper than the sum of the two parts' chord tolerances.
    Faceting,
    /// The solids have no common volume, and their distance is at most 0.001 mm.
    Touch,
    /// The distance is below [`Options::clearance`](crate::options::Options::clearance).
    Clearance,
}

impl PairKind {
    /// Returns whether this kind is a design error.
    pub fn is_clash(self) -> bool {
        matches!(self, Self::Overlap | Self::ThreadDepth | Self::Clearance)
    }

    /// Returns the name of this kind in reports.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The location of a pair's contact, in world coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PairLocation {
    /// The closest points on instance a and on instance b.
    ClosestPoints([Point; 2]),
    /// The bounding box of the common volume or, if there is no volume, of the surfaces' intersection.
    Box(Aabb),
}

/// Two instances that overlap, touch or violate the clearance.
#[derive(Clone, Debug, PartialEq)]
pub struct Pair {
    /// The instance that is first in the assembly's order.
    pub a: InstanceId,
    /// The other instance.
    pub b: InstanceId,
    /// The classification.
    pub kind: PairKind,
    /// The common volume. `None` if a mesh encloses no volume.
    pub volume: Option<f64>,
    /// The diameter of the largest ball found inside the common volume. `None` for an overlap without a volume.
    pub depth: Option<f64>,
    /// The minimum distance, which is 0 for an overlap.
    pub distance: f64,
    /// The location of the contact.
    pub location: PairLocation,
    /// The common volume in the frame of instance a, with `world_from_a`.
    intersection: Option<(Arc<Mesh>, Pose)>,
}

impl Pair {
    pub(crate) fn new([a, b]: [InstanceId; 2], world_from_a: &Pose, result: &PairResult) -> Self {
        let &PairResult { kind, volume, depth, distance, .. } = result;
        let transform = AffineTransform::from(world_from_a);
        let to_world = |point: &Point| transform.transform_point(point);
        let (place, intersection) = match &result.region {
            ContactRegion::ClosestPoints(points) => {
                (PairLocation::ClosestPoints(points.each_ref().map(to_world)), None)
            }
            ContactRegion::Intersection(mesh) => {
                let bounds = Aabb::from_points(mesh.positions().iter().map(to_world));
                (PairLocation::Box(bounds), volume.map(|_| (mesh.clone(), *world_from_a)))
            }
        };
        Self { a, b, kind, volume, depth, distance, location: place, intersection }
    }

    /// Returns the common volume as a closed mesh in world coordinates, or `None` if the pair has no volume.
    pub fn overlap_mesh(&self) -> Option<Mesh> {
        let (mesh, world_from_a) = self.intersection.as_ref()?;
        transform_mesh(mesh, world_from_a, [1.0; 3]).ok()
    }
}

/// The result for two parts at one relative pose, in the frame of part a. It applies to every pair of instances with
/// those parts and that relative pose. The fields are those of [`Pair`].
#[derive(Clone)]
pub(crate) struct PairResult {
    pub kind: PairKind,
    pub volume: Option<f64>,
    pub depth: Option<f64>,
    pub distance: f64,
    pub region: ContactRegion,
}

#[derive(Clone)]
pub(crate) enum ContactRegion {
    ClosestPoints([Point; 2]),
    /// The common volume or, as a mesh without triangles, points on the intersection of the surfaces.
    Intersection(Arc<Mesh>),
}
