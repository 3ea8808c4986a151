//! Joints. A joint is the constraint world(a) * frame(a) * flip * motion = world(b) * frame(b). Its coordinates, which
//! the names here call values, never wrap.

use std::mem;

use mateline::assembly::{
    Assembly, Dynamics, Feature, Frame, Joint, JointEnd, JointKind, JointType, JointValue, PinSlotJoint, ScrewJoint,
    Source, Value,
};
use mateline::geom::Pose;

use super::feature::mateline_feature;
use super::items::{mateline_assembly, owned_text};
use crate::prelude::*;

/// The motion of a joint. Its free coordinates are in the order in which they are mentioned.
pub type mateline_joint_type = u32;
/// Tz(offset) Rz(angle), both constant.
pub const MATELINE_JOINT_RIGID: mateline_joint_type = 0;
/// Tz(offset) Rz(angle); `angle` is free.
pub const MATELINE_JOINT_REVOLUTE: mateline_joint_type = 1;
/// A prismatic joint, Tz(offset) Rz(angle); `offset` is free.
pub const MATELINE_JOINT_SLIDER: mateline_joint_type = 2;
/// Tz(offset) Rz(angle); `angle` and then `offset` are free.
pub const MATELINE_JOINT_CYLINDRICAL: mateline_joint_type = 3;
/// T(dx, dy, 0) Rz(angle).
pub const MATELINE_JOINT_PLANAR: mateline_joint_type = 4;
/// Rx(tilt_x) Ry(tilt_y) Rz(angle).
pub const MATELINE_JOINT_BALL: mateline_joint_type = 5;
/// A translation by `slide` along the slot, then Rz(angle).
pub const MATELINE_JOINT_PIN_SLOT: mateline_joint_type = 6;
/// Rx(tilt_x) Ry(tilt_y).
pub const MATELINE_JOINT_UNIVERSAL: mateline_joint_type = 7;
/// Tz(pitch * angle / 2 pi) Rz(angle).
pub const MATELINE_JOINT_SCREW: mateline_joint_type = 8;
/// T(dx, dy, offset) Rx(tilt_x) Ry(tilt_y) Rz(angle).
pub const MATELINE_JOINT_FREE: mateline_joint_type = 9;

const JOINT_TYPES: &[(mateline_joint_type, JointType)] = &[
    (MATELINE_JOINT_RIGID, JointType::Rigid),
    (MATELINE_JOINT_REVOLUTE, JointType::Revolute),
    (MATELINE_JOINT_SLIDER, JointType::Slider),
    (MATELINE_JOINT_CYLINDRICAL, JointType::Cylindrical),
    (MATELINE_JOINT_PLANAR, JointType::Planar),
    (MATELINE_JOINT_BALL, JointType::Ball),
    (MATELINE_JOINT_PIN_SLOT, JointType::PinSlot),
    (MATELINE_JOINT_UNIVERSAL, JointType::Universal),
    (MATELINE_JOINT_SCREW, JointType::Screw),
    (MATELINE_JOINT_FREE, JointType::Free),
];

/// The name of a joint coordinate.
pub type mateline_value = u32;
/// A joint's first free coordinate, or a mate's value.
pub const MATELINE_VALUE_FIRST: mateline_value = 0;
/// A rotation about z.
pub const MATELINE_VALUE_ANGLE: mateline_value = 1;
/// A translation along z.
pub const MATELINE_VALUE_OFFSET: mateline_value = 2;
/// A translation along x.
pub const MATELINE_VALUE_DX: mateline_value = 3;
/// A translation along y.
pub const MATELINE_VALUE_DY: mateline_value = 4;
/// A translation along the slot.
pub const MATELINE_VALUE_SLIDE: mateline_value = 5;
/// A rotation about x.
pub const MATELINE_VALUE_TILT_X: mateline_value = 6;
/// A rotation about y.
pub const MATELINE_VALUE_TILT_Y: mateline_value = 7;

/// The table for [`decode_enum`] and [`encode_enum`]. [`joint_value`] also knows `MATELINE_VALUE_FIRST`.
pub const VALUES: &[(mateline_value, Value)] = &[
    (MATELINE_VALUE_ANGLE, Value::Angle),
    (MATELINE_VALUE_OFFSET, Value::Offset),
    (MATELINE_VALUE_DX, Value::Dx),
    (MATELINE_VALUE_DY, Value::Dy),
    (MATELINE_VALUE_SLIDE, Value::Slide),
    (MATELINE_VALUE_TILT_X, Value::TiltX),
    (MATELINE_VALUE_TILT_Y, Value::TiltY),
];

