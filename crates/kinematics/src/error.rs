//! The errors of this crate.

use std::path::PathBuf;

use mateline_assembly::{AssemblyError, Label};
use mateline_base::{Cancelled, ValueError};
use mateline_io::MeshError;
use mateline_io::disk::DiskError;
use mateline_io::text::ParseError;

/// Why a call failed. A failed call changes nothing.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum KinematicsError {
    #[error("{actual} {what} were given where {expected} are needed")]
    CountMismatch { what: &'static str, actual: usize, expected: usize },
    #[error("there is no value {index}; the robot has {count} values")]
    IndexOutOfRange { index: usize, count: usize },
    #[error("{item}: {cause}")]
    Rejected { item: Label, cause: &'static str },
    #[error("{item}: {cause}")]
    Invalid { item: Label, cause: ValueError },
    #[error("the assembly's joints, mates and relations conflict; solve it and resolve the conflict first")]
    Conflict,
    #[error("the mechanism cannot reach these values: a dead point or a limit blocks the path")]
    Unreachable,
    #[error("row {}: {cause}", index + 1)]
    Row { index: usize, cause: Box<KinematicsError> },
    #[error("{}:{}: {}", file.display(), error.line, error.cause)]
    Urdf { file: PathBuf, error: ParseError },
    #[error(transparent)]
    Disk(#[from] DiskError),
    #[error(transparent)]
    Mesh(MeshError),
    #[error(transparent)]
    Assembly(AssemblyError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Leaves `file` empty. The URDF importer fills it in.
impl From<ParseError> for KinematicsError {
    fn from(error: ParseError) -> Self {
        Self::Urdf { file: PathBuf::new(), error }
    }
}

impl From<MeshError> for KinematicsError {
    fn from(error: MeshError) -> Self {
        if let MeshError::Cancelled(cancelled) = error { cancelled.into() } else { Self::Mesh(error) }
    }
}

impl From<AssemblyError> for KinematicsError {
    fn from(error: AssemblyError) -> Self {
        if let AssemblyError::Cancelled(cancelled) = error { cancelled.into() } else { Self::Assembly(error) }
    }
}

/// Fails unless the array named `what` has the `expected` length.
#[inline]
pub(crate) fn check_length(what: &'static str, actual: usize, expected: usize) -> Result<(), KinematicsError> {
    if actual == expected { Ok(()) } else { Err(KinematicsError::CountMismatch { what, actual, expected }) }
}
