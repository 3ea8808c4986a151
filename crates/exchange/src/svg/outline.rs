//! Convex hulls and silhouettes in the plane of the drawing.

use std::collections::BTreeMap;

use super::geometry::Point2;

/// Returns the convex hull as a closed counter-clockwise polyline, by Andrew's monotone chain algorithm.
pub(super) fn compute_convex_hull(mut points: Vec<Point2>) -> Vec<Point2> {
    points.sort_by(|one, other| one.x.total_cmp(&other.x).then(one.y.total_cmp(&other.y)));
    let mut hull: Vec<Point2> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., before, last] = hull[start..]
                && (last - before).perp(&(point - last)) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        points.reverse();
    }
    hull.dedup();
    hull
}

/// Returns the closed boundary loops of the front-facing `triangles`: a solid's silhouette and its occluding edges.
pub(super) fn compute_silhouette(triangles: impl Iterator<Item = [Point2; 3]>) -> Vec<Vec<Point2>> {
    /// Vertices are snapped to this many steps per pixel, which welds them and drops invisible detail.
    const STEPS_PER_PIXEL: f64 = 8.0;
    // An edge between two front-facing triangles occurs once in each direction, and cancels.
    let mut edges = BTreeMap::<([i64; 2], [i64; 2]), u32>::new();
    for triangle in triangles.filter(|[a, b, c]| (b - a).perp(&(c - a)) > 0.0) {
        let [a, b, c] =
            triangle.map(|corner| corner.map(|coordinate| (coordinate * STEPS_PER_PIXEL).round() as i64).into());
        for (from, to) in [(a, b), (b, c), (c, a)].into_iter().filter(|(from, to)| from != to) {
            if !remove_one(&mut edges, (to, from)) {
                *edges.entry((from, to)).or_default() += 1;
            }
        }
    }
    let mut polylines = Vec::new();
    while let Some((&(start, _), _)) = edges.first_key_value() {
        let mut polyline = vec![start];
        while let Some(&here) = polyline.last().filter(|&&here| here != start || polyline.len() == 1)
            && let Some((&edge, _)) = edges.range((here, [i64::MIN; 2])..=(here, [i64::MAX; 2])).next()
        {
            remove_one(&mut edges, edge);
            polyline.push(edge.1);
        }
        polylines.push(polyline.into_iter().map(|[x, y]| Point2::new(x as f64, y as f64) / STEPS_PER_PIXEL).collect());
    }
    polylines
}

/// Removes one `key` from the multiset `counts`. Returns false if there was none.
fn remove_one<Key: Ord>(counts: &mut BTreeMap<Key, u32>, key: Key) -> bool {
    let Some(count) = counts.get_mut(&key) else { return false };
    *count -= 1;
    if *count == 0 {
        counts.remove(&key);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_of_two_triangles_has_four_edges_and_so_has_its_hull() {
        let [a, b, c, d] = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]].map(Point2::from);
        assert_eq!(compute_silhouette([[a, b, c], [a, c, d], [c, b, a]].into_iter()), [[a, b, c, d, a]]);
        assert_eq!(compute_convex_hull(vec![c, Point2::new(1.0, 1.0), a, d, b]), [a, b, c, d, a]);
    }
}
