//! SVG drawings of a sketch, a mechanism and a sweep. Each has a white background, and needs no style sheet or script.

mod canvas;
mod dimension;
mod figure;
mod geometry;
mod mark;
mod mechanism;
mod number;
mod occupancy;
mod outline;
mod painter;
mod plot;
mod sketch;
mod style;
mod symbol;
mod view;

pub use mechanism::{Diagram, assembly_to_svg};
pub use sketch::sketch_to_svg;
pub use view::View;
