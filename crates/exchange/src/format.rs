//! The file formats of models.

use std::path::Path;

use mateline_io::disk;

use crate::error::ExchangeError;

/// A file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A Mateline document.
    Json,
    /// A robot.
    Urdf,
    /// A STEP product structure; export only.
    Step,
    /// Binary glTF; export only.
    Glb,
    /// Every triangle in one binary STL; export only.
    Stl,
    /// Every triangle in one OBJ; export only.
    Obj,
    /// A drawing of a sketch, a mechanism or a sweep; export only.
    Svg,
    /// The table of a sweep; export only.
    Csv,
}

impl Format {
    /// Returns the format for the extension of `file`, ignoring case.
    pub fn from_path(file: &Path) -> Result<Self, ExchangeError> {
        Ok(match disk::lowercase_extension(file).as_str() {
            "json" => Self::Json,
            "urdf" => Self::Urdf,
            "step" | "stp" => Self::Step,
            "glb" => Self::Glb,
            "stl" => Self::Stl,
            "obj" => Self::Obj,
            "svg" => Self::Svg,
            "csv" => Self::Csv,
            _ => {
                let known = ".json, .urdf, .step, .stp, .glb, .stl, .obj, .svg and .csv";
                return Err(ExchangeError::UnknownFormat { file: file.into(), known });
            }
        })
    }
}
