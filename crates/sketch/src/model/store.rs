//! The tables of a sketch, and read access to its geometry.

use mateline_base::{Item, Table};
use mateline_geom::Unit;
use smallvec::SmallVec;

use super::constraint::{Constraint, ConstraintId, Dimension};
use super::entity::{Entity, EntityId, Shape};
use super::error::{Cause, ItemId, Label, SketchError};
use super::parameters::ParameterVector;
use super::shapes::{OwnParameters, ShapeDefinition};
use crate::curve::Curve;
use crate::index::{ParameterIndex, xy};
use crate::vector::{CurveVector, Vector2};

#[derive(Clone, Debug)]
pub struct Model {
    pub unit: Unit,
    pub entities: Table<Entity>,
    pub constraints: Table<Constraint>,
    pub parameters: ParameterVector,
}

impl Model {
    pub const ORIGIN: EntityId = EntityId::from_parts(0, 0);

    /// Creates a model that has only the origin.
    pub fn new(unit: Unit) -> Self {
        let mut entities = Table::default();
        let origin = entities.insert_or_replace(None, Entity::named("origin", Shape::Point));
        let mut parameters = ParameterVector::default();
        parameters.write_entity(origin, &[0.0, 0.0]);
        Self { unit, entities, constraints: Table::default(), parameters }
    }

    /// Returns the shape of `id`, which may be invalid.
    #[inline]
    pub fn try_get_shape(&self, id: EntityId) -> Result<&Shape, SketchError> {
        Ok(&self.entities.try_get::<ItemId, Cause>(id)?.shape)
    }

    #[inline]
    pub fn try_get_constraint(&self, id: ConstraintId) -> Result<&Constraint, SketchError> {
        self.constraints.try_get(id)
    }

    pub fn find_entity(&self, name: &str) -> Result<EntityId, SketchError> {
        self.entities.find(name).ok_or_else(|| create_unknown_name_error::<Entity>(name))
    }

    pub fn find_constraint(&self, name: &str) -> Result<ConstraintId, SketchError> {
        self.constraints.find(name).ok_or_else(|| create_unknown_name_error::<Constraint>(name))
    }

    pub fn create_entity_error(&self, id: EntityId, cause: impl Into<Cause>) -> SketchError {
        SketchError::invalid_item(self.entities.get_label(id), cause)
    }

    pub fn create_constraint_error(&self, id: ConstraintId, cause: impl Into<Cause>) -> SketchError {
        SketchError::invalid_item(self.constraints.get_label(id), cause)
    }

    /// Returns the index of the entity's first parameter: a point's x, or a radius.
    #[inline]
    pub fn get_first_parameter(&self, id: EntityId) -> ParameterIndex {
        self.parameters.get_entity_range(id).start
    }

    /// Returns the position of `point`, which must be a valid point.
    #[inline]
    pub fn get_position(&self, point: EntityId) -> Vector2 {
        self.parameters.get_point(self.get_first_parameter(point))
    }

    #[inline]
    pub fn try_get_position(&self, id: EntityId) -> Result<Vector2, SketchError> {
        match self.try_get_shape(id)? {
            Shape::Point => Ok(self.get_position(id)),
            _ => Err(self.create_entity_error(id, "the entity is not a point")),
        }
    }

    /// Returns the distance between two valid points.
    pub fn measure_distance(&self, from: EntityId, to: EntityId) -> f64 {
        (self.get_position(to) - self.get_position(from)).length()
    }

    /// Returns the parameters that the host sees. An arc's radius is an internal unknown, and not among them.
    #[inline]
    pub fn try_get_parameters(&self, id: EntityId) -> Result<&[f64], SketchError> {
        Ok(match self.try_get_shape(id)?.own_parameters() {
            OwnParameters::ArcRadius { .. } => &[],
            _ => self.parameters.get_entity_values(id),
        })
    }

    pub fn try_get_radius(&self, id: EntityId) -> Result<f64, SketchError> {
        match self.try_get_shape(id)?.own_parameters() {
            OwnParameters::ArcRadius { center, start } => Ok(self.measure_distance(center, start)),
            OwnParameters::Radius { .. } => Ok(self.parameters.get_entity_values(id)[0]),
            _ => Err(self.create_entity_error(id, "the entity has no radius")),
        }
    }

    /// Returns the formula of the curve `id` and the indices of its arguments, or `None` for a point.
    pub fn get_curve(&self, id: EntityId) -> Option<(Curve, SmallVec<ParameterIndex, 8>)> {
        let shape = &self.entities[id].shape;
        let curve = shape.curve()?;
        let points = shape.points().into_iter().take(curve.point_count());
        let coordinates = points.flat_map(|point| xy(self.get_first_parameter(point)));
        Some((curve, coordinates.chain(self.parameters.get_entity_range(id)).collect()))
    }

    /// Returns the dimensions that are linked to a constraint that satisfies `is_source`.
    pub fn find_dependent_dimensions(
        &self,
        is_source: impl Fn(ConstraintId) -> bool,
    ) -> impl Iterator<Item = ConstraintId> {
        self.constraints.iter().filter_map(move |(id, constraint)| match constraint.dimension {
            Dimension::Linked { source, .. } if is_source(source) => Some(id),
            _ => None,
        })
    }
}

fn create_unknown_name_error<T: Item>(name: &str) -> SketchError
where
    ItemId: From<mateline_base::Id<T>>,
{
    SketchError::UnknownItem(Label::new::<T>(None, Some(name)))
}
