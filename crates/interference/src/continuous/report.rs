//! The results of continuous checks.
//!
//! A *path parameter* is the swept coordinate in a sweep, and a fractional waypoint index on a trajectory.

use mateline_assembly::{Assembly, InstanceId, Outcome};
use mateline_geom::Point;

use crate::pair::Pair;

/// One frame of a sweep or a trajectory.
#[derive(Clone, Copy, Debug)]
pub struct SweepFrame<'a> {
    /// The outcome of the drive to this frame. If the drive stopped, `assembly` is at the last frame that was reached.
    pub outcome: Outcome,
    /// The path parameter: the swept coordinate, or the waypoint's index.
    pub value: f64,
    /// The assembly in this frame's configuration.
    pub assembly: &'a Assembly,
    /// The result of the discrete check of this frame.
    pub pairs: &'a [Pair],
    /// The minimum distance in this frame between instances that are in relative motion.
    pub closest: Option<ClosestApproach>,
}

/// An interval of a motion during which two instances clash.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactInterval {
    /// The instance that is first in the assembly's order.
    pub a: InstanceId,
    /// The other instance.
    pub b: InstanceId,
    /// The path parameter at which the clash begins, in the direction of the motion.
    pub from: f64,
    /// The path parameter at which the clash ends.
    pub to: f64,
    /// Whether the clash is certain. If not, some of the interval is included because it could not be proven clear.
    pub proven: bool,
}

/// The minimum distance between two instances that are in relative motion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClosestApproach {
    /// The instance that is first in the assembly's order.
    pub a: InstanceId,
    /// The other instance.
    pub b: InstanceId,
    /// The distance, which is 0 if the instances touch or overlap.
    pub distance: f64,
    /// The path parameter: the swept coordinate, or a fractional waypoint index.
    pub value: f64,
    /// The closest points on `a` and on `b`, in world coordinates.
    pub points: [Point; 2],
}

/// The result of a whole sweep or trajectory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SweepReport {
    /// Whether the outcome of every frame was `ok`. The path to a frame that was not reached is not checked.
    pub ok: bool,
    /// The contact intervals, sorted by instances and then in the direction of the motion.
    pub contacts: Vec<ContactInterval>,
    /// The minimum distance over the whole path between instances that are in relative motion.
    pub closest: Option<ClosestApproach>,
    /// An upper estimate of the distance between the interpolated path and the mechanism's true path.
    pub accuracy: f64,
}

/// The result of a drive or a drag that stops at a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactStopResult {
    /// The outcome of the motion. A stop at a contact is [`Stop::Vetoed`](mateline_assembly::Stop::Vetoed).
    pub outcome: Outcome,
    /// The instances whose contact stopped the motion, in the assembly's order.
    pub contact: Option<[InstanceId; 2]>,
}
