//! The mesh and image files that are written with a URDF, in its mesh directory.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use mateline_assembly::{Geometry, MeshFile};
use mateline_base::{Control, limits};
use mateline_geom::{Mesh, Unit};
use mateline_io::disk::{Export, lowercase_extension};
use mateline_io::resolver::{file_exists, find_referenced_files, is_image_file, load_mesh, read_file};
use mateline_io::{MeshFormat, to_obj};
use mateline_mesh::{DISPLAY_SEGMENT_COUNT, tessellate};

use super::names::NameAllocator;
use crate::error::KinematicsError;

/// The maximum number of characters that a file name takes from a user's name.
const MAX_STEM_LENGTH: usize = 48;

/// How the URDF refers to a mesh file.
#[derive(Clone)]
pub(super) struct MeshReference {
    pub filename: String,
    /// The factor that converts the file's coordinates to metres.
    pub metres_per_unit: f64,
}

/// The identity of a geometry, so that each is written once.
#[derive(PartialEq, Eq, Hash)]
enum GeometryKey {
    File(MeshFile),
    Memory(*const Mesh),
    Primitive(String),
}

pub(super) struct SidecarFiles<'a> {
    /// Receives the files and the warnings.
    pub export: Export,
    /// The name of the mesh directory, which begins every output path.
    directory: String,
    unit: Unit,
    control: Control<'a>,
    file_namespace: NameAllocator,
    meshes: HashMap<GeometryKey, MeshReference>,
    /// The output path of each texture, and of each source directory of a mesh that references other files.
    output_paths: HashMap<PathBuf, String>,
    written_paths: HashSet<String>,
    byte_count: usize,
}

impl<'a> SidecarFiles<'a> {
    pub fn new(export: Export, stem: &str, unit: Unit, control: &Control<'a>) -> Self {
        // Special characters are escaped and not dropped, so that different stems have different directories.
        let escape = |character: char| {
            if character.is_control() || "/\\:$%".contains(character) {
                format!("_{:02x}", u32::from(character))
            } else {
                character.into()
            }
        };
        Self {
            export,
            directory: stem.chars().map(escape).collect::<String>() + "_meshes",
            unit,
            control: control.without_progress(),
            file_namespace: NameAllocator::default(),
            meshes: HashMap::new(),
            output_paths: HashMap::new(),
            written_paths: HashSet::new(),
            byte_count: 0,
        }
    }

    pub fn warn(&mut self, warning: String) {
        self.export.notes.push(warning);
    }

    /// Adds the file of `geometry`, unless it has been added. A generated file is named after `default_name`.
    pub fn add_mesh(&mut self, geometry: &Geometry, default_name: &str) -> Result<MeshReference, KinematicsError> {
        let key = match geometry {
            Geometry::File(file) => GeometryKey::File(file.clone()),
            Geometry::Mesh(mesh) => GeometryKey::Memory(Arc::as_ptr(mesh)),
            Geometry::Primitive(primitive) => GeometryKey::Primitive(format!("{primitive:?}")),
        };
        if let Some(reference) = self.meshes.get(&key) {
            return Ok(reference.clone());
        }
        let reference = match geometry {
            Geometry::File(file) => self.add_mesh_file(file)?,
            Geometry::Mesh(mesh) => self.add_obj(default_name, mesh)?,
            Geometry::Primitive(primitive) => {
                self.add_obj(default_name, &tessellate(primitive, DISPLAY_SEGMENT_COUNT)?)?
            }
        };
        self.meshes.insert(key, reference.clone());
        Ok(reference)
    }

    /// Copies the image at the path `name`, unless it has been copied. Returns its file name in the URDF.
    pub fn add_texture(&mut self, name: &str) -> Result<String, KinematicsError> {
        let path = Path::new(name);
        if !self.output_paths.contains_key(path) {
            let output_path = if is_image_file(path) && file_exists(path) {
                let output_path = self.allocate_copy_path(path);
                self.add_file(output_path, read_file(path)?)?
            } else {
                self.warn(format!("the texture {name:?} is missing or not an image, so only its name was written"));
                name.into()
            };
            self.output_paths.insert(path.into(), output_path);
        }
        Ok(self.output_paths[path].clone())
    }

