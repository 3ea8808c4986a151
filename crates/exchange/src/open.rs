//! Reads a model from a file in any supported format.

use std::path::{Path, PathBuf};

use mateline_base::Control;
use mateline_io::disk;
use mateline_kinematics::urdf;

use crate::document::kinds::Document;
use crate::error::ExchangeError;
use crate::format::Format;

/// The content of a model file.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The model.
    pub document: Document,
    /// Warnings about irregularities in the file, and how they were handled.
    pub notes: Vec<String>,
}

/// Reads a `.json` document or a `.urdf`, whose `package://` URIs are searched for in `package_directories` and
/// then near `file`.
pub fn open(file: &Path, package_directories: &[PathBuf], control: &Control) -> Result<Loaded, ExchangeError> {
    let format = Format::from_path(file).map_err(|_| make_unreadable_format_error(file))?;
    load(&disk::read_file(file)?, format, file, package_directories, control)
}

/// Like [`open`], from `bytes`. `file` is used only for messages and relative paths.
pub fn load(
    bytes: &[u8],
    format: Format,
    file: &Path,
    package_directories: &[PathBuf],
    control: &Control,
) -> Result<Loaded, ExchangeError> {
    match format {
        Format::Json => Ok(Loaded { document: Document::from_json(bytes, file, control)?, notes: Vec::new() }),
        Format::Urdf => {
            let urdf::Import { assembly, notes } = urdf::import(bytes, file, package_directories, control)?;
            Ok(Loaded { document: Document::Assembly(assembly.into()), notes })
        }
        _ => Err(make_unreadable_format_error(file)),
    }
}

fn make_unreadable_format_error(file: &Path) -> ExchangeError {
    ExchangeError::in_file(file, "a model is read from a .json document or a .urdf (expand a xacro file first)")
}
