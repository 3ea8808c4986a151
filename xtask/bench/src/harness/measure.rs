//! Time and memory. A time counts only once its answer has been checked.

use std::ffi::OsStr;
use std::fs;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

/// A workload is repeated for this long, setting up and checking included. `peers/peer.py` does the same.
const MIN_DURATION: Duration = Duration::from_millis(300);
const MIN_RUN_COUNT: usize = 3;
/// Repetition stops after this long, even below the minimum run count.
const MAX_DURATION: Duration = Duration::from_secs(4);

/// In seconds.
#[derive(Clone, Copy)]
pub struct Timing {
    pub best: f64,
    pub median: f64,
    pub slowest_frame: Option<f64>,
}

impl Timing {
    /// Divides the times of work that made `count` calls.
    pub fn per(self, count: usize) -> Self {
        Self { best: self.best / count as f64, median: self.median / count as f64, ..self }
    }
}

fn runs(mut seconds_of_one: impl FnMut() -> Result<f64>) -> Result<Timing> {
    let (start, mut seconds) = (Instant::now(), Vec::new());
    while start.elapsed() < if seconds.len() < MIN_RUN_COUNT { MAX_DURATION } else { MIN_DURATION } {
        seconds.push(seconds_of_one()?);
    }
    seconds.sort_by(f64::total_cmp);
    Ok(Timing { best: seconds[0], median: seconds[seconds.len() / 2], slowest_frame: None })
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    let answer = work()?;
    Ok((start.elapsed().as_secs_f64(), answer))
}

/// Times `work` alone, each time on a state fresh from `set_up`. Work under a microsecond should loop, and use `per`.
pub fn repeat<State, Answer>(
    mut set_up: impl FnMut() -> Result<State>,
    mut work: impl FnMut(&mut State) -> Result<Answer>,
    mut check: impl FnMut(&mut State, Answer) -> Result<()>,
) -> Result<Timing> {
    runs(|| {
        let mut state = set_up()?;
        let (seconds, answer) = timed(|| work(&mut state))?;
        check(&mut state, answer).map(|()| seconds)
    })
}

/// Times `count` frames of one motion, and returns the mean frame and the slowest. Each frame's time is its best over
/// the runs, so that the slowest is the library's and not the scheduler's.
pub fn frames<State, Answer>(
    count: usize,
    mut set_up: impl FnMut() -> Result<State>,
    mut frame: impl FnMut(&mut State, usize) -> Result<Answer>,
    mut check: impl FnMut(&mut State, usize, Answer) -> Result<()>,
) -> Result<Timing> {
    let mut best = vec![f64::INFINITY; count];
    let timing = runs(|| {
        let (mut state, mut total) = (set_up()?, 0.0);
        for (index, best) in best.iter_mut().enumerate() {
            let (seconds, answer) = timed(|| frame(&mut state, index))?;
            check(&mut state, index, answer)?;
            (*best, total) = (best.min(seconds), total + seconds);
        }
        Ok(total)
    })?;
    Ok(Timing { slowest_frame: best.into_iter().reduce(f64::max), ..timing.per(count) })
}

/// Times the whole `mateline` program, from its start to its exit. `check` is given what it printed.
pub fn program(arguments: &[impl AsRef<OsStr>], mut check: impl FnMut(&str) -> Result<()>) -> Result<Timing> {
    runs(|| {
        let (seconds, output) = timed(|| Ok(Command::new(super::built("mateline")).args(arguments).output()?))?;
        ensure!(matches!(output.status.code(), Some(0 | 1)), "{}", String::from_utf8_lossy(&output.stderr).trim());
        check(str::from_utf8(&output.stdout)?).map(|()| seconds)
    })
}

/// How far `work` raises the resident memory at its peak, to a page. It counts C++ too, and needs Linux.
pub fn peak_bytes<T>(work: impl FnOnce() -> Result<T>) -> Result<usize> {
    let peak = || -> Result<usize> {
        let status = fs::read_to_string("/proc/self/status")?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
        Ok(line.trim_end_matches("kB").trim().parse::<usize>()? * 1024)
    };
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> i32;
        }
        // Memory that earlier workloads freed would be used again unseen.
        malloc_trim(0);
    }
    fs::write("/proc/self/clear_refs", "5")?;
    let before = peak()?;
    let _kept = work()?;
    Ok(peak()?.saturating_sub(before))
}