    /// Copies a file in a format that URDF parsers support, and converts any other to OBJ. A missing file keeps its
    /// name.
    fn add_mesh_file(&mut self, MeshFile { path, uri }: &MeshFile) -> Result<MeshReference, KinematicsError> {
        let metres_per_unit = self.unit.convert(1.0, Unit::Metre);
        match MeshFormat::from_path(path).filter(|_| file_exists(path)) {
            Some(MeshFormat::Stl | MeshFormat::Obj | MeshFormat::Collada) => {
                let bytes = read_file(path)?;
                let referenced = find_referenced_files(path, &bytes, &self.control)?;
                let output_path = self.copy_referenced_files(path, &referenced.files)?;
                let output_path = output_path.unwrap_or_else(|| self.allocate_copy_path(path));
                let filename = self.add_file(output_path, bytes)?;
                Ok(MeshReference { filename, metres_per_unit: if referenced.has_unit { 1.0 } else { metres_per_unit } })
            }
            Some(format) => {
                self.warn(format!("the {format} mesh {path:?} was written as OBJ, without its colours"));
                self.add_obj(&file_stem(path), &load_mesh(path, self.unit, &self.control)?.mesh)
            }
            None => {
                let filename = uri.clone().unwrap_or_else(|| path.to_string_lossy().into());
                self.warn(format!(
                    "the mesh {filename:?} is missing or of an unknown format, so only its name was written"
                ));
                Ok(MeshReference { filename, metres_per_unit })
            }
        }
    }

    /// Copies the `files` that the mesh at `mesh_path` references, preserving their relative paths. Returns the output
    /// path at which the mesh's references are valid, or `None` if no file was copied.
    fn copy_referenced_files(
        &mut self,
        mesh_path: &Path,
        files: &BTreeSet<PathBuf>,
    ) -> Result<Option<String>, KinematicsError> {
        let mesh_directory = Path::new(".").join(mesh_path.with_file_name("")).canonicalize().unwrap_or_default();
        let (files, unavailable): (Vec<_>, Vec<_>) =
            files.iter().partition(|file| !file.has_root() && file_exists(&mesh_directory.join(file)));
        for file in unavailable {
            self.warn(format!(
                "the mesh {mesh_path:?} refers to {file:?}, which is missing or absolute, and was not copied"
            ));
        }
        let count_parent_steps =
            |file: &&PathBuf| file.components().filter(|part| *part == Component::ParentDir).count();
        let Some(max_parent_steps) = files.iter().map(count_parent_steps).max() else { return Ok(None) };
        let source_root = mesh_directory.ancestors().take(max_parent_steps + 1).last().unwrap_or(&mesh_directory);
        if !self.output_paths.contains_key(source_root) {
            let output_root = self.allocate_path(&file_stem(source_root));
            self.output_paths.insert(source_root.into(), output_root);
        }
        let output_root = self.output_paths[source_root].clone();
        let subdirectory = mesh_directory.strip_prefix(source_root).unwrap_or(Path::new(""));
        for file in files {
            let output_path = join_within(&output_root, &subdirectory.join(file));
            if !self.written_paths.contains(&output_path) {
                self.add_file(output_path, read_file(&mesh_directory.join(file))?)?;
            }
        }
        Ok(Some(join_within(&output_root, &subdirectory.join(mesh_path.file_name().unwrap_or_default()))))
    }

    /// Adds `mesh` as OBJ, because STL would round the vertices to single precision.
    fn add_obj(&mut self, name: &str, mesh: &Mesh) -> Result<MeshReference, KinematicsError> {
        let output_path = self.allocate_path(name) + ".obj";
        let filename = self.add_file(output_path, to_obj(mesh, &self.control)?)?;
        Ok(MeshReference { filename, metres_per_unit: self.unit.convert(1.0, Unit::Metre) })
    }

    /// Returns a new output path with the stem and the extension of `source`.
    fn allocate_copy_path(&mut self, source: &Path) -> String {
        format!("{}.{}", self.allocate_path(&file_stem(source)), lowercase_extension(source))
    }

    /// Returns a new output path without an extension. It is inside the mesh directory for any `name`, and unique on
    /// case-insensitive file systems too.
    fn allocate_path(&mut self, name: &str) -> String {
        let sanitize = |character: char| if character.is_alphanumeric() || character == '-' { character } else { '_' };
        let stem = name.chars().take(MAX_STEM_LENGTH).map(sanitize).collect::<String>().to_lowercase();
        format!("{}/{}", self.directory, self.file_namespace.allocate(&stem))
    }

    /// Adds a file at `output_path`, unless there is one, and returns `output_path`.
    fn add_file(&mut self, output_path: String, bytes: Vec<u8>) -> Result<String, KinematicsError> {
        if self.written_paths.insert(output_path.clone()) {
            self.byte_count += bytes.len();
            limits::check_count("bytes of meshes", self.byte_count, limits::MAX_UNPACKED_BYTES)?;
            self.export.sidecar_files.push((output_path.as_str().into(), bytes));
        }
        Ok(output_path)
    }
}

fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Returns `root/path` with forward slashes and `..` resolved. The result never leaves `root`.
fn join_within(root: &str, path: &Path) -> String {
    let mut components = vec![root.to_owned()];
    for component in path.components() {
        match component {
            Component::Normal(name) => components.push(name.to_string_lossy().into()),
            Component::ParentDir => components.truncate((components.len() - 1).max(1)),
            _ => {}
        }
    }
    components.join("/")
}
