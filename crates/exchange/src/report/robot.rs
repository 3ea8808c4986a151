//! The reports of forward and inverse kinematics.

use mateline_geom::Pose;
use mateline_kinematics::{IkOutcome, JacobianColumn, Robot, RobotState, SegmentStatus};
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::common::{NamedValues, Report};
use crate::document::assembly::{item_name, target_name};
use crate::document::number::Scale;
use crate::document::values::JsonPose;

/// Returns the document name of the joint coordinate of `robot` at `index`.
pub fn get_coordinate_name(robot: &Robot, index: usize) -> String {
    target_name(robot.assembly(), robot.value_ids()[index].into())
}

/// Returns the unit conversion of the joint coordinate of `robot` at `index`.
pub fn get_coordinate_scale(robot: &Robot, index: usize) -> Scale {
    Scale::for_quantity(robot.value_ids()[index].value.is_angle())
}

fn name_coordinates(robot: &Robot, coordinates: &[f64]) -> NamedValues<f64> {
    let name_coordinate = |(index, &value): (usize, &f64)| {
        (get_coordinate_name(robot, index), get_coordinate_scale(robot, index).to_document(value))
    };
    coordinates.iter().enumerate().map(name_coordinate).collect()
}

/// One sample of forward kinematics.
#[derive(Clone, Debug, Serialize)]
pub struct FkReport {
    ok: bool,
    /// The joint coordinates.
    pub values: NamedValues<f64>,
    /// The pose of the end effector.
    pub pose: JsonPose,
    /// The non-zero Jacobian columns, by joint coordinate: linear and then angular velocity.
    pub jacobian: NamedValues<JacobianColumn>,
}

impl FkReport {
    /// Reports the end effector's `pose` and its `jacobian`, which has one column for each of `coordinates`.
    pub fn new(robot: &Robot, coordinates: &[f64], pose: &Pose, jacobian: &[JacobianColumn]) -> Self {
        let name_column = |(index, &[x, y, z, about_x, about_y, about_z]): (usize, &JacobianColumn)| {
            let twist = [x, y, z, about_x.to_degrees(), about_y.to_degrees(), about_z.to_degrees()];
            let coordinate_unit = get_coordinate_scale(robot, index).to_internal(1.0);
            (get_coordinate_name(robot, index), twist.map(|rate| rate * coordinate_unit))
        };
        let jacobian =
            jacobian.iter().enumerate().filter(|(_, column)| **column != [0.0; 6]).map(name_column).collect();
        Self { ok: true, values: name_coordinates(robot, coordinates), pose: JsonPose::from_pose(pose), jacobian }
    }
}

/// The result of forward kinematics when a dead point or a limit blocks the path. It serialises as `{"ok": false}`.
#[derive(Clone, Debug, Default, Serialize)]
pub struct UnreachableReport {
    ok: bool,
}

/// The configuration of a robot.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct RobotStateReport {
    /// The joint coordinates.
    pub values: NamedValues<f64>,
    /// The instances' poses, only for a closed chain, where the coordinates may not determine them.
    pub poses: Option<NamedValues<JsonPose>>,
}

impl RobotStateReport {
    fn new(robot: &Robot, state: &RobotState) -> Self {
        let name_pose = |(&id, pose)| (item_name(robot.assembly(), id).into(), JsonPose::from_pose(pose));
        let poses = robot.is_closed().then(|| robot.instances().iter().zip(&state.poses).map(name_pose).collect());
        Self { values: name_coordinates(robot, &state.values), poses }
    }
}

/// The result of inverse kinematics for one set of targets.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct IkReport {
    /// Whether the targets were reached.
    pub ok: bool,
    /// The best configuration that was found.
    #[serde(flatten)]
    pub state: RobotStateReport,
    /// The remaining position error.
    pub position_error: f64,
    /// The remaining rotation error.
    pub rotation_error: f64,
    /// The joint coordinates of distinct solutions, if they were requested.
    pub solutions: Option<Vec<NamedValues<f64>>>,
}

impl IkReport {
    /// Reports a solve that ended with `outcome` at `state`.
    pub fn new(robot: &Robot, outcome: &IkOutcome, state: &RobotState, solutions: Option<&[Vec<f64>]>) -> Self {
        Self {
            ok: outcome.ok,
            state: RobotStateReport::new(robot, state),
            position_error: outcome.position_error,
            rotation_error: outcome.rotation_error.to_degrees(),
            solutions: solutions.map(|all| all.iter().map(|solution| name_coordinates(robot, solution)).collect()),
        }
    }
}

/// One sample of a Cartesian linear move.
#[derive(Clone, Debug, Serialize)]
pub struct LineSampleReport {
    /// Whether the joints move continuously to this sample.
    pub ok: bool,
    /// The segment status: `smooth`, `jump` or `out_of_reach`.
    pub passage: &'static str,
    /// The fraction of the whole move that the joints can follow continuously.
    pub reached: f64,
    /// The configuration.
    #[serde(flatten)]
    pub state: RobotStateReport,
}

impl LineSampleReport {
    /// Reports the sample `state`, which a segment of the given `status` leads to.
    pub fn new(robot: &Robot, state: &RobotState, status: SegmentStatus, reached_fraction: f64) -> Self {
        let passage = match status {
            SegmentStatus::Smooth => "smooth",
            SegmentStatus::Jump => "jump",
            SegmentStatus::OutOfReach => "out_of_reach",
        };
        let state = RobotStateReport::new(robot, state);
        Self { ok: status == SegmentStatus::Smooth, passage, reached: reached_fraction, state }
    }
}

macro_rules! impl_report_from_ok_field {
    ($($report:ty),*) => {$(
        impl Report for $report {
            fn is_success(&self) -> bool {
                self.ok
            }
        }
    )*};
}

impl_report_from_ok_field!(FkReport, UnreachableReport, IkReport, LineSampleReport);
