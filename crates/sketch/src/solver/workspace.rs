//! The scratch memory of one thread, and the distribution of connected components over threads.

use mateline_base::{Cancelled, Control};
use mateline_solve::{PatternCache, Solver};

use crate::system::{CompiledSystem, Component};
use crate::tolerances::PARALLEL_ROW_THRESHOLD;

#[derive(Debug, Default)]
pub struct ThreadWorkspace {
    pub solver: Solver,
    pub patterns: PatternCache,
    /// The columns of the current component.
    pub state: Vec<f64>,
    /// A second value for each column.
    pub scratch_state: Vec<f64>,
}

impl ThreadWorkspace {
    /// Sets `state` to the initial guess of `component`, and gives `scratch_state` the same length.
    #[inline]
    pub fn load(&mut self, component: &Component) {
        component.load_state(&mut self.state, &mut self.scratch_state);
    }
}

/// Runs `job` on each of `components`. What the jobs append to `output` is in that order, for any thread count.
pub fn for_each_component<Output: Send>(
    system: &CompiledSystem,
    components: &[usize],
    workspace: &mut ThreadWorkspace,
    control: &Control,
    output: &mut Vec<Output>,
    job: impl Fn(usize, &mut ThreadWorkspace, &mut Vec<Output>) + Sync,
) -> Result<(), Cancelled> {
    let is_worth_threads = || {
        let row_counts = components.iter().map(|&component| system.decomposition.equations.get(component).len());
        row_counts.sum::<usize>() >= PARALLEL_ROW_THRESHOLD
    };
    control.run_batched(components.len(), is_worth_threads, workspace, output, |index, workspace, output| {
        job(components[index], workspace, output);
    })
}
