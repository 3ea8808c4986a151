//! Infrastructure without geometry that every Mateline crate shares: generational ids, name tables, union-find, input
//! limits, item errors, and cancellation, progress and threads for long calls.

#![forbid(unsafe_code)]

mod arena;
mod bucket_index;
mod control;
mod item;
pub mod limits;
mod parallel;
mod table;
mod union_find;
mod value_error;

pub use arena::{Arena, Id};
pub use bucket_index::BucketIndex;
pub use control::{Cancel, Cancelled, Control};
pub use item::{Item, Label, ModelError};
pub use parallel::WORKER_THREAD_NAME;
pub use table::{Named, Table};
pub use union_find::UnionFind;
pub use value_error::ValueError;
