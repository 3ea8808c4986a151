//! Interference detection: a checker finds the instances that overlap, touch or violate a clearance, at rest or along a
//! motion, and returns a `mateline_clashes`. Without `MATELINE_WITH_INTERFERENCE`, each of these calls returns
//! `MATELINE_UNSUPPORTED`.

#![cfg_attr(not(feature = "interference"), allow(dead_code, unused_imports, unused_variables))]

/// Expands to `$body`, or in a build without interference to the error `MATELINE_UNSUPPORTED`.
macro_rules! supported {
    ($error:ident $(, $result:ident)? => $body:expr) => {{
        #[cfg(feature = "interference")]
        let status = $body;
        #[cfg(not(feature = "interference"))]
        let status = guard($error, || {
            $(out($result, "result")?.write(std::ptr::null_mut());)?
            Err(ApiError::unsupported("interference"))
        });
        status
    }};
}

mod options;

mod checker;

mod clashes;

#[cfg(feature = "interference")]
mod convert;

pub use checker::*;
pub use clashes::*;
#[cfg(feature = "interference")]
pub(crate) use convert::until_contact;
pub use options::*;

#[cfg(not(feature = "interference"))]
use crate::prelude::*;

#[cfg(not(feature = "interference"))]
pub(crate) unsafe fn until_contact(
    _: *mut mateline_checker,
    _: &mut ::mateline::assembly::Assembly,
    _: &Ids,
    _: crate::assembly::Motion,
    _: *const mateline_clash_options,
    _: *const mateline_control,
) -> ApiResult<crate::assembly::mateline_assembly_outcome> {
    Err(ApiError::unsupported("interference"))
}
