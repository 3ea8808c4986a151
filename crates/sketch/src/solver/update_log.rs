//! The results that are yet to be written to the parameter vector, and the journal that undoes a cancelled call.

use mateline_base::Control;

use super::status::{ComponentStatus, StatusTable};
use crate::system::Component;

#[derive(Clone, Copy, Debug)]
pub enum Update {
    Parameter { index: usize, value: f64 },
    Status { component: usize, status: ComponentStatus, iteration_count: u32 },
}

/// Appends the value of each parameter of `component` at `state` to `updates`.
#[inline]
pub fn push_solution(updates: &mut Vec<Update>, component: &Component, state: &[f64]) {
    updates.extend(component.read_solution(state).map(|(index, value)| Update::Parameter { index, value }));
}

#[derive(Debug, Default)]
pub struct UpdateLog {
    pub pending: Vec<Update>,
    /// The index and the old value of each parameter that this call has written, if the call can be cancelled.
    journal: Vec<(usize, f64)>,
}

impl UpdateLog {
    pub fn clear(&mut self) {
        self.pending.clear();
        self.journal.clear();
    }

    /// Writes the pending updates, and returns the largest iteration count among them.
    pub fn commit(&mut self, values: &mut [f64], statuses: &mut StatusTable, control: &Control) -> usize {
        let mut max_iteration_count = 0;
        for update in self.pending.drain(..) {
            match update {
                Update::Parameter { index, value } => {
                    let old_value = std::mem::replace(&mut values[index], value);
                    if control.cancel.is_some() {
                        self.journal.push((index, old_value));
                    }
                }
                Update::Status { component, status, iteration_count } => {
                    max_iteration_count = max_iteration_count.max(iteration_count as usize);
                    statuses.set(component, status);
                }
            }
        }
        max_iteration_count
    }

    /// Restores every parameter that was written since [`Self::clear`].
    pub fn roll_back(&self, values: &mut [f64]) {
        for &(index, old_value) in self.journal.iter().rev() {
            values[index] = old_value;
        }
    }
}
