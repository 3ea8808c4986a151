//! `mateline convert`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use mateline::exchange::document::dh_to_json;
use mateline::exchange::report::get_coordinate_name;
use mateline::exchange::{Document, Format};
use mateline::io::disk;
use mateline::kinematics::Chain;
use mateline::kinematics::dh::Convention;

use super::solve;
use crate::arguments::Input;
use crate::frame::FrameSpec;
use crate::model::{open_robot, print_diagnosis, solve_assembly};
use crate::output::{ExportOptions, Output};
use crate::printer::{Printer, print_diagnostic};

#[derive(clap::Args)]
pub struct Convert {
    #[command(flatten)]
    input: Input,
    /// The file to write: .json, .urdf, .step, .glb, .stl, .obj or .svg
    out: PathBuf,
    #[command(flatten)]
    export_options: ExportOptions,
    /// Write the .json as the DH table of the chain to --tip
    #[arg(long, value_enum, value_name = "CONVENTION", requires = "tip")]
    dh: Option<ConventionArgument>,
    /// The end effector of that chain: an instance, or a frame on it such as hand@0,0,120
    #[arg(long, value_name = "INSTANCE", requires = "dh")]
    tip: Option<FrameSpec>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum ConventionArgument {
    Standard,
    Modified,
}

impl Convert {
    pub fn run(&self, printer: &mut Printer) -> Result<()> {
        let output = Output::new(Some(&self.out), self.export_options)?;
        if let (Some(dh), Some(tip)) = (self.dh, &self.tip) {
            return self.write_table(dh, tip, printer);
        }
        let mut document = self.input.open()?;
        let is_copy = Format::from_path(&self.out)? == Format::Json;
        let has_steps = match &document {
            Document::Assembly(document) => !document.steps.is_empty(),
            Document::Sketch(document) => !document.steps.is_empty(),
        };
        if has_steps && !is_copy {
            print_diagnostic("the document's steps were not applied; `solve --out` applies them");
        }
        // A document is copied as it is. Any other format shows the solved model.
        if !self.input.set.is_empty() || !is_copy {
            match &mut document {
                Document::Assembly(document) => {
                    let outcome = solve_assembly(&self.input, &mut document.assembly, printer)?;
                    if !outcome.ok {
                        return print_diagnosis(&mut document.assembly, outcome, &[], printer);
                    }
                }
                Document::Sketch(document) => solve::sketch::solve_quietly(&self.input, &mut document.sketch, printer)?,
            }
        }
        output.write(&document)
    }

    fn write_table(&self, dh: ConventionArgument, tip: &FrameSpec, printer: &mut Printer) -> Result<()> {
        ensure!(Format::from_path(&self.out)? == Format::Json, "a DH table is written as .json");
        let Some(robot) = open_robot(&self.input, printer)? else { return Ok(()) };
        let convention = match dh {
            ConventionArgument::Standard => Convention::Standard,
            ConventionArgument::Modified => Convention::Modified,
        };
        let derive = |(instance, offset)| Ok(Chain::new(&robot, instance, &offset)?.to_dh(convention)?);
        let (table, indices) =
            tip.resolve(robot.assembly()).and_then(derive).map_err(|error| self.input.make_error(error))?;
        let names: Vec<_> = indices.into_iter().map(|index| get_coordinate_name(&robot, index)).collect();
        print_diagnostic(format!("the rows are {}", names.join(", ")));
        Ok(disk::write_file(&self.out, dh_to_json(&table).as_bytes())?)
    }
}
