//! One pass over the blocks of a level, outwards from the ground.
//!
//! Components meet only at the ground, so threads solve them independently, with the same bits for any thread count.

use mateline_base::{BucketIndex, Cancelled, Control};
use mateline_geom::Pose;

use crate::solver::assemble::group::{GroupResult, solve_group};
use crate::solver::assemble::placement::{PassInput, Placement, are_poses_within};
use crate::solver::workspace::Workspace;
use crate::tolerances::{MIN_CONSTRAINTS_PER_THREAD, RELATIVE_POSE_TOLERANCE};
use crate::topology::edge::Bridge;

/// Progress is reported once for this many blocks.
const PROGRESS_INTERVAL: usize = 256;

#[derive(Clone)]
pub struct AssemblyPass<'a> {
    input: PassInput<'a>,
    /// By group: whether it has equations that are not known to be satisfied.
    is_dirty: &'a [bool],
    /// By block.
    has_moved: Vec<bool>,
    pub placement: Placement,
    /// The groups that have no solution, ascending.
    pub failed_groups: Vec<usize>,
    pub position_uncertainty: f64,
}

impl<'a> AssemblyPass<'a> {
    /// Solves the dirty groups, and updates the poses of everything that moves with them.
    pub fn run(
        input: PassInput<'a>,
        is_dirty: &'a [bool],
        workspace: &mut Workspace,
        control: &Control,
    ) -> Result<Self, Cancelled> {
        let block_count = input.topology().blocks.len();
        let mut pass = Self {
            input,
            is_dirty,
            has_moved: vec![false; block_count],
            placement: Placement::new(input),
            failed_groups: Vec::new(),
            position_uncertainty: 0.0,
        };
        if control.threads > 1
            && let (batch_count @ 2.., batches) = pass.split_into_batches()
        {
            pass.solve_batches(batch_count, &batches, control)?;
        } else {
            pass.solve_blocks(0..block_count, workspace, control)?;
        }
        Ok(pass)
    }

    /// Solves and places `blocks`, which must ascend and form whole components.
    fn solve_blocks(
        &mut self,
        blocks: impl ExactSizeIterator<Item = usize>,
        workspace: &mut Workspace,
        control: &Control,
    ) -> Result<(), Cancelled> {
        let topology = self.input.topology();
        let block_count = blocks.len();
        for (completed_count, index) in blocks.enumerate() {
            if completed_count % PROGRESS_INTERVAL == 0 {
                control.report_progress(completed_count, block_count)?;
            }
            let block = &topology.blocks[index];
            let mut has_moved = self.is_dirty[index] && self.solve_dirty_group(index, workspace, control)?;
            if let Some(bridge) = topology.as_bridge(index) {
                let base_from_body = bridge.compute_transform(&self.placement.state.values);
                has_moved |= !self.is_bridge_unmoved(&bridge, block.base, &base_from_body);
                self.placement.base_from_body[bridge.child_body()] = base_from_body;
            } else {
                has_moved |= self.has_moved[block.group];
            }
            has_moved |= topology.find_block(block.base).is_some_and(|parent| self.has_moved[parent]);
            self.has_moved[index] = has_moved;
            if has_moved {
                topology.update_block_poses(index, &self.placement.base_from_body, &mut self.placement.state.poses);
            }
        }
        control.check_cancelled()
    }

    /// Solves `group` or records its failure, and returns whether it has moved.
    fn solve_dirty_group(
        &mut self,
        group: usize,
        workspace: &mut Workspace,
        control: &Control,
    ) -> Result<bool, Cancelled> {
        match solve_group(self.input, group, &mut self.placement, workspace, control)? {
            GroupResult::Solved { has_moved, position_uncertainty } => {
                self.position_uncertainty = self.position_uncertainty.max(position_uncertainty);
                Ok(has_moved)
            }
            GroupResult::Failed => {
                self.failed_groups.push(group);
                Ok(true)
            }
        }
    }

    /// Returns whether `base_from_body` equals the initial pose of the bridge's child up to rounding error.
    fn is_bridge_unmoved(&self, bridge: &Bridge, base: usize, base_from_body: &Pose) -> bool {
        let body = bridge.child_body();
        let get_magnitude = |pose: &Pose| pose.translation.vector.amax();
        let magnitude = get_magnitude(&self.input.get_initial_pose(body))
            + get_magnitude(&self.input.get_initial_pose(base))
            + get_magnitude(&bridge.motion.after);
        let initial_pose = self.input.compute_initial_relative_pose(body);
        are_poses_within(&initial_pose, base_from_body, RELATIVE_POSE_TOLERANCE * magnitude, RELATIVE_POSE_TOLERANCE)
    }

    /// Splits the blocks into batches of whole components, each with enough work for a thread. Returns the batch count
    /// and the blocks of each batch.
    fn split_into_batches(&self) -> (usize, BucketIndex) {
        let topology = self.input.topology();
        let mut constraint_counts = vec![0; topology.blocks.len()];
        for group in (0..topology.blocks.len()).filter(|&group| self.is_dirty[group]) {
            constraint_counts[topology.blocks[group].component] += topology.group_edges(group).count();
        }
        let mut batch_of_block = Vec::with_capacity(topology.blocks.len());
        let mut last_batch = 0;
        let mut last_batch_size = 0;
        for (block, constraint_count) in topology.blocks.iter().zip(constraint_counts) {
            if constraint_count > 0 && last_batch_size >= MIN_CONSTRAINTS_PER_THREAD {
                last_batch += 1;
                last_batch_size = 0;
            }
            last_batch_size += constraint_count;
            // A block joins the batch of the first block of its component.
            batch_of_block.push(batch_of_block.get(block.component).copied().unwrap_or(last_batch));
        }
        (last_batch + 1, BucketIndex::new(last_batch + 1, &batch_of_block))
    }

    fn solve_batches(&mut self, batch_count: usize, batches: &BucketIndex, control: &Control) -> Result<(), Cancelled> {
        let cancel = control.cancel;
        let solve_batch = |(pass, workspace): &mut (Self, Workspace), batch: usize| {
            let blocks = batches.get(batch).iter().copied();
            pass.solve_blocks(blocks.clone(), workspace, &Control { cancel, ..Control::default() })?;
            let placement = pass.placement.extract_blocks(pass.input.topology(), blocks);
            Ok((placement, std::mem::take(&mut pass.failed_groups), pass.position_uncertainty))
        };
        for result in control.parallel_map(batch_count, || (self.clone(), Workspace::default()), solve_batch)? {
            let (placement, failed_groups, position_uncertainty) = result?;
            self.placement.overwrite_blocks(placement);
            self.failed_groups.extend(failed_groups);
            self.position_uncertainty = self.position_uncertainty.max(position_uncertainty);
        }
        self.failed_groups.sort_unstable();
        Ok(())
    }
}
