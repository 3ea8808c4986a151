//! The minimum distance between objects in relative motion, at a sample of a segment or over the whole segment.
//!
//! In the results of this module, [`ClosestApproach::value`] is the segment's curve parameter.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use mateline_base::Control;

use super::bezier::{PoseCurve, sample_parameter};
use super::interval_set::Interval;
use super::report::ClosestApproach;
use super::segment::MotionSegment;
use crate::broad_phase::BroadPhase;
use crate::bvh::proximity::ClosestPoints;
use crate::bvh::transform::RelativePose;
use crate::error::InterferenceError;
use crate::part::collision_mesh::{InsetLevel, MeshPair};
use crate::part::prepared::PartPair;
use crate::scene::ObjectPair;
use crate::tolerances::{DISTANCE_PRUNING_RATIO, GOLDEN_SECTION_ITERATIONS, MAX_DISTANCE_BISECTIONS};

/// The closest points of a pair at a curve parameter.
#[derive(Clone, Copy)]
struct DistanceSample {
    parameter: f64,
    closest: ClosestPoints,
}

impl DistanceSample {
    fn to_approach(self, segment: &MotionSegment, pair: ObjectPair) -> ClosestApproach {
        let [a, b] = segment.scene.instance_ids(pair);
        let world_from_a = segment.interpolate_world_pose(pair[0], self.parameter);
        let points = self.closest.points.map(|point| world_from_a.transform_point(&point));
        ClosestApproach { a, b, distance: self.closest.distance, value: self.parameter, points }
    }
}

/// Returns the approach, with distance 0, of a `pair` that overlaps at the curve `parameter`.
pub(super) fn locate_overlap(segment: &MotionSegment, pair: ObjectPair, parameter: f64) -> Option<ClosestApproach> {
    let pose = segment.relative_curve(pair).evaluate(parameter);
    let closest = find_overlap_points(segment.scene.part_pair(pair), &pose)?;
    Some(DistanceSample { parameter, closest }.to_approach(segment, pair))
}

/// Returns the closest surface points of overlapping `parts`, with the distance set to 0.
fn find_overlap_points(parts: PartPair, pose: &RelativePose) -> Option<ClosestPoints> {
    Some(ClosestPoints { distance: 0.0, ..parts.find_closest_points(pose, f64::INFINITY)? })
}

/// Returns the closest approach at a sample, among the pairs that are in relative motion in `segment`.
///
/// A bounded search is much faster, so the first pass is bounded by twice `previous_distance`.
pub(super) fn find_closest_at_sample(
    segment: &MotionSegment,
    sample_index: usize,
    previous_distance: f64,
    control: &Control,
) -> Result<Option<ClosestApproach>, InterferenceError> {
    let scene = segment.scene;
    let world_aabb = |index| scene.part(index).bounds.transformed_aabb(&segment.world_pose(index, sample_index).into());
    let boxes: Vec<_> = (0..scene.objects.len()).map(world_aabb).collect();
    let broad_phase = BroadPhase::new(&boxes, &segment.groups);
    let mut best = None;
    for max_distance in [2.0 * previous_distance, f64::INFINITY] {
        broad_phase.for_each_pair(max_distance, |pair, max_distance| {
            if !scene.is_checked(pair) || !segment.has_relative_motion(pair) || control.check_cancelled().is_err() {
                return ControlFlow::Continue(());
            }
            let pose = RelativePose::from(&segment.relative_pose(pair, sample_index));
            let Some(closest) = measure_solid_distance(scene.part_pair(pair), &pose, *max_distance) else {
                return ControlFlow::Continue(());
            };
            best = Some((pair, closest));
            *max_distance = closest.distance;
            if closest.distance > 0.0 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        if best.is_some() {
            break;
        }
    }
    control.check_cancelled()?;
    let parameter = sample_parameter(sample_index);
    Ok(best.map(|(pair, closest)| DistanceSample { parameter, closest }.to_approach(segment, pair)))
}

/// Returns the closest points within `max_distance`. The distance is 0 if one part contains the other.
fn measure_solid_distance(parts: PartPair, pose: &RelativePose, max_distance: f64) -> Option<ClosestPoints> {
    let is_contained = |meshes: MeshPair| {
        meshes.insets(InsetLevel::RoundingOnly).all(|insets| insets.find_contained_point(pose).is_some())
    };
    if parts.mesh_pairs().any(is_contained)
        && let Some(closest) = find_overlap_points(parts, pose)
    {
        return Some(closest);
    }
    parts.find_closest_points(pose, max_distance.max(parts.uncertainty()))
}

/// Returns the closest approach anywhere in `segment`, if its distance is below `max_distance`.
pub(super) fn find_closest_in_segment(
    segment: &MotionSegment,
    max_distance: f64,
    control: &Control,
) -> Result<Option<ClosestApproach>, InterferenceError> {
    let pairs = segment.find_moving_pairs(max_distance)?;
    let search_pair = |(): &mut (), index: usize| {
        let pair = pairs[index];
        let minimum = minimize_distance(segment.scene.part_pair(pair), &segment.relative_curve(pair), max_distance)?;
        Some(minimum.to_approach(segment, pair))
    };
    let approaches = control.without_progress().parallel_map(pairs.len(), || (), search_pair)?;
    Ok(approaches.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance)))
}

