//! Rational B-splines (NURBS), evaluated by de Boor's algorithm in homogeneous coordinates.
//!
//! With control points `Pᵢ` and weights `wᵢ` the curve is `C = A / W`, where `A = Σ Nᵢ wᵢ Pᵢ` and `W = Σ Nᵢ wᵢ`. Its
//! derivatives are `C′ = (A′ − C W′) / W` and `C″ = (A″ − 2 C′ W′ − C W″) / W`.

use mateline_base::ValueError;
use mateline_base::limits::{self, check_count, check_finite, check_positive};

use super::space::{CurveVector, Jet, Scalar};

const DEFAULT_DEGREE: usize = 3;

/// The degree, knots and weights of a rational B-spline: everything but its control points.
#[derive(Clone, Debug, PartialEq)]
pub struct BSplineBasis {
    degree: usize,
    knots: Vec<f64>,
    weights: Vec<f64>,
}

impl BSplineBasis {
    /// Creates the basis for `point_count` control points.
    ///
    /// The default `degree` is 3, or `point_count − 1` if that is smaller. Empty `knots` give a clamped uniform knot
    /// vector, and empty `weights` are all 1.
    pub fn new(point_count: usize, degree: Option<usize>, knots: &[f64], weights: &[f64]) -> Result<Self, ValueError> {
        let degree = degree.unwrap_or(point_count.saturating_sub(1).min(DEFAULT_DEGREE));
        check_count("points in one curve", point_count, limits::MAX_SPLINE_POINTS)?;
        check_count("degrees", degree, limits::MAX_SPLINE_DEGREE)?;
        if degree == 0 || point_count <= degree {
            let message =
                format!("the degree is {degree}, and must be at least 1 and below the {point_count} control points");
            return Err(ValueError::Invalid(message));
        }
        let knots = if knots.is_empty() { create_clamped_uniform_knots(point_count, degree) } else { knots.to_vec() };
        let weights = if weights.is_empty() { vec![1.0; point_count] } else { weights.to_vec() };
        check_element_count("knots", &knots, point_count + degree + 1)?;
        check_element_count("weights", &weights, point_count)?;
        for &knot in &knots {
            check_finite("knot", knot)?;
        }
        for &weight in &weights {
            check_positive("weight", weight)?;
        }
        if !knots.is_sorted() {
            return Err(ValueError::Invalid("the knots must not decrease".into()));
        }
        let has_empty_domain = knots[degree] == knots[point_count];
        if has_empty_domain || knots[1..point_count + degree].windows(degree + 1).any(|run| run[0] == run[degree]) {
            return Err(ValueError::Invalid("a knot's multiplicity is so high that the curve is discontinuous".into()));
        }
        Ok(Self { degree, knots, weights })
    }

    /// Returns the polynomial degree.
    pub fn degree(&self) -> usize {
        self.degree
    }

    /// Returns the number of control points.
    #[inline]
    pub fn point_count(&self) -> usize {
        self.weights.len()
    }

    /// Returns the full knot vector, which has `point_count + degree + 1` knots.
    pub fn knots(&self) -> &[f64] {
        &self.knots
    }

    /// Returns the weight of each control point.
    pub fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Returns whether the curve starts at its first control point.
    pub fn is_start_clamped(&self) -> bool {
        self.knots[1] == self.knots[self.degree]
    }

    /// Returns whether the curve ends at its last control point.
    pub fn is_end_clamped(&self) -> bool {
        self.knots[self.point_count()] == self.knots[self.point_count() + self.degree - 1]
    }

