//! The reports of an assembly's motion: how it ended, and the configuration that it reached.

use mateline_assembly::{Assembly, InstanceId, JointValue, Outcome, Stop, Target};
use serde::Serialize;
use serde_with::skip_serializing_none;

use super::common::{NamedValues, Report, list_item_names};
use crate::document::assembly::{item_name, target_name};
use crate::document::number::Scale;
use crate::document::values::JsonPose;

/// The reason that a motion stopped before its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum StopReason {
    /// A singular configuration that the drive cannot pass.
    #[strum(to_string = "dead point")]
    DeadPoint,
    /// A joint's limit, or the end of a mate's range.
    Limit,
    /// Conflicting constraints.
    Conflict,
    /// The start of a new clash.
    Contact,
}

/// How a solve or a motion ended.
#[skip_serializing_none]
#[derive(Clone, Debug, Serialize)]
pub struct OutcomeReport {
    /// Whether all constraints are satisfied and all targets were reached.
    pub ok: bool,
    /// The value that the first drive target reached.
    pub reached: Option<f64>,
    /// The termination reason of an incomplete motion.
    pub stop: Option<StopReason>,
    /// The joint coordinate or the mate that is at its limit.
    pub limit: Option<String>,
    /// The two instances in contact.
    pub contact: Option<Vec<String>>,
}

impl OutcomeReport {
    /// Reports `outcome`, whose reached value is that of `first_target`.
    pub fn new(assembly: &Assembly, outcome: Outcome, first_target: Option<Target>) -> Self {
        let (stop, limit) = match outcome.stop {
            None => (None, None),
            Some(Stop::DeadPoint) => (Some(StopReason::DeadPoint), None),
            Some(Stop::Limit(coordinate)) => (Some(StopReason::Limit), Some(Target::Value(coordinate))),
            Some(Stop::Range(mate)) => (Some(StopReason::Limit), Some(Target::Mate(mate))),
            Some(Stop::Conflict) => (Some(StopReason::Conflict), None),
            Some(Stop::Vetoed) => (Some(StopReason::Contact), None),
        };
        let to_document = |(value, target)| Scale::for_quantity(assembly.is_angle(target)).to_document(value);
        let reached = outcome.reached.zip(first_target).map(to_document);
        Self { ok: outcome.ok, reached, stop, limit: limit.map(|target| target_name(assembly, target)), contact: None }
    }

    /// Adds the two instances, if any, whose `contact` stopped the motion.
    pub fn with_contact(self, assembly: &Assembly, contact: Option<[InstanceId; 2]>) -> Self {
        Self { contact: contact.map(|pair| list_item_names(assembly, &pair)), ..self }
    }
}

/// The configuration of an assembly.
#[derive(Clone, Debug, Serialize)]
pub struct ConfigurationReport {
    /// The world pose of each instance.
    pub poses: NamedValues<JsonPose>,
    /// The joint coordinates.
    pub values: NamedValues<f64>,
}

impl ConfigurationReport {
    /// Reports the current configuration of `assembly`.
    pub fn new(assembly: &Assembly) -> Self {
        let name_pose = |(id, _): (InstanceId, _)| {
            (item_name(assembly, id).into(), JsonPose::from_pose(&assembly.poses()[id.index()]))
        };
        let name_value = |(coordinate, value): (JointValue, f64)| {
            let scale = Scale::for_quantity(coordinate.value.is_angle());
            (target_name(assembly, coordinate.into()), scale.to_document(value))
        };
        Self {
            poses: assembly.instances().iter().map(name_pose).collect(),
            values: assembly.free_values().map(name_value).collect(),
        }
    }
}

/// One frame of a sweep or a trajectory.
#[derive(Clone, Debug, Serialize)]
pub struct FrameReport {
    /// How the motion to this frame ended.
    #[serde(flatten)]
    pub outcome: OutcomeReport,
    /// The swept value, or the index of the waypoint.
    pub value: f64,
    /// The configuration that was reached.
    #[serde(flatten)]
    pub configuration: ConfigurationReport,
}

impl FrameReport {
    /// Reports the frame for `value`, after a motion of `assembly` that ended with `outcome`.
    pub fn new(assembly: &Assembly, outcome: Outcome, first_target: Option<Target>, value: f64) -> Self {
        let outcome = OutcomeReport::new(assembly, outcome, first_target);
        Self { outcome, value, configuration: ConfigurationReport::new(assembly) }
    }
}

impl Report for FrameReport {
    fn is_success(&self) -> bool {
        self.outcome.ok
    }
}
