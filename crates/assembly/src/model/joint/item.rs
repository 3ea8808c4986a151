//! The data that all kinds of joint share.

use std::f64::consts::TAU;

use mateline_base::Id;
use mateline_geom::Pose;
use smallvec::SmallVec;

use crate::model::feature::Frame;
use crate::model::instance::InstanceId;
use crate::model::joint::kind::JointKind;
use crate::model::joint::motion::{Motion, flip_frame};
use crate::model::validation_error::{ValidationError, normalize_bounds, require};
use crate::model::value::{PerValue, Value, Values, unwrap_angle};

/// Identifies a joint of an assembly.
pub type JointId = Id<Joint>;

/// The constraint `world(a) · frame(a) · flip · motion = world(b) · frame(b)`. Its coordinates are part of the state:
/// see [`Assembly::values`](crate::Assembly::values).
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// Unique among the joints.
    pub name: Option<String>,
    /// An integer for the host's use.
    pub tag: u64,
    /// The motion and its parameters.
    pub kind: JointKind,
    /// The parent end, where the motion starts.
    pub a: JointEnd,
    /// The child end.
    pub b: JointEnd,
    /// Whether a rotation by π about x precedes the motion.
    pub flip: bool,
    /// The lower and upper limit of each free coordinate. A reversed pair is sorted.
    pub limits: PerValue<Option<[f64; 2]>>,
    /// The free coordinates that only a drive changes.
    pub driven: PerValue<bool>,
    /// Stored for URDF. The solver does not use it.
    pub dynamics: Dynamics,
    /// Whether the joint is excluded, with its relations.
    pub suppressed: bool,
}

/// A frame on an instance.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub struct JointEnd {
    pub instance: InstanceId,
    pub frame: Frame,
}

/// One coordinate of one joint: `crank.angle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub struct JointValue {
    pub joint: JointId,
    pub value: Value,
}

/// The dynamic properties of a URDF joint, always in SI units and radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dynamics {
    /// The maximum force or torque.
    pub effort: Option<f64>,
    /// The maximum speed.
    pub velocity: Option<f64>,
    /// The viscous damping coefficient.
    pub damping: Option<f64>,
    /// The Coulomb friction.
    pub friction: Option<f64>,
}

impl JointEnd {
    /// Creates the end at `instance_from_frame` on `instance`.
    pub fn new(instance: InstanceId, instance_from_frame: Pose) -> Self {
        Self { instance, frame: Frame::Pose(instance_from_frame) }
    }
}

impl Joint {
    /// Creates a joint without a name or limits.
    pub fn new(kind: JointKind, a: JointEnd, b: JointEnd) -> Self {
        Self {
            name: None,
            tag: 0,
            kind,
            a,
            b,
            flip: false,
            limits: PerValue::default(),
            driven: PerValue::default(),
            dynamics: Dynamics::default(),
            suppressed: false,
        }
    }

    /// Returns `number` clamped to the limits of the coordinate `value`.
    #[inline]
    pub fn clamp(&self, value: Value, number: f64) -> f64 {
        self.limits[value].map_or(number, |[lower, upper]| number.max(lower).min(upper))
    }

    /// Returns the instances of a and b.
    pub(crate) fn instances(&self) -> [InstanceId; 2] {
        [self.a.instance, self.b.instance]
    }

    /// Fails unless `value` is a free coordinate of this kind of joint.
    pub(crate) fn check_free(&self, value: Value) -> Result<(), ValidationError> {
        if self.kind.free_values().contains(&value) {
            Ok(())
        } else {
            Err(ValidationError::NoSuchFreeValue { joint_kind: self.kind.name(), value })
        }
    }

    /// Validates everything except the ends, and sorts the limits.
    pub(crate) fn normalize_parameters(&mut self) -> Result<(), ValidationError> {
        self.kind.definition().validate()?;
        for value in Value::ALL {
            if self.driven[value] || self.limits[value].is_some() {
                self.check_free(value)?;
            }
            self.limits[value] = self.limits[value].map(normalize_bounds).transpose()?;
        }
        let Dynamics { effort, velocity, damping, friction } = self.dynamics;
        let is_finite = [effort, velocity, damping, friction].into_iter().flatten().all(f64::is_finite);
        require(is_finite, "the effort, velocity, damping or friction is not finite")
    }

    /// Returns the motion between the resolved frames of a and b. `values` supplies the constants.
    pub(crate) fn build_motion(&self, [frame_a, frame_b]: [Pose; 2], values: &Values) -> Motion {
        let mut motion = Motion { before: frame_a, steps: SmallVec::new(), after: frame_b.inverse() };
        if self.flip {
            flip_frame(&mut motion.before);
        }
        let free_values = self.kind.free_values();
        for step in &self.kind.definition().build_steps() {
            if free_values.contains(&step.value) {
                motion.steps.push(*step);
            } else if values[step.value] != 0.0 {
                step.apply(&mut motion.before, values[step.value]);
            }
        }
        motion
    }

    /// Returns the initial value of a coordinate that was `measured` from the poses: in (−π, π] if the limits allow it.
    /// Only a screw measures further revolutions, and it keeps them if its limits require and allow that.
    pub(crate) fn select_initial_value(&self, value: Value, measured: f64) -> f64 {
        let principal = if value.is_angle() { unwrap_angle(measured, 0.0) } else { measured };
        let within_limits = [principal, measured].into_iter().find(|&number| self.clamp(value, number) == number);
        within_limits.unwrap_or_else(|| self.wrap_into_limits(value, principal))
    }

    /// Returns the angle equivalent to `number` within the limits of `value`, or else the nearest limit modulo 2π.
    /// A length is returned unchanged.
    pub(crate) fn wrap_into_limits(&self, value: Value, number: f64) -> f64 {
        match self.limits[value] {
            Some([lower, upper]) if value.is_angle() && !(lower..=upper).contains(&number) => {
                let above_lower = number + TAU * ((lower - number) / TAU).ceil();
                let below_upper = number + TAU * ((upper - number) / TAU).floor();
                if above_lower <= upper {
                    if number < lower { above_lower } else { below_upper }
                } else if above_lower - upper < lower - below_upper {
                    upper
                } else {
                    lower
                }
            }
            _ => number,
        }
    }
}
