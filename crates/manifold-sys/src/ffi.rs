//! The declarations of `shim.cpp`. Each function that returns `i32` returns a status for `ManifoldError::check_status`.

use std::ffi::c_void;

/// A pointer to a C++ object.
pub(crate) type Handle = *mut c_void;

/// Receives `user_data` and the two non-empty arrays of a solid's mesh, which are valid during the call.
pub(crate) type MeshCallback = unsafe extern "C" fn(
    user_data: *mut c_void,
    positions: *const [f64; 3],
    vertex_count: usize,
    triangles: *const [u64; 3],
    triangle_count: usize,
);

/// An n-ary Boolean operation, with the values of the shim's enum.
#[derive(Clone, Copy)]
#[repr(i32)]
pub(crate) enum Operation {
    Union = 0,
    /// The first solid minus all the others.
    Difference = 1,
}

unsafe extern "C" {
    pub(crate) fn manifold_shim_context_new(result: *mut Handle) -> i32;
    pub(crate) fn manifold_shim_context_cancel(context: Handle);
    pub(crate) fn manifold_shim_context_free(context: Handle);
    pub(crate) fn manifold_shim_new(
        positions: *const [f64; 3],
        vertex_count: usize,
        triangles: *const [u32; 3],
        triangle_count: usize,
        context: Handle,
        result: *mut Handle,
    ) -> i32;
    pub(crate) fn manifold_shim_intersect(
        a: Handle,
        b: Handle,
        a_from_b: *const [f64; 12],
        context: Handle,
        result: *mut Handle,
    ) -> i32;
    pub(crate) fn manifold_shim_combine(
        solids: *const Handle,
        solid_count: usize,
        operation: Operation,
        context: Handle,
        result: *mut Handle,
    ) -> i32;
    pub(crate) fn manifold_shim_read(solid: Handle, user_data: *mut c_void, callback: MeshCallback) -> i32;
    pub(crate) fn manifold_shim_free(solid: Handle);
}
