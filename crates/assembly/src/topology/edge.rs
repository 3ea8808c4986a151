//! The edges of the constraint graph: joints and mates between bodies.

use std::sync::Arc;

use mateline_geom::Pose;
use smallvec::SmallVec;

use crate::model::error::{AssemblyError, InItem};
use crate::model::item::ItemId;
use crate::model::joint::{JointId, Motion};
use crate::model::mate::MateId;
use crate::model::mate::lowering::LoweredMate;
use crate::model::resolve::{lower_mate, resolve_joint_frames};
use crate::model::state::State;
use crate::model::tables::Model;
use crate::model::value::Values;
use crate::topology::bodies::Bodies;

/// A joint or a mate between bodies.
#[derive(Debug)]
pub struct ConstraintEdge {
    /// The bodies of a joint's ends a and b, or of a mate's frames.
    pub bodies: SmallVec<usize, 3>,
    pub kind: EdgeKind,
}

#[derive(Debug)]
pub enum EdgeKind {
    /// `motion` is between the frames of the bodies.
    Joint {
        id: JointId,
        motion: Motion,
    },
    Mate {
        id: MateId,
        lowered: Arc<LoweredMate>,
    },
}

impl ConstraintEdge {
    /// Returns an edge for each active joint at `level`, and then for each such mate. `find_lowered` returns the result
    /// of an earlier lowering if that is still valid.
    pub fn collect<'a>(
        model: &Model,
        state: &State,
        bodies: &Bodies,
        level: usize,
        find_lowered: impl Fn(MateId) -> Option<&'a Arc<LoweredMate>>,
    ) -> Result<Vec<Self>, AssemblyError> {
        let mut edges = Vec::with_capacity(model.joints.len() + model.mates.len());
        for (id, joint) in model.active_joints() {
            let instances = joint.instances();
            if model.compute_rigid_level(instances) == level {
                let frames = resolve_joint_frames(model, id)?;
                let frames = [0, 1].map(|end| bodies.to_body_frame(instances[end], &frames[end]));
                edges.push(Self {
                    bodies: SmallVec::from(instances.map(|instance| bodies.body_of(instance))),
                    kind: EdgeKind::Joint { id, motion: joint.build_motion(frames, &state.values[id.index()]) },
                });
            }
        }
        for (id, mate) in model.active_mates() {
            if model.compute_rigid_level(mate.ends().map(|end| end.instance)) == level {
                let lowered = match find_lowered(id) {
                    Some(lowered) => lowered.clone(),
                    None => Arc::new(lower_mate(model, &state.poses, mate).in_item(|| model.get_label(id))?),
                };
                let bodies = lowered.frames.iter().map(|&(instance, _)| bodies.body_of(instance)).collect();
                edges.push(Self { bodies, kind: EdgeKind::Mate { id, lowered } });
            }
        }
        Ok(edges)
    }

    pub fn item(&self) -> ItemId {
        match self.kind {
            EdgeKind::Joint { id, .. } => id.into(),
            EdgeKind::Mate { id, .. } => id.into(),
        }
    }

    #[inline]
    pub fn as_joint(&self) -> Option<(JointId, &Motion)> {
        match &self.kind {
            EdgeKind::Joint { id, motion } => Some((*id, motion)),
            EdgeKind::Mate { .. } => None,
        }
    }
}

/// A joint that is in no loop, so that its coordinates place one body in closed form.
#[derive(Clone, Copy, Debug)]
pub struct Bridge<'a> {
    pub joint: JointId,
    /// The motion from a to b.
    pub motion: &'a Motion,
    /// The bodies of a and b.
    pub bodies: [usize; 2],
    /// Whether a is the base, which is the body nearer to the ground.
    pub is_forward: bool,
}

impl Bridge<'_> {
    /// Returns the body that is not the base.
    #[inline]
    pub fn child_body(&self) -> usize {
        self.bodies[usize::from(self.is_forward)]
    }

    /// Returns the motion from the base to the child body.
    pub fn to_outward_motion(self) -> Motion {
        if self.is_forward { self.motion.clone() } else { self.motion.reversed() }
    }

    /// Returns `base_from_body` of the child body. `values` is indexed by joint slot.
    #[inline]
    pub fn compute_transform(&self, values: &[Values]) -> Pose {
        let a_from_b = self.motion.pose(&values[self.joint.index()]);
        if self.is_forward { a_from_b } else { a_from_b.inverse() }
    }
}
