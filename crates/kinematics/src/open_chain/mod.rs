//! Poses and Jacobians of a robot without loops, in closed form and without allocation.

pub(crate) mod forward;
pub(crate) mod serial_chain;
