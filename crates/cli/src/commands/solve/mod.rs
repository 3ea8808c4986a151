//! `mateline solve`.

mod assembly;
pub mod sketch;

use anyhow::Result;
use mateline::exchange::Document;

use crate::arguments::Input;
use crate::interference::ClashOptions;
use crate::output::OutputArguments;
use crate::printer::Printer;

#[derive(clap::Args)]
#[command(mut_group("checks", |checks| checks.requires("until_contact")))]
pub struct Solve {
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    out: OutputArguments,
    /// Stop each --set and each step of an assembly where a new clash would begin
    #[arg(long)]
    until_contact: bool,
    #[command(flatten)]
    checks: ClashOptions,
}

impl Solve {
    pub fn run(&self, printer: &mut Printer) -> Result<()> {
        let mut output = self.out.open()?;
        let mut document = self.input.open()?;
        match &mut document {
            Document::Assembly(document) => {
                assembly::run(&self.input, document, printer, &mut output, self.until_contact.then_some(&self.checks))?
            }
            Document::Sketch(_) if self.until_contact => {
                return Err(self.input.make_error("--until-contact takes an assembly"));
            }
            Document::Sketch(document) => sketch::run(&self.input, document, printer)?,
        }
        output.write(&document)
    }
}
