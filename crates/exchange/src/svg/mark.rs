//! The symbols of constraints that have no value.

use std::f64::consts::TAU;

use mateline_sketch::Kind;

use super::canvas::{Canvas, Pen};
use super::figure::Figure;
use super::geometry::{Point2, normalize_or_x, perp, polar_angle, project_onto_line};
use super::occupancy::OccupancyGrid;
use super::style::WHITE;

const BADGE_SIZE: f64 = 15.0;
/// The maximum number of operands of a pattern or a rigid set that get a badge.
const MAX_BADGE_COUNT: usize = 4;

/// Returns the symbol of `kind` as SVG path data within ±5 pixels, so that no font is needed.
fn get_glyph(kind: Kind) -> &'static str {
    match kind {
        Kind::Coincident => "M-4.5 4.5L4.5-4.5M-1.5 0a1.5 1.5 0 1 0 3 0a1.5 1.5 0 1 0-3 0",
        Kind::Horizontal => "M-4.5 0H4.5",
        Kind::Vertical => "M0-4.5V4.5",
        Kind::Parallel => "M-4 4L0-4M0 4L4-4",
        Kind::Perpendicular => "M-4.5 4H4.5M0 4V-4.5",
        Kind::Collinear => "M-4.5 4.5L-1.2 1.2M1.2-1.2L4.5-4.5",
        Kind::Concentric => {
            "M-4.7 0a4.7 4.7 0 1 0 9.4 0a4.7 4.7 0 1 0-9.4 0M-1.7 0a1.7 1.7 0 1 0 3.4 0a1.7 1.7 0 1 0-3.4 0"
        }
        Kind::Tangent => "M-5-3.3H5M-3.6 .5a3.6 3.6 0 1 0 7.2 0a3.6 3.6 0 1 0-7.2 0",
        Kind::Equal => "M-4-2H4M-4 2H4",
        Kind::Midpoint => "M-5 2.5H5M0 2L-2.5-3H2.5Z",
        Kind::Symmetric => "M0-5V5M-5-2.5L-2.5 0L-5 2.5M5-2.5L2.5 0L5 2.5",
        Kind::Fix => "M0-4.5V0M-4.5 0H4.5M-2.5 0L-4.5 4M1 0L-1 4M4.5 0L2.5 4",
        Kind::EqualCurvature => "M-5 4C2 4-2-4 5-4",
        Kind::LinearPattern { .. } => "M-4-3V3M0-3V3M4-3V3",
        Kind::CircularPattern { .. } => "M0-4.5V-2M0 2V4.5M-4.5 0H-2M2 0H4.5",
        _ => "M-4-4H4V4H-4Z",
    }
}

/// Returns the midpoint of `figure`, and the preferred angle of a mark from there.
pub(super) fn find_mark_anchor(figure: &Figure) -> (Point2, f64) {
    if let Figure::Circle { centre, radius, sweep: TAU, .. } = *figure {
        return (centre + normalize_or_x(centre) * radius, polar_angle(centre));
    }
    let points = figure.sample_points();
    let middle = points.len() / 2;
    let across = if let Figure::Point(point) = figure { *point } else { perp(points[middle + 1] - points[middle - 1]) };
    // The drawing's centre is the origin, so this points outwards.
    (points[middle], polar_angle(if across.dot(&points[middle]) < 0.0 { -across } else { across }))
}

/// Returns the shared end of two figures, or the point at which a line is nearest to a circle.
fn find_contact_point(one: &Figure, other: &Figure) -> Option<Point2> {
    const MAX_CONTACT_DISTANCE: f64 = 3.0;
    let ends = |figure: &Figure| {
        let points = figure.sample_points();
        [points[0], points[points.len() - 1]]
    };
    let shared =
        ends(one).into_iter().find(|end| ends(other).iter().any(|other| (other - end).norm() < MAX_CONTACT_DISTANCE));
    shared.or(match (one, other) {
        (&Figure::Line([start, end]), &Figure::Circle { centre, .. })
        | (&Figure::Circle { centre, .. }, &Figure::Line([start, end])) => {
            Some(project_onto_line(centre, [start, end]))
        }
        _ => None,
    })
}

/// The marks of a constraint. They are positioned before any dimension, and drawn on top of the dimensions.
pub(super) enum Marks {
    /// Rings around two coincident points.
    Rings([Point2; 2]),
    /// The centres of the badges, and two points that a dashed line joins.
    Badges(Vec<Point2>, Option<[Point2; 2]>),
}

pub(super) fn position_marks(grid: &mut OccupancyGrid, kind: Kind, on: &[&Figure]) -> Marks {
    let at = |point: Point2| (point, polar_angle(point));
    let mut connector = None;
    let anchors = match (kind, on) {
        (Kind::Coincident, [Figure::Point(one), Figure::Point(other)]) => return Marks::Rings([*one, *other]),
        (Kind::Horizontal | Kind::Vertical, [Figure::Point(one), Figure::Point(other)]) => {
            grid.occupy_polyline(connector.insert([*one, *other]));
            vec![find_mark_anchor(&Figure::Line([*one, *other]))]
        }
        (Kind::Coincident | Kind::Midpoint, [Figure::Point(point), ..] | [_, Figure::Point(point)]) => vec![at(*point)],
        (Kind::Concentric, [Figure::Circle { centre, .. }, _]) => vec![at(*centre)],
        (Kind::Tangent | Kind::Perpendicular | Kind::EqualCurvature, [one, other])
            if let Some(point) = find_contact_point(one, other) =>
        {
            vec![at(point)]
        }
        (Kind::Symmetric, [one, other, _]) => vec![find_mark_anchor(one), find_mark_anchor(other)],
        _ => on.iter().take(MAX_BADGE_COUNT).map(|figure| find_mark_anchor(figure)).collect(),
    };
    Marks::Badges(
        anchors
            .into_iter()
            .map(|(point, towards)| grid.position_near(point, towards, 6.0, Point2::repeat(BADGE_SIZE)))
            .collect(),
        connector,
    )
}

impl Marks {
    pub fn draw(&self, canvas: &mut Canvas, kind: Kind, colour: &str) {
        match self {
            Self::Rings(points) => {
                for &point in points {
                    canvas.draw_circle(point, 5.5, Pen::new(colour, 1.0));
                }
            }
            Self::Badges(centres, connector) => {
                if let Some(ends) = connector {
                    canvas.draw_polyline(ends, Pen::new(colour, 0.6).dashed());
                }
                for &centre in centres {
                    canvas.draw_rectangle(
                        centre,
                        Point2::x(),
                        Point2::repeat(0.5 * BADGE_SIZE - 2.0),
                        Pen::new(colour, 4.0).filled(colour),
                    );
                    canvas.draw_glyph(centre, get_glyph(kind), Pen::new(WHITE, 1.3));
                }
            }
        }
    }
}
