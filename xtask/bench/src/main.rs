//! Times Mateline beside its peers: `cargo xtask bench [FILTER]...`. Each engine has a module of workloads.
//!
//! ```ignore
//! bench.workload(format!("sketch/solve/lattice/{size}"), |row| {
//!     let input = lattice(size, row.seed());
//!     row.time(Interface::C, repeat(|| build(&input), |sketch| c!(mateline_sketch_solve(sketch.0, ..)), check)?);
//!     row.peer(&Peer::rust("ezpz", "ezpz"), Some(2.0), &input, |answer: Points| check_points(&input, &answer));
//!     Ok(())
//! });
//! ```

#![allow(unsafe_code, reason = "it calls the C interface")]

#[macro_use]
mod harness;

mod assembly;
mod boundary;
mod exchange;
mod interference;
mod kinematics;
mod sketch;

use clap::Parser;

use crate::harness::{Bench, Options};

fn main() -> anyhow::Result<()> {
    let mut bench = Bench::new(Options::parse());
    boundary::run(&mut bench);
    sketch::run(&mut bench);
    assembly::run(&mut bench);
    kinematics::run(&mut bench);
    interference::run(&mut bench);
    exchange::run(&mut bench);
    bench.finish()
}
