//! The [`Robot`] facade.

use std::sync::Arc;

use mateline_assembly::{Assembly, InstanceId, JointValue};
use mateline_base::Control;

use crate::batch::Batch;
use crate::closed_chain::{ClosedChainSolver, solve_assembly};
use crate::configuration::{Configuration, RobotState, compute_poses};
use crate::error::KinematicsError;
use crate::model::compile::compile_robot;
use crate::model::robot::CompiledRobot;
use crate::open_chain::forward::PoseStorage;
use crate::trajectory::joint_space::interpolate_joints;
use crate::trajectory::samples::Trajectory;

/// An assembly, solved and compiled for kinematics. It is immutable, so threads can share it, and cheap to clone.
///
/// A robot's *values* are its joint coordinates: the free coordinates of all joints in the assembly's order, in radians
/// and the assembly's unit. A dependent coordinate, which a relation derives from another, is ignored in inputs and
/// computed in outputs.
#[derive(Clone, Debug)]
pub struct Robot {
    pub(super) compiled: Arc<CompiledRobot>,
}

impl Robot {
    /// Solves and compiles a copy of `assembly`. Later edits of `assembly` do not affect the robot.
    pub fn new(assembly: &Assembly, control: &Control) -> Result<Self, KinematicsError> {
        Ok(Self { compiled: Arc::new(compile_robot(solve_assembly(assembly.clone(), control)?)?) })
    }

    /// Returns the solved copy of the assembly.
    pub fn assembly(&self) -> &Assembly {
        &self.compiled.assembly
    }

    /// Returns the instances, in the order of the poses of [`Self::forward`].
    pub fn instances(&self) -> &[InstanceId] {
        &self.compiled.instances
    }

    /// Returns the joint and the kind of each coordinate.
    pub fn value_ids(&self) -> &[JointValue] {
        &self.compiled.coordinates.ids
    }

    /// Returns the home configuration: the coordinates of [`Self::assembly`].
    pub fn values(&self) -> &[f64] {
        &self.compiled.coordinates.home_values
    }

    /// Returns the lower and the upper limit of each coordinate, which are infinite if it has none. The limits of a
    /// dependent coordinate also restrict its independent coordinate.
    pub fn limits(&self) -> &[[f64; 2]] {
        &self.compiled.coordinates.limits
    }

    /// Returns, for each coordinate, the index of the independent coordinate that determines it, which may be itself.
    pub fn independent_indices(&self) -> impl ExactSizeIterator<Item = usize> {
        self.compiled.coordinates.maps.iter().map(|map| map.index)
    }

    /// Returns whether the robot is a closed chain: whether loops or mates constrain its moving bodies.
    pub fn is_closed(&self) -> bool {
        self.compiled.is_closed()
    }

    /// Returns the index of the coordinate `id`.
    pub fn index_of(&self, id: JointValue) -> Result<usize, KinematicsError> {
        self.assembly().value(id)?;
        Ok(self.compiled.coordinates.index_of(id))
    }

    /// Returns the home coordinates with `overrides`, pairs of an index and a value, applied. Overriding a dependent
    /// coordinate changes its independent coordinate.
    pub fn values_with(&self, overrides: &[(usize, f64)]) -> Result<Vec<f64>, KinematicsError> {
        self.compiled.apply_overrides(self.values(), overrides)
    }

    /// Forward kinematics: writes `world_from_instance` for each of [`Self::instances`]. `values` may exceed the
    /// limits.
    ///
    /// For a [closed chain](Self::is_closed), `values` that close the loops are used unchanged. Otherwise the
    /// coordinates that differ from [`Self::values`] are driven there continuously, and the loops determine the others.
    pub fn forward<Storage: PoseStorage>(&self, values: &[f64], poses: &mut [Storage]) -> Result<(), KinematicsError> {
        compute_poses(&self.compiled, values, poses)
    }

    /// Runs [`Self::forward`] for `set_count` sets of coordinates, which are consecutive in `values` and in `poses`.
    pub fn forward_batch<Storage: PoseStorage>(
        &self,
        set_count: usize,
        values: &[f64],
        poses: &mut [Storage],
        control: &Control,
    ) -> Result<(), KinematicsError> {
        let outputs_per_set = self.instances().len();
        Batch { robot: &self.compiled, set_count, values, outputs: poses, outputs_per_set, output_name: "poses" }
            .run(control, |values, poses| self.forward(values, poses))
    }

    /// Returns `values` with the dependent coordinates computed and the loops closed, and the poses of
    /// [`Self::forward`].
    pub fn compute_state(&self, values: &[f64], control: &Control) -> Result<RobotState, KinematicsError> {
        Configuration::solve(&self.compiled, values, control)?.to_state(&self.compiled)
    }

    /// Returns a copy of the assembly at `values`, which are interpreted as by [`Self::forward`] and must be within the
    /// limits.
    pub fn assembly_at(&self, values: &[f64], control: &Control) -> Result<Assembly, KinematicsError> {
        self.compiled.check_values(values)?;
        ClosedChainSolver { robot: &self.compiled, control }.solve_positions(values)
    }

    /// Joint-space interpolation: returns `step_count + 1` equally spaced samples from `start` to `end_values`, which
    /// are pairs of a coordinate's index and its final value.
    ///
    /// The other coordinates are constant, unless a relation or a loop moves them. Fails if an end exceeds a limit.
    pub fn joint_line(
        &self,
        start: &[f64],
        end_values: &[(usize, f64)],
        step_count: usize,
        control: &Control,
    ) -> Result<Trajectory, KinematicsError> {
        interpolate_joints(&self.compiled, start, end_values, step_count, control)
    }
}
