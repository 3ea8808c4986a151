//! The linear system of a damped least-squares step, (J W Jᵀ + λ I) y = e, in storage that the caller owns.
//!
//! The six rows of an end effector are one SIMD vector, and a column of J has one such block for each end effector.
//! Everything is inlined, so that for one end effector the loops are unrolled and the matrix stays in registers.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, f64x8};

use crate::open_chain::serial_chain::ColumnStorage;

/// A linear and an angular 3-vector, each followed by a padding lane.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct TwistBlock([f64; 8]);

/// The lanes of a block's six rows.
const ROW_LANES: [usize; 6] = [0, 1, 2, 4, 5, 6];
/// The padding lane that stores the right-hand side, in the first block of each row of the augmented matrix.
const RHS_LANE: usize = 3;

impl TwistBlock {
    #[inline(always)]
    fn as_simd<S: Simd>(&self, simd: S) -> f64x8<S> {
        self.0.simd_into(simd)
    }

    /// Returns the block with 1 in `lane` and 0 elsewhere.
    #[inline(always)]
    fn unit(lane: usize) -> Self {
        let mut block = Self::default();
        block.0[lane] = 1.0;
        block
    }
}

impl ColumnStorage for TwistBlock {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> (f64x4<S>, f64x4<S>) {
        self.as_simd(simd).split()
    }

    #[inline(always)]
    fn from_velocities<S: Simd>(linear: f64x4<S>, angular: f64x4<S>) -> Self {
        Self(linear.combine(angular).into())
    }
}

#[inline(always)]
fn get_entry(vector: &[TwistBlock], index: usize) -> f64 {
    vector[index / 6].0[ROW_LANES[index % 6]]
}

/// Computes `y += a · x`.
#[inline(always)]
pub(super) fn axpy<S: Simd>(simd: S, y: &mut [TwistBlock], a: f64, x: &[TwistBlock]) {
    for (y, x) in y.iter_mut().zip(x) {
        y.0 = x.as_simd(simd).mul_add(a, y.0).into();
    }
}

#[inline(always)]
pub(super) fn dot<S: Simd>(simd: S, left: &[TwistBlock], right: &[TwistBlock]) -> f64 {
    let mut sum = f64x8::splat(simd, 0.0);
    for (left, right) in left.iter().zip(right) {
        sum = left.as_simd(simd).mul_add(right.0, sum);
    }
    let (linear, angular) = sum.split();
    let [x, y, z, _] = (linear + angular).into();
    x + y + z
}

/// The matrix J W Jᵀ + λ I.
#[derive(Clone, Copy)]
pub(super) struct NormalEquations<'a> {
    /// J, in column-major order.
    pub jacobian: &'a [TwistBlock],
    /// The diagonal of W.
    pub inverse_weights: &'a [f64],
    /// λ, which must be positive.
    pub damping: f64,
}

