//! The reports of interference checks, at rest and along a motion.

use mateline_assembly::{Assembly, InstanceId};
use mateline_geom::{Point, Unit};
use mateline_interference::{self as interference, Checker, ClosestApproach, Pair, PairKind, SweepReport};
use mateline_mesh::RepairReport;
use serde::{Serialize, Serializer};

use super::common::{NamedValues, Report};
use super::motion::{FrameReport, OutcomeReport};
use crate::document::assembly::item_name;

/// The ids of two instances.
#[derive(Clone, Debug, Serialize)]
pub struct InstancePair {
    /// The first instance.
    pub a: String,
    /// The second instance.
    pub b: String,
}

impl InstancePair {
    fn new(assembly: &Assembly, a: InstanceId, b: InstanceId) -> Self {
        Self { a: item_name(assembly, a).into(), b: item_name(assembly, b).into() }
    }
}

/// The location of a pair's interference, in world coordinates.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum PairLocation {
    /// The closest points.
    Points([[f64; 3]; 2]),
    /// The minimum and maximum corners of the overlap's bounding box.
    Box([[f64; 3]; 2]),
}

/// A pair of instances that overlap, touch or violate the clearance.
#[derive(Clone, Debug, Serialize)]
pub struct PairReport {
    /// The two instances.
    #[serde(flatten)]
    pub instances: InstancePair,
    /// The classification.
    #[serde(serialize_with = "serialize_kind")]
    pub kind: PairKind,
    /// The overlap's volume, if it is known.
    pub volume: Option<f64>,
    /// The minimum distance.
    pub distance: f64,
    /// The overlap's depth, if it is known.
    pub depth: Option<f64>,
    /// The location.
    #[serde(flatten)]
    pub location: PairLocation,
}

fn serialize_kind<S: Serializer>(kind: &PairKind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.name())
}

fn report_pairs(assembly: &Assembly, pairs: &[Pair]) -> Vec<PairReport> {
    let report_pair = |pair: &Pair| PairReport {
        instances: InstancePair::new(assembly, pair.a, pair.b),
        kind: pair.kind,
        volume: pair.volume,
        distance: pair.distance,
        depth: pair.depth,
        location: match pair.location {
            interference::PairLocation::ClosestPoints(points) => PairLocation::Points(points.map(Into::into)),
            interference::PairLocation::Box(bounds) => PairLocation::Box([bounds.min.into(), bounds.max.into()]),
        },
    };
    pairs.iter().map(report_pair).collect()
}

fn is_clash_free(pairs: &[PairReport]) -> bool {
    !pairs.iter().any(|pair| pair.kind.is_clash())
}

/// The coverage of a check.
#[derive(Clone, Debug, Serialize)]
pub struct CheckedPartsReport {
    /// The number of instances that have a collision shape.
    pub checked: usize,
    /// The instances that have only visual shapes, or only an exact shape.
    pub unchecked: Vec<String>,
    /// The mesh repairs of each part that needed any.
    #[serde(serialize_with = "serialize_repairs")]
    pub repairs: NamedValues<RepairReport>,
}

fn serialize_repairs<S: Serializer>(repairs: &NamedValues<RepairReport>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(repairs.iter().map(|(part, report)| (part, NamedValues::from_iter(report.counts()))))
}

impl CheckedPartsReport {
    fn new(assembly: &Assembly, checker: &Checker) -> Self {
        let repairs = assembly.parts().iter().filter_map(|(id, _)| {
            let report = checker.repairs(id).filter(|report| !report.is_clean())?;
            Some((item_name(assembly, id).into(), report))
        });
        let mut checked = 0;
        let mut unchecked = Vec::new();
        for (instance, part, _) in assembly.leaves() {
            let part = &assembly.parts()[part];
            if part.shapes.iter().any(|shape| shape.role.is_collision()) {
                checked += 1;
            } else if !part.shapes.is_empty() || part.exact.is_some() {
                unchecked.push(item_name(assembly, instance).into());
            }
        }
        Self { checked, unchecked, repairs: repairs.collect() }
    }
}

/// The result of a static interference check.
#[derive(Clone, Debug, Serialize)]
pub struct ClashReport {
    /// How the solve before the check ended.
    #[serde(flatten)]
    pub outcome: OutcomeReport,
    /// The interfering pairs.
    pub pairs: Vec<PairReport>,
    /// The coverage.
    #[serde(flatten)]
    pub parts: CheckedPartsReport,
    /// The length unit, which is not serialised.
    #[serde(skip)]
    pub unit: Unit,
}

