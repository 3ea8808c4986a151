//! An occupancy grid over the canvas, for greedy placement of labels and marks with the least overlap.

use super::geometry::{Point2, direction_from_angle};

/// The side of a cell, in pixels.
const CELL_SIZE: f64 = 4.0;
/// The margin of the grid around the model, in pixels.
const MARGIN: f64 = 240.0;

/// The cost of covering a cell of a line, and a cell of a text or a mark.
const LINE_COST: u8 = 1;
const LABEL_COST: u8 = 4;

pub(super) struct OccupancyGrid {
    half_size: Point2,
    column_count: usize,
    cells: Vec<u8>,
}

impl OccupancyGrid {
    /// Creates an empty grid for a model of `size` that is centred on the origin.
    pub fn new(size: Point2) -> Self {
        let half_size = size * 0.5 + Point2::repeat(MARGIN);
        let [column_count, row_count] = half_size.map(|half_size| (2.0 * half_size / CELL_SIZE) as usize + 1).into();
        Self { half_size, column_count, cells: vec![0; column_count * row_count] }
    }

    fn get_cell_index(&self, point: Point2) -> usize {
        let inside = point.sup(&-self.half_size).inf(&self.half_size) + self.half_size;
        ((inside.y / CELL_SIZE) as usize * self.column_count + (inside.x / CELL_SIZE) as usize)
            .min(self.cells.len() - 1)
    }

    fn sample_segment(&self, from: Point2, to: Point2) -> impl Iterator<Item = Point2> + use<> {
        let step_count = ((to - from).amax().min(2.0 * self.half_size.max()) / CELL_SIZE) as usize + 1;
        (0..=step_count).map(move |step| from.lerp(&to, step as f64 / step_count as f64))
    }

    fn sample_box(&self, centre: Point2, size: Point2) -> impl Iterator<Item = Point2> + use<> {
        let [column_count, row_count] =
            size.inf(&(2.0 * self.half_size)).map(|side| (side / CELL_SIZE) as usize + 1).into();
        let fraction = |index: usize, count: usize| index as f64 / count as f64 - 0.5;
        let point = move |column, row| {
            centre + size.component_mul(&Point2::new(fraction(column, column_count), fraction(row, row_count)))
        };
        (0..=row_count).flat_map(move |row| (0..=column_count).map(move |column| point(column, row)))
    }

    fn occupy(&mut self, points: impl Iterator<Item = Point2>, cost: u8) {
        for point in points {
            let cell = self.get_cell_index(point);
            self.cells[cell] = self.cells[cell].max(cost);
        }
    }

    pub fn occupy_polyline(&mut self, points: &[Point2]) {
        for &[from, to] in points.array_windows() {
            self.occupy(self.sample_segment(from, to), LINE_COST);
        }
    }

    pub fn occupy_box(&mut self, centre: Point2, size: Point2) {
        self.occupy(self.sample_box(centre, size), LABEL_COST);
    }

    pub fn compute_segment_cost(&self, from: Point2, to: Point2) -> f64 {
        self.sample_segment(from, to).map(|point| f64::from(self.cells[self.get_cell_index(point)])).sum()
    }

    pub fn compute_box_cost(&self, centre: Point2, size: Point2) -> f64 {
        self.sample_box(centre, size).map(|point| f64::from(self.cells[self.get_cell_index(point)])).sum()
    }

    /// Occupies the cheapest box of `size` at least `gap` from `point`, near `preferred_angle`, and returns its centre.
    pub fn position_near(&mut self, point: Point2, preferred_angle: f64, gap: f64, size: Point2) -> Point2 {
        let positions = (0..4).flat_map(|ring| {
            [0, 6, 1, -1, 5, -5, 2, -2, 4, -4, 3, -3].into_iter().zip(0..).map(move |direction| (ring, direction))
        });
        let candidate = |(ring, (twelfths, rank)): (i32, (i32, i32))| {
            let along = direction_from_angle(preferred_angle + f64::from(twelfths) * std::f64::consts::FRAC_PI_6);
            let half_extent = (0.5 * size).component_div(&along.abs()).min();
            let centre = point + along * (gap + half_extent + 9.0 * f64::from(ring));
            (self.compute_box_cost(centre, size) + 2.0 * f64::from(ring) + 0.1 * f64::from(rank), centre)
        };
        let centre = min_by_cost(positions.map(candidate));
        self.occupy_box(centre, size);
        centre
    }
}

/// Returns the first of `candidates` with the minimum cost. A cost of zero ends the search.
pub(super) fn min_by_cost<T>(mut candidates: impl Iterator<Item = (f64, T)>) -> T {
    let mut best = candidates.next().expect("there is at least one candidate");
    while best.0 > 0.0
        && let Some(next) = candidates.next()
    {
        if next.0 < best.0 {
            best = next;
        }
    }
    best.1
}
