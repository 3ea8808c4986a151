//! Loading. The `steps` of a document are not applied.

use std::path::{Path, PathBuf};

use mateline::exchange::{Document, ExchangeError, Loaded, load};
use mateline::io::{MeshError, MeshFormat, parse_mesh, resolver};
use mateline::mesh::RoundedMesh;

use super::formats::{decode_format, decode_mesh_format, mateline_format};
use super::notes::Notes;
use crate::assembly::mateline_assembly;
use crate::mesh::mateline_mesh;
use crate::prelude::*;
use crate::sketch::mateline_sketch;

/// Options for loading a file.
#[repr(C)]
#[derive(Default)]
pub struct mateline_load_options {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// The file's format.
    pub format: mateline_format,
    /// The unit to convert a mesh to. A file that declares no unit is assumed to be in this unit.
    pub unit: mateline_unit,
    /// The package directories to search for a URDF's `package://` URIs, before the directories near the file.
    pub package_folders: *const *const c_char,
    /// The number of package directories.
    pub package_folder_count: usize,
}
versioned!(mateline_load_options);

/// The arguments that every `_load` starts with.
struct Request<'a> {
    path: *const c_char,
    data: *const c_void,
    size: usize,
    options: *const mateline_load_options,
    control: *const mateline_control,
    notes: ApiResult<Notes<'a>>,
}

impl Request<'_> {
    /// Loads a document, and returns the model that `pick` extracts. If there is none, the error names `what` was expected.
    unsafe fn load_model<Model>(self, what: &str, pick: fn(Document) -> Option<Model>) -> ApiResult<Model> {
        let notes_output = self.notes?;
        let options = optional_struct(self.options, "options")?;
        decode_enum(options.unit, UNITS, "mateline_unit")?;
        let directories = slice(options.package_folders, options.package_folder_count, "package_folders")?.iter();
        let directories = directories.map(|&directory| text(directory, "a package directory").map(PathBuf::from));
        let directories = directories.collect::<ApiResult<Vec<_>>>()?;
        let format = decode_format(options.format, optional_text(self.path, "path")?.map(Path::new))?;
        let (bytes, file) = source(self.path, self.data, self.size)?;
        let Loaded { document, notes } =
            controlled(self.control, |control| load(&bytes, format, file, &directories, control))?;
        let model = pick(document).ok_or_else(|| ExchangeError::in_file(file, format_args!("it is not {what}")))?;
        notes_output.put(&notes).map(|()| model)
    }

    unsafe fn load_mesh(self) -> ApiResult<RoundedMesh> {
        let notes_output = self.notes?;
        let options = optional_struct(self.options, "options")?;
        let path = optional_text(self.path, "path")?.map(Path::new);
        let unit = decode_enum(options.unit, UNITS, "mateline_unit")?;
        let format = decode_mesh_format(options.format, path)?;
        let mesh = controlled(self.control, |control| -> ApiResult<_> {
            match path.filter(|path| self.data.is_null() && MeshFormat::from_path(path) == Some(format)) {
                // Only the resolver finds a glTF file's external buffers.
                Some(path) => Ok(resolver::load_mesh(path, unit, control)?),
                None => {
                    let (bytes, file) = source(self.path, self.data, self.size)?;
                    let add_file_name = |cause: MeshError| MeshError::InFile { path: file.into(), cause: cause.into() };
                    Ok(parse_mesh(&bytes, format, unit, control).map_err(add_file_name)?)
                }
            }
        })?;
        notes_output.put(&[]).map(|()| mesh)
    }
}

/// Reads a sketch from a document.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_load(
    path: *const c_char,
    data: *const c_void,
    size: usize,
    options: *const mateline_load_options,
    control: *const mateline_control,
    notes: *mut *mut mateline_bytes,
    result: *mut *mut mateline_sketch,
    error: *mut *mut mateline_error,
) -> mateline_status {
    let request = Request { path, data, size, options, control, notes: Notes::new(notes) };
    create(result, error, || {
        request.load_model("a sketch", |document| match document {
            Document::Sketch(document) => Some(document.sketch),
            _ => None,
        })
    })
}

/// Reads an assembly from a document, a DH document or a URDF. Mesh files are opened only when they are needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_load(
    path: *const c_char,
    data: *const c_void,
    size: usize,
    options: *const mateline_load_options,
    control: *const mateline_control,
    notes: *mut *mut mateline_bytes,
    result: *mut *mut mateline_assembly,
    error: *mut *mut mateline_error,
) -> mateline_status {
    let request = Request { path, data, size, options, control, notes: Notes::new(notes) };
    create(result, error, || {
        request.load_model("an assembly", |document| match document {
            Document::Assembly(document) => Some(document.assembly),
            _ => None,
        })
    })
}

/// Reads the whole scene of an STL, OBJ, glTF, 3MF or COLLADA file as one mesh, without repairing it. Without
/// `MATELINE_WITH_FORMATS`, the last three are `MATELINE_UNSUPPORTED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_mesh_load(
    path: *const c_char,
    data: *const c_void,
    size: usize,
    options: *const mateline_load_options,
    control: *const mateline_control,
    notes: *mut *mut mateline_bytes,
    result: *mut *mut mateline_mesh,
    error: *mut *mut mateline_error,
) -> mateline_status {
    let request = Request { path, data, size, options, control, notes: Notes::new(notes) };
    create(result, error, || request.load_mesh())
}
