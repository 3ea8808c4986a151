//! Files: documents, URDF, STEP, glTF, meshes, SVG drawings and CSV tables.
//!
//! A `_load` reads the `size` bytes at `data`, or the file at `path` if `data` is null. With `data`, `path` is used only
//! for its extension, for messages and for relative paths. A `_save` writes to `path` or returns `bytes`; exactly one of
//! the two is null. A write to a path is atomic. `notes`, unless it is null, receives warnings about irregular input or
//! lost information, one per line.

mod formats;

mod load;

mod save;

mod recording;

mod sweep_log;

mod notes;

pub use formats::*;
pub use load::*;
pub use recording::*;
pub use save::*;
pub use sweep_log::*;
