//! Combines the diagnoses of the groups into that of the assembly.

use crate::model::instance::InstanceId;
use crate::model::item::ItemId;
use crate::solver::report::Diagnosis;
use crate::solver::solution::SolvedModel;

/// Returns the diagnosis of `solved`, whose groups must have their diagnoses. Its lists are in the order of the model.
pub fn summarize_diagnoses(solved: SolvedModel) -> Diagnosis {
    let solution = solved.solution;
    let topology = solved.topology();
    let mut diagnosis = Diagnosis {
        ok: solution.is_feasible(),
        conflicts: solution.nested_conflicts.clone(),
        unanchored: collect_ungrounded_components(solved),
        ..Diagnosis::default()
    };
    for (index, block) in topology.blocks.iter().enumerate().rev() {
        if let Some(group) = &solution.diagnoses[index] {
            diagnosis.dof += group.dof;
            diagnosis.conflicts.extend_from_slice(&group.conflicts);
            diagnosis.redundant.extend(&group.redundant);
            diagnosis.gaps.extend(&group.gaps);
        } else if block.group == index {
            diagnosis.dof += solved.undriven_coordinates(index).count();
        }
    }

    let mut relation_orders = vec![0; solved.model.relations.slot_count()];
    for (index, id) in topology.relations.iter().enumerate() {
        relation_orders[id.index()] = topology.edges.len() + index;
    }
    // A joint or a mate inside a rigid sub-assembly has no edge, and sorts last.
    let get_sort_key = |item: &ItemId| match *item {
        ItemId::Relation(id) => relation_orders[id.index()],
        item => topology.find_edge(item).unwrap_or(usize::MAX),
    };
    diagnosis.conflicts.sort_by_key(|conflict| conflict.first().map(get_sort_key));
    diagnosis.redundant.sort_by_cached_key(get_sort_key);
    diagnosis.gaps.sort_by_cached_key(|gap| get_sort_key(&gap.item));
    diagnosis
}

/// Returns the instances of each component that is not connected to the ground.
fn collect_ungrounded_components(solved: SolvedModel) -> Vec<Vec<InstanceId>> {
    let topology = solved.topology();
    let mut component_of_block = vec![None; topology.blocks.len()];
    let mut components = Vec::new();
    for root in (0..topology.blocks.len()).rev().filter(|&block| topology.is_ungrounded_root(block)) {
        component_of_block[root..topology.blocks[root].subtree_end].fill(Some(components.len()));
        components.push(Vec::new());
    }
    if !components.is_empty() {
        for (id, _) in solved.model.active_instances() {
            let block = topology.find_block(topology.bodies.body_of(id));
            if let Some(component) = block.and_then(|block| component_of_block[block]) {
                components[component].push(id);
            }
        }
    }
    components
}