/// Minimises the distance of `parts` over `curve`, by breadth-first branch and bound and then a golden-section search.
fn minimize_distance(parts: PartPair, curve: &PoseCurve, max_distance: f64) -> Option<DistanceSample> {
    let can_prune = |curve: &PoseCurve, upper_bound: f64| {
        let margin = DISTANCE_PRUNING_RATIO * upper_bound;
        let is_separated = |meshes: MeshPair| meshes.primary_insets().trees(&curve.hull).is_separated(margin);
        upper_bound == 0.0 || upper_bound.is_finite() && parts.mesh_pairs().all(is_separated)
    };
    let mut best =
        parts.find_closest_points(&curve.end(), max_distance).map(|closest| DistanceSample { parameter: 1.0, closest });
    // The interval whose midpoint is `best`.
    let mut bracket = None;
    let mut queue = VecDeque::from([(*curve, [0.0, 1.0])]);
    let mut bisection_count = 0;
    while bisection_count < MAX_DISTANCE_BISECTIONS
        && let Some((subcurve, [start, end])) = queue.pop_front()
    {
        let upper_bound = best.map_or(max_distance, |best| best.closest.distance);
        if can_prune(&subcurve, upper_bound) {
            continue;
        }
        bisection_count += 1;
        let [first, second] = subcurve.subdivide(0.5);
        let middle = f64::midpoint(start, end);
        if let Some(closest) = parts.find_closest_points(&first.end(), upper_bound) {
            best = Some(DistanceSample { parameter: middle, closest });
            bracket = Some([start, end]);
        }
        queue.extend([(first, [start, middle]), (second, [middle, end])]);
    }
    match bracket {
        Some(bracket) => best.map(|best| refine_by_golden_section(parts, curve, best, bracket)),
        None => best,
    }
}

/// Returns the local minimum of the distance in the bracket [`lower`, `upper`], which must contain `best`.
fn refine_by_golden_section(
    parts: PartPair,
    curve: &PoseCurve,
    mut best: DistanceSample,
    [mut lower, mut upper]: Interval,
) -> DistanceSample {
    /// 2 − φ, for the golden ratio φ.
    const GOLDEN_SECTION: f64 = 0.381_966;
    for _ in 0..GOLDEN_SECTION_ITERATIONS {
        let current = best.parameter;
        let farther_end = if upper - current > current - lower { upper } else { lower };
        let parameter = current + GOLDEN_SECTION * (farther_end - current);
        let improvement = parts.find_closest_points(&curve.evaluate(parameter), best.closest.distance);
        match (improvement.is_some(), parameter > current) {
            (true, true) => lower = current,
            (true, false) => upper = current,
            (false, true) => upper = parameter,
            (false, false) => lower = parameter,
        }
        if let Some(closest) = improvement {
            best = DistanceSample { parameter, closest };
        }
    }
    best
}
