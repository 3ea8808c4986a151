//! The elementary operation of forward kinematics: a constant pose, followed by a rotation or a translation.

use mateline_assembly::{Motion, Value};
use mateline_geom::{Direction, Pose};

use crate::tolerances::MAX_ON_AXIS_SINE;

/// The function `rate · values[index] + offset` of a robot's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct AffineCoordinateMap {
    pub index: usize,
    pub rate: f64,
    pub offset: f64,
}

impl AffineCoordinateMap {
    /// Returns the map that selects `values[index]`.
    pub fn identity(index: usize) -> Self {
        Self { index, rate: 1.0, offset: 0.0 }
    }

    /// Returns the map `rate · self + offset`.
    pub fn compose(self, rate: f64, offset: f64) -> Self {
        Self { index: self.index, rate: rate * self.rate, offset: rate * self.offset + offset }
    }

    #[inline(always)]
    pub fn evaluate(&self, values: &[f64]) -> f64 {
        self.rate * values[self.index] + self.offset
    }

    /// Returns the `values[index]` for which the map gives `output`.
    pub fn invert(&self, output: f64) -> f64 {
        (output - self.offset) / self.rate
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StepKind {
    Revolute,
    Prismatic,
}

/// The pose `origin · M`, where M rotates about or translates along `axis` by `displacement`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct JointStep {
    pub origin: Pose,
    /// In the frame after `origin`, and through that frame's origin.
    pub axis: Direction,
    pub kind: StepKind,
    pub displacement: AffineCoordinateMap,
}

impl JointStep {
    /// Returns the step `pose · self`.
    pub fn premultiply(&self, pose: &Pose) -> Self {
        Self { origin: pose * self.origin, ..*self }
    }

    /// Returns `self · pose` as a step, which is possible unless `pose` translates off a revolute axis.
    fn try_postmultiply(&self, pose: &Pose) -> Option<Self> {
        let translation = pose.translation.vector;
        let is_on_axis = translation.cross(&self.axis).norm() <= MAX_ON_AXIS_SINE * translation.norm();
        let axis = pose.rotation.inverse() * self.axis;
        (self.kind == StepKind::Prismatic || is_on_axis).then(|| Self { origin: self.origin * pose, axis, ..*self })
    }
}

/// Which end of a joint is the parent in a spanning tree.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ParentEnd {
    A,
    B,
}

impl ParentEnd {
    /// Converts the flag of [`Attachment::Joint`](mateline_assembly::Attachment::Joint).
    pub fn from_reversed(reversed: bool) -> Self {
        if reversed { Self::B } else { Self::A }
    }
}

/// A joint's `parent_from_child`, as the product of `steps` and then `remainder`.
pub(crate) struct JointDecomposition {
    /// Each step, with the joint coordinate that moves it.
    pub steps: Vec<(Value, JointStep)>,
    /// `None` if the constant pose after the last step could be folded into that step.
    pub remainder: Option<Pose>,
}

/// Decomposes a joint's `motion` into steps. `coordinate_map` gives each joint coordinate in terms of the robot's.
pub(crate) fn decompose_joint(
    motion: &Motion,
    parent_end: ParentEnd,
    coordinate_map: impl Fn(Value) -> AffineCoordinateMap,
) -> JointDecomposition {
    let (mut leading_pose, trailing_pose) = match parent_end {
        ParentEnd::A => (motion.before, motion.after),
        ParentEnd::B => (motion.after.inverse(), motion.before.inverse()),
    };
    let mut factors = motion.steps.clone();
    if parent_end == ParentEnd::B {
        factors.reverse();
        for factor in factors.iter_mut() {
            factor.axis = -factor.axis;
        }
    }
    let mut steps = Vec::with_capacity(factors.len());
    for factor in factors.iter() {
        let step = JointStep {
            origin: std::mem::take(&mut leading_pose),
            axis: factor.axis,
            kind: if factor.is_rotation { StepKind::Revolute } else { StepKind::Prismatic },
            displacement: coordinate_map(factor.value).compose(factor.rate, 0.0),
        };
        steps.push((factor.value, step));
    }
    let remainder = match steps.last_mut() {
        None => Some(leading_pose * trailing_pose),
        Some((_, last)) => match last.try_postmultiply(&trailing_pose) {
            Some(folded) => {
                *last = folded;
                None
            }
            None => Some(trailing_pose),
        },
    };
    JointDecomposition { steps, remainder }
}
