//! A model with its state and its cached solution.

use std::mem;

use mateline_base::Control;
use mateline_geom::Unit;

use crate::model::editor::{Changes, Editor};
use crate::model::error::AssemblyError;
use crate::model::state::State;
use crate::model::tables::Model;
use crate::solver::assemble::{PreviousSolution, assemble};
use crate::solver::solution::{Solution, SolvedModel};
use crate::solver::workspace::Workspace;

/// The value of an assembly, without scratch memory.
#[derive(Debug)]
pub struct Mechanism {
    pub model: Model,
    pub state: State,
    /// The edits since `solution` was computed.
    changes: Changes,
    solution: Option<Box<Solution>>,
}

/// Accepts or rejects the steps of a motion. It previews them in a copy, so that the mechanism changes only at the end.
pub trait StepObserver {
    /// Returns whether the step is accepted. `write_step` writes it to the copy of `start`, which persists between
    /// calls.
    fn review_step(&mut self, start: &Mechanism, write_step: &mut dyn FnMut(&mut Mechanism)) -> bool;
}

impl Clone for Mechanism {
    fn clone(&self) -> Self {
        Self {
            model: self.model.clone(),
            state: self.state.clone(),
            changes: self.changes.clone(),
            solution: self.get_reusable_solution().cloned().map(Box::new),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.model.clone_from(&source.model);
        self.state.clone_from(&source.state);
        self.changes.clone_from(&source.changes);
        match (self.solution.as_deref_mut(), source.get_reusable_solution()) {
            (Some(solution), Some(source)) => solution.copy_from(source),
            (_, source) => self.solution = source.cloned().map(Box::new),
        }
    }
}

/// The solution is derived from the model and the state, so it is not compared.
impl PartialEq for Mechanism {
    fn eq(&self, other: &Self) -> bool {
        self.model == other.model && self.state == other.state
    }
}

impl Mechanism {
    pub fn new(unit: Unit) -> Self {
        Self::from_parts(Model::new(unit), State::default())
    }

    /// Creates an unsolved mechanism.
    pub fn from_parts(model: Model, state: State) -> Self {
        Self { model, state, changes: Changes::All, solution: None }
    }

    pub fn edit(&mut self) -> Editor<'_> {
        Editor { model: &mut self.model, state: &mut self.state, changes: &mut self.changes }
    }

    /// Returns whether there was no edit since the last solve.
    pub fn is_solved(&self) -> bool {
        matches!(self.changes, Changes::None)
    }

    fn get_reusable_solution(&self) -> Option<&Solution> {
        self.solution.as_deref().filter(|_| !matches!(self.changes, Changes::All))
    }

    /// Returns read access to a solved mechanism.
    #[inline]
    pub fn as_solved(&self) -> SolvedModel<'_> {
        let solution = self.solution.as_deref().expect("the mechanism is solved");
        SolvedModel { model: &self.model, state: &self.state, solution }
    }

    /// Returns the solution and the state of a solved mechanism, for a motion to update together.
    pub fn solution_mut(&mut self) -> (&mut Solution, &mut State) {
        (self.solution.as_deref_mut().expect("the mechanism is solved"), &mut self.state)
    }

    /// Solves the mechanism if it was edited, and then runs `operation`. If that fails, the solve is undone too.
    pub fn with_solution<Output>(
        &mut self,
        workspace: &mut Workspace,
        control: &Control,
        operation: impl FnOnce(&mut Self, &mut Workspace) -> Result<Output, AssemblyError>,
    ) -> Result<Output, AssemblyError> {
        control.check_cancelled()?;
        let previous = match &self.changes {
            Changes::None => return operation(self, workspace),
            Changes::Items(edited_items) => {
                self.solution.as_deref().map(|solution| PreviousSolution { solution, edited_items })
            }
            Changes::All => {
                self.solution = None;
                None
            }
        };
        let (state, solution) = assemble(&self.model, &self.state, previous, workspace, control)?;
        let previous_state = mem::replace(&mut self.state, state);
        let previous_changes = mem::replace(&mut self.changes, Changes::None);
        let previous_solution = self.solution.replace(Box::new(solution));
        let result = operation(self, workspace);
        if result.is_err() {
            self.state = previous_state;
            self.changes = previous_changes;
            self.solution = previous_solution;
        }
        result
    }

    /// Solves the mechanism if it was edited.
    pub fn solve(&mut self, workspace: &mut Workspace, control: &Control) -> Result<(), AssemblyError> {
        self.with_solution(workspace, control, |_, _| Ok(()))
    }
}
