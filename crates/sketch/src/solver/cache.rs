//! The compiled system with the results that are known for its components, and the passes that update them.

use mateline_base::{Cancelled, Control};

use super::component_equations::{ComponentEquations, Mode};
use super::component_solver::{ComponentResult, ComponentSolver};
use super::diagnosis_cache::{DiagnosisCache, DiagnosisUpdater};
use super::drag::{ComponentDrag, DragCache};
use super::drag_targets::{Priority, Target};
use super::report::{DragOutcome, Outcome};
use super::status::StatusTable;
use super::update_log::{Update, UpdateLog, push_solution};
use super::workspace::{ThreadWorkspace, for_each_component};
use crate::model::ConstraintId;
use crate::system::CompiledSystem;
use crate::tolerances::drag::TARGET_TOLERANCE;

/// Memory that is reused from call to call. No result depends on its contents, so a clone starts empty.
#[derive(Debug, Default)]
pub struct Scratch {
    pub workspace: ThreadWorkspace,
    pub drag: DragCache,
    pub updates: UpdateLog,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Everything that is kept until the structure of the sketch changes.
#[derive(Clone, Debug)]
pub struct SolverCache {
    pub system: CompiledSystem,
    pub statuses: StatusTable,
    /// Created by the first diagnosis.
    pub diagnosis: Option<DiagnosisCache>,
    /// Whether there has been a solve since the decomposition.
    has_been_solved: bool,
}

impl SolverCache {
    pub fn new(system: CompiledSystem) -> Self {
        Self { statuses: StatusTable::new(system.component_count()), system, diagnosis: None, has_been_solved: false }
    }

    /// Updates the equations of `id`, and marks their components as unsolved.
    pub fn set_value(&mut self, id: ConstraintId, value: f64) {
        self.system.set_value(id, value);
        for equation_index in self.system.get_equation_indices(id) {
            if let Some(component) = self.system.decomposition.get_equation_component(equation_index) {
                self.statuses.mark_unsolved(component);
                self.invalidate_diagnosis(component);
            }
        }
    }

    /// Decomposes the system again, if the solved `values` allow more substitution than the drawn ones did.
    pub fn complete_decomposition(&mut self, values: &[f64]) {
        if self.system.decomposition.is_incomplete && self.has_been_solved {
            self.system.redecompose(values);
            *self = Self::new(self.system.clone());
        }
    }

    /// Solves every unsolved component.
    pub fn solve(
        &mut self,
        values: &mut [f64],
        scratch: &mut Scratch,
        control: &Control,
    ) -> Result<Outcome, Cancelled> {
        let Scratch { workspace, updates: log, .. } = scratch;
        let system = &self.system;
        let unsolved = &self.statuses.unsolved;
        let cancel = control.cancel;
        if !self.has_been_solved {
            log.pending.reserve(values.len() + unsolved.len());
        }
        for_each_component(system, unsolved, workspace, control, &mut log.pending, |component, workspace, updates| {
            let mut solver = ComponentSolver::new(system.get_component(component, values), cancel, workspace);
            let ComponentResult { status, iteration_count, has_moved } = solver.solve();
            updates.push(Update::Status { component, status, iteration_count: iteration_count as u32 });
            if has_moved {
                push_solution(updates, &solver.equations.component, &solver.workspace.state);
            }
        })?;
        let iterations = log.commit(values, &mut self.statuses, control);
        self.statuses.unsolved.clear();
        self.has_been_solved = true;
        Ok(Outcome { stop: self.statuses.find_worst_termination(), iterations })
    }

    /// Drags each solved component towards its targets in `scratch`. A component that has failed does not move.
    pub fn drag(
        &mut self,
        values: &mut [f64],
        scratch: &mut Scratch,
        control: &Control,
    ) -> Result<DragOutcome, Cancelled> {
        let Scratch { workspace, drag: DragCache { targets, objectives }, updates: log } = scratch;
        let system = &self.system;
        let get_component = |target: &Target| system.decomposition.get_parameter_component(target.parameter);
        targets.sort_unstable_by_key(|target| (get_component(target), target.parameter));
        let mut iterations = 0;
        let mut met = true;
        for (group_index, targets) in targets.chunk_by(|a, b| get_component(a) == get_component(b)).enumerate() {
            let mut characteristic_length = system.set.half_extent;
            if let Some(component_index) = get_component(&targets[0])
                && let Some(status) = self.statuses.get(component_index)
                && status.termination.is_success()
            {
                objectives.resize_with(objectives.len().max(group_index + 1), Default::default);
                let equations = ComponentEquations {
                    mode: Mode::Drag,
                    acceptable_residual: status.get_acceptable_residual(),
                    ..ComponentEquations::new(system.get_component(component_index, values), control.cancel)
                };
                characteristic_length = equations.component.scale.length;
                ComponentDrag { component_index, equations, targets }.run(
                    &mut objectives[group_index],
                    workspace,
                    &mut log.pending,
                );
                control.check_cancelled()?;
                iterations = iterations.max(log.commit(values, &mut self.statuses, control));
                if let Some(diagnosis) = &mut self.diagnosis {
                    diagnosis.invalidate(component_index);
                }
            }
            let mut required = targets.iter().filter(|target| target.priority == Priority::Required);
            let tolerance = TARGET_TOLERANCE * characteristic_length;
            met &= required.all(|target| (values[target.parameter as usize] - target.value).abs() <= tolerance);
        }
        Ok(DragOutcome { outcome: Outcome { stop: self.statuses.find_worst_termination(), iterations }, met })
    }

    /// Analyses what has changed since the last diagnosis, and returns the system with the up-to-date results.
    pub fn update_diagnosis(
        &mut self,
        values: &[f64],
        workspace: &mut ThreadWorkspace,
        control: &Control,
    ) -> Result<(&CompiledSystem, &mut DiagnosisCache), Cancelled> {
        let Self { system, statuses, diagnosis, .. } = self;
        let diagnosis = diagnosis.get_or_insert_with(|| DiagnosisCache::new(system));
        DiagnosisUpdater { system, statuses, values, control }.update(diagnosis, workspace)?;
        Ok((system, diagnosis))
    }

    fn invalidate_diagnosis(&mut self, component: usize) {
        if let Some(diagnosis) = &mut self.diagnosis {
            diagnosis.invalidate(component);
        }
    }
}
