//! The result of a position solve, which later calls reuse until the model is edited.

use std::sync::Arc;

use mateline_geom::Pose;
use mateline_solve::BranchHistory;

use crate::equations::driven::DrivenSystem;
use crate::equations::input::Input;
use crate::equations::system::System;
use crate::equations::transfer::{Configuration, ConfigurationRef, load_blocks, load_inputs, load_state, store_state};
use crate::model::error::{AssemblyError, rule_error};
use crate::model::item::ItemId;
use crate::model::joint::JointValue;
use crate::model::state::State;
use crate::model::tables::Model;
use crate::model::target::Target;
use crate::model::value::Values;
use crate::solver::compiled::CompiledModel;
use crate::solver::report::{GroupDiagnosis, Outcome};
use crate::topology::decomposition::Decomposition;

#[derive(Clone, Debug)]
pub struct Solution {
    pub compiled: Arc<CompiledModel>,
    /// By body, relative to the base of the body's block.
    pub base_from_body: Vec<Pose>,
    /// The groups that have no solution, ascending.
    pub failed_groups: Vec<usize>,
    /// By component: whether it contains a failed group.
    pub is_component_infeasible: Vec<bool>,
    /// The least-squares solution of the infeasible components, if there are any.
    pub least_squares: Option<Arc<Configuration>>,
    /// The conflicts inside rigid sub-assemblies.
    pub nested_conflicts: Vec<Vec<ItemId>>,
    /// See [`Assembly::slack`](crate::Assembly::slack).
    pub position_uncertainty: f64,
    /// By group. A motion of the group clears it.
    pub diagnoses: Vec<Option<Arc<GroupDiagnosis>>>,
    pub singular_blocks: Option<SingularBlocks>,
}

/// The blocks that a motion has left at a singular configuration, where the configuration does not determine the
/// branch.
#[derive(Clone, Debug)]
pub struct SingularBlocks {
    /// By block.
    is_singular: Vec<bool>,
    /// For the singular blocks, the last regular configuration on the path that led there.
    last_regular: Configuration,
}

impl Solution {
    /// Does what `clone_from` does, without allocating if both come from one position solve.
    pub fn copy_from(&mut self, source: &Self) {
        if Arc::ptr_eq(&self.compiled, &source.compiled) {
            // The other fields are constant after the solve.
            self.base_from_body.clone_from(&source.base_from_body);
            self.diagnoses.clone_from(&source.diagnoses);
            self.singular_blocks.clone_from(&source.singular_blocks);
            self.position_uncertainty = source.position_uncertainty;
        } else {
            *self = source.clone();
        }
    }

    /// Returns whether there is no conflict.
    pub fn is_feasible(&self) -> bool {
        self.failed_groups.is_empty() && self.nested_conflicts.is_empty()
    }

    /// Returns the outcome of a call that was not stopped.
    pub fn to_outcome(&self) -> Outcome {
        Outcome { ok: self.is_feasible(), ..Outcome::default() }
    }

    /// Returns whether the component of `block` has a conflict.
    pub fn is_block_infeasible(&self, block: usize) -> bool {
        self.is_component_infeasible[self.compiled.topology.blocks[block].component]
    }

    pub fn has_failed(&self, group: usize) -> bool {
        self.failed_groups.binary_search(&group).is_ok()
    }

    /// Returns whether every loop is closed exactly. Only then can a motion use reduced coordinates, because those
    /// concentrate a closure error in the cut joint.
    pub fn is_exact(&self) -> bool {
        self.position_uncertainty == 0.0
    }

    /// Returns `system` in the coordinates in which it should move.
    pub fn select_motion_coordinates(&self, system: System) -> System {
        if self.is_exact() { system.to_reduced().unwrap_or(system) } else { system }
    }

    /// Returns whether a result of [`Self::select_motion_coordinates`] that was built from `compiled` is still valid.
    pub fn is_motion_system_valid(&self, compiled: &Arc<CompiledModel>, system: &System) -> bool {
        Arc::ptr_eq(compiled, &self.compiled) && (self.is_exact() || system.coordinates.has_pose_columns())
    }

