//! The two archives of a release: the built library for Linux, and the whole source.

mod check;
mod notices;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xtask::command;
use xtask::shell::{self, Run, target};

use crate::ffi::{DEV, Library, Profile, SONAME};
pub use check::without_interference;

const VERSION: &str = env!("CARGO_PKG_VERSION");

const OFFLINE_CONFIG: &str = r#"
[source.crates-io]
replace-with = "vendored"

[source.vendored]
directory = "vendor/crates"

[env]
MANIFOLD_SRC_DIR = { value = "vendor/manifold", relative = true }
"#;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    profile: Profile,
    /// Then use each archive, and `cargo install --git`, outside the checkout. It builds everything twice more
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<()> {
    let directory = shell::scratch("dist")?;
    let (binary, source) = (binary_archive(&directory, options.profile)?, source_archive(&directory)?);
    println!("{}\n{}", binary.display(), source.display());
    if options.check {
        check::binary(&binary)?;
        check::source(&source)?;
        check::git()?;
    }
    Ok(())
}

/// The part of `--check` that is quick enough for every run of the tests.
pub fn test() -> Result<()> {
    check::binary(&binary_archive(&shell::scratch("dist-test")?, DEV)?)
}

fn binary_archive(directory: &Path, profile: Profile) -> Result<PathBuf> {
    let Library(built) = Library::build(profile)?;
    let top = directory.join(format!("mateline-{VERSION}-{}-linux", std::env::consts::ARCH));
    for (file, destination) in [("mateline", "bin"), ("libmateline.a", "lib")] {
        copy(&built.join(file), &top.join(destination).join(file))?;
    }
    let library = format!("{SONAME}.{VERSION}");
    copy(&built.join(SONAME), &top.join("lib").join(&library))?;
    symlink(library, top.join("lib").join(SONAME))?;
    symlink(SONAME, top.join("lib/libmateline.so"))?;
    for file in tracked(&["include"])? {
        copy(&file, &top.join(&file))?;
    }
    let documents = top.join("share/doc/mateline");
    for file in tracked(&["docs", "README.md", "CHANGELOG.md", "LICENSE-*"])? {
        copy(&file, &documents.join(&file))?;
    }
    fs::write(documents.join("THIRD-PARTY-NOTICES.txt"), notices::text(&manifold()?)?)?;
    let cmake = "lib/cmake/Mateline";
    let templates =
        [("mateline.pc", "lib/pkgconfig"), ("MatelineConfig.cmake", cmake), ("MatelineConfigVersion.cmake", cmake)];
    for (file, destination) in templates {
        let text = fs::read_to_string(Path::new("xtask/package").join(file))?;
        fs::create_dir_all(top.join(destination))?;
        fs::write(top.join(destination).join(file), text.replace("@VERSION@", VERSION))?;
    }
    pack(&top)
}

fn source_archive(directory: &Path) -> Result<PathBuf> {
    let top = directory.join(format!("mateline-{VERSION}-source"));
    for file in tracked(&[])? {
        copy(&file, &top.join(&file))?;
    }
    command!("cargo", "vendor", "--quiet", "--locked", top.join("vendor/crates")).read()?;
    let (manifold, vendored) = (manifold()?, top.join("vendor/manifold"));
    fs::create_dir(&vendored)?;
    command!("cp", "-R").args(["src", "include", "LICENSE"].map(|name| manifold.join(name))).arg(vendored).run()?;
    let config = top.join(".cargo/config.toml");
    fs::write(&config, fs::read_to_string(&config)? + OFFLINE_CONFIG)?;
    pack(&top)
}

/// Manifold's source, where the build script found it or put it.
fn manifold() -> Result<PathBuf> {
    let setting = |name| std::env::var_os(name).map(PathBuf::from);
    if let Some(directory) = setting("MANIFOLD_SRC_DIR") {
        return Ok(directory);
    }
    let cache = fs::read_dir(setting("MANIFOLD_CACHE_DIR").unwrap_or_else(|| target().join("manifold")))?;
    let sources = cache.flatten().map(|entry| entry.path()).filter(|directory| directory.join("LICENSE").exists());
    sources.max().context("the build has left no source of Manifold")
}

fn tracked(patterns: &[&str]) -> Result<Vec<PathBuf>> {
    Ok(command!("git", "ls-files", "-z").args(patterns).read()?.split_terminator('\0').map(PathBuf::from).collect())
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().context("a directory")?)?;
    fs::copy(from, to).map(drop).with_context(|| from.display().to_string())
}

fn pack(top: &Path) -> Result<PathBuf> {
    let (archive, directory) = (top.with_added_extension("tar.gz"), top.parent().context("a directory")?);
    let reproducible_options = ["--sort=name", "--owner=0", "--group=0", "--numeric-owner", "--mtime=2000-01-01 UTC"];
    command!("tar", "-czf", &archive, "-C", directory)
        .args(reproducible_options)
        .arg(top.strip_prefix(directory)?)
        .run()?;
    fs::remove_dir_all(top)?;
    Ok(archive)
}
