//! Bounded reads and atomic writes of whole files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use mateline_base::limits;

/// A file that could not be read or written.
#[derive(Debug, thiserror::Error)]
#[error("cannot {operation} {}: {cause}", path.display())]
pub struct DiskError {
    operation: &'static str,
    /// The path of the file.
    pub path: PathBuf,
    /// The operating system's error, or `FileTooLarge`.
    pub cause: io::Error,
}

/// Reads a file that another file references, given the name in the reference.
pub(crate) type ExternalReader<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, DiskError>;

/// Returns the extension of `path` in lower case, without the dot, or an empty string.
pub fn lowercase_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Reads the regular file at `path`, of at most [`limits::MAX_FILE_BYTES`].
///
/// This is for a path that the caller gave. A path that a model names goes through the `resolver` module.
pub fn read_file(path: &Path) -> Result<Vec<u8>, DiskError> {
    let read = || {
        // The file type is checked first, because opening a FIFO can block indefinitely.
        let size = require_regular_file(fs::metadata(path)?)?.len();
        limits::check_count("bytes", size.try_into().unwrap_or(usize::MAX), limits::MAX_FILE_BYTES)
            .map_err(|error| io::Error::new(io::ErrorKind::FileTooLarge, error))?;
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(size as usize)?;
        File::open(path)?.take(size).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    read().map_err(|cause| DiskError { operation: "read", path: path.into(), cause })
}

/// Replaces the file at `path` atomically, by renaming a temporary file. Permissions and symbolic links are preserved.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    write_with_sidecars(path, bytes, &[])
}

/// An exported file in memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Export {
    /// The content of the main file.
    pub bytes: Vec<u8>,
    /// The sidecar files that the main file references, with paths relative to its directory.
    pub sidecar_files: Vec<(PathBuf, Vec<u8>)>,
    /// Warnings about information that the format cannot represent.
    pub notes: Vec<String>,
}

impl Export {
    /// Writes the main file to `path`, and the sidecar files, each as [`write_file`] does. No existing file is replaced
    /// until all temporary files are written.
    pub fn write(&self, path: &Path) -> Result<(), DiskError> {
        write_with_sidecars(path, &self.bytes, &self.sidecar_files)
    }
}

impl<Bytes: Into<Vec<u8>>> From<Bytes> for Export {
    fn from(bytes: Bytes) -> Self {
        Self { bytes: bytes.into(), ..Self::default() }
    }
}

fn write_with_sidecars(path: &Path, bytes: &[u8], sidecar_files: &[(PathBuf, Vec<u8>)]) -> Result<(), DiskError> {
    let write_error = |path: &Path, cause| DiskError { operation: "write", path: path.into(), cause };
    let mut pending = vec![(path.to_owned(), write_temporary(path, bytes).map_err(|cause| write_error(path, cause))?)];
    for (relative_path, bytes) in sidecar_files {
        let path = path.with_file_name(relative_path);
        if let Some(directory) = path.parent() {
            // If this fails, the write below reports the error.
            let _ = fs::create_dir_all(directory);
        }
        let file = write_temporary(&path, bytes).map_err(|cause| write_error(&path, cause))?;
        pending.push((path, file));
    }
    // The main file is renamed last, so it never references a sidecar file that is missing.
    for (path, TemporaryFile { temporary_path, target_path }) in pending.into_iter().rev() {
        temporary_path.persist(target_path).map_err(|error| write_error(&path, error.error))?;
    }
    Ok(())
}

/// A complete, synchronised file that waits to be renamed. Dropping it deletes the file.
struct TemporaryFile {
    temporary_path: tempfile::TempPath,
    target_path: PathBuf,
}

fn write_temporary(path: &Path, bytes: &[u8]) -> io::Result<TemporaryFile> {
    let target_path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&target_path).ok().map(require_regular_file).transpose()?;
    let permissions = existing.map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let directory = target_path.parent().unwrap_or(&target_path);
    let mut file = tempfile::Builder::new().make_in(directory, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(TemporaryFile { temporary_path: file.into_temp_path(), target_path })
}

fn require_regular_file(metadata: fs::Metadata) -> io::Result<fs::Metadata> {
    if metadata.is_file() { Ok(metadata) } else { Err(io::Error::other("not a regular file")) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failed_sidecar_write_preserves_all_existing_files() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("arm.urdf");
        let sidecar = |name: &str, text: &str| (name.into(), text.into());
        write_with_sidecars(&path, b"old", &[sidecar("meshes/a.stl", "old")]).unwrap();
        let conflicting = [sidecar("meshes/a.stl", "new"), sidecar("meshes", "a directory")];
        assert!(write_with_sidecars(&path, b"new", &conflicting).is_err());
        assert_eq!([read_file(&path).unwrap(), read_file(&path.with_file_name("meshes/a.stl")).unwrap()], [b"old"; 2]);
    }

    #[test]
    fn write_replaces_a_file_unless_it_is_read_only() {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("Größe 1.STL");
        write_file(&path, b"first").unwrap();
        write_file(&path, b"second").unwrap();
        let mut permissions = fs::metadata(&path).unwrap().permissions();
        permissions.set_readonly(true);
        fs::set_permissions(&path, permissions).unwrap();
        assert_eq!(write_file(&path, b"third").unwrap_err().cause.kind(), io::ErrorKind::PermissionDenied);
        assert_eq!(read_file(&path).unwrap(), b"second");
        assert_eq!(fs::read_dir(directory.path()).unwrap().count(), 1);
        assert_eq!(lowercase_extension(&path), "stl");
    }

    #[test]
    fn oversized_file_is_rejected_before_reading() {
        let file = tempfile::NamedTempFile::new().unwrap();
        file.as_file().set_len(limits::MAX_FILE_BYTES as u64 + 1).unwrap();
        assert_eq!(read_file(file.path()).unwrap_err().cause.kind(), io::ErrorKind::FileTooLarge);
    }
}
