//! A drive that stops at the first contact.

use std::ops::ControlFlow;

use mateline_assembly::{Assembly, Outcome, Stop, Target};
use mateline_base::Control;

use super::interval_set::{Interval, lerp};
use super::report::ContactStopResult;
use super::sampler::PathSampler;
use super::segment::MotionSegment;
use super::segment_query::{FirstContact, SegmentQuery};
use super::waypoints::WaypointInterval;
use crate::error::InterferenceError;
use crate::options::{DistanceThresholds, Options};
use crate::progress::report_fraction;
use crate::scene::{Scene, SceneBuilder};
use crate::tolerances::INITIAL_BACKOFF;

/// Drives `assembly` to `targets`, or to just before the first new clash. On an error `assembly` is unchanged.
pub(crate) fn drive_until_contact(
    scene_builder: &mut SceneBuilder,
    options: &Options,
    assembly: &mut Assembly,
    targets: &[(Target, f64)],
    control: &Control,
) -> Result<ContactStopResult, InterferenceError> {
    let subtask_control = control.without_progress();
    let mut state = assembly.clone();
    state.solve(&subtask_control)?;
    let scene = scene_builder.build_scene(&state, options, &subtask_control)?;
    let thresholds = DistanceThresholds::new(options, state.unit());
    let mut unobstructed_state = state.clone();
    let unobstructed_outcome = unobstructed_state.set(targets, &subtask_control)?;

    let start = targets.iter().map(|&(target, _)| state.target_value(target)).collect::<Result<Vec<_>, _>>()?;
    let end = targets.iter().map(|&(target, value)| state.clamp(target, value)).collect::<Result<Vec<_>, _>>()?;
    let targets: Vec<_> = targets.iter().map(|&(target, _)| target).collect();
    let line = WaypointInterval { targets: &targets, start: &start, end: &end, motion_fraction: 1.0 };

    let mut first_contact = None;
    let mut sampler = PathSampler::new(&scene, &state);
    let last_segment = sampler.for_each_segment(&mut state, &line, control, |segment, interval| {
        let query = SegmentQuery { segment, thresholds };
        let contact = query.find_first_contact(&query.find_candidate_pairs()?, interval[1] - interval[0], control)?;
        first_contact = contact.map(|contact| (contact, interval));
        report_fraction(control, interval[1]);
        Ok(if contact.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;

    let Some((contact, interval)) = first_contact else {
        if unobstructed_outcome.stop.is_none() {
            last_segment.ok_or(InterferenceError::PathTrackingFailed { frame_index: 1 })?;
            *assembly = unobstructed_state;
        }
        return Ok(ContactStopResult { outcome: unobstructed_outcome, contact: None });
    };
    let state = approach_contact(state, &scene, thresholds, &line, interval, contact, control)?;
    let outcome = Outcome { ok: false, reached: Some(state.target_value(targets[0])?), stop: Some(Stop::Vetoed) };
    *assembly = state;
    Ok(ContactStopResult { outcome, contact: Some(scene.instance_ids(contact.pair)) })
}

/// Drives from `start_state`, at the start of `interval` of `line`, to just outside the stop margin of `contact`.
///
/// The contact was found on the interpolated path, so the true poses are verified, with exponential backoff.
fn approach_contact(
    start_state: Assembly,
    scene: &Scene,
    thresholds: DistanceThresholds,
    line: &WaypointInterval,
    interval: Interval,
    contact: FirstContact,
    control: &Control,
) -> Result<Assembly, InterferenceError> {
    let mut backoff = 0.0;
    while let fraction = lerp(interval, contact.parameter) - backoff
        && fraction > interval[0]
    {
        let mut state = start_state.clone();
        if line.drive_to(&mut state, fraction, control)?.stop.is_none() {
            let query = SegmentQuery { segment: &MotionSegment::stationary(scene, &state), thresholds };
            if !query.is_within_stop_margin_at(contact.pair, 0) {
                return Ok(state);
            }
        }
        backoff = (2.0 * backoff).max(INITIAL_BACKOFF);
    }
    Ok(start_state)
}
