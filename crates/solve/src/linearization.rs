//! The weighted residuals and Jacobian at one state, and the active set of their inequalities.

use crate::equations::{Problem, ResidualWriter, RowActivity};
use crate::linalg::vector::{max_norm, reduce, reset};
use crate::linalg::{Jacobian, SparsityPattern};
use crate::tolerances::{BOUND_ACTIVATION_RATIO, MIN_BOUND_VIOLATION_RATE};

#[derive(Debug, Default)]
pub struct Linearization {
    /// Unweighted.
    pub residuals: Vec<f64>,
    pub weights: Vec<f64>,
    pub activities: Vec<RowActivity>,
    /// Weighted.
    pub jacobian: Jacobian,
    gradient_scratch: Vec<f64>,
}

impl Linearization {
    /// Evaluates the residuals and the Jacobian at `state`. Every inequality at or past a bound becomes active.
    pub fn linearize(&mut self, problem: Problem, state: &[f64]) {
        let pattern = problem.pattern;
        self.residuals.resize(pattern.row_count(), 0.0);
        self.weights.resize(pattern.row_count(), 0.0);
        reset(&mut self.activities, pattern.row_count());
        reset(&mut self.jacobian.values, pattern.structure.column_indices().len());
        problem.equations.evaluate(state, &mut self.create_writer(Some(&pattern.argument_entries)));
        self.jacobian.is_active.clear();
        self.jacobian.is_active.extend(self.activities.iter().map(|&activity| activity != RowActivity::Inactive));
    }

    /// Evaluates the residuals at `state`, and keeps the Jacobian and the weights.
    pub fn evaluate_residuals(&mut self, problem: Problem, state: &[f64]) -> &[f64] {
        self.residuals.resize(problem.pattern.row_count(), 0.0);
        problem.equations.evaluate(state, &mut self.create_writer(None));
        &self.residuals
    }

    #[inline]
    fn create_writer<'a>(&'a mut self, argument_entries: Option<&'a [u32]>) -> ResidualWriter<'a> {
        ResidualWriter {
            residuals: &mut self.residuals,
            weights: &mut self.weights,
            activities: &mut self.activities,
            jacobian: &mut self.jacobian.values,
            scratch: &mut self.gradient_scratch,
            argument_entries,
            row: 0,
        }
    }

    /// Returns the maximum norm of the unweighted residuals, or infinity if one is NaN.
    pub fn residual_max_norm(&self) -> f64 {
        let has_nan = self.residuals.iter().fold(false, |has_nan, residual| has_nan | residual.is_nan());
        if has_nan { f64::INFINITY } else { max_norm(&self.residuals) }
    }

    pub fn weighted_residuals(&self) -> impl Iterator<Item = f64> {
        self.residuals.iter().zip(&self.weights).map(|(residual, weight)| residual * weight)
    }

    /// Returns the sum of the squares of the weighted residuals.
    pub fn compute_cost(&self) -> f64 {
        reduce(&self.residuals, &self.weights, |residual, weight| (residual * weight).powi(2), |sum, term| sum + term)
    }

    pub fn has_active_bounds(&self) -> bool {
        let mut rows = self.jacobian.is_active.iter().zip(&self.activities);
        rows.any(|(&is_active, &activity)| is_active && activity != RowActivity::Equality)
    }

    /// Removes every inequality from the active set.
    pub fn deactivate_bounds(&mut self) {
        for (is_active, &activity) in self.jacobian.is_active.iter_mut().zip(&self.activities) {
            *is_active = activity == RowActivity::Equality;
        }
    }

    /// Adds the bounds that `step` violates fastest to the active set. Returns false if it violates none.
    pub fn activate_violated_bounds(&mut self, pattern: &SparsityPattern, step: &[f64], rates: &mut Vec<f64>) -> bool {
        if !self.activities.iter().any(|activity| matches!(activity, RowActivity::AtLower | RowActivity::AtUpper)) {
            return false;
        }
        let rows = self.jacobian.multiply_rows(pattern, step).zip(&self.activities).zip(&self.jacobian.is_active);
        rates.clear();
        rates.extend(rows.map(|((rate, activity), is_active)| match activity {
            RowActivity::AtLower if !is_active => -rate,
            RowActivity::AtUpper if !is_active => rate,
            _ => 0.0,
        }));
        let max_rate = rates.iter().copied().fold(0.0, f64::max);
        let is_violated = max_rate > MIN_BOUND_VIOLATION_RATE * max_norm(step);
        for (is_active, &rate) in self.jacobian.is_active.iter_mut().zip(&*rates) {
            *is_active |= is_violated && rate >= BOUND_ACTIVATION_RATIO * max_rate;
        }
        is_violated
    }
}
