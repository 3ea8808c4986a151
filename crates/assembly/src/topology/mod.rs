//! The constraint graph of an assembly, whose vertices are rigid bodies and whose edges are joints and mates.
//!
//! Each line of modules uses only the lines above it:
//!
//! - `graph`, `bodies`;
//! - `biconnected`, `spanning_tree`, `edge`;
//! - `decomposition`, which the solver works on.

mod biconnected;
pub(crate) mod bodies;
pub(crate) mod decomposition;
pub(crate) mod edge;
mod graph;
mod spanning_tree;

pub use graph::{DirectedEdge, Graph};
pub use spanning_tree::{Attachment, Branch, SpanningTree};
