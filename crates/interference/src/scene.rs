//! The input of a check: the instances that have collision geometry, with their poses and prepared parts.

use std::sync::Arc;

use mateline_assembly::{Assembly, InstanceId, PartId};
use mateline_base::Control;
use mateline_geom::Pose;
use mateline_mesh::RepairReport;
use rustc_hash::FxHashSet;

use crate::error::InterferenceError;
use crate::options::Options;
use crate::pair_filter::PairFilter;
use crate::part::prepared::{PartPair, PreparationSettings, PreparedPart};
use crate::tolerances::pose_uncertainty;

/// The indices of two objects of a scene, in ascending order.
pub(crate) type ObjectPair = [usize; 2];

/// The prepared parts by the slots of their ids. A part that no object uses is `None`.
type PreparedParts = Vec<Option<Arc<PreparedPart>>>;

/// An instance that has collision geometry.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct CollisionObject {
    pub id: InstanceId,
    pub part: PartId,
    /// `world_from_instance`.
    pub pose: Pose,
    is_selected: bool,
}

/// A snapshot of an assembly's collision objects.
#[derive(Clone, Default)]
pub(crate) struct Scene {
    /// In the order of the assembly's instances.
    pub objects: Vec<CollisionObject>,
    parts: PreparedParts,
    filter: PairFilter,
}

impl Scene {
    /// Returns the prepared part of the object at `object_index`.
    #[inline]
    pub fn part(&self, object_index: usize) -> &PreparedPart {
        self.parts[self.objects[object_index].part.index()].as_deref().expect("each object's part is prepared")
    }

    #[inline]
    pub fn part_pair(&self, [a, b]: ObjectPair) -> PartPair<'_> {
        PartPair { a: self.part(a), b: self.part(b) }
    }

    pub fn instance_ids(&self, pair: ObjectPair) -> [InstanceId; 2] {
        pair.map(|index| self.objects[index].id)
    }

    /// Returns whether the options include `pair` in the check.
    #[inline]
    pub fn is_checked(&self, pair: ObjectPair) -> bool {
        let [a, b] = pair.map(|index| &self.objects[index]);
        (a.is_selected || b.is_selected) && !self.filter.excludes([a.id, b.id])
    }

    /// Returns whether every part slot of `previous` has the identical prepared part in this scene.
    pub fn retains_parts_of(&self, previous: &Self) -> bool {
        let is_identical = |slots: (&Option<Arc<_>>, &Option<Arc<_>>)| match slots {
            (Some(current), Some(previous)) => Arc::ptr_eq(current, previous),
            (current, previous) => current.is_none() && previous.is_none(),
        };
        self.parts.len() >= previous.parts.len() && self.parts.iter().zip(&previous.parts).all(is_identical)
    }

    pub fn has_same_filter(&self, other: &Self) -> bool {
        self.filter == other.filter
    }
}

/// Builds scenes, and keeps the prepared parts of the last scene for the next one.
#[derive(Clone, Default)]
pub(crate) struct SceneBuilder {
    parts: PreparedParts,
    object_count: usize,
}

impl SceneBuilder {
    /// Returns the number of objects in the last scene.
    pub fn object_count(&self) -> usize {
        self.object_count
    }

    /// Returns the repair report of `part`, if the last scene used that part.
    pub fn repairs(&self, part: PartId) -> Option<RepairReport> {
        Some(self.parts.get(part.index())?.as_ref()?.repair_report)
    }

    /// Returns the scene of `assembly` at its current poses.
    pub fn build_scene(
        &mut self,
        assembly: &Assembly,
        options: &Options,
        control: &Control,
    ) -> Result<Scene, InterferenceError> {
        let mut objects = collect_objects(assembly, options)?;
        let max_coordinate = objects.iter().map(|object| object.pose.translation.vector.amax()).fold(0.0, f64::max);
        // The tolerance applies to a pair, so each part is inset by half of it.
        let min_uncertainty = pose_uncertainty(max_coordinate).max(options.tolerance.max(assembly.slack()) / 2.0);
        let settings = PreparationSettings { unit: assembly.unit(), thread_margins: options.threads, min_uncertainty };
        let parts = self.prepare_parts(assembly, &objects, &settings, control)?;
        objects.retain(|object| parts[object.part.index()].as_ref().is_some_and(|part| !part.meshes.is_empty()));
        self.parts.clone_from(&parts);
        self.object_count = objects.len();
        Ok(Scene { objects, parts, filter: PairFilter::new(assembly, options) })
    }

    /// Returns the prepared parts of `objects`. Those that are not cached are prepared in parallel.
    fn prepare_parts(
        &self,
        assembly: &Assembly,
        objects: &[CollisionObject],
        settings: &PreparationSettings,
        control: &Control,
    ) -> Result<PreparedParts, InterferenceError> {
        let mut used_ids = vec![None; assembly.parts().slot_count()];
        for object in objects {
            used_ids[object.part.index()] = Some(object.part);
        }
        let mut parts = vec![None; used_ids.len()];
        let mut uncached_ids = Vec::new();
        for id in used_ids.into_iter().flatten() {
            let cached = self.parts.get(id.index()).and_then(Option::as_ref);
            match cached.filter(|prepared| prepared.is_valid_for(&assembly.parts()[id], settings)) {
                Some(prepared) => parts[id.index()] = Some(prepared.clone()),
                None => uncached_ids.push(id),
            }
        }
        let cancel = control.cancel;
        let prepare = |(): &mut (), index: usize| {
            PreparedPart::new(assembly, uncached_ids[index], settings, &Control { cancel, ..Control::default() })
        };
        for (id, prepared) in uncached_ids.iter().zip(control.parallel_map(uncached_ids.len(), || (), prepare)?) {
            parts[id.index()] = Some(prepared?.into());
        }
        Ok(parts)
    }
}

/// Returns the leaf instances that can be in a checked pair. Fails if `options` names an unknown instance.
fn collect_objects(assembly: &Assembly, options: &Options) -> Result<Vec<CollisionObject>, InterferenceError> {
    for &id in options.chosen.iter().chain(options.ignored.as_flattened()) {
        assembly.instance(id)?;
    }
    let selection: FxHashSet<_> = options.chosen.iter().copied().collect();
    let mut objects = Vec::with_capacity(assembly.instances().len());
    for (id, part, &pose) in assembly.leaves() {
        let is_selected = selection.is_empty() || assembly.ancestry(id).any(|ancestor| selection.contains(&ancestor));
        if is_selected || !options.among_chosen {
            objects.push(CollisionObject { id, part, pose, is_selected });
        }
    }
    Ok(objects)
}
