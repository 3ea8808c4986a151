//! The repair pass that closes zero-width cracks, such as T-junctions.

use mateline_geom::Point;
use rustc_hash::FxHashMap;

use super::edges::EdgeTable;
use super::state::RepairState;

/// The number of outgoing boundary edges that are compared at one vertex, which keeps the traversal linear.
const MAX_COMPARED_EDGES: usize = 32;

/// Fills each collinear boundary loop with a fan of zero-area triangles. Returns the number of loops that were filled.
pub(super) fn close_seams(state: &mut RepairState) -> usize {
    let positions = state.positions;
    let boundary_edges: Vec<_> = EdgeTable::new(&state.open_triangles, positions.len()).boundary_edges().collect();
    let mut successors = FxHashMap::<u32, Vec<u32>>::default();
    for &[from, to] in &boundary_edges {
        successors.entry(from).or_default().push(to);
    }
    let mut path = Vec::new();
    let mut index_in_path = FxHashMap::default();
    let mut closed_count = 0;
    for &[start, _] in &boundary_edges {
        let mut vertex = start;
        let mut previous_vertex = None;
        loop {
            // Loops share vertices, so each is split off as soon as the path revisits a vertex.
            if let Some(&loop_start) = index_in_path.get(&vertex) {
                let ring: Vec<u32> = path.split_off(loop_start);
                for vertex in &ring {
                    index_in_path.remove(vertex);
                }
                if is_collinear(ring.iter().map(|&vertex| positions[vertex as usize]), state.weld_tolerance) {
                    state.open_triangles.extend((2..ring.len()).map(|last| [ring[0], ring[last], ring[last - 1]]));
                    closed_count += 1;
                }
            }
            // Follow the outgoing edge that is most nearly parallel to the incoming one.
            let Some(candidates) = successors.get_mut(&vertex) else { break };
            let direction_to = |to: u32| (positions[to as usize] - positions[vertex as usize]).normalize();
            let backward = previous_vertex.map_or_default(direction_to);
            let sine_squared = |index: &usize| direction_to(candidates[*index]).cross(&backward).norm_squared();
            let compared = 0..candidates.len().min(MAX_COMPARED_EDGES);
            let Some(best_index) = compared.min_by(|a, b| sine_squared(a).total_cmp(&sine_squared(b))) else { break };
            previous_vertex = Some(vertex);
            index_in_path.insert(vertex, path.len());
            path.push(vertex);
            vertex = candidates.swap_remove(best_index);
        }
        for vertex in path.drain(..) {
            index_in_path.remove(&vertex);
        }
    }
    state.report.closed_seams += closed_count;
    closed_count
}

/// Returns whether all `points` are within `tolerance` of the line through two mutually distant ones.
fn is_collinear(mut points: impl Iterator<Item = Point> + Clone, tolerance: f64) -> bool {
    let find_farthest = |from: Point| {
        points.clone().fold(from, |best, point| if (point - from).norm() > (best - from).norm() { point } else { best })
    };
    let start = find_farthest(points.clone().next().unwrap_or_default());
    let direction = find_farthest(start) - start;
    points.all(|point| (point - start).cross(&direction).norm() <= tolerance * direction.norm())
}