fn decode_value(kind: JointKind, value: mateline_value) -> ApiResult<Value> {
    match value {
        MATELINE_VALUE_FIRST => {
            kind.free_values().first().copied().ok_or_else(|| ApiError::invalid("a rigid joint has no free value"))
        }
        _ => decode_enum(value, VALUES, "mateline_value"),
    }
}

/// Returns the coordinate that the caller's `joint` and `value` identify.
pub fn joint_value(assembly: &Assembly, ids: &Ids, joint: mateline_id, value: mateline_value) -> ApiResult<JointValue> {
    let joint = ids.unpack(joint)?;
    Ok(JointValue { joint, value: decode_value(assembly.joint(joint)?.kind, value).map_err(|fault| fault.at(joint))? })
}

/// The description of one joint coordinate. An omitted constant is zero, and an omitted free coordinate is measured
/// from the poses. An entry that is all zero is unused.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_joint_value {
    /// The coordinate.
    pub value: mateline_value,
    /// Whether `number` is given.
    pub has_number: mateline_bool,
    /// Whether `limits` are given.
    pub has_limits: mateline_bool,
    /// Whether only `mateline_assembly_set` changes the coordinate.
    pub driven: mateline_bool,
    /// The constant, or the initial value of a free coordinate. It is clamped to the limits.
    pub number: f64,
    /// The bounds of the coordinate, in either order.
    pub limits: [f64; 2],
}

/// A frame on an instance, in the instance's coordinates.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_joint_end {
    /// The instance.
    pub instance: mateline_id,
    /// The frame. If `plane` and `axis` are given they define it instead, and it is returned as computed from them.
    pub frame: mateline_pose,
    /// The plane whose normal is the frame's z.
    pub plane: mateline_feature,
    /// The axis that intersects `plane` at the frame's origin.
    pub axis: mateline_feature,
}

/// A joint.
#[repr(C)]
#[derive(Default)]
pub struct mateline_joint_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Unique among the joints, or null.
    pub name: *const c_char,
    /// An integer for the caller's use.
    pub tag: u64,
    /// The motion.
    pub r#type: mateline_joint_type,
    /// Whether a rotation by pi about x precedes the motion.
    pub flip: mateline_bool,
    /// The parent end, where the motion starts.
    pub a: mateline_joint_end,
    /// The child end.
    pub b: mateline_joint_end,
    /// The coordinates, in any order.
    pub values: [mateline_joint_value; 6],
    /// The advance of a screw in one revolution.
    pub pitch: f64,
    /// The angle from x to the slot of a pin-in-slot joint.
    pub slot_direction: f64,
    /// For URDF: the maximum force or torque. This and the next three fields are in SI units, and zero means
    /// unspecified.
    pub effort: f64,
    /// The maximum speed.
    pub velocity: f64,
    /// The viscous damping: the force or torque for each unit of speed.
    pub damping: f64,
    /// The Coulomb friction, as a force or torque.
    pub friction: f64,
    /// Whether the constraint is excluded.
    pub suppressed: mateline_bool,
}
versioned!(mateline_joint_desc);

impl mateline_joint_end {
    unsafe fn decode(&self, ids: &Ids) -> ApiResult<JointEnd> {
        let invalid_frame_error = || ApiError::invalid("a frame is a pose, or a plane and an axis");
        let frame = match (self.frame.get()?, self.plane.decode_source()?, self.axis.decode_source()?) {
            (pose, None, None) => Frame::Pose(pose),
            (_, Some(plane), Some(axis)) => Frame::PlaneAxisIntersection {
                plane: match plane {
                    Source::Named(name) => Source::Named(name),
                    Source::Given(Feature::Plane(plane)) => Source::Given(plane),
                    Source::Given(_) => return Err(invalid_frame_error()),
                },
                axis: match axis {
                    Source::Named(name) => Source::Named(name),
                    Source::Given(Feature::Axis(axis) | Feature::Cylinder { axis, .. }) => Source::Given(axis),
                    Source::Given(_) => return Err(invalid_frame_error()),
                },
            },
            _ => return Err(invalid_frame_error()),
        };
        Ok(JointEnd { instance: ids.unpack(self.instance)?, frame })
    }

    fn encode(assembly: &Assembly, ids: &Ids, pool: &InternPool, end: &JointEnd, frame: &Pose) -> Self {
        fn to_feature_source<T: Copy>(source: &Source<T>, to_feature: fn(T) -> Feature) -> Source<Feature> {
            match source {
                Source::Named(name) => Source::Named(name.clone()),
                Source::Given(given) => Source::Given(to_feature(*given)),
            }
        }
        let [plane, axis] = match &end.frame {
            Frame::Pose(_) => Default::default(),
            Frame::PlaneAxisIntersection { plane, axis } => {
                [to_feature_source(plane, Feature::Plane), to_feature_source(axis, Feature::Axis)]
                    .map(|source| mateline_feature::encode(assembly, end.instance, &source, pool))
            }
        };
        Self { instance: ids.pack(end.instance), frame: frame.into(), plane, axis }
    }
}

