//! Other libraries, each behind a small program in `xtask/bench/peers` that is installed when it is first needed.
//!
//! The program reads its input as JSON from stdin, and prints a last line `{"seconds": S, "answer": A}`. `S` is its best
//! time for the same unit of work as ours, with parsing and binding overhead left out where that can be done.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wait_timeout::ChildExt;
use xtask::shell::{self, Run};
use xtask::{command, tools};

pub struct Peer {
    pub(super) name: &'static str,
    /// Under `xtask/bench/peers`.
    source: &'static str,
    language: Language,
    python: &'static str,
    packages: &'static [&'static str],
    calls: usize,
}

enum Language {
    Python,
    Rust,
    Cpp { flags: fn(&Path) -> Vec<String> },
}

pub(super) enum PeerOutcome {
    Finished(f64),
    /// It was stopped after this many seconds for each call.
    TimedOut(f64),
    Failed(String),
}

impl Peer {
    /// A script that imports `peer`, and `packages` from PyPI.
    pub const fn python(name: &'static str, script: &'static str, packages: &'static [&'static str]) -> Self {
        Self { name, source: script, language: Language::Python, python: "3", packages, calls: 1 }
    }

    /// A crate with a `[workspace]` of its own, whose package is named `peer-` and its `directory`.
    pub const fn rust(name: &'static str, directory: &'static str) -> Self {
        Self { language: Language::Rust, ..Self::python(name, directory, &[]) }
    }

    /// A C++ file that builds against `packages` from PyPI. `flags` is given their `site-packages`.
    pub const fn cpp(
        name: &'static str,
        source: &'static str,
        packages: &'static [&'static str],
        flags: fn(&Path) -> Vec<String>,
    ) -> Self {
        Self { language: Language::Cpp { flags }, ..Self::python(name, source, packages) }
    }

    /// For packages that need a `version` of Python such as "3.12".
    pub const fn needs_python(self, version: &'static str) -> Self {
        Self { python: version, ..self }
    }

    /// One run makes `calls` timed calls, so a timeout bounds the time of each call by that fraction.
    pub const fn with_call_count(self, calls: usize) -> Self {
        Self { calls, ..self }
    }

    /// Installs the peer's packages, and returns their `site-packages`: for data that comes with them.
    pub fn site_packages(&self) -> Result<PathBuf> {
        let ask = "import sysconfig; print(sysconfig.get_path('purelib'))";
        Ok(command!(self.interpreter()?, "-c", ask).read()?.trim().into())
    }

    fn interpreter(&self) -> Result<PathBuf> {
        let name = self.packages.join("+").replace(|c: char| !c.is_alphanumeric(), "-");
        Ok(tools::python(&name, self.python, self.packages)?.join("python"))
    }

    fn install(&self) -> Result<Command> {
        let (source, built) =
            (shell::root().join("xtask/bench/peers").join(self.source), shell::target().join("peers"));
        fs::create_dir_all(&built)?;
        match self.language {
            Language::Python => {
                let mut python = Command::new(self.interpreter()?);
                python.arg("-B").arg(source).env("PYTHONPATH", shell::root().join("xtask/bench/peers"));
                Ok(python)
            }
            Language::Rust => {
                command!("cargo", "build", "--quiet", "--release", "--target-dir", &built).current_dir(source).run()?;
                Ok(Command::new(built.join(format!("release/peer-{}", self.source))))
            }
            Language::Cpp { flags } => {
                let program = built.join(self.source.replace(['/', '.'], "-"));
                let changed = |path: &Path| fs::metadata(path).and_then(|file| file.modified()).ok();
                if changed(&program) < changed(&source) {
                    let flags = flags(&self.site_packages()?);
                    command!("c++", "-std=c++17", "-O3", "-DNDEBUG", source, "-o", &program).args(flags).run()?;
                }
                Ok(Command::new(program))
            }
        }
    }

    pub(super) fn run<Answer: DeserializeOwned>(
        &self,
        input: &impl Serialize,
        cap: Duration,
        check: impl FnOnce(Answer) -> Result<()>,
    ) -> PeerOutcome {
        #[derive(Deserialize)]
        struct Reply<Answer> {
            seconds: f64,
            answer: Answer,
        }
        let run = || {
            let mut command = self.install().context("not installed")?;
            let directory = shell::scratch("bench/peer")?;
            let [stdin, stdout, stderr] = ["input.json", "output", "errors"].map(|name| directory.join(name));
            fs::write(&stdin, serde_json::to_vec(input)?)?;
            command.envs(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"].map(|name| (name, "1")));
            command.stdin(File::open(stdin)?).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);
            let mut child = command.current_dir(directory).spawn()?;
            let Some(status) = child.wait_timeout(cap)? else {
                child.kill().and(child.wait())?;
                // It may have been on its second run.
                return Ok(PeerOutcome::TimedOut(0.5 * cap.as_secs_f64() / self.calls as f64));
            };
            let last_line = |path| fs::read_to_string(path).map(|text| text.lines().last().unwrap_or("").to_owned());
            ensure!(status.success(), "{status}: {}", last_line(stderr)?);
            let reply: Reply<Answer> = serde_json::from_str(&last_line(stdout)?)?;
            check(reply.answer).context("wrong answer")?;
            Ok(PeerOutcome::Finished(reply.seconds))
        };
        run().unwrap_or_else(|error| PeerOutcome::Failed(format!("{error:#}")))
    }
}
