//! Seeded sketches of any size, drawn at their solution. The benchmark times these too.

use fastrand::Rng;
use mateline_sketch::{Constraint, ConstraintId, EntityId, ItemId, Kind, Shape, Sketch};

/// Shorthand for adding items that are known to be valid.
pub trait Draw {
    fn point(&mut self, x: f64, y: f64) -> EntityId;
    fn line(&mut self, start: EntityId, end: EntityId) -> EntityId;
    fn constrain<const N: usize>(&mut self, kind: Kind, on: [EntityId; N]) -> ConstraintId;
    fn add_dimension<const N: usize>(&mut self, kind: Kind, on: [EntityId; N], value: f64) -> ConstraintId;
}

impl Draw for Sketch {
    fn point(&mut self, x: f64, y: f64) -> EntityId {
        self.add_point([x, y]).unwrap()
    }

    fn line(&mut self, start: EntityId, end: EntityId) -> EntityId {
        self.add_line(start, end).unwrap()
    }

    fn constrain<const N: usize>(&mut self, kind: Kind, on: [EntityId; N]) -> ConstraintId {
        self.add_constraint(Constraint::new(kind, on)).unwrap()
    }

    fn add_dimension<const N: usize>(&mut self, kind: Kind, on: [EntityId; N], value: f64) -> ConstraintId {
        self.add_constraint(Constraint::dimension(kind, on, value)).unwrap()
    }
}

#[derive(Clone)]
pub struct Drawing {
    pub sketch: Sketch,
    /// The constraints to remove so that the point `handle` can be dragged.
    pub locks: Vec<ConstraintId>,
    pub handle: EntityId,
    /// Triangles whose corners are counter-clockwise.
    pub triangles: Vec<[EntityId; 3]>,
}

/// Generates a sketch with about the given number of unknowns.
pub type Generator = fn(usize, &mut Rng) -> Drawing;

pub const SHAPES: [(&str, Generator); 3] =
    [("rectangles", generate_rectangles), ("fillets", generate_fillets), ("lattice", generate_lattice)];

fn draw_uniform(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

/// Separate rectangles, each with a fixed corner and two dimensions.
fn generate_rectangles(unknown_count: usize, random: &mut Rng) -> Drawing {
    let mut sketch = Sketch::default();
    let mut locks = Vec::new();
    let mut handle = Sketch::ORIGIN;
    for index in 0..unknown_count.div_ceil(8) {
        let x = 50.0 * (index % 50) as f64 + 5.0;
        let y = 50.0 * (index / 50) as f64 + 5.0;
        let width = draw_uniform(random, 10.0, 40.0);
        let height = draw_uniform(random, 10.0, 40.0);
        let corners =
            [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]].map(|[u, v]| sketch.point(x + u, y + v));
        let sides = [0, 1, 2, 3].map(|side| sketch.line(corners[side], corners[(side + 1) % 4]));
        sketch.constrain(Kind::Fix, [corners[0]]);
        for (side, kind) in sides.into_iter().zip([Kind::Horizontal, Kind::Vertical].repeat(2)) {
            sketch.constrain(kind, [side]);
        }
        locks = vec![
            sketch.add_dimension(Kind::Distance, [sides[0]], width),
            sketch.add_dimension(Kind::Distance, [sides[1]], height),
        ];
        handle = corners[2];
    }
    Drawing { sketch, locks, handle, triangles: Vec::new() }
}

