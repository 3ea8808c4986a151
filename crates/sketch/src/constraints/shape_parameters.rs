//! All the parameters of a list of entities, for the constraints that apply to whole entities.

use rustc_hash::FxHashSet;

use super::builder::EquationBuilder;
use super::operand::Operand;
use crate::equation::TargetValue;
use crate::index::{ParameterIndex, PointIndex};
use crate::measure::Measure;
use crate::model::{Model, OwnParameters, ShapeDefinition};

/// The parameters that define some entities besides their points.
#[derive(Default)]
pub struct ShapeParameters {
    pub radii: Vec<ParameterIndex>,
    pub angles: Vec<ParameterIndex>,
    /// How many implicit equations become redundant once these parameters and the points are determined.
    pub implied_equation_count: u32,
}

impl ShapeParameters {
    pub fn collect(model: &Model, operands: &[Operand]) -> Self {
        let mut collected = Self::default();
        for operand in operands {
            let shape = operand.get_shape(model);
            let range = model.parameters.get_entity_range(operand.id());
            collected.implied_equation_count += shape.constrained_points().len() as u32;
            match shape.own_parameters() {
                // One implicit equation determines the radius.
                OwnParameters::ArcRadius { .. } => collected.implied_equation_count -= 1,
                OwnParameters::Radius { .. } => collected.radii.extend(range),
                OwnParameters::EndAngles => collected.angles.extend(range),
                OwnParameters::None | OwnParameters::Position => {}
            }
        }
        collected
    }

    /// Adds the equations that set each radius to its entry in `values`.
    pub fn fix_radii(&self, builder: &mut EquationBuilder, values: &[f64]) {
        for (&radius, &value) in self.radii.iter().zip(values) {
            builder.add_with_target(Measure::ScaledLength(1.0), 1.0, TargetValue::Value(value), &[&[radius]]);
        }
    }
}

/// Returns the points of `operands`, each once, in order of first appearance.
pub fn collect_distinct_points(model: &Model, operands: &[Operand]) -> Vec<PointIndex> {
    let mut seen = FxHashSet::default();
    operands.iter().flat_map(|operand| operand.get_points(model)).filter(|&point| seen.insert(point)).collect()
}
