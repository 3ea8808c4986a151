//! The error type of this crate.

use std::path::{Path, PathBuf};

use mateline_assembly::AssemblyError;
use mateline_base::{Cancelled, ValueError};
use mateline_io::MeshError;
use mateline_io::disk::DiskError;
use mateline_io::text::ParseError;
use mateline_kinematics::KinematicsError;
use mateline_mesh::RepairError;

/// A file that cannot be read, or a model that cannot be written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the error messages document the variants")]
pub enum ExchangeError {
    #[error(transparent)]
    Disk(#[from] DiskError),
    /// `location` is a line, a column and a JSON path, as far as they are known.
    #[error("{}{location}: {cause}", file.display())]
    Content { file: PathBuf, location: String, cause: String },
    #[error("{}: the name should end in one of {known}", file.display())]
    UnknownFormat { file: PathBuf, known: &'static str },
    /// The format cannot represent the model, or needs data that the model lacks.
    #[error("{0}")]
    Unwritable(String),
    #[error(transparent)]
    Assembly(#[from] AssemblyError),
    #[error(transparent)]
    Urdf(KinematicsError),
    #[error(transparent)]
    Mesh(MeshError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl ExchangeError {
    /// Creates an error about the whole `file`, or one whose `cause` includes its own location.
    pub fn in_file(file: &Path, cause: impl ToString) -> Self {
        Self::Content { file: file.into(), location: String::new(), cause: cause.to_string() }
    }

    pub(crate) fn at_line(file: &Path, ParseError { line, cause }: ParseError) -> Self {
        Self::Content { file: file.into(), location: format!(":{line}"), cause }
    }
}

impl From<KinematicsError> for ExchangeError {
    fn from(error: KinematicsError) -> Self {
        match error {
            KinematicsError::Cancelled(error) => error.into(),
            KinematicsError::Value(error) => error.into(),
            KinematicsError::Disk(error) => error.into(),
            KinematicsError::Mesh(error) => error.into(),
            error => Self::Urdf(error),
        }
    }
}

impl From<RepairError> for ExchangeError {
    fn from(error: RepairError) -> Self {
        MeshError::from(error).into()
    }
}

impl From<MeshError> for ExchangeError {
    fn from(error: MeshError) -> Self {
        if let MeshError::Cancelled(cancelled) = error { cancelled.into() } else { Self::Mesh(error) }
    }
}
