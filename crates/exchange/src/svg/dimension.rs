//! Dimensions as on a technical drawing: extension lines, arrows and a value. Each greedily takes the candidate
//! position with the lowest cost in the occupancy grid.

use std::f64::consts::{FRAC_PI_4, PI, TAU};

use mateline_sketch::{Constraint, Dimension, Kind};

use super::canvas::{Canvas, Pen, estimate_text_size};
use super::figure::Figure;
use super::geometry::{Point2, direction_from_angle, normalize_or_x, perp, polar_angle, project_onto_line};
use super::mark::find_mark_anchor;
use super::number::format_number;
use super::occupancy::{OccupancyGrid, min_by_cost};

const DIMENSION_LINE_WIDTH: f64 = 0.8;
/// The distance of the first dimension line from its geometry, and the spacing of further ones, in pixels.
const FIRST_ROW_OFFSET: f64 = 36.0;
const ROW_SPACING: f64 = 22.0;
/// The length of an arrowhead with a short part of its line.
const ARROW_LENGTH: f64 = 11.0;

/// Returns the text of a constraint that has a value. `measured` is its measure on the geometry.
pub(super) fn format_dimension(constraint: &Constraint, measured: Option<f64>) -> Option<String> {
    let kind = constraint.kind;
    let number = |value: f64| {
        if kind.is_angle() { format!("{}°", format_number(value.to_degrees())) } else { format_number(value) }
    };
    let prefix = match kind {
        Kind::Radius | Kind::MinorRadius => "R",
        Kind::Diameter => "Ø",
        Kind::ArcLength => "arc ",
        Kind::Offset => "offset ",
        Kind::CircularPattern { .. } => "every ",
        _ => "",
    };
    Some(match constraint.dimension {
        Dimension::None => return None,
        Dimension::Value(value) => format!("{prefix}{}", number(value)),
        Dimension::Range { min, max: f64::INFINITY } => format!("{prefix}≥ {}", number(min)),
        Dimension::Range { min, max } => format!("{prefix}{} … {}", number(min), number(max)),
        Dimension::Reference => format!("({prefix}{})", number(measured?)),
        Dimension::Linked { .. } => format!("= {prefix}{}", number(measured?)),
    })
}

/// Returns the two points between which a distance on the operands `on` is measured.
fn find_distance_ends(on: &[&Figure]) -> Option<[Point2; 2]> {
    let as_circle = |figure: &Figure| match *figure {
        Figure::Point(point) | Figure::Line([point, _]) => Some((point, 0.0)),
        Figure::Circle { centre, radius, .. } => Some((centre, radius)),
        Figure::Curve(_) => None,
    };
    match *on {
        [&Figure::Line(ends)] => Some(ends),
        [&Figure::Line(line), other] | [other, &Figure::Line(line)] => {
            let (point, radius) = as_circle(other)?;
            Some([
                project_onto_line(point, line),
                point + normalize_or_x(project_onto_line(point, line) - point) * radius,
            ])
        }
        [one, other] => {
            let mut ends = [as_circle(one)?, as_circle(other)?];
            ends.sort_by(|one, other| other.1.total_cmp(&one.1));
            let [(large, outer), (small, inner)] = ends;
            let along = normalize_or_x(small - large);
            let is_inside = (small - large).norm() < outer;
            Some([large + along * outer, small + along * if is_inside { inner } else { -inner }])
        }
        _ => None,
    }
}

pub(super) fn draw_dimension(
    canvas: &mut Canvas,
    grid: &mut OccupancyGrid,
    constraint: &Constraint,
    on: &[&Figure],
    text: &str,
    colour: &str,
) {
    let mut painter = DimensionPainter { canvas, grid, text, size: estimate_text_size(text), colour };
    match (constraint.kind, on, find_distance_ends(on)) {
        (Kind::Distance, _, Some(ends)) => painter.draw_linear(ends, normalize_or_x(ends[1] - ends[0])),
        (Kind::HorizontalDistance, _, Some(ends)) => painter.draw_linear(ends, Point2::x()),
        (Kind::VerticalDistance, _, Some(ends)) => painter.draw_linear(ends, Point2::y()),
        (Kind::Radius | Kind::Diameter, &[&Figure::Circle { centre, radius, start, sweep }], _) => {
            painter.draw_radial(centre, radius, start, sweep)
        }
        (Kind::Sweep | Kind::ArcLength, &[&Figure::Circle { centre, radius, start, sweep }], _) => {
            painter.draw_angular(centre, [[0.0, radius]; 2], radius + 24.0, start, sweep)
        }
        (Kind::Angle, &[&Figure::Line(one), &Figure::Line(other)], _) if painter.draw_corner(one, other) => {}
        (kind, ..) => {
            let points = on[0].sample_points();
            let (point, towards) = match kind {
                Kind::StartAngle => (points[0], polar_angle(points[0])),
                Kind::EndAngle => (points[points.len() - 1], polar_angle(points[points.len() - 1])),
                _ => find_mark_anchor(on[0]),
            };
            painter.draw_note(point, towards);
        }
    }
}

