//! `mateline ik`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use mateline::base::Control;
use mateline::exchange::read_targets;
use mateline::exchange::report::{IkReport, LineSampleReport, get_coordinate_name};
use mateline::kinematics::{self, IkOptions, Robot, RobotState, Target, Tip};

use crate::arguments::{Input, parse_finite};
use crate::frame::FrameSpec;
use crate::model::{find_coordinate_index, open_robot};
use crate::output::OutputArguments;
use crate::printer::{Printer, print_diagnostic};

#[derive(clap::Args)]
pub struct Ik {
    #[command(flatten)]
    input: Input,
    /// An end effector: an instance, or a frame on it such as hand@0,0,120 or hand@X,Y,Z,W,X,Y,Z; may be repeated
    #[arg(long, value_name = "INSTANCE", required = true)]
    tip: Vec<FrameSpec>,
    /// A pose on each line, or a list with one per end effector; a pose without a rotation is a position target
    #[arg(long, value_name = "FILE.jsonl")]
    targets: PathBuf,
    /// Use the previous solution as the initial guess, instead of the document's configuration
    #[arg(long)]
    track: bool,
    /// Make a Cartesian linear move of this many steps to each target, and print every sample
    #[arg(long, value_name = "N", conflicts_with_all = ["track", "solutions"])]
    line: Option<usize>,
    /// Also list up to this many distinct solutions, the nearest first
    #[arg(long, value_name = "N")]
    solutions: Option<usize>,
    #[command(flatten)]
    out: OutputArguments,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
struct Search {
    /// Lock a joint coordinate
    #[arg(long, value_name = "NAME")]
    lock: Vec<String>,
    /// The weights of the position error and the rotation error; once per end effector
    #[arg(long, value_name = "W[,W]", value_parser = parse_weights)]
    weight: Vec<[f64; 2]>,
    /// The maximum pose error, in the document's unit and in radians
    #[arg(long, value_parser = parse_finite, default_value_t = IkOptions::default().position_tolerance)]
    tolerance: f64,
    /// The maximum number of iterations from one initial guess
    #[arg(long, value_name = "N", default_value_t = IkOptions::default().iterations)]
    iterations: usize,
    /// The damping factor; larger values give shorter steps
    #[arg(long, value_parser = parse_finite, default_value_t = IkOptions::default().damping)]
    damping: f64,
    /// The maximum number of random restarts; with 0 the joints never jump
    #[arg(long, value_name = "N", default_value_t = IkOptions::default().restarts)]
    restarts: usize,
}

fn parse_weights(text: &str) -> Result<[f64; 2], String> {
    let (position, rotation) = text.split_once(',').unwrap_or((text, text));
    Ok([parse_finite(position)?, parse_finite(rotation)?])
}

impl Ik {
    pub fn run(&self, printer: &mut Printer) -> Result<()> {
        let mut output = self.out.open()?;
        let targets = read_targets(&self.targets, self.tip.len())?;
        let Some(robot) = open_robot(&self.input, printer)? else { return Ok(()) };
        let mut ik = self.build_solver(&robot).map_err(|error| self.input.make_error(error))?;
        let mut values = robot.values().to_vec();
        let seconds = 1.0 / self.line.unwrap_or(1) as f64;
        for (index, targets) in targets.chunks(self.tip.len()).enumerate() {
            let states = match self.line {
                // Each move starts where the previous one ended, so only the first includes its start.
                Some(step_count) => {
                    move_linearly(&mut ik, targets, &mut values, step_count, usize::from(index > 0), printer)
                }
                None => self.solve_targets(&mut ik, targets, &mut values, printer).map(|state| vec![state]),
            };
            for state in states.map_err(|error| self.input.make_error(error))? {
                output.record_robot_state(&robot, &state, seconds)?;
            }
        }
        let is_driven = |&index: &usize| {
            let coordinate = robot.value_ids()[index];
            robot.assembly().joints()[coordinate.joint].driven[coordinate.value]
        };
        let driven: Vec<_> =
            (0..values.len()).filter(is_driven).map(|index| get_coordinate_name(&robot, index)).collect();
        if !printer.is_success() && !driven.is_empty() {
            print_diagnostic(format_args!(
                "these coordinates are driven, so the search locked them: {}",
                driven.join(", ")
            ));
        }
        output.write_robot(|| ik.assembly(&Control::default()))
    }

    fn build_solver(&self, robot: &Robot) -> Result<kinematics::Ik> {
        let Search { ref lock, ref weight, tolerance, iterations, damping, restarts } = self.search;
        ensure!(weight.is_empty() || weight.len() == self.tip.len(), "give --weight once for each --tip");
        let tip = |(index, tip): (usize, &FrameSpec)| {
            let (instance, offset) = tip.resolve(robot.assembly())?;
            let [position_weight, rotation_weight] = *weight.get(index).unwrap_or(&[1.0; 2]);
            Ok(Tip { instance, offset, position_weight, rotation_weight })
        };
        let locked = lock.iter().map(|name| find_coordinate_index(robot, name)).collect::<Result<_>>()?;
        let options = IkOptions {
            iterations,
            position_tolerance: tolerance,
            rotation_tolerance: tolerance,
            damping,
            restarts,
            seed: 0,
            locked,
        };
        Ok(kinematics::Ik::new(robot, &self.tip.iter().enumerate().map(tip).collect::<Result<Vec<_>>>()?, &options)?)
    }

    fn solve_targets(
        &self,
        ik: &mut kinematics::Ik,
        targets: &[Target],
        values: &mut [f64],
        printer: &mut Printer,
    ) -> Result<RobotState> {
        let control = &Control::default();
        if !self.track {
            values.copy_from_slice(ik.robot().values());
        }
        let solutions = self
            .solutions
            .map(|max_count| printer.time_call(|| ik.solutions(targets, values, max_count, control)))
            .transpose()?;
        let outcome = printer.time_call(|| ik.solve(targets, values, control))?;
        let state = ik.posture()?;
        printer.print(&IkReport::new(ik.robot(), &outcome, &state, solutions.as_deref()))?;
        Ok(state)
    }
}

/// Prints and returns the samples of one Cartesian linear move, from the one at `first_index`.
fn move_linearly(
    ik: &mut kinematics::Ik,
    targets: &[Target],
    values: &mut [f64],
    step_count: usize,
    first_index: usize,
    printer: &mut Printer,
) -> Result<Vec<RobotState>> {
    let mut line = printer.time_call(|| ik.tip_line(values, targets, step_count, &Control::default()))?;
    for (state, &passage) in line.states.iter().zip(&line.segment_statuses).skip(first_index) {
        printer.print(&LineSampleReport::new(ik.robot(), state, passage, line.reached))?;
        values.copy_from_slice(&state.values);
    }
    Ok(line.states.split_off(first_index))
}
