//! The equation of a relation: `factors[0] · q_a + factors[1] · q_b + constant = 0`, in scaled coordinates.

use mateline_solve::{PatternBuilder, ResidualWriter};

use crate::equations::residual_block::{EvaluationPoint, Quantity, ResidualBlock};
use crate::model::item::ItemId;
use crate::model::relation::RelationId;

/// The residual block of a relation.
#[derive(Clone, Debug)]
pub struct CouplingBlock {
    pub id: RelationId,
    /// The unknowns of a and b. A coordinate inside a rigid sub-assembly has none, and is part of `constant`.
    pub unknowns: [Option<usize>; 2],
    pub factors: [f64; 2],
    pub constant: f64,
    /// The quantity of b.
    pub quantity: Quantity,
}

impl ResidualBlock for CouplingBlock {
    fn owner(&self) -> ItemId {
        self.id.into()
    }

    #[inline]
    fn row_quantities(&self) -> impl Iterator<Item = Quantity> {
        std::iter::once(self.quantity)
    }

    fn add_rows(&self, first_unknown_column: usize, pattern: &mut PatternBuilder) {
        pattern.add_row(self.unknowns.map(|unknown| Some(first_unknown_column + unknown?)));
    }

    #[inline]
    fn write_rows(&self, point: &EvaluationPoint, rows: &mut ResidualWriter) {
        let compute_term =
            |end: usize| self.unknowns[end].map_or(0.0, |unknown| point.unknowns[unknown] * self.factors[end]);
        rows.push(compute_term(0) + compute_term(1) + self.constant, &self.factors);
    }
}
