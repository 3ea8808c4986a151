//! `mateline sweep`.

use anyhow::Result;
use mateline::base::Control;
use mateline::exchange::document::Scale;
use mateline::exchange::report::FrameReport;
use mateline::exchange::{Document, Trace};

use crate::arguments::{Input, parse_finite};
use crate::frame::FrameSpec;
use crate::interference::{ClashOptions, ClashRunner, Motion};
use crate::model::{open_assembly, print_diagnosis, solve_assembly};
use crate::output::{ANIMATION_SECONDS, OutputArguments};
use crate::printer::Printer;
use crate::progress::Threads;

#[derive(clap::Args)]
#[command(mut_group("checks", |checks| checks.requires("clash")))]
pub struct Sweep {
    #[command(flatten)]
    input: Input,
    /// A joint, or one of its coordinates, such as crank.angle
    #[arg(long, value_name = "NAME")]
    joint: String,
    /// The first value; angles are in degrees
    #[arg(long, value_name = "A", value_parser = parse_finite, allow_hyphen_values = true)]
    from: f64,
    /// The last value
    #[arg(long, value_name = "B", value_parser = parse_finite, allow_hyphen_values = true)]
    to: f64,
    /// The number of steps from the first value to the last
    #[arg(long, value_name = "N")]
    steps: usize,
    /// Check for clashes continuously, including between frames
    #[arg(long)]
    clash: bool,
    /// Trace a point, such as coupler@40,25,0: an .svg then shows its path instead of the plot, and a .csv its position
    #[arg(long, value_name = "INSTANCE")]
    trace: Vec<FrameSpec>,
    #[command(flatten)]
    out: OutputArguments,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    checks: ClashOptions,
}

impl Sweep {
    pub fn run(&self, printer: &mut Printer) -> Result<()> {
        let mut output = self.out.open()?;
        let mut assembly = open_assembly(&self.input)?.assembly;
        let make_error = |error| self.input.make_error(error);
        let target = assembly.find_target(&self.joint).map_err(make_error)?;
        let scale = Scale::for_quantity(assembly.is_angle(target));
        let values = assembly
            .sweep_values(target, scale.to_internal(self.from), scale.to_internal(self.to), self.steps)
            .map_err(make_error)?;
        let trace = |spec: &FrameSpec| {
            spec.resolve(&assembly).map(|(instance, frame)| Trace { instance, point: frame.translation.vector.into() })
        };
        let traces =
            self.trace.iter().map(trace).collect::<Result<Vec<_>>>().map_err(|error| self.input.make_error(error))?;
        output.begin_sweep(&assembly, target, values.len(), &traces)?;
        let start = solve_assembly(&self.input, &mut assembly, printer)?;
        if start.stop.is_some() {
            return print_diagnosis(&mut assembly, start, &[], printer);
        }
        // Interpolate in the document's unit, so that round numbers of degrees stay exact.
        let [from, to] = [values[0], values[self.steps]].map(|end| scale.to_document(end));
        let values = (0..self.steps).map(|step| from + (to - from) * step as f64 / self.steps as f64).chain([to]);
        if self.clash {
            let waypoints = values.clone().map(|value| scale.to_internal(value)).collect();
            let motion = Motion { targets: vec![target], waypoints, values: values.collect() };
            let runner = ClashRunner::new(&self.checks, &self.input, &assembly, self.threads)?;
            runner.check_motion(&mut assembly, &motion, printer, &mut output)?;
            return output.write(&Document::Assembly(assembly.into()));
        }
        for value in values {
            let outcome = printer
                .time_call(|| assembly.set(&[(target, scale.to_internal(value))], &Control::default()))
                .map_err(make_error)?;
            printer.print(&FrameReport::new(&assembly, outcome, Some(target), value))?;
            output.record_frame(&assembly, ANIMATION_SECONDS / self.steps.max(1) as f64, Vec::new)?;
            output.update_sweep_log(|log| log.add_frame(&assembly, scale.to_internal(value), outcome.ok, None))?;
        }
        output.write(&Document::Assembly(assembly.into()))
    }
}
