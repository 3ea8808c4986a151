//! Configurations and forward kinematics of any robot, open or closed.

use mateline_assembly::Assembly;
use mateline_base::Control;
use mateline_geom::Pose;

use crate::closed_chain::ClosedChainSolver;
use crate::error::{KinematicsError, check_length};
use crate::model::robot::CompiledRobot;
use crate::open_chain::forward::{PoseStorage, compute_tree_poses};

/// The joint coordinates and the instance poses of a robot in one configuration.
#[derive(Clone, Debug, PartialEq)]
pub struct RobotState {
    /// The joint coordinates, in the order of [`Robot::value_ids`](crate::Robot::value_ids).
    pub values: Vec<f64>,
    /// `world_from_instance`, in the order of [`Robot::instances`](crate::Robot::instances).
    pub poses: Vec<Pose>,
}

/// A robot's configuration.
#[derive(Clone, Debug)]
pub(crate) struct Configuration {
    pub values: Vec<f64>,
    /// The assembly of a closed chain, whose poses the joint coordinates may not determine. `None` for an open chain.
    pub assembly: Option<Assembly>,
}

impl Configuration {
    /// Returns the configuration at `values`, with dependent coordinates updated and loops closed.
    pub fn solve(robot: &CompiledRobot, values: &[f64], control: &Control) -> Result<Self, KinematicsError> {
        let values = robot.apply_overrides(values, &[])?;
        if robot.is_closed() {
            Ok(Self::from_assembly(ClosedChainSolver { robot, control }.solve_positions(&values)?))
        } else {
            Ok(Self { values, assembly: None })
        }
    }

    pub fn from_assembly(assembly: Assembly) -> Self {
        Self { values: assembly.free_values().map(|(_, value)| value).collect(), assembly: Some(assembly) }
    }

    /// Copies `other`, a configuration of the same robot, without allocating.
    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        self.values.copy_from_slice(&other.values);
        self.assembly.clone_from(&other.assembly);
    }

    pub fn to_state(&self, robot: &CompiledRobot) -> Result<RobotState, KinematicsError> {
        let assembly = self.assembly.as_ref().unwrap_or(&robot.assembly);
        let mut poses: Vec<_> = robot.instances.iter().map(|id| assembly.poses()[id.index()]).collect();
        if self.assembly.is_none() {
            compute_poses(robot, &self.values, &mut poses)?;
        }
        Ok(RobotState { values: self.values.clone(), poses })
    }
}

/// Forward kinematics: validates `values`, and writes the world pose of each instance to `poses`.
#[inline]
pub(crate) fn compute_poses<Storage: PoseStorage>(
    robot: &CompiledRobot,
    values: &[f64],
    poses: &mut [Storage],
) -> Result<(), KinematicsError> {
    robot.check_values(values)?;
    check_length("poses", poses.len(), robot.instances.len())?;
    if robot.is_closed() {
        let assembly = ClosedChainSolver { robot, control: &Control::default() }.solve_positions(values)?;
        for (pose, id) in poses.iter_mut().zip(&robot.instances) {
            *pose = assembly.poses()[id.index()].into();
        }
    } else {
        compute_tree_poses(robot, values, poses);
    }
    Ok(())
}
