//! Exports a model in any supported format.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use mateline_assembly::{Assembly, ExactShape, Geometry, Part};
use mateline_base::{Control, limits};
use mateline_geom::{Mesh, Unit};
use mateline_io::disk::Export;
use mateline_io::{resolver, text, to_obj, to_stl};
use mateline_kinematics::urdf;
use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use crate::document::assembly::{AssemblyDocument, MeshNamer};
use crate::document::kinds::Document;
use crate::error::ExchangeError;
use crate::format::Format;
use crate::gltf::to_glb;
use crate::recording::Recording;
use crate::scene::{list_step_only_parts, to_mesh};
use crate::step::to_step;
use crate::svg::{Diagram, View, assembly_to_svg, sketch_to_svg};
use crate::sweep::SweepLog;

/// Where a document stores its meshes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meshes {
    /// Meshes in memory are embedded, and mesh files stay referenced.
    #[default]
    Keep,
    /// Embedded: the document contains all meshes and exact shapes, and needs no other file.
    Inside,
    /// External: meshes are lossless OBJ files in the directory `NAME_meshes`. Exact shapes are embedded.
    Beside,
}

/// The options of an export.
#[derive(Clone, Copy, Debug, Default)]
pub struct SaveOptions<'a> {
    /// The length unit of STEP, STL and OBJ. The default is the assembly's.
    pub unit: Option<Unit>,
    /// Where a document stores its meshes.
    pub meshes: Meshes,
    /// The animation of glTF. A diagram shows the clashes of its last frame.
    pub recording: Option<&'a Recording>,
    /// The data of CSV. SVG plots it, or, if it has traced points, draws their paths in the diagram.
    pub sweep: Option<&'a SweepLog>,
    /// The view of a diagram.
    pub view: View,
    /// Whether a diagram has the outlines of the parts. It always has them if there are clashes, or no joints.
    pub shapes: bool,
}

impl SaveOptions<'_> {
    /// Rejects an option that `format` does not support, instead of ignoring it.
    pub fn check(&self, format: Format) -> Result<(), ExchangeError> {
        let options = [
            (
                self.unit.is_some() && !matches!(format, Format::Step | Format::Stl | Format::Obj),
                "only STEP, STL and OBJ have a choice of unit",
            ),
            (
                self.meshes != Meshes::Keep && format != Format::Json,
                "only a document has a choice of where its meshes go",
            ),
            (
                (self.view != View::Auto || self.shapes) && format != Format::Svg,
                "only SVG has a choice of view and of shapes",
            ),
        ];
        for (is_unsupported, message) in options {
            if is_unsupported {
                return Err(ExchangeError::Unwritable(message.into()));
            }
        }
        Ok(())
    }
}

impl Document {
    /// Serialises the current model for the path `file`, without writing it. Only JSON includes the steps.
    pub fn export(
        &self,
        format: Format,
        file: &Path,
        options: &SaveOptions,
        control: &Control,
    ) -> Result<Export, ExchangeError> {
        options.check(format)?;
        control.check_cancelled()?;
        match (self, format) {
            (Self::Assembly(document), _) => document.export(format, file, options, control),
            (Self::Sketch(document), Format::Json) => Ok(document.to_json().into()),
            (Self::Sketch(document), Format::Svg) => Ok(sketch_to_svg(&document.sketch, control)?.into()),
            (Self::Sketch(_), _) => Err(ExchangeError::Unwritable("a sketch is written as .json or .svg".into())),
        }
    }
}

impl AssemblyDocument {
    fn export(
        &self,
        format: Format,
        file: &Path,
        options: &SaveOptions,
        control: &Control,
    ) -> Result<Export, ExchangeError> {
        let assembly = &self.assembly;
        let stem = file.file_stem().unwrap_or_default().to_string_lossy();
        let unit = options.unit.unwrap_or(assembly.unit());
        let with_warnings = |bytes| Export { bytes, sidecar_files: Vec::new(), notes: list_step_only_parts(assembly) };
        let mesh = || match to_mesh(assembly, unit, control)? {
            mesh if mesh.triangles().is_empty() => {
                Err(ExchangeError::Unwritable("no instance has triangles, so the mesh would be empty".into()))
            }
            mesh => Ok(mesh),
        };
        Ok(match format {
            Format::Json => {
                self.export_document(file.parent().unwrap_or(Path::new("")), &stem, options.meshes, control)?
            }
            Format::Urdf => urdf::export(assembly, &stem, control)?,
            Format::Step => to_step(assembly, unit, control)?,
            Format::Glb => {
                with_warnings(to_glb(assembly, options.recording.unwrap_or(&Recording::default()), control)?)
            }
            Format::Stl => with_warnings(to_stl(&mesh()?, control)?),
            Format::Obj => with_warnings(to_obj(&mesh()?, control)?),
            Format::Svg => draw_svg(assembly, options, control)?.into(),
            Format::Csv => {
                options.sweep.ok_or(ExchangeError::Unwritable("only a sweep is written as CSV".into()))?.to_csv().into()
            }
        })
    }

