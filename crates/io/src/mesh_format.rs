//! The mesh file formats and their extensions.

use std::path::Path;

use crate::disk::lowercase_extension;

/// A mesh file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum MeshFormat {
    /// Binary or ASCII STL.
    #[strum(to_string = "STL")]
    Stl,
    /// Wavefront OBJ.
    #[strum(to_string = "OBJ")]
    Obj,
    /// glTF 2.0, as JSON or GLB.
    #[strum(to_string = "glTF")]
    Gltf,
    /// 3MF, including the production extension.
    #[strum(to_string = "3MF")]
    ThreeMf,
    /// COLLADA 1.4 and 1.5.
    #[strum(to_string = "COLLADA")]
    Collada,
}

impl MeshFormat {
    /// Returns the format for the extension of `path`, ignoring case.
    pub fn from_path(path: &Path) -> Option<Self> {
        match lowercase_extension(path).as_str() {
            "stl" => Some(Self::Stl),
            "obj" => Some(Self::Obj),
            "gltf" | "glb" => Some(Self::Gltf),
            "3mf" => Some(Self::ThreeMf),
            "dae" => Some(Self::Collada),
            _ => None,
        }
    }
}
