//! Points, bounding boxes and the viewport, in the plane of a drawing.

use nalgebra::Vector2;

/// A position or a vector in the plane.
pub(super) type Point2 = Vector2<f64>;

/// Returns `along` rotated counter-clockwise by π/2.
pub(super) fn perp(along: Point2) -> Point2 {
    Point2::new(-along.y, along.x)
}

/// Returns the unit vector at `angle` from the x axis.
pub(super) fn direction_from_angle(angle: f64) -> Point2 {
    Point2::new(angle.cos(), angle.sin())
}

pub(super) fn polar_angle(along: Point2) -> f64 {
    along.y.atan2(along.x)
}

/// Returns the unit vector in the direction `along`, or the x axis if `along` is zero.
pub(super) fn normalize_or_x(along: Point2) -> Point2 {
    along.try_normalize(1e-9).unwrap_or(Point2::x())
}

/// Returns the orthogonal projection of `point` onto the line through `start` and `end`.
pub(super) fn project_onto_line(point: Point2, [start, end]: [Point2; 2]) -> Point2 {
    let along = normalize_or_x(end - start);
    start + along * along.dot(&(point - start))
}

/// An axis-aligned bounding box.
#[derive(Clone, Copy)]
pub(super) struct Aabb2 {
    pub low: Point2,
    pub high: Point2,
}

impl Aabb2 {
    pub const EMPTY: Self = Self { low: Point2::new(f64::MAX, f64::MAX), high: Point2::new(f64::MIN, f64::MIN) };

    pub fn from_points(points: impl IntoIterator<Item = Point2>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    pub fn including(self, point: Point2) -> Self {
        Self { low: self.low.inf(&point), high: self.high.sup(&point) }
    }

    pub fn size(&self) -> Point2 {
        (self.high - self.low).map(|side| side.max(0.0))
    }

    pub fn centre(&self) -> Point2 {
        0.5 * self.low + 0.5 * self.high
    }
}

/// The map from the model's plane to the canvas. It takes the centre of the model to the origin.
#[derive(Clone, Copy)]
pub(super) struct Viewport {
    centre: Point2,
    /// Pixels per unit of the model.
    pub scale: f64,
    /// The size of the model, in pixels.
    pub size: Point2,
}

impl Viewport {
    /// Fits `extent` into an area that grows with `item_count`, so that the items do not overlap.
    pub fn new(extent: Aabb2, item_count: usize) -> Self {
        let area = Point2::new(640.0, 440.0) * (item_count as f64 / 60.0).sqrt().clamp(1.0, 10.0);
        let scale = Some(area.component_div(&extent.size()).min()).filter(|scale| scale.is_finite()).unwrap_or(1.0);
        Self { centre: extent.centre(), scale, size: extent.size() * scale }
    }

    pub fn map_point(&self, position: impl Into<Point2>) -> Point2 {
        (position.into() - self.centre) * self.scale
    }
}
