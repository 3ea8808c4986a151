//! Evaluation of one function for many sets of coordinates, on one or several threads.

use std::sync::{Mutex, PoisonError};

use mateline_base::Control;

use crate::error::{KinematicsError, check_length};
use crate::model::robot::CompiledRobot;

/// The approximate number of outputs in a chunk, which is the unit of scheduling, progress and cancellation.
const OUTPUTS_PER_CHUNK: usize = 4096;

pub(crate) struct Batch<'a, Output> {
    pub robot: &'a CompiledRobot,
    pub set_count: usize,
    /// The coordinates of each set, consecutively.
    pub values: &'a [f64],
    /// The outputs of each set, consecutively.
    pub outputs: &'a mut [Output],
    pub outputs_per_set: usize,
    /// The name of `outputs` in error messages.
    pub output_name: &'static str,
}

impl<Output: Send> Batch<'_, Output> {
    /// Calls `evaluate` with the coordinates and the outputs of each set. On one thread it allocates nothing.
    pub fn run(
        self,
        control: &Control,
        evaluate: impl Fn(&[f64], &mut [Output]) -> Result<(), KinematicsError> + Sync,
    ) -> Result<(), KinematicsError> {
        let Self { robot, set_count, values, outputs, outputs_per_set, output_name } = self;
        let values_per_set = robot.coordinates.count();
        check_length("values", values.len(), set_count.saturating_mul(values_per_set))?;
        check_length(output_name, outputs.len(), set_count.saturating_mul(outputs_per_set))?;
        if outputs_per_set == 0 {
            return Ok(());
        }
        let sets_per_chunk = if robot.is_closed() { 1 } else { OUTPUTS_PER_CHUNK.div_ceil(outputs_per_set) };
        let evaluate_chunk = |chunk_index: usize, outputs: &mut [Output]| {
            let values = &values[chunk_index * sets_per_chunk * values_per_set..];
            for (set_index, outputs) in outputs.chunks_mut(outputs_per_set).enumerate() {
                evaluate(&values[set_index * values_per_set..][..values_per_set], outputs)?;
            }
            Ok::<_, KinematicsError>(())
        };
        let chunks = outputs.chunks_mut(sets_per_chunk * outputs_per_set);
        let chunk_count = chunks.len();
        if control.threads <= 1 {
            for (chunk_index, outputs) in chunks.enumerate() {
                control.report_progress(chunk_index, chunk_count)?;
                evaluate_chunk(chunk_index, outputs)?;
            }
            return Ok(control.report_progress(chunk_count, chunk_count)?);
        }
        let chunks: Vec<_> = chunks.map(Mutex::new).collect();
        let run_job = |(): &mut (), chunk_index: usize| {
            evaluate_chunk(chunk_index, &mut chunks[chunk_index].lock().unwrap_or_else(PoisonError::into_inner))
        };
        control.parallel_map(chunk_count, || (), run_job)?.into_iter().collect()
    }
}
