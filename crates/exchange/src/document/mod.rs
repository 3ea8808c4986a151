//! JSON documents. Each kind of document is a `DocumentBody` in its own module, listed in `kinds`. The other modules are
//! shared by all kinds.

pub mod assembly;
mod body;
mod dh;
mod envelope;
mod formatter;
mod item_limits;
pub(crate) mod json_path;
pub(crate) mod kinds;
pub(crate) mod number;
pub(crate) mod serde_helpers;
pub(crate) mod sketch;
pub(crate) mod values;

pub use assembly::{AssemblyDocument, AssemblyStep};
pub use dh::dh_to_json;
pub use kinds::{Document, schema};
pub use number::{Number, Scale, to_shortest_degrees};
pub use sketch::{SketchDocument, SketchStep};
pub use values::JsonPose;
