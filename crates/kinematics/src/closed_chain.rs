//! Kinematics of a robot with loops or mates, by the assembly's solver on a copy of the assembly.
//!
//! This is the only module of the solvers that edits an assembly. Each call costs at least one assembly solve.

use mateline_assembly::{Assembly, InstanceId, Joint, JointValue, Target};
use mateline_base::Control;
use mateline_geom::Pose;

use crate::error::KinematicsError;
use crate::model::coordinates::UNLIMITED;
use crate::model::robot::CompiledRobot;
use crate::open_chain::serial_chain::JacobianColumn;
use crate::tolerances::MIN_CLOSED_COORDINATE_TOLERANCE;

/// Returns `assembly` solved. A conflict is an error.
pub(crate) fn solve_assembly(mut assembly: Assembly, control: &Control) -> Result<Assembly, KinematicsError> {
    if assembly.solve(control)?.ok { Ok(assembly) } else { Err(KinematicsError::Conflict) }
}

/// Applies `edit` to the joint of `id`. The next solve starts that coordinate at `initial_guess`, if one is given.
fn edit_joint(
    assembly: &mut Assembly,
    id: JointValue,
    initial_guess: Option<f64>,
    edit: impl FnOnce(&mut Joint),
) -> Result<(), KinematicsError> {
    let mut joint = assembly.joint(id.joint)?.clone();
    edit(&mut joint);
    Ok(assembly.replace_joint(id.joint, joint, initial_guess.map(|value| (id.value, value)).as_slice())?)
}

/// Computes configurations of a robot as copies of its assembly. It accepts an open chain too.
#[derive(Clone, Copy)]
pub(crate) struct ClosedChainSolver<'a> {
    pub robot: &'a CompiledRobot,
    pub control: &'a Control<'a>,
}

impl ClosedChainSolver<'_> {
    /// Returns the assembly at `values` if they close its loops. Otherwise drives the independent coordinates that
    /// differ from their home values, and lets the loops determine the others.
    pub fn solve_positions(self, values: &[f64]) -> Result<Assembly, KinematicsError> {
        let coordinates = &self.robot.coordinates;
        let is_changed =
            |&index: &usize| coordinates.is_independent(index) && values[index] != coordinates.home_values[index];
        let changed_indices: Vec<_> = (0..values.len()).filter(is_changed).collect();
        let mut values = values.to_vec();
        // A change of a single coordinate cannot leave a loop closed, so the direct attempt is skipped.
        if changed_indices.len() > 1 {
            coordinates.update_dependents(&mut values);
            let mut assembly = self.robot.assembly.clone();
            for (&id, &value) in coordinates.ids.iter().zip(&values) {
                edit_joint(&mut assembly, id, Some(value), |_| {})?;
            }
            if assembly.solve(self.control)?.ok && self.has_coordinates(&assembly, &values, 0..values.len()) {
                return Ok(assembly);
            }
        }
        self.drive_to(self.robot.assembly.clone(), &values, &changed_indices)
    }

    /// Drives the coordinates at `indices` simultaneously to their entries in `values`.
    pub fn drive_to(
        self,
        mut assembly: Assembly,
        values: &[f64],
        indices: &[usize],
    ) -> Result<Assembly, KinematicsError> {
        let ids = &self.robot.coordinates.ids;
        let targets: Vec<_> = indices.iter().map(|&index| (Target::Value(ids[index]), values[index])).collect();
        let is_reached = assembly.set(&targets, self.control)?.ok
            && self.has_coordinates(&assembly, values, indices.iter().copied());
        if is_reached { Ok(assembly) } else { Err(KinematicsError::Unreachable) }
    }

    /// Returns whether the coordinates of `assembly` at `indices` equal those in `values`, within tolerance.
    fn has_coordinates(self, assembly: &Assembly, values: &[f64], mut indices: impl Iterator<Item = usize>) -> bool {
        let tolerance = assembly.tolerance();
        indices.all(|index| {
            let id = self.robot.coordinates.ids[index];
            let assembly_tolerance = if id.value.is_angle() { tolerance.angle } else { tolerance.length };
            let max_error = assembly_tolerance.max(MIN_CLOSED_COORDINATE_TOLERANCE * values[index].abs().max(1.0));
            assembly.value(id).is_ok_and(|actual| (actual - values[index]).abs() <= max_error)
        })
    }

    /// Returns `assembly` solved, with the coordinates at `indices` driven, so that a drag cannot change them.
    pub fn lock_coordinates(self, assembly: Assembly, indices: &[usize]) -> Result<Assembly, KinematicsError> {
        self.set_driven(assembly, indices, |_| true)
    }

    /// Undoes [`Self::lock_coordinates`].
    pub fn unlock_coordinates(self, assembly: Assembly, indices: &[usize]) -> Result<Assembly, KinematicsError> {
        self.set_driven(assembly, indices, |id| self.robot.assembly.joints()[id.joint].driven[id.value])
    }

    fn set_driven(
        self,
        mut assembly: Assembly,
        indices: &[usize],
        is_driven: impl Fn(JointValue) -> bool,
    ) -> Result<Assembly, KinematicsError> {
        for &index in indices {
            let id = self.robot.coordinates.ids[index];
            edit_joint(&mut assembly, id, None, |joint| joint.driven[id.value] = is_driven(id))?;
        }
        solve_assembly(assembly, self.control)
    }

    /// Writes the Jacobian with respect to [`Self::choose_inputs`], and returns `world_from_tip`. Other columns are
    /// zero.
    pub fn compute_jacobian(
        self,
        values: &[f64],
        instance: InstanceId,
        instance_from_tip: &Pose,
        columns: &mut [JacobianColumn],
    ) -> Result<Pose, KinematicsError> {
        let coordinates = &self.robot.coordinates;
        let mut assembly = self.solve_positions(values)?;
        // The derivative exists at a limit too, where the assembly would refuse to move.
        for (&id, _) in coordinates.ids.iter().zip(&coordinates.limits).filter(|(_, limits)| **limits != UNLIMITED) {
            edit_joint(&mut assembly, id, None, |joint| joint.limits[id.value] = None)?;
        }
        let inputs = self.choose_inputs(&mut assembly);
        let world_from_instance = assembly.poses()[instance.index()];
        let lever_arm = world_from_instance.rotation * instance_from_tip.translation.vector;
        columns.fill([0.0; 6]);
        for &id in &inputs {
            let rates = assembly.rates(id.into(), &inputs, self.control)?.ok_or(KinematicsError::Unreachable)?;
            let twist = rates.twists[instance.index()];
            let angular = twist.angular;
            let linear = twist.linear + angular.cross(&lever_arm);
            columns[coordinates.index_of(id)] = [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z];
        }
        Ok(world_from_instance * instance_from_tip)
    }

    /// Returns a minimal set of coordinates, chosen greedily: the driven ones, and each that can move while the earlier
    /// ones are locked.
    fn choose_inputs(self, assembly: &mut Assembly) -> Vec<JointValue> {
        let coordinates = &self.robot.coordinates;
        let mut inputs = Vec::new();
        for (joint_id, joint) in self.robot.assembly.active_joints() {
            for &value in joint.kind.free_values() {
                let id = JointValue { joint: joint_id, value };
                // `rates` returns an error for a coordinate inside a rigid sub-assembly.
                if coordinates.is_independent(coordinates.index_of(id))
                    && let Ok(Some(_)) = assembly.rates(id.into(), &inputs, self.control)
                {
                    inputs.push(id);
                }
            }
        }
        inputs
    }
}
