//! Workloads, and the row of results that each fills.

#[macro_use]
pub mod library;
mod measure;
mod peer;
mod report;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use serde::{Serialize, de::DeserializeOwned};
use xtask::shell;

pub use library::Owned;
pub use measure::{Timing, frames, peak_bytes, program, repeat};
pub use peer::Peer;
use peer::PeerOutcome;

#[derive(clap::Parser)]
#[command(name = "cargo xtask bench")]
pub struct Options {
    /// Only the workloads whose names contain one of these. A space matches the end of a name
    filters: Vec<String>,
    /// The seed of the input generators
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// A directory of documents to time as well
    #[arg(long, value_name = "DIRECTORY")]
    pub documents: Option<PathBuf>,
    /// Time Mateline alone
    #[arg(long)]
    no_peers: bool,
    /// Stop a peer after this long on one workload
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u64).range(10..))]
    cap: u64,
    /// Use the development build, to try a workload without waiting for a release build
    #[arg(long)]
    dev: bool,
}

/// The interface through which Mateline is called.
#[derive(Clone, Copy)]
pub enum Interface {
    C,
    Rust,
    Program,
}

pub struct Bench {
    pub options: Options,
    results: Vec<Results>,
    failures: usize,
}

#[derive(Default)]
struct Results {
    name: String,
    interfaces: [Option<Timing>; 3],
    peer_results: Vec<PeerResult>,
    notes: Vec<String>,
}

struct PeerResult {
    name: String,
    target: Option<f64>,
    outcome: PeerOutcome,
}

impl Bench {
    pub fn new(options: Options) -> Self {
        Self { options, results: Vec::new(), failures: 0 }
    }

    /// Runs `fill` if the filters ask for `name`, which is `engine/what/shape/size`. Make the input inside it.
    pub fn workload(&mut self, name: impl Into<String>, fill: impl FnOnce(&mut Row) -> Result<()>) {
        let (name, filters) = (name.into(), &self.options.filters);
        if !filters.is_empty() && !filters.iter().any(|filter| format!("{name} ").contains(filter)) {
            return;
        }
        eprintln!("{name}");
        let mut row = Row { options: &self.options, results: Results { name, ..Results::default() } };
        if let Err(error) = fill(&mut row) {
            row.results.interfaces = [None; 3];
            row.note(format!("**FAILED**: {error:#}"));
            self.failures += 1;
        }
        self.results.push(row.results);
    }

    /// Prints the table, and writes it and its chart. Fails if one of Mateline's answers was wrong.
    pub fn finish(self) -> Result<()> {
        let (directory, table) = (shell::target().join("bench"), report::table(&self.results));
        fs::create_dir_all(&directory)?;
        fs::write(directory.join("results.md"), &table)?;
        fs::write(directory.join("ratios.svg"), report::chart(&self.results))?;
        println!("{table}");
        eprintln!("The table and its chart are in {}", directory.display());
        if self.options.dev {
            eprintln!("These times are of the development build.");
        }
        ensure!(self.failures == 0, "{} workloads failed", self.failures);
        Ok(())
    }
}

pub struct Row<'a> {
    options: &'a Options,
    results: Results,
}

impl Row<'_> {
    pub fn seed(&self) -> u64 {
        self.options.seed
    }

    /// Whether peers are run, so that what they need is worth installing.
    pub fn has_peers(&self) -> bool {
        !self.options.no_peers
    }

    /// An empty directory for the workload's files.
    pub fn directory(&self) -> Result<PathBuf> {
        shell::scratch("bench/scratch")
    }

    /// Ratios are taken from the first interface that has a time: C, then Rust, then the program.
    pub fn time(&mut self, interface: Interface, timing: Timing) {
        self.results.interfaces[interface as usize] = Some(timing);
    }

    /// Runs `peer` on `input`. Its time counts if `check` passes its answer. `target` is the ratio to reach.
    pub fn peer<Answer: DeserializeOwned>(
        &mut self,
        peer: &Peer,
        target: Option<f64>,
        input: &impl Serialize,
        check: impl FnOnce(Answer) -> Result<()>,
    ) {
        if !self.options.no_peers {
            let outcome = peer.run(input, Duration::from_secs(self.options.cap), check);
            self.results.peer_results.push(PeerResult { name: peer.name.into(), target, outcome });
        }
    }

    /// A time to compare with that was taken in this process.
    pub fn baseline(&mut self, name: &str, target: Option<f64>, timing: Timing) {
        self.results.peer_results.push(PeerResult {
            name: name.into(),
            target,
            outcome: PeerOutcome::Finished(timing.best),
        });
    }

    /// Peak memory, from [`peak_bytes`], against a `budget` in bytes for each of `count` `things`.
    pub fn memory(&mut self, bytes: usize, count: usize, thing: &str, budget: usize) {
        let each = bytes / count;
        self.note(format!("{each} B per {thing} (budget {budget}{})", if each > budget { ", **over**" } else { "" }));
    }

    /// Anything else that the row should say: a success rate, or what a peer's time includes.
    pub fn note(&mut self, note: impl Into<String>) {
        self.results.notes.push(note.into());
    }
}

/// Fails unless `condition` is true. `claim` states it for the message.
pub fn require(condition: bool, claim: &str) -> Result<()> {
    ensure!(condition, "expected that {claim}");
    Ok(())
}

/// Where cargo put this program, the library and `mateline`.
fn built(name: impl AsRef<Path>) -> PathBuf {
    std::env::current_exe().expect("a path to this program").with_file_name(name.as_ref())
}
