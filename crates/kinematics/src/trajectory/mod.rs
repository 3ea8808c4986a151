//! Sampled straight-line motions, in joint space and in Cartesian space.

pub(crate) mod cartesian;
pub(crate) mod joint_space;
pub(crate) mod samples;
