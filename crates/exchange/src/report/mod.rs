//! The JSON reports of solves, sweeps, kinematics and interference checks, shared by all front ends.
//!
//! Each report serialises to one JSON object. Items are named by their document ids, lengths are in the model's unit,
//! and angles are in degrees.

mod assembly;
mod common;
#[cfg(feature = "interference")]
mod interference;
mod motion;
mod robot;
mod sketch;

pub use assembly::{AssemblyReport, ClosureErrorReport, DofReport};
pub use common::{NamedValues, Report};
#[cfg(feature = "interference")]
pub use interference::{
    CheckedPartsReport, ClashFrameReport, ClashReport, ClosestPointsReport, ContactReport, ContactsReport,
    InstancePair, PairLocation, PairReport,
};
pub use motion::{ConfigurationReport, FrameReport, OutcomeReport, StopReason};
pub use robot::{
    FkReport, IkReport, LineSampleReport, RobotStateReport, UnreachableReport, get_coordinate_name,
    get_coordinate_scale,
};
pub use sketch::SketchReport;
