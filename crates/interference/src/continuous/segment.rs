//! A segment of a motion: the pose of every object at equally spaced samples.

use mateline_assembly::Assembly;
use mateline_base::ValueError;
use mateline_geom::{Aabb, Pose};

use super::bezier::{
    LAST_SAMPLE, PoseCurve, PoseSamples, SAMPLE_COUNT, estimate_interpolation_error, fit_control_points,
    sample_screw_motion, subdivide,
};
use crate::broad_phase::{BroadPhase, MotionGroup};
use crate::bvh::transform::AffineTransform;
use crate::scene::{ObjectPair, Scene};
use crate::tolerances::{MAX_SCREW_DEVIATION, MIN_RELATIVE_DISPLACEMENT};

/// How a pair's relative pose varies between the ends of a segment.
#[derive(Clone, Copy)]
enum Interpolation {
    /// The samples lie on the true path.
    Sampled,
    /// Only the ends are known, and each pair's relative motion is the screw motion between them.
    Screw,
}

/// The maximum interpolation error of a segment's objects.
#[derive(Default)]
pub(super) struct InterpolationError {
    /// As a length.
    pub absolute: f64,
    /// As a multiple of each object's tolerance.
    pub relative: f64,
}

pub(super) struct MotionSegment<'a> {
    pub scene: &'a Scene,
    /// The motion group of each object.
    pub groups: Vec<MotionGroup>,
    /// The world pose of each object at the start.
    start_poses: Vec<Pose>,
    /// The indices of the objects that move, which are usually few, in ascending order.
    moving_objects: Vec<usize>,
    /// The world poses of each of `moving_objects`.
    moving_samples: Vec<PoseSamples>,
    interpolation: Interpolation,
}

impl<'a> MotionSegment<'a> {
    /// Returns the segment through `samples`, each of which has the world poses by instance slot.
    pub fn from_samples(scene: &'a Scene, samples: [&[Pose]; SAMPLE_COUNT]) -> Self {
        let moves = |slot: usize| samples[1..].iter().any(|poses| poses[slot] != samples[0][slot]);
        let sample_slot = |slot| moves(slot).then(|| samples.map(|poses| poses[slot]));
        Self::new(scene, samples[0], Interpolation::Sampled, sample_slot)
    }

    /// Returns the segment in which `assembly` stays at its current poses.
    pub fn stationary(scene: &'a Scene, assembly: &Assembly) -> Self {
        Self::new(scene, assembly.poses(), Interpolation::Sampled, |_| None)
    }

    /// Returns the segment of screw motions from `start` to `end`, which are world poses by instance slot.
    pub fn from_endpoints(scene: &'a Scene, start: &[Pose], end: &[Pose]) -> Self {
        let sample_slot =
            |slot: usize| (start[slot] != end[slot]).then(|| sample_screw_motion(&start[slot], &end[slot]));
        Self::new(scene, start, Interpolation::Screw, sample_slot)
    }

    /// `sample_slot` returns the samples of the instance in a slot, or `None` if that instance does not move.
    fn new(
        scene: &'a Scene,
        start: &[Pose],
        interpolation: Interpolation,
        sample_slot: impl Fn(usize) -> Option<PoseSamples>,
    ) -> Self {
        let slots = scene.objects.iter().map(|object| object.id.index());
        let mut segment = Self {
            scene,
            groups: vec![MotionGroup::STATIC; scene.objects.len()],
            start_poses: slots.clone().map(|slot| start[slot]).collect(),
            moving_objects: Vec::new(),
            moving_samples: Vec::new(),
            interpolation,
        };
        let mut previous_representative = None;
        for (index, slot) in slots.enumerate() {
            let Some(samples) = sample_slot(slot) else { continue };
            segment.moving_objects.push(index);
            segment.moving_samples.push(samples);
            // Rigidly connected objects are usually consecutive, so only the previous group is tried.
            let representative =
                previous_representative.filter(|&other| !segment.has_relative_motion([other, index])).unwrap_or(index);
            segment.groups[index] = MotionGroup::moving_with(representative);
            previous_representative = Some(representative);
        }
        segment
    }

