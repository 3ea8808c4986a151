//! The drives and drags that a document lists, which run after the first solve.

use mateline_assembly::{Assembly, AssemblyError, InstanceId, Outcome, Target};
use mateline_base::Control;
use mateline_geom::{Point, try_point};

use super::naming::{item_name, target_name};
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::{Number, Scale};
use crate::document::serde_helpers::{NameOr, UniqueKeyMap, document_struct};

/// One motion of a solved assembly.
#[derive(Clone, Debug, PartialEq)]
pub enum AssemblyStep {
    /// Drives these targets together. Angles are in radians.
    Set(Vec<(Target, f64)>),
    /// Drags a point of an instance towards a world position.
    #[allow(missing_docs, reason = "these are the parameters of Assembly::drag")]
    Drag { instance: InstanceId, point: Point, to: Point },
}

impl AssemblyStep {
    /// Runs the step on `assembly`.
    pub fn apply(&self, assembly: &mut Assembly, control: &Control) -> Result<Outcome, AssemblyError> {
        match *self {
            Self::Set(ref targets) => assembly.set(targets, control),
            Self::Drag { instance, point, to } => assembly.drag(instance, point, to, control),
        }
    }
}

document_struct! {
    /// `set` with its `value`; or `drag` with `point` and `to`.
    #[derive(Default)]
    struct JsonStep as "AssemblyStep" {
        /// A mate, a joint or `joint.value`; or an object of such names and their values, which move together.
        set: Option<NameOr<UniqueKeyMap<String, Number>>>,
        value: Option<Number>,
        /// The dragged instance.
        drag: Option<String>,
        /// The dragged point in the instance's coordinates; by default its origin.
        point: Option<[f64; 3]>,
        /// The target, in world coordinates.
        to: Option<[f64; 3]>,
    }
}

impl JsonStep {
    pub fn new(assembly: &Assembly, step: &AssemblyStep) -> Self {
        let write_entry = |&(target, number): &(Target, f64)| {
            (target_name(assembly, target), Number::new(number, Scale::for_quantity(assembly.is_angle(target))))
        };
        match step {
            AssemblyStep::Set(targets) if targets.len() == 1 => {
                let (name, number) = write_entry(&targets[0]);
                Self { set: Some(NameOr::Name(name)), value: Some(number), ..Self::default() }
            }
            AssemblyStep::Set(targets) => {
                let entries = targets.iter().map(write_entry);
                Self { set: Some(NameOr::Given(entries.collect())), ..Self::default() }
            }
            &AssemblyStep::Drag { instance, point, to } => {
                let drag = Some(item_name(assembly, instance).into());
                Self { drag, point: Some(point.into()), to: Some(to.into()), ..Self::default() }
            }
        }
    }

    pub fn into_step(self, assembly: &Assembly) -> Result<AssemblyStep, DocumentError> {
        let read_entry = |name: &str, number: Number| {
            let target = assembly.find_target(name)?;
            let number = number.to_internal(Scale::for_quantity(assembly.is_angle(target)));
            assembly.clamp(target, number).map(|_| (target, number))
        };
        match self {
            Self { set: Some(NameOr::Name(name)), value: Some(number), drag: None, point: None, to: None } => {
                Ok(AssemblyStep::Set(vec![read_entry(&name, number).at("set")?]))
            }
            Self { set: Some(NameOr::Given(entries)), value: None, drag: None, point: None, to: None } => {
                let read = |(name, &number): (&String, _)| read_entry(name, number).at(name);
                entries.0.iter().map(read).collect::<Result<_, _>>().map(AssemblyStep::Set).at("set")
            }
            Self { set: None, value: None, drag: Some(instance), point, to: Some(to) } => Ok(AssemblyStep::Drag {
                instance: assembly.find_instance(&instance).at("drag")?,
                point: try_point("point", point.unwrap_or_default()).at("point")?,
                to: try_point("point", to).at("to")?,
            }),
            _ => Err(DocumentError::new(
                "a step has set and value, or set with an object of values, or drag, point and to",
            )),
        }
    }
}
