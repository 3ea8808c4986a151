//! A progress bar for long calls.

use std::num::NonZero;
use std::time::Duration;

use indicatif::ProgressBar;
use mateline::base::Control;

/// The time before the bar appears, so that short calls show none.
const PROGRESS_BAR_DELAY: Duration = Duration::from_millis(500);
const PROGRESS_BAR_LENGTH: u64 = 1000;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Threads {
    /// The number of threads; the result does not depend on it [default: one per core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
}

impl Threads {
    /// For a single-threaded call.
    pub const ONE: Self = Self { threads: NonZero::new(1) };

    /// Runs `call` with this thread count, and with a progress bar on stderr if that is a terminal.
    pub fn run_with_control<T>(self, call: impl FnOnce(&Control) -> T) -> T {
        let bar = ProgressBar::new(PROGRESS_BAR_LENGTH);
        let progress = |fraction: f64| {
            if bar.elapsed() > PROGRESS_BAR_DELAY {
                bar.set_position((fraction * PROGRESS_BAR_LENGTH as f64) as u64);
            }
        };
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZero::get);
        let result = call(&Control { cancel: None, progress: (!bar.is_hidden()).then_some(&progress), threads });
        bar.finish_and_clear();
        result
    }
}
