//! `mateline clash`.

use std::path::PathBuf;

use anyhow::Result;
use mateline::exchange::{Document, read_waypoints};

use crate::arguments::Input;
use crate::interference::{ClashOptions, ClashRunner, Motion};
use crate::model::{open_assembly, solve_assembly};
use crate::output::OutputArguments;
use crate::printer::Printer;
use crate::progress::Threads;

#[derive(clap::Args)]
pub struct Clash {
    #[command(flatten)]
    input: Input,
    /// Check the path through these waypoints: lines of {"values": {NAME: VALUE, ...}}, as `ik --json` prints them
    #[arg(long, value_name = "FILE.jsonl")]
    trajectory: Option<PathBuf>,
    #[command(flatten)]
    out: OutputArguments,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    checks: ClashOptions,
}

impl Clash {
    pub fn run(&self, printer: &mut Printer) -> Result<()> {
        let mut output = self.out.open()?;
        let mut assembly = open_assembly(&self.input)?.assembly;
        let runner = ClashRunner::new(&self.checks, &self.input, &assembly, self.threads)?;
        let outcome = solve_assembly(&self.input, &mut assembly, printer)?;
        match self.trajectory.as_ref().filter(|_| outcome.stop.is_none()) {
            Some(file) => {
                let (targets, waypoints) = read_waypoints(file, &assembly)?;
                let values = (0..waypoints.len() / targets.len()).map(|index| index as f64).collect();
                let motion = Motion { targets, waypoints, values };
                runner.check_motion(&mut assembly, &motion, printer, &mut output)?;
            }
            None => runner.check_at_rest(&assembly, outcome, printer, &mut output)?,
        }
        output.write(&Document::Assembly(assembly.into()))
    }
}
