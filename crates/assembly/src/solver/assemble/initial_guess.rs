//! The initial guess for a block: its bodies are placed one at a time along a spanning tree from the base. A joint
//! places its child at its coordinates, and mates move a body by the minimum that satisfies them.

use std::cmp::Reverse;

use mateline_base::Control;

use crate::equations::compile::compile_system;
use crate::equations::driven::DrivenSystem;
use crate::equations::residual_block::Quantity;
use crate::equations::selection::Selection;
use crate::equations::system::System;
use crate::equations::transfer::{load_inputs, load_state, store_state};
use crate::model::joint::Step;
use crate::model::state::State;
use crate::solver::assemble::placement::{PassInput, Placement};
use crate::solver::position::PositionSolver;
use crate::solver::workspace::Workspace;
use crate::tolerances::CLOSURE_TOLERANCE;
use crate::topology::edge::EdgeKind;
use crate::topology::{DirectedEdge, Graph};

/// The order in which the spanning tree takes edges. The remaining edges close loops.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum EdgeRank {
    /// A joint whose free coordinates are all driven.
    DrivenJoint,
    /// A joint whose coordinates differ from the poses, so the host has specified them.
    SpecifiedJoint,
    /// A joint whose coordinates agree with the poses.
    MeasuredJoint,
    Mate,
    /// A mate to a body that is the end b of another mate, whose end a is not placed yet.
    DeferredMate,
}

/// The order in which mated bodies are placed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MateOrder {
    /// The end b of a mate comes after its end a, so that b is the one that moves.
    EndBLast,
    /// The body with the most mates to placed bodies comes next, which leads to a solution more often.
    MostConstrainedFirst,
}

/// Makes each coupled coordinate of `system` agree with a constant, a driven coordinate or an independent one, in that
/// order of preference, along a spanning forest of the couplings.
pub fn propagate_couplings(system: &System, state: &mut State) {
    let unknowns = &system.blocks.unknowns;
    let constant_vertex = unknowns.len();
    let couplings = &system.blocks.couplings;
    let edges: Vec<_> =
        couplings.iter().map(|coupling| coupling.unknowns.map(|end| end.unwrap_or(constant_vertex))).collect();
    let mut is_dependent = vec![false; unknowns.len() + 1];
    for &[_, b] in &edges {
        is_dependent[b] = true;
    }
    let driven = (0..unknowns.len()).filter(|&index| unknowns[index].is_driven);
    let independent = (0..unknowns.len()).filter(|&index| !is_dependent[index]);
    let roots = [constant_vertex].into_iter().chain(driven).chain(independent);
    for edge in Graph::new(unknowns.len() + 1, &edges).build_spanning_forest(roots) {
        let coupling = &couplings[edge.index];
        let parent_factor = coupling.factors[usize::from(!edge.is_forward)];
        let child_factor = coupling.factors[usize::from(edge.is_forward)];
        let get_scaled =
            |index: usize| unknowns.get(index).map_or(0.0, |unknown| state[unknown.coordinate] / unknown.scale);
        let required = -(parent_factor * get_scaled(edge.from) + coupling.constant) / child_factor;
        let child = &unknowns[edge.to];
        if required.is_finite() && !child.is_driven && (required - get_scaled(edge.to)).abs() > CLOSURE_TOLERANCE {
            state[child.coordinate] = child.unscale_within_limits(required);
        }
    }
}

/// Writes initial guesses to `placement`.
pub struct InitialGuess<'a> {
    pub input: PassInput<'a>,
    pub placement: &'a mut Placement,
    pub workspace: &'a mut Workspace,
    pub control: &'a Control<'a>,
    /// The length scale of the group.
    pub length_scale: f64,
}

/// The graph of one block. Vertex 0 is the base, and vertex `i + 1` is the block's body `i`.
struct BlockGraph<'a> {
    bodies: &'a [usize],
    /// Each is directed towards the end that should move.
    vertex_pairs: Vec<[usize; 2]>,
    /// For each of `vertex_pairs`: its constraint edge, ascending, and the rank of that.
    sources: Vec<(usize, EdgeRank)>,
}

