//! The subset of XML that URDF, COLLADA and 3MF use, read as a stream or as a [`Tree`], with line numbers.

mod characters;
mod stream;
mod tag;
mod tree;

pub use characters::{decode, replace_invalid_characters};
#[cfg(feature = "formats")]
pub(crate) use stream::{Token, Tokenizer};
pub use tag::Tag;
pub use tree::{Element, Tree};
