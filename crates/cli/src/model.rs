//! Loads and solves the assembly or the robot that the arguments name.

use anyhow::{Result, bail};
use mateline::assembly::{Assembly, Target};
use mateline::base::Control;
use mateline::exchange::Document;
use mateline::exchange::document::{AssemblyDocument, Scale};
use mateline::exchange::report::{AssemblyReport, OutcomeReport};
use mateline::kinematics::Robot;

use crate::arguments::Input;
use crate::printer::Printer;

pub fn open_assembly(input: &Input) -> Result<AssemblyDocument> {
    match input.open()? {
        Document::Assembly(document) => Ok(document),
        Document::Sketch(_) => Err(input.make_error("this command takes an assembly or a robot")),
    }
}

/// Returns the drive targets of `--set`, with angles in radians.
pub fn resolve_drive_targets(input: &Input, assembly: &Assembly) -> Result<Vec<(Target, f64)>> {
    let resolve = |(name, value): &(String, f64)| {
        let target = assembly.find_target(name).map_err(|error| input.make_error(error))?;
        Ok((target, Scale::for_quantity(assembly.is_angle(target)).to_internal(*value)))
    };
    input.set.iter().map(resolve).collect()
}

/// Solves `assembly`, and drives it to the targets of `--set`.
pub fn solve_assembly(input: &Input, assembly: &mut Assembly, printer: &mut Printer) -> Result<OutcomeReport> {
    let targets = resolve_drive_targets(input, assembly)?;
    let outcome = printer.time_call(|| assembly.set(&targets, &Control::default()));
    let outcome = outcome.map_err(|error| input.make_error(error))?;
    Ok(OutcomeReport::new(assembly, outcome, targets.first().map(|&(target, _)| target)))
}

/// Diagnoses `assembly` after a motion of `drive_targets` that ended with `outcome`, and prints the report.
pub fn print_diagnosis(
    assembly: &mut Assembly,
    outcome: OutcomeReport,
    drive_targets: &[Target],
    printer: &mut Printer,
) -> Result<()> {
    let control = &Control::default();
    let diagnosis = printer.time_call(|| assembly.diagnose(control))?;
    printer.print(&AssemblyReport::new(assembly, outcome, &diagnosis, drive_targets, control)?)
}

/// Returns the robot in the configuration of `--set`. If that is not reached, prints the diagnosis and returns `None`.
pub fn open_robot(input: &Input, printer: &mut Printer) -> Result<Option<Robot>> {
    let mut assembly = open_assembly(input)?.assembly;
    let outcome = solve_assembly(input, &mut assembly, printer)?;
    if !outcome.ok {
        print_diagnosis(&mut assembly, outcome, &[], printer)?;
        return Ok(None);
    }
    let robot = printer.time_call(|| Robot::new(&assembly, &Control::default()));
    Ok(Some(robot.map_err(|error| input.make_error(error))?))
}

/// Returns the index in `robot` of the joint coordinate called `name`.
pub fn find_coordinate_index(robot: &Robot, name: &str) -> Result<usize> {
    match robot.assembly().find_target(name)? {
        Target::Value(id) => Ok(robot.index_of(id)?),
        Target::Mate(_) => bail!("{name:?} is a mate, but a joint coordinate is required"),
    }
}
