//! The repair passes that weld vertices and remove duplicate triangles.

use mateline_geom::Aabb;
use rustc_hash::{FxHashMap, FxHashSet};

use super::edges::EdgeTable;
use super::state::RepairState;
use crate::welder::VertexWelder;

/// Welds vertices with equal positions. Returns the number of vertices that were replaced.
pub(super) fn weld_equal_vertices(state: &mut RepairState) -> usize {
    let positions = state.positions;
    let mut welder = VertexWelder::for_triangle_count(state.open_triangles.len());
    let mut representatives = Vec::new();
    remap_vertices(state, |vertex| {
        let position_index = welder.insert(positions[vertex as usize]) as usize;
        if position_index == representatives.len() {
            representatives.push(vertex);
        }
        representatives[position_index]
    })
}

/// Welds boundary vertices within `weld_tolerance` of each other in the maximum norm, found by spatial hashing. Returns
/// the number of vertices that were replaced.
pub(super) fn weld_boundary_vertices(state: &mut RepairState) -> usize {
    let RepairState { positions, weld_tolerance, .. } = *state;
    let mut is_on_boundary = vec![false; positions.len()];
    for vertex in EdgeTable::new(&state.open_triangles, positions.len()).boundary_edges().flatten() {
        is_on_boundary[vertex as usize] = true;
    }
    let grid_origin = Aabb::from_points(positions.iter().copied()).min;
    // A cell is twice the tolerance wide, so a query covers two cells along each axis.
    let mut cells = FxHashMap::<[i64; 3], Vec<u32>>::default();
    remap_vertices(state, |vertex| {
        if !is_on_boundary[vertex as usize] {
            return vertex;
        }
        let position = positions[vertex as usize];
        let grid_position = (position - grid_origin) / (2.0 * weld_tolerance);
        let nearby_cells =
            (0..8).map(|bits| [0, 1, 2].map(|axis| (grid_position[axis] - 0.5).floor() as i64 + (bits >> axis & 1)));
        let mut candidates = nearby_cells.filter_map(|cell| cells.get(&cell)).flatten().copied();
        candidates.find(|&other| (positions[other as usize] - position).amax() <= weld_tolerance).unwrap_or_else(|| {
            cells.entry([0, 1, 2].map(|axis| grid_position[axis] as i64)).or_default().push(vertex);
            vertex
        })
    })
}

/// Keeps the first of the triangles that have the same vertices, in any order. Returns the number that were removed.
pub(super) fn remove_duplicate_triangles(state: &mut RepairState) -> usize {
    let triangle_count = state.open_triangles.len();
    let mut seen = FxHashSet::default();
    state.open_triangles.retain(|&(mut vertices)| {
        vertices.sort_unstable();
        seen.insert(vertices)
    });
    let removed_count = triangle_count - state.open_triangles.len();
    state.report.dropped_triangles += removed_count;
    removed_count
}

/// Replaces each vertex of the open triangles by its representative, which is looked up once. Returns the number of
/// vertices that were replaced by another.
fn remap_vertices(state: &mut RepairState, mut find_representative: impl FnMut(u32) -> u32) -> usize {
    let mut is_mapped = vec![false; state.positions.len()];
    let mut representatives = vec![0; state.positions.len()];
    let mut welded_count = 0;
    for vertex in state.open_triangles.as_flattened_mut() {
        let representative = &mut representatives[*vertex as usize];
        if !std::mem::replace(&mut is_mapped[*vertex as usize], true) {
            *representative = find_representative(*vertex);
            welded_count += usize::from(*representative != *vertex);
        }
        *vertex = *representative;
    }
    state.report.welded_vertices += welded_count;
    welded_count
}
