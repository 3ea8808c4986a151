//! The position solve of one group. It tries, in this order:
//!
//! 1. the current configuration;
//! 2. the initial guess from the joint coordinates;
//! 3. continuation from the poses, if those are assembled, to the joint coordinates that differ from them;
//! 4. Gauss-Newton iteration from the initial guess, and from random perturbations of it.

use mateline_base::{Cancelled, Control};
use mateline_solve::{StepDecision, TrackingStatus};

use crate::equations::driven::DrivenSystem;
use crate::equations::input::Input;
use crate::equations::residual_block::SphericalMode;
use crate::equations::system::System;
use crate::equations::transfer::{load_inputs, load_state, store_state};
use crate::solver::assemble::initial_guess::{InitialGuess, MateOrder, propagate_couplings};
use crate::solver::assemble::placement::{PassInput, Placement, are_poses_within};
use crate::solver::position::PositionSolver;
use crate::solver::workspace::Workspace;
use crate::tolerances::{BRANCH_SELECTION_TOLERANCE, CLOSURE_TOLERANCE, MAX_RESTARTS, RELATIVE_POSE_TOLERANCE};

pub enum GroupResult {
    Solved {
        has_moved: bool,
        position_uncertainty: f64,
    },
    /// The placement has the least-squares solution.
    Failed,
}

/// Solves `group`, and writes its relative poses and its coordinates to `placement`.
pub fn solve_group(
    input: PassInput,
    group: usize,
    placement: &mut Placement,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<GroupResult, Cancelled> {
    let system = input.compiled.get_or_compile_system(input.model, input.initial_state, group, &mut workspace.patterns);
    let mut group_solver = GroupSolver { input, group, system: &system, placement, workspace, control };
    let was_satisfied = group_solver.load_and_test();
    let initial_residual = if was_satisfied { Some(0.0) } else { group_solver.search_solution()? };

    let Workspace { solver, state, scratch_state, inputs, .. } = workspace;
    let equations = DrivenSystem::new(&system, inputs, control);
    let result = match initial_residual {
        Some(initial_residual) => {
            let polish = PositionSolver { equations, solver }.polish_solution(state, scratch_state, initial_residual);
            let has_moved = !was_satisfied || polish.has_moved;
            GroupResult::Solved { has_moved, position_uncertainty: polish.position_uncertainty }
        }
        None => GroupResult::Failed,
    };
    if !matches!(result, GroupResult::Solved { has_moved: false, .. }) {
        store_state(&equations, input.topology(), state, &mut placement.base_from_body, &mut placement.state.values);
    }
    Ok(result)
}

struct GroupSolver<'a> {
    input: PassInput<'a>,
    group: usize,
    system: &'a System,
    placement: &'a mut Placement,
    workspace: &'a mut Workspace,
    control: &'a Control<'a>,
}

/// A solution, and the inputs of a drive that starts there.
struct DriveStart {
    state: Vec<f64>,
    inputs: Vec<Input>,
}

