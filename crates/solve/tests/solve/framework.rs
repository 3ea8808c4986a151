//! A planar bar framework as test equations.

use mateline_solve::*;

/// Bars between points, each with a minimum and a maximum length. A negative index is the fixed origin.
pub struct Framework {
    pub bars: Vec<(isize, isize, f64, f64)>,
    pattern: SparsityPattern,
}

pub fn get_columns(point: isize) -> [Option<usize>; 2] {
    [0, 1].map(|axis| usize::try_from(point).ok().map(|point| 2 * point + axis))
}

impl Framework {
    pub fn new(point_count: usize, bars: Vec<(isize, isize, f64, f64)>) -> Self {
        let mut builder = PatternBuilder::new(2 * point_count);
        for &(a, b, ..) in &bars {
            builder.add_row(get_columns(a).into_iter().chain(get_columns(b)));
        }
        Self { bars, pattern: builder.finish() }
    }

    pub fn with_lengths(point_count: usize, bars: &[(isize, isize, f64)]) -> Self {
        Self::new(point_count, bars.iter().map(|&(a, b, length)| (a, b, length, length)).collect())
    }

    pub fn problem(&self) -> Problem<'_> {
        Problem::new(&self.pattern, self)
    }
}

impl Equations for Framework {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        for &(a, b, lower, upper) in &self.bars {
            let [[ax, ay], [bx, by]] =
                [a, b].map(|point| get_columns(point).map(|column| column.map_or(0.0, |index| state[index])));
            let [ax, ay, bx, by] = Dual::variables([ax, ay, bx, by]);
            let length = ((bx - ax) * (bx - ax) + (by - ay) * (by - ay)).sqrt();
            if lower == upper {
                rows.push(length.value - lower, &length.gradient);
            } else {
                rows.push_inequality(length.value, &length.gradient, lower, upper);
            }
        }
    }

    fn limit_step(&self, _: &[f64], step: &[f64]) -> f64 {
        step.iter().map(|change| 2.0 / change.abs()).fold(1.0, f64::min)
    }
}
