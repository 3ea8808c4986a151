//! The targets of a drive: joint coordinates and the values of mates.

use mateline_base::ValueError;
use mateline_base::limits::{self, check_finite};

use crate::model::error::{AssemblyError, Cause, InItem, rule_error};
use crate::model::item::ItemId;
use crate::model::joint::JointValue;
use crate::model::mate::MateId;
use crate::model::state::State;
use crate::model::tables::{Model, get_item};
use crate::model::validate::normalize_mate;
use crate::model::value::Value;

/// A scalar that a drive can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// A free coordinate of a joint.
    Value(JointValue),
    /// The value of a distance or an angle mate.
    Mate(MateId),
}

impl From<JointValue> for Target {
    fn from(coordinate: JointValue) -> Self {
        Self::Value(coordinate)
    }
}

impl Target {
    /// Returns the target called `name`: a mate, a joint's first free coordinate, or `joint.value`.
    pub(crate) fn find(model: &Model, state: &State, name: &str) -> Result<Self, AssemblyError> {
        let mate = model.mates.find(name);
        let has_mate_value = mate.is_some_and(|mate| model.mates[mate].value().is_some());
        let target = match model.joints.find(name) {
            Some(joint) if !has_mate_value => {
                let Some(&value) = model.joints[joint].kind.free_values().first() else {
                    return Err(rule_error(model.get_label(joint), "the joint has no free value"));
                };
                Self::Value(JointValue { joint, value })
            }
            _ => {
                let find_coordinate = || {
                    let (joint, value) = name.rsplit_once('.')?;
                    Some(Self::Value(JointValue { joint: model.joints.find(joint)?, value: Value::from_name(value)? }))
                };
                mate.map(Self::Mate).or_else(find_coordinate).ok_or_else(|| Cause::UnknownTarget(name.into()))?
            }
        };
        target.get_value(model, state)?;
        Ok(target)
    }

    /// Returns the joint or the mate.
    pub(crate) fn item(self) -> ItemId {
        match self {
            Self::Value(coordinate) => coordinate.joint.into(),
            Self::Mate(id) => id.into(),
        }
    }

    /// Returns the current value, or an error if the target is invalid.
    pub(crate) fn get_value(self, model: &Model, state: &State) -> Result<f64, AssemblyError> {
        match self {
            Self::Value(coordinate) => model.check_free(coordinate).map(|()| state[coordinate]),
            Self::Mate(id) => get_item(&model.mates, id)?
                .value()
                .ok_or_else(|| rule_error(model.get_label(id), "the mate has no single value")),
        }
    }

    /// Writes `number` without validation.
    pub(crate) fn set_value(self, model: &mut Model, state: &mut State, number: f64) {
        match self {
            Self::Value(coordinate) => state[coordinate] = number,
            Self::Mate(id) => model.mates.get_mut(id).set_value(number),
        }
    }

    pub(crate) fn is_angle(self, model: &Model) -> bool {
        match self {
            Self::Value(coordinate) => coordinate.value.is_angle(),
            Self::Mate(id) => model.mates.get(id).is_some_and(|mate| mate.kind.has_angular_extent()),
        }
    }

    /// Returns `number` clamped to a joint's limits. For a mate, fails unless `number` is a valid value.
    pub(crate) fn clamp(self, model: &Model, state: &State, number: f64) -> Result<f64, AssemblyError> {
        self.get_value(model, state)?;
        let get_label = || model.get_label(self.item());
        match self {
            Self::Value(JointValue { joint, value }) => {
                check_finite(value.name(), number).in_item(get_label)?;
                Ok(model.joints[joint].clamp(value, number))
            }
            Self::Mate(id) => {
                let mut mate = model.mates[id].clone();
                mate.set_value(number);
                normalize_mate(model, &state.poses, &mut mate).in_item(get_label)?;
                Ok(number)
            }
        }
    }
}

/// Returns `step_count + 1` evenly spaced values, of which the first is exactly `start` and the last exactly `end`.
pub fn sample_interval(start: f64, end: f64, step_count: usize) -> Result<Vec<f64>, ValueError> {
    limits::check_count("steps", step_count, limits::MAX_STEPS)?;
    if step_count == 0 {
        return Err(ValueError::Zero { what: "number of steps" });
    }
    let mut values = limits::try_with_capacity("steps", step_count + 1)?;
    values.extend((0..step_count).map(|step| start + (end - start) * step as f64 / step_count as f64));
    values.push(end);
    Ok(values)
}
