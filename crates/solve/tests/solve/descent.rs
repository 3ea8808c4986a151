use approx::assert_abs_diff_eq;
use mateline_solve::*;

use crate::framework::{Framework, get_columns};

struct Target {
    point: usize,
    position: [f64; 2],
}

impl Equations for Target {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        for axis in 0..2 {
            rows.push(state[2 * self.point + axis] - self.position[axis], &[1.0]);
        }
    }
}

/// Returns whether the point reached `position`.
fn drag(framework: &Framework, state: &mut [f64], point: usize, position: [f64; 2]) -> bool {
    let mut builder = PatternBuilder::new(state.len());
    for column in get_columns(point as isize) {
        builder.add_row([column]);
    }
    let pattern = builder.finish();
    let target = Target { point, position };
    let objective =
        Objective { problem: Problem::new(&pattern, &target), singularity_detection: SingularityDetection::Enabled };
    let options = Options { scale: 10.0, ..Options::default() };
    Solver::default()
        .minimize_constrained(framework.problem(), objective, state, &options, &mut |_, _| true)
        .is_target_reached
}

#[test]
fn descent_stops_at_the_nearest_point_and_keeps_the_branch() {
    let arm = Framework::with_lengths(2, &[(-1, 0, 10.0), (0, 1, 10.0)]);
    let mut state = [6.0, 8.0, 12.0, 0.0];
    assert!(!drag(&arm, &mut state, 1, [40.0, 30.0]));
    assert_abs_diff_eq!(state[..], [8.0, 6.0, 16.0, 12.0][..], epsilon = 1e-3);
    let mut state = [6.0, 8.0, 12.0, 0.0];
    assert!(drag(&arm, &mut state, 1, [16.0, 0.0]));
    assert_abs_diff_eq!(state[..], [8.0, 6.0, 16.0, 0.0][..], epsilon = 1e-7);
}

#[test]
fn descent_escapes_the_saddle_point_of_a_straight_arm() {
    let arm = Framework::with_lengths(2, &[(-1, 0, 10.0), (0, 1, 10.0)]);
    assert!(drag(&arm, &mut [10.0, 0.0, 20.0, 0.0], 1, [16.0, 0.0]));
}

#[test]
fn descent_moves_along_an_active_bound() {
    let annulus = Framework::new(1, vec![(-1, 0, 5.0, 10.0)]);
    let mut state = [7.0, 0.0];
    assert!(!drag(&annulus, &mut state, 0, [30.0, 40.0]));
    assert_abs_diff_eq!(state[..], [6.0, 8.0][..], epsilon = 1e-4);
    assert!(drag(&annulus, &mut state, 0, [6.0, 1.0]));
}
