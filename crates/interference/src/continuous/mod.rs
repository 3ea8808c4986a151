//! Continuous collision detection: interference along a motion, including between its frames.
//!
//! 1. `sampler` divides the mechanism's path into segments on which a quintic interpolates every pose accurately.
//! 2. `segment` finds the candidate pairs of a segment, and gives each a `bezier` curve of relative poses.
//! 3. `bisection` subdivides a curve until its control hull is proven separated, or the meshes are found to intersect.
//! 4. `sweep`, `drive` and `drag` run these steps for the three kinds of motion.
//!
//! Polynomial interpolation preserves every linear relation that holds at the samples. A face that slides on another
//! therefore stays exactly in its plane, and a shaft on its axis, so a separating axis is found without subdivision
//! however small the gap. Sliding contact needs no special case.

mod bezier;
mod bisection;
mod contact_log;
pub(crate) mod drag;
pub(crate) mod drive;
mod interval_set;
mod min_distance;
pub(crate) mod report;
mod sampler;
mod segment;
mod segment_query;
pub(crate) mod sweep;
pub(crate) mod waypoints;
