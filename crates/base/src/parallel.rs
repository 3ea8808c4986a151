//! Deterministic data parallelism on scoped threads. Results are in job order for any thread count.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{panic, thread};

use crate::control::{Cancelled, Control};
use crate::limits;

/// The name of every thread that Mateline starts. The C boundary recognises the library's own panics by it.
pub const WORKER_THREAD_NAME: &str = "mateline";

/// Batches for each thread in [`Control::run_batched`]. With fewer, one thread is often left alone with the last batch.
const BATCHES_PER_THREAD: usize = 8;

impl Control<'_> {
    /// Runs `job` on each index in `0..job_count`, and returns the results in index order.
    ///
    /// Each thread calls `create_scratch` once. No thread outlives the call.
    pub fn parallel_map<Scratch, Output: Send>(
        &self,
        job_count: usize,
        create_scratch: impl Fn() -> Scratch + Sync,
        job: impl Fn(&mut Scratch, usize) -> Output + Sync,
    ) -> Result<Vec<Output>, Cancelled> {
        let next_index = AtomicUsize::new(0);
        let cancel = self.cancel;
        let run_jobs = |control: &Control| {
            let mut scratch = create_scratch();
            let mut outputs = Vec::new();
            loop {
                let index = next_index.fetch_add(1, Relaxed);
                if index >= job_count {
                    return Ok(outputs);
                }
                control.report_progress(index, job_count)?;
                outputs.push((index, job(&mut scratch, index)));
            }
        };
        let mut outputs = thread::scope(|scope| {
            let spawn_worker = |_| {
                thread::Builder::new()
                    .name(WORKER_THREAD_NAME.into())
                    .spawn_scoped(scope, || run_jobs(&Control { cancel, ..Control::default() }))
            };
            // If a thread cannot be spawned, the other threads take its jobs.
            let thread_count = self.threads.min(job_count).min(limits::MAX_THREADS);
            let workers: Vec<_> = (1..thread_count).flat_map(spawn_worker).collect();
            let mut outputs = run_jobs(self)?;
            for worker in workers {
                outputs.extend(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))?);
            }
            Ok(outputs)
        })?;
        outputs.sort_by_key(|&(index, _)| index);
        self.report_progress(job_count, job_count)?;
        Ok(outputs.into_iter().map(|(_, output)| output).collect())
    }

    /// Runs `job` on each index in `0..job_count`, for jobs that may be too small to schedule one by one. What the jobs
    /// append to `output` is in index order.
    ///
    /// If threads are available and `is_worth_threads` returns true, the jobs run in contiguous batches, with a default
    /// `Scratch` for each thread. Otherwise they run on the caller's thread with `scratch`, and this allocates nothing.
    pub fn run_batched<Scratch: Default, Output: Send>(
        &self,
        job_count: usize,
        is_worth_threads: impl FnOnce() -> bool,
        scratch: &mut Scratch,
        output: &mut Vec<Output>,
        job: impl Fn(usize, &mut Scratch, &mut Vec<Output>) + Sync,
    ) -> Result<(), Cancelled> {
        if self.threads.min(job_count) > 1 && is_worth_threads() {
            let batch_size = job_count.div_ceil(self.threads.saturating_mul(BATCHES_PER_THREAD));
            let batches = self.parallel_map(job_count.div_ceil(batch_size), Scratch::default, |scratch, batch| {
                let mut batch_output = Vec::new();
                for index in (batch * batch_size..job_count).take(batch_size) {
                    job(index, scratch, &mut batch_output);
                }
                batch_output
            })?;
            output.extend(batches.into_iter().flatten());
        } else {
            for index in 0..job_count {
                self.report_progress(index, job_count)?;
                job(index, scratch, output);
            }
        }
        self.check_cancelled()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::control::Cancel;

    #[test]
    fn results_are_in_index_order_for_any_thread_count() {
        let expected: Vec<usize> = (0..100).map(|index| index * index).collect();
        for threads in [0, 1, 4] {
            let control = Control { threads, ..Control::default() };
            assert_eq!(control.parallel_map(100, || (), |(), index| index * index), Ok(expected.clone()));
            let mut batched = Vec::new();
            control.run_batched(100, || true, &mut (), &mut batched, |index, (), out| out.push(index * index)).unwrap();
            assert_eq!(batched, expected);
        }
    }

    #[test]
    fn the_progress_callback_can_cancel() {
        let cancel = Cancel::default();
        let progress = |fraction: f64| {
            if fraction > 0.5 {
                cancel.cancel();
            }
        };
        let control = Control { cancel: Some(&cancel), progress: Some(&progress), threads: 1 };
        assert_eq!(control.parallel_map(10, || (), |(), index| assert!(index < 6)), Err(Cancelled));
    }
}
