//! The physical dimension of a measure, and the scaling that makes its residual dimensionless.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quantity {
    Length,
    /// An angle modulo 2π.
    PeriodicAngle,
    /// Any other angle, or a curve parameter.
    Dimensionless,
    Curvature,
}

/// The characteristic length of a connected component.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    pub length: f64,
    pub inverse_length: f64,
}

impl Scale {
    pub const UNIT: Self = Self { length: 1.0, inverse_length: 1.0 };

    #[inline]
    pub fn new(length: f64) -> Self {
        Self { length, inverse_length: 1.0 / length }
    }

    /// Returns the factor that makes `quantity` dimensionless.
    #[inline(always)]
    pub fn get_factor(self, quantity: Quantity) -> f64 {
        match quantity {
            Quantity::Length => self.inverse_length,
            Quantity::PeriodicAngle | Quantity::Dimensionless => 1.0,
            Quantity::Curvature => self.length,
        }
    }
}
