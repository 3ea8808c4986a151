//! Interpolating cubic splines.

use smallvec::SmallVec;

use super::definition::{IncidentPoint, OwnParameters, ShapeDefinition, ShapeVectorKind, find_duplicate};
use crate::curve::Curve;
use crate::model::entity::EntityId;
use crate::model::error::Cause;

pub struct OpenSpline<'a> {
    pub points: &'a [EntityId],
}

impl ShapeDefinition for OpenSpline<'_> {
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from(self.points)
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::OpenSpline { point_count: self.points.len() })
    }

    #[inline]
    fn own_parameters(&self) -> OwnParameters {
        OwnParameters::EndAngles
    }

    fn validate_point_count(&self) -> Result<(), Cause> {
        (self.points.len() >= 2).ok_or("an open spline needs at least two points".into())
    }

    /// A spline of more than two points may end at its first point.
    fn find_duplicate_point(&self) -> Option<EntityId> {
        match self.points.len() {
            count @ 3.. => find_duplicate(&self.points[1..]).or(find_duplicate(&self.points[..count - 1])),
            _ => find_duplicate(self.points),
        }
    }

    fn visit_shape_vectors(&self, mut visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        for &chord in self.points.array_windows() {
            visit(chord, ShapeVectorKind::Chord);
        }
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        list_interpolated_points(self.points, self.points.len() - 1)
    }
}

pub struct ClosedSpline<'a> {
    pub points: &'a [EntityId],
}

impl ShapeDefinition for ClosedSpline<'_> {
    fn defining_points(&self) -> SmallVec<EntityId, 4> {
        SmallVec::from(self.points)
    }

    fn curve(&self) -> Option<Curve> {
        Some(Curve::ClosedSpline { point_count: self.points.len() })
    }

    fn validate_point_count(&self) -> Result<(), Cause> {
        (self.points.len() >= 3).ok_or("a closed spline needs at least three points".into())
    }

    fn visit_shape_vectors(&self, mut visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {
        for (index, &start) in self.points.iter().enumerate() {
            visit([start, self.points[(index + 1) % self.points.len()]], ShapeVectorKind::Chord);
        }
    }

    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        list_interpolated_points(self.points, self.points.len())
    }
}

/// Returns `points` with their curve parameters, the first and the last point first.
fn list_interpolated_points(points: &[EntityId], segment_count: usize) -> SmallVec<IncidentPoint, 4> {
    let last = points.len() - 1;
    let indices = [0, last].into_iter().chain(1..last);
    indices
        .map(|index| IncidentPoint { point: points[index], parameter: Some(index as f64 / segment_count as f64) })
        .collect()
}
