//! Compiles an assembly's breadth-first spanning tree to a [`CompiledRobot`].

use mateline_assembly::topology::{Attachment, SpanningTree};
use mateline_assembly::{Assembly, InstanceId, JointValue};
use mateline_geom::Pose;

use super::coordinates::CoordinateTable;
use super::robot::{CompiledRobot, FixedFrame, InstanceAttachment, PoseIndices};
use crate::error::KinematicsError;
use crate::joint_step::{JointDecomposition, ParentEnd, decompose_joint};
use crate::simd::pose::PrecomputedPose;
use crate::simd::step::CompiledStep;

/// Compiles `assembly`, which must be solved.
pub(crate) fn compile_robot(assembly: Assembly) -> Result<CompiledRobot, KinematicsError> {
    let tree = assembly.spanning_tree();
    let instances: Vec<_> = assembly.instances().iter().map(|(id, _)| id).collect();
    let mut pose_indices = vec![0; assembly.poses().len()];
    for (id, pose_index) in instances.iter().zip(0..) {
        pose_indices[id.index()] = pose_index;
    }
    let mut compiler = RobotCompiler {
        is_step_output: vec![false; pose_indices.len()],
        pose_indices,
        robot: CompiledRobot {
            coordinates: CoordinateTable::new(&assembly)?,
            instances,
            steps: Vec::new(),
            compiled_steps: Vec::new(),
            parent_steps: Vec::new(),
            step_pose_indices: Vec::new(),
            attachments: assembly
                .poses()
                .iter()
                .map(|&offset| InstanceAttachment { step_index: None, offset })
                .collect(),
            fixed_frames: Vec::new(),
            loop_closure: None,
            assembly,
        },
    };
    for branch in &tree.branches {
        if let Some(parent) = branch.parent {
            compiler.add_tree_edge(parent, branch.instance, branch.attachment)?;
        }
    }
    compiler.add_fixed_frames();
    compiler.find_loop_closure(&tree);
    let mut robot = compiler.robot;
    robot.compiled_steps = robot.steps.iter().map(CompiledStep::new).collect();
    Ok(robot)
}

struct RobotCompiler {
    robot: CompiledRobot,
    /// The pose index of the instance in each slot.
    pose_indices: Vec<u32>,
    /// For each slot, whether the instance's pose is the output of a step.
    is_step_output: Vec<bool>,
}

impl RobotCompiler {
    /// Appends the steps from `parent`, which must have been added, to `child`.
    fn add_tree_edge(
        &mut self,
        parent: InstanceId,
        child: InstanceId,
        edge: Attachment,
    ) -> Result<(), KinematicsError> {
        let robot = &mut self.robot;
        let JointDecomposition { steps, remainder } = match edge {
            Attachment::Joint { id: joint, reversed } => {
                let coordinates = &robot.coordinates;
                let coordinate_map = |value| coordinates.maps[coordinates.index_of(JointValue { joint, value })];
                decompose_joint(&robot.assembly.motion(joint)?, ParentEnd::from_reversed(reversed), coordinate_map)
            }
            _ => {
                let [parent_pose, child_pose] = [parent, child].map(|id| robot.assembly.poses()[id.index()]);
                JointDecomposition { steps: Vec::new(), remainder: Some(parent_pose.inv_mul(&child_pose)) }
            }
        };
        let mut attachment = robot.attachments[parent.index()];
        for (_, step) in steps {
            let parent = attachment.step_index.map(|index| robot.step_pose_indices[index].output);
            robot.steps.push(step.premultiply(&attachment.offset));
            robot.parent_steps.push(attachment.step_index);
            robot.step_pose_indices.push(PoseIndices { parent, output: self.pose_indices[child.index()] });
            attachment = InstanceAttachment { step_index: Some(robot.steps.len() - 1), offset: Pose::identity() };
        }
        self.is_step_output[child.index()] = remainder.is_none();
        attachment.offset *= remainder.unwrap_or_default();
        robot.attachments[child.index()] = attachment;
        Ok(())
    }

    fn add_fixed_frames(&mut self) {
        let robot = &mut self.robot;
        for id in robot.instances.iter().filter(|id| !self.is_step_output[id.index()]) {
            let InstanceAttachment { step_index, offset } = robot.attachments[id.index()];
            let parent = step_index.map(|index| robot.step_pose_indices[index].output);
            let pose_indices = PoseIndices { parent, output: self.pose_indices[id.index()] };
            robot.fixed_frames.push(FixedFrame { pose_indices, offset: PrecomputedPose::new(&offset) });
        }
        // A step stores its output at its instance's pose index, so frames that overwrite their own input go last.
        robot.fixed_frames.sort_by_key(|frame| frame.pose_indices.parent == Some(frame.pose_indices.output));
    }

    /// Finds the first constraint that makes the robot a closed chain. Until then, a joint outside `tree` whose ends
    /// are on one rigid body cannot move, so its coordinates are locked.
    fn find_loop_closure(&mut self, tree: &SpanningTree) {
        let CompiledRobot { assembly, coordinates, attachments, loop_closure, .. } = &mut self.robot;
        let can_move_apart =
            |a: InstanceId, b: InstanceId| attachments[a.index()].step_index != attachments[b.index()].step_index;
        let tree_mate = tree.branches.iter().find_map(|branch| match branch.attachment {
            Attachment::Mate(id) => Some(id),
            _ => None,
        });
        let closing_mate = tree_mate.or_else(|| {
            let mut mates = assembly.active_mates();
            mates
                .find(|(_, mate)| mate.ends().any(|end| can_move_apart(mate.a.instance, end.instance)))
                .map(|(id, _)| id)
        });
        if let Some(id) = closing_mate {
            *loop_closure = Some(id.into());
            return;
        }
        for &id in &tree.cut {
            let joint = &assembly.joints()[id];
            if can_move_apart(joint.a.instance, joint.b.instance) {
                *loop_closure = Some(id.into());
                return;
            }
            for &value in joint.kind.free_values() {
                let independent_index = coordinates.maps[coordinates.index_of(JointValue { joint: id, value })].index;
                coordinates.is_locked[independent_index] = true;
            }
        }
    }
}
