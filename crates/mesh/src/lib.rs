//! Triangle mesh processing: repair, tessellation of primitives, and mass properties. This crate opens no files.

#![forbid(unsafe_code)]

mod components;
mod mass_properties;
mod quantization;
mod repair;
mod submesh;
mod tessellation;
mod tolerances;
mod transform;
mod welder;

pub use components::{sample_component_vertices, split_components};
pub use mass_properties::{compute_area, compute_volume};
pub use quantization::{RoundedMesh, estimate_quantization_error};
pub use repair::{RepairError, RepairReport, RepairedMesh, Shell, repair_mesh};
pub use submesh::compact_mesh;
pub use tessellation::{DISPLAY_SEGMENT_COUNT, tessellate, tessellate_tube};
pub use transform::{MeshBuilder, merge_meshes, transform_mesh};
pub use welder::VertexWelder;
