//! Preparation of a part for queries: its shapes are loaded, repaired, united, inset and stored in OBB trees.

pub(crate) mod boolean;
pub(crate) mod collision_mesh;
mod geometry;
pub(crate) mod inset_mesh;
pub(crate) mod prepared;
mod thread_zone;
mod vertex_offset;
