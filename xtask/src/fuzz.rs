//! The fuzz targets in `xtask/fuzz`. Their corpora and crash inputs stay under the target directory.

use std::fs;

use anyhow::{Result, ensure};
use xtask::shell::{self, Run, root, target};
use xtask::{command, tools};

#[derive(clap::Args)]
pub struct Options {
    /// Only the targets whose names contain this text
    #[arg(default_value = "")]
    filter: String,
    /// How long each target runs
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

pub fn run(Options { filter, seconds }: &Options) -> Result<()> {
    let (fuzzer, source, work) =
        (tools::cargo_tool("cargo-fuzz", "0.13")?, root().join("xtask/fuzz"), target().join("fuzz"));
    let host = command!("rustc", "--print", "host-tuple").read()?;
    let mut failed = Vec::new();
    for file in shell::files(source.join("targets"), &["rs"])? {
        let name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if !name.contains(filter) {
            continue;
        }
        // A sanitizer needs a nightly compiler. `cargo xtask ffi --valgrind` watches the unsafe code.
        command!(&fuzzer, "build", "--sanitizer=none", "--fuzz-dir", &source, "--target-dir", &work, &name).run()?;
        let (corpus, log) = (work.join("corpus").join(&name), work.join(format!("{name}.log")));
        fs::create_dir_all(&corpus)?;
        let seeds = [source.join("seeds").join(&name)].into_iter().filter(|directory| directory.exists());
        let passed = command!(work.join(host.trim()).join("release").join(&name), corpus)
            .args(seeds)
            .args([format!("-max_total_time={seconds}"), format!("-artifact_prefix={}/{name}-", work.display())])
            .args(["-timeout=20", "-rss_limit_mb=4096", "-max_len=8192", "-len_control=0"])
            .current_dir(shell::scratch("fuzz/empty")?)
            .stderr(fs::File::create(&log)?)
            .run();
        let output = String::from_utf8_lossy(&fs::read(&log)?).into_owned();
        println!(
            "{name}: {}",
            output.lines().rfind(|line| line.starts_with("Done") || line.contains("Test unit")).unwrap_or("")
        );
        failed.extend(passed.err().map(|_| log));
    }
    ensure!(failed.is_empty(), "see {failed:?}");
    Ok(())
}
