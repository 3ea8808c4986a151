//! The residual blocks of a system. This is the only place that knows the order of the rows.

use mateline_geom::Vector;
use mateline_solve::{PatternBuilder, ResidualWriter};

use crate::equations::bound::BoundedUnknown;
use crate::equations::coupling::CouplingBlock;
use crate::equations::joint::JointBlock;
use crate::equations::mate::MateBlock;
use crate::equations::residual_block::{EvaluationPoint, Inputs, Quantity, ResidualBlock};
use crate::equations::state_vector::to_vertex;
use crate::model::item::ItemId;

/// The residual blocks by type. Joints, mates and unknowns are in the order of their edges.
#[derive(Debug, Default)]
pub struct ResidualBlocks {
    pub joints: Vec<JointBlock>,
    pub mates: Vec<MateBlock>,
    pub couplings: Vec<CouplingBlock>,
    pub unknowns: Vec<BoundedUnknown>,
}

/// Runs `$body` on each block in the order of the rows, with static dispatch. `$joints` supplies the joint blocks,
/// whose Jacobian depends on the choice of coordinates.
macro_rules! for_each_block {
    ($blocks:expr, $joints:expr, |$block:ident| $body:expr) => {{
        for $block in $joints {
            $body;
        }
        for $block in &$blocks.mates {
            $body;
        }
        for $block in &$blocks.couplings {
            $body;
        }
        for $block in &$blocks.unknowns {
            $body;
        }
    }};
}

/// Runs `$body` on each block and the range of its rows.
macro_rules! for_each_block_with_rows {
    ($blocks:expr, |$block:ident, $rows:ident| $body:expr) => {{
        let mut $rows = 0..0;
        for_each_block!($blocks, &$blocks.joints, |$block| {
            $rows = $rows.end..$rows.end + $block.row_count();
            $body
        })
    }};
}

impl ResidualBlocks {
    /// Adds every row to `pattern`, with `joints` in place of the joint blocks.
    pub fn add_rows(
        &self,
        joints: impl Iterator<Item: ResidualBlock>,
        first_unknown_column: usize,
        pattern: &mut PatternBuilder,
    ) {
        for_each_block!(self, joints, |block| block.add_rows(first_unknown_column, pattern));
    }

    /// Writes every row, with `joints` in place of the joint blocks.
    #[inline]
    pub fn write_rows(
        &self,
        joints: impl Iterator<Item: ResidualBlock>,
        point: &EvaluationPoint,
        rows: &mut ResidualWriter,
    ) {
        for_each_block!(self, joints, |block| block.write_rows(point, rows));
    }

    /// Writes the derivative of each row by the drive's parameter.
    pub fn write_parameter_derivatives(&self, inputs: &Inputs, derivatives: &mut [f64]) {
        for_each_block_with_rows!(self, |block, rows| {
            block.write_parameter_derivatives(inputs, &mut derivatives[rows.clone()])
        });
    }

    /// Returns the item of each row.
    pub fn collect_row_owners(&self) -> Vec<ItemId> {
        let mut owners = Vec::new();
        for_each_block_with_rows!(self, |block, rows| owners.resize(rows.end, block.owner()));
        owners
    }

    /// Returns whether the magnitude of each residual is at most `get_tolerance` of its quantity.
    pub fn are_residuals_within(&self, residuals: &[f64], get_tolerance: impl Fn(Quantity) -> f64) -> bool {
        for_each_block_with_rows!(self, |block, rows| {
            for (quantity, residual) in block.row_quantities().zip(&residuals[rows.clone()]) {
                let is_within = residual.abs() <= get_tolerance(quantity);
                if !is_within {
                    return false;
                }
            }
        });
        true
    }

    /// Returns whether a row that drives or limits a coordinate has a residual above `tolerance`.
    pub fn is_drive_blocked(&self, inputs: &Inputs, residuals: &[f64], tolerance: f64) -> bool {
        for_each_block_with_rows!(self, |block, rows| {
            if block.opposes_drive(inputs) && residuals[rows.clone()].iter().any(|residual| residual.abs() > tolerance)
            {
                return true;
            }
        });
        false
    }

    /// Returns the joints and the mates as the edges of a graph. See [`to_vertex`].
    pub fn collect_graph_edges(&self) -> Vec<[usize; 2]> {
        let mut edges = Vec::with_capacity(self.joints.len() + self.mates.len());
        for_each_block!(self, &self.joints, |block| {
            edges.extend(block.connected_clusters().map(|clusters| clusters.map(to_vertex)))
        });
        edges
    }

    /// Returns the item, the translation error and the rotation error of each of [`Self::collect_graph_edges`].
    pub fn collect_closure_errors(&self, point: &EvaluationPoint, residuals: &[f64]) -> Vec<(ItemId, [Vector; 2])> {
        let mut errors = Vec::with_capacity(self.joints.len() + self.mates.len());
        for_each_block_with_rows!(self, |block, rows| {
            if block.connected_clusters().is_some() {
                errors.push((block.owner(), block.compute_closure_error(point, &residuals[rows.clone()])));
            }
        });
        errors
    }
}
