//! Mesh file readers and writers. They work on bytes, and open no files.

#[cfg(feature = "formats")]
mod collada;
#[cfg(feature = "formats")]
mod gltf;
mod obj;
mod polygon;
#[cfg(feature = "formats")]
mod scene;
mod stl;
#[cfg(feature = "formats")]
mod threemf;

use mateline_base::{Control, limits};
use mateline_geom::Unit;
use mateline_mesh::RoundedMesh;
pub use obj::to_obj;
pub use stl::to_stl;

use crate::disk::ExternalReader;
use crate::error::MeshError;
use crate::mesh_format::MeshFormat;
use crate::text;

/// Parses the content of a mesh file, with its scene graph flattened, and without repair. A glTF file must embed its
/// buffers.
///
/// Coordinates are converted to `unit` if the file declares a unit, as 3MF and COLLADA do, and are otherwise unchanged.
pub fn parse_mesh(bytes: &[u8], format: MeshFormat, unit: Unit, control: &Control) -> Result<RoundedMesh, MeshError> {
    limits::check_count("bytes", bytes.len(), limits::MAX_FILE_BYTES)?;
    decode_mesh(bytes, format, unit, None, control)
}

/// Like [`parse_mesh`], with `read_external` to read a glTF file's external buffers.
#[cfg_attr(not(feature = "formats"), expect(unused_variables))]
pub(crate) fn decode_mesh(
    bytes: &[u8],
    format: MeshFormat,
    unit: Unit,
    read_external: Option<ExternalReader>,
    control: &Control,
) -> Result<RoundedMesh, MeshError> {
    limits::check_memory("bytes", bytes.len(), if format == MeshFormat::Stl { 2 } else { 4 })?;
    let parsed: RoundedMesh = match format {
        MeshFormat::Stl => stl::parse(bytes, control)?.into(),
        MeshFormat::Obj => obj::parse(&text::decode(bytes), control)?.into(),
        #[cfg(feature = "formats")]
        MeshFormat::Gltf => gltf::parse(bytes, read_external, control)?,
        #[cfg(feature = "formats")]
        MeshFormat::ThreeMf => threemf::parse(bytes, unit, control)?,
        #[cfg(feature = "formats")]
        MeshFormat::Collada => collada::parse(&crate::xml::decode(bytes), unit, control)?,
        #[cfg(not(feature = "formats"))]
        _ => return Err(MeshError::Unsupported(format)),
    };
    if parsed.mesh.triangles().is_empty() { Err(MeshError::Empty) } else { Ok(parsed) }
}
