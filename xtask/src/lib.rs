//! What the tasks and the benchmark share.

#![allow(missing_docs, reason = "not a published interface")]

pub mod declaration;
pub mod shell;
pub mod tools;
