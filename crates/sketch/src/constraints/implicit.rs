//! What the entities contribute without any constraint: the unknowns, the shape vectors, and the implicit equations
//! that keep the ends of an arc on its curve.

use super::builder::EquationBuilder;
use super::operand::Operand;
use super::point_on_curve::add_point_on_curve;
use crate::equation::{ArcRadius, ParameterKind, ShapeVector};
use crate::index::ParameterIndex;
use crate::model::{EntityId, Model, OwnParameters, Shape, ShapeDefinition, ShapeVectorKind};

pub fn add_entities(builder: &mut EquationBuilder) {
    let model = builder.model;
    builder.set.kinds = vec![ParameterKind::Constant; model.parameters.values.len()];
    builder.set.shape_vectors.reserve(model.entities.len() / 2);
    builder.line_vectors = vec![0; model.entities.slot_count()];
    let mut min = [f64::INFINITY; 2];
    let mut max = [f64::NEG_INFINITY; 2];
    for (id, entity) in model.entities.iter().filter(|&(id, _)| id != Model::ORIGIN) {
        if let Shape::Point = entity.shape {
            let x = model.get_first_parameter(id) as usize;
            builder.set.kinds[x..x + 2].copy_from_slice(&[ParameterKind::X, ParameterKind::Y]);
            for (axis, &coordinate) in model.parameters.values[x..x + 2].iter().enumerate() {
                min[axis] = min[axis].min(coordinate);
                max[axis] = max[axis].max(coordinate);
            }
        } else {
            add_curve(builder, id, &entity.shape);
        }
    }
    builder.set.half_extent = 0.5 * (max[0] - min[0]).max(max[1] - min[1]).max(0.0);
}

#[inline]
fn add_curve(builder: &mut EquationBuilder, id: EntityId, shape: &Shape) {
    let model = builder.model;
    if let Shape::Line { .. } = shape {
        builder.line_vectors[id.index()] = builder.set.shape_vectors.len() as u32;
    }
    shape.visit_shape_vectors(|points, kind| {
        builder.set.shape_vectors.push(ShapeVector {
            ends: get_coordinates(model, points),
            must_not_degenerate: kind != ShapeVectorKind::ControlEdge,
            must_not_reverse: kind == ShapeVectorKind::Radial,
            ..ShapeVector::default()
        });
    });
    match shape.own_parameters() {
        OwnParameters::Radius { center } | OwnParameters::ArcRadius { center, .. } => {
            let radius = model.get_first_parameter(id);
            builder.set.kinds[radius as usize] = ParameterKind::Radius;
            builder.set.entity_links.push([radius, model.get_first_parameter(center)]);
            builder.set.arc_radii.extend(get_arc_radius(model, id));
        }
        OwnParameters::EndAngles => {
            for angle in model.parameters.get_entity_range(id) {
                builder.set.kinds[angle as usize] = ParameterKind::Angle;
            }
        }
        OwnParameters::None | OwnParameters::Position => {}
    }
    for point in shape.constrained_points() {
        add_point_on_curve(builder, model.get_first_parameter(point), &Operand::new(model, id), 0);
    }
}

/// Returns the definition of the radius of `id`, if it is an arc.
#[inline]
pub fn get_arc_radius(model: &Model, id: EntityId) -> Option<ArcRadius> {
    let OwnParameters::ArcRadius { center, start } = model.entities[id].shape.own_parameters() else { return None };
    Some(ArcRadius { radius: model.get_first_parameter(id), ends: get_coordinates(model, [center, start]) })
}

#[inline]
fn get_coordinates(model: &Model, [start, end]: [EntityId; 2]) -> [ParameterIndex; 4] {
    let start = model.get_first_parameter(start);
    let end = model.get_first_parameter(end);
    [start, start + 1, end, end + 1]
}
