//! The edits that a sketch's document replays.

use mateline_base::{Control, limits::check_finite, limits::check_positive};
use mateline_sketch::{ConstraintId, Drag, DragOutcome, Side, Sketch, SketchError};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::constraint::get_value_scale;
use super::names::{get_constraint_name, get_entity_name};
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::Number;
use crate::document::serde_helpers::{NameOr, UniqueKeyMap};

/// One edit of a sketch.
#[derive(Clone, Debug, PartialEq)]
pub enum SketchStep {
    /// Sets the values of several dimensions before the next solve.
    Set(Vec<(ConstraintId, f64)>),
    /// Drags several entities at once.
    Drag(Vec<Drag>),
    /// Flips the side of a constraint.
    Flip(ConstraintId),
    /// Suppresses (`true`) or unsuppresses a constraint.
    Suppress(ConstraintId, bool),
}

impl SketchStep {
    /// Creates a step that sets dimensions by name. The `values` are in a document's units.
    pub fn set<'a>(sketch: &Sketch, values: impl IntoIterator<Item = (&'a str, Number)>) -> Result<Self, SketchError> {
        let resolve = |(name, value): (_, Number)| {
            sketch
                .find_constraint(name)
                .map(|id| (id, value.to_internal(get_value_scale(sketch.constraints()[id].kind))))
        };
        values.into_iter().map(resolve).collect::<Result<_, _>>().map(Self::Set)
    }

    /// Applies the edit to `sketch`. Only a drag solves and returns an outcome.
    pub fn apply(&self, sketch: &mut Sketch, control: &Control) -> Result<Option<DragOutcome>, SketchError> {
        match *self {
            Self::Set(ref values) => {
                for &(id, value) in values {
                    sketch.set_value(id, value)?;
                }
            }
            Self::Drag(ref drags) => return sketch.drag(drags, control).map(Some),
            Self::Flip(id) => sketch.set_side(id, sketch.constraint(id)?.side.map_or(Side::Positive, Side::flipped))?,
            Self::Suppress(id, suppressed) => sketch.set_suppressed(id, suppressed)?,
        }
        Ok(None)
    }
}

/// One id, or a map from ids to their targets.
type Subject<T> = NameOr<UniqueKeyMap<String, T>>;

#[derive(Clone, Copy, Deserialize, Serialize, JsonSchema)]
#[serde(untagged, expecting = "a position [x, y] or a radius is expected here")]
#[schemars(inline)]
enum Target {
    Position([f64; 2]),
    Radius(f64),
}

/// One of `set`, `drag`, `flip`, `suppress` and `unsuppress`.
#[skip_serializing_none]
#[derive(Default, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "SketchStep")]
pub(super) struct JsonStep {
    /// A dimension, with `value`; or dimensions and their values.
    set: Option<Subject<Number>>,
    value: Option<Number>,
    /// An entity, with `to` or `radius`; or entities and their target positions or radii.
    drag: Option<Subject<Target>>,
    /// The target position of the point, or of the curve's first point.
    to: Option<[f64; 2]>,
    radius: Option<f64>,
    /// The constraint whose side is flipped.
    flip: Option<String>,
    suppress: Option<String>,
    unsuppress: Option<String>,
}

impl<T: Copy> Subject<T> {
    fn list_targets(&self, target: Option<T>, expected_keys: &str) -> Result<Vec<(&str, T)>, DocumentError> {
        match (self, target) {
            (Self::Name(name), Some(target)) => Ok(vec![(name, target)]),
            (Self::Given(UniqueKeyMap(pairs)), None) => {
                Ok(pairs.iter().map(|(name, &target)| (name.as_str(), target)).collect())
            }
            _ => Err(DocumentError::new(format_args!("give an id and {expected_keys}, or an object alone"))),
        }
    }
}

