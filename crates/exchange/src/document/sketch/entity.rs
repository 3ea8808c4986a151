//! A sketch's points and curves.

use std::sync::Arc;

use mateline_base::Control;
use mateline_sketch::{BSplineBasis, Entity, EntityId, Shape, Sketch};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::names::get_entity_name;
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::{Number, Scale};
use crate::document::serde_helpers::is_default;

#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema, PartialEq)]
#[serde(rename_all = "snake_case")]
enum EntityType {
    #[default]
    Point,
    Line,
    Circle,
    Arc,
    Ellipse,
    EllipticalArc,
    Spline,
    BSpline,
}

/// A point or a curve. Curves refer to their points by id, and arcs run counter-clockwise.
#[skip_serializing_none]
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Entity")]
pub(super) struct JsonEntity {
    id: String,
    r#type: EntityType,
    /// The coordinates of a point.
    at: Option<[f64; 2]>,
    center: Option<String>,
    /// An end of one axis of an ellipse.
    major: Option<String>,
    start: Option<String>,
    end: Option<String>,
    /// The radius of a circle.
    radius: Option<f64>,
    /// The radius of an ellipse perpendicular to the axis through `major`.
    minor_radius: Option<f64>,
    /// The interpolated points of a spline, or the control points of a B-spline.
    points: Option<Vec<String>>,
    /// Whether a spline is periodic.
    closed: Option<bool>,
    /// The tangent angles of an open spline at its start and its end, in degrees.
    angles: Option<[Number; 2]>,
    /// The degree of a B-spline. The default is 3, or less for fewer than four points.
    degree: Option<usize>,
    /// The knot vector of a B-spline. The default is clamped and uniform.
    knots: Option<Vec<f64>>,
    /// The weights of a B-spline's control points.
    weights: Option<Vec<f64>>,
    /// User data, which Mateline only stores.
    #[serde(default, skip_serializing_if = "is_default")]
    tag: u64,
}

