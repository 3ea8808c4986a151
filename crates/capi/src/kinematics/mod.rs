//! Kinematics: compile an assembly to a robot, and compute poses, Jacobians, joint coordinates and trajectories.

mod robot;

mod chain;

mod ik;

mod trajectory;

mod dh;

pub use chain::*;
pub use dh::*;
pub use ik::*;
use mateline::kinematics::KinematicsError;
pub use robot::*;
pub use trajectory::*;

use crate::prelude::*;

impl From<KinematicsError> for ApiError {
    fn from(error: KinematicsError) -> Self {
        let (status, item) = match error {
            KinematicsError::Assembly(error) => return error.into(),
            KinematicsError::Value(error) => return error.into(),
            KinematicsError::Cancelled(error) => return error.into(),
            KinematicsError::Disk(error) => return error.into(),
            KinematicsError::Mesh(error) => return error.into(),
            KinematicsError::Urdf { .. } => (MATELINE_BAD_FILE, None),
            KinematicsError::Invalid { ref item, ref cause } => (get_status(cause), item.id),
            KinematicsError::Rejected { ref item, .. } => (MATELINE_INVALID_ARGUMENT, item.id),
            _ => (MATELINE_INVALID_ARGUMENT, None),
        };
        item.into_iter().fold(Self::new(status, error), crate::assembly::at_item)
    }
}