    /// Returns the estimated interpolation error. `tolerance` gives the acceptable error for an object's index.
    pub fn interpolation_error(&self, tolerance: impl Fn(usize) -> f64) -> InterpolationError {
        let mut max_error = InterpolationError::default();
        for (&index, samples) in self.moving_objects.iter().zip(&self.moving_samples) {
            let error = self.scene.part(index).bounds.max_transformed_norm(&estimate_interpolation_error(samples));
            max_error.absolute = error.max(max_error.absolute);
            max_error.relative = (error / tolerance(index)).max(max_error.relative);
        }
        max_error
    }

    /// Returns an upper bound on the distance between the start and the end position of any point.
    pub fn max_displacement(&self) -> f64 {
        let displacement = |(&index, samples): (&usize, &PoseSamples)| {
            self.scene.part(index).bounds.max_displacement(&(&samples[0]).into(), &(&samples[LAST_SAMPLE]).into())
        };
        self.moving_objects.iter().zip(&self.moving_samples).map(displacement).fold(0.0, f64::max)
    }

    /// Returns the world poses of an object, or `None` if the object does not move.
    fn samples(&self, object_index: usize) -> Option<&PoseSamples> {
        self.moving_objects.binary_search(&object_index).ok().map(|index| &self.moving_samples[index])
    }

    pub fn world_pose(&self, object_index: usize, sample_index: usize) -> &Pose {
        self.samples(object_index).map_or(&self.start_poses[object_index], |samples| &samples[sample_index])
    }

    /// Returns the interpolated world pose of an object at the curve `parameter`.
    pub fn interpolate_world_pose(&self, object_index: usize, parameter: f64) -> AffineTransform {
        match self.samples(object_index) {
            Some(samples) => subdivide(&fit_control_points(samples), parameter)[1][0],
            None => (&self.start_poses[object_index]).into(),
        }
    }

    /// Returns `a_from_b` at a sample.
    pub fn relative_pose(&self, [a, b]: ObjectPair, sample_index: usize) -> Pose {
        self.world_pose(a, sample_index).inv_mul(self.world_pose(b, sample_index))
    }

    pub fn relative_curve(&self, pair: ObjectPair) -> PoseCurve {
        PoseCurve::interpolate(&match self.interpolation {
            Interpolation::Sampled => std::array::from_fn(|sample_index| self.relative_pose(pair, sample_index)),
            Interpolation::Screw => {
                sample_screw_motion(&self.relative_pose(pair, 0), &self.relative_pose(pair, LAST_SAMPLE))
            }
        })
    }

    pub fn has_relative_motion(&self, pair: ObjectPair) -> bool {
        let parts = self.scene.part_pair(pair);
        let start = AffineTransform::from(&self.relative_pose(pair, 0));
        (1..SAMPLE_COUNT).rev().any(|sample_index| {
            let displacement =
                parts.b.bounds.max_displacement(&start, &(&self.relative_pose(pair, sample_index)).into());
            displacement > MIN_RELATIVE_DISPLACEMENT * parts.uncertainty()
        })
    }

    /// Returns the world AABB of the volume that each object sweeps.
    pub fn swept_boxes(&self) -> Vec<Aabb> {
        (0..self.start_poses.len()).map(|index| self.swept_box(index)).collect()
    }

    #[inline]
    fn swept_box(&self, object_index: usize) -> Aabb {
        let part = self.scene.part(object_index);
        let Some(samples) = self.samples(object_index) else {
            return part.bounds.transformed_aabb(&(&self.start_poses[object_index]).into()).expanded(part.uncertainty);
        };
        let control_points = fit_control_points(samples);
        let mut hull_bounds = Aabb::EMPTY;
        for transform in &control_points {
            hull_bounds = hull_bounds.union(&part.bounds.transformed_aabb(transform));
        }
        let deviation = match self.interpolation {
            Interpolation::Sampled => 0.0,
            Interpolation::Screw => {
                MAX_SCREW_DEVIATION * part.bounds.max_displacement(&control_points[0], &control_points[LAST_SAMPLE])
            }
        };
        hull_bounds.expanded(deviation).expanded(part.uncertainty)
    }

    /// The broad phase: returns the checked pairs in relative motion whose swept boxes are within `max_distance`.
    pub fn find_moving_pairs(&self, max_distance: f64) -> Result<Vec<ObjectPair>, ValueError> {
        BroadPhase::new(&self.swept_boxes(), &self.groups)
            .find_pairs(max_distance, |pair| self.scene.is_checked(pair) && self.has_relative_motion(pair))
    }
}
