//! The result and the error of a repair.

use mateline_base::{Cancelled, ValueError};
use mateline_geom::Mesh;

use super::report::RepairReport;
use crate::transform::{merge_meshes, reverse_winding};

/// A closed surface whose normals point outward.
#[derive(Clone, Debug, PartialEq)]
pub struct Shell {
    /// The triangles. Each edge is traversed equally often in both directions.
    pub mesh: Mesh,
    /// Whether the shell bounds a void inside a larger shell.
    pub is_cavity: bool,
    /// The index of the earlier shell that encloses this one: the solid around a cavity, or the cavity around a solid.
    pub enclosing_index: Option<usize>,
}

/// A mesh, split into closed shells and open triangles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RepairedMesh {
    /// The closed shells, by decreasing volume. They may overlap.
    pub shells: Vec<Shell>,
    /// The triangles that belong to no closed shell.
    pub open: Mesh,
    /// The changes that were made.
    pub report: RepairReport,
}

impl RepairedMesh {
    /// Returns one mesh of the shells, with the normals of cavities pointing inward, followed by the open triangles.
    pub fn to_mesh(&self) -> Result<Mesh, ValueError> {
        let orient = |shell: &Shell| if shell.is_cavity { reverse_winding(&shell.mesh) } else { shell.mesh.clone() };
        let shells: Vec<_> = self.shells.iter().map(orient).collect();
        merge_meshes(shells.iter().chain([&self.open]))
    }
}

/// The reason that a repair did not finish.
#[derive(Debug, thiserror::Error)]
pub enum RepairError {
    /// There is not enough memory.
    #[error(transparent)]
    Value(#[from] ValueError),
    /// The caller cancelled the repair.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}
