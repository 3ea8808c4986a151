//! One scalar equation `r = (measure − target) × scale factor`, and its gradient by forward-mode differentiation.

use core::range::Range;
use std::f64::consts::TAU;
use std::sync::Arc;

use mateline_solve::{Dual, Real, ResidualWriter};

use crate::index::ParameterIndex;
use crate::measure::{Measure, Quantity, Scale};
use crate::model::ConstraintId;
use crate::vector::wrap_angle;

/// The number of derivatives that one pass of [`Equation::differentiate_in_chunks`] computes.
const CHUNK_SIZE: usize = 8;

#[derive(Clone, Debug)]
pub struct Equation {
    pub measure: Measure,
    /// 1 or −1.
    pub side: f64,
    pub target: TargetValue,
    /// A range of [`EquationSet::arguments`](super::EquationSet::arguments).
    pub arguments: Range<u32>,
    /// `None` for an implicit equation of an entity.
    pub owner: Option<ConstraintId>,
}

/// The value that an equation requires of its measure.
#[derive(Clone, Debug, PartialEq)]
pub enum TargetValue {
    Zero,
    /// Zero, for an equation that equates two parameters and may be eliminated by substitution.
    EqualParameters,
    /// As `EqualParameters`, for each of the two equations that make two points coincide.
    CoincidentPoints,
    /// The value of the owner.
    Value(f64),
    /// An inequality.
    Range {
        min: f64,
        max: f64,
    },
    Linked(Arc<LinkedMeasure>),
}

/// The target `ratio × measure + offset`. The arguments of `measure` follow the equation's own.
#[derive(Clone, Debug, PartialEq)]
pub struct LinkedMeasure {
    pub measure: Measure,
    pub side: f64,
    pub first_argument: usize,
    pub ratio: f64,
    pub offset: f64,
}

impl Equation {
    #[inline]
    pub fn argument_count(&self) -> usize {
        (self.arguments.end - self.arguments.start) as usize
    }

    /// Updates the equation for a new `value` of its owner.
    pub fn set_value(&mut self, value: f64) {
        match (&mut self.measure, &mut self.target) {
            (Measure::SimilarityImage { angle, .. }, _) => *angle = value,
            (_, TargetValue::Value(target)) => *target = value,
            (_, TargetValue::Linked(link)) => Arc::make_mut(link).offset = value * self.side,
            _ => {}
        }
    }

    /// Returns the two of `arguments` that the equation equates, if it may be eliminated by substitution.
    #[inline]
    pub fn get_equated_parameters(&self, arguments: &[ParameterIndex]) -> Option<[usize; 2]> {
        let pair = match (&self.target, &self.measure) {
            (TargetValue::EqualParameters, &Measure::AxisAlignmentError(axis)) => {
                [arguments[axis as usize], arguments[2 + axis as usize]]
            }
            (TargetValue::EqualParameters | TargetValue::CoincidentPoints, _) => [arguments[0], arguments[1]],
            _ => return None,
        };
        Some([pair[0] as usize, pair[1] as usize])
    }

    /// Returns the scaled residual, which is zero for a satisfied inequality.
    #[inline(always)]
    pub fn compute_residual(&self, scale: Scale, get_argument: impl Fn(usize) -> f64 + Copy) -> f64 {
        let error = if self.is_inline() {
            self.scale_error(scale, self.measure.evaluate_inline(self.side, get_argument))
        } else {
            self.compute_error(scale, &get_argument)
        };
        self.get_bounds(scale).map_or(error, |(lower, upper)| error - error.max(lower).min(upper))
    }

