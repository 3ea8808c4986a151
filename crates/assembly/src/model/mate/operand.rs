//! The operands of mates.

use crate::model::feature::{Feature, Source};
use crate::model::instance::InstanceId;

/// The relative sense of two parallel directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum Align {
    Same,
    Opposed,
}

/// The prescribed value of a distance or an angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// One value.
    Exactly(f64),
    /// A lower and an upper bound. A reversed pair is sorted.
    Between([f64; 2]),
}

/// A feature on an instance.
#[derive(Clone, Debug, PartialEq)]
pub struct MateEnd {
    /// The instance.
    pub instance: InstanceId,
    /// The feature, in the instance's coordinates.
    pub feature: Source<Feature>,
}

impl Extent {
    /// Returns the lower and the upper bound, which are equal for one value.
    pub(crate) fn bounds(self) -> [f64; 2] {
        match self {
            Self::Exactly(value) => [value; 2],
            Self::Between(bounds) => bounds,
        }
    }
}

impl MateEnd {
    /// Creates the end at `feature` on `instance`.
    pub fn new(instance: InstanceId, feature: Feature) -> Self {
        Self { instance, feature: Source::Given(feature) }
    }

    /// Creates the end at the feature called `name` on the part of `instance`.
    pub fn named(instance: InstanceId, name: impl Into<String>) -> Self {
        Self { instance, feature: Source::Named(name.into()) }
    }
}
