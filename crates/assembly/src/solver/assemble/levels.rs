//! Compiles and solves the insides of the rigid sub-assemblies, deepest first, and then the whole model.

use std::borrow::Cow;
use std::sync::Arc;

use mateline_base::Control;

use crate::equations::transfer::Configuration;
use crate::model::error::AssemblyError;
use crate::model::state::State;
use crate::model::tables::Model;
use crate::solver::assemble::pass::AssemblyPass;
use crate::solver::assemble::placement::{PassInput, Placement};
use crate::solver::assemble::reuse::PreviousSolution;
use crate::solver::compiled::CompiledModel;
use crate::solver::conflict::find_conflicts;
use crate::solver::solution::{Solution, SolvedModel};
use crate::solver::workspace::Workspace;
use crate::topology::bodies::Bodies;
use crate::topology::decomposition::Decomposition;
use crate::topology::edge::ConstraintEdge;

/// Returns the state near `initial_state` that satisfies every constraint, and its solution. What is satisfied already,
/// and every infeasible component, keeps its bits.
///
/// The whole model is decomposed again. Only the groups that `previous` shows to be unchanged are not solved again.
pub fn assemble(
    model: &Model,
    initial_state: &State,
    mut previous: Option<PreviousSolution>,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<(State, Solution), AssemblyError> {
    let parents = model.instances.iter().filter_map(|(_, instance)| instance.parent);
    let deepest_level = parents.map(|parent| model.compute_rigid_level([parent])).max().unwrap_or(0);
    let mut state = Cow::Borrowed(initial_state);
    let mut nested_conflicts = Vec::new();
    let mut position_uncertainty = 0.0_f64;
    for level in (1..=deepest_level).rev() {
        let (new_state, solution) = assemble_level(model, &state, level, None, workspace, &control.without_progress())?;
        position_uncertainty = position_uncertainty.max(solution.position_uncertainty);
        if new_state != *state {
            // The shape of a rigid body has changed.
            previous = None;
        }
        state = Cow::Owned(new_state);
        let solved = SolvedModel { model, state: &state, solution: &solution };
        for &group in &solution.failed_groups {
            nested_conflicts.extend(find_conflicts(solved, group, workspace, control)?);
        }
    }
    let (state, solution) = assemble_level(model, &state, 0, previous, workspace, control)?;
    let position_uncertainty = position_uncertainty.max(solution.position_uncertainty);
    Ok((state, Solution { nested_conflicts, position_uncertainty, ..solution }))
}

fn assemble_level(
    model: &Model,
    initial_state: &State,
    level: usize,
    previous: Option<PreviousSolution>,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<(State, Solution), AssemblyError> {
    let bodies = Bodies::new(model, &initial_state.poses, level);
    let edges = ConstraintEdge::collect(model, initial_state, &bodies, level, |id| previous?.find_lowered_mate(id))?;
    let compiled = Arc::new(CompiledModel::new(Decomposition::new(model, level, bodies, edges)));
    let topology = &compiled.topology;
    let block_count = topology.blocks.len();

    let mut is_dirty = vec![false; block_count];
    let mut diagnoses = vec![None; block_count];
    for group in (0..block_count).filter(|&group| topology.has_equations(group)) {
        if let Some(previous) = previous
            && let Some(previous_group) = previous.find_unchanged_group(model, topology, group)
        {
            diagnoses[group].clone_from(&previous.solution.diagnoses[previous_group]);
        } else {
            is_dirty[group] = true;
        }
    }
    let input = PassInput { model, initial_state, compiled: &compiled };
    let AssemblyPass { mut placement, failed_groups, position_uncertainty, .. } =
        AssemblyPass::run(input, &is_dirty, workspace, control)?;

    let mut is_component_infeasible = vec![false; block_count];
    for &group in &failed_groups {
        is_component_infeasible[topology.blocks[group].component] = true;
    }
    let mut least_squares = None;
    if !failed_groups.is_empty() {
        least_squares = Some(Arc::new(Configuration {
            base_from_body: placement.base_from_body.clone(),
            values: placement.state.values.clone(),
        }));
        let infeasible_blocks =
            (0..block_count).filter(|&block| is_component_infeasible[topology.blocks[block].component]);
        for block in infeasible_blocks.clone() {
            diagnoses[block] = None;
        }
        placement.overwrite_blocks(Placement::new(input).extract_blocks(topology, infeasible_blocks));
    }
    let solution = Solution {
        compiled,
        base_from_body: placement.base_from_body,
        failed_groups,
        is_component_infeasible,
        least_squares,
        nested_conflicts: Vec::new(),
        position_uncertainty,
        diagnoses,
        singular_blocks: None,
    };
    Ok((placement.state, solution))
}