impl JsonStep {
    /// Resolves the ids, and applies the edit to `dry_run`, so that an invalid step is rejected before any solve.
    pub(super) fn resolve(&self, dry_run: &mut Sketch, control: &Control) -> Result<SketchStep, DocumentError> {
        control.check_cancelled()?;
        let Self { set, value, drag, to, radius, flip, suppress, unsuppress } = self;
        let operations = [set.is_some(), drag.is_some(), flip.is_some(), suppress.is_some(), unsuppress.is_some()];
        let target_count = usize::from(to.is_some()) + usize::from(radius.is_some());
        if operations.iter().filter(|&&is_present| is_present).count() != 1
            || (value.is_some() && set.is_none())
            || target_count > usize::from(drag.is_some())
        {
            return Err(DocumentError::new(
                "a step is `set` with `value`, `drag` with `to` or `radius`, `flip`, `suppress` or `unsuppress`",
            ));
        }
        if let Some(drag) = drag {
            let pairs =
                drag.list_targets(to.map(Target::Position).or(radius.map(Target::Radius)), "`to` or `radius`")?;
            let drags = pairs.into_iter().map(|(name, target)| resolve_drag(dry_run, name, target).at("drag"));
            return drags.collect::<Result<_, _>>().map(SketchStep::Drag);
        }
        let step = match (set, flip.as_ref().or(suppress.as_ref()).or(unsuppress.as_ref())) {
            (Some(set), _) => SketchStep::set(dry_run, set.list_targets(*value, "`value`")?).at("set")?,
            (_, name) => match dry_run.find_constraint(name.map_or("", String::as_str))? {
                id if flip.is_some() => SketchStep::Flip(id),
                id => SketchStep::Suppress(id, suppress.is_some()),
            },
        };
        step.apply(dry_run, control)?;
        Ok(step)
    }

    pub(super) fn from_model(sketch: &Sketch, step: &SketchStep) -> Self {
        let empty = Self::default();
        let get_name = |id| Some(get_constraint_name(sketch, id));
        match *step {
            SketchStep::Set(ref values) => {
                let to_pair = |&(id, value): &_| {
                    (
                        get_constraint_name(sketch, id),
                        Number::new(value, get_value_scale(sketch.constraints()[id].kind)),
                    )
                };
                match values.iter().map(to_pair).collect::<Vec<_>>().as_slice() {
                    [(name, value)] => Self { set: Some(NameOr::Name(name.clone())), value: Some(*value), ..empty },
                    pairs => Self { set: Some(NameOr::Given(pairs.iter().cloned().collect())), ..empty },
                }
            }
            SketchStep::Drag(ref drags) => {
                let get_subject = |entity| Some(NameOr::Name(get_entity_name(sketch, entity)));
                let to_pair = |drag: &Drag| match *drag {
                    Drag::Move { entity, to } => (get_entity_name(sketch, entity), Target::Position(to)),
                    Drag::Radius { entity, to } => (get_entity_name(sketch, entity), Target::Radius(to)),
                };
                match drags[..] {
                    [Drag::Move { entity, to }] => Self { drag: get_subject(entity), to: Some(to), ..empty },
                    [Drag::Radius { entity, to }] => Self { drag: get_subject(entity), radius: Some(to), ..empty },
                    _ => Self { drag: Some(NameOr::Given(drags.iter().map(to_pair).collect())), ..empty },
                }
            }
            SketchStep::Flip(id) => Self { flip: get_name(id), ..empty },
            SketchStep::Suppress(id, true) => Self { suppress: get_name(id), ..empty },
            SketchStep::Suppress(id, false) => Self { unsuppress: get_name(id), ..empty },
        }
    }
}

fn resolve_drag(sketch: &Sketch, name: &str, target: Target) -> Result<Drag, DocumentError> {
    let entity = sketch.find_entity(name)?;
    Ok(match target {
        Target::Position([x, y]) => Drag::Move { entity, to: [check_finite("target", x)?, check_finite("target", y)?] },
        Target::Radius(to) => {
            sketch.radius(entity)?;
            Drag::Radius { entity, to: check_positive("radius", to)? }
        }
    })
}