/// Adds the entities in their order, except that a point is added before the first curve that refers to it.
pub(super) fn add_entities(
    entities: &[JsonEntity],
    sketch: &mut Sketch,
    control: &Control,
) -> Result<(), DocumentError> {
    let points = entities.iter().enumerate().rev().filter(|(_, entity)| entity.r#type == EntityType::Point);
    let mut pending_points: FxHashMap<&str, usize> =
        points.map(|(index, entity)| (entity.id.as_str(), index)).collect();
    let mut is_added = vec![false; entities.len()];
    for (index, entity) in entities.iter().enumerate() {
        control.check_cancelled()?;
        let referenced = [&entity.center, &entity.major, &entity.start, &entity.end].into_iter().flatten();
        let dependencies =
            referenced.chain(entity.points.iter().flatten()).filter_map(|name| pending_points.remove(name.as_str()));
        for index in dependencies.chain([index]) {
            if !std::mem::replace(&mut is_added[index], true) {
                let entity = &entities[index];
                entity
                    .add_to_sketch(sketch)
                    .map_err(|error| error.for_item("entity", &entity.id))
                    .at_item("entities", index)?;
            }
        }
    }
    Ok(())
}

fn require_key<T>(value: Option<T>, key: &str) -> Result<T, DocumentError> {
    value.ok_or_else(|| DocumentError::new(format_args!("the key `{key}` is missing")))
}

impl JsonEntity {
    fn add_to_sketch(&self, sketch: &mut Sketch) -> Result<(), DocumentError> {
        let find_point = |name: &Option<String>, key| sketch.find_entity(require_key(name.as_ref(), key)?).at(key);
        let center = || find_point(&self.center, "center");
        let major = || find_point(&self.major, "major");
        let start = || find_point(&self.start, "start");
        let end = || find_point(&self.end, "end");
        let points = || -> Result<Arc<[EntityId]>, DocumentError> {
            let names = require_key(self.points.as_ref(), "points")?.iter().enumerate();
            names.map(|(index, name)| sketch.find_entity(name).at_item("points", index)).collect()
        };
        let minor_radius = || require_key(self.minor_radius, "minor_radius").map(|radius| vec![radius]);
        let (shape, parameters, allowed_keys): (_, _, &[&str]) = match self.r#type {
            EntityType::Point => (Shape::Point, require_key(self.at, "at")?.to_vec(), &["at"]),
            EntityType::Line => (Shape::Line { start: start()?, end: end()? }, vec![], &["start", "end"]),
            EntityType::Circle => {
                (Shape::Circle { center: center()? }, vec![require_key(self.radius, "radius")?], &["center", "radius"])
            }
            EntityType::Arc => {
                (Shape::Arc { center: center()?, start: start()?, end: end()? }, vec![], &["center", "start", "end"])
            }
            EntityType::Ellipse => (
                Shape::Ellipse { center: center()?, major: major()? },
                minor_radius()?,
                &["center", "major", "minor_radius"],
            ),
            EntityType::EllipticalArc => {
                let shape = Shape::EllipticalArc { center: center()?, major: major()?, start: start()?, end: end()? };
                (shape, minor_radius()?, &["center", "major", "minor_radius", "start", "end"])
            }
            EntityType::Spline => {
                let angles = self.angles.iter().flatten().map(|angle| angle.to_internal(Scale::Angle)).collect();
                (
                    Shape::Spline { points: points()?, closed: self.closed == Some(true) },
                    angles,
                    &["points", "closed", "angles"],
                )
            }
            EntityType::BSpline => {
                let points = points()?;
                let [knots, weights] = [&self.knots, &self.weights].map(|list| list.as_deref().unwrap_or_default());
                let basis = Arc::new(BSplineBasis::new(points.len(), self.degree, knots, weights)?);
                (Shape::BSpline { points, basis }, vec![], &["points", "degree", "knots", "weights"])
            }
        };
        if let Some(unexpected) = self.list_present_keys().find(|key| !allowed_keys.contains(key)) {
            return Err(DocumentError::new(format_args!("a {} has no `{unexpected}`", shape.name())).at(unexpected));
        }
        sketch.add_entity(Entity { name: Some(self.id.clone()), tag: self.tag, shape }, &parameters)?;
        Ok(())
    }

    fn list_present_keys(&self) -> impl Iterator<Item = &'static str> {
        macro_rules! present {
            ($($key:ident),*) => { [$(self.$key.is_some().then_some(stringify!($key))),*].into_iter().flatten() };
        }
        present!(at, center, major, start, end, radius, minor_radius, points, closed, angles, degree, knots, weights)
    }

    pub(super) fn from_model(sketch: &Sketch, id: EntityId) -> Self {
        let entity = &sketch.entities()[id];
        let parameters = sketch.numbers(id).unwrap_or_default();
        let name = |point| Some(get_entity_name(sketch, point));
        let base = Self { id: get_entity_name(sketch, id), tag: entity.tag, ..Self::default() };
        let radius = parameters.first().copied();
        let get_names =
            |points: &[EntityId]| Some(points.iter().map(|&point| get_entity_name(sketch, point)).collect());
        match entity.shape {
            Shape::Point => Self { at: parameters.try_into().ok(), ..base },
            Shape::Line { start, end } => Self { r#type: EntityType::Line, start: name(start), end: name(end), ..base },
            Shape::Circle { center } => Self { r#type: EntityType::Circle, center: name(center), radius, ..base },
            Shape::Arc { center, start, end } => {
                Self { r#type: EntityType::Arc, center: name(center), start: name(start), end: name(end), ..base }
            }
            Shape::Ellipse { center, major } => Self {
                r#type: EntityType::Ellipse,
                center: name(center),
                major: name(major),
                minor_radius: radius,
                ..base
            },
            Shape::EllipticalArc { center, major, start, end } => {
                let [center, major, start, end] = [center, major, start, end].map(name);
                Self { r#type: EntityType::EllipticalArc, center, major, start, end, minor_radius: radius, ..base }
            }
            Shape::Spline { ref points, closed } => {
                let angles = <[f64; 2]>::try_from(parameters)
                    .ok()
                    .map(|angles| angles.map(|angle| Number::new(angle, Scale::Angle)));
                Self {
                    r#type: EntityType::Spline,
                    points: get_names(points),
                    closed: closed.then_some(true),
                    angles,
                    ..base
                }
            }
            Shape::BSpline { ref points, ref basis } => {
                let weights =
                    Some(basis.weights().to_vec()).filter(|weights| weights.iter().any(|&weight| weight != 1.0));
                let degree = Some(basis.degree());
                let knots = Some(basis.knots().to_vec());
                Self { r#type: EntityType::BSpline, points: get_names(points), degree, knots, weights, ..base }
            }
        }
    }
}
