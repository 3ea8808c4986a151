//! The interface through which a model supplies its residuals and their gradients.

use crate::linalg::SparsityPattern;
use crate::tolerances::BOUND_TOLERANCE;

/// A system of equations and inequalities on a manifold.
///
/// A state is any vector of numbers, and a step has one entry for each column of the [`SparsityPattern`]. The columns
/// should have similar scales, and each residual should be scaled to suit
/// [`Options::tolerance`](crate::Options::tolerance).
pub trait Equations {
    /// Writes every row at `state`, in the order of the pattern.
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter);

    /// Moves `state` by `step`. A state that is not a vector space, such as a pose, overrides this.
    fn retract(&self, state: &mut [f64], step: &[f64]) {
        for (value, change) in state.iter_mut().zip(step) {
            *value += change;
        }
    }

    /// Returns the largest fraction of `step`, at most 1, that stays on the branch of `state`.
    fn limit_step(&self, _state: &[f64], _step: &[f64]) -> f64 {
        1.0
    }

    /// Returns whether the caller has cancelled. Every loop polls this once an iteration, and then stops.
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Equations `H(x, t) = 0` that are affine in a parameter `t`, which continuation moves from 0 to 1.
pub trait Homotopy: Equations {
    /// Writes every row at `state` and `parameter`.
    fn evaluate_at(&self, state: &[f64], parameter: f64, rows: &mut ResidualWriter);

    /// Writes `∂H/∂t` into `derivatives`, which has a zero for each row.
    fn write_parameter_derivative(&self, derivatives: &mut [f64]);

    /// Returns the largest increase of the parameter along `tangent`, in addition to [`Equations::limit_step`].
    fn max_parameter_step(&self, state: &[f64], tangent: &[f64]) -> f64;

    /// Returns whether `residuals`, which no step brings within the tolerance, still count as a solution.
    fn accepts_residuals(&self, state: &[f64], residuals: &[f64]) -> bool;
}

/// The equations of a [`Homotopy`] at one value of its parameter.
#[derive(Clone, Copy)]
pub struct AtParameter<'a>(pub &'a dyn Homotopy, pub f64);

impl Equations for AtParameter<'_> {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        self.0.evaluate_at(state, self.1, rows);
    }

    fn retract(&self, state: &mut [f64], step: &[f64]) {
        self.0.retract(state, step);
    }

    fn limit_step(&self, state: &[f64], step: &[f64]) -> f64 {
        self.0.limit_step(state, step)
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// Equations together with their sparsity pattern.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    /// The columns of each row.
    pub pattern: &'a SparsityPattern,
    /// The values of each row.
    pub equations: &'a dyn Equations,
}

impl<'a> Problem<'a> {
    /// Pairs `equations` with the `pattern` that was built for them.
    pub fn new(pattern: &'a SparsityPattern, equations: &'a dyn Equations) -> Self {
        Self { pattern, equations }
    }
}

/// The factor by which the solver multiplies a row's residual and its gradient `g`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RowWeight {
    /// `1 / ‖g‖`, so that all rows count equally. `g` includes the derivatives by constant arguments.
    Normalized,
    /// `1 / √(‖g‖² + 1)`, for a row whose gradient may vanish. Normalising it would amplify rounding error.
    Regularized,
    /// This factor.
    Fixed(f64),
}

/// How a row constrains the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum RowActivity {
    #[default]
    Equality,
    /// A disabled row, or an inequality strictly between its bounds.
    Inactive,
    AtLower,
    AtUpper,
}

/// Receives the rows from [`Equations::evaluate`].
pub struct ResidualWriter<'a> {
    pub(crate) residuals: &'a mut [f64],
    pub(crate) weights: &'a mut [f64],
    pub(crate) activities: &'a mut [RowActivity],
    pub(crate) jacobian: &'a mut [f64],
    pub(crate) scratch: &'a mut Vec<f64>,
    /// If gradients are needed: the Jacobian entry of each argument of the remaining rows.
    pub(crate) argument_entries: Option<&'a [u32]>,
    pub(crate) row: usize,
}

