//! Running subprocesses, and the directories that they use.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// A [`Command`] from a program and its arguments, which may be of different types.
#[macro_export]
macro_rules! command {
    ($program:expr $(, $argument:expr)* $(,)?) => {
        std::process::Command::new($program)$(.arg($argument))*
    };
}

/// A command whose failure is an error.
pub trait Run {
    fn run(&mut self) -> Result<()>;
    /// Runs the command and returns its standard output.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start {self:?}"))?;
        ensure!(status.success(), "{self:?} ended with {status}");
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self.stderr(Stdio::inherit()).output().with_context(|| format!("cannot start {self:?}"))?;
        ensure!(output.status.success(), "{self:?} ended with {}", output.status);
        Ok(String::from_utf8(output.stdout)?)
    }
}

/// The top of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is in the checkout")
}

/// Cargo's target directory.
pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// An empty directory under the target directory.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let directory = target().join(name);
    if directory.exists() {
        fs::remove_dir_all(&directory)?;
    }
    fs::create_dir_all(&directory)?;
    Ok(directory)
}

/// The files directly in `directory` that have one of `extensions`, by name.
pub fn files(directory: impl AsRef<Path>, extensions: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(directory)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| extensions.iter().any(|expected| file.extension().is_some_and(|found| found == *expected)));
    files.sort();
    Ok(files)
}

/// Writes a generated `file`, or with `check` fails if it is stale and names the `task` that writes it.
pub fn refresh(file: &str, text: &str, check: bool, task: &str) -> Result<()> {
    if fs::read_to_string(file).is_ok_and(|old| old == text) {
        return Ok(());
    }
    ensure!(!check, "{file} is stale: run `cargo xtask {task}`");
    Ok(fs::write(file, text)?)
}