    /// Writes the residual and its gradient. The unknown of a parameter that `is_dimensionless` is that parameter times
    /// the characteristic length.
    #[inline(always)]
    pub fn write_row(
        &self,
        scale: Scale,
        arguments: &[ParameterIndex],
        get_value: impl Fn(ParameterIndex) -> f64 + Copy,
        is_dimensionless: impl Fn(ParameterIndex) -> bool,
        rows: &mut ResidualWriter,
    ) {
        // The formulas are instantiated for each arity, so that no loop and no unused derivative is left.
        macro_rules! write_inline {
            ($($argument:ident)*) => {{
                let error = self.differentiate(scale, [$(get_value($argument)),*]);
                self.write_error(scale, error.value, &error.gradient, rows)
            }};
        }
        let inline_arguments = if self.is_inline() { arguments } else { &[] };
        match *inline_arguments {
            [a] => write_inline!(a),
            [a, b] => write_inline!(a b),
            [a, b, c, d] => write_inline!(a b c d),
            [a, b, c, d, e] => write_inline!(a b c d e),
            [a, b, c, d, e, f] => write_inline!(a b c d e f),
            [a, b, c, d, e, f, g] => write_inline!(a b c d e f g),
            [a, b, c, d, e, f, g, h] => write_inline!(a b c d e f g h),
            _ => rows.with_scratch(|rows, gradient| {
                let get_argument = |index| get_value(arguments[index]);
                let is_dimensionless = |index| is_dimensionless(arguments[index]);
                let error = self.differentiate_in_chunks(scale, &get_argument, &is_dimensionless, gradient);
                self.write_error(scale, error, gradient, rows);
            }),
        }
    }

    #[inline(always)]
    pub(super) fn is_inline(&self) -> bool {
        self.measure.is_inline() && !matches!(self.target, TargetValue::Linked(_))
    }

    /// Returns the value from which the error is measured. For a range of periodic angles it is the middle, so that the
    /// error does not wrap inside the range.
    #[inline(always)]
    fn get_reference_value(&self) -> f64 {
        match self.target {
            TargetValue::Value(value) => value,
            TargetValue::Range { min, max } if self.measure.quantity() == Quantity::PeriodicAngle => {
                0.5 * (min + max.min(min + TAU))
            }
            TargetValue::Range { min, .. } => min,
            _ => 0.0,
        }
    }

    /// Returns the lower and the upper bound on the scaled error of an inequality.
    #[inline(always)]
    fn get_bounds(&self, scale: Scale) -> Option<(f64, f64)> {
        let TargetValue::Range { min, max } = self.target else { return None };
        let factor = scale.get_factor(self.measure.quantity());
        let reference = self.get_reference_value();
        Some(((min - reference) * factor, (max - reference) * factor))
    }

    #[inline(always)]
    fn scale_error<T: Real>(&self, scale: Scale, measured: T) -> T {
        match self.measure.quantity() {
            Quantity::PeriodicAngle => wrap_angle(measured - self.get_reference_value(), TAU),
            quantity => (measured - self.get_reference_value()) * scale.get_factor(quantity),
        }
    }

    fn compute_error<T: Real>(&self, scale: Scale, get_argument: &dyn Fn(usize) -> T) -> T {
        let mut measured = self.measure.evaluate(self.side, get_argument);
        if let TargetValue::Linked(link) = &self.target {
            let source = link.measure.evaluate(link.side, &|index| get_argument(link.first_argument + index));
            measured = measured - (source * link.ratio + link.offset);
        }
        self.scale_error(scale, measured)
    }

    // In an unoptimised build the inlined copies would take most of a megabyte of stack.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn differentiate<const N: usize>(&self, scale: Scale, values: [f64; N]) -> Dual<N> {
        let variables = Dual::variables(values);
        self.scale_error(scale, self.measure.evaluate_inline(self.side, |index| variables[index]))
    }

    #[inline(always)]
    fn write_error(&self, scale: Scale, error: f64, gradient: &[f64], rows: &mut ResidualWriter) {
        let residual = self.get_bounds(scale).map_or(error, |(lower, upper)| rows.apply_bounds(error, lower, upper));
        rows.push(residual, gradient);
    }

    /// Returns the scaled error of an equation of any arity, and writes its derivatives to `gradient`.
    pub(super) fn differentiate_in_chunks(
        &self,
        scale: Scale,
        get_argument: &dyn Fn(usize) -> f64,
        is_dimensionless: &dyn Fn(usize) -> bool,
        gradient: &mut Vec<f64>,
    ) -> f64 {
        gradient.clear();
        let mut error = 0.0;
        for first in (0..self.argument_count()).step_by(CHUNK_SIZE) {
            let get_seeded = |index: usize| {
                let mut variable = Dual::<CHUNK_SIZE>::from(get_argument(index));
                if let Some(seed) = variable.gradient.get_mut(index.wrapping_sub(first)) {
                    *seed = if is_dimensionless(index) { scale.inverse_length } else { 1.0 };
                }
                variable
            };
            let chunk = self.compute_error(scale, &get_seeded);
            gradient.extend(chunk.gradient);
            error = chunk.value;
        }
        gradient.truncate(self.argument_count());
        error
    }
}
