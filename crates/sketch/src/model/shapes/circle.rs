//! Circles and circular arcs. An arc has the implicit equations `|start − center| = r` and `|end − center| = r`.

use smallvec::SmallVec;

use super::definition::{IncidentPoint, OwnParameters, ShapeDefinition, ShapeVectorKind};
use crate::curve::Curve;
use crate::model::entity::EntityId;

pub struct Circle {
    pub center: EntityId,
}

impl ShapeDefinition for Circle {
    #[inline]
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from([self.center])
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::Circle)
    }

    #[inline]
    fn own_parameters(&self) -> OwnParameters {
        OwnParameters::Radius { center: self.center }
    }
}

pub struct Arc {
    pub center: EntityId,
    pub start: EntityId,
    pub end: EntityId,
}

impl ShapeDefinition for Arc {
    #[inline]
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from([self.center, self.start, self.end])
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::Circle)
    }

    #[inline]
    fn own_parameters(&self) -> OwnParameters {
        OwnParameters::ArcRadius { center: self.center, start: self.start }
    }

    #[inline]
    fn visit_shape_vectors(&self, mut visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        visit([self.center, self.start], ShapeVectorKind::Radial);
        visit([self.center, self.end], ShapeVectorKind::Radial);
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        SmallVec::from([self.start, self.end].map(IncidentPoint::from))
    }

    fn arc_ends(&self) -> Option<[EntityId; 2]> {
        Some([self.start, self.end])
    }

    #[inline]
    fn constrained_points(&self) -> SmallVec<EntityId, 2> {
        SmallVec::from([self.start, self.end])
    }
}
