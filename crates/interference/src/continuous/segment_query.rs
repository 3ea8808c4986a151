//! Clash queries on the pairs of one motion segment.

use mateline_base::Control;

use super::bezier::{PoseCurve, SAMPLE_COUNT};
use super::bisection::{ClashIntervals, ContinuousCollisionQuery};
use super::segment::MotionSegment;
use crate::error::InterferenceError;
use crate::options::DistanceThresholds;
use crate::part::collision_mesh::InsetLevel;
use crate::part::inset_mesh::InsetPair;
use crate::scene::ObjectPair;
use crate::tolerances::STOP_MARGIN_FACTOR;

/// A pair that clashes somewhere in a segment.
pub(super) struct ClashingPair {
    pub pair: ObjectPair,
    pub intervals: ClashIntervals,
}

/// The start of a clash.
#[derive(Clone, Copy)]
pub(super) struct FirstContact {
    pub pair: ObjectPair,
    /// The segment's curve parameter: the time of impact.
    pub parameter: f64,
}

#[derive(Clone, Copy)]
pub(super) struct SegmentQuery<'a> {
    pub segment: &'a MotionSegment<'a>,
    pub thresholds: DistanceThresholds,
}

impl SegmentQuery<'_> {
    /// Returns the pairs in relative motion that may clash in the segment.
    pub fn find_candidate_pairs(self) -> Result<Vec<ObjectPair>, InterferenceError> {
        Ok(self.segment.find_moving_pairs(self.thresholds.max_clash_distance())?)
    }

    /// Returns whether `pair` clashes at a sample.
    pub fn clashes_at(self, pair: ObjectPair, sample_index: usize) -> bool {
        self.test_sample(pair, sample_index, 0.0)
    }

    /// Returns whether `pair` clashes at a sample, or is within the stop margin of clashing.
    pub fn is_within_stop_margin_at(self, pair: ObjectPair, sample_index: usize) -> bool {
        self.test_sample(pair, sample_index, STOP_MARGIN_FACTOR)
    }

    fn test_sample(self, pair: ObjectPair, sample_index: usize, safety_margin: f64) -> bool {
        let curve = PoseCurve::interpolate(&[self.segment.relative_pose(pair, sample_index); SAMPLE_COUNT]);
        let query = ContinuousCollisionQuery::new(&curve, 0.0, None);
        !query.find_clashes(self.segment.scene.part_pair(pair), &self.thresholds, safety_margin).clash.is_empty()
    }

    /// Returns whether one test without bisection proves that `pair` stays outside the stop margin in the segment.
    pub fn is_conservatively_separated(self, pair: ObjectPair) -> bool {
        if self.thresholds.clearance.is_some() {
            return false;
        }
        let curve = self.segment.relative_curve(pair);
        let is_separated = |insets: InsetPair| {
            insets.trees(&curve.hull).is_separated(insets.contact_margin() + STOP_MARGIN_FACTOR * insets.uncertainty())
                && insets.size_of_enterable_mesh(&curve.hull).is_none()
                && insets.find_contained_point(&curve.start()).is_none()
        };
        let mut mesh_pairs = self.segment.scene.part_pair(pair).clash_mesh_pairs();
        mesh_pairs.all(|meshes| meshes.insets(InsetLevel::WithChordTolerance).any(is_separated))
    }

    /// Returns those of `pairs` that clash, tested in parallel. The segment is `motion_fraction` of the whole motion.
    pub fn find_clashing_pairs(
        self,
        pairs: &[ObjectPair],
        motion_fraction: f64,
        control: &Control,
    ) -> Result<Vec<ClashingPair>, InterferenceError> {
        let cancel = control.cancel;
        let test_pair = |(): &mut (), index: usize| {
            let pair = pairs[index];
            let curve = self.segment.relative_curve(pair);
            let query = ContinuousCollisionQuery::new(&curve, motion_fraction, cancel);
            let intervals = query.find_clashes(self.segment.scene.part_pair(pair), &self.thresholds, 0.0);
            (!intervals.clash.is_empty()).then_some(ClashingPair { pair, intervals })
        };
        Ok(control.without_progress().parallel_map(pairs.len(), || (), test_pair)?.into_iter().flatten().collect())
    }

    /// Returns the earliest clash among `pairs` that does not already exist at the start of the segment.
    pub fn find_first_contact(
        self,
        pairs: &[ObjectPair],
        motion_fraction: f64,
        control: &Control,
    ) -> Result<Option<FirstContact>, InterferenceError> {
        let first_new_contact = |ClashingPair { pair, intervals }| {
            let intervals = intervals.clash.intervals();
            let clashes_initially = intervals[0][0] == 0.0 && self.clashes_at(pair, 0);
            let &[parameter, _] = intervals.get(usize::from(clashes_initially))?;
            Some(FirstContact { pair, parameter })
        };
        let contacts =
            self.find_clashing_pairs(pairs, motion_fraction, control)?.into_iter().filter_map(first_new_contact);
        Ok(contacts.min_by(|a, b| a.parameter.total_cmp(&b.parameter)))
    }
}
