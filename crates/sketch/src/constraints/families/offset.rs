//! The offset of a chain of lines and arcs, with the side `s`.
//!
//! ```text
//! line           s σ d(L, P′) = value for each end P′ of the copy
//! arc            s σ (r − r′) = value, and C′ = C
//! smooth joint   the copies' joint lies on the normal through the sources' joint
//! ```
//!
//! The captured value `σ` of each copy is 1 if it lies on the same side of its source as the first copy, and otherwise
//! −1. At a smooth joint the two copies are tangent, so their equations alone would not determine where they meet.

use crate::constraints::builder::{EquationBuilder, LineEffect};
use crate::constraints::family::{CapturedValues, ConstraintFamily};
use crate::constraints::operand::Operand::{self, Circle, Line};
use crate::equation::TargetValue;
use crate::index::xy;
use crate::measure::Measure;
use crate::model::{Constraint, Model};

pub struct Offset;

impl ConstraintFamily for Offset {
    const SORTS_OPERANDS: bool = false;
    const USES_COINCIDENCES: bool = true;

    fn add_equations(builder: &mut EquationBuilder, _: &Constraint, operands: &[Operand]) -> Option<()> {
        if operands.is_empty() || !operands.len().is_multiple_of(2) {
            return None;
        }
        let (sources, copies) = operands.split_at(operands.len() / 2);
        for ((source, copy), relative_side) in sources.iter().zip(copies).zip(builder.captured_values) {
            let side = builder.use_side() * relative_side.signum();
            let target = builder.target.clone();
            match (source, copy) {
                (Line(source), Line(copy)) => {
                    for end in [copy.start, copy.end] {
                        builder.add_with_target(
                            Measure::SignedPointLineDistance,
                            side,
                            target.clone(),
                            &[&source.arguments(), &xy(end)],
                        );
                    }
                }
                (Circle(source), Circle(copy)) => {
                    builder.add_with_target(Measure::Difference, side, target, &[&[copy.radius, source.radius]]);
                    if !builder.coincidences.are_coincident(source.center, copy.center) {
                        builder.add_coincidence(source.center, copy.center);
                    }
                }
                _ => return None,
            }
        }
        // The chain may be closed, but two curves are one pair.
        let pair_count = if sources.len() > 2 { sources.len() } else { 1 };
        for index in 0..pair_count {
            let next = (index + 1) % sources.len();
            add_smooth_joint(builder, [sources[index], sources[next]], [copies[index], copies[next]]);
        }
        builder.mark_lines(operands, LineEffect::ReadsDirection);
        Some(())
    }

    fn capture_values(model: &Model, constraint: &Constraint) -> CapturedValues {
        let operands = Operand::create_all(model, &constraint.on);
        let (sources, copies) = operands.split_at(operands.len() / 2);
        let are_left: Vec<bool> =
            sources.iter().zip(copies).map(|(source, copy)| is_on_left(model, source, copy)).collect();
        are_left.iter().map(|&is_left| if is_left == are_left[0] { 1.0 } else { -1.0 }).collect()
    }
}

/// Returns whether `copy` lies to the left of `source`. The left of an arc is its inside.
fn is_on_left(model: &Model, source: &Operand, copy: &Operand) -> bool {
    if let (Line(source), Line(copy)) = (source, copy) {
        let [start, end, copy_start, copy_end] =
            [source.start, source.end, copy.start, copy.end].map(|point| model.parameters.get_point(point));
        return (end - start).cross((copy_start - start) + (copy_end - start)) >= 0.0;
    }
    let get_radius = |operand: &Operand| model.try_get_radius(operand.id()).unwrap_or(0.0);
    get_radius(copy) <= get_radius(source)
}

/// Adds the equation of a smooth joint, if the `sources` are tangent at a shared point and the `copies` share a point.
fn add_smooth_joint(builder: &mut EquationBuilder, sources: [Operand; 2], copies: [Operand; 2]) {
    let model = builder.model;
    if !builder.coincidences.are_tangent(sources[0].id(), sources[1].id()) {
        return;
    }
    let joints = [sources, copies].map(|[a, b]| builder.coincidences.find_shared_point(model, a.id(), b.id()));
    let [Some([source_joint, _]), Some([copy_joint, _])] = joints else { return };
    let source_point = xy(source_joint.point);
    let copy_point = xy(copy_joint.point);
    match sources {
        [Line(line), _] | [_, Line(line)] => {
            builder.add_with_target(
                Measure::ProjectedDistance,
                1.0,
                TargetValue::Zero,
                &[&line.arguments(), &source_point, &copy_point],
            );
        }
        [arc, _] => {
            let center = xy(arc.get_points(model)[0]);
            builder.add_with_target(
                Measure::SignedPointLineDistance,
                1.0,
                TargetValue::Zero,
                &[&center, &source_point, &copy_point],
            );
        }
    }
    builder.expected_redundant_rows += 1;
}
