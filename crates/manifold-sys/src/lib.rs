//! Boolean operations on closed triangle meshes in double precision, by [Manifold](https://github.com/elalish/manifold)
//! 4.0.0.
//!
//! A `cancel` token stops an operation between Manifold's phases, and leaves the operands unchanged.

#![allow(unsafe_code)]

mod ffi;

use std::ffi::c_void;
use std::sync::Arc;
use std::{ptr, slice};

use mateline_base::{Cancel, limits};

use crate::ffi::{Handle, Operation};

/// The vertex positions of a mesh, and the three vertex indices of each triangle.
pub type Triangles = (Vec<[f64; 3]>, Vec<[u32; 3]>);

/// Why an operation failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "the messages document the variants")]
pub enum ManifoldError {
    #[error("the mesh is not closed")]
    NotClosed,
    #[error("there is not enough memory for the Boolean operation")]
    OutOfMemory,
    #[error("the Boolean operation was cancelled")]
    Cancelled,
    #[error("the Boolean operation failed")]
    Failed,
}

impl ManifoldError {
    /// Converts the shim's `Status`.
    fn check_status(status: i32) -> Result<(), Self> {
        match status {
            0 => Ok(()),
            1 => Err(Self::NotClosed),
            2 => Err(Self::OutOfMemory),
            3 => Err(Self::Cancelled),
            _ => Err(Self::Failed),
        }
    }
}

/// Manifold's cancellation flag. The flag cannot be reset, so each operation has its own.
struct ExecutionContext(Handle);

// SAFETY: Manifold documents that any thread may read and write an execution context.
unsafe impl Send for ExecutionContext {}
// SAFETY: as for `Send`.
unsafe impl Sync for ExecutionContext {}

impl ExecutionContext {
    fn new() -> Result<Self, ManifoldError> {
        let mut handle = ptr::null_mut();
        // SAFETY: the function only writes `handle`.
        ManifoldError::check_status(unsafe { ffi::manifold_shim_context_new(&mut handle) }).map(|()| Self(handle))
    }

    fn cancel(&self) {
        // SAFETY: the handle is valid until `self` is dropped.
        unsafe { ffi::manifold_shim_context_cancel(self.0) }
    }
}

impl Drop for ExecutionContext {
    fn drop(&mut self) {
        // SAFETY: the shim allocated the object, and `self` is its only owner.
        unsafe { ffi::manifold_shim_context_free(self.0) }
    }
}

/// An immutable, closed and oriented mesh that Manifold owns.
#[derive(Debug)]
pub struct Solid(Handle);

// SAFETY: the shim evaluates a solid before returning it. Manifold then only reads the solid, and protects the data
// that solids share with atomic reference counts or a mutex.
unsafe impl Send for Solid {}
// SAFETY: as for `Send`.
unsafe impl Sync for Solid {}

impl Solid {
    /// Returns the solid bounded by `triangles`, whose vertices are counter-clockwise when seen from outside.
    pub fn new(
        positions: impl IntoIterator<Item = [f64; 3]>,
        triangles: &[[u32; 3]],
        cancel: Option<&Cancel>,
    ) -> Result<Self, ManifoldError> {
        let positions: Vec<_> = positions.into_iter().collect();
        // SAFETY: each count is the length of its array. Manifold validates the indices and the coordinates.
        Self::create(cancel, |context, result| unsafe {
            ffi::manifold_shim_new(
                positions.as_ptr(),
                positions.len(),
                triangles.as_ptr(),
                triangles.len(),
                context,
                result,
            )
        })
    }

    /// Returns the intersection with `other`, in the frame of `self`. `self_from_other` is a column-major 3×4 matrix.
    pub fn intersection(
        &self,
        other: &Self,
        self_from_other: &[f64; 12],
        cancel: Option<&Cancel>,
    ) -> Result<Self, ManifoldError> {
        // SAFETY: both solids are borrowed for the call.
        Self::create(cancel, |context, result| unsafe {
            ffi::manifold_shim_intersect(self.0, other.0, self_from_other, context, result)
        })
    }

