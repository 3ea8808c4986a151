//! Tools that are installed under the target directory when they are first needed.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result};

use crate::command;
use crate::shell::{Run, target};

/// A program from crates.io whose version starts with `version`. A matching one on the path is used first.
pub fn cargo_tool(name: &str, version: &str) -> Result<PathBuf> {
    let root = target().join("tools");
    let installed = root.join("bin").join(name);
    let fits = |program: &PathBuf| {
        command!(program, "--version").read().is_ok_and(|output| output.contains(&format!(" {version}.")))
    };
    if let Some(found) = [name.into(), installed.clone()].into_iter().find(fits) {
        return Ok(found);
    }
    command!("cargo", "install", "--debug", "--locked", "--root", root, format!("{name}@^{version}")).run()?;
    Ok(installed)
}

/// The `bin` directory of the virtual environment `name`, which has `packages` from PyPI. `version` is "3" or, say, "3.12".
pub fn python(name: &str, version: &str, packages: &[&str]) -> Result<PathBuf> {
    let directory = target().join("python").join(name);
    let (bin, stamp_file, expected) = (directory.join("bin"), directory.join("installed"), packages.join(" "));
    if fs::read_to_string(&stamp_file).ok().as_ref() != Some(&expected) {
        let mut python = std::process::Command::new(format!("python{version}"));
        if version != "3" {
            python.env("PYENV_VERSION", version);
        }
        python.args(["-m", "venv"]).arg(&directory).run()?;
        command!(bin.join("pip"), "install", "--quiet", "--disable-pip-version-check").args(packages).run()?;
        fs::write(stamp_file, expected)?;
    }
    Ok(bin)
}

/// Installs Debian's `package` unless `program` is on the path.
pub fn system(program: &str, package: &str) -> Result<()> {
    command!(program, "--version").stdout(Stdio::null()).run().or_else(|_| debian(package))
}

/// Installs a system package when run as root, as in CI. Otherwise it fails with the package's name.
pub fn debian(package: &str) -> Result<()> {
    let install = || {
        anyhow::ensure!(command!("id", "-u").read()?.trim() == "0", "only root may install it");
        command!("apt-get", "update", "-qq").run()?;
        let mut apt = std::process::Command::new("apt-get");
        apt.args(["install", "-qq", "--no-install-recommends", package]).env("DEBIAN_FRONTEND", "noninteractive");
        apt.stdout(Stdio::null()).run()
    };
    install().with_context(|| format!("this needs what Debian packages as {package}"))
}

/// The oldest valgrind that is known to decode every instruction that this Rust toolchain emits. 3.19 does not.
const MIN_VALGRIND_VERSION: [u32; 2] = [3, 27];

/// Returns a directory to put first on the path, so that `valgrind` is recent enough. Unless the system's is, this
/// installs conda-forge's with micromamba.
pub fn install_valgrind() -> Result<PathBuf> {
    let prefix = target().join("tools/valgrind");
    let is_recent = |program: PathBuf| {
        command!(program, "--version").read().is_ok_and(|output| {
            let version =
                output.trim().trim_start_matches("valgrind-").split('.').map_while(|part| part.parse::<u32>().ok());
            version.ge(MIN_VALGRIND_VERSION)
        })
    };
    if !is_recent(prefix.join("bin/valgrind")) && !is_recent("valgrind".into()) {
        let [major, minor] = MIN_VALGRIND_VERSION;
        command!("micromamba", "create", "--quiet", "--yes", "--channel", "conda-forge", "--prefix", &prefix)
            .arg(format!("valgrind>={major}.{minor}"))
            .run()
            .with_context(|| format!("the memory check needs valgrind {major}.{minor}, or micromamba to install it"))?;
        // Valgrind needs the symbols of the dynamic loader.
        if cfg!(target_env = "gnu") && !std::path::Path::new("/usr/lib/debug").exists() {
            debian("libc6-dbg")?;
        }
    }
    Ok(prefix.join("bin"))
}
