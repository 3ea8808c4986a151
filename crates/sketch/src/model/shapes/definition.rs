//! What the rest of the crate needs to know about a type of entity.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::curve::Curve;
use crate::model::entity::EntityId;
use crate::model::error::Cause;

/// Up to this many ids, a quadratic search for a duplicate is faster than hashing.
const MAX_LINEAR_SEARCH_COUNT: usize = 8;

/// The scalars that an entity stores in the parameter vector.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnParameters {
    None,
    /// x and y.
    Position,
    /// A radius about `center`.
    Radius {
        center: EntityId,
    },
    /// A radius that is an unknown of the equations, but is defined by the distance from `center` to `start`.
    ArcRadius {
        center: EntityId,
        start: EntityId,
    },
    /// The tangent angles at the start and the end.
    EndAngles,
}

/// The role of a vector between two defining points. A solve changes these vectors as little as it can.
#[derive(Clone, Copy, PartialEq)]
pub enum ShapeVectorKind {
    /// A line, or a chord of a spline. It must not degenerate.
    Chord,
    /// From a centre to a point on the curve. It must neither degenerate nor reverse in a drag.
    Radial,
    /// An edge of a control polygon, which may have zero length.
    ControlEdge,
}

/// A defining point that lies on its curve.
#[derive(Clone, Copy)]
pub struct IncidentPoint {
    pub point: EntityId,
    /// The point's parameter on a spline. On other curves it follows from the position.
    pub parameter: Option<f64>,
}

impl From<EntityId> for IncidentPoint {
    fn from(point: EntityId) -> Self {
        Self { point, parameter: None }
    }
}

/// The definition of a type of entity.
pub trait ShapeDefinition {
    /// Returns the points that define the entity. The first [`Curve::point_count`] are arguments of its curve.
    fn defining_points(&self) -> SmallVec<EntityId, 4>;

    /// Returns the formula of the curve, or `None` for a point.
    fn curve(&self) -> Option<Curve>;

    fn own_parameters(&self) -> OwnParameters {
        OwnParameters::None
    }

    /// Checks the number of defining points, where the type does not fix it.
    fn validate_point_count(&self) -> Result<(), Cause> {
        Ok(())
    }

    /// Returns a point that has two roles that require distinct points.
    fn find_duplicate_point(&self) -> Option<EntityId> {
        find_duplicate(&self.defining_points())
    }

    /// Calls `visit` with the start and the end of each shape vector.
    fn visit_shape_vectors(&self, _visit: impl FnMut([EntityId; 2], ShapeVectorKind)) {}

    /// Returns the defining points that lie on the curve, its ends first.
    fn incident_points(&self) -> SmallVec<IncidentPoint, 4> {
        SmallVec::new()
    }

    /// Returns the start and the end, if the entity is an arc of a closed curve.
    fn arc_ends(&self) -> Option<[EntityId; 2]> {
        None
    }

    /// Returns the points that an implicit equation keeps on the curve.
    fn constrained_points(&self) -> SmallVec<EntityId, 2> {
        SmallVec::new()
    }
}

/// Returns the first of `ids` that equals an earlier one.
pub fn find_duplicate(ids: &[EntityId]) -> Option<EntityId> {
    if ids.len() <= MAX_LINEAR_SEARCH_COUNT {
        return ids.iter().enumerate().find(|&(index, id)| ids[..index].contains(id)).map(|(_, &id)| id);
    }
    let mut seen = FxHashSet::default();
    ids.iter().copied().find(|&id| !seen.insert(id))
}
