//! Divides the mechanism's path into segments, with adaptive step-size control.
//!
//! The estimated interpolation error of a segment of length h is O(h⁵). A segment whose error is r times the tolerance
//! is rejected if r > 1, and the next length is h · 0.8 · r^(−1/5), as in an embedded Runge-Kutta method.

use std::ops::ControlFlow;

use mateline_assembly::Assembly;
use mateline_base::Control;
use mateline_geom::Aabb;

use super::bezier::{SAMPLE_COUNT, sample_parameter};
use super::interval_set::{Interval, lerp};
use super::segment::MotionSegment;
use super::waypoints::WaypointInterval;
use crate::error::InterferenceError;
use crate::scene::Scene;
use crate::tolerances::{
    CONTACT_RESOLUTION, ERROR_TOLERANCE_GROWTH, INITIAL_SEGMENT_LENGTH, INTERPOLATION_ROUNDING_ERROR,
    MAX_SEGMENT_GROWTH, MAX_SHORT_SEGMENT_LENGTH, MAX_SHORT_SEGMENTS, MIN_SEGMENT_GROWTH,
    RELATIVE_POSITION_UNCERTAINTY, RELATIVE_SOLVER_ERROR, SEGMENT_SAFETY_FACTOR, UNREACHABLE_SEGMENT_DIVISOR,
};

/// The step-size controller of one motion. Lengths are fractions of the whole motion.
pub(super) struct PathSampler<'a> {
    scene: &'a Scene,
    next_length: f64,
    /// The lower bound on every object's error tolerance.
    min_tolerance: f64,
    short_segment_count: usize,
    /// The maximum estimated interpolation error of the accepted segments.
    pub max_error: f64,
}

impl<'a> PathSampler<'a> {
    pub fn new(scene: &'a Scene, assembly: &Assembly) -> Self {
        let boxes = MotionSegment::stationary(scene, assembly).swept_boxes();
        let bounds = boxes.iter().fold(Aabb::EMPTY, |bounds, aabb| bounds.union(aabb));
        let rounding_error = INTERPOLATION_ROUNDING_ERROR * bounds.min.coords.amax().max(bounds.max.coords.amax());
        Self {
            scene,
            next_length: INITIAL_SEGMENT_LENGTH,
            min_tolerance: (RELATIVE_SOLVER_ERROR * bounds.size().norm()).max(rounding_error),
            short_segment_count: 0,
            max_error: 0.0,
        }
    }

    /// Returns a short segment at the start of `line`, which shows which objects move there.
    pub fn sample_start(
        &self,
        assembly: &Assembly,
        line: &WaypointInterval,
        control: &Control,
    ) -> Result<MotionSegment<'a>, InterferenceError> {
        let end = (INITIAL_SEGMENT_LENGTH / line.motion_fraction).min(1.0);
        Ok(match self.sample_segment(assembly, line, [0.0, end], control)? {
            Some((segment, _)) => segment,
            None => MotionSegment::stationary(self.scene, assembly),
        })
    }

    /// Drives `assembly` along `line`, and calls `visit` for each accepted segment with its interval of `line`.
    ///
    /// Returns the last segment, or `None` if the mechanism cannot be driven further. In that case, and if `visit`
    /// breaks, `assembly` is left at the start of the current segment.
    pub fn for_each_segment(
        &mut self,
        assembly: &mut Assembly,
        line: &WaypointInterval,
        control: &Control,
        mut visit: impl FnMut(&MotionSegment, Interval) -> Result<ControlFlow<()>, InterferenceError>,
    ) -> Result<Option<MotionSegment<'a>>, InterferenceError> {
        let mut start = 0.0;
        loop {
            control.check_cancelled()?;
            let end = match (1.0 - start) * line.motion_fraction / self.next_length {
                ..=1.0 => 1.0,
                remaining_steps => start + (1.0 - start) / remaining_steps.ceil(),
            };
            let length = (end - start) * line.motion_fraction;
            let Some((segment, end_state)) = self.sample_segment(assembly, line, [start, end], control)? else {
                if length <= CONTACT_RESOLUTION {
                    return Ok(None);
                }
                self.next_length = length / UNREACHABLE_SEGMENT_DIVISOR;
                continue;
            };
            if !self.accept_segment(&segment, length) {
                continue;
            }
            if length < MAX_SHORT_SEGMENT_LENGTH && end < 1.0 {
                self.short_segment_count += 1;
            }
            if visit(&segment, [start, end])?.is_break() {
                return Ok(Some(segment));
            }
            *assembly = end_state;
            if end == 1.0 {
                return Ok(Some(segment));
            }
            start = end;
        }
    }

    /// Returns whether `segment` is accurate enough or too short to divide, and chooses the next length.
    fn accept_segment(&mut self, segment: &MotionSegment, length: f64) -> bool {
        let tolerance = |index| self.min_tolerance.max(RELATIVE_POSITION_UNCERTAINTY * self.scene.part(index).diagonal);
        let error = segment.interpolation_error(tolerance);
        let growth = (SEGMENT_SAFETY_FACTOR * error.relative.powf(-0.2)).clamp(MIN_SEGMENT_GROWTH, MAX_SEGMENT_GROWTH);
        self.next_length = (length * growth).max(CONTACT_RESOLUTION / 2.0);
        if error.relative > 1.0 {
            if length < MAX_SHORT_SEGMENT_LENGTH {
                self.short_segment_count += 1;
                if self.short_segment_count > MAX_SHORT_SEGMENTS {
                    self.min_tolerance *= ERROR_TOLERANCE_GROWTH;
                }
            }
            if length > CONTACT_RESOLUTION {
                return false;
            }
        }
        self.max_error = self.max_error.max(error.absolute);
        true
    }

    /// Returns the segment for `interval` of `line` with the assembly at its end, or `None` if a sample is unreachable.
    fn sample_segment(
        &self,
        start_state: &Assembly,
        line: &WaypointInterval,
        interval: Interval,
        control: &Control,
    ) -> Result<Option<(MotionSegment<'a>, Assembly)>, InterferenceError> {
        let mut assembly = start_state.clone();
        let mut poses = Vec::new();
        for sample_index in 1..SAMPLE_COUNT {
            if line.drive_to(&mut assembly, lerp(interval, sample_parameter(sample_index)), control)?.stop.is_some() {
                return Ok(None);
            }
            poses.push(assembly.poses().to_vec());
        }
        let samples = std::array::from_fn(|index| if index == 0 { start_state.poses() } else { &poses[index - 1] });
        Ok(Some((MotionSegment::from_samples(self.scene, samples), assembly)))
    }
}
