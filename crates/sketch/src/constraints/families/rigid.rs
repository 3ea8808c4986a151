//! A rigid set. Its baseline runs from its first point `A` to the point `B` that was farthest from `A`.
//!
//! ```text
//! |B − A| = l
//! Pᵢ − A − (ρᵢ / l) R(φᵢ) (B − A) = 0 for each other point
//! r = r₀ for each radius
//! θ = the polar angle of B − A + θ₀, for each end angle of a spline
//! ```
//!
//! The captured values are the index of `B`, the polar coordinates `(ρᵢ, φᵢ)` of every point, each `r₀`, and each `θ₀`.

use rustc_hash::FxHashSet;

use crate::constraints::builder::{EquationBuilder, LineEffect, Similarity};
use crate::constraints::family::{CapturedValues, ConstraintFamily};
use crate::constraints::operand::Operand::{self};
use crate::constraints::shape_parameters::{ShapeParameters, collect_distinct_points};
use crate::equation::TargetValue;
use crate::index::xy;
use crate::measure::Measure;
use crate::model::{Constraint, Model};
use crate::vector::CurveVector;

pub struct Rigid;

impl ConstraintFamily for Rigid {
    const SORTS_OPERANDS: bool = false;
    const USES_COINCIDENCES: bool = true;

    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        let points = collect_distinct_points(builder.model, operands);
        let parameters = ShapeParameters::collect(builder.model, operands);
        let (&farthest_index, captured) = builder.captured_values.split_first()?;
        let farthest_index = farthest_index as usize;
        let baseline = [*points.first()?, *points.get(farthest_index)?];
        let (polar_coordinates, scalars) = captured.split_at(2 * points.len());
        let (radius_values, angle_offsets) = scalars.split_at(parameters.radii.len());
        let length = polar_coordinates[2 * farthest_index];

        let mut constrained =
            FxHashSet::from_iter(baseline.map(|point| builder.coincidences.find_representative(point)));
        for (index, &point) in points.iter().enumerate().skip(1) {
            // Of points that other constraints make coincident, only one needs equations.
            if index != farthest_index && !constrained.insert(builder.coincidences.find_representative(point)) {
                continue;
            }
            if length == 0.0 {
                if !builder.coincidences.are_coincident(baseline[0], point) {
                    builder.add_coincidence(baseline[0], point);
                }
            } else if index == farthest_index {
                builder.add_with_target(
                    Measure::Distance,
                    1.0,
                    TargetValue::Value(length),
                    &[&xy(baseline[0]), &xy(point)],
                );
            } else {
                let ratio = polar_coordinates[2 * index] / length;
                builder.add_similarity(
                    point,
                    baseline,
                    Similarity { ratio, angle: polar_coordinates[2 * index + 1], side: 1.0 },
                );
            }
        }
        parameters.fix_radii(builder, radius_values);
        for (&angle, &offset) in parameters.angles.iter().zip(angle_offsets) {
            builder.add_linked_angle(Measure::PolarAngle, 1.0, offset, &[&[angle], &xy(baseline[0]), &xy(baseline[1])]);
        }
        builder.expected_redundant_rows += parameters.implied_equation_count;
        builder.mark_lines(operands, LineEffect::ReadsDirection);
        Some(())
    }

    fn capture_values(model: &Model, constraint: &Constraint) -> CapturedValues {
        let operands = Operand::create_all(model, &constraint.on);
        let points = collect_distinct_points(model, &operands);
        let ShapeParameters { radii, angles, .. } = ShapeParameters::collect(model, &operands);
        let parameters = &model.parameters;
        let offsets: Vec<_> =
            points.iter().map(|&point| parameters.get_point(point) - parameters.get_point(points[0])).collect();
        let farthest = offsets.iter().enumerate().max_by(|(_, a), (_, b)| a.length().total_cmp(&b.length()));
        let Some((farthest_index, baseline)) = farthest else { return CapturedValues::new() };
        let mut captured = CapturedValues::from([farthest_index as f64]);
        captured.extend(offsets.iter().flat_map(|&offset| [offset.length(), baseline.angle_to(offset)]));
        captured.extend(radii.iter().map(|&radius| parameters.get_value(radius)));
        captured.extend(angles.iter().map(|&angle| parameters.get_value(angle) - baseline.y.atan2(baseline.x)));
        captured
    }
}
