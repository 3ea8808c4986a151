//! The public handles, one in each file. They validate arguments and delegate to the algorithms.

pub(crate) mod chain;
pub(crate) mod ik;
pub(crate) mod robot;
