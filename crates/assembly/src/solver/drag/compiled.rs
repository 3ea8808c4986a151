//! A drag compiled for a set of goals: one system of all movable groups between the ground and the dragged instances.

use std::sync::Arc;

use mateline_base::Control;
use mateline_geom::Point;
use mateline_solve::{PatternBuilder, PatternCache, SparsityPattern};

use crate::equations::compile::compile_system;
use crate::equations::selection::Selection;
use crate::equations::system::System;
use crate::solver::compiled::CompiledModel;
use crate::solver::diagnose::group::may_move;
use crate::solver::drag::chain::DragChain;
use crate::solver::drag::goal::Goal;
use crate::solver::solution::{Solution, SolvedModel};
use crate::solver::workspace::Workspace;

/// A compiled drag stays valid while the same frames are dragged.
#[derive(Debug)]
pub struct CompiledDrag {
    compiled: Arc<CompiledModel>,
    /// The constraints.
    pub system: System,
    /// The blocks of `system`, ascending.
    pub blocks: Vec<usize>,
    /// By goal.
    pub chains: Vec<DragChain>,
    /// The rows of the goals, over the columns of `system`.
    pub objective_pattern: SparsityPattern,
}

impl CompiledDrag {
    pub fn new(solved: SolvedModel, goals: &[Goal], workspace: &mut Workspace, control: &Control) -> Self {
        let topology = solved.topology();
        let (selection, blocks) = select_movable_blocks(solved, goals, workspace, control);
        let system = compile_system(solved.model, solved.state, topology, &selection, &mut PatternCache::default());
        let system = solved.solution.select_motion_coordinates(system);
        let chains: Vec<_> = goals.iter().map(|&goal| DragChain::new(topology, &system, goal)).collect();
        let mut pattern = PatternBuilder::new(system.pattern.column_count());
        for chain in &chains {
            let columns = chain.collect_columns(&system);
            for _ in chain.goal.rows() {
                pattern.add_row(columns.iter().copied().map(Some));
            }
        }
        Self { compiled: solved.solution.compiled.clone(), system, blocks, chains, objective_pattern: pattern.finish() }
    }

    pub fn is_valid_for(&self, solution: &Solution, goals: &[Goal]) -> bool {
        solution.is_motion_system_valid(&self.compiled, &self.system)
            && goals.len() == self.chains.len()
            && goals.iter().zip(&self.chains).all(|(goal, chain)| goal.has_same_structure(&chain.goal))
    }
}

/// Selects the groups between the ground and `goals` that have a degree of freedom. Returns their blocks too.
fn select_movable_blocks(
    solved: SolvedModel,
    goals: &[Goal],
    workspace: &mut Workspace,
    control: &Control,
) -> (Selection<'static>, Vec<usize>) {
    let topology = solved.topology();
    let mut groups = Vec::new();
    let mut drag_points = Vec::new();
    let mut min_length_scale = 0.0_f64;
    for goal in goals {
        let path = topology.path_to_ground(topology.bodies.body_of(goal.instance));
        let tip = Point::from((solved.state.poses[goal.instance.index()] * goal.tip).translation.vector);
        let previous_group_count = groups.len();
        for block in path.clone().map(|body| topology.block_of(body)) {
            let group = topology.blocks[block].group;
            if !may_move(solved, group, workspace, control) {
                continue;
            }
            groups.push(group);
            if let Some(bridge) = topology.as_bridge(block) {
                let world_from_joint = solved.get_body_pose(bridge.bodies[0]) * bridge.motion.before;
                min_length_scale = min_length_scale.max((tip.coords - world_from_joint.translation.vector).norm());
            }
        }
        // An instance that cannot move within an ungrounded component moves the whole component.
        if groups.len() == previous_group_count
            && let Some(root) = path.last()
            && topology.is_ungrounded_root(topology.block_of(root))
        {
            groups.push(topology.block_of(root));
            drag_points.push((root, solved.get_body_pose(root).inverse_transform_point(&tip).coords));
        }
    }
    groups.sort_unstable();
    groups.dedup();
    let mut blocks = Vec::new();
    topology.collect_blocks(&groups, &mut blocks);
    let mut selection = Selection { drag_points, min_length_scale, ..Selection::from_groups(topology, &groups) };
    // The child of a spherical bridge gets a pose of its own, because Euler angles are subject to gimbal lock.
    let bridges = blocks.iter().filter_map(|&block| topology.as_bridge(block));
    selection.bodies.extend(bridges.filter(|bridge| bridge.motion.is_spherical()).map(|bridge| bridge.child_body()));
    selection.bodies.sort_unstable();
    (selection, blocks)
}
