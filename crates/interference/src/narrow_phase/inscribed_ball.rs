//! The depth of an overlap: the diameter of the largest ball inscribed in the common volume, by local search.

use mateline_base::{Cancelled, Control};
use mateline_geom::{Mesh, Point, Vector};

use crate::bvh::build::{LeafSize, build_tree};
use crate::bvh::closest_point::find_closest_point;
use crate::bvh::ray::{Ray, RayHit};
use crate::bvh::tree::ObbTree;
use crate::tolerances::{BALL_DIAMETER_TOLERANCE, MAX_BALL_ITERATIONS, RAY_ORIGIN_OFFSET};

/// The search starts from this many of the largest faces, and from as many others, evenly spaced in order of area.
const START_FACE_COUNT: usize = 4;
/// The barycentric coordinates of a start point. A ray from the centroid could hit the diagonal of the opposite face.
const START_COORDINATES: [f64; 2] = [0.31, 0.37];

/// A point on the mesh, with a vector into the solid.
#[derive(Clone, Copy)]
struct BoundaryPoint {
    position: Point,
    inward: Vector,
}

/// Returns the diameter of a ball inside the closed `mesh`, which is a lower bound on the maximum. The bound is tight
/// for a box, a slab, a ring or a ball, and not for a wedge.
pub(super) fn find_inscribed_diameter(mesh: &Mesh, control: &Control) -> Result<f64, Cancelled> {
    let tree = build_tree(mesh.positions().to_vec(), mesh.triangles().to_vec(), LeafSize::Coarse, control)?;
    let to_start = |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle);
        let [u, v] = START_COORDINATES;
        BoundaryPoint { position: a + (b - a) * u + (c - a) * v, inward: (c - a).cross(&(b - a)) }
    };
    let mut candidates: Vec<_> = mesh.triangles().iter().map(to_start).collect();
    candidates.sort_by(|a, b| b.inward.norm_squared().total_cmp(&a.inward.norm_squared()));
    let (largest, others) = candidates.split_at(candidates.len().min(START_FACE_COUNT));
    let starts = largest.iter().chain(others.iter().step_by(others.len().div_ceil(START_FACE_COUNT).max(1)));
    Ok(starts.map(|&start| grow_ball(&tree, start)).fold(0.0, f64::max))
}

/// Returns the largest diameter of a sequence of inscribed balls. The first is centred on the midpoint of the chord
/// from `contact`. Each further one is centred on the chord through the previous ball's centre and its point of
/// contact.
fn grow_ball(tree: &ObbTree, mut contact: BoundaryPoint) -> f64 {
    let mut max_diameter = 0.0_f64;
    let mut previous_centre = None;
    for _ in 0..MAX_BALL_ITERATIONS {
        let Some(direction) = contact.inward.try_normalize(0.0) else { break };
        let origin_offset = RAY_ORIGIN_OFFSET * (contact.position.coords.amax() + tree.bounds().half_extent_sum());
        let origin = previous_centre.unwrap_or(contact.position + direction * origin_offset);
        let hit = Ray { origin, direction }.find_first_hit(tree, f64::INFINITY);
        let Some(RayHit { distance, is_exit: true }) = hit else { break };
        let centre = nalgebra::center(&contact.position, &(origin + direction * distance));
        let chord_length = 2.0 * (centre - contact.position).norm();
        let position = find_closest_point(tree, &centre, &contact.position);
        contact = BoundaryPoint { position, inward: centre - position };
        previous_centre = Some(centre);
        let diameter = 2.0 * contact.inward.norm();
        max_diameter = max_diameter.max(diameter);
        if diameter >= chord_length * (1.0 - BALL_DIAMETER_TOLERANCE) {
            break;
        }
    }
    max_diameter
}
