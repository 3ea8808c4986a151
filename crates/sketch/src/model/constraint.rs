//! Constraints and dimensions.

use mateline_base::{Id, Item, Named, limits};
use smallvec::SmallVec;

use super::entity::EntityId;
use super::kind::Kind;

/// Identifies a constraint.
pub type ConstraintId = Id<Constraint>;

/// A geometric constraint or a dimension.
#[derive(Clone, Debug, PartialEq)]
pub struct Constraint {
    /// A name that is unique among the constraints.
    pub name: Option<String>,
    /// User data, which Mateline only stores.
    pub tag: u64,
    /// The type of the constraint.
    pub kind: Kind,
    /// The operands: the entities that [`Kind`] lists.
    pub on: SmallVec<EntityId, 3>,
    /// The value, for a kind that has one.
    pub dimension: Dimension,
    /// The chirality, for a kind that has two mirror solutions. If `None`, it is read from the geometry.
    pub side: Option<Side>,
    /// A suppressed constraint has no equations.
    pub suppressed: bool,
}

/// The value of a constraint. Lengths are in the sketch's unit, and angles in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs, reason = "the variants document their fields")]
pub enum Dimension {
    /// The constraint has no value.
    #[default]
    None,
    /// A driving dimension.
    Value(f64),
    /// The inequality `min ≤ measure ≤ max`, which removes no degree of freedom. `max` may be infinite.
    Range { min: f64, max: f64 },
    /// A reference (driven) dimension, which only measures.
    Reference,
    /// The value is `ratio` times the measure of `source`, plus `offset`.
    Linked { source: ConstraintId, ratio: f64, offset: f64 },
}

/// The chirality of a constraint: one of its two mirror solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Left of a line, counter-clockwise, outside a circle, in the same direction, or towards greater x or y.
    Positive = 1,
    /// The mirror solution.
    Negative = -1,
}

impl Side {
    /// Returns 1 or −1.
    pub fn sign(self) -> i8 {
        self as i8
    }

    /// Returns the side whose [`sign`](Self::sign) is `sign`.
    pub fn from_sign(sign: i64) -> Option<Self> {
        match sign {
            1 => Some(Self::Positive),
            -1 => Some(Self::Negative),
            _ => None,
        }
    }

    /// Returns the opposite side.
    pub fn flipped(self) -> Self {
        match self {
            Self::Positive => Self::Negative,
            Self::Negative => Self::Positive,
        }
    }
}

impl Constraint {
    /// Creates a constraint without a value.
    pub fn new(kind: Kind, on: impl IntoIterator<Item = EntityId>) -> Self {
        let on = on.into_iter().collect();
        Self { name: None, tag: 0, kind, on, dimension: Dimension::None, side: None, suppressed: false }
    }

    /// Creates a driving dimension.
    pub fn dimension(kind: Kind, on: impl IntoIterator<Item = EntityId>, value: f64) -> Self {
        Self { dimension: Dimension::Value(value), ..Self::new(kind, on) }
    }

    /// Returns whether the constraint has equations.
    pub(crate) fn is_driving(&self) -> bool {
        !self.suppressed && !matches!(self.dimension, Dimension::Reference)
    }
}

impl Named for Constraint {
    fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }
}

impl Item for Constraint {
    const NOUN: &str = "constraint";
    const PLURAL: &str = "constraints";
    const MAX_COUNT: usize = limits::MAX_SKETCH_ITEMS;
}
