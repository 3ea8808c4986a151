//! Joint coordinates, which the interface calls values.

use std::f64::consts::TAU;
use std::ops::{Index, IndexMut};

use strum::{EnumCount, VariantArray};

/// The name of a joint coordinate.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    strum::EnumCount,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Value {
    /// A rotation about z.
    Angle,
    /// A translation along z.
    Offset,
    /// A translation along x.
    Dx,
    /// A translation along y.
    Dy,
    /// A translation along the slot.
    Slide,
    /// A rotation about x.
    TiltX,
    /// A rotation about y.
    TiltY,
}

impl Value {
    /// Every coordinate, in the order of [`PerValue`].
    pub const ALL: [Self; Self::COUNT] = *Self::VARIANTS.first_chunk().unwrap();

    /// Returns the name in documents.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns the coordinate that documents call `name`.
    pub fn from_name(name: &str) -> Option<Self> {
        name.parse().ok()
    }

    /// Returns whether the coordinate is an angle. Otherwise it is a length.
    #[inline]
    pub fn is_angle(self) -> bool {
        matches!(self, Self::Angle | Self::TiltX | Self::TiltY)
    }
}

/// One `T` for each [`Value`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PerValue<T>(pub [T; Value::COUNT]);

/// The coordinates of one joint. Coordinates that its kind does not have are zero.
pub type Values = PerValue<f64>;

impl<T> Index<Value> for PerValue<T> {
    type Output = T;

    #[inline]
    fn index(&self, value: Value) -> &T {
        &self.0[value as usize]
    }
}

impl<T> IndexMut<Value> for PerValue<T> {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut T {
        &mut self.0[value as usize]
    }
}

/// Returns `angle` plus the multiple of 2π that brings it into (`reference` − π, `reference` + π].
pub fn unwrap_angle(angle: f64, reference: f64) -> f64 {
    angle + TAU * ((reference - angle) / TAU + 0.5).floor()
}