impl ResidualWriter<'_> {
    /// Returns whether gradients are needed. If not, they are ignored and may be empty.
    #[inline]
    pub fn needs_gradients(&self) -> bool {
        self.argument_entries.is_some()
    }

    /// Calls `write` with a buffer in which to build a long gradient. The buffer keeps its capacity between calls.
    pub fn with_scratch(&mut self, write: impl FnOnce(&mut Self, &mut Vec<f64>)) {
        let mut scratch = std::mem::take(self.scratch);
        write(self, &mut scratch);
        *self.scratch = scratch;
    }

    /// Writes the equation `residual = 0`, with its derivative by each argument that was passed to
    /// [`PatternBuilder::add_row`](crate::PatternBuilder::add_row). The row is [`RowWeight::Normalized`].
    #[inline(always)]
    pub fn push(&mut self, residual: f64, gradient: &[f64]) {
        self.push_weighted(residual, gradient, RowWeight::Normalized);
    }

    /// Writes a row as [`Self::push`] does, with the given `weight`.
    #[inline(always)]
    pub fn push_weighted(&mut self, residual: f64, gradient: &[f64], weight: RowWeight) {
        self.residuals[self.row] = residual;
        if let Some(entries) = self.argument_entries {
            let (row_entries, remaining) = entries.split_at(gradient.len());
            let norm_squared = || gradient.iter().map(|derivative| derivative * derivative).sum::<f64>();
            let invert = |norm: f64| if norm > 0.0 { 1.0 / norm } else { 0.0 };
            let factor = match weight {
                RowWeight::Normalized => invert(norm_squared().sqrt()),
                RowWeight::Regularized => invert((norm_squared() + 1.0).sqrt()),
                RowWeight::Fixed(factor) => factor,
            };
            for (&entry, derivative) in row_entries.iter().zip(gradient) {
                if let Some(value) = self.jacobian.get_mut(entry as usize) {
                    *value += derivative * factor;
                }
            }
            self.weights[self.row] = factor;
            self.argument_entries = Some(remaining);
        }
        self.row += 1;
    }

    /// Writes several rows at once. Only for use when no gradients are needed.
    #[inline(always)]
    pub fn push_residuals(&mut self, residuals: impl Iterator<Item = f64>) {
        let written = self.residuals[self.row..].iter_mut().zip(residuals).map(|(slot, residual)| *slot = residual);
        self.row += written.count();
    }

    /// Writes the inequality `lower ≤ value ≤ upper`. It removes no degree of freedom.
    #[inline]
    pub fn push_inequality(&mut self, value: f64, gradient: &[f64], lower: f64, upper: f64) {
        let residual = self.apply_bounds(value, lower, upper);
        self.push(residual, gradient);
    }

    /// Makes the next row the inequality `lower ≤ value ≤ upper`, and returns the residual to push for it.
    #[inline]
    pub fn apply_bounds(&mut self, value: f64, lower: f64, upper: f64) -> f64 {
        if self.needs_gradients() {
            self.activities[self.row] = match value {
                _ if value <= lower + BOUND_TOLERANCE => RowActivity::AtLower,
                _ if value >= upper - BOUND_TOLERANCE => RowActivity::AtUpper,
                _ => RowActivity::Inactive,
            };
        }
        value - value.max(lower).min(upper)
    }

    /// Disables the next row, which has `argument_count` arguments in the pattern. It constrains nothing.
    #[inline]
    pub fn push_disabled(&mut self, argument_count: usize) {
        self.residuals[self.row] = 0.0;
        if let Some(entries) = self.argument_entries {
            self.activities[self.row] = RowActivity::Inactive;
            self.weights[self.row] = 0.0;
            self.argument_entries = Some(&entries[argument_count..]);
        }
        self.row += 1;
    }
}
