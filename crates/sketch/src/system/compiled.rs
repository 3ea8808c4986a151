//! The compiled form of a sketch, which stays valid until its structure changes.

use std::ops::Range;
use std::sync::Arc;

use super::component::Component;
use super::decomposition::Decomposition;
use super::substitution::SubstitutionMode;
use crate::constraints::{ConstraintRows, lower_model};
use crate::equation::{EquationSet, compute_vector};
use crate::model::{ConstraintId, Model};
use crate::vector::CurveVector;

/// Clones share all storage until one changes a value.
#[derive(Clone, Debug)]
pub struct CompiledSystem {
    pub set: Arc<EquationSet>,
    pub decomposition: Arc<Decomposition>,
    /// By arena slot.
    constraint_rows: Arc<[ConstraintRows]>,
}

impl CompiledSystem {
    /// Compiles the whole of `model`, in linear time. Each arc's stored radius is first set from its points.
    pub fn compile(model: &mut Model) -> Self {
        let (set, constraint_rows) = lower_model(model);
        let values = &mut model.parameters.values;
        for arc in &set.arc_radii {
            values[arc.radius as usize] = compute_vector(arc.ends, |parameter| values[parameter as usize]).length();
        }
        let decomposition = Arc::new(Decomposition::new(&set, values, SubstitutionMode::Enabled));
        Self { set: Arc::new(set), decomposition, constraint_rows: constraint_rows.into() }
    }

    /// Repeats the substitution and the decomposition at the solved `values`.
    pub fn redecompose(&mut self, values: &[f64]) {
        let mut decomposition = Decomposition::new(&self.set, values, SubstitutionMode::Enabled);
        // What cannot be substituted after a solve is in a conflict, so a third decomposition would not differ.
        decomposition.is_incomplete = false;
        self.decomposition = Arc::new(decomposition);
    }

    pub fn component_count(&self) -> usize {
        self.decomposition.components.len()
    }

    #[inline]
    pub fn get_component<'a>(&'a self, index: usize, values: &'a [f64]) -> Component<'a> {
        Component::new(&self.set, &self.decomposition, index, values)
    }

    /// Returns the indices of the equations of `id`.
    pub fn get_equation_indices(&self, id: ConstraintId) -> Range<usize> {
        self.constraint_rows.get(id.index()).map_or(0..0, |rows| rows.range.start as usize..rows.range.end as usize)
    }

    /// Sets the target of the equations of `id` to `value`.
    pub fn set_value(&mut self, id: ConstraintId, value: f64) {
        for index in self.get_equation_indices(id) {
            Arc::make_mut(&mut self.set).equations[index].set_value(value);
        }
    }

    /// Sorts driving constraints into the order in which they were added.
    pub fn sort_constraints(&self, constraints: &mut [ConstraintId]) {
        constraints.sort_unstable_by_key(|&id| self.get_equation_indices(id).start);
    }

    /// Takes the owner of each dependent row, and returns in order those that have more such rows than expected.
    pub fn filter_expected_redundancy(&self, mut row_owners: Vec<ConstraintId>) -> Vec<ConstraintId> {
        self.sort_constraints(&mut row_owners);
        let runs = row_owners.chunk_by(|a, b| a == b);
        let is_unexpected =
            |run: &&[ConstraintId]| run.len() > self.constraint_rows[run[0].index()].expected_redundant_rows as usize;
        runs.filter(is_unexpected).map(|run| run[0]).collect()
    }
}