impl BlockGraph<'_> {
    fn to_vertex(&self, body: usize) -> usize {
        self.bodies.binary_search(&body).map_or(0, |index| index + 1)
    }

    fn build_spanning_tree(&self, graph: &Graph, order: MateOrder) -> Vec<DirectedEdge> {
        // By vertex: the mates to it from unplaced bodies, and its mates with placed bodies.
        let mut pending_mate_counts = vec![0; graph.vertex_count()];
        let mut placed_mate_counts = vec![0; graph.vertex_count()];
        for (&[_, to], &(_, rank)) in self.vertex_pairs.iter().zip(&self.sources) {
            pending_mate_counts[to] += usize::from(rank == EdgeRank::Mate);
        }
        graph.build_spanning_tree(0, |edge| {
            let (_, mut rank) = self.sources[edge.index];
            if rank == EdgeRank::Mate {
                pending_mate_counts[edge.to] -= usize::from(edge.is_forward);
                placed_mate_counts[edge.to] += 1_usize;
                if order == MateOrder::EndBLast && pending_mate_counts[edge.to] > 0 {
                    rank = EdgeRank::DeferredMate;
                }
            }
            Some((rank, Reverse(placed_mate_counts[edge.to])))
        })
    }
}

impl<'a> InitialGuess<'a> {
    /// Places the bodies of `block`, which is not a bridge.
    pub fn place_block(&mut self, block: usize, order: MateOrder) {
        let input = self.input;
        let topology = input.topology();
        let bodies = topology.bodies_by_block.get(block);
        let edges = topology.edges_by_block.get(block);
        let world_from_base = topology.bodies.get_pose(topology.blocks[block].base, &self.placement.state.poses);
        let compute_unmoved_pose = |body: usize| world_from_base.inv_mul(&input.get_initial_pose(body));
        if let (&[body], None) = (bodies, topology.edges[edges[0]].as_joint()) {
            self.placement.base_from_body[body] = compute_unmoved_pose(body);
            return;
        }

        let block_graph = self.build_block_graph(bodies, edges);
        let graph = Graph::new(bodies.len() + 1, &block_graph.vertex_pairs);
        let mut is_placed = vec![false; graph.vertex_count()];
        is_placed[0] = true;
        let mut tree_edges = Vec::new();
        for tree_edge in block_graph.build_spanning_tree(&graph, order) {
            let (edge, _) = block_graph.sources[tree_edge.index];
            let body = bodies[tree_edge.to - 1];
            is_placed[tree_edge.to] = true;
            tree_edges.push(edge);
            let base_from_body = &mut self.placement.base_from_body;
            if let Some((id, motion)) = topology.edges[edge].as_joint() {
                let base_from_parent =
                    tree_edge.from.checked_sub(1).map_or_default(|index| base_from_body[bodies[index]]);
                let a_from_b = motion.pose(&self.placement.state.values[id.index()]);
                base_from_body[body] =
                    base_from_parent * if tree_edge.is_forward { a_from_b } else { a_from_b.inverse() };
            } else {
                let has_placed_ends = |&edge: &usize| {
                    topology.edges[edge].bodies.iter().all(|&end| is_placed[block_graph.to_vertex(end)])
                };
                let adjacent_edges = graph.out_edges(tree_edge.to).map(|other| block_graph.sources[other.index].0);
                let mut constraints: Vec<usize> = adjacent_edges.filter(has_placed_ends).collect();
                constraints.dedup();
                base_from_body[body] = compute_unmoved_pose(body);
                self.solve_single_body(body, constraints);
            }
        }

        tree_edges.sort_unstable();
        for &edge in edges.iter().filter(|edge| tree_edges.binary_search(edge).is_err()) {
            let source = block_graph.sources.binary_search_by_key(&edge, |&(edge, _)| edge);
            if source.ok().is_none_or(|index| block_graph.sources[index].1 == EdgeRank::MeasuredJoint) {
                self.remeasure_cut_joint(edge);
            }
        }
    }

