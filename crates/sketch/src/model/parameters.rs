//! The state of a sketch: every scalar that an entity or a constraint owns, in one vector that the equations index.

use core::range::Range;

use super::constraint::ConstraintId;
use super::entity::EntityId;
use crate::index::{ParameterIndex, PointIndex};
use crate::vector::Vector2;

/// Writing an item's parameters may compact the vector, which invalidates every [`ParameterIndex`].
#[derive(Clone, Debug, Default)]
pub struct ParameterVector {
    pub values: Vec<f64>,
    /// The range of each entity, by arena slot.
    entity_ranges: Vec<Range<ParameterIndex>>,
    /// The range of each constraint's captured values, by arena slot.
    constraint_ranges: Vec<Range<ParameterIndex>>,
    /// The number of values that no item owns any more.
    unused_count: usize,
}

impl ParameterVector {
    pub fn write_entity(&mut self, id: EntityId, parameters: &[f64]) {
        self.unused_count += write_slot(&mut self.values, &mut self.entity_ranges, id.index(), parameters);
        self.compact_if_sparse();
    }

    pub fn write_constraint(&mut self, id: ConstraintId, parameters: &[f64]) {
        self.unused_count += write_slot(&mut self.values, &mut self.constraint_ranges, id.index(), parameters);
        self.compact_if_sparse();
    }

    #[inline]
    pub fn get_entity_range(&self, id: EntityId) -> Range<ParameterIndex> {
        self.entity_ranges[id.index()]
    }

    #[inline]
    pub fn get_constraint_range(&self, id: ConstraintId) -> Range<ParameterIndex> {
        self.constraint_ranges[id.index()]
    }

    #[inline]
    pub fn get_entity_values(&self, id: EntityId) -> &[f64] {
        get_slice(&self.values, self.get_entity_range(id))
    }

    #[inline]
    pub fn get_constraint_values(&self, id: ConstraintId) -> &[f64] {
        get_slice(&self.values, self.get_constraint_range(id))
    }

    #[inline]
    pub fn get_value(&self, index: ParameterIndex) -> f64 {
        self.values[index as usize]
    }

    #[inline]
    pub fn get_point(&self, point: PointIndex) -> Vector2 {
        Vector2::read(|index| self.values[index], point as usize)
    }

    /// Removes the unused values once there are enough of them to amortise the copy.
    fn compact_if_sparse(&mut self) {
        if self.unused_count <= self.values.len() / 2 + self.entity_ranges.len() + self.constraint_ranges.len() {
            return;
        }
        let old_values = std::mem::take(&mut self.values);
        for range in self.entity_ranges.iter_mut().chain(&mut self.constraint_ranges) {
            *range = append(&mut self.values, get_slice(&old_values, *range));
        }
        self.unused_count = 0;
    }
}

#[inline]
fn get_slice(values: &[f64], range: Range<ParameterIndex>) -> &[f64] {
    &values[range.start as usize..range.end as usize]
}

fn append(values: &mut Vec<f64>, parameters: &[f64]) -> Range<ParameterIndex> {
    let start = values.len() as u32;
    values.extend_from_slice(parameters);
    Range { start, end: values.len() as u32 }
}

/// Stores `parameters` for `slot`, and returns how many old values became unused.
fn write_slot(
    values: &mut Vec<f64>,
    ranges: &mut Vec<Range<ParameterIndex>>,
    slot: usize,
    parameters: &[f64],
) -> usize {
    if slot >= ranges.len() {
        ranges.resize(slot + 1, Range::default());
    }
    let Range { start, end } = ranges[slot];
    let old_count = (end - start) as usize;
    // Overwriting keeps the parameters in drawing order, which keeps the bandwidth of the solver's matrices small.
    if !parameters.is_empty() && old_count == parameters.len() {
        values[start as usize..end as usize].copy_from_slice(parameters);
        return 0;
    }
    ranges[slot] = append(values, parameters);
    old_count
}
