//! The input and the output of lowering a mate, and the conditions that several kinds share.

use std::f64::consts::FRAC_PI_2;

use mateline_geom::so3::shortest_arc_rotation;
use mateline_geom::{Pose, Vector};
use smallvec::SmallVec;

use crate::model::feature::Feature;
use crate::model::instance::InstanceId;
use crate::model::joint::motion::flip_frame;
use crate::model::mate::condition::{Condition, Measure, OrthonormalFrame, TargetValue};
use crate::model::mate::operand::Align;
use crate::model::validation_error::ValidationError;

pub type Conditions = SmallVec<Condition, 3>;

/// A mate as conditions between frames.
#[derive(Clone, Debug)]
pub struct LoweredMate {
    /// `instance_from_frame` of the reference frame and of the measured frame. A third frame is a mirror, in whose xy
    /// plane the reference frame is reflected.
    pub frames: SmallVec<(InstanceId, Pose), 2>,
    /// Only the last condition may depend on the mate's value.
    pub conditions: Conditions,
    /// The alignment that the conditions enforce, if they enforce one.
    pub align: Option<Align>,
}

/// A feature that has been looked up and validated.
#[derive(Clone, Copy, Debug)]
pub struct ResolvedEnd {
    pub instance: InstanceId,
    pub feature: Feature,
}

/// The resolved operands of a mate.
pub struct MateOperands<'a> {
    pub kind_name: &'static str,
    /// The ends a and b.
    pub ends: [ResolvedEnd; 2],
    /// The kind's `extra_ends`.
    pub extra_ends: SmallVec<ResolvedEnd, 1>,
    /// The kind's `second_features`.
    pub second_features: [Option<Feature>; 2],
    /// The mate's alignment. If it has none, `poses` selects the nearer one.
    pub align: Option<Align>,
    /// `world_from_instance` by instance slot.
    pub poses: &'a [Pose],
}

impl MateOperands<'_> {
    /// Returns the frames of a and b.
    pub fn to_pair(&self) -> FeaturePair<'_> {
        FeaturePair::new(self, self.ends)
    }

    /// Creates the error for `features` that the mate does not accept. `supported` describes those that it does.
    pub fn unsupported_error(&self, features: [&'static str; 2], supported: &'static str) -> ValidationError {
        ValidationError::UnsupportedFeaturePair { mate_kind: self.kind_name, features, supported }
    }
}

/// A feature without its radius. Of two features, the one that sorts first is the reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FeatureClass {
    Plane,
    Axis,
    Point,
}

/// A feature as a frame whose z is the feature's direction.
#[derive(Clone, Copy, Debug)]
pub struct FeatureFrame {
    pub instance: InstanceId,
    pub class: FeatureClass,
    pub instance_from_frame: Pose,
    /// Zero except for a cylinder or a sphere.
    pub radius: f64,
    kind_name: &'static str,
}

impl FeatureFrame {
    pub fn new(ResolvedEnd { instance, feature }: ResolvedEnd) -> Self {
        let (class, origin, direction, radius) = match feature {
            Feature::Point(point) => (FeatureClass::Point, point, Vector::z_axis(), 0.0),
            Feature::Sphere { center, radius } => (FeatureClass::Point, center, Vector::z_axis(), radius),
            Feature::Axis(axis) => (FeatureClass::Axis, axis.origin, axis.direction, 0.0),
            Feature::Cylinder { axis, radius } => (FeatureClass::Axis, axis.origin, axis.direction, radius),
            Feature::Plane(plane) => (FeatureClass::Plane, plane.origin, plane.direction, 0.0),
        };
        let instance_from_frame = Pose::from_parts(origin.into(), shortest_arc_rotation(&Vector::z(), &direction));
        Self { instance, class, instance_from_frame, radius, kind_name: feature.kind_name() }
    }
}

/// The two features of a mate, sorted by [`FeatureClass`].
pub struct FeaturePair<'a> {
    operands: &'a MateOperands<'a>,
    pub reference: FeatureFrame,
    pub measured: FeatureFrame,
    /// The plane in which the reference is reflected.
    pub mirror: Option<FeatureFrame>,
}

impl<'a> FeaturePair<'a> {
    pub fn new(operands: &'a MateOperands<'a>, ends: [ResolvedEnd; 2]) -> Self {
        let [a, b] = ends.map(FeatureFrame::new);
        let [reference, measured] = if b.class < a.class { [b, a] } else { [a, b] };
        Self { operands, reference, measured, mirror: None }
    }

