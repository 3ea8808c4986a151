//! Rational B-splines.

use std::sync::Arc;

use mateline_geom::curve::BSplineBasis;
use smallvec::SmallVec;

use super::definition::{IncidentPoint, ShapeDefinition, ShapeVectorKind};
use crate::curve::Curve;
use crate::model::entity::EntityId;
use crate::model::error::Cause;

pub struct BSpline<'a> {
    pub points: &'a [EntityId],
    pub basis: &'a Arc<BSplineBasis>,
}

impl ShapeDefinition for BSpline<'_> {
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from(self.points)
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::BSpline(self.basis.clone()))
    }

    fn validate_point_count(&self) -> Result<(), Cause> {
        let expected = self.basis.point_count();
        let found = self.points.len();
        (found == expected).ok_or(Cause::WrongCount { what: "control points", expected, found })
    }

    /// Control points may repeat.
    fn find_duplicate_point(&self) -> Option<EntityId> {
        None
    }

    fn visit_shape_vectors(&self, mut visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        for &edge in self.points.array_windows() {
            visit(edge, ShapeVectorKind::ControlEdge);
        }
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        let mut ends = SmallVec::new();
        if self.basis.is_start_clamped() {
            ends.push(IncidentPoint { point: self.points[0], parameter: Some(0.0) });
        }
        if self.basis.is_end_clamped() {
            ends.push(IncidentPoint { point: self.points[self.points.len() - 1], parameter: Some(1.0) });
        }
        ends
    }
}
