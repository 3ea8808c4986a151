//! Runs a drag: constrained descent of the goals' errors, in which every accepted step satisfies the constraints.

use std::cell::RefCell;

use mateline_base::{Cancelled, Control};
use mateline_solve::{Objective, Options, Problem, SingularityDetection, Solver, max_norm_distance};

use crate::equations::coordinates::compute_chain_step_scale;
use crate::equations::driven::DrivenSystem;
use crate::equations::input::Input;
use crate::equations::system::System;
use crate::equations::transfer::{load_state, store_state};
use crate::model::joint::{JointId, JointValue};
use crate::solver::drag::compiled::CompiledDrag;
use crate::solver::drag::goal::Goal;
use crate::solver::drag::objective::{DragObjective, ObjectiveBuffers};
use crate::solver::mechanism::{Mechanism, StepObserver};
use crate::solver::position::PositionSolver;
use crate::solver::report::{Outcome, Stop};
use crate::solver::solution::SolvedModel;
use crate::solver::workspace::Workspace;

/// The last compiled drag, and the scratch memory that only drags need.
#[derive(Debug, Default)]
pub struct DragCache {
    compiled: Option<CompiledDrag>,
    buffers: ObjectiveBuffers,
    /// Tests steps while the workspace's solver is in use.
    step_solver: Solver,
}

impl DragCache {
    /// Releases what was compiled, and keeps the scratch memory.
    pub fn invalidate(&mut self) {
        self.compiled = None;
    }
}

/// Drags validated `goals` of a solved `mechanism`. See [`Assembly::drag_to`](crate::Assembly::drag_to).
pub fn drag(
    mechanism: &mut Mechanism,
    goals: &[Goal],
    locked_joints: &[JointId],
    mut observer: Option<&mut dyn StepObserver>,
    cache: &mut DragCache,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<Outcome, Cancelled> {
    let solved = mechanism.as_solved();
    let topology = solved.topology();
    let mut goal_blocks = goals.iter().filter_map(|goal| topology.find_block(topology.bodies.body_of(goal.instance)));
    if goal_blocks.any(|block| solved.solution.is_block_infeasible(block)) {
        return Ok(Outcome { ok: false, reached: None, stop: Some(Stop::Conflict) });
    }
    let DragCache { compiled, buffers, step_solver } = cache;
    let drag = match compiled {
        Some(drag) if drag.is_valid_for(solved.solution, goals) => drag,
        _ => {
            let drag = CompiledDrag::new(solved, goals, workspace, control);
            control.check_cancelled()?;
            compiled.insert(drag)
        }
    };
    for (chain, &goal) in drag.chains.iter_mut().zip(goals) {
        chain.update(solved, goal);
    }
    let drag = &*drag;
    let system = &drag.system;
    let Workspace { solver, history, state, scratch_state: previous_state, inputs, .. } = workspace;
    load_start(solved, system, locked_joints, state, inputs);

    let equations = DrivenSystem { max_observed_step: Some(1.0), ..DrivenSystem::new(system, inputs, control) };
    // In a long chain each joint moves little, which must not be mistaken for convergence.
    let scale = system.coordinates.step_scale().min(compute_chain_step_scale(drag.blocks.len()));
    let mut options = Options { scale, ..equations.select_options(state) };
    options.acceptable_residual = options.acceptable_residual.max(2.0 * equations.compute_residual_norm(state, solver));
    history.start(state);
    state.clone_into(previous_state);
    let mut has_moved = false;
    let mut was_rejected = false;
    let mut filter_step = |trial: &[f64], singularity_proximity: f64| {
        if control.check_cancelled().is_err() || !equations.is_satisfied(trial, step_solver) {
            return false;
        }
        let mut write_trial =
            |preview: &mut Mechanism| write_step(preview, &equations, &mut trial.to_vec(), &drag.blocks);
        if observer.as_mut().is_some_and(|observer| !observer.review_step(mechanism, &mut write_trial)) {
            was_rejected = true;
            return false;
        }
        history.record_step(previous_state, 0.0, max_norm_distance(trial, previous_state), singularity_proximity);
        trial.clone_into(previous_state);
        has_moved = true;
        true
    };
    let errors = DragObjective { drag, buffers: RefCell::new(buffers) };
    let objective = Objective {
        problem: Problem::new(&drag.objective_pattern, &errors),
        singularity_detection: if system.may_have_branches() {
            SingularityDetection::Enabled
        } else {
            SingularityDetection::Disabled
        },
    };
    let summary = solver.minimize_constrained(equations.problem(), objective, state, &options, &mut filter_step);

    let mut position_uncertainty = 0.0;
    if has_moved {
        let polish = PositionSolver { equations, solver }.polish_solution(state, previous_state, 0.0);
        position_uncertainty = polish.position_uncertainty;
    }
    control.check_cancelled()?;
    if has_moved {
        write_step(mechanism, &equations, state, &drag.blocks);
        mechanism.solution_mut().0.commit_motion(&equations, &drag.blocks, history, position_uncertainty);
    }
    let stop = (was_rejected && !summary.is_target_reached).then_some(Stop::Vetoed);
    Ok(Outcome { stop, ..mechanism.as_solved().solution.to_outcome() })
}

/// Loads the initial state, and constant inputs for the driven coordinates and those of `locked_joints`.
fn load_start(
    solved: SolvedModel,
    system: &System,
    locked_joints: &[JointId],
    state: &mut Vec<f64>,
    inputs: &mut Vec<Input>,
) {
    solved.load_motion_start(system, state, inputs);
    for &joint in locked_joints {
        for &value in solved.model.joints[joint].kind.free_values() {
            if let Some(index) = system.find_unknown(solved.topology(), JointValue { joint, value }) {
                let scale = system.blocks.unknowns[index].scale;
                inputs[index] = Input::driven(system.get_unknowns(state)[index], inputs[index].target, scale);
            }
        }
    }
    if inputs.iter().any(|input| input.change != 0.0) {
        // Starting from the last regular configuration would change a coordinate that must stay constant.
        load_state(system, solved.topology(), solved.configuration(), state);
        for input in inputs {
            input.skip_to_end();
        }
    }
}

/// Writes `system_state` to `mechanism`, and updates the poses of `blocks` and their descendants.
fn write_step(mechanism: &mut Mechanism, equations: &DrivenSystem, system_state: &mut [f64], blocks: &[usize]) {
    let (solution, state) = mechanism.solution_mut();
    let topology = &solution.compiled.topology;
    equations.update_euler_angles(system_state);
    store_state(equations, topology, system_state, &mut solution.base_from_body, &mut state.values);
    topology.update_subtree_poses(blocks, &solution.base_from_body, &mut state.poses);
}
