//! Joint steps in SIMD registers: the inner loop of forward kinematics, Jacobians and inverse kinematics.
//!
//! A quaternion fills four lanes. Its product with a constant is linear in it, and the rotation of a constant vector is
//! quadratic, so with precomputed coefficients both are multiply-adds without shuffles. Every function must be inlined
//! into its caller's `dispatch!`, which selects the instruction set at run time.

pub(crate) mod pose;
mod sin_cos;
pub(crate) mod step;
