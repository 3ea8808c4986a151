//! Mesh repair: welds vertices, closes zero-width seams, and orients shells. Holes are never filled.

mod edges;
mod nesting;
mod report;
mod result;
mod seams;
mod state;
mod weld;

use mateline_base::{Control, limits};
use mateline_geom::{Aabb, Mesh};
pub use report::RepairReport;
pub use result::{RepairError, RepairedMesh, Shell};
use state::RepairState;

use crate::submesh::SubmeshExtractor;
use crate::tolerances::RELATIVE_WELD_TOLERANCE;

/// The peak memory of a repair.
const BYTES_PER_TRIANGLE: usize = 200;

/// Splits `mesh` into oriented closed shells and open triangles. Each coordinate may be off by `quantization_error`.
///
/// The passes run from the least invasive to the most, and each sees only the triangles that are still open, so no
/// vertex of a closed shell moves.
pub fn repair_mesh(mesh: &Mesh, quantization_error: f64, control: &Control) -> Result<RepairedMesh, RepairError> {
    limits::check_memory("triangles", mesh.triangles().len() + mesh.positions().len() / 8, BYTES_PER_TRIANGLE)?;
    let diagonal = Aabb::from_mesh(mesh).size().norm();
    let weld_tolerance = (RELATIVE_WELD_TOLERANCE * diagonal).max(2.0 * quantization_error);
    let mut state = RepairState::new(mesh, weld_tolerance);
    state.extract_closed_shells(control)?;
    // Each pass returns the number of changes that it made.
    let passes: [fn(&mut RepairState) -> usize; 4] =
        [weld::weld_equal_vertices, weld::remove_duplicate_triangles, weld::weld_boundary_vertices, seams::close_seams];
    for run_pass in passes {
        if !state.open_triangles.is_empty() && run_pass(&mut state) > 0 {
            state.extract_closed_shells(control)?;
        }
    }
    let shells = nesting::orient_shells(state.closed_shells, &mut state.report, control)?;
    let report = RepairReport { shells: shells.len(), open_triangles: state.open_triangles.len(), ..state.report };
    Ok(RepairedMesh { shells, open: SubmeshExtractor::new(mesh.positions()).extract(&state.open_triangles), report })
}
