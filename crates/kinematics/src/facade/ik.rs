//! The [`Ik`] facade.

use mateline_assembly::Assembly;
use mateline_base::Control;

use super::robot::Robot;
use crate::configuration::RobotState;
use crate::error::KinematicsError;
use crate::ik::problem::{IkOptions, IkOutcome, Miss, Target, Tip};
use crate::ik::solutions::enumerate_solutions;
use crate::ik::solver::IkSolver;
use crate::trajectory::cartesian::interpolate_cartesian;
use crate::trajectory::samples::Trajectory;

/// An inverse kinematics solver for some end effectors of a robot. It owns a workspace, so each thread needs a clone.
///
/// For an open chain, [`Self::solve`] allocates nothing. For a closed chain that is true after the first calls, if the
/// initial guess is the home configuration or the last result. A failed call leaves the last result unchanged.
#[derive(Clone, Debug)]
pub struct Ik {
    robot: Robot,
    solver: IkSolver,
}

impl Ik {
    /// Returns a solver that moves all of `tips` simultaneously.
    pub fn new(robot: &Robot, tips: &[Tip], options: &IkOptions) -> Result<Self, KinematicsError> {
        Ok(Self { solver: IkSolver::new(&robot.compiled, tips, options)?, robot: robot.clone() })
    }

    /// Returns the robot.
    pub fn robot(&self) -> &Robot {
        &self.robot
    }

    /// Returns the end effectors, in the order of the targets.
    pub fn tips(&self) -> &[Tip] {
        &self.solver.tips
    }

    /// Solves for `targets`. `values` is the initial guess on input, and the result, within the limits, on output.
    ///
    /// A solution on the branch of the initial guess is preferred; random restarts are made only if none is found. If
    /// no restart converges, the outcome is not `ok`, and `values` is the configuration with the minimum error found.
    pub fn solve(
        &mut self,
        targets: &[Target],
        values: &mut [f64],
        control: &Control,
    ) -> Result<IkOutcome, KinematicsError> {
        self.solver.solve(targets, values, control)
    }

    /// Runs [`Self::solve`] for many sets of targets, which are consecutive in `targets`, each with its set in
    /// `values`.
    pub fn solve_batch(
        &self,
        targets: &[Target],
        values: &mut [f64],
        control: &Control,
    ) -> Result<Vec<IkOutcome>, KinematicsError> {
        self.solver.solve_batch(targets, values, control)
    }

    /// Returns up to `max_count` distinct solutions from `start` and from every restart, the closest to `start` first.
    ///
    /// Solutions that differ by multiples of 2π are not distinct. A kinematically redundant arm has infinitely many
    /// solutions, of which the result is a sample.
    pub fn solutions(
        &mut self,
        targets: &[Target],
        start: &[f64],
        max_count: usize,
        control: &Control,
    ) -> Result<Vec<Vec<f64>>, KinematicsError> {
        let mut solutions = enumerate_solutions(&mut self.solver, targets, start, control)?;
        solutions.truncate(max_count);
        Ok(solutions)
    }

    /// A Cartesian linear move: returns `step_count + 1` samples that move each end effector from its pose at `start`
    /// to its target, along a straight line and at a constant angular velocity.
    ///
    /// The line is tracked between the samples too, so a discontinuity is detected wherever it lies.
    pub fn tip_line(
        &mut self,
        start: &[f64],
        targets: &[Target],
        step_count: usize,
        control: &Control,
    ) -> Result<Trajectory, KinematicsError> {
        interpolate_cartesian(&mut self.solver, start, targets, step_count, control)
    }

    /// Returns the pose error of each end effector in the last result.
    pub fn pose_errors(&self) -> &[Miss] {
        &self.solver.result.errors
    }

    /// Returns the robot's state in the last result. It includes the poses of instances that only mates constrain,
    /// which the coordinates do not determine.
    pub fn posture(&self) -> Result<RobotState, KinematicsError> {
        self.solver.result.configuration.to_state(&self.solver.robot)
    }

    /// Returns a copy of the assembly in the configuration of the last result.
    pub fn assembly(&self, control: &Control) -> Result<Assembly, KinematicsError> {
        self.solver.result_assembly(control)
    }
}
