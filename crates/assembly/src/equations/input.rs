//! The prescribed values of a system along a drive, whose parameter runs from 0 to 1.

/// The input for one unknown, or for the value of one mate.
#[derive(Clone, Copy, Debug, Default)]
pub struct Input {
    /// Whether the value is prescribed. Otherwise only its limits constrain it.
    pub is_driven: bool,
    /// The scaled value at parameter 0.
    pub start: f64,
    /// The scaled change up to parameter 1.
    pub change: f64,
    /// The value at parameter 1, unscaled so that a drive reaches it bit for bit.
    pub target: f64,
}

impl Input {
    /// Creates the input that drives a value from the scaled `start` to the unscaled `target`.
    pub fn driven(start: f64, target: f64, scale: f64) -> Self {
        Self { is_driven: true, start, change: target / scale - start, target }
    }

    #[inline]
    pub fn value_at(&self, parameter: f64) -> f64 {
        self.start + self.change * parameter
    }

    /// Makes the input constant at its final value.
    pub fn skip_to_end(&mut self) {
        self.start = self.value_at(1.0);
        self.change = 0.0;
    }
}
