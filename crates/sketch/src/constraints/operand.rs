//! An entity as the indices of its parameters.

use smallvec::SmallVec;

use crate::index::{ParameterIndex, PointIndex};
use crate::model::{EntityId, Model, Shape};

#[derive(Clone, Copy)]
pub struct Line {
    pub id: EntityId,
    pub start: PointIndex,
    pub end: PointIndex,
}

impl Line {
    #[inline]
    pub fn arguments(&self) -> [ParameterIndex; 4] {
        [self.start, self.start + 1, self.end, self.end + 1]
    }
}

#[derive(Clone, Copy)]
pub struct CircleOrArc {
    pub id: EntityId,
    pub center: PointIndex,
    pub radius: ParameterIndex,
    /// The start and the end of an arc.
    pub ends: Option<[PointIndex; 2]>,
}

impl CircleOrArc {
    #[inline]
    pub fn arguments(&self) -> [ParameterIndex; 3] {
        [self.center, self.center + 1, self.radius]
    }
}

#[derive(Clone, Copy)]
pub enum Operand {
    Point(EntityId, PointIndex),
    Line(Line),
    Circle(CircleOrArc),
    /// A curve without measures of its own: an ellipse or a spline.
    GeneralCurve(EntityId),
}

impl Operand {
    #[inline(always)]
    pub fn new(model: &Model, id: EntityId) -> Self {
        let get_index = |id| model.get_first_parameter(id);
        match model.entities[id].shape {
            Shape::Point => Self::Point(id, get_index(id)),
            Shape::Line { start, end } => Self::Line(Line { id, start: get_index(start), end: get_index(end) }),
            Shape::Circle { center } => {
                Self::Circle(CircleOrArc { id, center: get_index(center), radius: get_index(id), ends: None })
            }
            Shape::Arc { center, start, end } => {
                let ends = Some([get_index(start), get_index(end)]);
                Self::Circle(CircleOrArc { id, center: get_index(center), radius: get_index(id), ends })
            }
            _ => Self::GeneralCurve(id),
        }
    }

    /// Puts two operands in canonical order: points, lines, circles, and then general curves. The sort is stable.
    #[inline]
    pub fn sort_pair(pair: &mut [Self; 2]) {
        if pair[0].sort_key() > pair[1].sort_key() {
            pair.swap(0, 1);
        }
    }

    /// Returns the two `entities` in canonical order, or `None` if there are not exactly two.
    pub fn create_sorted_pair(model: &Model, entities: &[EntityId]) -> Option<[Self; 2]> {
        let &[a, b] = entities else { return None };
        let mut pair = [Self::new(model, a), Self::new(model, b)];
        Self::sort_pair(&mut pair);
        Some(pair)
    }

    pub fn create_all(model: &Model, entities: &[EntityId]) -> SmallVec<Self, 3> {
        entities.iter().map(|&id| Self::new(model, id)).collect()
    }

    fn sort_key(&self) -> u8 {
        match self {
            Self::Point(..) => 0,
            Self::Line(_) => 1,
            Self::Circle(_) => 2,
            Self::GeneralCurve(_) => 3,
        }
    }

    pub fn id(&self) -> EntityId {
        match *self {
            Self::Point(id, _) | Self::GeneralCurve(id) => id,
            Self::Line(Line { id, .. }) | Self::Circle(CircleOrArc { id, .. }) => id,
        }
    }

    pub fn get_shape<'a>(&self, model: &'a Model) -> &'a Shape {
        &model.entities[self.id()].shape
    }

    /// Returns a point itself, or the defining points of a curve.
    pub fn get_points(&self, model: &Model) -> SmallVec<PointIndex, 4> {
        match *self {
            Self::Point(_, point) => SmallVec::from([point]),
            _ => self.get_shape(model).points().iter().map(|&id| model.get_first_parameter(id)).collect(),
        }
    }
}
