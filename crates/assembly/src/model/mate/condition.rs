//! The elementary measures between two frames, their gradients, and the conditions on them.
//!
//! With the reference frame `(p, x, y, z)`, the measured frame `(p', x', y', z')` and `d = p' − p`:
//!
//! | Measure | Value |
//! |---|---|
//! | `Parallelism` | the x and y components of the rotation vector of the shortest arc from `z` to `z'` |
//! | `Angle` | `atan2(‖z × z'‖, z · z')` |
//! | `AxialOffset` | `d · x`, `d · y` or `d · z` |
//! | `PointDistance` | `‖d‖` |
//! | `AxisDistance` | `‖d − (d · z) z‖` |

use std::f64::consts::PI;

use mateline_geom::so3::fast_atan2;
use mateline_geom::{Pose, Vector};

use crate::model::mate::operand::Extent;
use crate::tolerances::MIN_DIRECTION_NORM;

/// A frame as an origin and three axes. A reflected frame is left-handed.
#[derive(Clone, Copy, Debug)]
pub struct OrthonormalFrame {
    pub origin: Vector,
    pub axes: [Vector; 3],
}

impl OrthonormalFrame {
    #[inline]
    pub fn new(pose: &Pose) -> Self {
        let matrix = pose.rotation.to_rotation_matrix().into_inner();
        Self { origin: pose.translation.vector, axes: [0, 1, 2].map(|axis| matrix.column(axis).into()) }
    }

    /// Returns the reflection of `vector` in this frame's xy plane.
    pub fn reflect_vector(&self, vector: &Vector) -> Vector {
        vector - self.axes[2] * (2.0 * vector.dot(&self.axes[2]))
    }

    /// Returns the reflection of `point` in this frame's xy plane.
    pub fn reflect_point(&self, point: &Vector) -> Vector {
        self.origin + self.reflect_vector(&(point - self.origin))
    }

    /// Returns the reflection of `frame` in this frame's xy plane.
    pub fn reflect_frame(&self, frame: &Self) -> Self {
        Self { origin: self.reflect_point(&frame.origin), axes: frame.axes.map(|axis| self.reflect_vector(&axis)) }
    }
}

/// A function of a reference frame and a measured frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Two rows that vanish where the z axes point the same way. The gradients are exact there. Elsewhere they give a
    /// Newton step along the shortest arc, even from opposite directions.
    Parallelism,
    /// [`Self::Parallelism`] to the nearer of `z'` and `−z'`.
    UnorientedParallelism,
    /// The angle between the z axes.
    Angle,
    /// The coordinate of the measured origin along the reference axis of this index.
    AxialOffset(usize),
    /// The distance between the origins.
    PointDistance,
    /// The distance of the measured origin from the reference z axis.
    AxisDistance,
}

/// One row of a [`Measure`].
#[derive(Clone, Copy, Debug)]
pub struct Measurement {
    pub value: f64,
    /// The gradient by a rotation of the measured frame if the measure is an angle, and by a translation otherwise.
    pub direction: Vector,
}

impl Measure {
    pub fn row_count(self) -> usize {
        if matches!(self, Self::Parallelism | Self::UnorientedParallelism) { 2 } else { 1 }
    }

    #[inline]
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Parallelism | Self::UnorientedParallelism | Self::Angle)
    }

    /// Passes each row to `emit`.
    #[inline]
    pub fn evaluate(
        self,
        reference: &OrthonormalFrame,
        measured: &OrthonormalFrame,
        mut emit: impl FnMut(Measurement),
    ) {
        let normalize =
            |vector: Vector, norm: f64| if norm > MIN_DIRECTION_NORM { vector / norm } else { reference.axes[0] };
        let z = &reference.axes[2];
        let measure_angle = |sign: f64| {
            let normal = z.cross(&measured.axes[2]) * sign;
            let cosine = z.dot(&measured.axes[2]) * sign;
            let sine = normal.norm();
            let value = if cosine < 0.0 && sine <= MIN_DIRECTION_NORM { PI } else { fast_atan2(sine, cosine) };
            Measurement { value, direction: normalize(normal, sine) }
        };
        let offset = measured.origin - reference.origin;
        match self {
            Self::Parallelism | Self::UnorientedParallelism => {
                let sign = if self == Self::Parallelism { 1.0 } else { 1_f64.copysign(z.dot(&measured.axes[2])) };
                let arc = measure_angle(sign);
                for &direction in &reference.axes[..2] {
                    emit(Measurement { value: arc.value * arc.direction.dot(&direction), direction });
                }
            }
            Self::Angle => emit(measure_angle(1.0)),
            Self::AxialOffset(axis) => {
                emit(Measurement { value: offset.dot(&reference.axes[axis]), direction: reference.axes[axis] });
            }
            Self::PointDistance | Self::AxisDistance => {
                let separation = if self == Self::AxisDistance { offset - z * offset.dot(z) } else { offset };
                let value = separation.norm();
                emit(Measurement { value, direction: normalize(separation, value) });
            }
        }
    }
}

/// The required value of a [`Measure`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TargetValue {
    /// The measure equals `constant + factor · v`, where `v` is the mate's value.
    Equal { constant: f64, factor: f64 },
    /// The measure lies between these bounds.
    Between([f64; 2]),
}

impl TargetValue {
    pub const ZERO: Self = Self::constant(0.0);

    /// Creates a target that does not depend on the mate's value.
    pub const fn constant(constant: f64) -> Self {
        Self::Equal { constant, factor: 0.0 }
    }

    /// Creates the target `constant + factor · extent` for a measure that cannot leave `[0, maximum]`. A bound at an
    /// end of that interval is omitted, because it is always satisfied and the measure has no gradient there.
    pub fn for_unsigned_measure(extent: Extent, maximum: f64, constant: f64, factor: f64) -> Self {
        match extent {
            Extent::Exactly(_) => Self::Equal { constant, factor },
            Extent::Between(bounds) => {
                let [first, second] = bounds.map(|bound| constant + factor * bound);
                let lower = first.min(second);
                let upper = first.max(second);
                Self::Between([
                    if lower > 0.0 { lower } else { f64::NEG_INFINITY },
                    if upper < maximum { upper } else { f64::INFINITY },
                ])
            }
        }
    }
}

/// An equation or an inequality on a [`Measure`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub measure: Measure,
    pub target: TargetValue,
}

impl Condition {
    /// Creates the equation `measure = constant`.
    pub const fn equal(measure: Measure, constant: f64) -> Self {
        Self { measure, target: TargetValue::constant(constant) }
    }

    /// Returns whether the target changes with the mate's value.
    pub fn depends_on_mate_value(&self) -> bool {
        matches!(self.target, TargetValue::Equal { factor, .. } if factor != 0.0)
    }
}
