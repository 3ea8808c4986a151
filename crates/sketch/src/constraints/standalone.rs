//! Lowering of one constraint alone: to validate it, to choose its side, and to measure it.

use std::f64::consts::TAU;

use mateline_base::limits::check_finite;

use super::builder::EquationBuilder;
use super::families;
use super::family::CapturedValues;
use super::implicit::get_arc_radius;
use super::lowering::{get_target, lower_constraint};
use crate::equation::{TargetValue, compute_vector};
use crate::index::ParameterIndex;
use crate::measure::Scale;
use crate::model::{Cause, Constraint, Kind, Model, Side, ValueDomain};
use crate::vector::{CurveVector, wrap_angle};

/// An error message lists the types of at most this many operands.
const MAX_LISTED_OPERANDS: usize = 8;
/// The equations that decide a side. A pattern may have very many, and the first two suffice.
const SCORED_EQUATION_COUNT: usize = 2;

/// Checks that the kind of `constraint` applies to its operands, and reads a missing side from the geometry. Returns
/// its captured values, which are `restored_values` if those are given.
pub fn resolve_constraint(
    model: &Model,
    constraint: &mut Constraint,
    restored_values: Option<&[f64]>,
) -> Result<CapturedValues, Cause> {
    let mut captured_values = families::capture_values(model, constraint);
    if let Some(restored) = restored_values {
        if restored.len() != captured_values.len() {
            return Err(Cause::WrongCount {
                what: "`held` values",
                expected: captured_values.len(),
                found: restored.len(),
            });
        }
        captured_values.copy_from_slice(restored);
    }
    for &value in &captured_values {
        check_finite("`held` value", value)?;
    }
    constraint.side = resolve_side(model, constraint, &captured_values)?;
    Ok(captured_values)
}

fn resolve_side(model: &Model, constraint: &Constraint, captured_values: &[f64]) -> Result<Option<Side>, Cause> {
    let first_captured = model.parameters.values.len() as ParameterIndex;
    let mut builder = EquationBuilder { captured_values, first_captured, ..EquationBuilder::new(model) };
    if !lower_single(&mut builder, constraint, Side::Positive) {
        return Err(Cause::UnsupportedOperands { kind: constraint.kind, found: describe_operands(model, constraint) });
    }
    match (builder.has_side, constraint.side) {
        (false, Some(_)) => Err("this type of constraint has no side on these operands".into()),
        (true, None) => {
            let positive_score = score_side(&builder, constraint.kind);
            lower_single(&mut builder, constraint, Side::Negative);
            let negative_score = score_side(&builder, constraint.kind);
            Ok(Some(if negative_score > positive_score { Side::Negative } else { Side::Positive }))
        }
        (_, side) => Ok(side),
    }
}

fn describe_operands(model: &Model, constraint: &Constraint) -> String {
    let listed = constraint.on.iter().take(MAX_LISTED_OPERANDS);
    let names: Vec<_> = listed.map(|&id| model.entities[id].shape.name()).collect();
    format!("[{}{}]", names.join(", "), if constraint.on.len() > names.len() { ", …" } else { "" })
}

/// Returns the measure of a measurable `constraint`, on whichever side the geometry is.
pub fn measure_dimension(model: &Model, constraint: &Constraint) -> f64 {
    let mut builder = EquationBuilder::new(model);
    let [positive, negative] = [Side::Positive, Side::Negative].map(|side| {
        lower_single(&mut builder, constraint, side);
        score_side(&builder, constraint.kind)
    });
    let measured = positive.max(negative);
    if constraint.kind.value_domain() == ValueDomain::PolarAngle { wrap_angle(measured, TAU) } else { measured.abs() }
}

/// Replaces the builder's equations by those of `constraint`. Returns whether its kind applies to its operands.
fn lower_single(builder: &mut EquationBuilder, constraint: &Constraint, side: Side) -> bool {
    builder.set.equations.clear();
    builder.set.arguments.clear();
    builder.set.arc_radii.clear();
    builder.set.arc_radii.extend(constraint.on.iter().filter_map(|&id| get_arc_radius(builder.model, id)));
    let target = if constraint.kind.is_measurable() { TargetValue::Zero } else { get_target(constraint) };
    lower_constraint(builder, constraint, Some(side), target)
}

/// Returns how well the side of the last [`lower_single`] matches the geometry: the signed measure of a dimension, and
/// otherwise minus the sum of the squared residuals.
fn score_side(builder: &EquationBuilder, kind: Kind) -> f64 {
    let get_stored = |parameter| builder.model.parameters.get_value(parameter);
    let get_value = |parameter| match builder.set.arc_radii.iter().find(|arc| arc.radius == parameter) {
        Some(arc) => compute_vector(arc.ends, get_stored).length(),
        None => get_stored(parameter),
    };
    let mut residuals = builder.set.equations.iter().take(SCORED_EQUATION_COUNT).map(|equation| {
        let arguments = builder.set.get_arguments(equation);
        equation.compute_residual(Scale::UNIT, |index| get_value(arguments[index]))
    });
    if kind.is_measurable() {
        residuals.next().unwrap_or(0.0)
    } else {
        -residuals.map(|residual| residual * residual).sum::<f64>()
    }
}
