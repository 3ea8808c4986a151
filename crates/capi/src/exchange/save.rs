//! Saving. The output is deterministic.

use std::path::Path;

use mateline::base::Control;
use mateline::exchange::document::{SketchDocument, dh_to_json};
use mateline::exchange::{Document, Export, Format, Meshes, SaveOptions, View};
use mateline::io::{MeshFormat, to_obj, to_stl};

use super::formats::{decode_format, decode_mesh_format, mateline_format};
use super::notes::Notes;
use super::recording::mateline_recording;
use super::sweep_log::mateline_sweep_log;
use crate::assembly::mateline_assembly;
use crate::kinematics::mateline_dh_desc;
use crate::mesh::mateline_mesh;
use crate::prelude::*;
use crate::sketch::mateline_sketch;

/// Where a document stores its meshes.
pub type mateline_meshes = u32;
/// Meshes in memory are embedded, and mesh files stay referenced.
pub const MATELINE_MESHES_KEEP: mateline_meshes = 0;
/// Embedded: the document contains all meshes and needs no other file. Use it for bug reports.
pub const MATELINE_MESHES_INSIDE: mateline_meshes = 1;
/// External: all meshes are written to a directory next to the document.
pub const MATELINE_MESHES_BESIDE: mateline_meshes = 2;

const MESHES: &[(mateline_meshes, Meshes)] = &[
    (MATELINE_MESHES_KEEP, Meshes::Keep),
    (MATELINE_MESHES_INSIDE, Meshes::Inside),
    (MATELINE_MESHES_BESIDE, Meshes::Beside),
];

/// The view direction of a mechanism's diagram.
pub type mateline_view = u32;
/// Along the joint axes if they are all parallel, and otherwise isometric.
pub const MATELINE_VIEW_AUTO: mateline_view = 0;
/// From +z, with x to the right.
pub const MATELINE_VIEW_TOP: mateline_view = 1;
/// From -y, with z up.
pub const MATELINE_VIEW_FRONT: mateline_view = 2;
/// From +x, with z up.
pub const MATELINE_VIEW_RIGHT: mateline_view = 3;
/// From (1, -1, 1), with z up.
pub const MATELINE_VIEW_ISOMETRIC: mateline_view = 4;

const VIEWS: &[(mateline_view, View)] = &[
    (MATELINE_VIEW_AUTO, View::Auto),
    (MATELINE_VIEW_TOP, View::Top),
    (MATELINE_VIEW_FRONT, View::Front),
    (MATELINE_VIEW_RIGHT, View::Right),
    (MATELINE_VIEW_ISOMETRIC, View::Isometric),
];

/// Options for saving a file.
#[repr(C)]
#[derive(Default)]
pub struct mateline_save_options {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// The format to write.
    pub format: mateline_format,
    /// Where a document stores its meshes.
    pub meshes: mateline_meshes,
    /// Whether `unit` is given.
    pub has_unit: mateline_bool,
    /// The length unit of an assembly in STEP, STL or OBJ, instead of its own.
    pub unit: mateline_unit,
    /// For glTF: a motion to animate, or one frame whose clashes are shown, in a diagram too. May be null.
    pub recording: *const mateline_recording,
    /// The data of CSV. SVG plots it, or, if it has traced points, draws their paths in the diagram. May be null.
    pub sweep: *const mateline_sweep_log,
    /// The view of a diagram.
    pub view: mateline_view,
    /// Whether a diagram has the outlines of the parts. It always has them if there are clashes, or no joints.
    pub shapes: mateline_bool,
}
versioned!(mateline_save_options);

impl mateline_save_options {
    unsafe fn decode<'a>(&self) -> ApiResult<SaveOptions<'a>> {
        Ok(SaveOptions {
            unit: flagged(self.has_unit, self.unit, "unit")?
                .map(|unit| decode_enum(unit, UNITS, "mateline_unit"))
                .transpose()?,
            meshes: decode_enum(self.meshes, MESHES, "mateline_meshes")?,
            recording: Opaque::get_optional(self.recording)?,
            sweep: Opaque::get_optional(self.sweep)?,
            view: decode_enum(self.view, VIEWS, "mateline_view")?,
            shapes: self.shapes != 0,
        })
    }
}

/// The arguments that every `_save` ends with.
struct Request<'a> {
    notes: ApiResult<Notes<'a>>,
    sink: ApiResult<Sink<'a>>,
    options: *const mateline_save_options,
    control: *const mateline_control,
}

