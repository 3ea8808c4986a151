//! The kinematic chain from the ground to a dragged frame, and its geometric Jacobian.

use mateline_geom::Pose;
use smallvec::SmallVec;

use crate::equations::screw_axis::{ScrewAxis, compute_screw_axes};
use crate::equations::system::System;
use crate::model::joint::{JointValue, Motion, Step};
use crate::solver::drag::goal::Goal;
use crate::solver::solution::SolvedModel;
use crate::topology::decomposition::Decomposition;

#[derive(Debug)]
pub struct DragChain {
    pub goal: Goal,
    /// From the ground outwards.
    segments: Vec<ChainSegment>,
    /// The constant pose of the dragged frame relative to the last segment's body.
    tip_offset: Pose,
}

/// A body of the chain that can move relative to its base.
#[derive(Debug)]
struct ChainSegment {
    body: usize,
    motion: SegmentMotion,
    /// The constant pose of the base relative to the previous segment's body, or to the world.
    base_offset: Pose,
}

#[derive(Debug)]
enum SegmentMotion {
    /// `motion` leads from the base to the body, and `unknowns` has the unknown of each step.
    Bridge {
        motion: Motion,
        unknowns: SmallVec<usize, 2>,
    },
    Cluster {
        cluster: usize,
        cluster_from_body: Pose,
    },
}

impl SegmentMotion {
    /// Returns `None` if `body` does not move relative to its base in `system`.
    fn find(topology: &Decomposition, system: &System, body: usize) -> Option<Self> {
        if let Some(member) = system.find_member(body) {
            return Some(Self::Cluster { cluster: member.cluster?, cluster_from_body: member.cluster_from_body });
        }
        let bridge = topology.as_bridge(topology.block_of(body)).filter(|bridge| !bridge.motion.steps.is_empty())?;
        let motion = bridge.to_outward_motion();
        let find_unknown =
            |step: &Step| system.find_unknown(topology, JointValue { joint: bridge.joint, value: step.value });
        let unknowns = motion.steps.iter().map(find_unknown).collect::<Option<_>>()?;
        Some(Self::Bridge { motion, unknowns })
    }
}

impl DragChain {
    /// Creates the chain of `goal`. [`Self::update`] must be called before it is evaluated.
    pub fn new(topology: &Decomposition, system: &System, goal: Goal) -> Self {
        let build_segment = |body: usize| {
            Some(ChainSegment {
                body,
                motion: SegmentMotion::find(topology, system, body)?,
                base_offset: Pose::identity(),
            })
        };
        let bodies = topology.path_to_ground(topology.bodies.body_of(goal.instance));
        let mut segments: Vec<_> = bodies.filter_map(build_segment).collect();
        segments.reverse();
        Self { goal, segments, tip_offset: Pose::identity() }
    }

    /// Returns the columns that move the dragged frame.
    pub fn collect_columns(&self, system: &System) -> Vec<usize> {
        let mut columns = Vec::new();
        for segment in &self.segments {
            match &segment.motion {
                SegmentMotion::Bridge { unknowns, .. } => {
                    columns.extend(unknowns.iter().map(|unknown| system.first_unknown_column + unknown));
                }
                SegmentMotion::Cluster { cluster, .. } => system.coordinates.append_columns(*cluster, &mut columns),
            }
        }
        columns
    }

    /// Sets the goal, and reads the constant offsets from the current poses.
    pub fn update(&mut self, solved: SolvedModel, goal: Goal) {
        let mut world_from_previous = Pose::identity();
        for segment in &mut self.segments {
            let world_from_base = solved.get_body_pose(solved.topology().base_of(segment.body));
            segment.base_offset = world_from_previous.inv_mul(&world_from_base);
            world_from_previous = solved.get_body_pose(segment.body);
        }
        self.tip_offset = world_from_previous.inv_mul(&(solved.state.poses[goal.instance.index()] * goal.tip));
        self.goal = goal;
    }

    /// Returns `world_from_tip` at `state`. If `axes` is given, appends the world-space screw axis of each column.
    pub fn compute_tip_pose(&self, system: &System, state: &[f64], mut axes: Option<&mut Vec<ScrewAxis>>) -> Pose {
        let scaled_values = system.get_unknowns(state);
        let mut world_from_body = Pose::identity();
        for segment in &self.segments {
            let world_from_base = world_from_body * segment.base_offset;
            match &segment.motion {
                SegmentMotion::Bridge { motion, unknowns } => {
                    let get_scale = |step: usize| system.blocks.unknowns[unknowns[step]].scale;
                    let get_coordinate = |step: usize| scaled_values[unknowns[step]] * get_scale(step);
                    if let Some(axes) = &mut axes {
                        let unscaled_axes = compute_screw_axes(motion, &world_from_base, get_coordinate).enumerate();
                        axes.extend(
                            unscaled_axes
                                .map(|(step, axis)| ScrewAxis { direction: axis.direction * get_scale(step), ..axis }),
                        );
                    }
                    world_from_body = world_from_base * motion.compute_pose(get_coordinate);
                }
                &SegmentMotion::Cluster { cluster, cluster_from_body } => {
                    if let Some(axes) = &mut axes {
                        let first = axes.len();
                        system.coordinates.append_screw_axes(cluster, state, axes);
                        let rotation = world_from_base.rotation.to_rotation_matrix();
                        for axis in &mut axes[first..] {
                            axis.direction =
                                rotation * axis.direction * if axis.is_rotation { 1.0 } else { system.length_scale };
                            axis.point =
                                rotation * axis.point * system.length_scale + world_from_base.translation.vector;
                        }
                    }
                    world_from_body =
                        world_from_base * system.get_unscaled_pose(state, Some(cluster)) * cluster_from_body;
                }
            }
        }
        world_from_body * self.tip_offset
    }
}
