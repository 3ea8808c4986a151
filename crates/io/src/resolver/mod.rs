//! Finds and opens every file that a model names: meshes, STEP shapes, textures, material libraries and glTF buffers.
//!
//! Resolution has two stages. When a model is read, a [`Resolver`] turns each name into a path, without opening the
//! file. When the content is needed, [`load_mesh`] or [`read_file`] opens that path.

mod names;
mod open;
mod packages;
mod references;

pub use names::{ResolvedFile, Resolver, is_plain_path};
pub use open::{file_exists, load_mesh, read_file};
pub use references::{ReferencedFiles, find_referenced_files, is_image_file};
