//! Denavit–Hartenberg tables, to and from assemblies.

pub(crate) mod extract;
pub(crate) mod table;

pub use table::{Convention, Row, Table};
