//! Both rank methods against dense Gram-Schmidt.

use fastrand::Rng;
use nalgebra::{DMatrix, DVector};

use super::{BlockTriangularRank, RankAnalysis, multifrontal_qr};
use crate::equations::RowActivity;
use crate::linalg::Factorization;
use crate::linalg::tests::RandomJacobian;
use crate::linearization::Linearization;

/// Returns the rows that vanish when the earlier rows are projected out.
fn find_dependent_rows(dense: &DMatrix<f64>) -> Vec<usize> {
    let mut basis = Vec::<DVector<f64>>::new();
    let is_dependent = |&index: &usize| {
        let mut row = dense.row(index).transpose();
        for unit in basis.iter().chain(&basis) {
            row -= unit * unit.dot(&row);
        }
        row.try_normalize(1e-9).map(|unit| basis.push(unit)).is_none()
    };
    (0..dense.nrows()).filter(is_dependent).collect()
}

#[test]
fn both_rank_methods_agree_with_gram_schmidt() {
    let random = &mut Rng::with_seed(2);
    let mut block_triangular = BlockTriangularRank::default();
    let mut linearization = Linearization::default();
    let mut proven_count = 0;
    for case in 0..600 {
        let node_count = if case % 50 < 2 { 90 } else { random.usize(1..9) };
        let RandomJacobian { pattern, jacobian, dense, .. } =
            RandomJacobian::new(node_count, 1 + case % 2, node_count, 0, random);
        linearization.jacobian = jacobian;
        linearization.activities = vec![RowActivity::Equality; dense.nrows()];
        let expected = find_dependent_rows(&dense);
        let proven = block_triangular.analyze(&pattern, &linearization, 2e-7);
        proven_count += usize::from(proven.is_some());
        let by_qr = multifrontal_qr::analyze(&pattern, &linearization, 2e-7, &mut Factorization::default());
        for RankAnalysis { nullity, dependent_rows, null_space_samples, .. } in proven.into_iter().chain([by_qr]) {
            assert_eq!(dependent_rows, expected, "case {case}");
            assert_eq!(nullity + dense.nrows() - expected.len(), dense.ncols(), "case {case}");
            assert_eq!(null_space_samples.is_empty(), nullity == 0);
            for sample in null_space_samples {
                assert!((&dense * DVector::from(sample)).iter().all(|rate| rate.abs() < 1e-7));
            }
        }
    }
    assert!((200..600).contains(&proven_count), "{proven_count}");
}
