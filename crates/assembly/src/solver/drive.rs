//! Drives targets to new values by predictor-corrector continuation, so that every loop stays on its branch.
//!
//! All targets move linearly in one parameter, from 0 to 1.

use std::sync::Arc;

use mateline_base::{Control, limits};
use mateline_solve::{PathSummary, StepDecision, TrackingStatus, max_norm};

use crate::equations::driven::{ActiveBounds, DrivenSystem};
use crate::equations::input::Input;
use crate::equations::system::System;
use crate::equations::transfer::store_state;
use crate::model::error::AssemblyError;
use crate::model::mate::condition::Condition;
use crate::model::resolve::lower_mate;
use crate::model::target::Target;
use crate::solver::compiled::CompiledModel;
use crate::solver::mechanism::{Mechanism, StepObserver};
use crate::solver::position::PositionSolver;
use crate::solver::report::{Outcome, Stop};
use crate::solver::solution::SolvedModel;
use crate::solver::workspace::Workspace;
use crate::tolerances::{ACTIVE_BOUND_TOLERANCE, MAX_STEP_ANGLE};
use crate::topology::edge::EdgeKind;

/// The resolution of the progress reports.
const PROGRESS_STEP_COUNT: usize = 1000;

/// The path of one target.
#[derive(Clone, Copy, Debug)]
struct TargetPath {
    target: Target,
    edge: usize,
    start: f64,
    end: f64,
}

impl TargetPath {
    fn value_at(&self, parameter: f64) -> f64 {
        if parameter == 1.0 { self.end } else { self.start + (self.end - self.start) * parameter }
    }

    fn is_in_conflict(&self, solved: SolvedModel) -> bool {
        solved.solution.is_block_infeasible(solved.topology().block_of_edge[self.edge])
    }

    /// Returns whether a mate has different equations at the two ends of the path, as a distance has at zero.
    fn changes_equations(&self, solved: SolvedModel) -> bool {
        let EdgeKind::Mate { id, lowered } = &solved.topology().edges[self.edge].kind else { return false };
        if self.start == self.end {
            return false;
        }
        let mut mate = solved.model.mates[*id].clone();
        mate.set_value(self.end);
        !(lowered.conditions.iter().any(Condition::depends_on_mate_value)
            && lower_mate(solved.model, &solved.state.poses, &mate)
                .is_ok_and(|new| new.conditions == lowered.conditions))
    }
}

/// The buffers of a drive, and the last system of several groups or of none.
#[derive(Debug, Default)]
pub struct DriveCache {
    paths: Vec<TargetPath>,
    groups: Vec<usize>,
    blocks: Vec<usize>,
    combined: Option<CombinedSystem>,
}

#[derive(Debug)]
struct CombinedSystem {
    compiled: Arc<CompiledModel>,
    groups: Vec<usize>,
    system: System,
}

/// Drives `targets` of a solved `mechanism` to their values. See [`Assembly::set`](crate::Assembly::set).
pub fn drive(
    mechanism: &mut Mechanism,
    targets: &[(Target, f64)],
    observer: Option<&mut dyn StepObserver>,
    cache: &mut DriveCache,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<Outcome, AssemblyError> {
    let DriveCache { paths, groups, blocks, combined } = cache;
    let solved = mechanism.as_solved();
    paths.clear();
    for &(target, value) in targets {
        let end = target.clamp(solved.model, solved.state, value)?;
        let start = target.get_value(solved.model, solved.state)?;
        paths.push(TargetPath { target, edge: solved.get_target_edge(target)?, start, end });
    }
    if paths.iter().any(|path| path.is_in_conflict(solved) || path.changes_equations(solved)) {
        return set_and_reassemble(mechanism, paths, observer, workspace, control);
    }
    let outcome = solved.solution.to_outcome();
    if paths.iter().all(|path| path.start == path.end) {
        return Ok(outcome);
    }

    let compiled = Arc::clone(&solved.solution.compiled);
    groups.clear();
    groups.extend(paths.iter().map(|path| compiled.topology.edge_block(path.edge).group));
    groups.sort_unstable();
    groups.dedup();
    compiled.topology.collect_blocks(groups, blocks);
    groups.retain(|&group| compiled.topology.has_equations(group));
    let mut drive = Drive { paths, blocks, control };
    if groups.is_empty() && observer.is_none() {
        drive.write_step(mechanism, 1.0, None);
        return Ok(outcome);
    }
    let system = if let [group] = groups[..] {
        solved.get_motion_system(&compiled, group)
    } else {
        combined.take_if(|cached| {
            cached.groups != *groups || !solved.solution.is_motion_system_valid(&cached.compiled, &cached.system)
        });
        let combined = combined.get_or_insert_with(|| {
            let system = compiled.compile_groups(solved.model, solved.state, groups, &mut workspace.patterns);
            let system = solved.solution.select_motion_coordinates(system);
            CombinedSystem { compiled: compiled.clone(), groups: groups.clone(), system }
        });
        &combined.system
    };
    drive.track(mechanism, system, observer, workspace)
}

struct Drive<'a> {
    paths: &'a mut [TargetPath],
    /// The blocks that move relative to their bases, ascending.
    blocks: &'a [usize],
    control: &'a Control<'a>,
}

