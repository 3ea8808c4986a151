//! Continuous collision detection for one pair along one curve, by bisection.
//!
//! An interval is discarded only if the separating axis test proves the meshes separated throughout its control hull,
//! so no contact is missed. An interval is accepted if its ends are in contact and it is too short, or the penetration
//! too deep, for the meshes to separate in between. Any other interval is halved.

use mateline_base::Cancel;

use super::bezier::PoseCurve;
use super::interval_set::{Interval, IntervalSet};
use crate::bvh::transform::RelativePose;
use crate::options::DistanceThresholds;
use crate::part::collision_mesh::{InsetLevel, MeshPair};
use crate::part::inset_mesh::InsetPair;
use crate::part::prepared::PartPair;
use crate::tolerances::{
    CONTACT_RESOLUTION, MAX_CONTAINMENT_STEP, MAX_STATIONARY_DISPLACEMENT, MAX_UNPROVEN_INTERVALS,
    MIN_BISECTION_INTERVAL, MIN_GAP_INTERVAL,
};

/// The intervals of a curve in which a pair clashes.
pub(super) struct ClashIntervals {
    /// Where the pair overlaps by more than its thread zones and chord tolerances allow.
    pub overlap: IntervalSet,
    /// Where the pair overlaps or violates the clearance.
    pub clash: IntervalSet,
    /// False if some interval is included only because it could not be proven clear.
    pub is_certain: bool,
}

/// The condition under which two meshes are in contact.
#[derive(Clone, Copy)]
struct ContactCriterion {
    level: InsetLevel,
    /// The distance below which the inset meshes are in contact.
    distance: f64,
    /// An addition to `distance`, as a fraction of the pair's uncertainty.
    safety_margin: f64,
}

/// An interval on the bisection stack.
struct PendingInterval {
    /// The curve restricted to `interval`.
    curve: PoseCurve,
    interval: Interval,
    /// The penetration margin at each end, or `None` where the surfaces are separated.
    penetrations: [Option<f64>; 2],
}

pub(super) struct ContinuousCollisionQuery<'a> {
    curve: &'a PoseCurve,
    /// The curve's length as a fraction of the whole motion. With 0, only the start of the curve is tested.
    motion_fraction: f64,
    cancel: Option<&'a Cancel>,
    is_certain: bool,
}

impl<'a> ContinuousCollisionQuery<'a> {
    pub fn new(curve: &'a PoseCurve, motion_fraction: f64, cancel: Option<&'a Cancel>) -> Self {
        Self { curve, motion_fraction, cancel, is_certain: true }
    }

    /// Returns where `parts` clash, or come within `safety_margin` times their uncertainty of clashing.
    pub fn find_clashes(
        mut self,
        parts: PartPair,
        thresholds: &DistanceThresholds,
        safety_margin: f64,
    ) -> ClashIntervals {
        let overlapping = ContactCriterion { level: InsetLevel::WithChordTolerance, distance: 0.0, safety_margin };
        let overlap = self.find_mesh_contacts(parts.clash_mesh_pairs(), overlapping);
        let Some(clearance) = thresholds.clearance else {
            return ClashIntervals { clash: overlap.clone(), overlap, is_certain: self.is_certain };
        };
        let level = InsetLevel::RoundingOnly;
        let below_clearance = ContactCriterion { level, distance: clearance, safety_margin };
        let mut violations = self.find_mesh_contacts(parts.mesh_pairs(), below_clearance);
        if !violations.is_empty() {
            // Thread engagement, faceting and reported touches have their own kinds, which are not clashes.
            let distance = thresholds.touch.map_or(0.0, |touch| touch + 2.0 * parts.uncertainty());
            let touching = ContactCriterion { level, distance, safety_margin: 0.0 };
            violations = violations.difference(&self.find_mesh_contacts(parts.mesh_pairs(), touching));
        }
        ClashIntervals { clash: overlap.union(&violations), overlap, is_certain: self.is_certain }
    }

