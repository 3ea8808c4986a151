//! Degrees of freedom and redundant rows, from the numerical rank of the Jacobian at a solution.

mod analysis;
mod block_triangular;
mod finite_motion;
mod multifrontal_qr;
#[cfg(test)]
mod tests;

pub use analysis::RankAnalysis;
pub(crate) use block_triangular::BlockTriangularRank;
pub(crate) use finite_motion::RankAnalyzer;
pub use finite_motion::{ClosureTolerance, RankPolicy};
