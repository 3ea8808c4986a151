//! Units and poses.

use mateline::base::ValueError;
use mateline::geom::{Pose, Unit, pose};

use crate::boundary::*;

/// The unit of every length in a model.
pub type mateline_unit = u32;
/// Millimetres.
pub const MATELINE_UNIT_MM: mateline_unit = 0;
/// Centimetres.
pub const MATELINE_UNIT_CM: mateline_unit = 1;
/// Metres.
pub const MATELINE_UNIT_M: mateline_unit = 2;
/// Inches.
pub const MATELINE_UNIT_IN: mateline_unit = 3;

/// The table for [`decode_enum`] and [`encode_enum`].
pub const UNITS: &[(mateline_unit, Unit)] = &[
    (MATELINE_UNIT_MM, Unit::Millimetre),
    (MATELINE_UNIT_CM, Unit::Centimetre),
    (MATELINE_UNIT_M, Unit::Metre),
    (MATELINE_UNIT_IN, Unit::Inch),
];

/// A rotation followed by a translation.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct mateline_pose {
    /// x, y, z.
    pub position: [f64; 3],
    /// The quaternion w, x, y, z, of any length. All zeros mean the identity.
    pub rotation: [f64; 4],
}

impl mateline_pose {
    /// Validates and converts the pose.
    #[inline]
    pub fn get(&self) -> Result<Pose, ValueError> {
        pose::from_parts(self.position, if self.rotation == [0.0; 4] { [1.0, 0.0, 0.0, 0.0] } else { self.rotation })
    }
}

impl From<&Pose> for mateline_pose {
    #[inline]
    fn from(pose: &Pose) -> Self {
        let (position, rotation) = pose::to_parts(pose);
        Self { position, rotation }
    }
}

/// Writes `count` column-major 4x4 matrices, 16 numbers each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_poses_to_matrices(
    poses: *const mateline_pose,
    count: usize,
    matrices: *mut f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    guard(error, || {
        let matrices = out_slice(matrices.cast::<[f64; 16]>(), count, "matrices")?;
        for (pose, matrix) in slice(poses, count, "poses")?.iter().zip(matrices) {
            matrix.write(pose::to_matrix(&pose.get()?));
        }
        Ok(())
    })
}

/// Reads `count` column-major 4x4 matrices. One that scales, shears or mirrors by more than 1e-5 is rejected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_poses_from_matrices(
    matrices: *const f64,
    count: usize,
    poses: *mut mateline_pose,
    error: *mut *mut mateline_error,
) -> mateline_status {
    guard(error, || {
        let poses = out_slice(poses, count, "poses")?;
        for (matrix, pose) in slice(matrices.cast::<[f64; 16]>(), count, "matrices")?.iter().zip(poses) {
            pose.write((&pose::from_matrix(matrix)?).into());
        }
        Ok(())
    })
}
