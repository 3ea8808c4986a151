//! The values of a sparse Jacobian, and its products with vectors.

use super::pattern::SparsityPattern;
use super::vector::reset;

/// The entries of a Jacobian in the order of its [`SparsityPattern`]. They are stored apart from the pattern, which many
/// components and threads share.
#[derive(Debug, Default)]
pub struct Jacobian {
    pub values: Vec<f64>,
    /// For each row, whether it is in the active set. Products treat the other rows as zero.
    pub is_active: Vec<bool>,
}

impl Jacobian {
    /// Returns the product of each row with `step`, whether or not the row is active.
    pub fn multiply_rows(&self, pattern: &SparsityPattern, step: &[f64]) -> impl Iterator<Item = f64> {
        pattern.structure.row_entries().map(move |(columns, entries)| {
            columns.iter().zip(&self.values[entries]).map(|(&column, value)| value * step[column]).sum()
        })
    }

    /// Computes `product = J · step`.
    pub fn multiply(&self, pattern: &SparsityPattern, step: &[f64], product: &mut Vec<f64>) {
        product.clear();
        let rows = self.multiply_rows(pattern, step).zip(&self.is_active);
        product.extend(rows.map(|(value, &is_active)| if is_active { value } else { 0.0 }));
    }

    /// Computes `product = Jᵀ · multipliers`.
    pub fn multiply_transposed(&self, pattern: &SparsityPattern, multipliers: &[f64], product: &mut Vec<f64>) {
        reset(product, pattern.column_count());
        let rows = pattern.structure.row_entries().zip(multipliers).zip(&self.is_active);
        for (((columns, entries), multiplier), &is_active) in rows {
            if is_active {
                for (&column, value) in columns.iter().zip(&self.values[entries]) {
                    product[column] += value * multiplier;
                }
            }
        }
    }
}