/// One long profile of axis-aligned lines and tangent fillets, each with its dimension.
fn generate_fillets(unknown_count: usize, random: &mut Rng) -> Drawing {
    let mut sketch = Sketch::default();
    let mut locks = Vec::new();
    let [mut x, mut y] = [5.0, 5.0];
    let [mut u, mut v] = [1.0, 0.0];
    let mut start = sketch.point(x, y);
    let mut fillet = None;
    sketch.constrain(Kind::Fix, [start]);
    for remaining_count in (0..unknown_count.div_ceil(6).max(2)).rev() {
        let length = draw_uniform(random, 10.0, 30.0);
        (x, y) = (x + length * u, y + length * v);
        let end = sketch.point(x, y);
        let line = sketch.line(start, end);
        sketch.constrain(if v == 0.0 { Kind::Horizontal } else { Kind::Vertical }, [line]);
        locks.push(sketch.add_dimension(Kind::Distance, [line], length));
        if let Some(fillet) = fillet {
            sketch.constrain(Kind::Tangent, [line, fillet]);
        }
        start = end;
        if remaining_count > 0 {
            // After a vertical line the profile always continues towards greater x, so it never intersects itself.
            let turn = if v != 0.0 {
                -v
            } else if random.bool() {
                1.0
            } else {
                -1.0
            };
            let radius = draw_uniform(random, 3.0, 8.0);
            let next_u = -turn * v;
            let next_v = turn * u;
            let center = sketch.point(x + radius * next_u, y + radius * next_v);
            (x, y, u, v) = (x + radius * (u + next_u), y + radius * (v + next_v), next_u, next_v);
            start = sketch.point(x, y);
            let arc = if turn > 0.0 { sketch.add_arc(center, end, start) } else { sketch.add_arc(center, start, end) }
                .unwrap();
            sketch.constrain(Kind::Tangent, [line, arc]);
            sketch.add_dimension(Kind::Radius, [arc], radius);
            fillet = Some(arc);
        }
    }
    locks.truncate(2);
    Drawing { sketch, locks, handle: start, triangles: Vec::new() }
}

/// A grid of points with a distance along each edge and one diagonal of each cell, so about a third of them are
/// redundant.
fn generate_lattice(unknown_count: usize, random: &mut Rng) -> Drawing {
    let mut sketch = Sketch::default();
    let side = (unknown_count as f64 / 2.0).sqrt().round() as usize;
    let get_position = |index: usize| {
        let column = (index % side) as f64;
        let row = (index / side) as f64;
        [
            5.0 + 10.0 * column - 5.0 * row,
            5.0 + 8.7 * row + if row > 0.0 { draw_uniform(random, -0.5, 0.5) } else { 0.0 },
        ]
    };
    let positions: Vec<_> = (0..side * side).map(get_position).collect();
    let points: Vec<_> = positions.iter().map(|&[x, y]| sketch.point(x, y)).collect();
    sketch.constrain(Kind::Fix, [points[0]]);
    let first_edge = sketch.line(points[0], points[1]);
    let locks = vec![sketch.constrain(Kind::Horizontal, [first_edge])];
    let mut triangles = Vec::new();
    for index in 0..points.len() {
        let inner_column = index % side > 0;
        let inner_row = index >= side;
        for (back, has_edge) in [(1, inner_column), (side, inner_row), (side + 1, inner_column && inner_row)] {
            if has_edge {
                let [x0, y0] = positions[index - back];
                let [x1, y1] = positions[index];
                sketch.add_dimension(Kind::Distance, [points[index - back], points[index]], (x1 - x0).hypot(y1 - y0));
            }
        }
        if inner_column && inner_row {
            triangles.extend(
                [[side + 1, side, 0], [side + 1, 0, 1]].map(|corners| corners.map(|back| points[index - back])),
            );
        }
    }
    Drawing { handle: points[points.len() - 1], sketch, locks, triangles }
}

fn vector(sketch: &Sketch, from: EntityId, to: EntityId) -> [f64; 2] {
    let [x0, y0] = sketch.position(from).unwrap();
    let [x1, y1] = sketch.position(to).unwrap();
    [x1 - x0, y1 - y0]
}

/// Returns the pairs of points that a line, a radius or a distance connects.
fn list_edges(sketch: &Sketch) -> Vec<[EntityId; 2]> {
    let mut edges = Vec::new();
    for (_, entity) in sketch.entities().iter() {
        let points = entity.shape.points();
        edges.extend(points.iter().skip(1).map(|&point| [points[0], point]));
    }
    for (_, constraint) in sketch.constraints().iter().filter(|(_, constraint)| constraint.kind == Kind::Distance) {
        let on_points = constraint.on.iter().all(|&id| sketch.entities()[id].shape == Shape::Point);
        edges.extend(<[EntityId; 2]>::try_from(&constraint.on[..]).ok().filter(|_| on_points));
    }
    edges
}

