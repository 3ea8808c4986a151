//! Sparse linear algebra: patterns, the Jacobian, and the factorisation of the damped normal equations.

mod jacobian;
mod normal_equations;
mod ordering;
mod pattern;
mod pattern_cache;
mod structure;
mod supernodal;
mod symbolic;
#[cfg(test)]
pub(crate) mod tests;
mod tiled_ldlt;
pub(crate) mod vector;

pub(crate) use jacobian::Jacobian;
pub(crate) use normal_equations::{Damping, Factorization};
pub(crate) use ordering::BLOCK_SIZE;
pub use pattern::{PatternBuilder, SparsityPattern};
pub use pattern_cache::PatternCache;
pub(crate) use symbolic::SymbolicFactorization;
pub use vector::{fast_max, max_norm, max_norm_distance};
