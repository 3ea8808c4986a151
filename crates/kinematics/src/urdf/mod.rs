//! URDF import and export. A link is an instance, and a joint keeps its name.

mod export;
mod import;
mod inertial;
mod origin;
mod xml_writer;

pub use export::export;
pub use import::{Import, import, read};
