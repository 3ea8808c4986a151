//! The search for the root directory of a ROS package.

use std::path::{Path, PathBuf};

use mateline_base::Control;

use crate::disk;
use crate::error::MeshError;
use crate::xml::{self, Tree};

/// The number of directories, from the model's own upward, that may be a package under another name.
const MAX_FALLBACK_ANCESTORS: usize = 3;

struct SearchDirectory {
    path: PathBuf,
    /// The name in the directory's `package.xml`.
    package_name: Option<String>,
}

/// The caller's package directories, followed by the model's directory and each of its ancestors.
pub(super) struct PackageSearchPath {
    directories: Vec<SearchDirectory>,
    /// The number of leading `directories` that are tried as the package's root even if no name matches.
    fallback_count: usize,
}

impl PackageSearchPath {
    pub fn new(package_directories: &[PathBuf], base_directory: &Path) -> Self {
        let base_directory = Path::new(".").join(base_directory).canonicalize().unwrap_or_default();
        let paths = package_directories.iter().map(PathBuf::as_path).chain(base_directory.ancestors());
        let directories =
            paths.map(|path| SearchDirectory { path: path.into(), package_name: read_package_name(path) }).collect();
        Self { directories, fallback_count: package_directories.len() + MAX_FALLBACK_ANCESTORS }
    }

    /// Returns the directories that may be the root of `package`, the most likely first.
    pub fn list_candidate_roots(&self, package: &str) -> impl Iterator<Item = PathBuf> {
        let matching = self.directories.iter().flat_map(move |SearchDirectory { path, package_name }| {
            let is_package = path.ends_with(package) || package_name.as_deref() == Some(package);
            is_package.then(|| path.clone()).into_iter().chain([path.join(package)])
        });
        // An archive is often unpacked under another name. A directory whose manifest names another package is excluded.
        let fallbacks = self.directories.iter().take(self.fallback_count).filter(|entry| entry.package_name.is_none());
        matching.chain(fallbacks.map(|entry| entry.path.clone()))
    }
}

fn read_package_name(directory: &Path) -> Option<String> {
    let bytes = disk::read_file(&directory.join("package.xml")).ok()?;
    let text = xml::decode(&bytes);
    Some(Tree::parse::<MeshError>(&text, &Control::default()).ok()?.root().child("name")?.content().trim().into())
}
