//! Ellipses and elliptical arcs. An arc has an implicit point-on-curve equation for each end other than `major`.

use smallvec::SmallVec;

use super::definition::{IncidentPoint, OwnParameters, ShapeDefinition, ShapeVectorKind, find_duplicate};
use crate::curve::Curve;
use crate::model::entity::EntityId;

pub struct Ellipse {
    pub center: EntityId,
    pub major: EntityId,
}

impl ShapeDefinition for Ellipse {
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from([self.center, self.major])
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::Ellipse)
    }

    #[inline]
    fn own_parameters(&self) -> OwnParameters {
        OwnParameters::Radius { center: self.center }
    }

    fn visit_shape_vectors(&self, mut visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        visit([self.center, self.major], ShapeVectorKind::Radial);
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        SmallVec::from([IncidentPoint::from(self.major)])
    }
}

pub struct EllipticalArc {
    pub center: EntityId,
    pub major: EntityId,
    pub start: EntityId,
    pub end: EntityId,
}

impl ShapeDefinition for EllipticalArc {
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from([self.center, self.major, self.start, self.end])
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::Ellipse)
    }

    #[inline]
    fn own_parameters(&self) -> OwnParameters {
        OwnParameters::Radius { center: self.center }
    }

    /// The arc may start or end at `major`.
    fn find_duplicate_point(&self) -> Option<EntityId> {
        find_duplicate(&[self.center, self.major]).or(find_duplicate(&[self.center, self.start, self.end]))
    }

    fn visit_shape_vectors(&self, mut visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        for point in [self.major, self.start, self.end] {
            visit([self.center, point], ShapeVectorKind::Radial);
        }
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        SmallVec::from([self.start, self.end, self.major].map(IncidentPoint::from))
    }

    fn arc_ends(&self) -> Option<[EntityId; 2]> {
        Some([self.start, self.end])
    }

    fn constrained_points(&self) -> SmallVec<EntityId, 2> {
        [self.start, self.end].into_iter().filter(|&end| end != self.major).collect()
    }
}