    /// Returns where any of `mesh_pairs` is in contact. A mesh pair is in contact where all of its inset pairs are.
    fn find_mesh_contacts<'b>(
        &mut self,
        mesh_pairs: impl Iterator<Item = MeshPair<'b>>,
        criterion: ContactCriterion,
    ) -> IntervalSet {
        let mut union = IntervalSet::default();
        for meshes in mesh_pairs {
            let mut intersection = IntervalSet::full();
            for insets in meshes.insets(criterion.level) {
                if intersection.is_empty() {
                    break;
                }
                let margin =
                    criterion.distance + insets.contact_margin() + criterion.safety_margin * insets.uncertainty();
                intersection = intersection.intersection(&self.find_inset_contacts(insets, margin));
            }
            union = union.union(&intersection);
        }
        union
    }

    /// Returns where the surfaces of `insets` are within `margin`, or one mesh contains the other.
    fn find_inset_contacts(&mut self, insets: InsetPair, margin: f64) -> IntervalSet {
        let mut contacts = IntervalSet::default();
        if self.motion_fraction == 0.0 {
            let pose = self.curve.start();
            if !insets.trees(&pose).is_separated(margin) || insets.find_contained_point(&pose).is_some() {
                contacts.push([0.0, 1.0]);
            }
        } else if insets.trees(&self.curve.hull).is_separated(margin) {
            self.push_containment(insets, self.curve, [0.0, 1.0], &mut contacts);
        } else {
            self.bisect(insets, margin, &mut contacts);
        }
        contacts
    }

    /// Appends the contacts of a curve whose whole control hull is not separated.
    fn bisect(&mut self, insets: InsetPair, margin: f64, contacts: &mut IntervalSet) {
        let is_separated = |curve: &PoseCurve| insets.trees(&curve.hull).is_separated(margin);
        let penetration_at = |pose: RelativePose| insets.trees(&pose).penetration_margin(margin);
        let penetrations = [self.curve.start(), self.curve.end()].map(penetration_at);
        let mut stack = vec![PendingInterval { curve: *self.curve, interval: [0.0, 1.0], penetrations }];
        let mut unproven_count = 0;
        while let Some(PendingInterval { curve, interval: [start, end], penetrations }) = stack.pop()
            && !self.cancel.is_some_and(Cancel::is_cancelled)
        {
            let ends_are_clear = penetrations.iter().all(Option::is_none);
            let is_over_budget = ends_are_clear && unproven_count >= MAX_UNPROVEN_INTERVALS;
            // The caller has already tested the whole curve.
            if ends_are_clear && !is_over_budget && end - start < 1.0 && is_separated(&curve) {
                self.push_containment(insets, &curve, [start, end], contacts);
                continue;
            }
            let length = (end - start) * self.motion_fraction;
            let displacement = curve.max_displacement(insets);
            let is_contact = match penetrations {
                [None, None] => {
                    length <= CONTACT_RESOLUTION && displacement <= MAX_STATIONARY_DISPLACEMENT * insets.uncertainty()
                }
                [Some(penetration), Some(_)] => length <= MIN_GAP_INTERVAL || penetration >= displacement,
                _ => length <= CONTACT_RESOLUTION,
            };
            if is_contact || is_over_budget || end - start <= MIN_BISECTION_INTERVAL {
                self.is_certain &= is_contact;
                contacts.push([start, end]);
                continue;
            }
            if ends_are_clear && length <= MIN_GAP_INTERVAL {
                unproven_count += 1;
            }
            let [first, second] = curve.subdivide(0.5);
            let middle = f64::midpoint(start, end);
            let [at_start, at_end] = penetrations;
            let at_middle = penetration_at(first.end());
            stack.push(PendingInterval { curve: second, interval: [middle, end], penetrations: [at_middle, at_end] });
            stack.push(PendingInterval {
                curve: first,
                interval: [start, middle],
                penetrations: [at_start, at_middle],
            });
        }
    }

    /// Appends where one mesh contains the other during `interval`, throughout which their surfaces are separated.
    ///
    /// Containment can then change only through a hole of an open mesh, so only such intervals are bisected.
    fn push_containment(&self, insets: InsetPair, curve: &PoseCurve, interval: Interval, contacts: &mut IntervalSet) {
        let is_contained = |pose: RelativePose| insets.find_contained_point(&pose).is_some();
        // The first interval is not on the stack, so that closed meshes cause no allocation.
        let mut first_interval = Some((*curve, interval));
        let mut stack = Vec::new();
        while let Some((curve, [start, end])) = first_interval.take().or_else(|| stack.pop()) {
            let is_contained_at_start = is_contained(curve.start());
            let length = (end - start) * self.motion_fraction;
            let may_change = |open_mesh_size: f64| {
                length > MIN_GAP_INTERVAL && curve.max_displacement(insets) > MAX_CONTAINMENT_STEP * open_mesh_size
                    || is_contained(curve.end()) != is_contained_at_start
            };
            if length > CONTACT_RESOLUTION && insets.size_of_enterable_mesh(&curve.hull).is_some_and(may_change) {
                let [first, second] = curve.subdivide(0.5);
                let middle = f64::midpoint(start, end);
                stack.extend([(second, [middle, end]), (first, [start, middle])]);
            } else if is_contained_at_start {
                contacts.push([start, end]);
            }
        }
    }
}
