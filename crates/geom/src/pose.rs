//! Rigid transforms (SE(3)), and their conversion to and from plain arrays.

use mateline_base::ValueError;
use nalgebra::{Matrix3, Matrix4, Quaternion, Rotation3};

use crate::so3::Rotation;
use crate::tolerances::RIGID_MATRIX_TOLERANCE;
use crate::vector::{try_normalize, try_point};

/// A rotation followed by a translation. Name one for the frames that it maps: `world_from_part`.
pub type Pose = nalgebra::Isometry3<f64>;

/// Creates a validated pose from a position and a quaternion `[w, x, y, z]` of any length but zero.
pub fn from_parts(position: [f64; 3], [w, x, y, z]: [f64; 4]) -> Result<Pose, ValueError> {
    let rotation = Rotation::new_unchecked(Quaternion::from(*try_normalize("rotation", [x, y, z, w].into())?));
    Ok(Pose::from_parts(try_point("position", position)?.into(), rotation))
}

/// The position and the quaternion `[w, x, y, z]`.
#[inline]
pub fn to_parts(pose: &Pose) -> ([f64; 3], [f64; 4]) {
    let rotation = pose.rotation;
    (pose.translation.vector.into(), [rotation.w, rotation.i, rotation.j, rotation.k])
}

/// Returns `pose` with its rotation normalised, if it is finite and within the limits.
pub fn validate(pose: &Pose) -> Result<Pose, ValueError> {
    let (position, rotation) = to_parts(pose);
    from_parts(position, rotation)
}

/// Creates a validated pose from a column-major 4×4 matrix.
pub fn from_matrix(columns: &[f64; 16]) -> Result<Pose, ValueError> {
    if let Some(&value) = columns.iter().find(|value| !value.is_finite()) {
        return Err(ValueError::NotFinite { what: "matrix", value });
    }
    let matrix = Matrix4::from_column_slice(columns);
    let rotation: Matrix3<f64> = matrix.fixed_view::<3, 3>(0, 0).into();
    let skew = (rotation.transpose() * rotation - Matrix3::identity()).amax();
    let projection = (matrix.row(3) - Matrix4::identity().row(3)).amax();
    if !(skew <= RIGID_MATRIX_TOLERANCE && projection <= RIGID_MATRIX_TOLERANCE && rotation.determinant() > 0.0) {
        return Err(ValueError::Invalid(
            "the matrix scales, shears or mirrors; a pose only rotates and translates".into(),
        ));
    }
    let rotation = Rotation::from_rotation_matrix(&Rotation3::from_matrix_unchecked(rotation));
    from_parts([columns[12], columns[13], columns[14]], [rotation.w, rotation.i, rotation.j, rotation.k])
}

/// The column-major 4×4 matrix.
pub fn to_matrix(pose: &Pose) -> [f64; 16] {
    let matrix = pose.to_homogeneous();
    std::array::from_fn(|index| matrix[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_angle_about_z_converts_to_and_from_its_matrix() {
        let pose = from_parts([1.0, 2.0, 3.0], [2.0, 0.0, 0.0, 2.0]).unwrap();
        let columns = [0.0, 1.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 2.0, 3.0, 1.0];
        approx::assert_abs_diff_eq!(to_matrix(&pose)[..], columns[..], epsilon = 1e-15);
        approx::assert_abs_diff_eq!(from_matrix(&columns).unwrap(), pose, epsilon = 1e-15);
    }

    #[test]
    fn a_reflection_is_rejected() {
        let mut columns = to_matrix(&Pose::identity());
        columns[0] = -1.0;
        assert!(from_matrix(&columns).unwrap_err().to_string().contains("mirrors"));
    }
}
