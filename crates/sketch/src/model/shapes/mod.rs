//! The definition of each [`Shape`], one file for each family of curves, and the registry that dispatches to them.

mod b_spline;
mod circle;
mod definition;
mod ellipse;
mod line;
mod point;
mod spline;

use smallvec::SmallVec;

use self::definition::IncidentPoint;
pub use self::definition::{OwnParameters, ShapeDefinition, ShapeVectorKind, find_duplicate};
use super::entity::{EntityId, Shape};
use super::error::Cause;
use crate::curve::Curve;

/// Calls a method of [`ShapeDefinition`] on the definition of a shape.
macro_rules! dispatch {
    ($shape:ident.$($call:tt)*) => {
        match *$shape {
            Shape::Point => point::Point.$($call)*,
            Shape::Line { start, end } => line::Line { start, end }.$($call)*,
            Shape::Circle { center } => circle::Circle { center }.$($call)*,
            Shape::Arc { center, start, end } => circle::Arc { center, start, end }.$($call)*,
            Shape::Ellipse { center, major } => ellipse::Ellipse { center, major }.$($call)*,
            Shape::EllipticalArc { center, major, start, end } => {
                ellipse::EllipticalArc { center, major, start, end }.$($call)*
            }
            Shape::Spline { ref points, closed: false } => spline::OpenSpline { points }.$($call)*,
            Shape::Spline { ref points, closed: true } => spline::ClosedSpline { points }.$($call)*,
            Shape::BSpline { ref points, ref basis } => b_spline::BSpline { points, basis }.$($call)*,
        }
    };
}

impl Shape {
    /// Returns the `type` in documents.
    pub fn name(&self) -> &'static str {
        self.into()
    }

    /// Returns the defining points, in the order of the fields.
    #[inline]
    pub fn points(&self) -> SmallVec<EntityId, 4> {
        self.defining_points()
    }

    /// Returns whether [`Sketch::radius`](crate::Sketch::radius) applies.
    pub fn has_radius(&self) -> bool {
        matches!(self.own_parameters(), OwnParameters::Radius { .. } | OwnParameters::ArcRadius { .. })
    }
}

impl ShapeDefinition for Shape {
    #[inline]
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        dispatch!(self.defining_points())
    }

    #[inline]
    fn own_parameters(&self) -> OwnParameters {
        dispatch!(self.own_parameters())
    }

    fn curve(&self) -> Option<Curve> {
        dispatch!(self.curve())
    }

    fn validate_point_count(&self) -> Result<(), Cause> {
        dispatch!(self.validate_point_count())
    }

    fn find_duplicate_point(&self) -> Option<EntityId> {
        dispatch!(self.find_duplicate_point())
    }

    #[inline]
    fn visit_shape_vectors(&self, visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        dispatch!(self.visit_shape_vectors(visit))
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        dispatch!(self.incident_points())
    }

    fn arc_ends(&self) -> Option<[EntityId; 2]> {
        dispatch!(self.arc_ends())
    }

    #[inline]
    fn constrained_points(&self) -> SmallVec<EntityId, 2> {
        dispatch!(self.constrained_points())
    }
}
