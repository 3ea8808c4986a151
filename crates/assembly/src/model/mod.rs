//! The model: the items of an assembly, their validation and editing, and the state. It contains no solver.
//!
//! Each line of modules uses only the lines above it:
//!
//! - `value`, `validation_error`, `feature`, `part`, `instance`;
//! - `joint`, `mate`, `relation`, with one file for each kind of joint and mate that has its own data or conditions;
//! - `item`, `error`, `state`, `tables`;
//! - `resolve`, `validate`, `target`;
//! - `editor`, `removal`, `subassembly`.

pub mod editor;
pub mod error;
pub mod feature;
pub mod instance;
pub mod item;
pub mod joint;
pub mod mate;
pub mod part;
pub mod relation;
pub mod removal;
pub mod resolve;
pub mod state;
pub mod subassembly;
pub mod tables;
pub mod target;
pub mod validate;
pub mod validation_error;
pub mod value;
