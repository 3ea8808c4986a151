//! The pose and unit representations that all kinds of document share.

use mateline_base::ValueError;
use mateline_geom::{Pose, Unit, pose};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A rotation followed by a translation. An absent key is the identity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Pose")]
pub struct JsonPose {
    /// x, y, z.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<[f64; 3]>,
    /// The quaternion w, x, y, z. It is normalised, and must not be zero.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[f64; 4]>,
}

impl JsonPose {
    const ORIGIN: [f64; 3] = [0.0; 3];
    const IDENTITY_ROTATION: [f64; 4] = [1.0, 0.0, 0.0, 0.0];

    /// Validates and returns the pose.
    pub fn to_pose(&self) -> Result<Pose, ValueError> {
        pose::from_parts(self.position.unwrap_or(Self::ORIGIN), self.rotation.unwrap_or(Self::IDENTITY_ROTATION))
    }

    /// Returns `pose` with both keys, for reports.
    pub fn from_pose(pose: &Pose) -> Self {
        let (position, rotation) = pose::to_parts(pose);
        Self { position: Some(position), rotation: Some(rotation) }
    }

    /// Returns `pose` without a key that is bitwise the identity, for documents.
    pub fn from_pose_compact(pose: &Pose) -> Self {
        fn omit_identity<const N: usize>(components: [f64; N], identity: [f64; N]) -> Option<[f64; N]> {
            (components.map(f64::to_bits) != identity.map(f64::to_bits)).then_some(components)
        }
        let (position, rotation) = pose::to_parts(pose);
        Self {
            position: omit_identity(position, Self::ORIGIN),
            rotation: omit_identity(rotation, Self::IDENTITY_ROTATION),
        }
    }
}

/// The unit of every length in the document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String", into = "&str")]
#[schemars(rename = "Unit", extend("enum" = Vec::from_iter(Unit::ALL.iter().map(|unit| unit.symbol()))))]
pub struct JsonUnit(pub Unit);

impl TryFrom<String> for JsonUnit {
    type Error = ValueError;

    fn try_from(symbol: String) -> Result<Self, ValueError> {
        symbol.parse().map(Self)
    }
}

impl From<JsonUnit> for &str {
    fn from(unit: JsonUnit) -> Self {
        unit.0.symbol()
    }
}