    /// Records that a motion of `equations` has moved `blocks` along `history`.
    pub fn commit_motion(
        &mut self,
        equations: &DrivenSystem,
        blocks: &[usize],
        history: &BranchHistory,
        position_uncertainty: f64,
    ) {
        let topology = &self.compiled.topology;
        self.position_uncertainty = self.position_uncertainty.max(position_uncertainty);
        let last_regular_point = history.last_regular_point();
        if let Some((state, parameter)) = last_regular_point {
            let singular_blocks = self.singular_blocks.get_or_insert_with(|| SingularBlocks {
                is_singular: vec![false; topology.blocks.len()],
                last_regular: Configuration {
                    base_from_body: self.base_from_body.clone(),
                    values: vec![Values::default(); topology.joint_slot_count()],
                },
            });
            let Configuration { base_from_body, values } = &mut singular_blocks.last_regular;
            store_state(&DrivenSystem { parameter, ..*equations }, topology, state, base_from_body, values);
        }
        for &block in blocks {
            let group = topology.blocks[block].group;
            if let Some(singular_blocks) = &mut self.singular_blocks {
                singular_blocks.is_singular[block] = last_regular_point.is_some() && topology.has_equations(group);
            }
            self.diagnoses[group] = None;
        }
    }
}

/// Read access to a model, its state, and the solution that belongs to them.
#[derive(Clone, Copy)]
pub struct SolvedModel<'a> {
    pub model: &'a Model,
    pub state: &'a State,
    pub solution: &'a Solution,
}

impl<'a> SolvedModel<'a> {
    #[inline]
    pub fn topology(self) -> &'a Decomposition {
        &self.solution.compiled.topology
    }

    pub fn configuration(self) -> ConfigurationRef<'a> {
        ConfigurationRef { base_from_body: &self.solution.base_from_body, values: &self.state.values }
    }

    /// Returns `world_from_body`.
    #[inline]
    pub fn get_body_pose(self, body: usize) -> Pose {
        self.topology().bodies.get_pose(body, &self.state.poses)
    }

    pub fn get_maximal_system(self, group: usize) -> &'a System {
        self.solution.compiled.get_maximal_system(self.model, self.state, group)
    }

    /// Returns the system in which `group` moves. `compiled` is the solution's, and may outlive this borrow.
    pub fn get_motion_system(self, compiled: &CompiledModel, group: usize) -> &System {
        if self.solution.is_exact()
            && let Some(system) = compiled.get_reduced_system(self.model, self.state, group)
        {
            return system;
        }
        compiled.get_maximal_system(self.model, self.state, group)
    }

    /// Loads the state of `system` from `configuration`, and the inputs that the model prescribes.
    pub fn load_system(
        self,
        system: &System,
        configuration: ConfigurationRef,
        state: &mut Vec<f64>,
        inputs: &mut Vec<Input>,
    ) {
        load_state(system, self.topology(), configuration, state);
        load_inputs(system, self.model, &self.state.values, state, inputs);
    }

    /// Loads the state and the inputs from which a motion starts. A singular block starts from its last regular
    /// configuration, so that it stays on its branch.
    pub fn load_motion_start(self, system: &System, state: &mut Vec<f64>, inputs: &mut Vec<Input>) {
        load_state(system, self.topology(), self.configuration(), state);
        if let Some(SingularBlocks { is_singular, last_regular }) = &self.solution.singular_blocks {
            load_blocks(system, self.topology(), last_regular.as_ref(), state, |block| is_singular[block]);
        }
        load_inputs(system, self.model, &self.state.values, state, inputs);
    }

    /// Returns the edge of `target`, or an error if it cannot move.
    pub fn get_target_edge(self, target: Target) -> Result<usize, AssemblyError> {
        self.topology().find_edge(target.item()).ok_or_else(|| {
            let message = "a target that is suppressed or inside a rigid sub-assembly cannot move";
            rule_error(self.model.get_label(target.item()), message)
        })
    }

    /// Returns the free coordinates of `block` that are not driven, if the block is a bridge.
    pub fn undriven_coordinates(self, block: usize) -> impl Iterator<Item = JointValue> {
        self.topology().as_bridge(block).into_iter().flat_map(move |bridge| {
            let joint = &self.model.joints[bridge.joint];
            let values = joint.kind.free_values().iter().filter(|&&value| !joint.driven[value]);
            values.map(move |&value| JointValue { joint: bridge.joint, value })
        })
    }
}