    /// Returns the union of `solids`.
    pub fn union<'a>(
        solids: impl IntoIterator<Item = &'a Self>,
        cancel: Option<&Cancel>,
    ) -> Result<Self, ManifoldError> {
        Self::combine(solids, Operation::Union, cancel)
    }

    /// Returns this solid minus all of `others`.
    pub fn difference<'a>(
        &'a self,
        others: impl IntoIterator<Item = &'a Self>,
        cancel: Option<&Cancel>,
    ) -> Result<Self, ManifoldError> {
        Self::combine([self].into_iter().chain(others), Operation::Difference, cancel)
    }

    /// Returns the boundary mesh, which is empty for an empty solid.
    pub fn triangles(&self) -> Result<Triangles, ManifoldError> {
        unsafe extern "C" fn receive_mesh(
            user_data: *mut c_void,
            positions: *const [f64; 3],
            vertex_count: usize,
            triangles: *const [u64; 3],
            triangle_count: usize,
        ) {
            // SAFETY: `user_data` points to `result` below, and the shim passes two non-empty arrays with their
            // lengths.
            unsafe {
                let positions = slice::from_raw_parts(positions, vertex_count);
                let triangles = slice::from_raw_parts(triangles, triangle_count);
                *user_data.cast::<Result<Triangles, ManifoldError>>() = copy_mesh(positions, triangles);
            }
        }
        let mut result: Result<Triangles, ManifoldError> = Ok(Triangles::default());
        // SAFETY: the solid is borrowed for the call, and the shim calls `receive_mesh` before it returns.
        let status = unsafe { ffi::manifold_shim_read(self.0, (&raw mut result).cast(), receive_mesh) };
        ManifoldError::check_status(status).and(result)
    }

    fn combine<'a>(
        solids: impl IntoIterator<Item = &'a Self>,
        operation: Operation,
        cancel: Option<&Cancel>,
    ) -> Result<Self, ManifoldError> {
        let handles: Vec<_> = solids.into_iter().map(|solid| solid.0).collect();
        // SAFETY: the solids are borrowed for the call, and the count is the length of the array.
        Self::create(cancel, |context, result| unsafe {
            ffi::manifold_shim_combine(handles.as_ptr(), handles.len(), operation, context, result)
        })
    }

    /// Calls `constructor` with a new execution context that `cancel` cancels, and with the address for its result.
    fn create(
        cancel: Option<&Cancel>,
        constructor: impl FnOnce(Handle, *mut Handle) -> i32,
    ) -> Result<Self, ManifoldError> {
        let context = Arc::new(ExecutionContext::new()?);
        let callback_context = context.clone();
        let mut handle = ptr::null_mut();
        let construct = || constructor(context.0, &mut handle);
        let status = match cancel {
            Some(cancel) => cancel.with_cancel_callback(move || callback_context.cancel(), construct),
            None => construct(),
        };
        ManifoldError::check_status(status).map(|()| Self(handle))
    }
}

impl Drop for Solid {
    fn drop(&mut self) {
        // SAFETY: the shim allocated the object, and `self` is its only owner.
        unsafe { ffi::manifold_shim_free(self.0) }
    }
}

/// Copies Manifold's arrays. An allocation failure is an error, since a panic must not unwind into C++.
fn copy_mesh(positions: &[[f64; 3]], triangles: &[[u64; 3]]) -> Result<Triangles, ManifoldError> {
    let mut position_copy =
        limits::try_with_capacity("vertices", positions.len()).or(Err(ManifoldError::OutOfMemory))?;
    let mut triangle_copy =
        limits::try_with_capacity("triangles", triangles.len()).or(Err(ManifoldError::OutOfMemory))?;
    position_copy.extend_from_slice(positions);
    // Manifold's vertex indices fit in an `int`.
    triangle_copy.extend(triangles.iter().map(|vertices| vertices.map(|vertex| vertex as u32)));
    Ok((position_copy, triangle_copy))
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERTICES: [[f64; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    const FACES: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]];

    #[test]
    fn an_intersection_has_double_precision() {
        let solid = Solid::new(VERTICES, &FACES, None).unwrap();
        let translation = |x| [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, x, 0.0, 0.0];
        let (positions, _) = solid.intersection(&solid, &translation(0.1), None).unwrap().triangles().unwrap();
        assert_eq!(positions.iter().map(|position| position[0]).fold(1.0, f64::min), 0.1);
        assert_eq!(solid.intersection(&solid, &translation(2.0), None).unwrap().triangles(), Ok(Triangles::default()));
    }

    #[test]
    fn cancellation_stops_every_operation_and_preserves_the_operands() {
        let solid = Solid::new(VERTICES, &FACES, None).unwrap();
        let cancel = Cancel::default();
        let other = Solid::new(VERTICES.map(|vertex| vertex.map(|coordinate| coordinate + 0.1)), &FACES, None).unwrap();
        let run_operations = || {
            let identity = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0];
            let cancel = Some(&cancel);
            [
                Solid::new(VERTICES, &FACES, cancel),
                solid.intersection(&other, &identity, cancel),
                Solid::union([&solid, &other], cancel),
                solid.difference([&other], cancel),
            ]
            .map(|result| result?.triangles())
        };
        let expected = run_operations();
        assert!(expected.iter().all(Result::is_ok));
        cancel.cancel();
        assert_eq!(run_operations(), [const { Err(ManifoldError::Cancelled) }; 4]);
        cancel.reset();
        assert_eq!(run_operations(), expected);
    }

    #[test]
    fn invalid_meshes_are_rejected() {
        assert_eq!(
            Solid::new(VERTICES, &[FACES[0], FACES[1], FACES[2], [0, 2, 3]], None).unwrap_err(),
            ManifoldError::NotClosed
        );
        assert_eq!(Solid::new(VERTICES, &[[0, 1, 9]; 4], None).unwrap_err(), ManifoldError::Failed);
    }
}
