//! Runs interference checks, and prints their reports.

use std::time::Instant;

use anyhow::Result;
use mateline::assembly::{Assembly, Goal};
use mateline::base::Control;
use mateline::exchange::Overlap;
use mateline::exchange::document::{AssemblyStep, Scale};
use mateline::exchange::report::{ClashFrameReport, ClashReport, ContactsReport, FrameReport, OutcomeReport};
use mateline::interference::{Checker, InterferenceError, Options, Pair, ThreadMargins};

use super::options::{ClashOptions, Motion};
use crate::arguments::Input;
use crate::output::{ANIMATION_SECONDS, Output};
use crate::printer::Printer;
use crate::progress::Threads;

pub struct ClashRunner<'a> {
    input: &'a Input,
    checker: Checker,
    threads: Threads,
}

impl<'a> ClashRunner<'a> {
    pub fn new(
        arguments: &ClashOptions,
        input: &'a Input,
        assembly: &Assembly,
        threads: Threads,
    ) -> Result<ClashRunner<'a>> {
        let find = |names: &[String]| -> Result<Vec<_>> {
            names.iter().map(|name| assembly.find_instance(name).map_err(|error| input.make_error(error))).collect()
        };
        let defaults = ThreadMargins::default();
        let options = Options {
            touch: arguments.touch,
            clearance: arguments.clearance,
            tolerance: arguments.tolerance.unwrap_or(0.0),
            chosen: find(&arguments.chosen)?,
            among_chosen: arguments.among_chosen,
            ignored: find(&arguments.ignore)?.as_chunks().0.to_vec(),
            skip_jointed: arguments.skip_jointed,
            threads: ThreadMargins {
                radial: arguments.thread_radial.unwrap_or(defaults.radial),
                axial: arguments.thread_axial.unwrap_or(defaults.axial),
                least: arguments.thread_least,
                default_minor: arguments.thread_default_minor.unwrap_or(defaults.default_minor),
                outside: arguments.thread_outside.unwrap_or(defaults.outside),
            },
        };
        Ok(Self { input, checker: Checker::new(options)?, threads })
    }

    /// Checks `assembly`, and prints the pairs with the `outcome` of the preceding solve.
    pub fn check_at_rest(
        mut self,
        assembly: &Assembly,
        outcome: OutcomeReport,
        printer: &mut Printer,
        output: &mut Output,
    ) -> Result<()> {
        let checked = printer
            .time_call(|| self.threads.run_with_control(|control| self.checker.check(assembly, control).map(drop)));
        checked.map_err(|error| self.input.make_error(error))?;
        output.record_frame(assembly, 1.0, || list_overlaps(self.checker.pairs()))?;
        printer.print(&ClashReport::new(assembly, outcome, &self.checker))
    }

    /// Prints each frame and then the contacts, and leaves the assembly at the last frame.
    pub fn check_motion(
        mut self,
        assembly: &mut Assembly,
        motion: &Motion,
        printer: &mut Printer,
        output: &mut Output,
    ) -> Result<()> {
        let to_frame_value = |parameter: f64| {
            let before = motion.values[parameter as usize];
            let after = motion.values[parameter.ceil() as usize];
            before + parameter.fract() * (after - before)
        };
        let scale = Scale::for_quantity(motion.targets.first().is_some_and(|&target| assembly.is_angle(target)));
        let to_swept_value = |parameter: f64| scale.to_internal(to_frame_value(parameter));
        let mut resumed_at = Instant::now();
        let mut print_result = Ok(());
        let mut final_assembly = None;
        let step_count = motion.values.len() - 1;
        let sweep = self.threads.run_with_control(|control| {
            self.checker.follow(assembly, &motion.targets, &motion.waypoints, control, |frame| {
                printer.add_library_time(resumed_at.elapsed());
                let first_target = motion.targets.first().copied();
                let report = FrameReport::new(frame.assembly, frame.outcome, first_target, to_frame_value(frame.value));
                let report = ClashFrameReport::new(assembly, report, frame.pairs, frame.closest, to_frame_value);
                if print_result.is_ok() {
                    let seconds = ANIMATION_SECONDS / step_count.max(1) as f64;
                    let value = to_swept_value(frame.value);
                    let clearance = frame.closest.map(|closest| closest.distance);
                    print_result =
                        printer
                            .print(&report)
                            .and(output.record_frame(frame.assembly, seconds, || list_overlaps(frame.pairs)))
                            .and(output.update_sweep_log(|log| {
                                log.add_frame(frame.assembly, value, frame.outcome.ok, clearance)
                            }));
                }
                final_assembly = (frame.value as usize == step_count).then(|| frame.assembly.clone());
                resumed_at = Instant::now();
            })
        });
        let sweep = print_result.and(sweep.map_err(|error| self.input.make_error(error)))?;
        printer.print(&ContactsReport::new(assembly, &self.checker, &sweep, to_frame_value))?;
        for contact in &sweep.contacts {
            output.update_sweep_log(|log| {
                log.add_contact([contact.a, contact.b], to_swept_value(contact.from), to_swept_value(contact.to))
            })?;
        }
        if let Some(final_assembly) = final_assembly {
            *assembly = final_assembly;
        }
        Ok(())
    }

    /// Applies `step` to `assembly`, stopping where a new clash would begin.
    pub fn step_until_contact(
        &mut self,
        step: &AssemblyStep,
        assembly: &mut Assembly,
        printer: &mut Printer,
    ) -> Result<OutcomeReport> {
        let apply_step = |control: &Control| -> Result<_, InterferenceError> {
            Ok(match *step {
                AssemblyStep::Set(ref targets) => {
                    (self.checker.set_until_contact(assembly, targets, control)?, targets.first())
                }
                AssemblyStep::Drag { instance, point, to } => (
                    self.checker.drag_until_contact(assembly, &[Goal::point(instance, point, to)], &[], control)?,
                    None,
                ),
            })
        };
        let (result, first) = printer
            .time_call(|| self.threads.run_with_control(apply_step))
            .map_err(|error| self.input.make_error(error))?;
        let outcome = OutcomeReport::new(assembly, result.outcome, first.map(|&(target, _)| target));
        Ok(outcome.with_contact(assembly, result.contact))
    }
}

/// Returns the overlaps that an export shows in red.
fn list_overlaps(pairs: &[Pair]) -> Vec<Overlap> {
    let clashes = pairs.iter().filter(|pair| pair.kind.is_clash());
    clashes.filter_map(|pair| Some(Overlap { instances: [pair.a, pair.b], mesh: pair.overlap_mesh()? })).collect()
}
