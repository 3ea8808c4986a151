//! Points.

use smallvec::SmallVec;

use super::definition::{OwnParameters, ShapeDefinition};
use crate::curve::Curve;
use crate::model::entity::EntityId;

pub struct Point;

impl ShapeDefinition for Point {
    #[inline]
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::new()
    }

    fn curve(&self) -> Option<Curve> {
        None
    }

    #[inline]
    fn own_parameters(&self) -> OwnParameters {
        OwnParameters::Position
    }
}
