//! The objective of a drag: `(p − p*) / length_scale` and `log(R R*ᵀ)` for each frame `(p, R)` with the target
//! `(p*, R*)`.
//!
//! All rows share one normalisation, which gives the longest weighted gradient the norm 1.

use std::cell::RefCell;

use mateline_geom::so3::rotation_log;
use mateline_solve::{Equations, ResidualWriter, RowWeight};

use crate::equations::residual_block::Quantity;
use crate::equations::screw_axis::ScrewAxis;
use crate::solver::drag::compiled::CompiledDrag;
use crate::solver::drag::goal::GoalRow;

/// The scratch memory of a [`DragObjective`].
#[derive(Debug, Default)]
pub struct ObjectiveBuffers {
    axes: Vec<ScrewAxis>,
    /// The gradients of all rows, concatenated.
    gradients: Vec<f64>,
    rows: Vec<PendingRow>,
}

/// A row that waits for the common normalisation.
#[derive(Debug)]
struct PendingRow {
    residual: f64,
    gradient_end: usize,
    weight: f64,
}

pub struct DragObjective<'a> {
    pub drag: &'a CompiledDrag,
    pub buffers: RefCell<&'a mut ObjectiveBuffers>,
}

impl Equations for DragObjective<'_> {
    fn evaluate(&self, state: &[f64], writer: &mut ResidualWriter) {
        let mut buffers = self.buffers.borrow_mut();
        let ObjectiveBuffers { axes, gradients, rows } = &mut **buffers;
        let system = &self.drag.system;
        let mut max_norm_squared = 0.0_f64;
        gradients.clear();
        rows.clear();
        for chain in &self.drag.chains {
            axes.clear();
            let tip = chain.compute_tip_pose(system, state, writer.needs_gradients().then_some(axes));
            let position_error = (tip.translation.vector - chain.goal.to.translation.vector) / system.length_scale;
            let rotation_error = rotation_log(&(tip.rotation * chain.goal.to.rotation.inverse()));
            for GoalRow { quantity, axis, weight } in chain.goal.rows() {
                let is_rotation = quantity == Quantity::Angle;
                if writer.needs_gradients() {
                    let first = gradients.len();
                    let twists = axes.iter().map(|screw_axis| screw_axis.twist_at(&tip.translation.vector));
                    gradients.extend(twists.map(|twist| {
                        if is_rotation { twist.angular[axis] } else { twist.linear[axis] / system.length_scale }
                    }));
                    let norm_squared: f64 = gradients[first..].iter().map(|entry| entry * entry).sum();
                    max_norm_squared = max_norm_squared.max(norm_squared * weight * weight);
                }
                let residual = if is_rotation { rotation_error[axis] } else { position_error[axis] };
                rows.push(PendingRow { residual, gradient_end: gradients.len(), weight });
            }
        }
        let normalization = if max_norm_squared > 0.0 { 1.0 / max_norm_squared.sqrt() } else { 0.0 };
        let mut gradient_start = 0;
        for row in rows.iter() {
            let gradient = &gradients[gradient_start..row.gradient_end];
            writer.push_weighted(row.residual, gradient, RowWeight::Fixed(row.weight * normalization));
            gradient_start = row.gradient_end;
        }
    }
}
