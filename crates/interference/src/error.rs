//! The errors of an interference check.

use mateline_assembly::{AssemblyError, Label};
use mateline_base::{Cancelled, ValueError};
use mateline_io::MeshError;

/// Why a check failed. A failed check changes nothing, and does not show that any pair is free of clashes.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum InterferenceError {
    #[error("{part}: {cause}")]
    Mesh { part: Label, cause: MeshError },
    #[error("the {name} is {value}, and must not be negative")]
    NegativeOption { name: &'static str, value: f64 },
    #[error("the {name} is {value}, and must be a fraction from 0 to 1")]
    FractionOutOfRange { name: &'static str, value: f64 },
    #[error("the waypoints have {value_count} values, which is not a positive multiple of the {target_count} targets")]
    IncompleteWaypoints { value_count: usize, target_count: usize },
    #[error("the mechanism reaches frame {frame_index}, but the path to that frame cannot be sampled continuously")]
    PathTrackingFailed { frame_index: usize },
    #[error(transparent)]
    Assembly(AssemblyError),
    #[error(transparent)]
    Value(#[from] ValueError),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl InterferenceError {
    pub(crate) fn from_mesh_error(part: Label, cause: MeshError) -> Self {
        if let MeshError::Cancelled(cancelled) = cause { cancelled.into() } else { Self::Mesh { part, cause } }
    }
}

impl From<AssemblyError> for InterferenceError {
    fn from(error: AssemblyError) -> Self {
        match error {
            AssemblyError::Cancelled(cancelled) => Self::Cancelled(cancelled),
            error => Self::Assembly(error),
        }
    }
}
