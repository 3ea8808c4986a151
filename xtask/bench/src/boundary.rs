//! The overhead of each interface.

use std::hint::black_box;

use mateline_capi::common::*;
use mateline_geom::pose;

use crate::harness::*;

/// Few enough that some run is not interrupted.
const CALLS: usize = 2_000;

pub fn run(bench: &mut Bench) {
    bench.workload("boundary/one pose to a matrix", |row| {
        let moved = mateline_pose { position: [1.0, 2.0, 3.0], rotation: [1.0, 0.0, 0.0, 0.0] };
        let check = |matrix: &mut [f64; 16], ()| require(matrix[12..] == [1.0, 2.0, 3.0, 1.0], "the matrix moves");
        let through_c = |matrix: &mut [f64; 16]| {
            (0..CALLS).try_for_each(|_| c!(mateline_poses_to_matrices(&moved, 1, matrix.as_mut_ptr())))
        };
        let in_rust = |matrix: &mut [f64; 16]| {
            for _ in 0..CALLS {
                *black_box(&mut *matrix) = pose::to_matrix(&black_box(&moved).get()?);
            }
            Ok(())
        };
        row.time(Interface::C, repeat(|| Ok([0.0; 16]), through_c, check)?.per(CALLS));
        row.time(Interface::Rust, repeat(|| Ok([0.0; 16]), in_rust, check)?.per(CALLS));
        Ok(())
    });
    bench.workload("boundary/start the program", |row| {
        let check = |said: &str| require(said.starts_with("mateline"), "it gives its version");
        row.time(Interface::Program, program(&["--version"], check)?);
        Ok(())
    });
}
