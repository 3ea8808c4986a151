//! The licences of what is linked into the library and the program.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xtask::command;
use xtask::shell::Run;

pub fn text(manifold: &Path) -> Result<String> {
    let tree = ["tree", "--edges", "normal,no-proc-macro", "--prefix", "none", "--format", "{p}:"];
    let linked = format!("\n{}", command!("cargo").args(tree).read()?);
    let metadata: Value =
        serde_json::from_str(&command!("cargo", "metadata", "--quiet", "--format-version=1").read()?)?;

    let mut list = String::from("Manifold: Apache-2.0\nThe Rust standard library: MIT OR Apache-2.0\n");
    // Many crates have the same text.
    let mut users_by_text =
        BTreeMap::<_, Vec<_>>::from_iter(texts(manifold)?.map(|text| (text, vec!["Manifold".to_owned()])));
    for package in metadata["packages"].as_array().context("packages")? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        if linked.contains(&format!("\n{name}:")) {
            list += &format!("{name}: {} {}\n", field("license"), field("repository"));
            for text in texts(Path::new(field("manifest_path")).parent().context("a directory")?)? {
                users_by_text.entry(text).or_default().push(name.clone());
            }
        }
    }
    let sections = users_by_text.iter().map(|(text, users)| format!("\n======== {}\n\n{text}\n", users.join(", ")));
    Ok(format!("Mateline contains the following works.\n\n{list}{}", sections.collect::<String>()))
}

fn texts(directory: &Path) -> Result<impl Iterator<Item = String>> {
    let is_notice = |entry: &fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_uppercase();
        ["LICEN", "COPYING", "NOTICE", "UNLICENSE", "COPYRIGHT", "AUTHORS"].iter().any(|start| name.starts_with(start))
    };
    let files = fs::read_dir(directory)?.flatten().filter(is_notice);
    Ok(files.flat_map(|entry| fs::read_to_string(entry.path())).map(|text| text.trim().to_owned()))
}
