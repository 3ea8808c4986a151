//! The [`Chain`] facade.

use mateline_assembly::InstanceId;
use mateline_base::Control;
use mateline_geom::{Pose, pose};

use super::robot::Robot;
use crate::batch::Batch;
use crate::closed_chain::ClosedChainSolver;
use crate::dh::extract::extract_table;
use crate::dh::table::{Convention, Table};
use crate::error::{KinematicsError, check_length};
use crate::open_chain::serial_chain::{JacobianColumn, SerialChain};

/// The kinematics of one end effector of a robot. It is immutable, so threads can share it.
#[derive(Clone, Debug)]
pub struct Chain {
    robot: Robot,
    serial_chain: SerialChain,
    instance: InstanceId,
    instance_from_tip: Pose,
}

impl Chain {
    /// Returns the chain to the frame `instance_from_tip` on `instance`.
    pub fn new(robot: &Robot, instance: InstanceId, instance_from_tip: &Pose) -> Result<Self, KinematicsError> {
        let serial_chain = SerialChain::extract(&robot.compiled, instance, instance_from_tip)?;
        Ok(Self { robot: robot.clone(), serial_chain, instance, instance_from_tip: pose::validate(instance_from_tip)? })
    }

    /// Returns the robot to which the chain belongs.
    pub fn robot(&self) -> &Robot {
        &self.robot
    }

    /// Returns `world_from_tip` at the robot's `values`, which are interpreted as by [`Robot::forward`].
    pub fn pose(&self, values: &[f64]) -> Result<Pose, KinematicsError> {
        let robot = &*self.robot.compiled;
        robot.check_values(values)?;
        if robot.is_closed() {
            let assembly = ClosedChainSolver { robot, control: &Control::default() }.solve_positions(values)?;
            return Ok(assembly.poses()[self.instance.index()] * self.instance_from_tip);
        }
        Ok(self.serial_chain.compute_pose(values))
    }

    /// Writes the geometric Jacobian, one column for each of the robot's `values`, and returns `world_from_tip`.
    ///
    /// A coordinate that a relation or a loop determines has a zero column. Its effect is included in the columns of
    /// the coordinates that determine it.
    pub fn jacobian(&self, values: &[f64], columns: &mut [JacobianColumn]) -> Result<Pose, KinematicsError> {
        let robot = &*self.robot.compiled;
        robot.check_values(values)?;
        check_length("columns", columns.len(), values.len())?;
        if robot.is_closed() {
            let solver = ClosedChainSolver { robot, control: &Control::default() };
            return solver.compute_jacobian(values, self.instance, &self.instance_from_tip, columns);
        }
        Ok(self.serial_chain.compute_jacobian(values, columns))
    }

    /// Runs [`Self::jacobian`] for `set_count` sets of coordinates, which are consecutive in `values` and in `columns`.
    pub fn jacobian_batch(
        &self,
        set_count: usize,
        values: &[f64],
        columns: &mut [JacobianColumn],
        control: &Control,
    ) -> Result<(), KinematicsError> {
        let robot = &*self.robot.compiled;
        let outputs_per_set = robot.coordinates.count();
        Batch { robot, set_count, values, outputs: columns, outputs_per_set, output_name: "columns" }
            .run(control, |values, columns| self.jacobian(values, columns).map(drop))
    }

    /// Returns a DH table with this chain's forward kinematics, and the index of the robot's coordinate for each row.
    ///
    /// A joint with several coordinates gives a row for each. Fails for loops, screws and dependent coordinates.
    pub fn to_dh(&self, convention: Convention) -> Result<(Table, Vec<usize>), KinematicsError> {
        let table = extract_table(&self.robot.compiled, &self.serial_chain, convention)?;
        Ok((table, self.serial_chain.steps.iter().map(|step| step.displacement.index).collect()))
    }
}
