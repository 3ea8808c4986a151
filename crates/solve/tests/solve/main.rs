//! The solver on small systems with known answers.

mod conflict;
mod continuation;
mod descent;
mod dual;
mod framework;
mod gauss_newton;
mod rank;
