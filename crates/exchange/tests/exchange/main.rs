//! Models in and out of files.

mod assembly;
mod gltf;
mod pictures;
mod shapes;
mod sketch;
mod step;