    fn build_block_graph(&self, bodies: &'a [usize], edges: &[usize]) -> BlockGraph<'a> {
        let topology = self.input.topology();
        let mut graph = BlockGraph { bodies, vertex_pairs: Vec::new(), sources: Vec::new() };
        for &edge in edges {
            let ends = &topology.edges[edge].bodies;
            let rank = self.rank_edge(edge);
            let moving_body = match topology.edges[edge].kind {
                EdgeKind::Mate { id, .. } => topology.bodies.body_of(self.input.model.mates[id].b.instance),
                EdgeKind::Joint { .. } => ends[1],
            };
            let from_mirror = ends.get(2).map(|&mirror| [mirror, ends[0]]);
            for [from, to] in ends.iter().map(|&end| [end, moving_body]).chain(from_mirror) {
                if from != to {
                    graph.vertex_pairs.push([graph.to_vertex(from), graph.to_vertex(to)]);
                    graph.sources.push((edge, rank));
                }
            }
        }
        graph
    }

    fn rank_edge(&self, edge: usize) -> EdgeRank {
        let topology = self.input.topology();
        let all_values = &self.placement.state.values;
        let (Some((id, _)), Some(measured)) =
            (topology.edges[edge].as_joint(), self.placement.measure_joint(topology, edge, all_values))
        else {
            return EdgeRank::Mate;
        };
        let joint = &self.input.model.joints[id];
        let free_values = joint.kind.free_values();
        if free_values.iter().all(|&value| joint.driven[value]) {
            return EdgeRank::DrivenJoint;
        }
        let differs_from_poses = free_values.iter().any(|&value| {
            let scale = Quantity::from_is_angle(value.is_angle()).select_scale(self.length_scale);
            (measured[value] - all_values[id.index()][value]).abs() > CLOSURE_TOLERANCE * scale
        });
        if differs_from_poses { EdgeRank::SpecifiedJoint } else { EdgeRank::MeasuredJoint }
    }

    /// Sets the undriven coordinates of `edge`, if it is a joint, from the new poses of its bodies.
    fn remeasure_cut_joint(&mut self, edge: usize) {
        let topology = self.input.topology();
        let (Some((id, motion)), Some(measured)) = (
            topology.edges[edge].as_joint(),
            self.placement.measure_joint(topology, edge, &self.placement.state.values),
        ) else {
            return;
        };
        let joint = &self.input.model.joints[id];
        // A further revolution would change the pose of a screw.
        let is_periodic = !motion.steps.iter().any(Step::is_screw_advance);
        for &value in joint.kind.free_values().iter().filter(|&&value| !joint.driven[value]) {
            let number = if is_periodic { joint.wrap_into_limits(value, measured[value]) } else { measured[value] };
            self.placement.state.values[id.index()][value] = joint.clamp(value, number);
        }
    }

    /// Moves `body` to satisfy `edges`, or to their least-squares solution, with all other bodies fixed.
    fn solve_single_body(&mut self, body: usize, edges: Vec<usize>) {
        let Workspace { patterns, solver, state, inputs, .. } = self.workspace;
        let PassInput { model, initial_state, .. } = self.input;
        let topology = self.input.topology();
        let placement = &mut *self.placement;
        let selection =
            Selection { bodies: vec![body], edges, fixed_poses: &placement.base_from_body, ..Selection::default() };
        let system = compile_system(model, initial_state, topology, &selection, patterns);
        load_state(&system, topology, placement.configuration(), state);
        load_inputs(&system, model, &placement.state.values, state, inputs);
        let equations = DrivenSystem::new(&system, inputs, self.control);
        PositionSolver { equations, solver }.solve(state);
        store_state(&equations, topology, state, &mut placement.base_from_body, &mut placement.state.values);
    }
}
