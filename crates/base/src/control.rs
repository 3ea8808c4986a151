//! Cancellation and progress reporting for long calls.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A cancellation token: a flag that any thread may set to stop the calls that were given it.
#[derive(Default)]
pub struct Cancel {
    is_cancelled: AtomicBool,
    callbacks: Mutex<Vec<CancelCallback>>,
}

type CancelCallback = Arc<dyn Fn() + Send + Sync>;

impl Cancel {
    /// Stops every call that uses this token, now and until [`Self::reset`].
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
        for callback in self.lock_callbacks().iter() {
            callback();
        }
    }

    /// Clears the flag, so that the token can be used for another call.
    pub fn reset(&self) {
        self.is_cancelled.store(false, Relaxed);
    }

    /// Returns whether the flag is set.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Runs `work`, which cannot poll this token, and calls `callback` if the token is cancelled before `work` returns.
    pub fn with_cancel_callback<Output>(
        &self,
        callback: impl Fn() + Send + Sync + 'static,
        work: impl FnOnce() -> Output,
    ) -> Output {
        let callback: CancelCallback = Arc::new(callback);
        self.lock_callbacks().push(callback.clone());
        if self.is_cancelled() {
            callback();
        }
        let output = work();
        self.lock_callbacks().retain(|other| !Arc::ptr_eq(other, &callback));
        output
    }

    fn lock_callbacks(&self) -> MutexGuard<'_, Vec<CancelCallback>> {
        self.callbacks.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The call was cancelled, and changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the call was cancelled")]
pub struct Cancelled;

/// How a long call runs. The default is single-threaded, without progress reports or cancellation.
#[derive(Clone, Copy, Default)]
pub struct Control<'a> {
    /// The token that stops the call.
    pub cancel: Option<&'a Cancel>,
    /// Receives the completed fraction, from 0 to 1, always on the caller's thread.
    pub progress: Option<&'a dyn Fn(f64)>,
    /// The maximum thread count, including the caller's thread. 0 means 1.
    pub threads: usize,
}

impl Control<'_> {
    /// Fails if the call has been cancelled.
    #[inline]
    pub fn check_cancelled(&self) -> Result<(), Cancelled> {
        if self.cancel.is_some_and(Cancel::is_cancelled) { Err(Cancelled) } else { Ok(()) }
    }

    /// Reports that `completed` of `total` units of work are done, and then checks for cancellation.
    #[inline]
    pub fn report_progress(&self, completed: usize, total: usize) -> Result<(), Cancelled> {
        if let Some(progress) = self.progress {
            progress(completed as f64 / total.max(1) as f64);
        }
        self.check_cancelled()
    }

    /// Returns this control without its progress callback, for a sub-task.
    pub fn without_progress(&self) -> Self {
        Self { progress: None, ..*self }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;

    use super::*;

    #[test]
    fn the_cancel_callback_is_called_only_during_the_work() {
        let cancel = Cancel::default();
        let call_count = Arc::new(AtomicUsize::new(0));
        let counter = call_count.clone();
        cancel.with_cancel_callback(move || _ = counter.fetch_add(1, Relaxed), || cancel.cancel());
        cancel.cancel();
        assert_eq!(call_count.load(Relaxed), 1);
    }
}
