//! Joints.

use std::mem;

use mateline_assembly::{
    Assembly, Dynamics, Joint, JointEnd, JointId, JointKind, JointType, PinSlotJoint, ScrewJoint, Value,
};

use super::enum_names::{JointTypeName, ValueName};
use super::feature::JsonFrame;
use super::naming::item_name;
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::number::{Number, Scale};
use crate::document::serde_helpers::{UniqueKeyMap, document_struct};

document_struct! {
    /// The constraint world(a) · frame(a) · flip · motion = world(b) · frame(b).
    struct JsonJoint as "Joint" {
        @required {
            id: String,
            r#type: JointTypeName,
            a: JsonJointEnd,
            b: JsonJointEnd,
        }
        /// Whether a rotation by 180° about x precedes the motion.
        flip: bool,
        /// The advance of a screw in one revolution.
        pitch: f64,
        /// The angle from x to the slot of a pin_slot.
        slot_direction: Option<Number>,
        /// The constants and the initial free coordinates. An omitted free coordinate is measured from the poses.
        values: UniqueKeyMap<ValueName, Number>,
        limits: UniqueKeyMap<ValueName, [Number; 2]>,
        /// The coordinates that only a drive changes.
        driven: Vec<ValueName>,
        /// The maximum force or torque, in SI units.
        effort: Option<f64>,
        /// The maximum speed, in SI units and radians.
        velocity: Option<f64>,
        damping: Option<f64>,
        friction: Option<f64>,
        suppressed: bool,
        /// An integer that the host application defines.
        tag: u64,
    }
}

document_struct! {
    /// A frame on an instance.
    struct JsonJointEnd as "JointEnd" {
        @required {
            instance: String,
        }
        frame: JsonFrame,
    }
}

impl JsonJointEnd {
    fn new(assembly: &Assembly, end: &JointEnd) -> Self {
        Self { instance: item_name(assembly, end.instance).into(), frame: JsonFrame::new(&end.frame) }
    }

    fn into_end(self, assembly: &Assembly) -> Result<JointEnd, DocumentError> {
        Ok(JointEnd {
            instance: assembly.find_instance(&self.instance).at("instance")?,
            frame: self.frame.into_frame().at("frame")?,
        })
    }
}

impl JsonJoint {
    pub fn new(assembly: &Assembly, id: JointId, joint: &Joint) -> Self {
        let values = assembly.values(id).copied().unwrap_or_default();
        let free_values = joint.kind.free_values();
        let to_number = |value: Value, number| Number::new(number, Scale::for_quantity(value.is_angle()));
        let written_values =
            joint.kind.values().iter().filter(|&&value| free_values.contains(&value) || values[value] != 0.0);
        let get_limits =
            |&value: &Value| Some((ValueName(value), joint.limits[value]?.map(|limit| to_number(value, limit))));
        let Dynamics { effort, velocity, damping, friction } = joint.dynamics;
        let mut json = Self {
            id: item_name(assembly, id).into(),
            r#type: JointTypeName(joint.kind.into()),
            a: JsonJointEnd::new(assembly, &joint.a),
            b: JsonJointEnd::new(assembly, &joint.b),
            flip: joint.flip,
            pitch: 0.0,
            slot_direction: None,
            values: written_values.map(|&value| (ValueName(value), to_number(value, values[value]))).collect(),
            limits: free_values.iter().filter_map(get_limits).collect(),
            driven: free_values.iter().filter(|&&value| joint.driven[value]).map(|&value| ValueName(value)).collect(),
            effort,
            velocity,
            damping,
            friction,
            suppressed: joint.suppressed,
            tag: joint.tag,
        };
        match joint.kind {
            JointKind::Screw(ScrewJoint { pitch }) => json.pitch = pitch,
            JointKind::PinSlot(PinSlotJoint { slot_direction }) if slot_direction != 0.0 => {
                json.slot_direction = Some(Number::new(slot_direction, Scale::Angle));
            }
            _ => {}
        }
        json
    }

    /// Returns the kind with its parameters. A parameter of another kind must be zero.
    fn read_kind(&self) -> Result<JointKind, DocumentError> {
        let mut pitch = self.pitch;
        let mut slot_direction = self.slot_direction.map_or(0.0, |angle| angle.to_internal(Scale::Angle));
        let kind = match self.r#type.0 {
            JointType::Rigid => JointKind::Rigid,
            JointType::Revolute => JointKind::Revolute,
            JointType::Slider => JointKind::Slider,
            JointType::Cylindrical => JointKind::Cylindrical,
            JointType::Planar => JointKind::Planar,
            JointType::Ball => JointKind::Ball,
            JointType::PinSlot => JointKind::PinSlot(PinSlotJoint { slot_direction: mem::take(&mut slot_direction) }),
            JointType::Universal => JointKind::Universal,
            JointType::Screw => JointKind::Screw(ScrewJoint { pitch: mem::take(&mut pitch) }),
            JointType::Free => JointKind::Free,
        };
        for (key, unused) in [("pitch", pitch), ("slot_direction", slot_direction)] {
            if unused != 0.0 {
                return Err(DocumentError::new(format!("a {} joint has no {key}", kind.name())));
            }
        }
        Ok(kind)
    }

    pub fn add_to(self, assembly: &mut Assembly) -> Result<(), DocumentError> {
        let kind = self.read_kind()?;
        let Self { effort, velocity, damping, friction, .. } = self;
        let mut joint = Joint {
            name: Some(self.id),
            tag: self.tag,
            flip: self.flip,
            dynamics: Dynamics { effort, velocity, damping, friction },
            suppressed: self.suppressed,
            ..Joint::new(kind, self.a.into_end(assembly).at("a")?, self.b.into_end(assembly).at("b")?)
        };
        let to_internal = |value: Value, number: Number| number.to_internal(Scale::for_quantity(value.is_angle()));
        for (ValueName(value), limits) in self.limits.0 {
            joint.limits[value] = Some(limits.map(|limit| to_internal(value, limit)));
        }
        for ValueName(value) in self.driven {
            joint.driven[value] = true;
        }
        let values: Vec<_> =
            self.values.0.into_iter().map(|(ValueName(value), number)| (value, to_internal(value, number))).collect();
        assembly.add_joint(joint, &values)?;
        Ok(())
    }
}
