//! The measures on points, lines and circles.

use std::f64::consts::PI;
use std::sync::Arc;

use mateline_solve::Real;

use super::on_curve::CurveMeasure;
use super::quantity::Quantity;
use crate::vector::{Axis, CurveVector, Vector2};

/// A scalar function of a list of arguments.
///
/// A point is two arguments, a line is two points, and a circle is a point and a radius. Below, `s` is the side (+1 or
/// −1), `u` and `v` are the vectors of the first and the second line, and `d(L, P)` is the distance from the line `L`
/// to the point `P`, positive on the left.
#[derive(Clone, Debug, PartialEq)]
pub enum Measure {
    /// Of a length: this multiple of the length.
    ScaledLength(f64),
    /// Of an angle: the angle.
    Angle,
    /// Of scalars `a`, `b`: `s (b − a)`.
    Difference,
    /// Of scalars `a`, `b`, `c`, `d`: `(d − c) − (b − a)`.
    DifferenceOfDifferences,
    /// Of a line: its angle to the nearer direction in which this coordinate is constant.
    AxisAlignmentError(Axis),
    /// Of a line: its angle to the x axis.
    PolarAngle,
    /// Of points `P`, `Q`: `|Q − P|`.
    Distance,
    /// Of a line and a point: `s d(L, P)`.
    SignedPointLineDistance,
    /// Of a point and a circle: `s (|P − C| − r)`.
    PointCircleDistance,
    /// Of a line and a circle: `s d(L, C) − r`.
    LineCircleDistance,
    /// Of two circles: `|C₂ − C₁| − r₁ − r₂` for `s` = 1, and `|r₁ − r₂| − |C₂ − C₁|` for `s` = −1.
    CircleCircleDistance,
    /// Of two lines: `s ∠(u, v)`.
    LineAngle,
    /// Of two lines: `∠(s u, v)`.
    ParallelismError,
    /// Of two lines: `∠(s u⊥, v)`.
    PerpendicularityError,
    /// Of two lines: `|u| − |v|`.
    LengthDifference,
    /// Of a line from `A` and a point: one coordinate of `P − A − ratio R(s angle) u`, where `R` is a rotation.
    SimilarityImage { axis: Axis, ratio: f64, angle: f64 },
    /// Of a line and two points: `d(L, (P + Q) / 2)`.
    MidpointLineDistance,
    /// Of a line and two points: `(Q − P) · u / |u|`.
    ProjectedDistance,
    /// Of a line, a mirror line and a point: `d(L, P′)`, where `P′` is the reflection of `P`.
    ReflectedPointLineDistance,
    /// Of a centre, a start and an end: the counter-clockwise angle, in (0, 2π].
    SweepAngle,
    /// Of a centre, a start and an end: the sweep angle times the radius at the start.
    ArcLength,
    /// A measure on general curves.
    OnCurve(Arc<CurveMeasure>),
}

impl From<CurveMeasure> for Measure {
    fn from(measure: CurveMeasure) -> Self {
        Self::OnCurve(Arc::new(measure))
    }
}

impl Measure {
    #[inline(always)]
    pub fn quantity(&self) -> Quantity {
        match self {
            Self::Angle | Self::PolarAngle | Self::LineAngle => Quantity::PeriodicAngle,
            Self::AxisAlignmentError(_) | Self::ParallelismError | Self::PerpendicularityError | Self::SweepAngle => {
                Quantity::Dimensionless
            }
            Self::OnCurve(measure) => measure.quantity(),
            _ => Quantity::Length,
        }
    }

    /// Returns whether [`Self::evaluate_inline`] applies: there are at most eight arguments, and all are lengths.
    #[inline(always)]
    pub fn is_inline(&self) -> bool {
        !matches!(self, Self::Angle | Self::ReflectedPointLineDistance | Self::OnCurve(_))
    }