impl NormalEquations<'_> {
    /// Writes the `solution` for `rhs`, by Gauss-Jordan elimination in `matrix`. The matrix is positive definite, so no
    /// pivoting is needed.
    #[inline(always)]
    pub fn solve<S: Simd>(self, simd: S, rhs: &[TwistBlock], matrix: &mut [TwistBlock], solution: &mut [TwistBlock]) {
        let Self { jacobian, inverse_weights, damping } = self;
        let block_count = rhs.len();
        let matrix = &mut matrix[..6 * block_count * block_count];
        // `solution` is scratch memory until the end.
        let solution = &mut solution[..block_count];
        matrix.fill(TwistBlock::default());
        for (row_index, row) in matrix.chunks_exact_mut(block_count).enumerate() {
            axpy(simd, &mut row[..1], get_entry(rhs, row_index), &[TwistBlock::unit(RHS_LANE)]);
            axpy(simd, &mut row[row_index / 6..], damping, &[TwistBlock::unit(ROW_LANES[row_index % 6])]);
        }
        for (column, &weight) in jacobian.chunks_exact(block_count).zip(inverse_weights) {
            solution.fill(TwistBlock::default());
            axpy(simd, solution, weight, column);
            for (row_index, row) in matrix.chunks_exact_mut(block_count).enumerate() {
                axpy(simd, row, get_entry(column, row_index), solution);
            }
        }
        for block_index in 0..block_count {
            // Unrolled by hand, because otherwise the matrix does not stay in registers.
            eliminate_column(simd, matrix, solution, damping, 6 * block_index);
            eliminate_column(simd, matrix, solution, damping, 6 * block_index + 1);
            eliminate_column(simd, matrix, solution, damping, 6 * block_index + 2);
            eliminate_column(simd, matrix, solution, damping, 6 * block_index + 3);
            eliminate_column(simd, matrix, solution, damping, 6 * block_index + 4);
            eliminate_column(simd, matrix, solution, damping, 6 * block_index + 5);
        }
        solution.fill(TwistBlock::default());
        for (row_index, row) in matrix.chunks_exact(block_count).enumerate() {
            solution[row_index / 6].0[ROW_LANES[row_index % 6]] = row[0].0[RHS_LANE];
        }
    }
}

/// Scales the row `pivot_index` of `matrix` to a unit diagonal, and eliminates its column from every other row.
#[inline(always)]
fn eliminate_column<S: Simd>(
    simd: S,
    matrix: &mut [TwistBlock],
    scaled_row: &mut [TwistBlock],
    damping: f64,
    pivot_index: usize,
) {
    let block_count = scaled_row.len();
    let pivot_row = &matrix[pivot_index * block_count..][..block_count];
    // In exact arithmetic every pivot is at least the damping.
    let pivot = get_entry(pivot_row, pivot_index);
    let inverse_pivot = 1.0 / if pivot > damping { pivot } else { damping };
    for (scaled, block) in scaled_row.iter_mut().zip(pivot_row) {
        scaled.0 = (block.as_simd(simd) * inverse_pivot).into();
    }
    for (row_index, row) in matrix.chunks_exact_mut(block_count).enumerate() {
        if row_index == pivot_index {
            row.copy_from_slice(scaled_row);
        } else {
            axpy(simd, row, -get_entry(row, pivot_index), scaled_row);
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use nalgebra::{DMatrix, DVector};

    use super::*;

    #[test]
    fn the_solution_matches_a_dense_lu_factorization() {
        let mut rng = fastrand::Rng::with_seed(3);
        let to_blocks = |entries: &[f64]| {
            Vec::from_iter(entries.chunks(6).map(|e| TwistBlock([e[0], e[1], e[2], 0.0, e[3], e[4], e[5], 0.0])))
        };
        for (tip_count, column_count) in [(1, 2), (1, 9), (3, 20)] {
            let row_count = 6 * tip_count;
            let jacobian = DMatrix::from_fn(row_count, column_count, |_, _| rng.f64() - 0.5);
            let rhs = DVector::from_fn(row_count, |_, _| rng.f64());
            let dense = 2.0 * &jacobian * jacobian.transpose() + DMatrix::identity(row_count, row_count) * 0.01;
            let equations = NormalEquations {
                jacobian: &to_blocks(jacobian.as_slice()),
                inverse_weights: &vec![2.0; column_count],
                damping: 0.01,
            };
            let rhs_blocks = to_blocks(rhs.as_slice());
            let mut matrix = vec![TwistBlock::default(); row_count * tip_count];
            let mut solution = vec![TwistBlock::default(); tip_count];
            dispatch!(Level::new(), simd => equations.solve(simd, &rhs_blocks, &mut matrix, &mut solution));
            let actual = DVector::from_fn(row_count, |index, _| get_entry(&solution, index));
            approx::assert_relative_eq!(actual, dense.lu().solve(&rhs).unwrap(), epsilon = 1e-10);
        }
    }
}
