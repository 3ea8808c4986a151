//! Volume and surface area.

use mateline_geom::{Mesh, Point};

/// Returns the signed volume that the closed `mesh` encloses, which is negative if its normals point inward.
///
/// By the divergence theorem, V = Σ (a − p) · ((b − a) × (c − a)) / 6 over the triangles (a, b, c), for any apex p.
pub fn compute_volume(mesh: &Mesh) -> f64 {
    // An apex on the mesh avoids the cancellation that a distant origin would cause.
    let apex = mesh.positions().first().copied().unwrap_or_default();
    let triple_product = |[a, b, c]: [Point; 3]| (a - apex).dot(&(b - a).cross(&(c - a)));
    mesh.triangles().iter().map(|&triangle| triple_product(mesh.corners(triangle))).sum::<f64>() / 6.0
}

/// Returns the total area of the triangles of `mesh`.
pub fn compute_area(mesh: &Mesh) -> f64 {
    let doubled_area = |[a, b, c]: [Point; 3]| (b - a).cross(&(c - a)).norm();
    mesh.triangles().iter().map(|&triangle| doubled_area(mesh.corners(triangle))).sum::<f64>() / 2.0
}
