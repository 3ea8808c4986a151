//! Numerical inverse kinematics: joint coordinates that bring end effectors to their targets.
//!
//! | Modules | Contents |
//! |---|---|
//! | `problem`, `objective` | the inputs and outputs; the weighted least-squares cost |
//! | `normal_equations`, `damped_least_squares` | the linear step; the local solvers of an open chain |
//! | `open_search`, `closed_search` | the restart strategies |
//! | `solver`, `solutions` | the state that calls reuse; the enumeration of distinct solutions |

mod closed_search;
mod damped_least_squares;
mod normal_equations;
mod objective;
mod open_search;
pub(crate) mod problem;
pub(crate) mod solutions;
pub(crate) mod solver;
