//! The DH table, and its conversion to an assembly.

use mateline_assembly::{Assembly, Instance, InstanceId, Joint, JointEnd, JointKind};
use mateline_base::Control;
use mateline_base::limits::{self, check_finite};
use mateline_geom::{Pose, Unit, Vector, pose};

use crate::closed_chain::solve_assembly;
use crate::error::KinematicsError;

/// The order of a row's four factors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Convention {
    /// Rz(theta) Tz(d) Tx(a) Rx(alpha).
    #[default]
    Standard,
    /// Rx(alpha) Tx(a) Rz(theta) Tz(d).
    Modified,
}

/// The DH parameters of one joint and one link.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Row {
    /// The link offset: the translation along z.
    pub d: f64,
    /// The joint angle: the rotation about z, in radians.
    pub theta: f64,
    /// The link length: the translation along x.
    pub a: f64,
    /// The link twist: the rotation about x, in radians.
    pub alpha: f64,
    /// Whether the joint is prismatic, so that its coordinate is added to `d`. That of a revolute joint is added to
    /// `theta`.
    pub slides: bool,
    /// The lower and the upper limit of the joint coordinate.
    pub limits: Option<[f64; 2]>,
}

/// A serial arm: `world_from_tool = base · rows[0] · rows[1] · … · tool`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The unit of every length.
    pub unit: Unit,
    /// The convention of the rows.
    pub convention: Convention,
    /// `world_from_base`.
    pub base: Pose,
    /// The rows, from the base outward.
    pub rows: Vec<Row>,
    /// The tool in the last link's frame.
    pub tool: Option<Pose>,
}

impl Row {
    /// Returns the screw displacement Rz(theta) Tz(d).
    pub(super) fn z_screw(&self) -> Pose {
        Pose::new(Vector::z() * self.d, Vector::z() * self.theta)
    }

    /// Returns the screw displacement Tx(a) Rx(alpha).
    pub(super) fn x_screw(&self) -> Pose {
        Pose::new(Vector::x() * self.a, Vector::x() * self.alpha)
    }

    /// Returns the constant poses before and after the joint's motion.
    fn split_at_joint(&self, convention: Convention) -> [Pose; 2] {
        match convention {
            Convention::Standard => [self.z_screw(), self.x_screw()],
            Convention::Modified => [self.x_screw() * self.z_screw(), Pose::identity()],
        }
    }
}

impl Table {
    /// Returns an assembly with the instances `base`, `link1`, … and the joints `joint1`, …. A tool adds the instance
    /// `tool` on the rigid joint `flange`. Each coordinate starts at 0, or at its nearest limit.
    pub fn to_assembly(&self, control: &Control) -> Result<Assembly, KinematicsError> {
        limits::check_count("rows", self.rows.len(), limits::MAX_ASSEMBLY_ITEMS - 2)?;
        let mut assembly = Assembly::new(self.unit);
        let mut last_link = assembly.add_instance(Instance { fixed: true, ..Instance::named("base") }, self.base)?;
        for (index, row) in self.rows.iter().enumerate() {
            control.report_progress(index, self.rows.len())?;
            let added = self.add_row(&mut assembly, last_link, index + 1, row);
            last_link = added.map_err(|cause| KinematicsError::Row { index, cause: cause.into() })?;
        }
        if let Some(tool) = &self.tool {
            let tool = pose::validate(tool)?;
            let tool_instance = assembly.add_instance(Instance::named("tool"), Pose::identity())?;
            let joint = Joint::new(
                JointKind::Rigid,
                JointEnd::new(last_link, tool),
                JointEnd::new(tool_instance, Pose::identity()),
            );
            assembly.add_joint(Joint { name: Some("flange".into()), ..joint }, &[])?;
        }
        solve_assembly(assembly, control)
    }

    /// Adds the link and the joint of `row` after `parent`, and returns the link.
    fn add_row(
        &self,
        assembly: &mut Assembly,
        parent: InstanceId,
        link_number: usize,
        row: &Row,
    ) -> Result<InstanceId, KinematicsError> {
        for (name, value) in [("d", row.d), ("theta", row.theta), ("a", row.a), ("alpha", row.alpha)] {
            check_finite(name, value)?;
        }
        let [before, after] = row.split_at_joint(self.convention);
        let kind = if row.slides { JointKind::Slider } else { JointKind::Revolute };
        let link = assembly.add_instance(Instance::named(format!("link{link_number}")), Pose::identity())?;
        let mut joint = Joint::new(kind, JointEnd::new(parent, before), JointEnd::new(link, after.inverse()));
        let value = kind.free_values()[0];
        joint.name = Some(format!("joint{link_number}"));
        joint.limits[value] = row.limits;
        assembly.add_joint(joint, &[(value, 0.0)])?;
        Ok(link)
    }
}
