//! The equations of a mate: `measure − constant − factor · value = 0`, or bounds on the measure, for each condition.
//!
//! The gradient of a row is a wrench. For a length it is a unit force `f` through the measured origin `p`, which gives
//! `(f, (p − c) × f)` on a cluster whose origin is `c`. For an angle it is a unit torque. The reference receives the
//! reaction, reflected if there is a mirror, and the mirror receives the wrench that balances the other two.

use mateline_geom::{Pose, Vector};
use mateline_solve::{PatternBuilder, ResidualWriter, RowWeight};
use smallvec::SmallVec;

use crate::equations::residual_block::{EvaluationPoint, Gradient, Inputs, Quantity, ResidualBlock, SolvePhase};
use crate::equations::state_vector::{ClusterOrBase, PlacedFrame, TWIST_LENGTH};
use crate::model::item::ItemId;
use crate::model::mate::MateId;
use crate::model::mate::condition::{Condition, Measurement, OrthonormalFrame, TargetValue};
use crate::model::mate::lowering::Conditions;

/// The residual block of a mate between clusters.
#[derive(Debug)]
pub struct MateBlock {
    pub id: MateId,
    pub edge: usize,
    /// The index of the block among the mate blocks, and so of its input.
    pub index: usize,
    /// The scaled `cluster_from_frame` of the reference frame, the measured frame, and the mirror if there is one.
    pub frames: SmallVec<(ClusterOrBase, Pose), 2>,
    /// With scaled targets.
    pub conditions: Conditions,
    /// The divisor of the mate's value.
    pub value_scale: f64,
}

/// What [`MateBlock::measure_rows`] computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Derivatives {
    None,
    Gradient,
}

impl MateBlock {
    /// Returns the columns of each row of `condition`.
    pub fn columns(&self, condition: &Condition) -> impl Iterator<Item = usize> {
        let first = if condition.measure.is_angle() { 3 } else { 0 };
        let clusters = self.frames.iter().filter_map(|&(cluster, _)| cluster);
        clusters.flat_map(move |cluster| TWIST_LENGTH * cluster + first..TWIST_LENGTH * (cluster + 1))
    }

    /// Returns whether a condition is an inequality.
    pub fn has_range(&self) -> bool {
        self.conditions.iter().any(|condition| matches!(condition.target, TargetValue::Between(_)))
    }

    /// Passes the condition, the measurement and the gradient of each row to `emit`.
    #[inline]
    pub fn measure_rows(
        &self,
        point: &EvaluationPoint,
        derivatives: Derivatives,
        mut emit: impl FnMut(&Condition, Measurement, &[f64]),
    ) {
        let place = |(cluster, frame): &(ClusterOrBase, Pose)| {
            let placed = PlacedFrame::new(point.state, *cluster, frame);
            (OrthonormalFrame::new(&placed.pose), placed.cluster_origin)
        };
        let (reference, reference_centre) = place(&self.frames[0]);
        let (measured, measured_centre) = place(&self.frames[1]);
        let mirror = self.frames.get(2).map(place);
        let reference = mirror.map_or(reference, |(mirror, _)| mirror.reflect_frame(&reference));
        for condition in &self.conditions {
            let is_angle = condition.measure.is_angle();
            let compute_wrench = |direction: Vector, position: Vector, centre: Vector| match point.phase {
                _ if is_angle => [Vector::zeros(), direction],
                SolvePhase::TranslationOnly => [direction, Vector::zeros()],
                _ => [direction, (position - centre).cross(&direction)],
            };
            condition.measure.evaluate(&reference, &measured, |row| {
                let mut gradient = Gradient::default();
                let mut add_wrench = |frame_index: usize, [force, torque]: [Vector; 2]| {
                    if self.frames[frame_index].0.is_some() {
                        if !is_angle {
                            gradient.extend(force.into());
                        }
                        gradient.extend(torque.into());
                    }
                };
                if derivatives == Derivatives::Gradient {
                    // A torque is a pseudovector, so a reflection also reverses it.
                    let (reaction, reaction_position) = match &mirror {
                        None => (-row.direction, measured.origin),
                        Some((mirror, _)) => (
                            mirror.reflect_vector(&row.direction) * if is_angle { 1.0 } else { -1.0 },
                            mirror.reflect_point(&measured.origin),
                        ),
                    };
                    add_wrench(0, compute_wrench(reaction, reaction_position, reference_centre));
                    add_wrench(1, compute_wrench(row.direction, measured.origin, measured_centre));
                    if let Some((_, centre)) = mirror {
                        let on_reference = compute_wrench(reaction, reaction_position, centre);
                        let on_measured = compute_wrench(row.direction, measured.origin, centre);
                        add_wrench(2, [0, 1].map(|part| -on_reference[part] - on_measured[part]));
                    }
                }
                emit(condition, row, gradient.as_slice());
            });
        }
    }
}

impl ResidualBlock for MateBlock {
    fn owner(&self) -> ItemId {
        self.id.into()
    }

    fn row_quantities(&self) -> impl Iterator<Item = Quantity> {
        self.conditions.iter().flat_map(|Condition { measure, .. }| {
            std::iter::repeat_n(Quantity::from_is_angle(measure.is_angle()), measure.row_count())
        })
    }

    fn add_rows(&self, _: usize, pattern: &mut PatternBuilder) {
        for condition in &self.conditions {
            for _ in 0..condition.measure.row_count() {
                pattern.add_row(self.columns(condition).map(Some));
            }
        }
    }

    #[inline]
    fn write_rows(&self, point: &EvaluationPoint, rows: &mut ResidualWriter) {
        // If only the mirror moves, the gradient may vanish.
        let weight = if self.frames.len() > 2 { RowWeight::Regularized } else { RowWeight::Normalized };
        let value = point.inputs.mates[self.index].value_at(point.parameter);
        let derivatives = if rows.needs_gradients() { Derivatives::Gradient } else { Derivatives::None };
        self.measure_rows(point, derivatives, |condition, row, gradient| match condition.target {
            _ if point.phase == SolvePhase::RotationOnly && !condition.measure.is_angle() => {
                rows.push_disabled(gradient.len());
            }
            TargetValue::Equal { constant, factor } => {
                rows.push_weighted(row.value - constant - factor * value, gradient, weight);
            }
            TargetValue::Between([lower, upper]) => rows.push_inequality(row.value, gradient, lower, upper),
        });
    }

    fn write_parameter_derivatives(&self, inputs: &Inputs, derivatives: &mut [f64]) {
        if let Some(Condition { target: TargetValue::Equal { factor, .. }, .. }) = self.conditions.last() {
            derivatives[derivatives.len() - 1] = -factor * inputs.mates[self.index].change;
        }
    }

    fn connected_clusters(&self) -> Option<[ClusterOrBase; 2]> {
        Some([self.frames[0].0, self.frames[1].0])
    }

    fn compute_closure_error(&self, point: &EvaluationPoint, residuals: &[f64]) -> [Vector; 2] {
        let mut errors = [Vector::zeros(); 2];
        let mut row_index = 0;
        self.measure_rows(point, Derivatives::None, |condition, row, _| {
            errors[usize::from(condition.measure.is_angle())] += row.direction * residuals[row_index];
            row_index += 1;
        });
        errors
    }
}
