//! An independent check of the constraints on points, lines and circles, in complex arithmetic.
//!
//! The benchmark also checks every solver's results with it.

use std::f64::consts::TAU;

use mateline_sketch::{Constraint, ConstraintId, Dimension, EntityId, Kind, Shape, Sketch};

type Complex = nalgebra::Complex<f64>;

#[derive(Clone, Copy)]
enum Item {
    Point(Complex),
    /// The start, and the vector to the end.
    Line(Complex, Complex),
    Circle(Complex, f64),
    Other,
}
use Item::{Circle, Line, Point};

fn get_position(sketch: &Sketch, id: EntityId) -> Complex {
    let [x, y] = sketch.position(id).unwrap();
    Complex::new(x, y)
}

fn length(z: Complex) -> f64 {
    z.re.hypot(z.im)
}

fn angle(z: Complex) -> f64 {
    z.im.atan2(z.re)
}

fn get_item(sketch: &Sketch, id: EntityId) -> Item {
    match sketch.entities()[id].shape {
        Shape::Point => Point(get_position(sketch, id)),
        Shape::Line { start, end } => {
            Line(get_position(sketch, start), get_position(sketch, end) - get_position(sketch, start))
        }
        Shape::Circle { center } | Shape::Arc { center, .. } => {
            Circle(get_position(sketch, center), sketch.radius(id).unwrap())
        }
        _ => Item::Other,
    }
}

/// Returns the residuals of the constraint `id`, or none for a kind that other tests compare with closed forms.
pub fn compute_residuals(sketch: &Sketch, id: ConstraintId) -> Vec<f64> {
    let Constraint { kind, ref on, dimension, side, .. } = sketch.constraints()[id];
    let side = side.map_or(1.0, |side| side.sign().into());
    let mut items: Vec<_> = on.iter().map(|&id| get_item(sketch, id)).collect();
    if let [Line(..) | Circle(..), Point(_)] | [Circle(..), Line(..)] = items[..] {
        items.swap(0, 1);
    }
    let signed_distance =
        |start: Complex, vector: Complex, point: Complex| ((point - start) / vector).im * length(vector);
    let reflect = |start: Complex, vector: Complex, point: Complex| start + vector * ((point - start) / vector).conj();
    let circle_distance = |a: Complex, r: f64, b: Complex, s: f64| {
        if side > 0.0 { length(a - b) - r - s } else { (r - s).abs() - length(a - b) }
    };
    let to_coordinates = |z: Complex| vec![z.re, z.im];
    let measure = match (kind, &items[..]) {
        (Kind::Coincident, &[Point(a), Point(b)]) | (Kind::Concentric, &[Circle(a, _), Circle(b, _)]) => {
            return to_coordinates(a - b);
        }
        (Kind::Coincident | Kind::Distance, &[Point(p), Line(start, vector)] | &[Line(start, vector), Line(p, _)]) => {
            side * signed_distance(start, vector, p)
        }
        (Kind::Coincident | Kind::Distance, &[Point(p), Circle(center, radius)]) => {
            side * (length(p - center) - radius)
        }
        (Kind::Tangent | Kind::Distance, &[Line(start, vector), Circle(center, radius)]) => {
            side * signed_distance(start, vector, center) - radius
        }
        (Kind::Tangent | Kind::Distance, &[Circle(a, r), Circle(b, s)]) => circle_distance(a, r, b, s),
        (Kind::Horizontal | Kind::VerticalDistance, &[Line(_, vector)]) => side * vector.im,
        (Kind::Vertical | Kind::HorizontalDistance, &[Line(_, vector)]) => side * vector.re,
        (Kind::Horizontal | Kind::VerticalDistance, &[Point(a), Point(b)]) => side * (b - a).im,
        (Kind::Vertical | Kind::HorizontalDistance, &[Point(a), Point(b)]) => side * (b - a).re,
        (Kind::Parallel, &[Line(_, u), Line(_, v)]) => angle(v / u * side),
        (Kind::Perpendicular, &[Line(_, u), Line(_, v)]) => angle(v / u * Complex::new(0.0, -side)),
        (Kind::Angle, &[Line(_, u), Line(_, v)]) => (side * angle(v / u) + 1.0).rem_euclid(TAU) - 1.0,
        (Kind::Collinear, &[Line(a, u), Line(b, v)]) => {
            return vec![signed_distance(a, u, b), signed_distance(a, u, b + v)];
        }
        (Kind::Equal, &[Line(_, u), Line(_, v)]) => length(u) - length(v),
        (Kind::Equal, &[Circle(_, r), Circle(_, s)]) => r - s,
        (Kind::Midpoint, &[Point(p), Line(start, vector)]) => return to_coordinates(start + vector / 2.0 - p),
        (Kind::Midpoint, &[Point(p), Point(a), Point(b)]) => return to_coordinates((a + b) / 2.0 - p),
        (Kind::Symmetric, &[Point(a), Point(b), Line(start, vector)]) => {
            return to_coordinates(reflect(start, vector, a) - b);
        }
        (Kind::Symmetric, &[Circle(a, r), Circle(b, s), Line(start, vector)]) => {
            return [to_coordinates(reflect(start, vector, a) - b), vec![r - s]].concat();
        }
        (Kind::Symmetric, &[Line(a, u), Line(b, v), Line(start, vector)]) => {
            return [b, b + v].map(|end| signed_distance(a, u, reflect(start, vector, end))).into();
        }
        (Kind::Fix, &[Point(p)]) => {
            return to_coordinates(
                sketch.captured_values(id).unwrap().map_or(p, |captured| Complex::new(captured[0], captured[1])) - p,
            );
        }
        (Kind::Distance, &[Line(_, vector)]) => length(vector),
        (Kind::Distance, &[Point(a), Point(b)]) => length(a - b),
        (Kind::Radius, &[Circle(_, radius)]) => radius,
        (Kind::Diameter, &[Circle(_, radius)]) => 2.0 * radius,
        _ => return Vec::new(),
    };
    match dimension {
        Dimension::None => vec![measure],
        Dimension::Value(value) => vec![measure - value],
        Dimension::Range { min, max } => vec![measure - measure.clamp(min, max)],
        Dimension::Reference | Dimension::Linked { .. } => Vec::new(),
    }
}

