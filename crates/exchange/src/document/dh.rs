//! The document of a Denavit–Hartenberg table.

use std::path::Path;

use mateline_base::Control;
use mateline_geom::Pose;
use mateline_kinematics::KinematicsError;
use mateline_kinematics::dh::{Convention, Row, Table};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::assembly::AssemblyDocument;
use super::body::{DocumentBody, write_document};
use super::json_path::{DocumentError, PathContext};
use super::number::{Scale, to_shortest_degrees};
use super::values::{JsonPose, JsonUnit};

/// A serial arm. It is read as an assembly of the instances `base`, `link1`, … and the joints `joint1`, ….
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct DhBody {
    #[serde(default)]
    unit: JsonUnit,
    /// There is no default, because the wrong convention silently gives a different arm.
    convention: JsonConvention,
    /// The pose of the base in the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    base: Option<JsonPose>,
    /// The rows, from the base to the end effector.
    rows: Vec<JsonRow>,
    /// The instance `tool`, in the last link's frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    tool: Option<JsonPose>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "Convention")]
enum JsonConvention {
    /// A row is Rz(theta) Tz(d) Tx(a) Rx(alpha).
    Standard,
    /// A row is Rx(alpha) Tx(a) Rz(theta) Tz(d).
    Modified,
}

/// One joint and one link.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Row")]
struct JsonRow {
    /// The link offset, along z.
    d: f64,
    /// The joint angle, about z, in degrees.
    theta: f64,
    /// The link length, along x.
    a: f64,
    /// The link twist, about x, in degrees.
    alpha: f64,
    r#type: RowKind,
    /// The lower and upper limits of the joint coordinate.
    #[serde(skip_serializing_if = "Option::is_none")]
    limits: Option<[f64; 2]>,
}

#[derive(Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum RowKind {
    /// The joint coordinate is added to `theta`.
    #[default]
    Revolute,
    /// The joint coordinate is added to `d`.
    Slider,
}

impl DocumentBody for DhBody {
    const KIND: &str = "dh";

    type Model = AssemblyDocument;

    fn build(self, _directory: &Path, control: &Control) -> Result<AssemblyDocument, DocumentError> {
        let row = |JsonRow { d, theta, a, alpha, r#type, limits }| {
            let slides = r#type == RowKind::Slider;
            let limits = limits.map(|bounds| bounds.map(|bound| Scale::for_quantity(!slides).to_internal(bound)));
            Row { d, theta: theta.to_radians(), a, alpha: alpha.to_radians(), slides, limits }
        };
        let table = Table {
            unit: self.unit.0,
            convention: match self.convention {
                JsonConvention::Standard => Convention::Standard,
                JsonConvention::Modified => Convention::Modified,
            },
            base: self.base.unwrap_or_default().to_pose().at("base")?,
            rows: self.rows.into_iter().map(row).collect(),
            tool: self.tool.map(|tool| tool.to_pose()).transpose().at("tool")?,
        };
        match table.to_assembly(control) {
            Err(KinematicsError::Row { index, cause }) => Err(DocumentError::new(cause).at_item("rows", index)),
            assembly => Ok(assembly?.into()),
        }
    }
}

/// Serialises `table` as a document.
pub fn dh_to_json(table: &Table) -> String {
    let row = |&Row { d, theta, a, alpha, slides, limits }| JsonRow {
        d,
        theta: to_shortest_degrees(theta),
        a,
        alpha: to_shortest_degrees(alpha),
        r#type: if slides { RowKind::Slider } else { RowKind::Revolute },
        limits: limits.map(|bounds| bounds.map(|bound| Scale::for_quantity(!slides).to_document(bound))),
    };
    write_document(&DhBody {
        unit: JsonUnit(table.unit),
        convention: match table.convention {
            Convention::Standard => JsonConvention::Standard,
            Convention::Modified => JsonConvention::Modified,
        },
        base: (table.base != Pose::identity()).then(|| JsonPose::from_pose_compact(&table.base)),
        rows: table.rows.iter().map(row).collect(),
        tool: table.tool.as_ref().map(JsonPose::from_pose_compact),
    })
}
