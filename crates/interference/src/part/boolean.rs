//! Conversions between meshes and Manifold's solids, and the handling of Manifold's errors.

use mateline_base::{Cancel, Cancelled, ValueError};
use mateline_geom::{Mesh, Point};
use mateline_manifold_sys::{ManifoldError, Solid};
use mateline_mesh::Shell;

use crate::error::InterferenceError;

/// Returns `None` if a Boolean operation failed on an open or self-intersecting mesh, which loses only the volume.
/// Cancellation and allocation failure remain errors.
pub(crate) fn ignore_boolean_failure<T>(result: Result<T, ManifoldError>) -> Result<Option<T>, InterferenceError> {
    match result {
        Ok(output) => Ok(Some(output)),
        Err(ManifoldError::NotClosed | ManifoldError::Failed) => Ok(None),
        Err(ManifoldError::Cancelled) => Err(Cancelled.into()),
        Err(ManifoldError::OutOfMemory) => Err(ValueError::OutOfMemory { what: "Boolean", count: 1 }.into()),
    }
}

pub(crate) fn to_solid(mesh: &Mesh, cancel: Option<&Cancel>) -> Result<Solid, ManifoldError> {
    Solid::new(mesh.positions().iter().map(|&position| position.into()), mesh.triangles(), cancel)
}

pub(crate) fn to_mesh(solid: &Solid) -> Result<Mesh, ManifoldError> {
    let (positions, triangles) = solid.triangles()?;
    Mesh::new(positions.into_iter().map(Point::from).collect(), triangles).map_err(|_| ManifoldError::Failed)
}

/// Returns the union of `shapes`, each of which lists its shells in order of decreasing size.
pub(super) fn unite_shapes(shapes: &[Vec<Shell>], cancel: Option<&Cancel>) -> Result<Solid, ManifoldError> {
    let mut solids = Vec::new();
    for shells in shapes {
        solids.extend(combine_shells(shells, cancel)?);
    }
    Solid::union(&solids, cancel)
}

/// Adds the outer shells and subtracts the cavities, in order. Returns `None` if `shells` is empty.
fn combine_shells(shells: &[Shell], cancel: Option<&Cancel>) -> Result<Option<Solid>, ManifoldError> {
    let mut result: Option<Solid> = None;
    for batch in shells.chunk_by(|a, b| a.is_cavity == b.is_cavity) {
        let solids = batch.iter().map(|shell| to_solid(&shell.mesh, cancel)).collect::<Result<Vec<_>, _>>()?;
        result = Some(match &result {
            Some(outer) if batch[0].is_cavity => outer.difference(&solids, cancel)?,
            previous => Solid::union(previous.iter().chain(&solids), cancel)?,
        });
    }
    Ok(result)
}
