//! Checks Mateline's exports with independent readers. They are large to install, so this is not part of `cargo xtask test`.

use anyhow::Result;
use xtask::shell::{self, Run, root, target};
use xtask::{command, tools};

use crate::ffi::{DEV, Library};

pub fn run() -> Result<()> {
    let Library(built) = Library::build(DEV)?;
    let python = tools::python(
        "oracles",
        "3",
        &["cadquery-ocp-novtk", "example-robot-data", "jsonschema", "numpy", "pin", "pytest", "scipy", "trimesh"],
    )?;
    let npm = target().join("npm");
    if !npm.join("node_modules/gltf-validator").exists() {
        command!("npm", "install", "--silent", "--no-package-lock", "--prefix", &npm, "gltf-validator").run()?;
    }
    command!(python.join("python"), "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", root().join("xtask/oracles"))
        .arg("--basetemp")
        .arg(shell::scratch("oracles")?)
        .env("MATELINE", built.join("mateline"))
        .env("NODE_PATH", npm.join("node_modules"))
        .run()
}