    /// Evaluates any measure. [`Self::evaluate_inline`] is faster where it applies.
    pub fn evaluate<T: Real>(&self, side: f64, get_argument: &dyn Fn(usize) -> T) -> T {
        let get_point = |first| Vector2::read(get_argument, first);
        match self {
            Self::Angle => get_argument(0),
            Self::ReflectedPointLineDistance => {
                let mirror = (get_point(6) - get_point(4)).normalized();
                let offset = get_point(8) - get_point(4);
                let reflected = get_point(8) - mirror.perp() * (mirror.cross(offset) * 2.0);
                (get_point(2) - get_point(0)).signed_distance(reflected - get_point(0))
            }
            Self::OnCurve(measure) => measure.evaluate(get_argument),
            _ => self.evaluate_inline(side, get_argument),
        }
    }

    /// Evaluates a measure that [`Self::is_inline`], without dynamic dispatch.
    #[inline(always)]
    pub fn evaluate_inline<T: Real>(&self, side: f64, get_argument: impl Fn(usize) -> T + Copy) -> T {
        // The vector between the points at two argument indices. A macro is always inlined, so the seeds of the dual
        // numbers fold to constants.
        macro_rules! vector {
            ($from:literal, $to:literal) => {
                Vector2::read(get_argument, $to) - Vector2::read(get_argument, $from)
            };
        }
        match *self {
            Self::ScaledLength(factor) => get_argument(0) * factor,
            Self::Difference => (get_argument(1) - get_argument(0)) * side,
            Self::DifferenceOfDifferences => (get_argument(3) - get_argument(2)) - (get_argument(1) - get_argument(0)),
            Self::AxisAlignmentError(axis) => {
                let line = vector!(0, 2);
                let forward = line.scaled(line.component(axis.other()).value().signum());
                forward.component(axis).atan2(forward.component(axis.other()))
            }
            Self::PolarAngle => vector!(0, 2).y.atan2(vector!(0, 2).x),
            Self::Distance => vector!(0, 2).length(),
            Self::SignedPointLineDistance => vector!(0, 2).signed_distance(vector!(0, 4)) * side,
            Self::PointCircleDistance => (vector!(2, 0).length() - get_argument(4)) * side,
            Self::LineCircleDistance => vector!(0, 2).signed_distance(vector!(0, 4)) * side - get_argument(6),
            Self::CircleCircleDistance if side > 0.0 => vector!(0, 3).length() - get_argument(2) - get_argument(5),
            Self::CircleCircleDistance => {
                let radius_difference = get_argument(2) - get_argument(5);
                radius_difference * radius_difference.value().signum() - vector!(0, 3).length()
            }
            Self::LineAngle => vector!(0, 2).angle_to(vector!(4, 6)) * side,
            Self::ParallelismError => vector!(0, 2).scaled(side).angle_to(vector!(4, 6)),
            Self::PerpendicularityError => vector!(0, 2).perp().scaled(side).angle_to(vector!(4, 6)),
            Self::LengthDifference => vector!(0, 2).length() - vector!(4, 6).length(),
            Self::SimilarityImage { axis, ratio, angle } => {
                let line = vector!(0, 2);
                let (sin, cos) = if angle == 0.0 { (0.0, 1.0) } else { (angle * side).sin_cos() };
                (vector!(0, 4) - line.scaled(ratio * cos) - line.perp().scaled(ratio * sin)).component(axis)
            }
            Self::MidpointLineDistance => vector!(0, 2).signed_distance(vector!(0, 4) + vector!(0, 6)) * 0.5,
            Self::ProjectedDistance => vector!(0, 2).perp().signed_distance(vector!(6, 4)),
            Self::SweepAngle | Self::ArcLength => {
                let sweep = vector!(2, 0).angle_to(vector!(0, 4)) + PI;
                if let Self::SweepAngle = self { sweep } else { sweep * vector!(0, 2).length() }
            }
            Self::Angle | Self::ReflectedPointLineDistance | Self::OnCurve(_) => f64::NAN.into(),
        }
    }
}
