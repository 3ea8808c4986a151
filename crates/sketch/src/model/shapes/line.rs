//! Line segments.

use smallvec::SmallVec;

use super::definition::{IncidentPoint, ShapeDefinition, ShapeVectorKind};
use crate::curve::Curve;
use crate::model::entity::EntityId;

pub struct Line {
    pub start: EntityId,
    pub end: EntityId,
}

impl ShapeDefinition for Line {
    #[inline]
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from([self.start, self.end])
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::Line)
    }

    #[inline]
    fn visit_shape_vectors(&self, mut visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        visit([self.start, self.end], ShapeVectorKind::Chord);
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        SmallVec::from([self.start, self.end].map(IncidentPoint::from))
    }
}
