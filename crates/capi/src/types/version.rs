//! The version and the features of the loaded library.

use std::ffi::c_char;

/// The version of this header. It grows by one with each release that adds to it.
pub const MATELINE_ABI_VERSION: u32 = 1;

/// A bit set of the optional features of a build. The functions of an absent feature return `MATELINE_UNSUPPORTED`.
pub type mateline_build_features = u32;
/// Clash checks.
pub const MATELINE_WITH_INTERFERENCE: mateline_build_features = 1;
/// Reading meshes from glTF, 3MF and COLLADA files.
pub const MATELINE_WITH_FORMATS: mateline_build_features = 2;

/// The `MATELINE_ABI_VERSION` of the loaded library, which may be another plugin's copy. It is compatible if it is at
/// least your header's.
#[unsafe(no_mangle)]
pub extern "C" fn mateline_abi_version() -> u32 {
    MATELINE_ABI_VERSION
}

/// The release, such as "0.1.0". The library owns the string.
#[unsafe(no_mangle)]
pub extern "C" fn mateline_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The features of the loaded library.
#[unsafe(no_mangle)]
pub extern "C" fn mateline_features() -> mateline_build_features {
    (u32::from(cfg!(feature = "interference")) * MATELINE_WITH_INTERFERENCE)
        | (u32::from(cfg!(feature = "formats")) * MATELINE_WITH_FORMATS)
}
