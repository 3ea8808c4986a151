//! Geometric constraints for CAD programs: 2D sketches, assemblies, robot kinematics and interference.
//!
//! This crate re-exports every other Mateline crate as a module, so a program needs one dependency.
//!
//! ```
//! use mateline::Control;
//! use mateline::assembly::{Assembly, Instance};
//! use mateline::geom::Pose;
//!
//! let mut assembly = Assembly::default();
//! assembly.add_instance(Instance { fixed: true, ..Instance::named("base") }, Pose::identity())?;
//! assembly.add_instance(Instance::named("door"), Pose::identity())?;
//! assert!(assembly.solve(&Control::default())?.ok);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

pub use mateline_assembly as assembly;
pub use mateline_base as base;
pub use mateline_base::{Cancel, Cancelled, Control};
pub use mateline_exchange as exchange;
pub use mateline_geom as geom;
#[cfg(feature = "interference")]
pub use mateline_interference as interference;
pub use mateline_io as io;
pub use mateline_kinematics as kinematics;
pub use mateline_mesh as mesh;
pub use mateline_sketch as sketch;
pub use nalgebra;
