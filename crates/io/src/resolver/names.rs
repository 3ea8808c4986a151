//! Converts between the file names in a model and paths.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{self, Path, PathBuf};

use super::packages::PackageSearchPath;
use crate::text::percent_decode;

/// The result of [`Resolver::resolve_uri`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ResolvedFile {
    /// The path to open. For a URI that matches no file, it is the URI itself, so that the later error names it.
    pub path: PathBuf,
    /// The name as it was given, if it has a URI scheme.
    pub uri: Option<String>,
}

/// Resolves the file names in one model file.
pub struct Resolver<'a> {
    /// The directory of the model file.
    base_directory: &'a Path,
    package_directories: &'a [PathBuf],
    /// Built for the first `package://` URI, because building it reads package manifests.
    package_search_path: OnceCell<PackageSearchPath>,
    uri_cache: HashMap<String, ResolvedFile>,
}

/// Returns whether `name` is a path: it is not empty, and has no URI scheme.
pub fn is_plain_path(name: &str) -> bool {
    !name.is_empty() && !name.contains("://")
}

impl<'a> Resolver<'a> {
    /// Creates a resolver for names that are relative to `base_directory`.
    pub fn new(base_directory: &'a Path) -> Self {
        Self {
            base_directory,
            package_directories: &[],
            package_search_path: OnceCell::new(),
            uri_cache: HashMap::new(),
        }
    }

    /// Creates a resolver for the names in the file at `path`.
    pub fn for_file(path: &'a Path) -> Self {
        Self::new(path.parent().unwrap_or(Path::new("")))
    }

    /// Sets the directories that are searched first for `package://` and `model://` URIs.
    pub fn with_package_directories(self, package_directories: &'a [PathBuf]) -> Self {
        Self { package_directories, ..Self::new(self.base_directory) }
    }

    /// Returns the path for `name`, which is absolute or relative to the base directory. Backslashes are separators.
    pub fn resolve_path(&self, name: &str) -> PathBuf {
        self.base_directory.join(name.replace('\\', "/"))
    }

    /// The inverse of [`Self::resolve_path`]. Returns a relative name if `path` is inside the base directory, and an
    /// absolute one otherwise.
    pub fn format_path(&self, path: &Path) -> String {
        let make_absolute = |path: &Path| path::absolute(path).unwrap_or_else(|_| path.into());
        let path = make_absolute(path);
        let base_directory = make_absolute(&self.base_directory.join("."));
        path.strip_prefix(base_directory).unwrap_or(&path).to_string_lossy().replace('\\', "/")
    }

    /// Resolves `name` as URDF does: a path, or a `file://`, `package://` or `model://` URI, each of which may be
    /// percent-encoded. Results are cached.
    pub fn resolve_uri(&mut self, name: &str) -> ResolvedFile {
        if !self.uri_cache.contains_key(name) {
            self.uri_cache.insert(name.into(), self.search_uri(name));
        }
        self.uri_cache[name].clone()
    }

    fn search_uri(&self, name: &str) -> ResolvedFile {
        let normalized = name.trim().replace('\\', "/");
        let Some((scheme, location)) = normalized.split_once("://") else {
            let existing = if normalized.contains('%') { find_file(self.base_directory, &normalized) } else { None };
            return ResolvedFile { path: existing.unwrap_or_else(|| self.resolve_path(&normalized)), uri: None };
        };
        let path = match (scheme.to_ascii_lowercase().as_str(), location.split_once('/')) {
            // A Windows drive letter follows the slash that ends the host.
            ("file", Some(("" | "localhost", path))) if path.get(1..2) == Some(":") => {
                find_file(self.base_directory, path)
            }
            ("file", Some(("localhost", path))) => find_file(Path::new("/"), path),
            ("file", _) => find_file(self.base_directory, location),
            ("package" | "model", Some((package, path))) => self
                .package_search_path
                .get_or_init(|| PackageSearchPath::new(self.package_directories, self.base_directory))
                .list_candidate_roots(&percent_decode(package))
                .find_map(|root| find_file(&root, path.trim_start_matches('/'))),
            _ => None,
        };
        ResolvedFile { path: path.unwrap_or_else(|| name.into()), uri: Some(name.into()) }
    }
}

/// Returns the existing file `name` in `directory`, trying the literal name before the percent-decoded one.
fn find_file(directory: &Path, name: &str) -> Option<PathBuf> {
    let decoded = name.contains('%').then(|| directory.join(&*percent_decode(name)));
    [directory.join(name)].into_iter().chain(decoded).find(|path| path.is_file())
}
