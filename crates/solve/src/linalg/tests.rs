//! The sparse factorisation against dense linear algebra, on random matrices of every structure that it distinguishes.

use fastrand::Rng;
use nalgebra::{DMatrix, DVector};

use super::supernodal::{SupernodalLdlt, SupernodalPattern};
use super::{Damping, Factorization, Jacobian, PatternBuilder, SparsityPattern};

/// A random Jacobian with unit rows, in sparse and in dense form.
pub struct RandomJacobian {
    pub pattern: SparsityPattern,
    pub jacobian: Jacobian,
    pub dense: DMatrix<f64>,
    pub differences: Vec<[usize; 2]>,
}

impl RandomJacobian {
    /// Nodes of `node_size` columns, each coupled by a few rows to nodes up to `bandwidth` before it. The entries are
    /// small integers, so that dependent rows are common.
    pub fn new(node_count: usize, node_size: usize, bandwidth: usize, penalty_count: usize, random: &mut Rng) -> Self {
        let column_count = node_count * node_size;
        let mut builder = PatternBuilder::new(column_count);
        let mut rows = Vec::new();
        for node in 0..node_count {
            for _ in 0..node_size + random.usize(0..3) - 1 {
                let other = node.saturating_sub(random.usize(0..=bandwidth));
                let columns = [node, other].into_iter().flat_map(|node| node_size * node..node_size * (node + 1));
                let mut row = DVector::zeros(column_count);
                for column in columns.clone() {
                    row[column] += f64::from(random.i8(-2..3));
                }
                builder.add_row(columns.map(Some));
                rows.push(row.try_normalize(0.0).unwrap_or(row));
            }
        }
        let differences = Vec::from_iter((0..penalty_count).map(|_| [(); 2].map(|()| random.usize(..column_count))));
        for &[a, b] in &differences {
            builder.add_difference_penalty(Some(a), Some(b));
        }
        let pattern = builder.finish();
        let entries = pattern.structure.row_entries().zip(&rows);
        let values = entries.flat_map(|((columns, _), row)| columns.iter().map(|&column| row[column])).collect();
        let jacobian = Jacobian { values, is_active: vec![true; rows.len()] };
        let dense = DMatrix::from_fn(rows.len(), column_count, |row, column| rows[row][column]);
        Self { pattern, jacobian, dense, differences }
    }
}

#[test]
fn both_factorizations_solve_the_damped_normal_equations() {
    let random = &mut Rng::with_seed(1);
    let mut factorization = Factorization::default();
    let mut supernodal = SupernodalLdlt::default();
    let mut reordered_count = 0;
    for case in 0..48 {
        let node_size = [1, 2, 3, 6, 11][case % 5];
        let node_count = random.usize(1..250 / node_size);
        let bandwidth = if case % 3 == 0 { 3 } else { node_count };
        let RandomJacobian { pattern, jacobian, dense, differences } =
            RandomJacobian::new(node_count, node_size, bandwidth, 3, random);
        let mut normal = dense.tr_mul(&dense) + DMatrix::identity(dense.ncols(), dense.ncols()) * 0.01;
        for [a, b] in differences {
            for (row, column, value) in [(a, a, 0.5), (b, b, 0.5), (a, b, -0.5), (b, a, -0.5)] {
                normal[(row, column)] += value;
            }
        }
        let expected = DVector::from_fn(dense.ncols(), |_, _| random.f64());
        let mut actual = &normal * &expected;
        factorization.factorize(&pattern, &jacobian, Damping { position: 0.01, shape: 0.5 });
        factorization.solve(&pattern, actual.as_mut_slice());
        assert!((actual - &expected).amax() < 1e-11, "case {case}");

        let symbolic = pattern.get_symbolic();
        let mut tiled_matrix = factorization.take_storage(&pattern).to_vec();
        for (a, b) in pattern.structure.build_adjacency(dense.ncols(), |column| column).entries() {
            tiled_matrix[symbolic.find_entry(a, b)] = normal[(a, b)];
        }
        let supernodal_pattern = SupernodalPattern::new(&pattern.structure, symbolic);
        let mut actual = normal * &expected;
        supernodal.factorize(&supernodal_pattern, &tiled_matrix);
        supernodal.solve(&supernodal_pattern, actual.as_mut_slice());
        assert!((actual - expected).amax() < 1e-11, "case {case}, supernodal");
        reordered_count += usize::from(!pattern.get_symbolic().positions.is_sorted());
    }
    assert!(reordered_count > 5);
}
