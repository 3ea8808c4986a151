//! A drag that stops at the first contact: a step filter rejects each step of the drag solver that starts a clash.

use mateline_assembly::{Assembly, Goal, JointId, Stop};
use mateline_base::Control;
use mateline_geom::Pose;

use super::bezier::LAST_SAMPLE;
use super::report::ContactStopResult;
use super::segment::MotionSegment;
use super::segment_query::SegmentQuery;
use crate::error::InterferenceError;
use crate::options::{DistanceThresholds, Options};
use crate::scene::{ObjectPair, Scene, SceneBuilder};

/// The arguments of [`Assembly::drag_to`].
#[derive(Clone, Copy)]
pub(crate) struct DragRequest<'a> {
    pub goals: &'a [Goal],
    pub locked: &'a [JointId],
}

/// Which pairs are tested after the first rejected step.
#[derive(Clone, Copy, PartialEq)]
enum FilterMode {
    /// Converging on a contact takes dozens of shrinking steps. They are tested only against the blocking pair, and
    /// the other pairs are tested afterwards, over all of those steps as one.
    BlockingPairOnly,
    /// Every step is tested against every pair.
    AllPairs,
}

/// Drags `assembly` until the goals are met or a new clash would begin. On an error `assembly` is unchanged.
pub(crate) fn drag_until_contact(
    scene_builder: &mut SceneBuilder,
    options: &Options,
    assembly: &mut Assembly,
    request: DragRequest,
    control: &Control,
) -> Result<ContactStopResult, InterferenceError> {
    let initial_state = assembly.clone();
    let mut mode = FilterMode::BlockingPairOnly;
    loop {
        match run_filtered_drag(scene_builder, options, assembly, request, mode, control) {
            Ok(Some(result)) => return Ok(result),
            Ok(None) => {
                *assembly = initial_state.clone();
                mode = FilterMode::AllPairs;
            }
            Err(error) => {
                *assembly = initial_state;
                return Err(error);
            }
        }
    }
}

/// Returns `None` if the deferred test of [`FilterMode::BlockingPairOnly`] fails, so that the drag must be repeated.
fn run_filtered_drag(
    scene_builder: &mut SceneBuilder,
    options: &Options,
    assembly: &mut Assembly,
    request: DragRequest,
    mode: FilterMode,
    control: &Control,
) -> Result<Option<ContactStopResult>, InterferenceError> {
    assembly.solve(&control.without_progress())?;
    let scene = &scene_builder.build_scene(assembly, options, &control.without_progress())?;
    let thresholds = DistanceThresholds::new(options, assembly.unit());
    let mut filter = DragCollisionFilter {
        scene,
        thresholds,
        control,
        mode,
        accepted_poses: assembly.poses().to_vec(),
        blocking_pair: Ok(None),
        deferred: None,
    };
    let outcome =
        assembly.drag_to(request.goals, request.locked, control, Some(&mut |step| filter.accept_step(step.poses())))?;
    let blocking_pair = filter.blocking_pair?.filter(|_| outcome.stop == Some(Stop::Vetoed));
    if let Some(deferred) = filter.deferred {
        let segment = &MotionSegment::from_endpoints(scene, &deferred.start_poses, assembly.poses());
        let query = SegmentQuery { segment, thresholds };
        if segment.max_displacement() > deferred.max_displacement
            || find_blocking_pair(query, query.find_candidate_pairs()?, control)?.is_some()
        {
            return Ok(None);
        }
    }
    Ok(Some(ContactStopResult { outcome, contact: blocking_pair.map(|pair| scene.instance_ids(pair)) }))
}

/// The steps that have been tested only against the blocking pair.
struct DeferredInterval {
    /// The poses before the first rejected step.
    start_poses: Vec<Pose>,
    /// The displacement of the first rejected step. The deferred steps are treated as one only if they stay within it.
    max_displacement: f64,
}

/// The step filter of a drag.
struct DragCollisionFilter<'a> {
    scene: &'a Scene,
    thresholds: DistanceThresholds,
    control: &'a Control<'a>,
    mode: FilterMode,
    /// The poses after the last accepted step, by instance slot.
    accepted_poses: Vec<Pose>,
    /// The pair that blocked the last rejected step. After an error, every step is rejected.
    blocking_pair: Result<Option<ObjectPair>, InterferenceError>,
    deferred: Option<DeferredInterval>,
}

impl DragCollisionFilter<'_> {
    /// Returns whether the step from the last accepted poses to `poses` starts no clash.
    fn accept_step(&mut self, poses: &[Pose]) -> bool {
        let Ok(previous_blocking_pair) = self.blocking_pair else { return false };
        let segment = &MotionSegment::from_endpoints(self.scene, &self.accepted_poses, poses);
        let query = SegmentQuery { segment, thresholds: self.thresholds };
        if previous_blocking_pair.is_some_and(|pair| enters_stop_margin(query, pair)) {
            return false;
        }
        let candidates = match (self.mode, previous_blocking_pair) {
            (FilterMode::BlockingPairOnly, Some(pair)) => Ok(vec![pair]),
            _ => query.find_candidate_pairs(),
        };
        let blocking_pair = candidates.and_then(|candidates| find_blocking_pair(query, candidates, self.control));
        if let Ok(None) = blocking_pair {
            self.accepted_poses.copy_from_slice(poses);
            return true;
        }
        self.blocking_pair = blocking_pair;
        if self.mode == FilterMode::BlockingPairOnly && self.deferred.is_none() {
            let start_poses = self.accepted_poses.clone();
            self.deferred = Some(DeferredInterval { start_poses, max_displacement: segment.max_displacement() });
        }
        false
    }
}

/// Returns one of `candidates` that blocks the step in `query`. A pair that clashes before the step does not block it.
fn find_blocking_pair(
    query: SegmentQuery,
    mut candidates: Vec<ObjectPair>,
    control: &Control,
) -> Result<Option<ObjectPair>, InterferenceError> {
    candidates.retain(|&pair| !query.is_conservatively_separated(pair) && !query.clashes_at(pair, 0));
    match candidates.iter().find(|&&pair| enters_stop_margin(query, pair)) {
        Some(&pair) => Ok(Some(pair)),
        None => Ok(query.find_first_contact(&candidates, 1.0, control)?.map(|contact| contact.pair)),
    }
}

/// Returns whether `pair` is within the stop margin at the end of the step, and not at its start.
fn enters_stop_margin(query: SegmentQuery, pair: ObjectPair) -> bool {
    query.is_within_stop_margin_at(pair, LAST_SAMPLE) && !query.is_within_stop_margin_at(pair, 0)
}
