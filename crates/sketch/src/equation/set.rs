//! The equations of a whole sketch, with the data on which the metric and the step limits are based.

use super::residual::Equation;
use crate::index::ParameterIndex;
use crate::vector::Vector2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ParameterKind {
    #[default]
    Constant,
    /// A point's x. The next parameter is its y.
    X,
    Y,
    Radius,
    Angle,
    /// A location along a spline.
    CurveParameter,
}

impl ParameterKind {
    /// Returns whether the parameter is not a length, so that its step is divided by the characteristic length.
    #[inline(always)]
    pub fn is_dimensionless(self) -> bool {
        matches!(self, Self::Angle | Self::CurveParameter)
    }
}

/// A vector between two points of one entity: a line, a radius or a chord. A solve minimises the change of these.
#[derive(Clone, Copy, Debug, Default)]
pub struct ShapeVector {
    /// The x and y of the start, and then of the end.
    pub ends: [ParameterIndex; 4],
    pub must_not_degenerate: bool,
    /// Some equation reads the direction, so a drag must not take the vector through zero.
    pub must_not_reverse: bool,
    pub has_direction_constraint: bool,
    pub has_length_constraint: bool,
}

/// Returns the vector between `ends`, which are laid out as in [`ShapeVector::ends`].
#[inline(always)]
pub fn compute_vector(ends: [ParameterIndex; 4], get_value: impl Fn(ParameterIndex) -> f64) -> Vector2 {
    Vector2 { x: get_value(ends[2]) - get_value(ends[0]), y: get_value(ends[3]) - get_value(ends[1]) }
}

/// An arc's radius, which is an unknown of the equations but is defined by the arc's points.
#[derive(Clone, Copy, Debug)]
pub struct ArcRadius {
    pub radius: ParameterIndex,
    /// The coordinates of the centre and the start.
    pub ends: [ParameterIndex; 4],
}

#[derive(Clone, Debug, Default)]
pub struct EquationSet {
    /// The kind of each parameter.
    pub kinds: Vec<ParameterKind>,
    /// The implicit equations of the entities, and then those of the constraints in their order.
    pub equations: Vec<Equation>,
    /// The arguments of all equations, concatenated.
    pub arguments: Vec<ParameterIndex>,
    pub shape_vectors: Vec<ShapeVector>,
    /// Pairs of parameters of one entity that no shape vector connects: each radius and its centre.
    pub entity_links: Vec<[ParameterIndex; 2]>,
    pub arc_radii: Vec<ArcRadius>,
    /// Half the longer side of the bounding box of the whole sketch.
    pub half_extent: f64,
}

impl EquationSet {
    #[inline]
    pub fn get_arguments(&self, equation: &Equation) -> &[ParameterIndex] {
        &self.arguments[equation.arguments.start as usize..equation.arguments.end as usize]
    }

    #[inline(always)]
    pub fn get_kind(&self, parameter: ParameterIndex) -> ParameterKind {
        self.kinds[parameter as usize]
    }
}
