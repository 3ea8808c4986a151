//! File input and output: atomic writes, text, XML, the mesh formats, the STEP reader, and the [`resolver`] through
//! which every file that a model names is found and opened.

#![forbid(unsafe_code)]

pub mod disk;
mod error;
mod format;
mod mesh_format;
pub mod resolver;
pub mod step;
pub mod text;
pub mod xml;

pub use error::MeshError;
pub use format::{parse_mesh, to_obj, to_stl};
pub use mesh_format::MeshFormat;
