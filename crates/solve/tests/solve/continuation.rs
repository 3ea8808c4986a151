use mateline_solve::*;

/// `y² − x² = gap·|gap|`, with `x` driven from −1 to 1.
struct Hyperbola {
    gap: f64,
}

impl Equations for Hyperbola {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        self.evaluate_at(state, 0.0, rows);
    }
}

impl Homotopy for Hyperbola {
    fn evaluate_at(&self, state: &[f64], parameter: f64, rows: &mut ResidualWriter) {
        let [x, y] = [state[0], state[1]];
        rows.push_weighted(y * y - x * x - self.gap * self.gap.abs(), &[-2.0 * x, 2.0 * y], RowWeight::Regularized);
        rows.push(x + 1.0 - 2.0 * parameter, &[1.0]);
    }

    fn write_parameter_derivative(&self, derivatives: &mut [f64]) {
        derivatives[1] = -2.0;
    }

    fn max_parameter_step(&self, _: &[f64], _: &[f64]) -> f64 {
        1.0
    }

    fn accepts_residuals(&self, _: &[f64], _: &[f64]) -> bool {
        false
    }
}

fn track(gap: f64, callback: PathCallback) -> (TrackingStatus, [f64; 2]) {
    let mut builder = PatternBuilder::new(2);
    builder.add_row([Some(0), Some(1)]);
    builder.add_row([Some(0)]);
    let mut state = [-1.0, (1.0 + gap * gap.abs()).sqrt()];
    let (options, mut history) = Default::default();
    let path = Solver::default().track_path(
        &builder.finish(),
        &Hyperbola { gap },
        &mut state,
        &options,
        &mut history,
        callback,
    );
    assert!((state[0] + 1.0 - 2.0 * path.parameter).abs() < 1e-8);
    (path.status, state)
}

#[test]
fn a_narrow_bend_is_tracked_and_a_bifurcation_is_crossed() {
    for (gap, expected_y) in [(0.5, 1.25_f64.sqrt()), (0.01, 1.0001_f64.sqrt()), (0.0, -1.0)] {
        let (status, [_, y]) = track(gap, &mut |_, _| StepDecision::Accept);
        assert!(status == TrackingStatus::Completed && (y - expected_y).abs() < 1e-9, "{gap}: {status:?} at {y}");
    }
}

#[test]
fn tracking_ends_at_a_turning_point() {
    let (status, [x, _]) = track(-0.5, &mut |_, _| StepDecision::Accept);
    assert!(status == TrackingStatus::Blocked && (x + 0.5).abs() < 1e-7, "{status:?} at {x}");
}

#[test]
fn tracking_ends_where_the_callback_rejects() {
    let (status, [x, _]) =
        track(0.5, &mut |state, _| if state[0] <= 0.3 { StepDecision::Accept } else { StepDecision::Reject });
    assert!(status == TrackingStatus::Interrupted && (x - 0.3).abs() < 1e-8, "{status:?} at {x}");
}
