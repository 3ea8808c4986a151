//! `mateline fk`.

use anyhow::Result;
use mateline::base::Control;
use mateline::exchange::report::{FkReport, UnreachableReport, get_coordinate_scale};
use mateline::kinematics::{Chain, KinematicsError, Robot, RobotState};

use crate::arguments::{Input, parse_assignment};
use crate::frame::FrameSpec;
use crate::model::{find_coordinate_index, open_robot};
use crate::output::{ANIMATION_SECONDS, Output, OutputArguments};
use crate::printer::Printer;

#[derive(clap::Args)]
pub struct Fk {
    #[command(flatten)]
    input: Input,
    /// The end effector: an instance, or a frame on it such as hand@0,0,120, or hand@X,Y,Z,W,X,Y,Z
    #[arg(long, value_name = "INSTANCE")]
    tip: FrameSpec,
    /// Interpolate a joint coordinate linearly to this value; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_assignment, allow_hyphen_values = true, requires = "steps")]
    to: Vec<(String, f64)>,
    /// The number of interpolation steps
    #[arg(long, value_name = "N", requires = "to")]
    steps: Option<usize>,
    #[command(flatten)]
    out: OutputArguments,
}

impl Fk {
    pub fn run(&self, printer: &mut Printer) -> Result<()> {
        let mut output = self.out.open()?;
        let Some(robot) = open_robot(&self.input, printer)? else { return Ok(()) };
        let last = self.print_samples(&robot, printer, &mut output).map_err(|error| self.input.make_error(error))?;
        last.map_or(Ok(()), |last| output.write_robot(|| robot.assembly_at(&last.values, &Control::default())))
    }

    /// Prints each sample, and returns the last.
    fn print_samples(&self, robot: &Robot, printer: &mut Printer, output: &mut Output) -> Result<Option<RobotState>> {
        let (instance, offset) = self.tip.resolve(robot.assembly())?;
        let control = &Control::default();
        let resolve_end_value = |(name, number): &(String, f64)| {
            find_coordinate_index(robot, name)
                .map(|index| (index, get_coordinate_scale(robot, index).to_internal(*number)))
        };
        let chain = Chain::new(robot, instance, &offset)?;
        let to = self.to.iter().map(resolve_end_value).collect::<Result<Vec<_>>>()?;
        let states = printer.time_call(|| match self.steps {
            Some(steps) => robot.joint_line(robot.values(), &to, steps, control).map(|line| line.states),
            None => robot.compute_state(robot.values(), control).map(|state| vec![state]),
        });
        let mut states = match states {
            Err(KinematicsError::Unreachable) => return printer.print(&UnreachableReport::default()).map(|()| None),
            states => states?,
        };
        let mut columns = vec![[0.0; 6]; robot.values().len()];
        for state in &states {
            output.record_robot_state(robot, state, ANIMATION_SECONDS / self.steps.unwrap_or(1) as f64)?;
            let pose = printer.time_call(|| chain.jacobian(&state.values, &mut columns))?;
            printer.print(&FkReport::new(robot, &state.values, &pose, &columns))?;
        }
        Ok(states.pop())
    }
}
