use approx::assert_abs_diff_eq;
use mateline_solve::*;

use crate::framework::Framework;

#[test]
fn a_long_strip_of_triangles_converges() {
    let point_count = 400;
    let bars = Vec::from_iter((2..point_count).flat_map(|point| [(point - 1, point, 5.0), (point - 2, point, 6.0)]));
    let strip = Framework::with_lengths(point_count as usize, &bars);
    let mut random = fastrand::Rng::with_seed(3);
    let mut state: Vec<f64> = (0..point_count)
        .flat_map(|point| [3.0 * point as f64, 4.0 * (point % 2) as f64])
        .map(|coordinate| coordinate + 0.2 * random.f64())
        .collect();
    let summary = Solver::default().solve(strip.problem(), &mut state, &Options::default());
    assert_eq!(summary.termination, TerminationReason::Converged);
    assert_abs_diff_eq!((state[798] - state[2]).hypot(state[799] - state[3]), 6.0 * 199.0, epsilon = 1e-6);
}

#[test]
fn an_infeasible_triangle_stalls() {
    let triangle = Framework::with_lengths(2, &[(-1, 0, 10.0), (0, 1, 10.0), (-1, 1, 50.0)]);
    let summary = Solver::default().solve(triangle.problem(), &mut [10.0, 0.0, 5.0, 8.0], &Options::default());
    assert_eq!(summary.termination, TerminationReason::Stalled);
}

/// `x = 0` with weight 1, `x = 10` with weight 2, and a disabled row between them.
struct WeightedMean {
    is_cancelled: bool,
}

impl Equations for WeightedMean {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        rows.push_weighted(state[0], &[1.0], RowWeight::Fixed(1.0));
        rows.push_disabled(1);
        rows.push_weighted(state[0] - 10.0, &[1.0], RowWeight::Fixed(2.0));
    }

    fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }
}

fn solve_weighted_mean(equations: WeightedMean) -> (TerminationReason, f64) {
    let mut builder = PatternBuilder::new(1);
    for _ in 0..3 {
        builder.add_row([Some(0)]);
    }
    let mut state = [1.0];
    let summary = Solver::default().solve(Problem::new(&builder.finish(), &equations), &mut state, &Options::default());
    (summary.termination, state[0])
}

#[test]
fn row_weights_determine_the_least_squares_solution() {
    let (termination, x) = solve_weighted_mean(WeightedMean { is_cancelled: false });
    assert_eq!(termination, TerminationReason::Stalled);
    assert_abs_diff_eq!(x, 10.0 * 4.0 / 5.0, epsilon = 1e-9);
}

#[test]
fn cancellation_stops_before_the_first_step() {
    assert_eq!(solve_weighted_mean(WeightedMean { is_cancelled: true }), (TerminationReason::Cancelled, 1.0));
}
