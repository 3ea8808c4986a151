//! Reduced (joint) coordinates: one column for each unknown, and six rows for each cut joint.
//!
//! A spanning tree of joints gives the cluster poses by forward kinematics. Each remaining joint closes a fundamental
//! cycle, and its rows depend on the coordinates around that cycle. With short loops this needs a fifth of the columns
//! of maximal coordinates. It is also far better conditioned: in maximal coordinates a long mechanism bends so easily
//! that bending cannot be distinguished from motion.

mod coordinates;
mod cut_joint;
mod tree;

pub use coordinates::ReducedCoordinates;
