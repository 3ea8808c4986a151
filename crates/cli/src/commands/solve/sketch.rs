//! `mateline solve` of a sketch.

use anyhow::Result;
use mateline::base::Control;
use mateline::exchange::document::{Number, SketchDocument, SketchStep};
use mateline::exchange::report::SketchReport;
use mateline::sketch::{Sketch, SketchError};

use crate::arguments::Input;
use crate::printer::Printer;

/// Solves the sketch, then applies and removes each of its steps.
pub fn run(input: &Input, SketchDocument { sketch, steps }: &mut SketchDocument, printer: &mut Printer) -> Result<()> {
    for step in [build_set_step(input, sketch)?].into_iter().chain(std::mem::take(steps)) {
        let report = apply_step(input, sketch, &step, printer)?;
        printer.print(&report)?;
    }
    Ok(())
}

/// Solves `sketch`, and prints a report only if the solve fails.
pub fn solve_quietly(input: &Input, sketch: &mut Sketch, printer: &mut Printer) -> Result<()> {
    let step = build_set_step(input, sketch)?;
    let report = apply_step(input, sketch, &step, printer)?;
    if report.ok { Ok(()) } else { printer.print(&report) }
}

/// Returns the step that `--set` describes.
fn build_set_step(input: &Input, sketch: &Sketch) -> Result<SketchStep> {
    SketchStep::set(sketch, input.set.iter().map(|(name, value)| (name.as_str(), Number::Plain(*value))))
        .map_err(|error| input.make_error(error))
}

fn apply_step<'a>(
    input: &Input,
    sketch: &'a mut Sketch,
    step: &SketchStep,
    printer: &mut Printer,
) -> Result<SketchReport<'a>> {
    let control = &Control::default();
    let result = printer.time_call(|| Ok::<_, SketchError>((step.apply(sketch, control)?, sketch.diagnose(control)?)));
    let (drag, diagnosis) = result.map_err(|error| input.make_error(error))?;
    Ok(SketchReport::new(sketch, &diagnosis, drag))
}
