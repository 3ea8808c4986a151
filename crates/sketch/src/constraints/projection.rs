//! The nearest point on a curve as it is drawn, by sampling and bisection. It gives a contact its initial location.

use crate::curve::{Curve, Jet};
use crate::model::{EntityId, Model};
use crate::tolerances::projection::{
    BISECTION_ITERATIONS, ELLIPSE_INTERVALS, INTERVALS_PER_ARGUMENT, MAX_SPLINE_INTERVALS, MIN_SPLINE_INTERVALS,
};
use crate::vector::Vector2;

pub struct Sample {
    pub parameter: f64,
    pub jet: Jet,
}

pub struct SampledCurve {
    pub curve: Curve,
    arguments: Vec<f64>,
    /// Evenly spaced in the parameter, from 0. A line or a circle needs no search, and has one sample.
    pub samples: Vec<Sample>,
}

impl SampledCurve {
    /// Samples the entity `id`, or returns `None` for a point.
    pub fn new(model: &Model, id: EntityId) -> Option<Self> {
        let (curve, indices) = model.get_curve(id)?;
        let arguments = indices.iter().map(|&index| model.parameters.get_value(index)).collect();
        let interval_count = match curve {
            Curve::Line | Curve::Circle => 0,
            Curve::Ellipse => ELLIPSE_INTERVALS,
            _ => (INTERVALS_PER_ARGUMENT * curve.arity()).clamp(MIN_SPLINE_INTERVALS, MAX_SPLINE_INTERVALS),
        };
        let mut sampled = Self { curve, arguments, samples: Vec::with_capacity(interval_count + 1) };
        for index in 0..=interval_count {
            let parameter = sampled.curve.end_parameter() * index as f64 / interval_count.max(1) as f64;
            sampled.samples.push(Sample { parameter, jet: sampled.evaluate(parameter) });
        }
        Some(sampled)
    }

    pub fn evaluate(&self, parameter: f64) -> Jet {
        self.curve.evaluate(&|index| self.arguments[index], parameter)
    }

    /// Returns the closed-form parameter of `point`, or on a spline that of the nearest sample.
    pub fn estimate_nearest_parameter(&self, point: Vector2) -> f64 {
        self.curve.find_parameter(&|index| self.arguments[index], point).unwrap_or_else(|| {
            let compute_squared_distance =
                |sample: &&Sample| (sample.jet.position - point).dot(sample.jet.position - point);
            find_minimum(&self.samples, compute_squared_distance).parameter
        })
    }

    /// Refines that estimate by bisection on `C′(t) · (point − C(t))`. For a `point` on the curve the result is exact
    /// to rounding error, so that the point need not move.
    pub fn find_nearest_parameter(&self, point: Vector2) -> f64 {
        let estimate = self.estimate_nearest_parameter(point);
        if !self.curve.is_spline() {
            return estimate;
        }
        let interval = self.samples[1].parameter;
        let mut lower = estimate - interval;
        let mut upper = estimate + interval;
        if self.curve.is_bounded_spline() {
            lower = lower.max(0.0);
            upper = upper.min(1.0);
        }
        for _ in 0..BISECTION_ITERATIONS {
            let middle = 0.5 * (lower + upper);
            let jet = self.evaluate(middle);
            if jet.first_derivative.dot(point - jet.position) > 0.0 {
                lower = middle;
            } else {
                upper = middle;
            }
        }
        lower
    }
}

/// Returns the first of `items` that has the minimum cost. `items` must not be empty.
pub fn find_minimum<T>(items: impl IntoIterator<Item = T>, compute_cost: impl Fn(&T) -> f64) -> T {
    let with_costs = items.into_iter().map(|item| (compute_cost(&item), item));
    with_costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is at least one item").1
}
