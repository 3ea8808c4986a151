//! The discrete check of one configuration: broad phase, then narrow phase.
//!
//! The check is incremental in two ways. Pairs of objects that are unchanged since the last check keep their results,
//! and the narrow phase is memoised on the two parts and their relative pose, which a pattern of bolts has in common.

use std::collections::hash_map::Entry;

use mateline_assembly::{Assembly, InstanceId};
use mateline_base::Control;
use mateline_geom::Pose;
use rustc_hash::FxHashMap;

use crate::broad_phase::{BroadPhase, MotionGroup};
use crate::error::InterferenceError;
use crate::narrow_phase::classify::PairQuery;
use crate::options::{DistanceThresholds, Options};
use crate::pair::{Pair, PairResult};
use crate::progress::with_progress_range;
use crate::scene::{ObjectPair, Scene, SceneBuilder};
use crate::tolerances::RELATIVE_POSE_QUANTUM;

/// The fraction of a check's progress that is assigned to preparing the parts.
const PREPARATION_PROGRESS: f64 = 0.5;
/// The maximum number of memoised results for each object. Above it the memo is cleared.
const MAX_MEMO_ENTRIES_PER_OBJECT: usize = 16;

/// The input of a narrow-phase query, up to rounding.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct QueryKey {
    part_slots: [u32; 2],
    /// The quaternion and the translation of the relative pose, in multiples of [`RELATIVE_POSE_QUANTUM`].
    quantized_pose: [u64; 7],
}

impl QueryKey {
    fn new(scene: &Scene, pair: ObjectPair, a_from_b: &Pose) -> Self {
        let parts = scene.part_pair(pair);
        let translation = a_from_b.translation.vector / parts.a.diagonal.max(parts.b.diagonal);
        let rotation = a_from_b.rotation;
        let mut quanta = [rotation.w, rotation.i, rotation.j, rotation.k, translation.x, translation.y, translation.z]
            .map(|value| (value / RELATIVE_POSE_QUANTUM).round());
        // The quaternions q and −q are the same rotation.
        let sign = quanta.iter().find(|&&value| value != 0.0).map_or(1.0, |value| value.signum());
        for value in &mut quanta[..4] {
            *value *= sign;
        }
        Self {
            part_slots: pair.map(|index| scene.objects[index].part.index() as u32),
            // Adding 0 normalises −0. The rotation moves the significant bits to where the hash function mixes best.
            quantized_pose: quanta.map(|value| (value + 0.0).to_bits().rotate_left(32)),
        }
    }
}

type ResultMemo = FxHashMap<QueryKey, Option<PairResult>>;

/// A distinct narrow-phase query of one check.
struct Job<'a> {
    /// The first pair that has `key`.
    pair: ObjectPair,
    a_from_b: Pose,
    key: QueryKey,
    memoised: Option<&'a Option<PairResult>>,
}

/// The state that one discrete check leaves for the next.
#[derive(Clone, Default)]
pub(crate) struct DiscreteChecker {
    scene: Scene,
    pairs: Vec<Pair>,
    /// The thresholds of the last check. `None` if its results cannot be reused.
    thresholds: Option<DistanceThresholds>,
    memo: ResultMemo,
    narrow_phase_pair_count: usize,
}

impl DiscreteChecker {
    /// Returns the result of the last check.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// Returns the number of narrow-phase queries that the last check ran.
    pub fn narrow_phase_pair_count(&self) -> usize {
        self.narrow_phase_pair_count
    }

    /// Makes the next check recompute every pair. It must be called when the options change.
    pub fn invalidate_results(&mut self) {
        self.thresholds = None;
    }

    /// Checks `assembly` at its current poses. On an error `self` is unchanged.
    pub fn check(
        &mut self,
        scene_builder: &mut SceneBuilder,
        assembly: &Assembly,
        options: &Options,
        control: &Control,
    ) -> Result<&[Pair], InterferenceError> {
        let build_scene = |control: &Control| scene_builder.build_scene(assembly, options, control);
        let scene = with_progress_range(control, [0.0, PREPARATION_PROGRESS], build_scene)?;
        let thresholds = DistanceThresholds::new(options, assembly.unit());
        let has_same_thresholds = self.thresholds == Some(thresholds);
        let is_memo_valid = has_same_thresholds && scene.retains_parts_of(&self.scene);
        let slot_count = assembly.instances().slot_count();

        let groups = if has_same_thresholds && scene.has_same_filter(&self.scene) {
            group_changed_objects(&self.scene, &scene, slot_count)
        } else {
            (0..scene.objects.len()).map(MotionGroup::moving_with).collect()
        };
        let candidates = find_candidate_pairs(&scene, &groups, &thresholds)?;
        let (jobs, job_indices) = deduplicate_queries(&scene, &candidates, is_memo_valid.then_some(&self.memo));
        let run_jobs = |control: &Control| run_narrow_phase(&scene, &jobs, options, thresholds, control);
        let results = with_progress_range(control, [PREPARATION_PROGRESS, 1.0], run_jobs)?;

        // Nothing below can fail.
        self.narrow_phase_pair_count = jobs.iter().filter(|job| job.memoised.is_none()).count();
        let keys: Vec<_> = jobs.into_iter().map(|job| job.key).collect();
        let object_indices = index_objects_by_slot(&scene, slot_count);
        let object_index = |id: InstanceId| object_indices.get(id.index()).copied().flatten();
        let is_unchanged = |id| object_index(id).is_some_and(|index| groups[index] == MotionGroup::STATIC);
        self.pairs.retain(|pair| is_unchanged(pair.a) && is_unchanged(pair.b));
        for (pair, job_index) in candidates.into_iter().zip(job_indices) {
            if let Some(result) = &results[job_index] {
                self.pairs.push(Pair::new(scene.instance_ids(pair), &scene.objects[pair[0]].pose, result));
            }
        }
        self.pairs.sort_by_key(|pair| [object_index(pair.a), object_index(pair.b)]);
        if !is_memo_valid || self.memo.len() > MAX_MEMO_ENTRIES_PER_OBJECT * scene.objects.len() {
            self.memo.clear();
        }
        self.memo.extend(keys.into_iter().zip(results));
        self.scene = scene;
        self.thresholds = Some(thresholds);
        Ok(&self.pairs)
    }
}

