//! STEP export (ISO 10303-21, AP214): a product for each part and sub-assembly, placed at the solved poses.

mod deduplicate;
mod embed;
mod export;
mod faces;
mod product;
mod solid;
mod style;
mod writer;

pub use export::to_step;
