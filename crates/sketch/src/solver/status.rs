//! How the last solve of each connected component ended.

use strum::{EnumCount, VariantArray};

use super::report::Termination;
use crate::tolerances::EXACT_ACCEPTABLE_RESIDUAL;

#[derive(Clone, Copy, Debug)]
pub struct ComponentStatus {
    pub termination: Termination,
    /// Whether the residuals show that the component has no rounded, redundant data.
    pub is_exact: bool,
}

impl ComponentStatus {
    /// Returns the acceptable residual for constrained descent, if it is tighter than the default.
    pub fn get_acceptable_residual(self) -> Option<f64> {
        self.is_exact.then_some(EXACT_ACCEPTABLE_RESIDUAL)
    }
}

#[derive(Clone, Debug)]
pub struct StatusTable {
    /// For each component, or `None` while it is unsolved.
    statuses: Vec<Option<ComponentStatus>>,
    pub unsolved: Vec<usize>,
    /// The number of components with each [`Termination`].
    status_counts: [usize; Termination::COUNT],
}

impl StatusTable {
    /// Creates a table in which every component is unsolved.
    pub fn new(component_count: usize) -> Self {
        Self { statuses: vec![None; component_count], unsolved: (0..component_count).collect(), status_counts: [0; _] }
    }

    pub fn get(&self, component: usize) -> Option<ComponentStatus> {
        self.statuses[component]
    }

    pub fn has_failed(&self, component: usize) -> bool {
        self.get(component).is_some_and(|status| !status.termination.is_success())
    }

    pub fn set(&mut self, component: usize, status: ComponentStatus) {
        if let Some(old) = self.statuses[component].replace(status) {
            self.status_counts[old.termination as usize] -= 1;
        }
        self.status_counts[status.termination as usize] += 1;
    }

    pub fn mark_unsolved(&mut self, component: usize) {
        if let Some(old) = self.statuses[component].take() {
            self.status_counts[old.termination as usize] -= 1;
            self.unsolved.push(component);
        }
    }

    pub fn find_worst_termination(&self) -> Termination {
        let mut worst_first = Termination::VARIANTS.iter().copied().rev();
        worst_first.find(|&termination| self.status_counts[termination as usize] > 0).unwrap_or_default()
    }
}