/// Moves each point that is not fixed in a random direction, by up to `fraction` of its shortest edge.
pub fn perturb_points(sketch: &Sketch, fraction: f64, random: &mut Rng) -> Sketch {
    let mut shortest_edge = vec![f64::INFINITY; sketch.entities().slot_count()];
    for [from, to] in list_edges(sketch) {
        let [x, y] = vector(sketch, from, to);
        for end in [from, to] {
            shortest_edge[end.index()] = shortest_edge[end.index()].min(x.hypot(y));
        }
    }
    for (_, fix) in sketch.constraints().iter().filter(|(_, constraint)| constraint.kind == Kind::Fix) {
        shortest_edge[fix.on[0].index()] = f64::INFINITY;
    }
    let mut moved = sketch.clone();
    for (id, [x, y]) in sketch.positions().skip(1).filter(|(id, _)| shortest_edge[id.index()].is_finite()) {
        let distance = fraction * shortest_edge[id.index()] * random.f64();
        let (sin, cos) = draw_uniform(random, 0.0, std::f64::consts::TAU).sin_cos();
        moved.set_numbers(id, &[x + distance * cos, y + distance * sin]).unwrap();
    }
    moved
}

impl Drawing {
    /// Returns whether, in `solved`, a line or a radius is reversed, or a triangle is mirrored.
    pub fn is_flipped(&self, solved: &Sketch) -> bool {
        let reversed = |&[from, to]: &[EntityId; 2]| {
            let [x0, y0] = vector(&self.sketch, from, to);
            let [x1, y1] = vector(solved, from, to);
            x0 * x1 + y0 * y1 <= 0.0
        };
        let mirrored = |&[a, b, c]: &[EntityId; 3]| {
            let [x0, y0] = vector(solved, a, b);
            let [x1, y1] = vector(solved, a, c);
            x0 * y1 - y0 * x1 <= 0.0
        };
        list_edges(&self.sketch).iter().any(reversed) || self.triangles.iter().any(mirrored)
    }

    /// Returns the drawing without about a third of its dimensions. A lattice loses only its lock, or its triangles
    /// could fold.
    pub fn loosened(&self, random: &mut Rng) -> Self {
        let dimensions = self.sketch.constraints().iter().filter(|(_, constraint)| constraint.kind.is_measurable());
        let dropped = dimensions.filter(|_| self.triangles.is_empty() && random.u8(0..3) == 0).map(|(id, _)| id);
        let mut loose = self.clone();
        loose.sketch.remove(&dropped.chain(self.locks.clone()).map(Into::into).collect::<Vec<_>>()).unwrap();
        loose
    }

    /// Returns the drawing with its dimensions in random order.
    pub fn shuffled(mut self, random: &mut Rng) -> Self {
        let dimensions = self
            .sketch
            .constraints()
            .iter()
            .filter(|(id, constraint)| constraint.kind.is_measurable() && !self.locks.contains(id));
        let (ids, mut dimensions): (Vec<_>, Vec<_>) =
            dimensions.map(|(id, constraint)| (ItemId::from(id), constraint.clone())).unzip();
        self.sketch.remove(&ids).unwrap();
        random.shuffle(&mut dimensions);
        for dimension in dimensions {
            self.sketch.add_constraint(dimension).unwrap();
        }
        self
    }

    /// Returns the sketch with one dimension tripled. In a lattice one alone would conflict, so all are tripled.
    pub fn tripled(&self, random: &mut Rng) -> Sketch {
        let mut sketch = self.sketch.clone();
        let mut dimensions: Vec<_> = sketch
            .constraints()
            .iter()
            .filter(|(_, constraint)| constraint.kind.is_measurable())
            .map(|(id, _)| id)
            .collect();
        random.shuffle(&mut dimensions);
        for id in dimensions.into_iter().take(if self.triangles.is_empty() { 1 } else { usize::MAX }) {
            sketch.set_value(id, 3.0 * self.sketch.measure(id).unwrap()).unwrap();
        }
        sketch
    }
}