struct DimensionPainter<'a> {
    canvas: &'a mut Canvas,
    grid: &'a mut OccupancyGrid,
    text: &'a str,
    size: Point2,
    colour: &'a str,
}

impl DimensionPainter<'_> {
    fn draw_leader(&mut self, points: &[Point2]) {
        self.canvas.draw_polyline(points, Pen::new(self.colour, DIMENSION_LINE_WIDTH));
        self.grid.occupy_polyline(points);
    }

    fn draw_label(&mut self, centre: Point2) {
        self.canvas.draw_label(centre, self.text, self.colour);
        self.grid.occupy_box(centre, self.size + Point2::repeat(4.0));
    }

    /// Returns the distance from the centre of the text to its edge in the direction `along`.
    fn get_text_extent(&self, along: Point2) -> f64 {
        (0.5 * self.size).component_div(&along.abs()).min() + 2.0
    }

    /// Draws the distance between `ends`, measured in the direction `along`.
    fn draw_linear(&mut self, mut ends: [Point2; 2], along: Point2) {
        ends.sort_by(|one, other| one.dot(&along).total_cmp(&other.dot(&along)));
        let length = (ends[1] - ends[0]).dot(&along);
        let does_text_fit = length > 2.0 * (self.get_text_extent(along) + ARROW_LENGTH);
        let outward = if perp(along).dot(&(ends[0] + ends[1])) < 0.0 { -perp(along) } else { perp(along) };
        let beyond = self.get_text_extent(along) + ARROW_LENGTH + 6.0;
        let slots = if does_text_fit { [0.5 * length, 0.35 * length] } else { [length + beyond, -beyond] };
        let rows = (0..9).flat_map(|row| [(row, outward, 0.0), (row, -outward, 6.0)]);
        let candidate = |((row, side, inside), slot): ((i32, Point2, f64), f64)| {
            let level = ends[0].dot(&side).max(ends[1].dot(&side)) + FIRST_ROW_OFFSET + ROW_SPACING * f64::from(row);
            let [from, to] = ends.map(|end| end + side * (level - end.dot(&side)));
            let centre = from + along * slot;
            let crossings = self.grid.compute_segment_cost(from, to)
                + 0.3
                    * (self.grid.compute_segment_cost(ends[0] + side * 8.0, from)
                        + self.grid.compute_segment_cost(ends[1] + side * 8.0, to));
            (
                3.0 * (self.grid.compute_box_cost(centre, self.size) + crossings) + 3.0 * f64::from(row) + inside,
                (from, to, side, centre),
            )
        };
        let (from, to, side, centre) = min_by_cost(rows.flat_map(|row| slots.map(|slot| (row, slot))).map(candidate));
        self.draw_leader(&[ends[0] + side * 5.0, from + side * 4.0]);
        self.draw_leader(&[ends[1] + side * 5.0, to + side * 4.0]);
        let are_arrows_outside = length < 2.0 * ARROW_LENGTH;
        let (overhang, pointing) =
            if are_arrows_outside { (along * (ARROW_LENGTH + 3.0), -along) } else { (Point2::zeros(), along) };
        self.draw_leader(&[from - overhang, to + overhang]);
        // Reserve a band, so that the next dimension line keeps its distance.
        for shift in [-12.0, -8.0, -4.0, 4.0, 8.0, 12.0] {
            self.grid.occupy_polyline(&[from + along * 8.0, to - along * 8.0].map(|end| end + side * shift));
        }
        if !does_text_fit {
            self.draw_leader(&[from, centre]);
        }
        self.canvas.draw_arrowhead(from, -pointing, self.colour);
        self.canvas.draw_arrowhead(to, pointing, self.colour);
        self.draw_label(centre);
    }

    /// Draws a leader to the circumference of a circle or an arc.
    fn draw_radial(&mut self, centre: Point2, radius: f64, start: f64, sweep: f64) {
        let fractions = [0.5, 0.375, 0.625, 0.25, 0.75, 0.125, 0.875, 0.04, 0.96];
        let first = if sweep == TAU {
            (polar_angle(centre) / FRAC_PI_4 * 0.5).floor() * 2.0 * FRAC_PI_4 + FRAC_PI_4 - PI
        } else {
            start
        };
        let candidate = |(length, fraction): (f64, f64)| {
            let along = direction_from_angle(first + sweep * fraction);
            let rim = centre + along * radius;
            let out = along * length.signum();
            let label = rim + out * (length.abs() + self.get_text_extent(out));
            let crossings =
                self.grid.compute_segment_cost(rim + out * 6.0, label) + self.grid.compute_box_cost(label, self.size);
            let is_past_centre = -length + 2.0 * self.get_text_extent(out) > 1.6 * radius && length < 0.0;
            (
                3.0 * crossings
                    + 0.1 * length.abs()
                    + 2.0 * (fraction - 0.5).abs()
                    + if is_past_centre { 1e3 } else { 0.0 },
                (rim, out, label),
            )
        };
        let positions =
            [26.0, -26.0, 44.0, 70.0].into_iter().flat_map(|length| fractions.map(|fraction| (length, fraction)));
        let (rim, out, label) = min_by_cost(positions.map(candidate));
        self.draw_leader(&[rim, label]);
        self.canvas.draw_arrowhead(rim, -out, self.colour);
        self.draw_label(label);
    }

    /// Draws the angle between two lines. Returns false, and draws nothing, if they intersect too far away.
    fn draw_corner(&mut self, one: [Point2; 2], other: [Point2; 2]) -> bool {
        let [first, second] = [one, other].map(|[start, end]| normalize_or_x(end - start));
        let apex = one[0] + first * ((other[0] - one[0]).perp(&second) / first.perp(&second));
        let spans = |sign: f64| {
            [(one, first), (other, second)].map(|(ends, along)| ends.map(|end| sign * along.dot(&(end - apex))))
        };
        // Of the two equal, opposite angles, take the one that has more of the lines along its sides.
        let sign = if spans(1.0).as_flattened().iter().sum::<f64>() < -1.0 { -1.0 } else { 1.0 };
        let mut spans = spans(sign);
        let mut sides = [first * sign, second * sign];
        if first.perp(&second) < 0.0 {
            spans.reverse();
            sides.reverse();
        }
        let nearest = spans.as_flattened().iter().fold(f64::MAX, |nearest, distance| nearest.min(distance.abs()));
        let is_near = nearest < 2000.0;
        if is_near {
            self.draw_angular(
                apex,
                spans,
                nearest + 44.0,
                polar_angle(sides[0]),
                first.dot(&second).clamp(-1.0, 1.0).acos(),
            );
        }
        is_near
    }

    /// Draws an arc about `apex` with at least the radius `min_radius`. `spans` is the interval of each side that is
    /// already drawn.
    fn draw_angular(&mut self, apex: Point2, spans: [[f64; 2]; 2], min_radius: f64, start: f64, sweep: f64) {
        let at = |radius: f64, fraction: f64| apex + direction_from_angle(start + sweep * fraction) * radius;
        let candidate = |row: i32| {
            let radius = min_radius + 14.0 * f64::from(row);
            let crossings = (1..7).map(|step| {
                self.grid.compute_segment_cost(at(radius, f64::from(step) / 8.0), at(radius, f64::from(step + 1) / 8.0))
            });
            (self.grid.compute_box_cost(at(radius, 0.5), self.size) + crossings.sum::<f64>() + f64::from(row), radius)
        };
        let radius = min_by_cost((0..8).map(candidate));
        for (fraction, [one, other]) in [0.0, 1.0].into_iter().zip(spans) {
            let drawn = radius.clamp(one.min(other), one.max(other));
            if drawn != radius {
                self.draw_leader(&[at(drawn, fraction), at(radius + 4f64.copysign(radius - drawn), fraction)]);
            }
            // The arrowhead lies along a chord of its own length.
            let tail = at(radius, fraction + (1.0 - 2.0 * fraction) * 8.0 / (radius * sweep));
            self.canvas.draw_arrowhead(at(radius, fraction), normalize_or_x(at(radius, fraction) - tail), self.colour);
        }
        self.canvas.draw_arc(apex, radius, start, sweep, Pen::new(self.colour, DIMENSION_LINE_WIDTH));
        self.grid.occupy_polyline(&Vec::from_iter((0..=16).map(|step| at(radius, f64::from(step) / 16.0))));
        let middle = direction_from_angle(start + 0.5 * sweep);
        let does_text_fit = radius * sweep > 2.0 * (self.get_text_extent(perp(middle)) + ARROW_LENGTH);
        self.draw_label(at(radius + if does_text_fit { 0.0 } else { self.get_text_extent(middle) + 3.0 }, 0.5));
    }

    /// Draws the text with a leader to `point`.
    fn draw_note(&mut self, point: Point2, towards: f64) {
        let centre = self.grid.position_near(point, towards, 18.0, self.size);
        self.draw_leader(&[point, centre]);
        self.draw_label(centre);
    }
}
