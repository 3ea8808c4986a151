//! Forward-mode automatic differentiation by dual numbers: a residual is written once, and its gradient is exact.

use std::ops::{Add, Div, Mul, Neg, Sub};

use mateline_geom::curve::Scalar;
use mateline_geom::so3::fast_atan2;

/// A scalar in which a residual can be computed: `f64` for its value alone, [`Dual`] for its gradient too.
pub trait Real: Scalar {
    /// The value, without derivatives.
    fn value(self) -> f64;

    /// The chain rule: applies a function that has `value` and `derivative` at `self`.
    fn chain(self, value: f64, derivative: f64) -> Self;

    /// The square root, whose derivative at zero is taken as zero.
    #[inline(always)]
    fn sqrt(self) -> Self {
        let root = self.value().sqrt();
        self.chain(root, if root > 0.0 { 0.5 / root } else { 0.0 })
    }

    /// The sine and the cosine.
    #[inline(always)]
    fn sin_cos(self) -> (Self, Self) {
        let (sin, cos) = self.value().sin_cos();
        (self.chain(sin, cos), self.chain(cos, -sin))
    }

    /// The angle of the vector `(x, self)`, whose derivative at the zero vector is taken as zero.
    #[inline(always)]
    fn atan2(self, x: Self) -> Self {
        let rise = self.value();
        let run = x.value();
        let angle = fast_atan2(rise, run);
        let norm_squared = rise * rise + run * run;
        (self * run - x * rise).chain(angle, if norm_squared > 0.0 { 1.0 / norm_squared } else { 0.0 })
    }
}

impl Real for f64 {
    #[inline(always)]
    fn value(self) -> f64 {
        self
    }

    #[inline(always)]
    fn chain(self, value: f64, _: f64) -> f64 {
        value
    }
}

/// A value with its derivatives by `N` variables.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dual<const N: usize> {
    /// The value, without derivatives.
    pub value: f64,
    /// Its derivative by each variable.
    pub gradient: [f64; N],
}

impl<const N: usize> Dual<N> {
    /// Returns the `N` independent variables at `values`, each seeded with its unit gradient.
    #[inline(always)]
    pub fn variables(values: [f64; N]) -> [Self; N] {
        let mut variables = [Self::from(0.0); N];
        for (index, variable) in variables.iter_mut().enumerate() {
            variable.value = values[index];
            variable.gradient[index] = 1.0;
        }
        variables
    }

    #[inline(always)]
    fn combine(mut self, other: Self, value: f64, derivative: impl Fn(f64, f64) -> f64) -> Self {
        for index in 0..N {
            self.gradient[index] = derivative(self.gradient[index], other.gradient[index]);
        }
        Self { value, gradient: self.gradient }
    }
}

impl<const N: usize> Real for Dual<N> {
    #[inline(always)]
    fn value(self) -> f64 {
        self.value
    }

    #[inline(always)]
    fn chain(self, value: f64, derivative: f64) -> Self {
        self.combine(self, value, |inner, _| inner * derivative)
    }
}

impl<const N: usize> From<f64> for Dual<N> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self { value, gradient: [0.0; N] }
    }
}

impl<const N: usize> Neg for Dual<N> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        self.chain(-self.value, -1.0)
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $other:ty, |$a:ident, $b:ident| $result:expr) => {
        impl<const N: usize> $trait<$other> for Dual<N> {
            type Output = Self;

            #[inline(always)]
            #[allow(clippy::suspicious_arithmetic_impl, reason = "derivatives mix the operators")]
            fn $method(self, $b: $other) -> Self {
                let $a = self;
                $result
            }
        }
    };
}

operator!(Add, add, Self, |a, b| a.combine(b, a.value + b.value, |da, db| da + db));
operator!(Sub, sub, Self, |a, b| a.combine(b, a.value - b.value, |da, db| da - db));
operator!(Mul, mul, Self, |a, b| a.combine(b, a.value * b.value, |da, db| da * b.value + db * a.value));
operator!(Div, div, Self, |a, b| {
    let quotient = a.value / b.value;
    let inverse = 1.0 / b.value;
    a.combine(b, quotient, |da, db| (da - db * quotient) * inverse)
});
operator!(Add, add, f64, |a, b| Self { value: a.value + b, ..a });
operator!(Sub, sub, f64, |a, b| Self { value: a.value - b, ..a });
operator!(Mul, mul, f64, |a, b| a.chain(a.value * b, b));
operator!(Div, div, f64, |a, b| a.chain(a.value / b, 1.0 / b));
