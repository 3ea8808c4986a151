//! The argument that names a frame on an instance.

use std::str::FromStr;

use anyhow::Result;
use mateline::assembly::{Assembly, InstanceId};
use mateline::geom::{Pose, pose};

use crate::arguments::parse_finite;

/// A frame on an instance: `INSTANCE`, `INSTANCE@X,Y,Z`, or `INSTANCE@X,Y,Z,W,X,Y,Z` with a quaternion.
#[derive(Clone)]
pub struct FrameSpec(String);

impl FromStr for FrameSpec {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(text.into()))
    }
}

impl FrameSpec {
    /// Returns the instance, and the frame in its coordinates. The whole text is tried as an id first, because ids may
    /// contain `@`.
    pub fn resolve(&self, assembly: &Assembly) -> Result<(InstanceId, Pose)> {
        let exact_match = assembly.find_instance(&self.0);
        let Some((name, numbers)) = self.0.rsplit_once('@').filter(|_| exact_match.is_err()) else {
            return Ok((exact_match?, Pose::identity()));
        };
        let frame = match numbers
            .split(',')
            .map(parse_finite)
            .collect::<Result<Vec<_>, _>>()
            .map_err(anyhow::Error::msg)?[..]
        {
            [x, y, z] => pose::from_parts([x, y, z], [1.0, 0.0, 0.0, 0.0])?,
            [x, y, z, w, i, j, k] => pose::from_parts([x, y, z], [w, i, j, k])?,
            _ => anyhow::bail!("the @ in {:?} must be followed by X,Y,Z and an optional quaternion W,X,Y,Z", self.0),
        };
        Ok((assembly.find_instance(name)?, frame))
    }
}
