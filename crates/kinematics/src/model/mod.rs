//! The compiled robot: the constant data that every algorithm of this crate borrows.

pub(crate) mod compile;
pub(crate) mod coordinates;
pub(crate) mod robot;
