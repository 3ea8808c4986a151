//! Finds irreducible infeasible subsets among the joints, mates and relations of a failed group.

use mateline_base::{Cancelled, Control};
use mateline_solve::ConflictSearch;
use rustc_hash::FxHashMap;

use crate::equations::compile::compile_system;
use crate::equations::driven::DrivenSystem;
use crate::equations::selection::Selection;
use crate::model::item::ItemId;
use crate::solver::position::PositionSolver;
use crate::solver::solution::SolvedModel;
use crate::solver::workspace::Workspace;
use crate::tolerances::MAX_SUBSET_RESTARTS;
use crate::topology::decomposition::Decomposition;

/// A constraint, by its index in the decomposition. The order is that of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Candidate {
    Edge(usize),
    Relation(usize),
}

impl Candidate {
    fn to_item(self, topology: &Decomposition) -> ItemId {
        match self {
            Self::Edge(edge) => topology.edges[edge].item(),
            Self::Relation(index) => topology.relations[index].into(),
        }
    }
}

/// Returns one irreducible infeasible subset for each independent conflict in `group`, each in the order of the model.
pub fn find_conflicts(
    solved: SolvedModel,
    group: usize,
    workspace: &mut Workspace,
    control: &Control,
) -> Result<Vec<Vec<ItemId>>, Cancelled> {
    let Some(least_squares) = solved.solution.least_squares.as_deref() else { return Ok(Vec::new()) };
    let Workspace { patterns, solver, state, scratch_state, inputs, .. } = workspace;
    let topology = solved.topology();
    let Selection { edges, relations, .. } = Selection::from_groups(topology, &[group]);
    let candidates: Vec<_> =
        edges.into_iter().map(Candidate::Edge).chain(relations.into_iter().map(Candidate::Relation)).collect();
    let candidate_of_item: FxHashMap<_, _> =
        candidates.iter().map(|&candidate| (candidate.to_item(topology), candidate)).collect();

    let system = solved.get_maximal_system(group);
    solved.load_system(system, least_squares.as_ref(), state, inputs);
    let residuals = solver.compute_weighted_residuals(DrivenSystem::new(system, inputs, control).problem(), state);
    let rows = system.blocks.collect_row_owners().into_iter().zip(residuals);
    let mut search = ConflictSearch::default();
    search.add_residuals(rows.filter_map(|(owner, residual)| Some((*candidate_of_item.get(&owner)?, residual))));

    let conflicts = search.find_conflicts(candidates, &mut |subset| {
        control.check_cancelled()?;
        let selection = Selection { min_length_scale: system.length_scale, ..select_subset(topology, subset) };
        let subsystem = compile_system(solved.model, solved.state, topology, &selection, patterns);
        solved.load_system(&subsystem, least_squares.as_ref(), state, inputs);
        let mut position = PositionSolver { equations: DrivenSystem::new(&subsystem, inputs, control), solver };
        Ok(!position.solve_multistart(state, scratch_state, MAX_SUBSET_RESTARTS, control)?)
    })?;
    let to_items = |mut conflict: Vec<Candidate>| {
        conflict.sort_unstable();
        conflict.into_iter().map(|candidate| candidate.to_item(topology)).collect()
    };
    Ok(conflicts.into_iter().map(to_items).collect())
}

/// Selects the constraints of `subset`, and the bodies that they connect.
fn select_subset(topology: &Decomposition, subset: &[Candidate]) -> Selection<'static> {
    let mut selection = Selection::default();
    for &candidate in subset {
        match candidate {
            Candidate::Edge(edge) => {
                selection.edges.push(edge);
                if topology.as_bridge(topology.block_of_edge[edge]).is_none() {
                    let base = topology.edge_block(edge).base;
                    selection.bodies.extend(topology.edges[edge].bodies.iter().filter(|&&body| body != base));
                }
            }
            Candidate::Relation(index) => selection.relations.push(index),
        }
    }
    selection.edges.sort_unstable();
    selection.bodies.sort_unstable();
    selection.bodies.dedup();
    selection
}
