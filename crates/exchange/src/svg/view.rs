//! The orthographic projection of a kinematic diagram.

use mateline_assembly::{Joint, JointId, JointKind};
use mateline_geom::{Pose, Vector};
use nalgebra::Matrix2x3;

/// The viewing direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// Along the axes of the revolute, pin-slot and planar joints if they are all parallel, and otherwise isometric.
    #[default]
    Auto,
    /// From +z, with x to the right.
    Top,
    /// From −y, with z up.
    Front,
    /// From +x, with z up.
    Right,
    /// From (1, −1, 1), with z up.
    Isometric,
}

/// A joint with its frames in world coordinates.
pub(super) struct WorldJoint<'a> {
    pub id: JointId,
    pub joint: &'a Joint,
    /// The frames on the ends a and b.
    pub frames: [Pose; 2],
}

impl View {
    /// Returns the projection, whose rows are the drawing's x and y axes in the world.
    pub(super) fn compute_projection(self, joints: &[WorldJoint]) -> Matrix2x3<f64> {
        let planar_joints = joints.iter().filter(|entry| {
            matches!(entry.joint.kind, JointKind::Revolute | JointKind::PinSlot(_) | JointKind::Planar)
        });
        let mut axes = planar_joints.map(|entry| entry.frames[0].rotation * Vector::z());
        let isometric = Vector::new(1.0, -1.0, 1.0).normalize();
        let eye = match self {
            Self::Auto => axes
                .next()
                .filter(|first| axes.all(|axis| axis.cross(first).norm() < 1e-3))
                .map(|axis| axis * 1f64.copysign(axis.dot(&isometric))),
            Self::Top => Some(Vector::z()),
            Self::Front => Some(-Vector::y()),
            Self::Right => Some(Vector::x()),
            Self::Isometric => None,
        };
        let eye = eye.unwrap_or(isometric);
        let right = Vector::z().cross(&eye).try_normalize(1e-2).unwrap_or_else(|| Vector::y().cross(&eye).normalize());
        Matrix2x3::from_rows(&[right.transpose(), eye.cross(&right).transpose()])
    }
}
