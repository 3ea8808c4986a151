//! The bounding volume hierarchy (BVH) of a triangle mesh, an OBB tree, and the queries on it.
//!
//! | Modules | Contents |
//! |---|---|
//! | `simd`, `triangle`, `transform`, `obb`, `obb4` | geometric primitives, scalar and four lanes wide |
//! | `tree`, `build` | the data structure, and its top-down construction |
//! | `sat`, `traversal`, `proximity` | queries on two trees: separating axis test and dual-tree traversal |
//! | `ray`, `winding`, `closest_point` | queries on one tree |

pub(crate) mod build;
pub(crate) mod closest_point;
pub(crate) mod obb;
mod obb4;
pub(crate) mod proximity;
pub(crate) mod ray;
mod sat;
mod simd;
pub(crate) mod transform;
mod traversal;
pub(crate) mod tree;
pub(crate) mod triangle;
pub(crate) mod winding;