impl Drive<'_> {
    /// Tracks `system` along the paths, and writes the result to `mechanism` unless the path is blocked.
    fn track(
        &mut self,
        mechanism: &mut Mechanism,
        system: &System,
        mut observer: Option<&mut dyn StepObserver>,
        workspace: &mut Workspace,
    ) -> Result<Outcome, AssemblyError> {
        let Workspace { solver, history, state, scratch_state, inputs, .. } = workspace;
        let solved = mechanism.as_solved();
        solved.load_motion_start(system, state, inputs);
        let mut max_rotation = 0.0_f64;
        for path in self.paths.iter_mut() {
            let mut is_step_limited = observer.is_some();
            if let Some((index, scale)) = system.find_input(solved.topology(), path.target) {
                // A singular block starts from its last regular configuration.
                let start = system.get_unknowns(state).get(index).copied().unwrap_or(path.start / scale);
                inputs[index] = Input::driven(start, path.end, scale);
                if start != path.start / scale {
                    path.start = start * scale;
                }
                is_step_limited |= system.blocks.unknowns.get(index).is_some_and(|unknown| unknown.is_in_loop);
            }
            if is_step_limited && path.target.is_angle(solved.model) {
                max_rotation = max_rotation.max((path.end - path.start).abs());
            }
        }
        limits::check_count("steps of a drive", (max_rotation / MAX_STEP_ANGLE) as usize, limits::MAX_STEPS)?;

        let max_observed_step = observer.is_some().then(|| MAX_STEP_ANGLE / max_rotation);
        let equations = DrivenSystem { max_observed_step, ..DrivenSystem::new(system, inputs, self.control) };
        let options = equations.select_options(state);
        let mut review_step = |state: &mut [f64], parameter: f64| {
            equations.update_euler_angles(state);
            let completed = (parameter * PROGRESS_STEP_COUNT as f64) as usize;
            if self.control.report_progress(completed, PROGRESS_STEP_COUNT).is_err() {
                return StepDecision::Abort;
            }
            let mut write_step =
                |preview: &mut Mechanism| self.write_step(preview, parameter, Some((&equations, state)));
            let is_accepted = observer.as_mut().is_none_or(|observer| observer.review_step(mechanism, &mut write_step));
            if is_accepted { StepDecision::Accept } else { StepDecision::Reject }
        };
        let PathSummary { status, parameter, .. } =
            solver.track_path(&system.pattern, &equations, state, &options, history, &mut review_step);

        let equations = DrivenSystem { parameter, ..equations };
        let mut position_uncertainty = 0.0;
        let stop = match status {
            TrackingStatus::Completed => {
                let polish = PositionSolver { equations, solver }.polish_solution(state, scratch_state, 0.0);
                position_uncertainty = polish.position_uncertainty;
                None
            }
            TrackingStatus::Interrupted => Some(Stop::Vetoed),
            TrackingStatus::Blocked => {
                let tangent =
                    solver.compute_unconstrained_tangent(&system.pattern, &equations, state, parameter, &options);
                Some(find_blocking_cause(&equations, state, tangent))
            }
        };
        self.control.check_cancelled()?;
        if status != TrackingStatus::Blocked && parameter > 0.0 {
            self.write_step(mechanism, parameter, Some((&equations, state)));
            mechanism.solution_mut().0.commit_motion(&equations, self.blocks, history, position_uncertainty);
        }
        Ok(Outcome {
            ok: stop.is_none() && mechanism.as_solved().solution.is_feasible(),
            reached: stop.map(|_| self.paths[0].value_at(parameter)),
            stop,
        })
    }

    /// Writes the targets at `parameter` to `mechanism`, with the state of the loops there if there are any.
    fn write_step(&self, mechanism: &mut Mechanism, parameter: f64, loops: Option<(&DrivenSystem, &[f64])>) {
        for path in self.paths.iter() {
            path.target.set_value(&mut mechanism.model, &mut mechanism.state, path.value_at(parameter));
        }
        let (solution, state) = mechanism.solution_mut();
        let topology = &solution.compiled.topology;
        if let Some((equations, system_state)) = loops {
            let equations = DrivenSystem { parameter, ..*equations };
            store_state(&equations, topology, system_state, &mut solution.base_from_body, &mut state.values);
        }
        for bridge in self.blocks.iter().filter_map(|&block| topology.as_bridge(block)) {
            solution.base_from_body[bridge.child_body()] = bridge.compute_transform(&state.values);
        }
        topology.update_subtree_poses(self.blocks, &solution.base_from_body, &mut state.poses);
    }
}

