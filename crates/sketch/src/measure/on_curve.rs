//! Measures at locations on general curves.

use std::f64::consts::PI;

use mateline_solve::Real;

use super::quantity::Quantity;
use crate::curve::{Curve, Jet, compute_curvature};
use crate::vector::{Axis, Vector2, wrap_angle};

/// A location `C(t)` on a curve. Its arguments are those of `curve`, followed by those of `parameter`.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveLocation {
    pub curve: Curve,
    pub parameter: CurveParameter,
}

/// The source of the parameter `t` of a [`CurveLocation`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CurveParameter {
    /// No argument.
    Constant(f64),
    /// One argument: `t`.
    Unknown,
    /// Two arguments: a point, from which a closed form gives `t`.
    FromPoint,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CurveMeasure {
    /// Of a curve parameter `t`: `t`.
    Parameter,
    /// Of a location and a point `P`: one coordinate of `C(t) − P`.
    CoordinateDifference(CurveLocation, Axis),
    /// Of a location and a point: the point's distance from the tangent, positive on the left.
    SignedDistance(CurveLocation),
    /// Of two locations: the angle between their tangents, modulo π.
    TangentAngle(CurveLocation, CurveLocation),
    /// Of two locations: the difference of their curvatures, with the second curve oriented like the first.
    CurvatureDifference(CurveLocation, CurveLocation),
}

impl CurveLocation {
    /// Evaluates the location on the arguments from `*next_argument` on, and advances `next_argument` past them.
    fn evaluate<T: Real>(&self, get_argument: &dyn Fn(usize) -> T, next_argument: &mut usize) -> Jet<T> {
        let first = *next_argument;
        let get_own: &dyn Fn(usize) -> T = &|index| get_argument(first + index);
        let arity = self.curve.arity();
        let (parameter, parameter_arity) = match self.parameter {
            CurveParameter::Constant(parameter) => (parameter.into(), 0),
            CurveParameter::Unknown => (get_own(arity), 1),
            CurveParameter::FromPoint => {
                (self.curve.find_parameter(get_own, Vector2::read(get_own, arity)).unwrap_or(f64::NAN.into()), 2)
            }
        };
        *next_argument += arity + parameter_arity;
        self.curve.evaluate(get_own, parameter)
    }
}

impl CurveMeasure {
    pub fn quantity(&self) -> Quantity {
        match self {
            Self::CoordinateDifference(..) | Self::SignedDistance(_) => Quantity::Length,
            Self::Parameter | Self::TangentAngle(..) => Quantity::Dimensionless,
            Self::CurvatureDifference(..) => Quantity::Curvature,
        }
    }

    pub fn evaluate<T: Real>(&self, get_argument: &dyn Fn(usize) -> T) -> T {
        let next_argument = &mut 0;
        match self {
            Self::Parameter => get_argument(0),
            Self::CoordinateDifference(location, axis) => {
                let jet = location.evaluate(get_argument, next_argument);
                (jet.position - Vector2::read(get_argument, *next_argument)).component(*axis)
            }
            Self::SignedDistance(location) => {
                let jet = location.evaluate(get_argument, next_argument);
                jet.first_derivative.signed_distance(Vector2::read(get_argument, *next_argument) - jet.position)
            }
            Self::TangentAngle(a, b) => {
                let a = a.evaluate(get_argument, next_argument);
                let b = b.evaluate(get_argument, next_argument);
                wrap_angle(a.first_derivative.angle_to(b.first_derivative), PI)
            }
            Self::CurvatureDifference(a, b) => {
                let a = a.evaluate(get_argument, next_argument);
                let b = b.evaluate(get_argument, next_argument);
                let orientation = a.first_derivative.dot(b.first_derivative).value().signum();
                compute_curvature(&a) - compute_curvature(&b) * orientation
            }
        }
    }
}
