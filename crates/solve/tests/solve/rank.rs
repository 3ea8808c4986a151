use mateline_solve::*;
use nalgebra::DMatrix;

use crate::framework::{Framework, get_columns};

#[test]
fn a_degenerate_triangle_has_one_finite_motion() {
    let triangle = Framework::with_lengths(2, &[(-1, 0, 4.0), (0, 1, 6.0), (-1, 1, 10.0)]);
    let state = [4.0, 0.0, 10.0, 0.0];
    let mut solver = Solver::default();
    assert_eq!(solver.analyze_jacobian_rank(triangle.problem(), &state, RANK_TOLERANCE).nullity, 2);
    let options = Options { scale: 10.0, ..Options::default() };
    let rank = solver.analyze_rank(triangle.problem(), &state, &options, RankPolicy::default());
    assert_eq!((rank.nullity, rank.dependent_rows), (1, vec![]));
}

#[test]
fn nullity_and_dependent_rows_match_a_dense_svd() {
    for seed in 0..150 {
        let mut random = fastrand::Rng::with_seed(seed);
        let point_count = random.usize(2..22);
        // A coarse grid makes many bars parallel or collinear.
        let state: Vec<f64> =
            (0..point_count).flat_map(|point| [1.0 + point as f64, random.i8(-2..3).into()]).collect();
        let draw_bar = |_| (random.isize(-1..point_count as isize), random.isize(0..point_count as isize), 1.0);
        let bars = Vec::from_iter((0..2 * point_count + 2).map(draw_bar).filter(|(a, b, _)| a != b));
        let framework = Framework::with_lengths(point_count, &bars);
        let mut dense = DMatrix::zeros(bars.len(), state.len());
        for (row, &(a, b, ..)) in framework.bars.iter().enumerate() {
            for (a, b) in get_columns(a).into_iter().zip(get_columns(b)) {
                let difference = state[b.unwrap()] - a.map_or(0.0, |a| state[a]);
                dense[(row, b.unwrap())] = difference;
                if let Some(a) = a {
                    dense[(row, a)] = -difference;
                }
            }
        }
        let prefix_rank = |row_count: usize| if row_count == 0 { 0 } else { dense.rows(0, row_count).rank(1e-9) };
        let expected_rows = Vec::from_iter((0..bars.len()).filter(|&row| prefix_rank(row + 1) == prefix_rank(row)));
        let actual = Solver::default().analyze_jacobian_rank(framework.problem(), &state, RANK_TOLERANCE);
        assert_eq!(actual.nullity, state.len() - prefix_rank(bars.len()), "seed {seed}");
        assert_eq!(actual.dependent_rows, expected_rows, "seed {seed}");
    }
}
