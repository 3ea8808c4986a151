//! What a host does with an assembly, through the C interface and through Rust.

use std::ptr::{null, null_mut};

use ::mateline_assembly::{Assembly, Feature, Instance, JointKind, JointValue, MateEnd, MateKind, Source, Value};
use anyhow::{Context, Result};
use mateline_base::Control;
use mateline_capi::assembly::*;
use mateline_capi::common::*;
use mateline_capi::motion::*;
use mateline_geom::{Point, pose};

use super::mechanism::Placed;
use crate::harness::*;

/// Items are named by their index in the model.
pub trait Host: Sized {
    /// Builds the same model call by call.
    fn build(model: &Assembly) -> Result<Self>;
    /// Whether it is `ok`.
    fn solve(&mut self) -> Result<bool>;
    /// Turns the first joint.
    fn turn(&mut self, angle: f64) -> Result<bool>;
    /// Drags the origin of the last instance.
    fn drag(&mut self, to: Point) -> Result<bool>;
    /// Returns the degrees of freedom and the conflict count.
    fn diagnose(&mut self) -> Result<[usize; 2]>;
    /// Reads every pose, as a host does after each call.
    fn poses(&mut self, poses: &mut Vec<Placed>) -> Result<()>;
    fn snapshot(&self) -> Result<impl Sized + 'static>;
}

pub struct InRust(pub Assembly);

impl Host for InRust {
    fn build(model: &Assembly) -> Result<Self> {
        let mut assembly = Assembly::default();
        for (id, instance) in model.instances().iter() {
            assembly.add_instance(Instance::clone(instance), model.pose(id)?)?;
        }
        model.joints().iter().try_for_each(|(_, joint)| assembly.add_joint(joint.clone(), &[]).map(drop))?;
        model.mates().iter().try_for_each(|(_, mate)| assembly.add_mate(mate.clone()).map(drop))?;
        Ok(Self(assembly))
    }

    fn solve(&mut self) -> Result<bool> {
        Ok(self.0.solve(&Control::default())?.ok)
    }

    fn turn(&mut self, angle: f64) -> Result<bool> {
        let joint = self.0.joints().iter().next().context("no joint")?.0;
        Ok(self.0.set(&[(JointValue { joint, value: Value::Angle }.into(), angle)], &Control::default())?.ok)
    }

    fn drag(&mut self, to: Point) -> Result<bool> {
        let last = self.0.instances().newest(1).next().context("no instance")?;
        Ok(self.0.drag(last, Point::origin(), to, &Control::default())?.ok)
    }

    fn diagnose(&mut self) -> Result<[usize; 2]> {
        let diagnosis = self.0.diagnose(&Control::default())?;
        Ok([diagnosis.dof, diagnosis.conflicts.len()])
    }

    fn poses(&mut self, poses: &mut Vec<Placed>) -> Result<()> {
        poses.clear();
        poses.extend(self.0.poses().iter().map(pose::to_parts));
        Ok(())
    }

    fn snapshot(&self) -> Result<impl Sized + 'static> {
        Ok(self.0.clone())
    }
}

pub struct ThroughC {
    assembly: Owned<mateline_assembly>,
    instances: Vec<mateline_id>,
    first_joint: mateline_id,
    poses: Vec<mateline_pose>,
}

fn outcome() -> mateline_assembly_outcome {
    mateline_assembly_outcome { struct_size: size_of::<mateline_assembly_outcome>(), ..Default::default() }
}

