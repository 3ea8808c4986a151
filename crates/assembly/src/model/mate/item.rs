//! The data that all kinds of mate share.

use mateline_base::limits::check_finite;
use mateline_base::{Id, ValueError};

use crate::model::instance::InstanceId;
use crate::model::mate::kind::MateKind;
use crate::model::mate::operand::{Align, Extent, MateEnd};
use crate::model::validation_error::normalize_bounds;

/// Identifies a mate of an assembly.
pub type MateId = Id<Mate>;

/// A geometric constraint between features. If either instance could move to satisfy it, b moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Mate {
    /// Unique among the mates.
    pub name: Option<String>,
    /// An integer for the host's use.
    pub tag: u64,
    /// The constraint and its data.
    pub kind: MateKind,
    /// The first feature.
    pub a: MateEnd,
    /// The second feature.
    pub b: MateEnd,
    /// The alignment. `None` is replaced by the nearer alignment when the mate is added.
    pub align: Option<Align>,
    /// Whether the mate is excluded.
    pub suppressed: bool,
}

impl Mate {
    /// Creates a mate without a name.
    pub fn new(kind: MateKind, a: MateEnd, b: MateEnd) -> Self {
        Self { name: None, tag: 0, kind, a, b, align: None, suppressed: false }
    }

    /// Returns a, b, and the further ends of the kind, such as a mirror.
    pub fn ends(&self) -> impl Iterator<Item = &MateEnd> + Clone {
        [&self.a, &self.b].into_iter().chain(self.kind.definition().extra_ends())
    }

    /// Replaces the instance of each end by `map_instance` of it.
    pub(crate) fn map_instances(&mut self, map_instance: impl Fn(InstanceId) -> InstanceId) {
        let extra_ends = self.kind.definition_mut().map(|definition| definition.extra_ends_mut()).unwrap_or_default();
        for end in [&mut self.a, &mut self.b].into_iter().chain(extra_ends) {
            end.instance = map_instance(end.instance);
        }
    }

    /// Returns the value of a mate that has one, and not a range.
    pub(crate) fn value(&self) -> Option<f64> {
        match self.kind.extent()? {
            Extent::Exactly(value) => Some(value),
            Extent::Between(_) => None,
        }
    }

    /// Sets the value of a mate that has an extent.
    pub(crate) fn set_value(&mut self, value: f64) {
        if let Some(extent) = self.extent_mut() {
            *extent = Extent::Exactly(value);
        }
    }

    /// Checks that the extent is finite, and sorts its bounds.
    pub(crate) fn normalize_extent(&mut self) -> Result<(), ValueError> {
        match self.extent_mut() {
            Some(Extent::Exactly(value)) => _ = check_finite("value", *value)?,
            Some(Extent::Between(bounds)) => *bounds = normalize_bounds(*bounds)?,
            None => {}
        }
        Ok(())
    }

    fn extent_mut(&mut self) -> Option<&mut Extent> {
        self.kind.definition_mut()?.extent_mut()
    }
}
