//! The C interface of Mateline: it converts, checks and calls, and holds no geometry.
//!
//! Each module but [`boundary`] and [`prelude`] is a section of `include/mateline.h`, which `cargo xtask header` writes from the items
//! here and their comments. [`boundary`] holds every raw-pointer operation, so that an exported function is a few
//! plain lines:
//!
//! ```ignore
//! /// Adds a circle, and returns its `id`.
//! #[unsafe(no_mangle)]
//! pub unsafe extern "C" fn mateline_sketch_add_circle(
//!     sketch: *mut mateline_sketch,
//!     desc: *const mateline_circle_desc,
//!     id: *mut mateline_id,
//!     error: *mut *mut mateline_error,
//! ) -> mateline_status {
//!     edit(sketch, error, |sketch, ids| {
//!         let (desc, id) = (read_struct(desc, "desc")?, optional_out(id, "id")?);
//!         let added = sketch.add_circle(ids.unpack(desc.center)?, desc.radius)?;
//!         ids.register_and_write(id, added)
//!     })
//! }
//! ```
//!
//! - Arguments come in one order: the handle, inputs, `options`, `control`, outputs with any list last, `error`.
//! - Check every argument, outputs too, before the model changes: an error changes nothing.
//! - A struct whose fields are all zero asks for the defaults, so that fields can be appended.
//! - An enum is `pub type mateline_x = u32` and constants of that type, read with `decode_enum`.
//! - Every build exports every function. Put `#[cfg]` inside the body, with `ApiError::unsupported`.
//! - cbindgen expands no macro, so exported functions, types and constants are written out.

#![allow(non_camel_case_types, reason = "the names are those of the header")]
#![allow(
    unsafe_code,
    unsafe_op_in_unsafe_fn,
    clippy::missing_safety_doc,
    reason = "every function has the one contract that the top of the header states"
)]

pub mod types;

pub mod boundary;

pub mod common;

pub mod prelude;

pub mod sketch;

pub mod assembly;

pub mod kinematics;

pub mod interference;

pub mod mesh;

pub mod motion;

pub mod exchange;
