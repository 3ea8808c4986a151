//! Readers of JSON Lines files: inverse kinematics targets, and the waypoints of a motion.

use std::fmt;
use std::path::Path;

use mateline_assembly::Assembly;
use mateline_base::limits;
use mateline_geom::Point;
use mateline_io::disk;
use mateline_io::text::{ParseError, count_line_breaks};
use mateline_kinematics::Target;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{DeserializeOwned, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::document::json_path::DocumentError;
use crate::document::number::Scale;
use crate::document::serde_helpers::UniqueKeyMap;
use crate::document::values::JsonPose;
use crate::error::ExchangeError;
use crate::json;

/// Calls `visit` on each JSON value in `file`. Values may span lines. `plural` names them in error messages.
fn visit_values<T: DeserializeOwned>(
    file: &Path,
    plural: &'static str,
    mut visit: impl FnMut(T) -> Result<(), DocumentError>,
) -> Result<(), ExchangeError> {
    let bytes = disk::read_file(file)?;
    let text = json::decode(&bytes, file)?;
    let mut values = serde_json::Deserializer::from_str(&text).into_iter();
    for count in 1.. {
        let rest = &text[values.byte_offset()..];
        let value = match values.next() {
            Some(Ok(value)) => value,
            Some(Err(error)) => {
                let location = format!(":{}:{}", error.line(), error.column().max(1));
                return Err(ExchangeError::Content {
                    file: file.into(),
                    location,
                    cause: json::describe_error(&error, &text),
                });
            }
            None if count == 1 => return Err(ExchangeError::in_file(file, format_args!("there are no {plural}"))),
            None => break,
        };
        if let Err(error) = limits::check_count(plural, count, limits::MAX_STEPS)
            .map_err(DocumentError::new)
            .and_then(|()| visit(value))
        {
            let line = 1 + count_line_breaks(&text[..text.len() - rest.trim_start().len()]);
            return Err(ExchangeError::at_line(file, ParseError::new(line, error.cause)));
        }
    }
    Ok(())
}

/// Reads the targets in `file`, concatenated, with `end_effector_count` for each line.
///
/// Each line that is not blank is a pose, or a list with a pose for each end effector. A pose without a
/// `rotation` is a position target.
pub fn read_targets(file: &Path, end_effector_count: usize) -> Result<Vec<Target>, ExchangeError> {
    let mut targets = Vec::new();
    visit_values(file, "targets", |PoseList(poses)| {
        if poses.len() != end_effector_count {
            let found = poses.len();
            return Err(DocumentError::new(format_args!(
                "expected {end_effector_count} poses, one for each end effector, found {found}"
            )));
        }
        for json_pose in poses {
            let pose = json_pose.to_pose()?;
            targets.push(if json_pose.rotation.is_some() {
                pose.into()
            } else {
                Point::from(pose.translation.vector).into()
            });
        }
        Ok(())
    })?;
    Ok(targets)
}

/// One pose, or a list of poses. Unlike `serde_with::OneOrMany`, it keeps the position of an error inside a pose.
struct PoseList(Vec<JsonPose>);

impl<'de> Deserialize<'de> for PoseList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for PoseList {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a pose, or a list of poses")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(list)).map(Self)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        JsonPose::deserialize(MapAccessDeserializer::new(map)).map(|pose| Self(vec![pose]))
    }
}

/// Returns the drive targets, and their values at each waypoint in turn, in radians and clamped to the limits.
///
/// Each line is `{"values": {NAME: VALUE, …}}`. All lines have the same names.
pub fn read_waypoints(
    file: &Path,
    assembly: &Assembly,
) -> Result<(Vec<mateline_assembly::Target>, Vec<f64>), ExchangeError> {
    #[derive(Deserialize)]
    struct Line {
        values: UniqueKeyMap<String, f64>,
    }
    let mut names = Vec::new();
    let mut targets = Vec::new();
    let mut waypoints = Vec::new();
    visit_values(file, "waypoints", |Line { values: UniqueKeyMap(values) }| {
        if names.is_empty() {
            names.extend(values.keys().cloned());
            targets = names.iter().map(|name| assembly.find_target(name)).collect::<Result<_, _>>()?;
        }
        match values.len() {
            0 => return Err(DocumentError::new("there are no values")),
            count if count > names.len() => {
                return Err(DocumentError::new("there are more values than on the first line"));
            }
            _ => {}
        }
        for (name, &target) in names.iter().zip(&targets) {
            let number = values.get(name).ok_or_else(|| DocumentError::new(format_args!("{name:?} has no number")))?;
            waypoints
                .push(assembly.clamp(target, Scale::for_quantity(assembly.is_angle(target)).to_internal(*number))?);
        }
        Ok(())
    })?;
    Ok((targets, waypoints))
}