impl ClashReport {
    /// Reports the last check of `assembly` by `checker`.
    pub fn new(assembly: &Assembly, outcome: OutcomeReport, checker: &Checker) -> Self {
        let parts = CheckedPartsReport::new(assembly, checker);
        Self { outcome, pairs: report_pairs(assembly, checker.pairs()), parts, unit: assembly.unit() }
    }
}

impl Report for ClashReport {
    fn is_success(&self) -> bool {
        self.outcome.ok && is_clash_free(&self.pairs)
    }
}

/// The minimum distance between any two instances.
#[derive(Clone, Debug, Serialize)]
pub struct ClosestPointsReport {
    /// The two instances.
    #[serde(flatten)]
    pub instances: InstancePair,
    /// The distance.
    pub distance: f64,
    /// The frame value at which it occurs.
    pub value: f64,
    /// The closest points.
    pub points: [[f64; 3]; 2],
}

impl ClosestPointsReport {
    fn new(assembly: &Assembly, closest: ClosestApproach, to_frame_value: impl Fn(f64) -> f64) -> Self {
        let ClosestApproach { a, b, distance, value, points } = closest;
        let instances = InstancePair::new(assembly, a, b);
        Self { instances, distance, value: to_frame_value(value), points: points.map(Point::into) }
    }
}

/// One frame of a motion check.
#[derive(Clone, Debug, Serialize)]
pub struct ClashFrameReport {
    /// The frame.
    #[serde(flatten)]
    pub frame: FrameReport,
    /// The interfering pairs.
    pub pairs: Vec<PairReport>,
    /// The minimum distance in this frame.
    pub closest: Option<ClosestPointsReport>,
    /// The length unit, which is not serialised.
    #[serde(skip)]
    pub unit: Unit,
}

impl ClashFrameReport {
    /// Adds `pairs` and `closest` to `frame`. `to_frame_value` maps the motion's parameter to the reported value.
    pub fn new(
        assembly: &Assembly,
        frame: FrameReport,
        pairs: &[Pair],
        closest: Option<ClosestApproach>,
        to_frame_value: impl Fn(f64) -> f64,
    ) -> Self {
        let closest = closest.map(|closest| ClosestPointsReport::new(assembly, closest, to_frame_value));
        Self { frame, pairs: report_pairs(assembly, pairs), closest, unit: assembly.unit() }
    }
}

impl Report for ClashFrameReport {
    fn is_success(&self) -> bool {
        self.frame.is_success() && is_clash_free(&self.pairs)
    }
}

/// An interval of a motion in which two instances clash.
#[derive(Clone, Debug, Serialize)]
pub struct ContactReport {
    /// The two instances.
    #[serde(flatten)]
    pub instances: InstancePair,
    /// The frame value at the start.
    pub from: f64,
    /// The frame value at the end.
    pub to: f64,
    /// Whether the clash is certain. If not, the interval could not be proven clear.
    pub proven: bool,
}

/// The summary of a continuous collision check.
#[derive(Clone, Debug, Serialize)]
pub struct ContactsReport {
    /// The intervals with a clash.
    pub contacts: Vec<ContactReport>,
    /// The minimum distance over the whole motion.
    pub closest: Option<ClosestPointsReport>,
    /// The accuracy of the check, as a length.
    pub accuracy: f64,
    /// The coverage.
    #[serde(flatten)]
    pub parts: CheckedPartsReport,
    /// The length unit, which is not serialised.
    #[serde(skip)]
    pub unit: Unit,
    /// Whether every frame was reached. It is not serialised.
    #[serde(skip)]
    pub is_complete: bool,
}

impl ContactsReport {
    /// Reports the `sweep` that `checker` checked. `to_frame_value` maps the motion's parameter to the reported value.
    pub fn new(
        assembly: &Assembly,
        checker: &Checker,
        sweep: &SweepReport,
        to_frame_value: impl Fn(f64) -> f64,
    ) -> Self {
        let contacts = sweep.contacts.iter().map(|contact| ContactReport {
            instances: InstancePair::new(assembly, contact.a, contact.b),
            from: to_frame_value(contact.from),
            to: to_frame_value(contact.to),
            proven: contact.proven,
        });
        Self {
            contacts: contacts.collect(),
            closest: sweep.closest.map(|closest| ClosestPointsReport::new(assembly, closest, &to_frame_value)),
            accuracy: sweep.accuracy,
            parts: CheckedPartsReport::new(assembly, checker),
            unit: assembly.unit(),
            is_complete: sweep.ok,
        }
    }
}

impl Report for ContactsReport {
    fn is_success(&self) -> bool {
        self.contacts.is_empty()
    }
}
