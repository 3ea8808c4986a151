//! Relations: linear couplings between two joint coordinates.

use mateline_base::Id;

use crate::model::joint::JointValue;

/// Identifies a relation of an assembly.
pub type RelationId = Id<Relation>;

/// The coupling `b = ratio · a + offset`, in radians and the assembly's unit.
#[derive(Clone, Debug, PartialEq)]
pub struct Relation {
    /// Unique among the relations.
    pub name: Option<String>,
    /// An integer for the host's use.
    pub tag: u64,
    /// The independent coordinate.
    pub a: JointValue,
    /// The dependent coordinate.
    pub b: JointValue,
    /// The derivative of b by a.
    pub ratio: f64,
    /// The value of b where a is zero. `None` is replaced by the current phase when the relation is added.
    pub offset: Option<f64>,
    /// Whether the relation is excluded.
    pub suppressed: bool,
}

impl Relation {
    /// Creates a relation that keeps the current phase.
    pub fn new(a: JointValue, b: JointValue, ratio: f64) -> Self {
        Self { name: None, tag: 0, a, b, ratio, offset: None, suppressed: false }
    }

    /// Creates a gear pair, on joints whose z axes point the same way. A ring gear has a negative tooth count.
    pub fn gears(a: JointValue, teeth_a: f64, b: JointValue, teeth_b: f64) -> Self {
        Self::new(a, b, -teeth_a / teeth_b)
    }

    /// Creates a rack that advances with a positive rotation of `pinion`. A negative `pitch_radius` reverses it.
    pub fn rack(pinion: JointValue, pitch_radius: f64, rack: JointValue) -> Self {
        Self::new(pinion, rack, pitch_radius)
    }

    /// Creates an open belt drive, on joints whose z axes point the same way. A negative radius crosses the belt.
    pub fn belt(a: JointValue, radius_a: f64, b: JointValue, radius_b: f64) -> Self {
        Self::new(a, b, radius_a / radius_b)
    }

    /// Returns a and b.
    pub(crate) fn ends(&self) -> [JointValue; 2] {
        [self.a, self.b]
    }
}
