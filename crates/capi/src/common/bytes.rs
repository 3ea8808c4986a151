//! Files in memory.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;
use std::ptr;

use mateline::exchange::ExchangeError;
use mateline::io::MeshError;
use mateline::io::disk::{self, DiskError};

use crate::boundary::*;

/// A file or a text in memory.
pub struct mateline_bytes(Vec<u8>);

/// Returns the `*size` bytes. A NUL follows them, so text is a C string. They are valid until `bytes` is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_bytes_data(bytes: *const mateline_bytes, size: *mut usize) -> *const c_char {
    let data = bytes.as_ref().map_or(&[0][..], |bytes| &bytes.0);
    if let Ok(size) = out(size, "size") {
        size.write(data.len() - 1);
    }
    data.as_ptr().cast()
}

/// Frees a file in memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_bytes_free(bytes: *mut mateline_bytes) {
    free(bytes);
}

/// The arguments `const char *path, mateline_bytes **bytes`.
pub enum Sink<'a> {
    /// On the disk.
    Path(&'a Path),
    /// In memory.
    Memory(&'a mut *mut mateline_bytes),
}

impl<'a> Sink<'a> {
    /// Fails unless exactly one of `path` and `bytes` is non-null.
    pub unsafe fn new(path: *const c_char, bytes: *mut *mut mateline_bytes) -> ApiResult<Self> {
        let bytes = optional_out(bytes, "bytes")?.map(|bytes| bytes.write(ptr::null_mut()));
        match (optional_text(path, "path")?, bytes) {
            (Some(path), None) => Ok(Self::Path(Path::new(path))),
            (None, Some(bytes)) => Ok(Self::Memory(bytes)),
            _ => Err(ApiError::invalid("exactly one of path and bytes must be null")),
        }
    }

    /// Returns the path, or `None` for a sink in memory.
    pub fn path(&self) -> Option<&'a Path> {
        match self {
            Self::Path(path) => Some(path),
            Self::Memory(_) => None,
        }
    }

    /// Writes `file` to the path, or returns it to the caller.
    pub fn put(self, file: impl Into<Vec<u8>>) -> ApiResult {
        let mut file = file.into();
        match self {
            Self::Path(path) => disk::write_file(path, &file)?,
            Self::Memory(bytes) => {
                file.try_reserve_exact(1).map_err(|error| ApiError::new(MATELINE_OUT_OF_MEMORY, error))?;
                file.push(0);
                *bytes = Box::into_raw(Box::new(mateline_bytes(file)));
            }
        }
        Ok(())
    }
}

/// The arguments `const char *path, const void *data, size_t size`: the bytes of `data`, or else of the file. With
/// `data`, a `path` only serves for messages and relative paths.
pub unsafe fn source<'a>(
    path: *const c_char,
    data: *const c_void,
    size: usize,
) -> ApiResult<(Cow<'a, [u8]>, &'a Path)> {
    if data.is_null() {
        let path = Path::new(text(path, "path")?);
        return Ok((disk::read_file(path)?.into(), path));
    }
    Ok((slice(data.cast(), size, "data")?.into(), Path::new(optional_text(path, "path")?.unwrap_or("<memory>"))))
}

fn disk_status(error: &DiskError) -> mateline_status {
    match error.cause.kind() {
        ErrorKind::FileTooLarge => MATELINE_LIMIT,
        ErrorKind::OutOfMemory => MATELINE_OUT_OF_MEMORY,
        _ => MATELINE_BAD_FILE,
    }
}

/// The status for an error that wraps a [`MeshError`].
pub fn mesh_status(error: &MeshError) -> mateline_status {
    match error.cause() {
        MeshError::Disk(cause) => disk_status(cause),
        MeshError::Cancelled(_) => MATELINE_CANCELLED,
        MeshError::Unsupported(_) => MATELINE_UNSUPPORTED,
        MeshError::Value(cause) if get_status(cause) != MATELINE_INVALID_ARGUMENT => get_status(cause),
        _ => MATELINE_BAD_FILE,
    }
}

impl From<DiskError> for ApiError {
    fn from(error: DiskError) -> Self {
        Self::new(disk_status(&error), error)
    }
}

impl From<MeshError> for ApiError {
    fn from(error: MeshError) -> Self {
        Self::new(mesh_status(&error), error)
    }
}

impl From<ExchangeError> for ApiError {
    fn from(error: ExchangeError) -> Self {
        match error {
            ExchangeError::Assembly(error) => error.into(),
            ExchangeError::Disk(error) => error.into(),
            ExchangeError::Mesh(error) => error.into(),
            ExchangeError::Urdf(error) => error.into(),
            ExchangeError::Cancelled(error) => error.into(),
            ExchangeError::Value(error) => error.into(),
            ExchangeError::Unwritable(_) => Self::invalid(error),
            _ => Self::new(MATELINE_BAD_FILE, error),
        }
    }
}