impl Request<'_> {
    /// Clears the outputs, so that they are null whatever fails later.
    unsafe fn new(
        path: *const c_char,
        options: *const mateline_save_options,
        control: *const mateline_control,
        notes: *mut *mut mateline_bytes,
        bytes: *mut *mut mateline_bytes,
    ) -> Self {
        Self { notes: Notes::new(notes), sink: Sink::new(path, bytes), options, control }
    }

    /// Calls `body` with the format, the path and the options, and writes its export to the sink.
    unsafe fn save(
        self,
        body: impl FnOnce(mateline_format, Option<&Path>, &SaveOptions, &Control) -> ApiResult<Export>,
    ) -> ApiResult {
        let notes = self.notes?;
        let sink = self.sink?;
        let given = optional_struct(self.options, "options")?;
        let export = controlled(self.control, |control| {
            control.check_cancelled()?;
            body(given.format, sink.path(), &given.decode()?, control)
        })?;
        match sink {
            Sink::Path(path) => export.write(path)?,
            _ if export.sidecar_files.is_empty() => sink.put(export.bytes)?,
            _ => return Err(ApiError::invalid("the file has external meshes, so it needs a path")),
        }
        notes.put(&export.notes)
    }

    unsafe fn save_model(self, model: Document) -> ApiResult {
        self.save(|requested_format, path, options, control| {
            Ok(model.export(
                decode_format(requested_format, path)?,
                path.unwrap_or("assembly".as_ref()),
                options,
                control,
            )?)
        })
    }
}

/// Writes a sketch as a document, which reads back bit for bit. Or draws it in SVG: solved, with its dimensions and
/// constraint marks, and coloured by whether entities are fully constrained, under-constrained or in conflict.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_sketch_save(
    sketch: *const mateline_sketch,
    path: *const c_char,
    options: *const mateline_save_options,
    control: *const mateline_control,
    notes: *mut *mut mateline_bytes,
    bytes: *mut *mut mateline_bytes,
    error: *mut *mut mateline_error,
) -> mateline_status {
    let request = Request::new(path, options, control, notes, bytes);
    view(sketch, error, |sketch, _| {
        request.save_model(Document::Sketch(SketchDocument { sketch: sketch.clone(), steps: Vec::new() }))
    })
}

/// Writes an assembly in its current configuration. A document reads back bit for bit. A document or a URDF that has external meshes
/// needs a `path`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_save(
    assembly: *const mateline_assembly,
    path: *const c_char,
    options: *const mateline_save_options,
    control: *const mateline_control,
    notes: *mut *mut mateline_bytes,
    bytes: *mut *mut mateline_bytes,
    error: *mut *mut mateline_error,
) -> mateline_status {
    let request = Request::new(path, options, control, notes, bytes);
    view(assembly, error, |assembly, _| request.save_model(Document::Assembly(assembly.clone().into())))
}

/// Writes a mesh as STL or OBJ.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_mesh_save(
    mesh: *const mateline_mesh,
    path: *const c_char,
    options: *const mateline_save_options,
    control: *const mateline_control,
    notes: *mut *mut mateline_bytes,
    bytes: *mut *mut mateline_bytes,
    error: *mut *mut mateline_error,
) -> mateline_status {
    let request = Request::new(path, options, control, notes, bytes);
    view(mesh, error, |mesh, _| {
        request.save(|format, path, options, control| {
            if options.unit.is_some() {
                return Err(ApiError::invalid("a mesh has no unit to convert from; scale it as a shape"));
            }
            match decode_mesh_format(format, path)? {
                MeshFormat::Stl => Ok(to_stl(&mesh.mesh, control)?.into()),
                MeshFormat::Obj => Ok(to_obj(&mesh.mesh, control)?.into()),
                other => Err(ApiError::invalid(format_args!("a mesh is written as STL or OBJ, not as {other}"))),
            }
        })
    })
}

/// Writes a DH table as a document, which `mateline_assembly_load` reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_dh_save(
    desc: *const mateline_dh_desc,
    path: *const c_char,
    options: *const mateline_save_options,
    control: *const mateline_control,
    notes: *mut *mut mateline_bytes,
    bytes: *mut *mut mateline_bytes,
    error: *mut *mut mateline_error,
) -> mateline_status {
    let request = Request::new(path, options, control, notes, bytes);
    guard(error, || {
        request.save(|requested_format, path, _, control| {
            if decode_format(requested_format, path)? != Format::Json {
                return Err(ApiError::invalid(
                    "a DH table is written as a document; for another format, make it an assembly",
                ));
            }
            let table = read_struct(desc, "desc")?.get()?;
            // Validate the table, so that the file can be loaded.
            table.to_assembly(control)?;
            Ok(dh_to_json(&table).into())
        })
    })
}
