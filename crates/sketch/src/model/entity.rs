//! Points and curves.

use std::sync::Arc;

use mateline_base::{Id, Item, Named, limits};
use mateline_geom::curve::BSplineBasis;

/// Identifies an entity.
pub type EntityId = Id<Entity>;

/// A point or a curve. Its parameters, which solving changes, are in [`Sketch::numbers`](crate::Sketch::numbers).
#[derive(Clone, Debug, PartialEq)]
pub struct Entity {
    /// A name that is unique among the entities.
    pub name: Option<String>,
    /// User data, which Mateline only stores.
    pub tag: u64,
    /// The entity's type and defining points.
    pub shape: Shape,
}

/// The type of an entity, and the points that define it. Arcs run counter-clockwise.
#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the variants document their fields")]
pub enum Shape {
    /// Its parameters are x and y.
    Point,
    /// A line segment.
    Line { start: EntityId, end: EntityId },
    /// Its parameter is the radius.
    Circle { center: EntityId },
    /// A circular arc, whose radius is the distance from `center` to `start`.
    Arc { center: EntityId, start: EntityId, end: EntityId },
    /// `major` is an end of one axis. Its parameter is the radius along the other axis.
    Ellipse { center: EntityId, major: EntityId },
    /// An arc of an [ellipse](Self::Ellipse), with the same parameter.
    EllipticalArc { center: EntityId, major: EntityId, start: EntityId, end: EntityId },
    /// A C² cubic spline that interpolates `points`. The parameters of an open spline are its tangent angles at the
    /// start and the end. By default they are those of the parabola through the three nearest points.
    Spline { points: Arc<[EntityId]>, closed: bool },
    /// A rational B-spline on the control `points`.
    BSpline { points: Arc<[EntityId]>, basis: Arc<BSplineBasis> },
}

impl Entity {
    /// Creates an entity with a name.
    pub fn named(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: Some(name.into()), tag: 0, shape }
    }
}

impl From<Shape> for Entity {
    fn from(shape: Shape) -> Self {
        Self { name: None, tag: 0, shape }
    }
}

impl Named for Entity {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

impl Item for Entity {
    const NOUN: &str = "entity";
    const PLURAL: &str = "entities";
    const MAX_COUNT: usize = limits::MAX_SKETCH_ITEMS;
    /// The origin.
    const BUILT_IN_COUNT: usize = 1;
}
