//! The entities of a sketch as drawable geometry.

use std::f64::consts::TAU;

use mateline_sketch::{EntityId, Shape, Sketch, SketchError};

use super::geometry::{Point2, Viewport, direction_from_angle, polar_angle};

/// An entity on the canvas.
#[derive(Clone)]
pub(super) enum Figure {
    Point(Point2),
    Line([Point2; 2]),
    /// A circle, or an arc from the angle `start`.
    Circle {
        centre: Point2,
        radius: f64,
        start: f64,
        sweep: f64,
    },
    /// Any other curve, as a polyline.
    Curve(Vec<Point2>),
}

impl Figure {
    pub fn new(sketch: &Sketch, id: EntityId) -> Result<Self, SketchError> {
        /// The polyline's segments for each defining point. A curve counts as having at least four points.
        const SEGMENTS_PER_POINT: usize = 24;
        let shape = &sketch.entities()[id].shape;
        let at = |id| sketch.position(id).map(Point2::from);
        Ok(match *shape {
            Shape::Point => Self::Point(at(id)?),
            Shape::Line { start, end } => Self::Line([at(start)?, at(end)?]),
            Shape::Circle { center } => {
                Self::Circle { centre: at(center)?, radius: sketch.radius(id)?, start: 0.0, sweep: TAU }
            }
            Shape::Arc { center, start, end } => {
                let centre = at(center)?;
                let radius = sketch.radius(id)?;
                let start = polar_angle(at(start)? - centre);
                let end = polar_angle(at(end)? - centre);
                Self::Circle { centre, radius, start, sweep: TAU - (start - end).rem_euclid(TAU) }
            }
            _ => {
                let segment_count = SEGMENTS_PER_POINT * shape.points().len().max(4);
                let evaluate =
                    |step| sketch.evaluate(id, step as f64 / segment_count as f64).map(|point| point.position.into());
                Self::Curve((0..=segment_count).map(evaluate).collect::<Result<_, _>>()?)
            }
        })
    }

    pub fn into_canvas(self, viewport: &Viewport) -> Self {
        match self {
            Self::Point(point) => Self::Point(viewport.map_point(point)),
            Self::Line(ends) => Self::Line(ends.map(|end| viewport.map_point(end))),
            Self::Circle { centre, radius, start, sweep } => {
                Self::Circle { centre: viewport.map_point(centre), radius: radius * viewport.scale, start, sweep }
            }
            Self::Curve(points) => Self::Curve(points.into_iter().map(|point| viewport.map_point(point)).collect()),
        }
    }

    /// Returns points along the figure, from its start to its end.
    pub fn sample_points(&self) -> Vec<Point2> {
        match *self {
            Self::Point(point) => vec![point; 2],
            Self::Line(ends) => vec![ends[0], ends[0].lerp(&ends[1], 0.5), ends[1]],
            Self::Circle { centre, radius, start, sweep } => (0..=32)
                .map(|step| centre + direction_from_angle(start + sweep * f64::from(step) / 32.0) * radius)
                .collect(),
            Self::Curve(ref points) => points.clone(),
        }
    }
}
