//! The state of an assembly, which is all that a solve changes.

use std::ops::{Index, IndexMut};

use mateline_geom::Pose;

use crate::model::joint::JointValue;
use crate::model::value::Values;

/// The poses of the instances and the coordinates of the joints.
#[derive(Debug, Default, PartialEq)]
pub struct State {
    /// `world_from_instance` by instance slot.
    pub poses: Vec<Pose>,
    /// The coordinates by joint slot.
    pub values: Vec<Values>,
}

impl Clone for State {
    fn clone(&self) -> Self {
        Self { poses: self.poses.clone(), values: self.values.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.poses.clone_from(&source.poses);
        self.values.clone_from(&source.values);
    }
}

impl Index<JointValue> for [Values] {
    type Output = f64;

    #[inline]
    fn index(&self, coordinate: JointValue) -> &f64 {
        &self[coordinate.joint.index()][coordinate.value]
    }
}

impl IndexMut<JointValue> for [Values] {
    #[inline]
    fn index_mut(&mut self, coordinate: JointValue) -> &mut f64 {
        &mut self[coordinate.joint.index()][coordinate.value]
    }
}

impl Index<JointValue> for State {
    type Output = f64;

    #[inline]
    fn index(&self, coordinate: JointValue) -> &f64 {
        &self.values.as_slice()[coordinate]
    }
}

impl IndexMut<JointValue> for State {
    #[inline]
    fn index_mut(&mut self, coordinate: JointValue) -> &mut f64 {
        &mut self.values.as_mut_slice()[coordinate]
    }
}
