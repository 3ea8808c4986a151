//! Every check that CI runs, the quickest first.

use std::fs;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use xtask::shell::Run;
use xtask::{command, tools};

use crate::{abi, dist, ffi, header};

type Check = (&'static str, fn() -> Result<()>);

const CHECKS: &[Check] = &[
    ("rustfmt", || command!("cargo", "fmt", "--all", "--check").run()),
    ("header", || header::run(true)),
    ("guide", guide),
    ("Python", python),
    ("clippy", || command!("cargo", "clippy", "--quiet", "--workspace", "--all-targets", "--", "-Dwarnings").run()),
    ("Rust tests", || command!("cargo", "test", "--quiet").run()),
    ("xtask's tests", || command!("cargo", "test", "--quiet", "-p", "xtask").run()),
    ("schema", || crate::schema(true)),
    ("C and C++ tests", || ffi::run(&ffi::Options::default())),
    ("C and C++ tests under valgrind", || ffi::run(&ffi::Options { valgrind: true, ..ffi::Options::default() })),
    ("ABI", || abi::run(false)),
    ("installing", dist::test),
    ("the build without interference", dist::without_interference),
];

pub fn run(filter: &str) -> Result<()> {
    let selected: Vec<_> = CHECKS.iter().filter(|(name, _)| name.contains(filter)).collect();
    ensure!(!selected.is_empty(), "the checks are {:?}", Vec::from_iter(CHECKS.iter().map(|(name, _)| name)));
    for (name, check) in selected {
        let start = Instant::now();
        check().with_context(|| format!("{name} failed"))?;
        println!("== {name}: passed in {:.0?}", start.elapsed());
    }
    Ok(())
}

/// The guide quotes only code that is compiled and run.
fn guide() -> Result<()> {
    let strip_whitespace = |code: &str| code.split_whitespace().collect::<String>();
    let programs =
        strip_whitespace(&(fs::read_to_string(crate::DEMO)? + &fs::read_to_string("docs/guide/owners.cpp")?));
    for block in fs::read_to_string("docs/guide.md")?.split("```") {
        if let Some(("c" | "cpp", code)) = block.split_once('\n') {
            ensure!(programs.contains(&strip_whitespace(code)), "this is not in docs/guide:\n{code}");
        }
    }
    Ok(())
}

fn python() -> Result<()> {
    let bin = tools::python("lint", "3", &["ruff", "mypy", "pytest"])?;
    let listed = command!("git", "ls-files", "--cached", "--others", "--exclude-standard", "*.py").read()?;
    let ruff = ["--config", "xtask/ruff.toml", "--no-cache", "--quiet"];
    command!(bin.join("ruff"), "check").args(ruff).args(listed.lines()).run()?;
    command!(bin.join("ruff"), "format", "--check").args(ruff).args(listed.lines()).run()?;
    command!(bin.join("mypy"), "--config-file", "xtask/mypy.ini").args(listed.lines()).run()
}
