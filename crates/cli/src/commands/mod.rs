//! One module for each command.

mod clash;
mod convert;
mod fk;
mod ik;
mod solve;
mod sweep;

use anyhow::Result;

use crate::printer::Printer;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Solve a sketch or an assembly, and then apply each of its steps
    Solve(solve::Solve),
    /// Drive a joint through a range
    Sweep(sweep::Sweep),
    /// Compute an end effector's pose and Jacobian, in one configuration or along a joint-space line
    Fk(fk::Fk),
    /// Find the joint coordinates that bring an end effector to each target
    Ik(ik::Ik),
    /// List the parts that overlap, touch or violate a clearance
    Clash(clash::Clash),
    /// Write a model in another format; the formats follow the extensions
    Convert(convert::Convert),
    /// Print the JSON Schema of documents
    Schema,
}

impl Command {
    pub fn run(&self, printer: &mut Printer) -> Result<()> {
        match self {
            Self::Solve(solve) => solve.run(printer),
            Self::Sweep(sweep) => sweep.run(printer),
            Self::Fk(fk) => fk.run(printer),
            Self::Ik(ik) => ik.run(printer),
            Self::Clash(clash) => clash.run(printer),
            Self::Convert(convert) => convert.run(printer),
            Self::Schema => printer.print_verbatim(&format!("{:#}\n", mateline::exchange::document::schema())),
        }
    }
}
