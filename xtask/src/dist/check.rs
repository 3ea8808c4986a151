//! Each way to get Mateline, tried as a user would try it.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use xtask::shell::{self, Run, root};
use xtask::{command, tools};

use crate::ffi::{Library, SONAME};
use crate::{DEMO, abi};

const SKETCH: &str = r#"{"mateline": 1, "kind": "sketch", "entities": [{"id": "a", "type": "point", "at": [1, 2]}]}"#;

/// These builds only have to work, so they are not optimised.
const UNOPTIMIZED: [&str; 4] =
    ["--config", "profile.dev.opt-level=0", "--config", r#"profile.dev.package."*".opt-level=0"#];

const RUST_CONSUMER: &str = "fn main() {
    let document = mateline::exchange::open(\"sketch.json\".as_ref(), &[], &Default::default()).unwrap().document;
    assert!(matches!(document, mateline::exchange::Document::Sketch(_)));
}";

/// The scratch directory outside the checkout, and the archive's top directory in it.
fn unpack(archive: &Path) -> Result<(TempDir, PathBuf)> {
    let directory = tempfile::tempdir()?;
    command!("tar", "-xzf", archive, "-C", directory.path()).run()?;
    let top = fs::read_dir(&directory)?.next().context("an empty archive")??.path();
    Ok((directory, top))
}

fn try_program(program: &Path, directory: &Path) -> Result<()> {
    fs::write(directory.join("sketch.json"), SKETCH)?;
    let report = command!(program, "solve", "sketch.json", "--json").current_dir(directory).read()?;
    ensure!(report.contains(r#""dof":2"#), "{} printed {report}", program.display());
    Ok(())
}

/// The demo builds through pkg-config, and through CMake with each library.
pub fn binary(archive: &Path) -> Result<()> {
    let (directory, top) = unpack(archive)?;
    let directory = directory.path();
    try_program(&top.join("bin/mateline"), directory)?;
    let notices = fs::read_to_string(top.join("share/doc/mateline/THIRD-PARTY-NOTICES.txt"))?;
    ensure!(notices.contains("Manifold") && notices.contains("faer"), "the notices are incomplete");
    fs::copy(DEMO, directory.join("demo.c"))?;
    fs::copy("xtask/package/consumer/CMakeLists.txt", directory.join("CMakeLists.txt"))?;

    tools::system("pkg-config", "pkgconf")?;
    let flags = command!("pkg-config", "--cflags", "--libs", "mateline")
        .env("PKG_CONFIG_PATH", top.join("lib/pkgconfig"))
        .read()?;
    command!("cc", "demo.c", "-o", "demo").args(flags.split_whitespace()).arg("-lm").current_dir(directory).run()?;
    command!(directory.join("demo")).env("LD_LIBRARY_PATH", top.join("lib")).current_dir(directory).read()?;

    let (cmake, build) = (tools::python("cmake", "3", &["cmake"])?.join("cmake"), directory.join("build"));
    command!(&cmake, "-S", directory, "-B", &build).env("CMAKE_PREFIX_PATH", &top).read()?;
    command!(cmake, "--build", &build).read()?;
    for program in ["with-shared", "with-static"] {
        command!(build.join(program)).env_remove("LD_LIBRARY_PATH").current_dir(directory).read()?;
    }
    Ok(())
}

/// The source archive builds with no network, no downloaded crate and no Python.
pub fn source(archive: &Path) -> Result<()> {
    let (directory, top) = unpack(archive)?;
    let broken = directory.path().join("broken");
    fs::create_dir(&broken)?;
    ["python", "python3", "pip"].iter().try_for_each(|name| symlink("/bin/false", broken.join(name)))?;
    command!("cargo", "build", "--quiet", "--frozen")
        .args(UNOPTIMIZED)
        .env("PATH", format!("{}:{}", broken.display(), std::env::var("PATH")?))
        .env("CARGO_HOME", directory.path().join("cargo"))
        .env_remove("CARGO_TARGET_DIR")
        .env_remove("MANIFOLD_CACHE_DIR")
        .env_remove("MANIFOLD_SRC_DIR")
        .current_dir(&top)
        .run()?;
    try_program(&top.join("target/debug/mateline"), directory.path())
}

/// `cargo install --git` gives the program, and a crate can depend on ours in the same way.
pub fn git() -> Result<()> {
    let (directory, url) = (tempfile::tempdir()?, format!("file://{}", root().display()));
    let directory = directory.path();
    let cargo = || {
        let mut cargo = std::process::Command::new("cargo");
        cargo.args(UNOPTIMIZED).current_dir(directory).env("CARGO_TARGET_DIR", directory.join("target"));
        cargo
    };
    cargo().args(["install", "--quiet", "--debug", "--locked", "--root", ".", "--git", &url, "mateline-cli"]).run()?;
    try_program(&directory.join("bin/mateline"), directory)?;

    cargo().args(["init", "--quiet", "--vcs", "none", "--name", "consumer"]).run()?;
    cargo().args(["add", "--quiet", "--git", &url, "mateline"]).run()?;
    fs::write(directory.join("src/main.rs"), RUST_CONSUMER)?;
    cargo().args(["run", "--quiet"]).run()
}

/// The build without default features needs no C++ compiler, exports every function, and reports its features.
pub fn without_interference() -> Result<()> {
    let directory = shell::scratch("small")?;
    let small = ["--quiet", "--no-default-features", "-p", "mateline-capi", "-p", "mateline-cli"];
    command!("cargo", "clippy").args(small).args(["--", "-Dwarnings"]).env("CXX", "false").run()?;
    command!("cargo", "build").args(small).env("CXX", "false").run()?;
    for file in ["libmateline.so", SONAME, "mateline"] {
        fs::copy(shell::target().join("debug").join(file), directory.join(file))?;
    }
    let library = Library(directory.clone());
    abi::check_exports(&library)?;
    ensure!(
        !command!("readelf", "--dynamic", directory.join("libmateline.so")).read()?.contains("c++"),
        "it needs C++"
    );
    library.compile(Path::new("ffi-tests/small/small.c"), &directory.join("small")).run()?;
    command!(directory.join("small")).run()?;
    try_program(&directory.join("mateline"), &directory)
}
