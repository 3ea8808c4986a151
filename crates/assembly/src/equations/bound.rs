//! An unknown joint coordinate `q` and its row: `q = input(t)` if it is driven, and `lower ≤ q ≤ upper` otherwise.

use mateline_solve::{PatternBuilder, ResidualWriter};

use crate::equations::residual_block::{EulerUnknowns, EvaluationPoint, Inputs, Quantity, ResidualBlock};
use crate::model::item::ItemId;
use crate::model::joint::JointValue;

/// A free joint coordinate, which is one column, and the residual block that drives or limits it.
#[derive(Clone, Debug)]
pub struct BoundedUnknown {
    pub coordinate: JointValue,
    /// The index among the unknowns, and so of the input.
    pub index: usize,
    /// The edge of the joint, or `None` if only a relation refers to the coordinate.
    pub edge: Option<usize>,
    /// The divisor of the coordinate.
    pub scale: f64,
    /// The unscaled limits, infinite if there are none.
    pub limits: [f64; 2],
    /// Whether the model marks the coordinate as driven.
    pub is_driven: bool,
    /// Whether the joint has closure equations.
    pub is_in_loop: bool,
    /// Whether the coordinate occurs in a relation.
    pub is_coupled: bool,
    /// The Euler angles that the coordinate is one of.
    pub euler_unknowns: Option<EulerUnknowns>,
}

impl BoundedUnknown {
    #[inline]
    pub fn is_angle(&self) -> bool {
        self.coordinate.value.is_angle()
    }

    #[inline]
    pub fn scaled_limits(&self) -> [f64; 2] {
        self.limits.map(|limit| limit / self.scale)
    }

    /// Converts `scaled_value` to the model's unit, and clamps it to the limits.
    #[inline]
    pub fn unscale_within_limits(&self, scaled_value: f64) -> f64 {
        (scaled_value * self.scale).max(self.limits[0]).min(self.limits[1])
    }
}

impl ResidualBlock for BoundedUnknown {
    fn owner(&self) -> ItemId {
        self.coordinate.joint.into()
    }

    #[inline]
    fn row_quantities(&self) -> impl Iterator<Item = Quantity> {
        std::iter::once(Quantity::from_is_angle(self.is_angle()))
    }

    fn add_rows(&self, first_unknown_column: usize, pattern: &mut PatternBuilder) {
        pattern.add_row([Some(first_unknown_column + self.index)]);
    }

    #[inline]
    fn write_rows(&self, point: &EvaluationPoint, rows: &mut ResidualWriter) {
        let value = point.unknowns[self.index];
        let input = &point.inputs.unknowns[self.index];
        if point.spherical_mode.is_free(self.euler_unknowns, point.inputs.unknowns) {
            // The angle occurs in no other row, so this row keeps it out of the null space.
            rows.push(0.0, &[1.0]);
        } else if input.is_driven {
            rows.push(value - input.value_at(point.parameter), &[1.0]);
        } else {
            let [lower, upper] = self.scaled_limits();
            rows.push_inequality(value, &[1.0], lower, upper);
        }
    }

    #[inline]
    fn write_parameter_derivatives(&self, inputs: &Inputs, derivatives: &mut [f64]) {
        derivatives[0] = -inputs.unknowns[self.index].change;
    }

    fn opposes_drive(&self, inputs: &Inputs) -> bool {
        let input = &inputs.unknowns[self.index];
        input.change != 0.0 || !input.is_driven
    }
}
