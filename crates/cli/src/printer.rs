//! Prints reports on standard output, as JSON Lines or as human-readable text.

use std::fmt::Display;
use std::io::{self, BufWriter, StdoutLock, Write};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use serde::Serialize;

use crate::text::{Describe, Lines, escape_control_characters};

#[derive(clap::Args, Clone, Copy)]
pub struct PrintOptions {
    /// Print one line of JSON for each result
    #[arg(long, global = true)]
    json: bool,
    /// Add the time that each result took inside the library
    #[arg(long, global = true)]
    timing: bool,
}

pub struct Printer {
    options: PrintOptions,
    out: BufWriter<StdoutLock<'static>>,
    library_time: Duration,
    is_success: bool,
}

impl Printer {
    pub fn new(options: PrintOptions) -> Self {
        Self { options, out: BufWriter::new(io::stdout().lock()), library_time: Duration::ZERO, is_success: true }
    }

    /// Runs a call into the library, and counts its time towards the next report.
    pub fn time_call<T>(&mut self, call: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = call();
        self.library_time += start.elapsed();
        result
    }

    /// Counts `time` towards the next report, for a library call that prints from a callback.
    #[cfg(feature = "interference")]
    pub fn add_library_time(&mut self, time: Duration) {
        self.library_time += time;
    }

    pub fn print(&mut self, report: &impl Describe) -> Result<()> {
        #[derive(Serialize)]
        struct TimedReport<'a, R> {
            #[serde(flatten)]
            report: &'a R,
            #[serde(skip_serializing_if = "Option::is_none")]
            micros: Option<f64>,
        }
        self.is_success &= report.is_success();
        let micros = self.options.timing.then_some(std::mem::take(&mut self.library_time).as_nanos() as f64 / 1e3);
        let mut text = Lines::default();
        if self.options.json {
            text.push(serde_json::to_string(&TimedReport { report, micros })?);
        } else {
            report.describe(&mut text);
            if let Some(micros) = micros {
                text.push(format_args!("  took {micros:.1} µs"));
            }
        }
        self.print_verbatim(text.as_str())
    }

    /// Prints `text` without escaping, so it must not contain unescaped input.
    pub fn print_verbatim(&mut self, text: &str) -> Result<()> {
        ignore_broken_pipe(self.out.write_all(text.as_bytes()))
    }

    /// Returns whether every report so far was a success.
    pub fn is_success(&self) -> bool {
        self.is_success
    }

    /// Flushes the output, and returns [`Self::is_success`].
    pub fn finish(mut self) -> Result<bool> {
        ignore_broken_pipe(self.out.flush()).map(|()| self.is_success)
    }
}

/// A closed pipe, as `head` leaves, changes neither the files that are written nor the exit status.
fn ignore_broken_pipe(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(anyhow!("cannot print: {error}")),
        _ => Ok(()),
    }
}

/// Prints a warning or an error on stderr.
pub fn print_diagnostic(message: impl Display) {
    // If stderr is closed, the failure cannot be reported.
    let _ = writeln!(io::stderr(), "mateline: {}", escape_control_characters(&message.to_string()));
}
