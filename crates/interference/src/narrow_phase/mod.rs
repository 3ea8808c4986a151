//! The narrow phase: classifies two prepared parts at one relative pose.

pub(crate) mod classify;
mod inscribed_ball;