    /// Fails unless `is_supported`. `supported` describes the features that the mate accepts.
    pub fn require(&self, is_supported: bool, supported: &'static str) -> Result<(), ValidationError> {
        let features = [self.reference.kind_name, self.measured.kind_name];
        if is_supported { Ok(()) } else { Err(self.operands.unsupported_error(features, supported)) }
    }

    /// Fails if a feature has no direction.
    pub fn require_directions(&self) -> Result<(), ValidationError> {
        self.require(self.measured.class != FeatureClass::Point, "any two of axis and plane")
    }

    /// Returns whether the features are two axes or two planes.
    pub fn has_like_directions(&self) -> bool {
        self.reference.class == self.measured.class && self.measured.class != FeatureClass::Point
    }

    /// Returns the reference frame, reflected in the mirror if there is one, and the measured frame, in the world.
    pub fn compute_world_frames(&self) -> [OrthonormalFrame; 2] {
        let to_world = |feature: &FeatureFrame| {
            OrthonormalFrame::new(&(self.operands.poses[feature.instance.index()] * feature.instance_from_frame))
        };
        let mut reference = to_world(&self.reference);
        if let Some(mirror) = &self.mirror {
            reference = to_world(mirror).reflect_frame(&reference);
        }
        [reference, to_world(&self.measured)]
    }

    /// Returns the mate's alignment, or else the one that is nearer at the current poses.
    pub fn select_alignment(&self) -> Align {
        self.operands.align.unwrap_or_else(|| {
            let [reference, measured] = self.compute_world_frames();
            if reference.axes[2].dot(&measured.axes[2]) >= 0.0 { Align::Same } else { Align::Opposed }
        })
    }

    /// Returns the alignment of two axes or two planes. Other pairs have none when they are parallel.
    pub fn select_parallel_alignment(&self) -> Option<Align> {
        self.has_like_directions().then(|| self.select_alignment())
    }

    /// Returns the condition that the features are parallel: `parallelism = 0` for like directions, and a right angle
    /// between an axis and a plane's normal. A point needs none.
    pub fn build_parallel_condition(&self, parallelism: Measure) -> Option<Condition> {
        match self.measured.class {
            FeatureClass::Point => None,
            _ if self.has_like_directions() => Some(Condition::equal(parallelism, 0.0)),
            _ => Some(Condition::equal(Measure::Angle, FRAC_PI_2)),
        }
    }

    /// Returns the measure of the distance from the reference feature to the measured origin. It is signed for a plane.
    pub fn distance_measure(&self) -> Measure {
        match self.reference.class {
            FeatureClass::Plane => Measure::AxialOffset(2),
            FeatureClass::Axis => Measure::AxisDistance,
            FeatureClass::Point => Measure::PointDistance,
        }
    }

    /// Returns the conditions that the features are parallel and `distance` apart.
    ///
    /// An unsigned distance has no gradient at zero, so there its components vanish instead.
    pub fn build_offset_conditions(&self, parallelism: Measure, distance: TargetValue) -> Conditions {
        let mut conditions = Conditions::from_iter(self.build_parallel_condition(parallelism));
        let build_zero_offset = |axis| Condition::equal(Measure::AxialOffset(axis), 0.0);
        match self.reference.class {
            FeatureClass::Axis if distance == TargetValue::ZERO => conditions.extend((0..2).map(build_zero_offset)),
            FeatureClass::Point if distance == TargetValue::ZERO => conditions.extend((0..3).map(build_zero_offset)),
            _ => conditions.push(Condition { measure: self.distance_measure(), target: distance }),
        }
        conditions
    }

    /// Lowers the mate that makes the features parallel, aligned, and `distance` apart.
    pub fn lower_offset(&self, distance: TargetValue) -> LoweredMate {
        self.lower(self.build_offset_conditions(Measure::Parallelism, distance), self.select_parallel_alignment())
    }

    /// Lowers the mate to `conditions`. If `align` is opposed, the measured frame is flipped.
    pub fn lower(&self, conditions: impl IntoIterator<Item = Condition>, align: Option<Align>) -> LoweredMate {
        let features = [self.reference, self.measured].into_iter().chain(self.mirror);
        let mut frames: SmallVec<_, 2> =
            features.map(|feature| (feature.instance, feature.instance_from_frame)).collect();
        if align == Some(Align::Opposed) {
            flip_frame(&mut frames[1].1);
        }
        LoweredMate { frames, conditions: conditions.into_iter().collect(), align }
    }
}
