//! `mateline solve` of an assembly.

use anyhow::Result;
use mateline::assembly::Target;
use mateline::base::Control;
use mateline::exchange::document::{AssemblyDocument, AssemblyStep};
use mateline::exchange::report::OutcomeReport;

use crate::arguments::Input;
use crate::interference::{ClashOptions, ClashRunner};
use crate::model::{print_diagnosis, resolve_drive_targets, solve_assembly};
use crate::output::Output;
use crate::printer::Printer;
use crate::progress::Threads;

/// Solves the assembly, then applies and removes each of its steps. With `contact_options`, motions stop at contact.
pub fn run(
    input: &Input,
    AssemblyDocument { assembly, steps }: &mut AssemblyDocument,
    printer: &mut Printer,
    output: &mut Output,
    contact_options: Option<&ClashOptions>,
) -> Result<()> {
    let mut runner =
        contact_options.map(|options| ClashRunner::new(options, input, assembly, Threads::default())).transpose()?;
    let first_step = AssemblyStep::Set(resolve_drive_targets(input, assembly)?);
    let outcome = match &mut runner {
        Some(runner) => runner.step_until_contact(&first_step, assembly, printer)?,
        None => solve_assembly(input, assembly, printer)?,
    };
    print_diagnosis(assembly, outcome, &list_drive_targets(&first_step), printer)?;
    output.record_frame(assembly, 1.0, Vec::new)?;

    for (index, step) in std::mem::take(steps).iter().enumerate() {
        let drive_targets = list_drive_targets(step);
        let outcome = match &mut runner {
            Some(runner) => runner.step_until_contact(step, assembly, printer)?,
            None => {
                let outcome = printer.time_call(|| step.apply(assembly, &Control::default()));
                let outcome = outcome.map_err(|error| input.make_error(format_args!("steps[{index}]: {error}")))?;
                OutcomeReport::new(assembly, outcome, drive_targets.first().copied())
            }
        };
        print_diagnosis(assembly, outcome, &drive_targets, printer)?;
        output.record_frame(assembly, 1.0, Vec::new)?;
    }
    Ok(())
}

fn list_drive_targets(step: &AssemblyStep) -> Vec<Target> {
    match step {
        AssemblyStep::Set(targets) => targets.iter().map(|&(target, _)| target).collect(),
        AssemblyStep::Drag { .. } => Vec::new(),
    }
}
