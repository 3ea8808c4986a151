//! Linear and circular patterns. Each point `P` has its image `P′` in the next group.
//!
//! ```text
//! linear      (P′ − P) − (P₀′ − P₀) = 0, where P₀ is the first point
//! circular    P′ − C − R(s α) (P − C) = 0, where α is the value, or 2π / the group count
//! both        r′ = r for each radius, and θ′ = θ + s α for each end angle, with α = 0 in a linear pattern
//! ```

use std::f64::consts::TAU;
use std::mem::discriminant;

use mateline_base::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::constraints::builder::{EquationBuilder, LineEffect, Similarity};
use crate::constraints::family::ConstraintFamily;
use crate::constraints::operand::Operand::{self, Point};
use crate::constraints::shape_parameters::ShapeParameters;
use crate::index::PointIndex;
use crate::measure::Measure;
use crate::model::{Constraint, Dimension, Kind, Model};
use crate::vector::Axis;

pub struct Pattern;

impl ConstraintFamily for Pattern {
    const SORTS_OPERANDS: bool = false;
    const USES_COINCIDENCES: bool = true;

    fn add_equations(builder: &mut EquationBuilder, constraint: &Constraint, operands: &[Operand]) -> Option<()> {
        let (center, members) = match (constraint.kind, operands) {
            (Kind::LinearPattern { .. }, _) => (None, operands),
            (_, [Point(_, center), members @ ..]) => (Some(*center), members),
            _ => return None,
        };
        let group_count = constraint.kind.group_count().map_or(members.len(), usize::from);
        if group_count < 2 || members.len() < group_count || !members.len().is_multiple_of(group_count) {
            return None;
        }
        let group_size = members.len() / group_count;
        let sources = &members[..members.len() - group_size];
        let images = &members[group_size..];
        let mut rotation = Similarity { ratio: 1.0, angle: 0.0, side: 1.0 };
        if center.is_some() {
            rotation.side = builder.use_side();
            rotation.angle =
                if let Dimension::Value(angle) = constraint.dimension { angle } else { TAU / group_count as f64 };
        }

        let point_pairs = pair_points(builder.model, sources, images)?;
        add_point_equations(builder, &point_pairs, center, rotation);
        let source_parameters = ShapeParameters::collect(builder.model, sources);
        let image_parameters = ShapeParameters::collect(builder.model, images);
        for (&source, &image) in source_parameters.radii.iter().zip(&image_parameters.radii) {
            builder.add_equality(source, image);
        }
        for (&source, &image) in source_parameters.angles.iter().zip(&image_parameters.angles) {
            builder.add_linked_angle(Measure::Angle, rotation.side, rotation.angle, &[&[image, source]]);
        }
        builder.expected_redundant_rows += image_parameters.implied_equation_count;
        builder.mark_lines(operands, LineEffect::ReadsDirection);
        Some(())
    }
}

/// Returns each point of `sources` with its image, or `None` if an entity differs in type from its image.
fn pair_points(model: &Model, sources: &[Operand], images: &[Operand]) -> Option<Vec<[PointIndex; 2]>> {
    let mut pairs = Vec::new();
    for (source, image) in sources.iter().zip(images) {
        let source_points = source.get_points(model);
        let image_points = image.get_points(model);
        let get_type = |operand: &Operand| {
            (discriminant(operand.get_shape(model)), model.parameters.get_entity_values(operand.id()).len())
        };
        if get_type(source) != get_type(image) || source_points.len() != image_points.len() {
            return None;
        }
        pairs.extend(source_points.into_iter().zip(image_points).map(<[PointIndex; 2]>::from));
    }
    Some(pairs)
}

/// Adds the equations of each distinct pair. Groups may share points, so the pairs form a graph. The equations of a
/// pair that closes a cycle are counted as redundant by construction.
fn add_point_equations(
    builder: &mut EquationBuilder,
    pairs: &[[PointIndex; 2]],
    center: Option<PointIndex>,
    rotation: Similarity,
) {
    let mut connected = UnionFind::new(2 * pairs.len());
    let mut node_indices = FxHashMap::default();
    let mut seen_pairs = FxHashSet::default();
    for (pair_index, &[source, image]) in pairs.iter().enumerate() {
        let representatives = [source, image].map(|point| builder.coincidences.find_representative(point));
        let is_at_center =
            center.is_some_and(|center| representatives == [builder.coincidences.find_representative(center); 2]);
        if is_at_center || !seen_pairs.insert(representatives) {
            continue;
        }
        let [source_node, image_node] = representatives.map(|point| {
            let next_index = node_indices.len();
            *node_indices.entry(point).or_insert(next_index)
        });
        if !connected.union(source_node, image_node) {
            builder.expected_redundant_rows += 2;
        }
        if let Some(center) = center {
            builder.add_similarity(image, [center, source], rotation);
        } else if pair_index > 0 {
            let [first_source, first_image] = pairs[0];
            for axis in Axis::ALL {
                let arguments = [first_source, first_image, source, image].map(|point| point + axis as u32);
                builder.add(Measure::DifferenceOfDifferences, &[&arguments]);
            }
        }
    }
}
