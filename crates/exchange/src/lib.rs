//! Import and export: JSON documents and reports, STEP, glTF, SVG and CSV.

#![forbid(unsafe_code)]

pub mod document;
mod error;
mod format;
mod gltf;
mod json;
mod lines;
mod open;
mod recording;
pub mod report;
mod save;
mod scene;
mod step;
mod svg;
mod sweep;
mod tolerances;

pub use document::Document;
pub use error::ExchangeError;
pub use format::Format;
pub use gltf::to_glb;
pub use lines::{read_targets, read_waypoints};
pub use mateline_io::disk::Export;
pub use open::{Loaded, load, open};
pub use recording::{Overlap, Recording};
pub use save::{Meshes, SaveOptions};
pub use scene::{part_to_mesh, to_mesh};
pub use step::to_step;
pub use svg::{Diagram, View, assembly_to_svg, sketch_to_svg};
pub use sweep::{SweepLog, Trace, TracedPath};
