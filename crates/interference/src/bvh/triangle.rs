//! Intersections and closest points of triangles.

use mateline_geom::{Point, Vector};

/// The positions of three vertices, counter-clockwise when seen from outside.
pub(crate) type Triangle = [Point; 3];

/// Returns the triangle whose vertices have these indices in `positions`.
#[inline(always)]
pub(super) fn gather_triangle(positions: &[Point], [a, b, c]: [u32; 3]) -> Triangle {
    [positions[a as usize], positions[b as usize], positions[c as usize]]
}

#[inline(always)]
fn edge_vectors([a, b, c]: &Triangle) -> [Vector; 3] {
    [b - a, c - b, a - c]
}

/// Returns the outward normal, whose length is twice the area.
#[inline(always)]
pub(crate) fn area_normal([a, b, c]: &Triangle) -> Vector {
    (b - a).cross(&(c - a))
}

/// Returns the closest points on `a` and on `b`, which coincide if the triangles intersect.
pub(super) fn closest_points(a: &Triangle, b: &Triangle) -> [Point; 2] {
    edge_intersections(a, b).next().map_or_else(|| closest_points_disjoint(a, b), |point| [point; 2])
}

/// Returns the points at which an edge of either triangle crosses the other. Coplanar triangles have none.
pub(crate) fn edge_intersections<'a>(a: &'a Triangle, b: &'a Triangle) -> impl Iterator<Item = Point> {
    [(a, b), (b, a)].into_iter().flat_map(|(face, other)| {
        let normal = area_normal(face);
        (0..3).filter_map(move |corner| {
            let start = other[corner];
            let end = other[(corner + 1) % 3];
            let start_height = normal.dot(&(start - face[0]));
            let end_height = normal.dot(&(end - face[0]));
            let crosses_plane = start_height * end_height < 0.0;
            let point = crosses_plane.then(|| start + (end - start) * (start_height / (start_height - end_height)))?;
            projects_inside(face, &normal, &point).then_some(point)
        })
    })
}

/// Returns whether the projection of `point` along `normal` lies in `face`.
#[inline]
fn projects_inside(face: &Triangle, normal: &Vector, point: &Point) -> bool {
    face.iter().zip(edge_vectors(face)).all(|(corner, edge)| edge.cross(&(point - corner)).dot(normal) >= 0.0)
}

/// Returns the orthogonal projection of `point` onto the plane of `face`, if the projection lies in `face`.
#[inline]
fn project_onto_face(face: &Triangle, normal: &Vector, point: &Point) -> Option<Point> {
    let norm_squared = normal.norm_squared();
    (norm_squared > 0.0 && projects_inside(face, normal, point))
        .then(|| point - normal * (normal.dot(&(point - face[0])) / norm_squared))
}

/// Returns the `t` in [0, 1] that minimises `|t · edge − offset|`.
#[inline]
fn closest_edge_parameter(edge: &Vector, offset: &Vector) -> f64 {
    let norm_squared = edge.norm_squared();
    if norm_squared > 0.0 { (edge.dot(offset) / norm_squared).clamp(0.0, 1.0) } else { 0.0 }
}

/// Returns the point of `face` that is closest to `point`.
pub(super) fn closest_point_on_triangle(face: &Triangle, point: &Point) -> Point {
    if let Some(projection) = project_onto_face(face, &area_normal(face), point) {
        return projection;
    }
    let mut closest = face[0];
    for (corner, edge) in face.iter().zip(edge_vectors(face)) {
        let on_edge = corner + edge * closest_edge_parameter(&edge, &(point - corner));
        if (on_edge - point).norm_squared() < (closest - point).norm_squared() {
            closest = on_edge;
        }
    }
    closest
}

/// Returns the closest points on `a` and on `b`, which must not cross: the best of the 6 vertex-face pairs and the 9
/// edge-edge pairs.
pub(crate) fn closest_points_disjoint(a: &Triangle, b: &Triangle) -> [Point; 2] {
    let mut closest = [a[0], b[0]];
    let mut min_distance_squared = f64::INFINITY;
    let mut update_closest = |points: [Point; 2]| {
        let distance_squared = (points[1] - points[0]).norm_squared();
        if distance_squared < min_distance_squared {
            min_distance_squared = distance_squared;
            closest = points;
        }
    };
    let normal_a = area_normal(a);
    let normal_b = area_normal(b);
    for (vertex_a, vertex_b) in a.iter().zip(b) {
        if let Some(on_b) = project_onto_face(b, &normal_b, vertex_a) {
            update_closest([*vertex_a, on_b]);
        }
        if let Some(on_a) = project_onto_face(a, &normal_a, vertex_b) {
            update_closest([on_a, *vertex_b]);
        }
    }
    let edges_b = edge_vectors(b);
    for (start_a, edge_a) in a.iter().zip(edge_vectors(a)) {
        for (start_b, edge_b) in b.iter().zip(&edges_b) {
            // The form with cross products avoids cancellation when the edges are nearly parallel.
            let offset = start_b - start_a;
            let common_normal = edge_a.cross(edge_b);
            let norm_squared = common_normal.norm_squared();
            let parameter_a = if norm_squared > 0.0 {
                (offset.cross(edge_b).dot(&common_normal) / norm_squared).clamp(0.0, 1.0)
            } else {
                0.0
            };
            let on_b = start_b + edge_b * closest_edge_parameter(edge_b, &(edge_a * parameter_a - offset));
            update_closest([start_a + edge_a * closest_edge_parameter(&edge_a, &(on_b - start_a)), on_b]);
        }
    }
    closest
}
