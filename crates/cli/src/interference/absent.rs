//! The stub for a build without the cargo feature `interference`.

use anyhow::{Result, bail};
use mateline::assembly::Assembly;
use mateline::exchange::document::AssemblyStep;
use mateline::exchange::report::OutcomeReport;

use super::options::{ClashOptions, Motion};
use crate::arguments::Input;
use crate::output::Output;
use crate::printer::Printer;
use crate::progress::Threads;

/// An uninhabited type: `new` always fails.
pub enum ClashRunner {}

impl ClashRunner {
    pub fn new(_: &ClashOptions, _: &Input, _: &Assembly, _: Threads) -> Result<Self> {
        bail!("this build of mateline leaves out interference")
    }

    pub fn check_at_rest(self, _: &Assembly, _: OutcomeReport, _: &mut Printer, _: &mut Output) -> Result<()> {
        match self {}
    }

    pub fn check_motion(self, _: &mut Assembly, _: &Motion, _: &mut Printer, _: &mut Output) -> Result<()> {
        match self {}
    }

    pub fn step_until_contact(&mut self, _: &AssemblyStep, _: &mut Assembly, _: &mut Printer) -> Result<OutcomeReport> {
        match *self {}
    }
}
