//! Index types.

use std::num::NonZeroU32;

/// An index into the parameter vector.
pub type ParameterIndex = u32;

/// The [`ParameterIndex`] of a point's x. Its y has the next index.
pub type PointIndex = u32;

/// Returns the indices of the x and the y of `point`.
#[inline(always)]
pub fn xy(point: PointIndex) -> [ParameterIndex; 2] {
    [point, point + 1]
}

/// An index whose `Option` takes four bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct CompactIndex(NonZeroU32);

impl CompactIndex {
    #[inline(always)]
    pub fn new(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    #[inline(always)]
    pub fn get(self) -> usize {
        self.0.get() as usize - 1
    }
}