impl Host for ThroughC {
    fn build(model: &Assembly) -> Result<Self> {
        let assembly = owned!(mateline_assembly_new(MATELINE_UNIT_MM), mateline_assembly_free)?;
        let (mut instances, mut first_joint, mut added) = (Vec::new(), MATELINE_NO_ID, MATELINE_NO_ID);
        for (id, instance) in model.instances().iter() {
            let (struct_size, pose) = (size_of::<mateline_instance_desc>(), (&model.pose(id)?).into());
            let desc = mateline_instance_desc { struct_size, pose, fixed: instance.fixed.into(), ..Default::default() };
            c!(mateline_assembly_add_instance(assembly.0, &desc, &mut added))?;
            instances.push(added);
        }
        for (id, joint) in model.joints().iter() {
            let frames = model.frames(id)?;
            let [a, b] = [(&joint.a, frames[0]), (&joint.b, frames[1])].map(|(end, frame)| mateline_joint_end {
                instance: instances[end.instance.index()],
                frame: (&frame).into(),
                ..Default::default()
            });
            let r#type =
                if let JointKind::PinSlot(_) = joint.kind { MATELINE_JOINT_PIN_SLOT } else { MATELINE_JOINT_REVOLUTE };
            let desc = mateline_joint_desc {
                struct_size: size_of::<mateline_joint_desc>(),
                r#type,
                a,
                b,
                ..Default::default()
            };
            c!(mateline_assembly_add_joint(
                assembly.0,
                &desc,
                if id.index() == 0 { &mut first_joint } else { &mut added }
            ))?;
        }
        for (_, mate) in model.mates().iter() {
            let end = |end: &MateEnd| {
                let feature = if let Source::<Feature>::Given(feature) = end.feature {
                    feature.into()
                } else {
                    Default::default()
                };
                mateline_mate_end { instance: instances[end.instance.index()], feature, ..Default::default() }
            };
            let r#type = match mate.kind {
                MateKind::Coincident => MATELINE_MATE_COINCIDENT,
                MateKind::Concentric => MATELINE_MATE_CONCENTRIC,
                _ => MATELINE_MATE_PARALLEL,
            };
            let (struct_size, a, b) = (size_of::<mateline_mate_desc>(), end(&mate.a), end(&mate.b));
            let desc =
                mateline_mate_desc { struct_size, r#type, align: MATELINE_ALIGN_SAME, a, b, ..Default::default() };
            c!(mateline_assembly_add_mate(assembly.0, &desc, &mut added))?;
        }
        Ok(Self { poses: vec![mateline_pose::default(); instances.len()], assembly, instances, first_joint })
    }

    fn solve(&mut self) -> Result<bool> {
        let mut outcome = outcome();
        c!(mateline_assembly_solve(self.assembly.0, null(), &mut outcome)).map(|()| outcome.ok != 0)
    }

    fn turn(&mut self, number: f64) -> Result<bool> {
        let (setting, mut outcome) =
            (mateline_setting { id: self.first_joint, value: MATELINE_VALUE_ANGLE, number }, outcome());
        c!(mateline_assembly_set(self.assembly.0, &setting, 1, null(), null(), &mut outcome)).map(|()| outcome.ok != 0)
    }

    fn drag(&mut self, to: Point) -> Result<bool> {
        let (to, mut outcome) = (mateline_pose { position: to.into(), ..Default::default() }, outcome());
        let goal = mateline_goal { instance: self.instances[self.instances.len() - 1], to, ..Default::default() };
        c!(mateline_assembly_drag(self.assembly.0, &goal, 1, null(), null(), &mut outcome)).map(|()| outcome.ok != 0)
    }

    fn diagnose(&mut self) -> Result<[usize; 2]> {
        let mut found =
            mateline_assembly_diagnosis { struct_size: size_of::<mateline_assembly_diagnosis>(), ..Default::default() };
        c!(mateline_assembly_diagnose(self.assembly.0, null(), &mut found)).map(|()| [found.dof, found.conflicts])
    }

    fn poses(&mut self, poses: &mut Vec<Placed>) -> Result<()> {
        c!(mateline_assembly_poses(self.assembly.0, self.poses.as_mut_ptr(), self.poses.len(), null_mut()))?;
        poses.clear();
        poses.extend(self.poses.iter().map(|pose| (pose.position, pose.rotation)));
        Ok(())
    }

    fn snapshot(&self) -> Result<impl Sized + 'static> {
        owned!(mateline_assembly_clone(self.assembly.0), mateline_assembly_free)
    }
}
