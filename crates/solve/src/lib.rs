//! Sparse nonlinear least squares, continuation, and the analysis of degrees of freedom, redundancy and conflicts. This
//! crate contains no geometry of constraints.
//!
//! A caller splits its unknowns into connected components, describes the columns of each row once with a
//! [`PatternBuilder`], and keeps the [`SparsityPattern`] until the structure changes. Its [`Equations`] supply the
//! residuals and gradients, usually written once over [`Real`]. A [`Solver`] owns all scratch memory, so repeated calls
//! do not allocate.
//!
//! ```
//! use mateline_solve::{Dual, Equations, Options, PatternBuilder, Problem, Real, ResidualWriter, Solver};
//!
//! struct OnCircle;
//! impl Equations for OnCircle {
//!     fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
//!         let [x, y] = Dual::variables([state[0], state[1]]);
//!         let residual = (x * x + y * y).sqrt() - 5.0;
//!         rows.push(residual.value, &residual.gradient);
//!     }
//! }
//!
//! let mut builder = PatternBuilder::new(2);
//! builder.add_row([Some(0), Some(1)]);
//! let pattern = builder.finish();
//! let mut state = [6.0, 8.0];
//! let summary = Solver::default().solve(Problem::new(&pattern, &OnCircle), &mut state, &Options::default());
//! assert!(summary.is_converged() && (state[0] - 3.0).abs() < 1e-3);
//! ```
//!
//! Each line of modules uses only the lines above it:
//!
//! - `linalg`: sparsity patterns, the Jacobian, orderings, and the LDLᵀ of the normal equations;
//! - `dual`, `tolerances`, `options`, `equations`, `linearization`, `workspace`;
//! - `gauss_newton`, `singularity`, `continuation`, `constrained_descent`;
//! - `rank`, `conflict`;
//! - `solver`, the facade.

#![forbid(unsafe_code)]

mod conflict;
mod constrained_descent;
mod continuation;
mod dual;
mod equations;
mod gauss_newton;
mod linalg;
mod linearization;
mod options;
mod rank;
mod singularity;
mod solver;
mod tolerances;
mod workspace;

pub use conflict::{ConflictSearch, find_minimal_subset};
pub use constrained_descent::{DescentSummary, Objective, StepFilter};
pub use continuation::{PathCallback, PathSummary, StepDecision, TrackingStatus};
pub use dual::{Dual, Real};
pub use equations::{AtParameter, Equations, Homotopy, Problem, ResidualWriter, RowWeight};
pub use linalg::{PatternBuilder, PatternCache, SparsityPattern, fast_max, max_norm, max_norm_distance};
pub use options::{Options, Summary, TerminationReason};
pub use rank::{ClosureTolerance, RankAnalysis, RankPolicy};
pub use singularity::{BranchHistory, SingularityDetection};
pub use solver::Solver;
pub use tolerances::RANK_TOLERANCE;
