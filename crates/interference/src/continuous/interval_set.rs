//! Sets of intervals of a curve's parameter.

/// The start and the end of an interval.
pub(super) type Interval = [f64; 2];

/// Returns `start + fraction · (end − start)`, which is exact at both ends.
pub(super) fn lerp([start, end]: Interval, fraction: f64) -> f64 {
    if fraction == 1.0 { end } else { start + fraction * (end - start) }
}

/// Sorted, disjoint subintervals of [0, 1].
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct IntervalSet(Vec<Interval>);

impl IntervalSet {
    /// Returns the set [0, 1].
    pub fn full() -> Self {
        Self(vec![[0.0, 1.0]])
    }

    pub fn intervals(&self) -> &[Interval] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Appends an interval that starts at or after the end of the last one. Adjacent intervals are merged.
    pub fn push(&mut self, [start, end]: Interval) {
        match self.0.last_mut() {
            Some(last) if last[1] == start => last[1] = end,
            _ => self.0.push([start, end]),
        }
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combine(other, |in_self, in_other| in_self || in_other)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combine(other, |in_self, in_other| in_self && in_other)
    }

    pub fn difference(&self, other: &Self) -> Self {
        self.combine(other, |in_self, in_other| in_self && !in_other)
    }

    /// Applies a Boolean `operation` to membership in the two sets. `operation(false, false)` must be false.
    fn combine(&self, other: &Self, operation: fn(bool, bool) -> bool) -> Self {
        let mut endpoints = [self.0.as_flattened(), other.0.as_flattened()].concat();
        endpoints.sort_by(f64::total_cmp);
        endpoints.dedup();
        let mut result = Self::default();
        for &[start, end] in endpoints.array_windows() {
            let is_member = |set: &Self| set.0.as_flattened().partition_point(|&endpoint| endpoint <= start) % 2 == 1;
            if operation(is_member(self), is_member(other)) {
                result.push([start, end]);
            }
        }
        result
    }
}