impl mateline_joint_desc {
    /// Returns the kind with its parameters. A parameter of another kind must be zero.
    fn decode_kind(&self) -> ApiResult<JointKind> {
        let Self { mut pitch, mut slot_direction, .. } = *self;
        let kind = match decode_enum(self.r#type, JOINT_TYPES, "mateline_joint_type")? {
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
        for (field, unused) in [("pitch", pitch), ("slot_direction", slot_direction)] {
            if unused != 0.0 {
                return Err(ApiError::invalid(format_args!("a {} joint has no {field}", kind.name())));
            }
        }
        Ok(kind)
    }

    unsafe fn decode(&self, ids: &Ids) -> ApiResult<(Joint, Vec<(Value, f64)>)> {
        let [effort, velocity, damping, friction] =
            [self.effort, self.velocity, self.damping, self.friction].map(|number| (number != 0.0).then_some(number));
        let mut joint = Joint {
            name: owned_text(self.name, "name")?,
            tag: self.tag,
            flip: self.flip != 0,
            dynamics: Dynamics { effort, velocity, damping, friction },
            suppressed: self.suppressed != 0,
            ..Joint::new(self.decode_kind()?, self.a.decode(ids)?, self.b.decode(ids)?)
        };
        let mut given = Vec::new();
        for entry in &self.values {
            let number = flagged(entry.has_number, entry.number, "a value's number")?;
            let limits = flagged(entry.has_limits, entry.limits, "a value's limits")?;
            if number.is_some() || limits.is_some() || entry.driven != 0 {
                let value = decode_value(joint.kind, entry.value)?;
                given.extend(number.map(|number| (value, number)));
                joint.limits[value] = joint.limits[value].or(limits);
                joint.driven[value] |= entry.driven != 0;
            }
        }
        Ok((joint, given))
    }
}

/// Adds a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_add_joint(
    assembly: *mut mateline_assembly,
    desc: *const mateline_joint_desc,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let (joint, values) = read_struct(desc, "desc")?.decode(ids)?;
        let id = optional_out(id, "id")?;
        ids.register_and_write(id, assembly.add_joint(joint, &values)?)
    })
}

/// Returns the current description of a joint, with all its coordinates, the free ones first. The assembly owns the
/// names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_joint(
    assembly: *const mateline_assembly,
    id: mateline_id,
    desc: *mut mateline_joint_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(assembly, error, |assembly, ids, pool| {
        let id = ids.unpack(id)?;
        let desc = out_struct(desc, "desc")?;
        let joint = assembly.joint(id)?;
        let [on_a, on_b] = assembly.frames(id)?;
        let numbers = assembly.values(id)?;
        let mut values = [mateline_joint_value::default(); 6];
        let free = joint.kind.free_values();
        for (entry, &value) in
            values.iter_mut().zip(free.iter().chain(joint.kind.values().iter().filter(|value| !free.contains(value))))
        {
            *entry = mateline_joint_value {
                value: encode_enum(value, VALUES),
                has_number: 1,
                has_limits: joint.limits[value].is_some().into(),
                driven: joint.driven[value].into(),
                number: numbers[value],
                limits: joint.limits[value].unwrap_or_default(),
            };
        }
        let Dynamics { effort, velocity, damping, friction } = joint.dynamics;
        let [effort, velocity, damping, friction] =
            [effort, velocity, damping, friction].map(Option::unwrap_or_default);
        let mut description = mateline_joint_desc {
            struct_size: 0,
            name: pool.text(joint.name.as_deref()),
            tag: joint.tag,
            r#type: encode_enum(joint.kind.into(), JOINT_TYPES),
            flip: joint.flip.into(),
            a: mateline_joint_end::encode(assembly, ids, pool, &joint.a, &on_a),
            b: mateline_joint_end::encode(assembly, ids, pool, &joint.b, &on_b),
            values,
            pitch: 0.0,
            slot_direction: 0.0,
            effort,
            velocity,
            damping,
            friction,
            suppressed: joint.suppressed.into(),
        };
        match joint.kind {
            JointKind::Screw(screw) => description.pitch = screw.pitch,
            JointKind::PinSlot(slot) => description.slot_direction = slot.slot_direction,
            _ => {}
        }
        desc.write(description);
        Ok(())
    })
}

/// Replaces the description of a joint. Coordinates that are not given are unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_replace_joint(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    desc: *const mateline_joint_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let (joint, values) = read_struct(desc, "desc")?.decode(ids).map_err(|error| error.or_at(id))?;
        Ok(assembly.replace_joint(ids.unpack(id)?, joint, &values)?)
    })
}