/// Returns, for each of the first `slot_count` instance slots, the index of its object in `scene`.
fn index_objects_by_slot(scene: &Scene, slot_count: usize) -> Vec<Option<usize>> {
    let mut object_indices = vec![None; slot_count];
    for (index, object) in scene.objects.iter().enumerate() {
        if let Some(entry) = object_indices.get_mut(object.id.index()) {
            *entry = Some(index);
        }
    }
    object_indices
}

/// Returns a group for each object of `scene`: static if the object is unchanged from `previous`, and otherwise its
/// own.
fn group_changed_objects(previous: &Scene, scene: &Scene, slot_count: usize) -> Vec<MotionGroup> {
    let previous_indices = index_objects_by_slot(previous, slot_count);
    let mut last_unchanged = None;
    let mut groups = Vec::with_capacity(scene.objects.len());
    for (index, object) in scene.objects.iter().enumerate() {
        // Another assembly may have the same instances in a different order, which would swap a and b in a pair.
        let unchanged = previous_indices[object.id.index()].filter(|&previous_index| {
            Some(previous_index) > last_unchanged
                && previous.objects[previous_index] == *object
                && std::ptr::eq(previous.part(previous_index), scene.part(index))
        });
        last_unchanged = unchanged.or(last_unchanged);
        groups.push(if unchanged.is_some() { MotionGroup::STATIC } else { MotionGroup::moving_with(index) });
    }
    groups
}

fn find_candidate_pairs(
    scene: &Scene,
    groups: &[MotionGroup],
    thresholds: &DistanceThresholds,
) -> Result<Vec<ObjectPair>, InterferenceError> {
    let world_aabb = |index: usize| scene.part(index).bounds.transformed_aabb(&(&scene.objects[index].pose).into());
    let boxes: Vec<_> = (0..scene.objects.len()).map(world_aabb).collect();
    let max_distance = thresholds.max_reported_distance().unwrap_or(0.0);
    Ok(BroadPhase::new(&boxes, groups).find_pairs(max_distance, |pair| scene.is_checked(pair))?)
}

/// Returns one job for each distinct key among `candidates`, and the index of each candidate's job.
fn deduplicate_queries<'a>(
    scene: &Scene,
    candidates: &[ObjectPair],
    memo: Option<&'a ResultMemo>,
) -> (Vec<Job<'a>>, Vec<usize>) {
    let mut jobs = Vec::new();
    let mut job_indices = Vec::with_capacity(candidates.len());
    let mut job_index_by_key = FxHashMap::default();
    for &pair in candidates {
        let a_from_b = scene.objects[pair[0]].pose.inv_mul(&scene.objects[pair[1]].pose);
        let key = QueryKey::new(scene, pair, &a_from_b);
        job_indices.push(match job_index_by_key.entry(key) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                jobs.push(Job { pair, a_from_b, key, memoised: memo.and_then(|memo| memo.get(&key)) });
                *entry.insert(jobs.len() - 1)
            }
        });
    }
    (jobs, job_indices)
}

/// Returns the result of each of `jobs`, computed in parallel.
fn run_narrow_phase(
    scene: &Scene,
    jobs: &[Job],
    options: &Options,
    thresholds: DistanceThresholds,
    control: &Control,
) -> Result<Vec<Option<PairResult>>, InterferenceError> {
    let cancel = control.cancel;
    let max_outside_fraction = options.threads.outside;
    let run_job = |(): &mut (), job_index: usize| {
        let job = &jobs[job_index];
        if let Some(result) = job.memoised {
            return Ok(result.clone());
        }
        let parts = scene.part_pair(job.pair);
        PairQuery { parts, pose: (&job.a_from_b).into(), thresholds, max_outside_fraction, cancel }.classify()
    };
    control.parallel_map(jobs.len(), || (), run_job)?.into_iter().collect()
}
