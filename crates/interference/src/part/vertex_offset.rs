//! The displacement of each vertex when every face of a mesh is offset inward by one unit.
//!
//! For a vertex whose incident faces have the inward unit normals nᵢ, the offset d is the solution of the quadratic
//! program: minimise |d|² subject to nᵢ · d ≥ 1.

use std::num::NonZeroU32;

use mateline_geom::{Mesh, Vector};

use crate::tolerances::{MAX_OFFSET_ITERATIONS, MIN_FACE_OFFSET};

/// One plus the index of a triangle's corner, which is three times the triangle's index plus 0, 1 or 2.
type CornerId = NonZeroU32;

#[derive(Clone, Copy)]
struct Face {
    inward_normal: Vector,
    /// Whether the face is wider than the position uncertainty, so that its normal is reliable.
    is_wide: bool,
}

/// Returns the offset of each vertex. Where the program has no solution, the offset is the mean unit normal.
///
/// Faces no wider than `uncertainty` are ignored at any vertex that has a wider face.
pub(super) fn compute_vertex_offsets(mesh: &Mesh, uncertainty: f64) -> Vec<Vector> {
    let to_face = |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle);
        let inward_normal = (c - a).cross(&(b - a)).try_normalize(0.0).unwrap_or_default();
        Face { inward_normal, is_wide: triangle_width(mesh, triangle) > uncertainty }
    };
    let faces: Vec<_> = mesh.triangles().iter().map(to_face).collect();

    // The corners at each vertex form a singly linked list.
    let mut first_corners: Vec<Option<CornerId>> = vec![None; mesh.positions().len()];
    let mut next_corners = Vec::with_capacity(3 * faces.len());
    for (&vertex, corner) in mesh.triangles().as_flattened().iter().zip(1..) {
        next_corners.push(std::mem::replace(&mut first_corners[vertex as usize], CornerId::new(corner)));
    }
    let corner_index = |corner: CornerId| corner.get() as usize - 1;

    let mut offsets = Vec::with_capacity(first_corners.len());
    let mut normals = Vec::new();
    for first_corner in first_corners {
        let corners = std::iter::successors(first_corner, |&corner| next_corners[corner_index(corner)]);
        let incident_faces = corners.map(|corner| faces[corner_index(corner) / 3]);
        let has_wide_face = incident_faces.clone().any(|face| face.is_wide);
        normals.clear();
        normals.extend(incident_faces.filter(|face| face.is_wide == has_wide_face).map(|face| face.inward_normal));
        let mean_normal = || normals.iter().sum::<Vector>().try_normalize(0.0);
        offsets.push(solve_min_norm_offset(&normals).or_else(mean_normal).unwrap_or_default());
    }
    offsets
}

/// Returns the height of `triangle` over its longest edge.
pub(super) fn triangle_width(mesh: &Mesh, triangle: [u32; 3]) -> f64 {
    let [a, b, c] = mesh.corners(triangle);
    let max_length_squared = (b - a).norm_squared().max((c - b).norm_squared()).max((a - c).norm_squared());
    if max_length_squared > 0.0 { ((b - a).cross(&(c - a)).norm_squared() / max_length_squared).sqrt() } else { 0.0 }
}

/// Solves the quadratic program by an active-set method. Each iteration activates the most violated constraint, and
/// keeps up to two of the constraints that were active. Returns `None` if no solution is found.
fn solve_min_norm_offset(normals: &[Vector]) -> Option<Vector> {
    let mut offset = *normals.first()?;
    let mut active_set = [offset; 3];
    for _ in 0..MAX_OFFSET_ITERATIONS {
        let violated = *normals.iter().min_by(|a, b| a.dot(&offset).total_cmp(&b.dot(&offset)))?;
        if violated.dot(&offset) >= MIN_FACE_OFFSET {
            return Some(offset);
        }
        let solve_two = |b: Vector| ((violated + b) / (1.0 + violated.dot(&b)), [violated, b, b]);
        let solve_three = |b: Vector, c: Vector| {
            let numerator = violated.cross(&b) + b.cross(&c) + c.cross(&violated);
            (numerator / violated.dot(&b.cross(&c)), [violated, b, c])
        };
        let [a, b, c] = active_set;
        let is_feasible =
            |offset: &Vector| [violated, a, b, c].iter().all(|normal| normal.dot(offset) >= MIN_FACE_OFFSET);
        let candidates = [
            solve_two(violated),
            solve_two(a),
            solve_two(b),
            solve_two(c),
            solve_three(a, b),
            solve_three(b, c),
            solve_three(c, a),
        ];
        (offset, active_set) = candidates
            .into_iter()
            .filter(|(offset, _)| offset.norm_squared().is_finite() && is_feasible(offset))
            .min_by(|a, b| a.0.norm_squared().total_cmp(&b.0.norm_squared()))?;
    }
    None
}
