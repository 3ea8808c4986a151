//! Parametric curves as functions of their defining arguments. The solver and the host evaluate the same formulas.

use std::f64::consts::TAU;
use std::sync::Arc;

use mateline_geom::curve::{BSplineBasis, EndCondition, evaluate_cubic_spline};
use mateline_solve::Real;

use crate::vector::{CurveVector, Vector2};

/// A position in the plane with its first two derivatives.
pub type Jet<T = f64> = mateline_geom::curve::Jet<Vector2<T>>;

/// A point on a curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CurvePoint {
    /// The coordinates.
    pub position: [f64; 2],
    /// The unit tangent, in the direction of increasing parameter.
    pub tangent: [f64; 2],
    /// The signed curvature, which is positive where the curve bends to the left.
    pub curvature: f64,
}

impl CurvePoint {
    pub(crate) fn from_jet(jet: &Jet) -> Self {
        Self {
            position: jet.position.into(),
            tangent: jet.first_derivative.normalized().into(),
            curvature: compute_curvature(jet),
        }
    }
}

/// Returns the signed curvature `C′ × C″ / |C′|³`.
pub fn compute_curvature<T: Real>(jet: &Jet<T>) -> T {
    let speed = jet.first_derivative.nonzero_length();
    jet.first_derivative.cross(jet.second_derivative) / (speed * speed * speed)
}

/// The formula of a curve. Its arguments are the coordinates of its defining points, followed by its own scalars.
#[derive(Clone, Debug, PartialEq)]
pub enum Curve {
    /// Arguments: start, end. The parameter is 0 at the start and 1 at the end.
    Line,
    /// Arguments: centre, radius. The parameter is the polar angle.
    Circle,
    /// Arguments: centre, an end of one axis, the other radius. The parameter is the eccentric angle.
    Ellipse,
    /// Arguments: the interpolated points, the two end angles. The parameter runs from 0 to 1.
    OpenSpline { point_count: usize },
    /// Arguments: the interpolated points. The parameter has period 1.
    ClosedSpline { point_count: usize },
    /// Arguments: the control points. The parameter runs from 0 to 1.
    BSpline(Arc<BSplineBasis>),
}

impl Curve {
    /// Returns the number of defining points.
    pub fn point_count(&self) -> usize {
        match *self {
            Self::Circle => 1,
            Self::Line | Self::Ellipse => 2,
            Self::OpenSpline { point_count } | Self::ClosedSpline { point_count } => point_count,
            Self::BSpline(ref basis) => basis.point_count(),
        }
    }

    /// Returns the number of arguments.
    pub fn arity(&self) -> usize {
        let scalar_count = match self {
            Self::Line | Self::ClosedSpline { .. } | Self::BSpline(_) => 0,
            Self::Circle | Self::Ellipse => 1,
            Self::OpenSpline { .. } => 2,
        };
        2 * self.point_count() + scalar_count
    }

    /// Returns whether [`Self::find_parameter`] has no closed form, so that a point on the curve needs an unknown
    /// parameter.
    pub fn is_spline(&self) -> bool {
        !matches!(self, Self::Line | Self::Circle | Self::Ellipse)
    }

    /// Returns whether the curve is a spline whose parameter is bounded by 0 and 1.
    pub fn is_bounded_spline(&self) -> bool {
        matches!(self, Self::OpenSpline { .. } | Self::BSpline(_))
    }

    /// Returns the parameter at the end of the curve, or after one period.
    pub fn end_parameter(&self) -> f64 {
        if let Self::Circle | Self::Ellipse = self { TAU } else { 1.0 }
    }

    pub fn evaluate<T: Real>(&self, get_argument: &dyn Fn(usize) -> T, parameter: T) -> Jet<T> {
        let get_point = |index: usize| Vector2::read(get_argument, 2 * index);
        match *self {
            Self::Line => {
                let start = get_point(0);
                let direction = get_point(1) - start;
                Jet {
                    position: start + direction * parameter,
                    first_derivative: direction,
                    second_derivative: direction.scaled(0.0),
                }
            }
            Self::Circle | Self::Ellipse => {
                let [major, minor] = self.compute_semi_axes(get_argument);
                let (sin, cos) = parameter.sin_cos();
                let radial = major * cos + minor * sin;
                Jet {
                    position: get_point(0) + radial,
                    first_derivative: minor * cos - major * sin,
                    second_derivative: radial.scaled(-1.0),
                }
            }
            Self::OpenSpline { point_count } => {
                let tangents = [0, 1].map(|end| Vector2::from_angle(get_argument(2 * point_count + end)));
                evaluate_cubic_spline(point_count, get_point, EndCondition::Clamped(tangents), parameter)
            }
            Self::ClosedSpline { point_count } => {
                evaluate_cubic_spline(point_count, get_point, EndCondition::Periodic, parameter)
            }
            Self::BSpline(ref basis) => basis.evaluate(|index, axis| get_argument(2 * index + axis), parameter),
        }
    }

    /// Returns the parameter of a `point` on the curve, or `None` for a spline.
    pub fn find_parameter<T: Real>(&self, get_argument: &dyn Fn(usize) -> T, point: Vector2<T>) -> Option<T> {
        let offset = point - Vector2::read(get_argument, 0);
        let project = |axis: Vector2<T>| axis.normalized().dot(offset) / axis.nonzero_length();
        match self {
            Self::Line => Some(project(Vector2::read(get_argument, 2) - Vector2::read(get_argument, 0))),
            Self::Circle | Self::Ellipse => {
                let [major, minor] = self.compute_semi_axes(get_argument);
                Some(project(minor).atan2(project(major)))
            }
            _ => None,
        }
    }

    fn compute_semi_axes<T: Real>(&self, get_argument: &dyn Fn(usize) -> T) -> [Vector2<T>; 2] {
        if let Self::Circle = self {
            let major = Vector2 { x: get_argument(2), y: 0.0.into() };
            return [major, major.perp()];
        }
        let major = Vector2::read(get_argument, 2) - Vector2::read(get_argument, 0);
        [major, major.normalized().perp() * get_argument(4)]
    }
}
