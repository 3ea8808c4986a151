//! A fixed entity.
//!
//! ```text
//! p = p₀ for each of its parameters p
//! ```
//!
//! The captured values `p₀` are the coordinates of its distinct points, then its radius, then its end angles.

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::{CapturedValues, ConstraintFamily};
use crate::constraints::operand::Operand::{self, Point};
use crate::constraints::shape_parameters::{ShapeParameters, collect_distinct_points};
use crate::equation::TargetValue;
use crate::index::xy;
use crate::measure::Measure;
use crate::model::{Constraint, Model};

pub struct Fix;

impl ConstraintFamily for Fix {
    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        match *operands {
            [Point(_, point)] => builder.add_coincidence(point, builder.first_captured),
            [_] => fix_curve(builder, operands),
            _ => return None,
        }
        builder.mark_lines(operands, LineEffect::ReadsDirection);
        Some(())
    }

    fn capture_values(model: &Model, constraint: &Constraint) -> CapturedValues {
        if let [id] = constraint.on[..]
            && let Point(..) = Operand::new(model, id)
        {
            return CapturedValues::from(model.parameters.get_entity_values(id));
        }
        let operands = Operand::create_all(model, &constraint.on);
        let ShapeParameters { radii, angles, .. } = ShapeParameters::collect(model, &operands);
        let coordinates = collect_distinct_points(model, &operands).into_iter().flat_map(xy);
        coordinates.chain(radii).chain(angles).map(|parameter| model.parameters.get_value(parameter)).collect()
    }
}

fn fix_curve(builder: &mut EquationBuilder, operands: &[Operand]) {
    let points = collect_distinct_points(builder.model, operands);
    let parameters = ShapeParameters::collect(builder.model, operands);
    for (&point, captured_point) in points.iter().zip((builder.first_captured..).step_by(2)) {
        builder.add_coincidence(point, captured_point);
    }
    let (radius_values, angle_values) = builder.captured_values[2 * points.len()..].split_at(parameters.radii.len());
    parameters.fix_radii(builder, radius_values);
    for (&angle, &value) in parameters.angles.iter().zip(angle_values) {
        builder.add_with_target(Measure::Angle, 1.0, TargetValue::Value(value), &[&[angle]]);
    }
    builder.expected_redundant_rows += parameters.implied_equation_count;
}
