//! The options of an interference check, and the motion that it follows.

use mateline::assembly::Target;

use crate::arguments::parse_finite;

#[derive(clap::Args)]
#[group(id = "checks")]
#[command(next_help_heading = "Clashes")]
#[cfg_attr(not(feature = "interference"), allow(dead_code))]
pub struct ClashOptions {
    /// Also list the pairs that touch
    #[arg(long)]
    pub(super) touch: bool,
    /// Treat a distance below this as a clash
    #[arg(long, value_name = "D", value_parser = parse_finite, allow_hyphen_values = true)]
    pub(super) clearance: Option<f64>,
    /// Treat an overlap no deeper than this as a touch, to allow for rounded poses
    #[arg(long, value_name = "D", value_parser = parse_finite, allow_hyphen_values = true)]
    pub(super) tolerance: Option<f64>,
    /// Check only the pairs with this instance or sub-assembly; may be repeated
    #[arg(long, value_name = "INSTANCE")]
    pub(super) chosen: Vec<String>,
    /// Check the selected instances only against each other
    #[arg(long, requires = "chosen")]
    pub(super) among_chosen: bool,
    /// Skip this pair; may be repeated
    #[arg(long, num_args = 2, value_names = ["A", "B"])]
    pub(super) ignore: Vec<String>,
    /// Skip the pairs that share a joint
    #[arg(long)]
    pub(super) skip_jointed: bool,
    /// The radial margin of a thread zone, as a fraction of each radius [default: 0.03]
    #[arg(long, value_name = "FRACTION", value_parser = parse_finite)]
    pub(super) thread_radial: Option<f64>,
    /// The axial margin at each end of a thread zone, as a fraction of the major radius [default: 0.05]
    #[arg(long, value_name = "FRACTION", value_parser = parse_finite)]
    pub(super) thread_axial: Option<f64>,
    /// The minimum margin of a thread zone [default: 0.001 mm]
    #[arg(long, value_name = "D", value_parser = parse_finite)]
    pub(super) thread_least: Option<f64>,
    /// The minor radius of a thread that has none, as a fraction of the major radius [default: 0.8]
    #[arg(long, value_name = "FRACTION", value_parser = parse_finite)]
    pub(super) thread_default_minor: Option<f64>,
    /// The maximum fraction of an overlap outside a thread zone [default: 0.0001]
    #[arg(long, value_name = "FRACTION", value_parser = parse_finite)]
    pub(super) thread_outside: Option<f64>,
}

/// The frames of a sweep or a trajectory.
#[cfg_attr(not(feature = "interference"), allow(dead_code))]
pub struct Motion {
    pub targets: Vec<Target>,
    /// For each waypoint, one value per target, with angles in radians.
    pub waypoints: Vec<f64>,
    /// The value that each frame's report shows.
    pub values: Vec<f64>,
}
