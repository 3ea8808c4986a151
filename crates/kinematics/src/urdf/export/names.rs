//! Unique names that are valid in a URDF.

use std::collections::{HashMap, HashSet};

use mateline_io::xml::replace_invalid_characters;

/// Returns `name` without characters that XML cannot represent, and without xacro's substitution syntax.
pub(super) fn sanitize_name(name: &str) -> String {
    replace_invalid_characters(name).replace("${", "_{").replace("$(", "_(")
}

/// Allocates the names of one namespace.
#[derive(Default)]
pub(super) struct NameAllocator {
    used_names: HashSet<String>,
    /// The last numeric suffix that was tried for each base name.
    last_suffixes: HashMap<String, usize>,
}

impl NameAllocator {
    /// Returns `preferred_name` sanitised, with a suffix `_2`, `_3`, … if the name is empty or already allocated.
    pub fn allocate(&mut self, preferred_name: &str) -> String {
        let base_name = sanitize_name(preferred_name);
        let mut name = base_name.clone();
        while name.is_empty() || !self.used_names.insert(name.clone()) {
            let suffix = self.last_suffixes.entry(base_name.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{base_name}_{suffix}");
        }
        name
    }
}
