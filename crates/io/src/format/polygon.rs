//! Polygon triangulation: a fan if all its triangles face the same way, and otherwise ear clipping.

use earcut::Earcut;
use mateline_base::{ValueError, limits};
use mateline_geom::{Point, Vector, try_point};

/// Appends the triangles of one face, which may be concave. `hole_starts` has the index in `corners` of each inner ring.
pub(super) fn triangulate(
    positions: &[Point],
    corners: &[u32],
    hole_starts: &[u32],
    triangles: &mut Vec<[u32; 3]>,
) -> Result<(), ValueError> {
    limits::check_count("triangles", triangles.len() + corners.len().saturating_sub(2), limits::MAX_TRIANGLES)?;
    for &vertex in corners {
        let index_error = || mateline_geom::Mesh::vertex_index_error(triangles.len(), vertex, positions.len());
        try_point("vertex coordinate", (*positions.get(vertex as usize).ok_or_else(index_error)?).into())?;
    }
    let outer_count = hole_starts.first().map_or(corners.len(), |&start| start as usize);
    let fan = (2..outer_count).map(|last| [corners[0], corners[last - 1], corners[last]]);
    if outer_count < 3 || corners.len() == 3 {
        triangles.extend(fan);
        return Ok(());
    }
    let compute_normal = |triangle: [u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        (b - a).cross(&(c - a))
    };
    let normal: Vector = fan.clone().map(compute_normal).sum();
    if hole_starts.is_empty() && fan.clone().all(|triangle| compute_normal(triangle).dot(&normal) >= 0.0) {
        triangles.extend(fan);
        return Ok(());
    }
    limits::check_count("corners of one concave face", corners.len(), limits::MAX_FACE_CORNERS)?;
    let dominant_axis = normal.iamax();
    let projected =
        corners.iter().map(|&vertex| [1, 2].map(|offset| positions[vertex as usize][(dominant_axis + offset) % 3]));
    let mut clipped = Vec::new();
    Earcut::new().earcut(projected, hole_starts, &mut clipped);
    for triangle in clipped.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|corner| corners[corner as usize]);
        triangles.push(if compute_normal([a, b, c]).dot(&normal) < 0.0 { [a, c, b] } else { [a, b, c] });
    }
    Ok(())
}