    fn export_document(
        &self,
        directory: &Path,
        stem: &str,
        meshes: Meshes,
        control: &Control,
    ) -> Result<Export, ExchangeError> {
        if meshes == Meshes::Keep {
            return self.serialize_checked(directory, None);
        }
        let self_contained = Self { assembly: embed_files(&self.assembly, control)?, steps: self.steps.clone() };
        if meshes == Meshes::Inside {
            return self_contained.serialize_checked(directory, None);
        }
        let mut names = FxHashMap::default();
        let mut beside = Vec::new();
        for shape in self_contained.assembly.parts().iter().flat_map(|(_, part)| &part.shapes) {
            if let Geometry::Mesh(mesh) = &shape.geometry
                && !names.contains_key(&Arc::as_ptr(mesh))
            {
                // The name is the content's XXH3 hash, so it never replaces a mesh that the old document needs.
                let bytes = to_obj(mesh, control)?;
                let name = format!("{stem}_meshes/{:016x}.obj", XxHash3_64::oneshot(&bytes));
                beside.push((name.as_str().into(), bytes));
                names.insert(Arc::as_ptr(mesh), name);
            }
        }
        Ok(Export {
            sidecar_files: beside,
            ..self_contained.serialize_checked(directory, Some(&mut |mesh| names[&Arc::as_ptr(mesh)].clone()))?
        })
    }

    /// Like [`Self::to_json`], but fails if memory is short, or if the result would exceed the limits of the reader.
    fn serialize_checked(&self, directory: &Path, namer: Option<MeshNamer>) -> Result<Export, ExchangeError> {
        let assembly = &self.assembly;
        let embedded_counts =
            assembly.parts().iter().flat_map(|(_, part)| &part.shapes).map(|shape| match &shape.geometry {
                Geometry::Mesh(mesh) if namer.is_none() => mesh.triangles().len(),
                _ => 0,
            });
        let triangle_count = embedded_counts.sum();
        let item_count = assembly.instances().len() + assembly.joints().len() + assembly.mates().len();
        limits::check_count("triangles", triangle_count, limits::MAX_TRIANGLES)?;
        limits::check_memory("triangles", triangle_count, 150).and(limits::check_memory("items", item_count, 1000))?;
        let text = self.to_json(directory, namer);
        limits::check_count("bytes", text.len(), limits::MAX_FILE_BYTES)?;
        Ok(text.into())
    }
}

fn draw_svg(assembly: &Assembly, options: &SaveOptions, control: &Control) -> Result<String, ExchangeError> {
    let paths = match options.sweep {
        Some(sweep) if sweep.paths().is_empty() => return Ok(sweep.to_svg()),
        sweep => sweep.map_or(&[][..], SweepLog::paths),
    };
    let overlaps =
        options.recording.and_then(|recording| recording.frames.last()).map_or(&[][..], |frame| &frame.overlaps);
    let shapes = options.shapes || !overlaps.is_empty() || assembly.active_joints().next().is_none();
    assembly_to_svg(assembly, &Diagram { view: options.view, paths, shapes, overlaps }, control)
}

/// Returns a copy of `assembly` with the content of every file that it references.
fn embed_files(assembly: &Assembly, control: &Control) -> Result<Assembly, ExchangeError> {
    let mut self_contained = assembly.clone();
    let mut loaded_meshes = FxHashMap::<PathBuf, Arc<Mesh>>::default();
    let mut triangle_count = 0;
    for (index, (id, part)) in assembly.parts().iter().enumerate() {
        control.report_progress(index, assembly.parts().len())?;
        let mut part = Part::clone(part);
        for shape in &mut part.shapes {
            if let Geometry::File(file) = &shape.geometry {
                if !loaded_meshes.contains_key(&file.path) {
                    loaded_meshes.insert(
                        file.path.clone(),
                        resolver::load_mesh(&file.path, assembly.unit(), control)?.mesh.into(),
                    );
                }
                triangle_count += loaded_meshes[&file.path].triangles().len();
                limits::check_count("triangles", triangle_count, limits::MAX_TRIANGLES)?;
                shape.geometry = Geometry::Mesh(loaded_meshes[&file.path].clone());
            }
        }
        if let Some(ExactShape::File(path)) = &part.exact {
            part.exact = Some(ExactShape::Text(text::decode(&resolver::read_file(path)?).into()));
        }
        self_contained.replace_part(id, part).map_err(|error| ExchangeError::Unwritable(error.to_string()))?;
    }
    Ok(self_contained)
}
