//! Degrees of freedom, redundant constraints, conflicts and closure errors.
//!
//! `group` analyses the rank of one group. `summary` combines the groups, and `mobility` describes each instance.

pub mod group;
pub mod mobility;
pub mod summary;