/// Returns the distance of each arc's end from its circle.
pub fn compute_arc_residuals(sketch: &Sketch) -> impl Iterator<Item = f64> {
    sketch.entities().iter().filter_map(|(id, entity)| match entity.shape {
        Shape::Arc { center, end, .. } => {
            Some(length(get_position(sketch, end) - get_position(sketch, center)) - sketch.radius(id).unwrap())
        }
        _ => None,
    })
}

/// Checks that every constraint is satisfied, to `tolerance` of the sketch's size or in radians, and nothing has
/// collapsed.
pub fn verify_solution(sketch: &Sketch, tolerance: f64) -> Result<(), String> {
    let radii = sketch.entities().iter().filter_map(|(id, _)| sketch.radius(id).ok());
    let size = sketch.positions().map(|(_, [x, y])| x.hypot(y)).chain(radii).fold(0.0, f64::max);
    for (id, constraint) in sketch.constraints().iter().filter(|(_, constraint)| !constraint.suppressed) {
        let is_angular = matches!(constraint.kind, Kind::Parallel | Kind::Perpendicular | Kind::Angle);
        let residuals = compute_residuals(sketch, id);
        if !residuals.iter().all(|residual| residual.abs() <= tolerance * if is_angular { 1.0 } else { size }) {
            return Err(format!("{} {id:?} has the residuals {residuals:?}", constraint.kind.name()));
        }
    }
    let collapsed = sketch.entities().iter().any(|(id, _)| match get_item(sketch, id) {
        Line(_, vector) => length(vector) <= 1e-12 * size,
        Circle(_, radius) => radius <= 1e-12 * size,
        _ => false,
    });
    let is_valid = !collapsed && compute_arc_residuals(sketch).all(|error| error.abs() <= tolerance * size);
    if is_valid { Ok(()) } else { Err("a curve has collapsed, or an arc's end is off its circle".into()) }
}
