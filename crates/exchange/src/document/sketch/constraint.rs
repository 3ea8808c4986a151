//! A sketch's constraints and dimensions.

use std::num::NonZeroUsize;

use mateline_base::Control;
use mateline_sketch::{Constraint, ConstraintId, Dimension, Kind, Side, Sketch};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::names::{get_constraint_name, get_entity_name};
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::{Number, Scale};
use crate::document::serde_helpers::is_default;

/// A constraint. A dimension has one of `value`, `min` and `max`, `reference` or `linked`; angles are in degrees.
#[skip_serializing_none]
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Constraint")]
pub(super) struct JsonConstraint {
    id: String,
    #[schemars(extend("enum" = Kind::ALL.iter().map(|kind| kind.name()).collect::<Vec<_>>()))]
    r#type: String,
    /// The ids of the operands.
    on: Vec<String>,
    value: Option<Number>,
    min: Option<Number>,
    max: Option<Number>,
    /// Makes a reference (driven) dimension, which only measures.
    #[serde(default, skip_serializing_if = "is_default")]
    reference: bool,
    linked: Option<JsonLink>,
    /// The chirality, 1 or -1, which selects one of two mirror solutions. By default it is read from the geometry.
    side: Option<i64>,
    /// The group count of a pattern. By default each entity is a group.
    #[serde(default, skip_serializing_if = "is_default")]
    count: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    suppressed: bool,
    /// The values that the constraint captured when it was added. Mateline writes them if the geometry now gives
    /// others.
    held: Option<Vec<f64>>,
    /// User data, which Mateline only stores.
    #[serde(default, skip_serializing_if = "is_default")]
    tag: u64,
}

/// The value is `ratio` times the measure of the dimension `to`, plus `offset`.
#[skip_serializing_none]
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Link")]
struct JsonLink {
    to: String,
    #[serde(default = "get_default_ratio")]
    ratio: Number,
    offset: Option<Number>,
}

fn get_default_ratio() -> Number {
    Number::Plain(1.0)
}

pub(super) fn get_value_scale(kind: Kind) -> Scale {
    Scale::for_quantity(kind.is_angle())
}

/// Adds the constraints in their order, and then their links, which may refer to later constraints.
pub(super) fn add_constraints(
    constraints: &[JsonConstraint],
    sketch: &mut Sketch,
    control: &Control,
) -> Result<(), DocumentError> {
    for pass in [JsonConstraint::add_to_sketch, JsonConstraint::resolve_link] {
        for (index, constraint) in constraints.iter().enumerate() {
            control.check_cancelled()?;
            pass(constraint, sketch)
                .map_err(|error| error.for_item("constraint", &constraint.id))
                .at_item("constraints", index)?;
        }
    }
    Ok(())
}

impl JsonConstraint {
    fn add_to_sketch(&self, sketch: &mut Sketch) -> Result<(), DocumentError> {
        let kind: Kind = self.r#type.parse().map_err(|_| {
            let known: Vec<_> = Kind::ALL.iter().map(|kind| kind.name()).collect();
            DocumentError::new(format_args!("unknown type {:?}; the types are {}", self.r#type, known.join(", ")))
                .at("type")
        })?;
        let dimension = self.to_dimension(get_value_scale(kind))?;
        let operands = self.on.iter().enumerate().map(|(index, name)| sketch.find_entity(name).at_item("on", index));
        let on = operands.collect::<Result<_, _>>()?;
        let to_side =
            |sign| Side::from_sign(sign).ok_or_else(|| DocumentError::new("`side` must be 1 or -1").at("side"));
        let side = self.side.map(to_side).transpose()?;
        let Some(kind) = kind.with_group_count(NonZeroUsize::new(self.count)) else {
            return Err(DocumentError::new("only a pattern has a `count`"));
        };
        let name = Some(self.id.clone());
        let constraint = Constraint { name, tag: self.tag, kind, on, dimension, side, suppressed: self.suppressed };
        match &self.held {
            Some(held) => sketch.restore_constraint(constraint, held)?,
            None => sketch.add_constraint(constraint)?,
        };
        Ok(())
    }

    /// A linked dimension is a reference until [`Self::resolve_link`].
    fn to_dimension(&self, scale: Scale) -> Result<Dimension, DocumentError> {
        let convert = |number: Number| number.to_internal(scale);
        let has_range = self.min.is_some() || self.max.is_some();
        match (self.value, has_range, self.reference, self.linked.is_some()) {
            (None, false, false, false) => Ok(Dimension::None),
            (Some(value), false, false, false) => Ok(Dimension::Value(convert(value))),
            (None, true, false, false) => Ok(Dimension::Range {
                min: self.min.map_or(0.0, convert),
                max: self.max.map_or(f64::INFINITY, convert),
            }),
            (None, false, true, false) | (None, false, false, true) => Ok(Dimension::Reference),
            _ => Err(DocumentError::new("give only one of `value`, `min` and `max`, `reference` and `linked`")),
        }
    }

    fn resolve_link(&self, sketch: &mut Sketch) -> Result<(), DocumentError> {
        let Some(JsonLink { to, ratio, offset }) = &self.linked else { return Ok(()) };
        let id = sketch.find_constraint(&self.id)?;
        let source = sketch.find_constraint(to).at("to").at("linked")?;
        let own = sketch.constraint(id)?.clone();
        let ratio = ratio.to_internal(get_ratio_scale(own.kind, sketch.constraint(source)?.kind));
        let dimension = Dimension::Linked {
            source,
            ratio,
            offset: offset.map_or(0.0, |offset| offset.to_internal(get_value_scale(own.kind))),
        };
        Ok(sketch.replace_constraint(id, Constraint { dimension, ..own })?)
    }

    pub(super) fn from_model(sketch: &Sketch, id: ConstraintId) -> Self {
        let constraint = &sketch.constraints()[id];
        let to_number = |value| Some(Number::new(value, get_value_scale(constraint.kind)));
        let base = Self {
            id: get_constraint_name(sketch, id),
            r#type: constraint.kind.name().into(),
            on: constraint.on.iter().map(|&entity| get_entity_name(sketch, entity)).collect(),
            side: constraint.side.map(|side| side.sign().into()),
            count: constraint.kind.group_count().map_or(0, usize::from),
            suppressed: constraint.suppressed,
            held: sketch.captured_values(id).ok().flatten().map(<[f64]>::to_vec),
            tag: constraint.tag,
            ..Self::default()
        };
        match constraint.dimension {
            Dimension::None => base,
            Dimension::Value(value) => Self { value: to_number(value), ..base },
            Dimension::Range { min, max } => {
                Self { min: to_number(min), max: max.is_finite().then_some(max).and_then(to_number), ..base }
            }
            Dimension::Reference => Self { reference: true, ..base },
            Dimension::Linked { source, ratio, offset } => {
                let ratio = Number::new(ratio, get_ratio_scale(constraint.kind, sketch.constraints()[source].kind));
                let link = JsonLink {
                    to: get_constraint_name(sketch, source),
                    ratio,
                    offset: to_number(offset).filter(|_| offset != 0.0),
                };
                Self { linked: Some(link), ..base }
            }
        }
    }
}

fn get_ratio_scale(own: Kind, source: Kind) -> Scale {
    Scale::for_ratio(own.is_angle(), source.is_angle())
}
