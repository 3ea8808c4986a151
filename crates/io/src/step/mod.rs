//! A syntax-level reader of STEP exchange files (ISO 10303-21). It knows no schema.

mod entities;
mod escape;
mod syntax;

pub use entities::{Entity, EntityTable};
pub use escape::EscapedCharacter;
pub use syntax::{Statement, find_references, parse_statements, split_entity};
