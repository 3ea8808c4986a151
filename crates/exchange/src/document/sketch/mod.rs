//! Sketch documents.

mod body;
mod constraint;
mod entity;
mod names;
mod step;

pub(super) use body::SketchBody;
pub use body::SketchDocument;
pub use step::SketchStep;