impl GroupSolver<'_> {
    /// Leaves a solution in the workspace, and returns the residual norm that the iteration started from. If there is
    /// none, leaves a least-squares solution and returns `None`.
    fn search_solution(&mut self) -> Result<Option<f64>, Cancelled> {
        let system = self.system;
        if !system.blocks.couplings.is_empty() {
            propagate_couplings(system, &mut self.placement.state);
        }
        let drive_start = self.prepare_drive_from_poses();
        let mut is_solved = self.load_initial_guess(MateOrder::EndBLast);
        if !is_solved
            && let Some(drive_start) = drive_start
            && self.drive_to_coordinates(drive_start)?
        {
            return Ok(Some(0.0));
        }

        let Workspace { solver, state, inputs, .. } = self.workspace;
        let equations = DrivenSystem::new(system, inputs, self.control);
        let initial_residual = equations.compute_residual_norm(state, solver);
        if !is_solved && system.cluster_count > 1 && !system.blocks.mates.is_empty() {
            is_solved = PositionSolver { equations, solver }.solve(state)
                || self.load_initial_guess(MateOrder::MostConstrainedFirst);
        }
        if !is_solved {
            let Workspace { solver, state, scratch_state, inputs, .. } = self.workspace;
            let mut position = PositionSolver { equations: DrivenSystem::new(system, inputs, self.control), solver };
            is_solved = position.solve_multistart(state, scratch_state, MAX_RESTARTS, self.control)?;
        }
        Ok(is_solved.then_some(initial_residual))
    }

    /// Loads the placement into the workspace, and returns whether it is a solution.
    fn load_and_test(&mut self) -> bool {
        let Workspace { solver, state, inputs, .. } = self.workspace;
        let system = self.system;
        load_state(system, self.input.topology(), self.placement.configuration(), state);
        load_inputs(system, self.input.model, &self.placement.state.values, state, inputs);
        // The rigid joints inside a cluster have no rows.
        let are_clusters_rigid = system.members.iter().filter(|member| !member.is_cluster_root).all(|member| {
            let pose = system.get_unscaled_pose(state, member.cluster) * member.cluster_from_body;
            let rounding_error = RELATIVE_POSE_TOLERANCE * pose.translation.vector.amax();
            let max_distance = (CLOSURE_TOLERANCE * system.length_scale).max(rounding_error);
            are_poses_within(&pose, &self.placement.base_from_body[member.body], max_distance, CLOSURE_TOLERANCE)
        });
        let equations = DrivenSystem {
            spherical_mode: SphericalMode::EulerAngles,
            ..DrivenSystem::new(system, inputs, self.control)
        };
        are_clusters_rigid && equations.is_satisfied(state, solver)
    }

    /// Computes an initial guess, loads it into the workspace, and returns whether it is a solution.
    fn load_initial_guess(&mut self, order: MateOrder) -> bool {
        let topology = self.input.topology();
        let mut guess = InitialGuess {
            input: self.input,
            placement: self.placement,
            workspace: self.workspace,
            control: self.control,
            length_scale: self.system.length_scale,
        };
        for &block in topology.blocks_by_group.get(self.group) {
            if topology.as_bridge(block).is_none() {
                guess.place_block(block, order);
            }
        }
        self.load_and_test()
    }

    /// If the poses are assembled except for some joint coordinates, returns the solution at the poses, which selects
    /// the branch, and the drive from there to those coordinates.
    fn prepare_drive_from_poses(&mut self) -> Option<DriveStart> {
        let system = self.system;
        if system.blocks.joints.is_empty() {
            return None;
        }
        let mut state = self.workspace.state.clone();
        let mut inputs = self.workspace.inputs.clone();
        let mut specified_unknowns = Vec::new();
        for (unknown, value) in system.blocks.unknowns.iter().zip(system.get_unknowns_mut(&mut state)) {
            let reference = &self.input.initial_state.values;
            let measured_values = self.placement.measure_joint(self.input.topology(), unknown.edge?, reference)?;
            let measured = measured_values[unknown.coordinate.value] / unknown.scale;
            if unknown.is_driven || (unknown.is_in_loop && (measured - *value).abs() > CLOSURE_TOLERANCE) {
                specified_unknowns.push(unknown);
            }
            if unknown.is_in_loop {
                *value = measured;
            }
            inputs[unknown.index].is_driven = false;
        }
        let equations = DrivenSystem::new(system, &inputs, self.control);
        let solver = &mut self.workspace.solver;
        let is_assembled = !specified_unknowns.is_empty()
            && equations.compute_residual_norm(&state, solver) <= BRANCH_SELECTION_TOLERANCE
            && PositionSolver { equations, solver }.solve(&mut state);
        if !is_assembled {
            return None;
        }
        for unknown in specified_unknowns {
            let start = system.get_unknowns(&state)[unknown.index];
            inputs[unknown.index] = Input::driven(start, self.placement.state[unknown.coordinate], unknown.scale);
        }
        Some(DriveStart { state, inputs })
    }

    /// Tracks a drive. If it reaches its end, leaves the result in the workspace and returns true.
    fn drive_to_coordinates(&mut self, DriveStart { mut state, mut inputs }: DriveStart) -> Result<bool, Cancelled> {
        let Workspace { solver, history, .. } = self.workspace;
        let equations = DrivenSystem::new(self.system, &inputs, self.control);
        let options = equations.select_options(&state);
        let path =
            solver.track_path(&self.system.pattern, &equations, &mut state, &options, history, &mut |state, _| {
                equations.update_euler_angles(state);
                if self.control.check_cancelled().is_ok() { StepDecision::Accept } else { StepDecision::Abort }
            });
        self.control.check_cancelled()?;
        if path.status != TrackingStatus::Completed {
            return Ok(false);
        }
        for input in &mut inputs {
            input.skip_to_end();
        }
        self.workspace.state = state;
        self.workspace.inputs = inputs;
        Ok(true)
    }
}
