//! The linearisation, its factorisation, and the linear solves on them that every algorithm shares.

use crate::linalg::vector::{assign, axpby, dot, reset};
use crate::linalg::{Damping, Factorization, SparsityPattern};
use crate::linearization::Linearization;
use crate::tolerances::refinement;

#[derive(Debug, Default)]
pub struct Workspace {
    pub linearization: Linearization,
    pub factorization: Factorization,
    /// A second linearisation, for comparing Jacobians.
    pub probe: Linearization,
    pub step: Vec<f64>,
    pub candidate: Vec<f64>,
    /// Scratch with an entry for each row.
    pub row_product: Vec<f64>,
    /// Scratch with an entry for each column.
    pub gradient: Vec<f64>,
    pub direction: Vec<f64>,
    linear_residual: Vec<f64>,
    preconditioned: Vec<f64>,
}

/// Whether to remove the damping's bias from a step.
#[derive(Clone, Copy, PartialEq)]
pub enum Refinement {
    None,
    ConjugateGradient,
}

impl Workspace {
    /// Reserves every buffer at once, including those that few iterations use, so that later calls never allocate.
    #[inline]
    pub fn reserve(&mut self, pattern: &SparsityPattern, state: &[f64]) {
        let length = pattern.row_count().max(pattern.column_count()).max(state.len());
        if self.direction.capacity() < length {
            let Self { step, candidate, row_product, gradient, direction, linear_residual, preconditioned, .. } = self;
            for buffer in [step, candidate, row_product, gradient, direction, linear_residual, preconditioned] {
                reset(buffer, length);
            }
        }
    }

    /// Factorises the normal matrix of the current linearisation.
    pub fn factorize(&mut self, pattern: &SparsityPattern, damping: Damping) {
        self.factorization.factorize(pattern, &self.linearization.jacobian, damping);
    }

    /// Solves `(JᵀJ + W) d = −Jᵀr` into `self.step`, and returns the predicted reduction of the cost.
    ///
    /// A long chain has a few singular values so small that even the minimum damping shortens the step along them.
    /// Conjugate gradients on the normal equations (CGLS), preconditioned by the damped factorisation, remove that bias.
    /// The refined step is still the one of minimum norm in the metric `W`.
    pub fn compute_step(&mut self, pattern: &SparsityPattern, refinement: Refinement) -> f64 {
        let Self { linearization, factorization, step, linear_residual, row_product, gradient, .. } = self;
        let jacobian = &linearization.jacobian;
        linear_residual.clear();
        linear_residual.extend(linearization.weighted_residuals().map(|residual| -residual));
        jacobian.multiply_transposed(pattern, linear_residual, gradient);
        assign(step, gradient);
        factorization.solve(pattern, step);
        let cost = dot(linear_residual, linear_residual);
        let mut gradient_norm_squared = dot(gradient, step);
        if refinement == Refinement::None || gradient_norm_squared >= (1.0 - refinement::MIN_REMAINING_COST) * cost {
            return gradient_norm_squared;
        }
        let direction = &mut self.direction;
        let preconditioned = &mut self.preconditioned;
        assign(direction, step);
        step.fill(0.0);
        let mut predicted_reduction = 0.0;
        for iteration in 0..refinement::MAX_ITERATIONS {
            jacobian.multiply(pattern, direction, row_product);
            let step_length = gradient_norm_squared / dot(row_product, row_product);
            let reduction = step_length * gradient_norm_squared;
            let is_inconsistent = iteration > 0 && reduction < refinement::MIN_PROGRESS * (cost - predicted_reduction);
            if !reduction.is_finite() || is_inconsistent {
                break;
            }
            axpby(step_length, direction, 1.0, step);
            axpby(-step_length, row_product, 1.0, linear_residual);
            predicted_reduction = cost - dot(linear_residual, linear_residual);
            if predicted_reduction >= (1.0 - refinement::COST_TOLERANCE) * cost {
                break;
            }
            jacobian.multiply_transposed(pattern, linear_residual, gradient);
            assign(preconditioned, gradient);
            factorization.solve(pattern, preconditioned);
            let previous = std::mem::replace(&mut gradient_norm_squared, dot(gradient, preconditioned));
            axpby(1.0, preconditioned, gradient_norm_squared / previous, direction);
        }
        predicted_reduction
    }

    /// Computes `step −= (JᵀJ + W)⁻¹ JᵀJ step`, which removes the part of `step` that changes the factorised rows.
    pub fn project_onto_null_space(&mut self, pattern: &SparsityPattern, step: &mut [f64]) {
        let jacobian = &self.linearization.jacobian;
        jacobian.multiply(pattern, step, &mut self.row_product);
        jacobian.multiply_transposed(pattern, &self.row_product, &mut self.gradient);
        self.factorization.solve(pattern, &mut self.gradient);
        axpby(-1.0, &self.gradient, 1.0, step);
    }

    /// Adds the bounds that `step` violates fastest to the active set. Returns false if it violates none.
    pub fn activate_violated_bounds(&mut self, pattern: &SparsityPattern, step: &[f64]) -> bool {
        self.linearization.activate_violated_bounds(pattern, step, &mut self.row_product)
    }
}
