//! The frames of a motion, for an animation.

use mateline_assembly::{Assembly, InstanceId};
use mateline_base::{limits, limits::check_finite};
use mateline_geom::{Mesh, Pose};
use mateline_kinematics::{Robot, RobotState};

use crate::error::ExchangeError;

/// The poses of an assembly's instances over time, and their clashes. A single frame is a static scene.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(crate) frames: Vec<Frame>,
    instances: Vec<InstanceId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Frame {
    /// The time, in the precision of glTF.
    pub seconds: f32,
    /// Each `world_from_instance`, by slot.
    pub poses: Vec<Pose>,
    pub overlaps: Vec<Overlap>,
}

/// A clash, to be shown in red.
#[derive(Clone, Debug)]
pub struct Overlap {
    /// The two instances that clash.
    pub instances: [InstanceId; 2],
    /// Their intersection, in world coordinates. If it is empty, as for a clearance violation, the instances are red.
    pub mesh: Mesh,
}

impl Recording {
    /// Appends the current poses of `assembly`. `seconds` must be non-negative and strictly increasing.
    pub fn add_frame(
        &mut self,
        seconds: f64,
        assembly: &Assembly,
        overlaps: Vec<Overlap>,
    ) -> Result<(), ExchangeError> {
        let seconds = check_finite("frame's time", seconds)? as f32;
        if seconds < 0.0 || self.frames.last().is_some_and(|last| seconds <= last.seconds) {
            return Err(ExchangeError::Unwritable(format!(
                "the frame at {seconds} s is not after 0 and the last frame"
            )));
        }
        self.check_capacity(1, assembly)?;
        self.check_instances(assembly)?;
        if self.frames.is_empty() {
            self.instances = assembly.instances().iter().map(|(id, _)| id).collect();
        }
        self.frames.push(Frame { seconds, poses: assembly.poses().into(), overlaps });
        Ok(())
    }

    /// Appends a frame for each sample of a robot's trajectory, starting at `seconds` and `interval` apart.
    pub fn add_postures(
        &mut self,
        seconds: f64,
        interval: f64,
        robot: &Robot,
        states: &[RobotState],
    ) -> Result<(), ExchangeError> {
        if states.iter().any(|state| state.poses.len() != robot.instances().len()) {
            return Err(ExchangeError::Unwritable("the trajectory is not one of this robot".into()));
        }
        self.check_capacity(states.len(), robot.assembly())?;
        let first_index = self.frames.len();
        for (index, state) in states.iter().enumerate() {
            let added = self.add_frame(seconds + interval * index as f64, robot.assembly(), Vec::new());
            added.inspect_err(|_| self.frames.truncate(first_index))?;
            let poses = &mut self.frames[first_index + index].poses;
            for (id, &pose) in robot.instances().iter().zip(&state.poses) {
                poses[id.index()] = pose;
            }
        }
        Ok(())
    }

    /// Fails unless `frame_count` more frames of `assembly` are within the limits and fit in memory.
    pub fn check_capacity(&self, frame_count: usize, assembly: &Assembly) -> Result<(), ExchangeError> {
        let total_count = self.frames.len().saturating_add(frame_count);
        let bytes_per_frame = size_of::<Frame>() + size_of_val(assembly.poses());
        limits::check_count("steps", total_count.saturating_sub(1), limits::MAX_STEPS)?;
        limits::check_count(
            "bytes of frames",
            total_count.saturating_mul(bytes_per_frame),
            limits::MAX_UNPACKED_BYTES,
        )?;
        Ok(limits::check_memory("frames", frame_count, bytes_per_frame)?)
    }

    /// Returns the number of frames.
    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    pub(crate) fn check_instances(&self, assembly: &Assembly) -> Result<(), ExchangeError> {
        if self.frames.is_empty() || assembly.instances().iter().map(|(id, _)| id).eq(self.instances.iter().copied()) {
            return Ok(());
        }
        Err(ExchangeError::Unwritable("the assembly does not have the instances of the recording's first frame".into()))
    }
}
