//! From the host's drags to target values of parameters.

use mateline_base::limits::{check_finite, check_positive};

use crate::index::{ParameterIndex, xy};
use crate::model::{EntityId, Model, Shape, SketchError};

/// A dragged entity and its target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the variants document their fields")]
pub enum Drag {
    /// Moves a point `to` a position. A curve is translated so that its first point, the start or the centre, goes
    /// there.
    Move { entity: EntityId, to: [f64; 2] },
    /// Changes the radius of a circle or an arc, or the minor radius of an ellipse, keeping its centre if it can.
    Radius { entity: EntityId, to: f64 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Priority {
    Required,
    /// Dropped if not all targets can be reached together.
    Optional,
}

#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub parameter: ParameterIndex,
    pub value: f64,
    pub priority: Priority,
}

/// Validates `drag`, and appends its targets to `targets`.
pub fn collect_targets(model: &Model, drag: &Drag, targets: &mut Vec<Target>) -> Result<(), SketchError> {
    let (Drag::Move { entity, .. } | Drag::Radius { entity, .. }) = *drag;
    // `Shape::points` would allocate for a long spline.
    let points: &[EntityId] = match model.try_get_shape(entity)? {
        Shape::Point => &[entity],
        Shape::Spline { points, .. } | Shape::BSpline { points, .. } => points,
        shape => &shape.points(),
    };
    let first_position = model.get_position(points[0]);
    let mut add_point_target = |point: EntityId, position: [f64; 2], priority| {
        for (parameter, value) in xy(model.get_first_parameter(point)).into_iter().zip(position) {
            targets.push(Target { parameter, value, priority });
        }
    };
    match *drag {
        Drag::Move { to, .. } => {
            for coordinate in to {
                check_finite("target", coordinate).map_err(|cause| model.create_entity_error(entity, cause))?;
            }
            for &point in points {
                let offset = model.get_position(point) - first_position;
                add_point_target(point, [to[0] + offset.x, to[1] + offset.y], Priority::Required);
            }
        }
        Drag::Radius { to, .. } => {
            model.try_get_radius(entity)?;
            let value = check_positive("radius", to).map_err(|cause| model.create_entity_error(entity, cause))?;
            add_point_target(points[0], first_position.into(), Priority::Optional);
            targets.push(Target { parameter: model.get_first_parameter(entity), value, priority: Priority::Required });
        }
    }
    Ok(())
}
