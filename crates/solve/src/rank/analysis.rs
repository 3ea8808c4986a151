//! The result of a rank analysis.

use crate::linalg::max_norm;
use crate::tolerances::RANDOM_SEED;
use crate::tolerances::rank::{MAX_NULL_SPACE_SAMPLES, NULL_VECTOR_ZERO_TOLERANCE, SMALL_PIVOT_THRESHOLD};

/// The null space and the dependent rows of the equalities. Inequalities and disabled rows are ignored.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RankAnalysis {
    /// The dimension of the null space: the number of degrees of freedom.
    pub nullity: usize,
    /// The rows that are linear combinations of earlier rows, ascending.
    pub dependent_rows: Vec<usize>,
    /// Seeded random null vectors with a maximum norm of one, and with exact zeros in the columns that cannot move.
    /// There are `nullity + 2`, up to eight, or none if `nullity` is zero.
    pub null_space_samples: Vec<Vec<f64>>,
    /// Whether an independent row has a small pivot, as after a solve towards a singular configuration.
    pub is_nearly_singular: bool,
    /// The larger rank tolerance that was used, if some motion exists only within a
    /// [`ClosureTolerance`](crate::ClosureTolerance).
    pub relaxed_tolerance: Option<f64>,
}

impl RankAnalysis {
    /// Returns whether the result would be the same with the larger `rank_tolerance`.
    pub(super) fn is_stable_for_tolerance(&self, rank_tolerance: f64) -> bool {
        !self.is_nearly_singular && 2.0 * rank_tolerance <= SMALL_PIVOT_THRESHOLD
    }

    /// Returns whether some null vector changes `column`.
    pub fn is_column_free(&self, column: usize) -> bool {
        self.null_space_samples.iter().any(|sample| sample[column] != 0.0)
    }
}

pub fn count_samples(nullity: usize) -> usize {
    if nullity == 0 { 0 } else { MAX_NULL_SPACE_SAMPLES.min(nullity + 2) }
}

/// Returns the [`RankAnalysis::null_space_samples`] from the vectors that `generate` returns.
pub fn sample_null_space(nullity: usize, mut generate: impl FnMut(&mut fastrand::Rng) -> Vec<f64>) -> Vec<Vec<f64>> {
    let mut random = fastrand::Rng::with_seed(RANDOM_SEED);
    let generate_normalized = |_| {
        let mut sample = generate(&mut random);
        let inverse_norm = 1.0 / max_norm(&sample);
        for entry in &mut sample {
            let scaled = *entry * inverse_norm;
            *entry = if scaled.abs() > NULL_VECTOR_ZERO_TOLERANCE { scaled } else { 0.0 };
        }
        sample
    };
    (0..count_samples(nullity)).map(generate_normalized).collect()
}

/// Returns a random value for a free column of a null vector. Its magnitude is between 0.5 and 1.5, so never negligible.
pub fn draw_free_value(random: &mut fastrand::Rng) -> f64 {
    let value = 2.0 * random.f64() - 1.0;
    value + 0.5_f64.copysign(value)
}
