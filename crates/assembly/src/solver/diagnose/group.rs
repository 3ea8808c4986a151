//! The diagnosis of each group, from the rank of its Jacobian in maximal coordinates.

use std::sync::Arc;

use mateline_base::{Cancelled, Control};
use mateline_solve::{ClosureTolerance, RANK_TOLERANCE, RankPolicy};

use crate::equations::driven::DrivenSystem;
use crate::equations::gap::compute_gaps;
use crate::equations::system::System;
use crate::solver::conflict::find_conflicts;
use crate::solver::mechanism::Mechanism;
use crate::solver::report::GroupDiagnosis;
use crate::solver::solution::SolvedModel;
use crate::solver::workspace::Workspace;
use crate::tolerances::{
    CHAIN_SINGULAR_VALUE_BOUND, LEAST_SQUARES_RANK_TOLERANCE, MAX_RIGIDITY_TEST_CLUSTERS, MIN_CONSTRAINTS_PER_THREAD,
};
use crate::topology::Graph;

/// Computes and caches the diagnosis of each group of a solved `mechanism` that has equations and no diagnosis yet.
pub fn update_diagnoses(
    mechanism: &mut Mechanism,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<(), Cancelled> {
    let solved = mechanism.as_solved();
    let topology = solved.topology();
    let is_stale = |&group: &usize| topology.has_equations(group) && solved.solution.diagnoses[group].is_none();
    let groups: Vec<usize> = (0..topology.blocks.len()).filter(is_stale).collect();
    let is_worth_threads = || {
        groups.iter().map(|&group| topology.group_edges(group).count()).sum::<usize>() >= 2 * MIN_CONSTRAINTS_PER_THREAD
    };
    let cancel = control.cancel;
    let mut diagnoses = Vec::with_capacity(groups.len());
    control.run_batched(groups.len(), is_worth_threads, workspace, &mut diagnoses, |index, workspace, diagnoses| {
        diagnoses.push(diagnose_group(solved, groups[index], workspace, &Control { cancel, ..Control::default() }));
    })?;
    let diagnoses: Vec<_> = diagnoses.into_iter().collect::<Result<_, _>>()?;
    let (solution, _) = mechanism.solution_mut();
    for (group, diagnosis) in groups.into_iter().zip(diagnoses) {
        solution.diagnoses[group] = Some(diagnosis);
    }
    Ok(())
}

fn diagnose_group(
    solved: SolvedModel,
    group: usize,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<Arc<GroupDiagnosis>, Cancelled> {
    control.check_cancelled()?;
    let mut diagnosis = analyze_group_rank(solved, group, workspace, control);
    if solved.solution.has_failed(group) {
        diagnosis.conflicts = find_conflicts(solved, group, workspace, control)?;
    }
    control.check_cancelled()?;
    Ok(Arc::new(diagnosis))
}

/// Returns false only if `group` has no degree of freedom.
pub fn may_move(solved: SolvedModel, group: usize, workspace: &mut Workspace, control: &Control) -> bool {
    if !solved.topology().has_equations(group) {
        return solved.undriven_coordinates(group).next().is_some();
    }
    solved.get_maximal_system(group).cluster_count > MAX_RIGIDITY_TEST_CLUSTERS
        || analyze_group_rank(solved, group, workspace, control).dof > 0
}

/// Returns the diagnosis of `group`, without its conflicts. It counts the finite motions that open no loop by more than
/// the assembly's tolerance.
fn analyze_group_rank(
    solved: SolvedModel,
    group: usize,
    workspace: &mut Workspace,
    control: &Control,
) -> GroupDiagnosis {
    let Workspace { patterns, solver, state, inputs, .. } = workspace;
    let solution = solved.solution;
    let system = solution.compiled.get_or_compile_system(solved.model, solved.state, group, patterns);
    let configuration = match &solution.least_squares {
        Some(least_squares) if solution.is_block_infeasible(group) => (**least_squares).as_ref(),
        _ => solved.configuration(),
    };
    solved.load_system(&system, configuration, state, inputs);
    let equations = DrivenSystem::new(&system, inputs, control);
    let max_rank_tolerance = CHAIN_SINGULAR_VALUE_BOUND / (compute_depth(&system) as f64).powi(2);
    if solution.has_failed(group) {
        // The rows are dependent at a least-squares solution with a residual, but that is only found approximately.
        let [coarse, fine] = [LEAST_SQUARES_RANK_TOLERANCE.min(max_rank_tolerance), RANK_TOLERANCE]
            .map(|rank_tolerance| solver.analyze_jacobian_rank(equations.problem(), state, rank_tolerance).nullity);
        return GroupDiagnosis { dof: coarse.max(fine), ..GroupDiagnosis::default() };
    }

    let closure = ClosureTolerance {
        tolerance: system.tolerance.length.max(system.tolerance.angle),
        accepts_residuals: &|state, residuals| equations.is_within_tolerance(state, residuals),
    };
    let policy = RankPolicy { max_rank_tolerance, closure: Some(closure) };
    let rank = solver.analyze_rank(equations.problem(), state, &equations.select_options(state), policy);
    let mut redundant = Vec::new();
    if !rank.dependent_rows.is_empty() {
        let owners = system.blocks.collect_row_owners();
        redundant.extend(rank.dependent_rows.iter().map(|&row| owners[row]));
        redundant.sort_unstable();
        redundant.dedup();
    }
    GroupDiagnosis {
        dof: rank.nullity,
        relaxed_rank_tolerance: rank.relaxed_tolerance,
        conflicts: Vec::new(),
        redundant,
        gaps: compute_gaps(&system, &equations.to_point(state), solver.evaluate_residuals(equations.problem(), state)),
    }
}

/// Returns the largest graph distance from the base to a cluster, and at least 1.
fn compute_depth(system: &System) -> usize {
    if system.cluster_count <= 1 {
        return 1;
    }
    let edges = system.blocks.collect_graph_edges();
    let mut depths = vec![0; system.cluster_count + 1];
    for edge in Graph::new(depths.len(), &edges).build_spanning_forest([]) {
        depths[edge.to] = depths[edge.from] + 1;
    }
    depths.into_iter().fold(1, usize::max)
}
