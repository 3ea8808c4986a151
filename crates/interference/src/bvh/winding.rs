//! Point containment by the generalised winding number, which is defined for open meshes too.
//!
//! The winding number of a mesh at a point is the signed solid angle that the mesh subtends there, divided by 4π.
//! Extruding each boundary edge to infinity, against the direction of a ray, closes the mesh. The winding number is
//! therefore the signed count of the ray's hits minus the solid angles of the extruded strips, and costs one ray cast
//! and one pass over the boundary.

use std::f64::consts::TAU;

use mateline_geom::{Point, Vector};

use super::ray::Ray;
use super::tree::ObbTree;
use crate::tolerances::MIN_INSIDE_WINDING_NUMBER;

/// A generic direction, unlikely to be parallel to an edge or a face of a designed part.
const RAY_DIRECTION: Vector = Vector::new(0.437_181_927_364_5, 0.681_349_218_773_1, 0.587_063_554_129_7);

/// Returns whether the winding number of `tree` at `point` exceeds one half. `boundary_edges` must come from
/// [`find_boundary_edges`].
pub(crate) fn contains_point(tree: &ObbTree, boundary_edges: &[[u32; 2]], point: &Point) -> bool {
    if tree.bounds().distance_squared(point) > 0.0 {
        return false;
    }
    let direction = RAY_DIRECTION.normalize();
    let mut winding_number = 0.0;
    Ray { origin: *point, direction }.for_each_hit(tree, |hit| winding_number += if hit.is_exit { 1.0 } else { -1.0 });
    for edge in boundary_edges {
        // The Van Oosterom-Strackee formula for the solid angle Ω of the unit vectors a, b and c = −direction:
        // tan(Ω / 2) = a × b · c / (1 + a · b + b · c + c · a).
        let [a, b] = edge.map(|vertex| (tree.positions[vertex as usize] - point).normalize());
        winding_number -= a.cross(&b).dot(&direction).atan2(1.0 + a.dot(&b) - (a + b).dot(&direction)) / TAU;
    }
    // The orientation of an open mesh is unknown.
    let magnitude = if boundary_edges.is_empty() { winding_number } else { winding_number.abs() };
    magnitude > MIN_INSIDE_WINDING_NUMBER
}

/// Returns the boundary of `triangles`: the directed edges that remain, with their multiplicity, after opposite edges
/// cancel.
pub(crate) fn find_boundary_edges(triangles: &[[u32; 3]]) -> Vec<[u32; 2]> {
    let undirected = |&[from, to]: &[u32; 2]| [from.min(to), from.max(to)];
    let mut edges: Vec<_> = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).collect();
    edges.sort_unstable_by_key(undirected);
    let mut boundary = Vec::new();
    for half_edges in edges.chunk_by(|a, b| undirected(a) == undirected(b)) {
        let [from, to] = half_edges[0];
        let forward_count = half_edges.iter().filter(|edge| edge[0] == from).count();
        let backward_count = half_edges.len() - forward_count;
        let edge = if forward_count > backward_count { [from, to] } else { [to, from] };
        boundary.extend(std::iter::repeat_n(edge, forward_count.abs_diff(backward_count)));
    }
    boundary
}

#[cfg(test)]
mod tests {
    use mateline_base::Control;
    use mateline_geom::Primitive;

    use super::*;
    use crate::bvh::build::{LeafSize, build_tree};

    #[test]
    fn containment_agrees_with_the_sum_of_solid_angles() {
        let sphere = mateline_mesh::tessellate(&Primitive::Sphere { radius: 1.0 }, 8).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut result_counts = [0; 2];
        for _ in 0..500 {
            let triangles: Vec<_> = sphere.triangles().iter().copied().filter(|_| rng.f64() < 0.55).collect();
            let point = Point::from(Vector::from_fn(|_, _| rng.f64() - 0.5));
            let solid_angle_fraction = |&triangle: &[u32; 3]| {
                let [a, b, c] = sphere.corners(triangle).map(|corner| (corner - point).normalize());
                a.cross(&b).dot(&c).atan2(1.0 + a.dot(&b) + b.dot(&c) + c.dot(&a)) / TAU
            };
            let expected = triangles.iter().map(solid_angle_fraction).sum::<f64>() > MIN_INSIDE_WINDING_NUMBER;
            let boundary_edges = find_boundary_edges(&triangles);
            let tree = build_tree(sphere.positions().to_vec(), triangles, LeafSize::Fine, &Control::default()).unwrap();
            assert_eq!(contains_point(&tree, &boundary_edges, &point), expected);
            result_counts[usize::from(expected)] += 1;
        }
        assert!(result_counts.iter().all(|&count| count > 50), "{result_counts:?}");
    }
}
