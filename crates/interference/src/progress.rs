//! Progress reporting for the stages of a long call.

use mateline_base::Control;

/// Runs `stage` with a control that maps its progress from [0, 1] to [`start`, `end`] of the progress of `control`.
pub(crate) fn with_progress_range<Output>(
    control: &Control,
    [start, end]: [f64; 2],
    stage: impl FnOnce(&Control) -> Output,
) -> Output {
    let scaled = control.progress.map(|progress| move |fraction: f64| progress(start + fraction * (end - start)));
    stage(&Control { progress: scaled.as_ref().map(|progress| progress as _), ..*control })
}

/// Reports that `fraction` of the work is complete.
pub(crate) fn report_fraction(control: &Control, fraction: f64) {
    if let Some(progress) = control.progress {
        progress(fraction);
    }
}
