//! The check of a whole path: a discrete check at each waypoint, and a continuous check between the waypoints.

use std::ops::ControlFlow;

use mateline_assembly::{Assembly, Outcome};
use mateline_base::Control;

use super::bezier::LAST_SAMPLE;
use super::contact_log::ContactLog;
use super::interval_set::lerp;
use super::min_distance::find_closest_at_sample;
use super::report::{ClosestApproach, SweepFrame, SweepReport};
use super::sampler::PathSampler;
use super::segment::MotionSegment;
use super::waypoints::WaypointPath;
use crate::discrete::DiscreteChecker;
use crate::error::InterferenceError;
use crate::options::{DistanceThresholds, Options};
use crate::progress::{report_fraction, with_progress_range};
use crate::scene::{Scene, SceneBuilder};

/// Moves a copy of `assembly` along `path`, and calls `on_frame` at each waypoint.
///
/// The frames are checked on a copy of `discrete`, so the result of the caller's last discrete check is preserved.
pub(crate) fn check_path(
    scene_builder: &mut SceneBuilder,
    discrete: &DiscreteChecker,
    options: &Options,
    assembly: &Assembly,
    path: &WaypointPath,
    control: &Control,
    mut on_frame: impl FnMut(SweepFrame),
) -> Result<SweepReport, InterferenceError> {
    let subtask_control = control.without_progress();
    let mut assembly = assembly.clone();
    assembly.solve(&subtask_control)?;
    let scene = scene_builder.build_scene(&assembly, options, &subtask_control)?;
    let mut frame_scene_builder = scene_builder.clone();
    let mut frame_checker = discrete.clone();
    let mut sweep = Sweep {
        scene: &scene,
        path,
        sampler: PathSampler::new(&scene, &assembly),
        log: ContactLog::new(DistanceThresholds::new(options, assembly.unit()), path.parameter_range()),
        assembly,
        reached_index: None,
        frame_closest: None,
    };
    let mut ok = true;
    for (index, &value) in path.parameters().iter().enumerate() {
        let outcome = sweep.advance_to(index, control)?;
        ok &= outcome.ok;
        let pairs = frame_checker.check(&mut frame_scene_builder, &sweep.assembly, options, &subtask_control)?;
        on_frame(SweepFrame { outcome, value, assembly: &sweep.assembly, pairs, closest: sweep.frame_closest });
    }
    control.report_progress(1, 1)?;
    let closest = sweep.log.closest;
    Ok(SweepReport { ok, contacts: sweep.log.into_contacts(), closest, accuracy: sweep.sampler.max_error })
}

/// The state of a continuous check along a path.
struct Sweep<'a> {
    scene: &'a Scene,
    path: &'a WaypointPath,
    sampler: PathSampler<'a>,
    log: ContactLog,
    assembly: Assembly,
    /// The index of the last waypoint that was reached, at which `assembly` is.
    reached_index: Option<usize>,
    /// The closest approach at that waypoint.
    frame_closest: Option<ClosestApproach>,
}

impl<'a> Sweep<'a> {
    /// Checks the path to the waypoint at `index`. If the mechanism cannot reach that waypoint, nothing changes.
    fn advance_to(&mut self, index: usize, control: &Control) -> Result<Outcome, InterferenceError> {
        let mut destination = self.assembly.clone();
        let outcome = self.path.interval(index, index).drive_to(&mut destination, 1.0, control)?;
        if outcome.stop.is_some() {
            return Ok(outcome);
        }
        let (segment, sample_index) = match self.reached_index.replace(index) {
            None => {
                self.assembly = destination;
                (self.check_first_waypoint(index, control)?, 0)
            }
            Some(previous_index) => (self.check_interval(previous_index, index, control)?, LAST_SAMPLE),
        };
        let previous_distance = self.frame_closest.map_or(0.0, |closest| closest.distance);
        let closest = find_closest_at_sample(&segment, sample_index, previous_distance, control)?;
        self.frame_closest = closest.map(|closest| ClosestApproach { value: self.path.parameters()[index], ..closest });
        self.log.update_closest(self.frame_closest);
        Ok(outcome)
    }

    /// Records the clashes at the first reachable waypoint. Returns a short segment that starts there.
    fn check_first_waypoint(
        &mut self,
        index: usize,
        control: &Control,
    ) -> Result<MotionSegment<'a>, InterferenceError> {
        let stationary = MotionSegment::stationary(self.scene, &self.assembly);
        self.log.record_start(&stationary, self.path.parameters()[index], control)?;
        let line = self.path.interval(index, (index + 1).min(self.path.last_index()));
        self.sampler.sample_start(&self.assembly, &line, control)
    }

    /// Records the clashes between two waypoints. Returns the last segment.
    fn check_interval(
        &mut self,
        start_index: usize,
        end_index: usize,
        control: &Control,
    ) -> Result<MotionSegment<'a>, InterferenceError> {
        let line = self.path.interval(start_index, end_index);
        let parameters = [start_index, end_index].map(|index| self.path.parameters()[index]);
        let progress_range = [start_index, end_index].map(|index| index as f64 / self.path.last_index() as f64);
        let last_segment = with_progress_range(control, progress_range, |control| {
            self.sampler.for_each_segment(&mut self.assembly, &line, control, |segment, interval| {
                self.log.record_segment(segment, interval.map(|fraction| lerp(parameters, fraction)), control)?;
                report_fraction(control, interval[1]);
                Ok(ControlFlow::Continue(()))
            })
        })?;
        last_segment.ok_or(InterferenceError::PathTrackingFailed { frame_index: end_index })
    }
}
