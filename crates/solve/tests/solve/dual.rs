use approx::assert_abs_diff_eq;
use mateline_solve::{Dual, Real};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn evaluate<T: Real>([x, y]: [T; 2]) -> T {
    let (sin, cos) = (x * y - 1.0).sin_cos();
    (sin / (cos + 2.0)).atan2((x * x + y * y).sqrt()) - (-y * 1e-4).atan2(x / 2.0)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn gradients_match_central_differences(x in 0.3..3.0, y in -3.0..3.0) {
        let exact = evaluate(Dual::variables([x, y]));
        assert_eq!(exact.value, evaluate([x, y]));
        assert_abs_diff_eq!(exact.gradient[0], (evaluate([x + 1e-6, y]) - evaluate([x - 1e-6, y])) / 2e-6, epsilon = 1e-8);
        assert_abs_diff_eq!(exact.gradient[1], (evaluate([x, y + 1e-6]) - evaluate([x, y - 1e-6])) / 2e-6, epsilon = 1e-8);
    }
}

#[test]
fn the_arctangent_series_is_exact_at_its_threshold() {
    assert_abs_diff_eq!(Real::atan2(1.9e-3, 1.0), 1.9e-3_f64.atan(), epsilon = 1e-18);
}