/// Returns the bound that `tangent` would violate immediately, or else a dead point.
fn find_blocking_cause(equations: &DrivenSystem, state: &[f64], tangent: &[f64]) -> Stop {
    let first_bound = equations.find_first_bound(state, tangent, ActiveBounds::Include);
    match first_bound.filter(|(ratio, _)| ratio * max_norm(tangent) <= ACTIVE_BOUND_TOLERANCE) {
        Some((_, Target::Value(coordinate))) => Stop::Limit(coordinate),
        Some((_, Target::Mate(id))) => Stop::Range(id),
        None => Stop::DeadPoint,
    }
}

/// Sets the targets and solves the whole model again, where there is no path to track.
///
/// Mates that were in conflict keep their new values in any case, so that a conflict can be resolved in several calls.
fn set_and_reassemble(
    mechanism: &mut Mechanism,
    paths: &[TargetPath],
    observer: Option<&mut dyn StepObserver>,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<Outcome, AssemblyError> {
    let is_resolving_conflict =
        paths.iter().all(|path| matches!(path.target, Target::Mate(_)) && path.is_in_conflict(mechanism.as_solved()));
    let mut trial = Mechanism::from_parts(mechanism.model.clone(), mechanism.state.clone());
    for path in paths {
        path.target.set_value(&mut trial.model, &mut trial.state, path.end);
        if let Target::Value(coordinate) = path.target {
            trial.model.joints.get_mut(coordinate.joint).driven[coordinate.value] = true;
        }
    }
    trial.solve(workspace, control)?;
    let stop = if paths.iter().any(|path| path.is_in_conflict(trial.as_solved())) {
        Some(Stop::Conflict)
    } else {
        observer.is_some_and(|observer| !observer.review_step(&trial, &mut |_| {})).then_some(Stop::Vetoed)
    };
    if stop.is_some() && !(is_resolving_conflict && stop == Some(Stop::Conflict)) {
        return Ok(Outcome { ok: false, reached: Some(paths[0].start), stop });
    }
    // The targets were marked as driven only for that solve.
    trial.model.joints = mechanism.model.joints.clone();
    let mut result = Mechanism::from_parts(trial.model, trial.state);
    result.solve(workspace, control)?;
    *mechanism = result;
    Ok(Outcome { stop, ..mechanism.as_solved().solution.to_outcome() })
}
