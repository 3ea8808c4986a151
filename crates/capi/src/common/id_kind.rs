//! The kind of an id.

use crate::boundary::*;

/// The kind of an id that the library gave you, whether or not its item still exists.
#[unsafe(no_mangle)]
pub extern "C" fn mateline_id_kind(id: mateline_id) -> mateline_kind {
    kind_of(id)
}
