//! The inputs and the outputs of inverse kinematics.

use mateline_assembly::{Assembly, InstanceId};
use mateline_base::ValueError;
use mateline_base::limits::{self, check_positive};
use mateline_geom::{Point, Pose, Rotation, pose};

/// An end effector: a frame on an instance that is to reach a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tip {
    /// The instance to which the end effector is attached.
    pub instance: InstanceId,
    /// The end effector's pose in the instance's frame.
    pub offset: Pose,
    /// The positive weight of the position error, which matters when not all targets can be reached.
    pub position_weight: f64,
    /// The positive weight of the rotation error. At equal weights, one radian costs as much as 0.3 of the arm's
    /// length.
    pub rotation_weight: f64,
}

impl From<InstanceId> for Tip {
    /// Returns the instance's own frame, with weights of 1.
    fn from(instance: InstanceId) -> Self {
        Self { instance, offset: Pose::identity(), position_weight: 1.0, rotation_weight: 1.0 }
    }
}

impl Tip {
    /// Returns `world_from_tip` at the current poses of `assembly`.
    pub(crate) fn world_pose(&self, assembly: &Assembly) -> Pose {
        assembly.poses()[self.instance.index()] * self.offset
    }
}

/// The desired pose or position of an end effector, in world coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// The position of the end effector's origin.
    pub position: Point,
    /// The orientation, or `None` to leave it unconstrained.
    pub rotation: Option<Rotation>,
}

impl From<Pose> for Target {
    fn from(pose: Pose) -> Self {
        Self { position: pose.translation.vector.into(), rotation: Some(pose.rotation) }
    }
}

impl From<Point> for Target {
    fn from(position: Point) -> Self {
        Self { position, rotation: None }
    }
}

impl Target {
    /// Returns the target as a pose, with the identity for an unconstrained rotation.
    pub(crate) fn to_pose(self) -> Pose {
        Pose::from_parts(self.position.into(), self.rotation.unwrap_or_default())
    }

    /// Returns the target with its quaternion normalised. Fails if a component is invalid.
    pub(crate) fn validate(&self) -> Result<Self, ValueError> {
        let rotation = pose::validate(&self.to_pose())?.rotation;
        Ok(Self { position: self.position, rotation: self.rotation.and(Some(rotation)) })
    }
}

/// The options of inverse kinematics.
#[derive(Clone, Debug, PartialEq)]
pub struct IkOptions {
    /// The maximum number of iterations of one local solve.
    pub iterations: usize,
    /// The maximum position error of a solution, in the model's unit.
    pub position_tolerance: f64,
    /// The maximum rotation error of a solution, in radians.
    pub rotation_tolerance: f64,
    /// The damping, as a multiple of the squared error. A larger value gives shorter steps.
    pub damping: f64,
    /// The maximum number of random restarts, which are made if the initial guess does not converge. With 0, the result
    /// is on the branch of the initial guess.
    pub restarts: usize,
    /// The seed of the random restarts.
    pub seed: u64,
    /// The indices of the coordinates that keep their initial values. Driven coordinates always do.
    pub locked: Vec<usize>,
}

impl Default for IkOptions {
    fn default() -> Self {
        Self {
            iterations: 200,
            position_tolerance: 1e-5,
            rotation_tolerance: 1e-5,
            damping: 0.03,
            restarts: 250,
            seed: 0,
            locked: Vec::new(),
        }
    }
}

impl IkOptions {
    pub(super) fn is_within_tolerance(&self, error: &Miss) -> bool {
        error.position_error <= self.position_tolerance && error.rotation_error <= self.rotation_tolerance
    }

    pub(super) fn validate(&self) -> Result<(), ValueError> {
        check_positive("position tolerance", self.position_tolerance)?;
        check_positive("rotation tolerance", self.rotation_tolerance)?;
        check_positive("damping", self.damping)?;
        check_positive("number of iterations", self.iterations as f64)?;
        limits::check_count("iterations", self.iterations, limits::MAX_STEPS)?;
        limits::check_count("restarts", self.restarts, limits::MAX_STEPS)
    }
}

/// The pose error of an end effector.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Miss {
    /// The distance to the target, in the model's unit.
    pub position_error: f64,
    /// The angle to the target, in radians. It is 0 for a target without a rotation.
    pub rotation_error: f64,
}

impl Miss {
    pub(crate) fn between(world_from_tip: &Pose, target: &Target) -> Self {
        let angle_to = |target_rotation: Rotation| {
            let difference = target_rotation * world_from_tip.rotation.inverse();
            2.0 * difference.imag().norm().atan2(difference.w.abs())
        };
        Self {
            position_error: (target.position.coords - world_from_tip.translation.vector).norm(),
            rotation_error: target.rotation.map_or(0.0, angle_to),
        }
    }
}

/// The summary of an inverse kinematics solve.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IkOutcome {
    /// Whether every end effector is within the tolerances of its target.
    pub ok: bool,
    /// The maximum position error of the end effectors, in the model's unit.
    pub position_error: f64,
    /// The maximum rotation error of the end effectors, in radians.
    pub rotation_error: f64,
    /// The total number of iterations of all local solves.
    pub iterations: usize,
    /// The number of random restarts. After a restart, the result may be far from the initial guess.
    pub restarts: usize,
}

/// The work that a search did.
pub(super) struct SearchCounts {
    pub iterations: usize,
    pub restarts: usize,
}
