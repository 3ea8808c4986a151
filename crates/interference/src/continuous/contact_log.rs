//! Accumulates the contact intervals and the closest approach over the consecutive segments of a path.

use std::collections::BTreeMap;

use mateline_base::Control;

use super::interval_set::{Interval, lerp};
use super::min_distance::{find_closest_in_segment, locate_overlap};
use super::report::{ClosestApproach, ContactInterval};
use super::segment::MotionSegment;
use super::segment_query::{ClashingPair, SegmentQuery};
use crate::broad_phase::{BroadPhase, MotionGroup};
use crate::error::InterferenceError;
use crate::options::DistanceThresholds;
use crate::scene::{ObjectPair, Scene};
use crate::tolerances::CONTACT_RESOLUTION;

pub(super) struct ContactLog {
    thresholds: DistanceThresholds,
    /// The length of the whole path, in its parameter.
    parameter_range: f64,
    contacts: BTreeMap<ObjectPair, Vec<ContactInterval>>,
    /// The pairs that clash at the end of the last segment.
    ongoing_pairs: Vec<ObjectPair>,
    pub closest: Option<ClosestApproach>,
}

impl ContactLog {
    pub fn new(thresholds: DistanceThresholds, parameter_range: f64) -> Self {
        Self { thresholds, parameter_range, contacts: BTreeMap::new(), ongoing_pairs: Vec::new(), closest: None }
    }

    /// Records every pair that clashes in the stationary `segment` at the first path `parameter`, including the pairs
    /// that will not move.
    pub fn record_start(
        &mut self,
        segment: &MotionSegment,
        parameter: f64,
        control: &Control,
    ) -> Result<(), InterferenceError> {
        let scene = segment.scene;
        let distinct_groups: Vec<_> = (0..scene.objects.len()).map(MotionGroup::moving_with).collect();
        let pairs = BroadPhase::new(&segment.swept_boxes(), &distinct_groups)
            .find_pairs(self.thresholds.max_clash_distance(), |pair| scene.is_checked(pair))?;
        let query = SegmentQuery { segment, thresholds: self.thresholds };
        for clashing in query.find_clashing_pairs(&pairs, 0.0, control)? {
            self.record_intervals(scene, &clashing, [parameter; 2]);
        }
        Ok(())
    }

    /// Records the next `segment`, which spans the path `parameters`.
    pub fn record_segment(
        &mut self,
        segment: &MotionSegment,
        parameters: Interval,
        control: &Control,
    ) -> Result<(), InterferenceError> {
        // A clash without relative motion continues through the segment. The other pairs are tested below.
        let is_rigid =
            |&[a, b]: &ObjectPair| segment.groups[a] == segment.groups[b] || !segment.has_relative_motion([a, b]);
        self.ongoing_pairs.retain(is_rigid);
        for pair in &self.ongoing_pairs {
            if let Some(contact) = self.contacts.get_mut(pair).and_then(|contacts| contacts.last_mut()) {
                contact.to = parameters[1];
            }
        }

        let query = SegmentQuery { segment, thresholds: self.thresholds };
        let motion_fraction = (parameters[1] - parameters[0]).abs() / self.parameter_range;
        let clashing_pairs = query.find_clashing_pairs(&query.find_candidate_pairs()?, motion_fraction, control)?;
        for clashing in &clashing_pairs {
            self.record_intervals(segment.scene, clashing, parameters);
        }

        let max_distance = self.closest.map_or(f64::INFINITY, |closest| closest.distance);
        if max_distance > 0.0 {
            let overlap_starts = clashing_pairs
                .iter()
                .filter_map(|clashing| Some((clashing.intervals.overlap.intervals().first()?[0], clashing.pair)));
            let approach = match overlap_starts.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((parameter, pair)) => locate_overlap(segment, pair, parameter),
                None => find_closest_in_segment(segment, max_distance, control)?,
            };
            self.update_closest(
                approach.map(|approach| ClosestApproach { value: lerp(parameters, approach.value), ..approach }),
            );
        }
        Ok(())
    }

    /// Appends the intervals of `clashing`, merging any that continues the pair's last contact.
    fn record_intervals(&mut self, scene: &Scene, clashing: &ClashingPair, parameters: Interval) {
        let [a, b] = scene.instance_ids(clashing.pair);
        let proven = clashing.intervals.is_certain;
        let max_merge_distance = 2.0 * CONTACT_RESOLUTION * self.parameter_range;
        let contacts = self.contacts.entry(clashing.pair).or_default();
        for interval in clashing.intervals.clash.intervals() {
            let [from, to] = interval.map(|fraction| lerp(parameters, fraction));
            match contacts.last_mut().filter(|last| (from - last.to).abs() <= max_merge_distance) {
                Some(last) => {
                    last.to = to;
                    last.proven &= proven;
                }
                None => contacts.push(ContactInterval { a, b, from, to, proven }),
            }
            if interval[1] == 1.0 {
                self.ongoing_pairs.push(clashing.pair);
            }
        }
    }

    /// Keeps `approach` if it is strictly closer than the closest so far.
    pub fn update_closest(&mut self, approach: Option<ClosestApproach>) {
        self.closest = self.closest.into_iter().chain(approach).min_by(|a, b| a.distance.total_cmp(&b.distance));
    }

    /// Returns the contacts, sorted by pair and then in the direction of the motion.
    pub fn into_contacts(self) -> Vec<ContactInterval> {
        self.contacts.into_values().flatten().collect()
    }
}
