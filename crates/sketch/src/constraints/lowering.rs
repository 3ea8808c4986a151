//! Lowering of a whole model to equations, in linear time.

use core::range::Range;
use std::sync::Arc;

use super::builder::EquationBuilder;
use super::coincidence_index::CoincidenceIndex;
use super::operand::Operand;
use super::{families, implicit};
use crate::equation::{Equation, EquationSet, LinkedMeasure, TargetValue};
use crate::model::{Constraint, Dimension, Model, Side, ValueDomain};

/// The equations of one constraint.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConstraintRows {
    /// A range of [`EquationSet::equations`].
    pub range: Range<u32>,
    /// How many of them depend by construction on the others, or on implicit equations.
    pub expected_redundant_rows: u32,
}

/// Returns the equations of `model`, and the rows of each constraint by arena slot.
pub fn lower_model(model: &Model) -> (EquationSet, Vec<ConstraintRows>) {
    let mut builder = EquationBuilder::new(model);
    builder.set.equations.reserve(model.constraints.len() * 3 / 2);
    builder.set.arguments.reserve(model.constraints.len() * 6);
    implicit::add_entities(&mut builder);
    if model.constraints.iter().any(|(_, constraint)| families::uses_coincidences(constraint.kind)) {
        builder.coincidences = CoincidenceIndex::new(model);
    }
    let mut rows = vec![ConstraintRows::default(); model.constraints.slot_count()];
    for (id, constraint) in model.constraints.iter().filter(|(_, constraint)| constraint.is_driving()) {
        let start = builder.set.equations.len() as u32;
        builder.owner = Some(id);
        builder.expected_redundant_rows = 0;
        builder.first_captured = model.parameters.get_constraint_range(id).start;
        builder.captured_values = model.parameters.get_constraint_values(id);
        // Every stored constraint has been validated, so its kind applies to its operands.
        if let Dimension::Linked { source, ratio, offset } = constraint.dimension {
            lower_linked_dimension(&mut builder, constraint, &model.constraints[source], ratio, offset);
        } else {
            lower_constraint(&mut builder, constraint, constraint.side, get_target(constraint));
        }
        let range = Range { start, end: builder.set.equations.len() as u32 };
        rows[id.index()] = ConstraintRows { range, expected_redundant_rows: builder.expected_redundant_rows };
    }
    (builder.set, rows)
}

pub fn get_target(constraint: &Constraint) -> TargetValue {
    match constraint.dimension {
        Dimension::Value(value) => TargetValue::Value(value),
        Dimension::Range { min, max } => TargetValue::Range { min, max },
        _ => TargetValue::Zero,
    }
}

/// Adds the equations of `constraint` for `side` and `target`. Returns whether its kind applies to its operands.
#[inline(always)]
pub fn lower_constraint(
    builder: &mut EquationBuilder,
    constraint: &Constraint,
    side: Option<Side>,
    target: TargetValue,
) -> bool {
    builder.side = side.map_or(1.0, |side| side.sign().into());
    builder.target = target;
    builder.has_side = false;
    dispatch_to_family(builder, constraint).is_some()
}

fn dispatch_to_family(builder: &mut EquationBuilder, constraint: &Constraint) -> Option<()> {
    let model = builder.model;
    let operands: &mut [Operand] = match constraint.on[..] {
        [a] => &mut [Operand::new(model, a)],
        [a, b] => &mut [Operand::new(model, a), Operand::new(model, b)],
        _ => &mut Operand::create_all(model, &constraint.on),
    };
    if families::sorts_operands(constraint.kind)
        && let Some(pair) = operands.as_mut_array()
    {
        Operand::sort_pair(pair);
    }
    families::add_equations(builder, constraint, operands)
}

/// Adds `measure(constraint) = ratio × measure(source) + offset`, by lowering both and combining their equations.
fn lower_linked_dimension(
    builder: &mut EquationBuilder,
    constraint: &Constraint,
    source: &Constraint,
    ratio: f64,
    offset: f64,
) {
    lower_constraint(builder, constraint, constraint.side, TargetValue::Zero);
    let is_signed_length = builder.has_side && constraint.kind.value_domain() == ValueDomain::NonNegativeLength;
    lower_constraint(builder, source, source.side, TargetValue::Zero);
    let equations = &mut builder.set.equations;
    let (Some(source), Some(own)) = (equations.pop(), equations.pop()) else { return };
    let link = LinkedMeasure {
        measure: source.measure,
        side: source.side,
        first_argument: own.argument_count(),
        ratio,
        offset,
    };
    let arguments = Range { start: own.arguments.start, end: source.arguments.end };
    equations.push(Equation { target: TargetValue::Linked(Arc::new(link)), arguments, ..own.clone() });
    // The linked value may be negative, which would change the side without this inequality.
    if is_signed_length {
        equations.push(Equation { target: TargetValue::Range { min: 0.0, max: f64::INFINITY }, ..own });
    }
}
