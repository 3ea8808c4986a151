//! The error type of mesh input and output.

use std::path::{Path, PathBuf};

use mateline_base::{Cancelled, ValueError};

use crate::disk::DiskError;
use crate::mesh_format::MeshFormat;
use crate::text::ParseError;
use mateline_mesh::RepairError;

/// A mesh that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the error messages document the variants")]
pub enum MeshError {
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<MeshError> },
    #[error("line {line}: {cause}")]
    AtLine { line: usize, cause: Box<MeshError> },
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error("{0}")]
    Malformed(String),
    #[error("there are no triangles")]
    Empty,
    #[error("unknown mesh format; the extensions are stl, obj, gltf, glb, 3mf and dae")]
    UnknownFormat,
    #[error("this build does not read {0}; it needs the cargo feature `formats`")]
    Unsupported(MeshFormat),
}

impl MeshError {
    /// Returns the innermost error, without the file and line context.
    pub fn cause(&self) -> &Self {
        match self {
            Self::InFile { cause, .. } | Self::AtLine { cause, .. } => cause.cause(),
            _ => self,
        }
    }

    pub(crate) fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }

    /// Adds `path` as context, unless the error is a cancellation.
    pub fn in_file(self, path: &Path) -> Self {
        if let Self::Cancelled(_) = self { self } else { Self::InFile { path: path.into(), cause: self.into() } }
    }

    pub(crate) fn at_line(line: usize, cause: impl Into<Self>) -> Self {
        Self::AtLine { line, cause: cause.into().into() }
    }
}

impl From<ParseError> for MeshError {
    fn from(ParseError { line, cause }: ParseError) -> Self {
        Self::at_line(line, Self::Malformed(cause))
    }
}

impl From<RepairError> for MeshError {
    fn from(error: RepairError) -> Self {
        match error {
            RepairError::Value(error) => error.into(),
            RepairError::Cancelled(error) => error.into(),
        }
    }
}
