//! File formats.

use std::path::Path;

use mateline::exchange::Format;
use mateline::io::{MeshError, MeshFormat};

use crate::prelude::*;

/// A file format.
pub type mateline_format = u32;
/// Chosen by the extension of the path. Without a path, a document.
pub const MATELINE_FORMAT_AUTO: mateline_format = 0;
/// A Mateline document: the whole model, exactly.
pub const MATELINE_FORMAT_JSON: mateline_format = 1;
/// A robot.
pub const MATELINE_FORMAT_URDF: mateline_format = 2;
/// A product structure; export only.
pub const MATELINE_FORMAT_STEP: mateline_format = 3;
/// glTF: written in binary, and read only as a mesh.
pub const MATELINE_FORMAT_GLB: mateline_format = 4;
/// One mesh, written in binary with 32-bit coordinates.
pub const MATELINE_FORMAT_STL: mateline_format = 5;
/// One mesh, written with exact 64-bit coordinates.
pub const MATELINE_FORMAT_OBJ: mateline_format = 6;
/// A drawing of a sketch or a mechanism, or the plot of a sweep; export only.
pub const MATELINE_FORMAT_SVG: mateline_format = 7;
/// The table of a sweep; export only.
pub const MATELINE_FORMAT_CSV: mateline_format = 8;
/// A mesh; import only.
pub const MATELINE_FORMAT_3MF: mateline_format = 9;
/// A mesh; import only.
pub const MATELINE_FORMAT_COLLADA: mateline_format = 10;

const FORMATS: &[(mateline_format, Format)] = &[
    (MATELINE_FORMAT_JSON, Format::Json),
    (MATELINE_FORMAT_URDF, Format::Urdf),
    (MATELINE_FORMAT_STEP, Format::Step),
    (MATELINE_FORMAT_GLB, Format::Glb),
    (MATELINE_FORMAT_STL, Format::Stl),
    (MATELINE_FORMAT_OBJ, Format::Obj),
    (MATELINE_FORMAT_SVG, Format::Svg),
    (MATELINE_FORMAT_CSV, Format::Csv),
];

const MESH_FORMATS: &[(mateline_format, MeshFormat)] = &[
    (MATELINE_FORMAT_GLB, MeshFormat::Gltf),
    (MATELINE_FORMAT_STL, MeshFormat::Stl),
    (MATELINE_FORMAT_OBJ, MeshFormat::Obj),
    (MATELINE_FORMAT_3MF, MeshFormat::ThreeMf),
    (MATELINE_FORMAT_COLLADA, MeshFormat::Collada),
];

pub(super) fn decode_mesh_format(format: mateline_format, path: Option<&Path>) -> ApiResult<MeshFormat> {
    match (format, path) {
        (MATELINE_FORMAT_AUTO, Some(path)) => Ok(MeshFormat::from_path(path).ok_or_else(|| {
            ApiError::new(MATELINE_BAD_FILE, format_args!("{}: {}", path.display(), MeshError::UnknownFormat))
        })?),
        (MATELINE_FORMAT_AUTO, None) => Err(ApiError::invalid("a mesh without a path needs a format")),
        _ => decode_enum(format, MESH_FORMATS, "mateline_format for a mesh"),
    }
}

pub(super) fn decode_format(format: mateline_format, path: Option<&Path>) -> ApiResult<Format> {
    match (format, path) {
        (MATELINE_FORMAT_AUTO, Some(path)) => Ok(Format::from_path(path)?),
        (MATELINE_FORMAT_AUTO, None) => Ok(Format::Json),
        _ => decode_enum(format, FORMATS, "mateline_format for a model"),
    }
}
