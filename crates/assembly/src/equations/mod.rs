//! The equations of some blocks of the constraint graph.
//!
//! Bodies that rigid joints connect form a *cluster*. Its frame lies at the centroid of its joints and mates, which
//! decouples its rotation from its translation. Every length is divided by the system's length scale, and every pose is
//! relative to the base of its block. The *unknowns* are the free joint coordinates.
//!
//! Each line of modules uses only the lines above it:
//!
//! - `state_vector`, `screw_axis`, `input`, `selection`;
//! - `residual_block`, the trait; `joint`, `mate`, `coupling` and `bound`, its implementations; `blocks`, their order;
//! - `coordinates`, the trait; `maximal` and `reduced`, its implementations;
//! - `system`, `clusters`, `compile`;
//! - `gap`, `transfer`, `driven`, which is what the numerical solver sees.

mod blocks;
mod bound;
pub mod clusters;
pub mod compile;
pub mod coordinates;
mod coupling;
pub mod driven;
pub mod gap;
pub mod input;
mod joint;
mod mate;
mod maximal;
mod reduced;
pub mod residual_block;
pub mod screw_axis;
pub mod selection;
pub mod state_vector;
pub mod system;
pub mod transfer;
