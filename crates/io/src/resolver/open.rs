//! Opens resolved paths.

use std::path::Path;

use mateline_base::Control;
use mateline_geom::Unit;
use mateline_mesh::RoundedMesh;

use super::names::Resolver;
use crate::disk::{self, DiskError};
use crate::error::MeshError;
use crate::format::decode_mesh;
use crate::mesh_format::MeshFormat;

/// Returns whether the resolved `path` is a regular file.
pub fn file_exists(path: &Path) -> bool {
    path.is_file()
}

/// Returns the content of the file at the resolved `path`.
pub fn read_file(path: &Path) -> Result<Vec<u8>, DiskError> {
    disk::read_file(path)
}

/// Loads the mesh file at the resolved `path`, with its scene graph flattened, and without repair.
///
/// Coordinates are converted to `unit` if the file declares a unit, as 3MF and COLLADA do, and are otherwise unchanged.
pub fn load_mesh(path: &Path, unit: Unit, control: &Control) -> Result<RoundedMesh, MeshError> {
    let format = MeshFormat::from_path(path).ok_or_else(|| MeshError::UnknownFormat.in_file(path))?;
    let resolver = Resolver::for_file(path);
    let read_external_buffer = |name: &str| read_file(&resolver.resolve_path(name));
    decode_mesh(&read_file(path)?, format, unit, Some(&read_external_buffer), control)
        .map_err(|error| error.in_file(path))
}