    /// Evaluates the curve at `parameter`, which runs from 0 to 1 over the knots' domain. The derivatives are by the
    /// knot value. `get_coordinate(point_index, axis)` is called for `degree + 1` control points.
    pub fn evaluate<V: CurveVector>(
        &self,
        get_coordinate: impl Fn(usize, usize) -> V::Scalar,
        parameter: V::Scalar,
    ) -> Jet<V> {
        let start = self.knots[self.degree];
        let end = self.knots[self.point_count()];
        let knot_value = parameter * (end - start) + start;
        let clamped = V::get_value(knot_value).max(start);
        let interior_knots = &self.knots[self.degree + 1..self.point_count()];
        let span = self.degree + interior_knots.partition_point(|&knot| knot <= clamped && knot < end);

        let mut coordinates = [[V::Scalar::from(0.0); 3]; 3];
        for (axis, derivatives) in coordinates[..V::DIMENSION].iter_mut().enumerate() {
            *derivatives = self.run_de_boor(span, knot_value, |point_index| get_coordinate(point_index, axis));
        }
        let weight = self.run_de_boor(span, knot_value, |_| 1.0.into());
        let get_numerator = |order: usize| V::from_fn(|axis| coordinates[axis][order]);
        let inverse_weight = V::Scalar::from(1.0) / weight[0];
        let position = get_numerator(0) * inverse_weight;
        let first_derivative = (get_numerator(1) - position * weight[1]) * inverse_weight;
        let second_derivative =
            (get_numerator(2) - first_derivative * (weight[1] * 2.0) - position * weight[2]) * inverse_weight;
        Jet { position, first_derivative, second_derivative }
    }

    /// Returns `Σ Nᵢ wᵢ cᵢ` and its first two derivatives, where `cᵢ = get_coefficient(i)`. The derivatives are divided
    /// differences of the last two levels of de Boor's triangle.
    #[inline]
    fn run_de_boor<T: Scalar>(&self, span: usize, knot_value: T, get_coefficient: impl Fn(usize) -> T) -> [T; 3] {
        let Self { degree, ref knots, ref weights } = *self;
        let mut level = [T::from(0.0); limits::MAX_SPLINE_DEGREE + 1];
        for (entry, point_index) in level.iter_mut().zip(span - degree..=span) {
            *entry = get_coefficient(point_index) * weights[point_index];
        }
        let mut first_derivative = T::from(0.0);
        let mut second_derivative = T::from(0.0);
        for level_degree in (1..=degree).rev() {
            let get_left_knot = |index: usize| knots[span + 1 + index - level_degree];
            let get_width = |index: usize| knots[span + 1 + index] - get_left_knot(index);
            let get_difference = |index: usize| (level[index + 1] - level[index]) / get_width(index);
            if level_degree == 2 {
                let factor = (degree * (degree - 1)) as f64 / (knots[span + 1] - knots[span]);
                second_derivative = (get_difference(1) - get_difference(0)) * factor;
            } else if level_degree == 1 {
                first_derivative = get_difference(0) * degree as f64;
            }
            for index in 0..level_degree {
                let fraction = (knot_value - get_left_knot(index)) / get_width(index);
                level[index] = level[index] + (level[index + 1] - level[index]) * fraction;
            }
        }
        [level[0], first_derivative, second_derivative]
    }
}

fn create_clamped_uniform_knots(point_count: usize, degree: usize) -> Vec<f64> {
    let get_knot = |index: usize| (index.clamp(degree, point_count) - degree) as f64 / (point_count - degree) as f64;
    (0..=point_count + degree).map(get_knot).collect()
}

fn check_element_count(what: &str, values: &[f64], expected: usize) -> Result<(), ValueError> {
    if values.len() == expected {
        Ok(())
    } else {
        Err(ValueError::Invalid(format!("expected {expected} {what}, found {}", values.len())))
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::FRAC_1_SQRT_2;

    use nalgebra::Vector3;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_rational_quadratic_in_space_is_a_unit_circle(parameter in 0.0..=1.0) {
            let points = [[1.0, 0.0, 0.0], [1.0, 0.6, 0.8], [0.0, 0.6, 0.8]];
            let basis = BSplineBasis::new(3, None, &[], &[1.0, FRAC_1_SQRT_2, 1.0]).unwrap();
            let jet: Jet<Vector3<f64>> = basis.evaluate(|index, axis| points[index][axis], parameter);
            let curvature = jet.first_derivative.cross(&jet.second_derivative).norm() / jet.first_derivative.norm().powi(3);
            prop_assert!((jet.position.norm() - 1.0).abs() <= 1e-14);
            prop_assert!((curvature - 1.0).abs() <= 1e-13);
        }
    }
}
