//! Converts an assembly's spanning tree to URDF links and joints, with one joint for each step of a joint's motion.

use std::collections::HashMap;

use mateline_assembly::topology::{Attachment, Branch, SpanningTree};
use mateline_assembly::{Assembly, Dynamics, InstanceId, JointId, JointValue};
use mateline_geom::{Pose, Unit};

use super::joint::{ExportedJoint, JointMotion};
use super::names::NameAllocator;
use crate::error::KinematicsError;
use crate::joint_step::{AffineCoordinateMap, JointDecomposition, ParentEnd, StepKind, decompose_joint};
use crate::model::coordinates::CoordinateTable;

/// A joint of the spanning tree, directed away from the root.
#[derive(Clone, Copy)]
struct TreeJoint {
    parent: InstanceId,
    child: InstanceId,
    parent_end: ParentEnd,
}

pub(super) struct UrdfTree<'a> {
    assembly: &'a Assembly,
    pub coordinates: CoordinateTable,
    link_namespace: NameAllocator,
    joint_namespace: NameAllocator,
    /// The link name of the instance in each slot.
    pub link_names: Vec<String>,
    /// The names of the empty links that correspond to no instance.
    pub dummy_links: Vec<String>,
    pub joints: Vec<ExportedJoint>,
}

impl<'a> UrdfTree<'a> {
    pub fn new(assembly: &'a Assembly, spanning_tree: &SpanningTree) -> Result<Self, KinematicsError> {
        let mut tree = Self {
            assembly,
            coordinates: CoordinateTable::new(assembly)?,
            link_namespace: NameAllocator::default(),
            joint_namespace: NameAllocator::default(),
            link_names: vec![String::new(); assembly.poses().len()],
            dummy_links: Vec::new(),
            joints: Vec::new(),
        };
        // Names that the user chose are allocated before generated ones.
        let mut instances: Vec<_> = assembly.instances().iter().collect();
        instances.sort_by_key(|(_, instance)| instance.name.is_none());
        for (id, instance) in instances {
            tree.link_names[id.index()] = tree.link_namespace.allocate(instance.name.as_deref().unwrap_or("link"));
        }
        tree.add_tree_joints(spanning_tree)?;
        tree.add_mounts(spanning_tree);
        Ok(tree)
    }

    /// Adds the joints of `spanning_tree`, in the assembly's order.
    fn add_tree_joints(&mut self, spanning_tree: &SpanningTree) -> Result<(), KinematicsError> {
        let mut tree_joints = HashMap::new();
        for branch in &spanning_tree.branches {
            if let (Attachment::Joint { id, reversed }, Some(parent)) = (branch.attachment, branch.parent) {
                let parent_end = ParentEnd::from_reversed(reversed);
                tree_joints.insert(id, TreeJoint { parent, child: branch.instance, parent_end });
            }
        }
        let joints: Vec<_> = self.assembly.active_joints().filter(|(id, _)| tree_joints.contains_key(id)).collect();
        // Every joint's own name is allocated before the names that are derived from them.
        let mut naming_order = joints.clone();
        naming_order.sort_by_key(|(_, joint)| joint.name.is_none());
        let mut names = HashMap::new();
        for (id, joint) in naming_order {
            names.insert(id, self.joint_namespace.allocate(joint.name.as_deref().unwrap_or("joint")));
        }
        for (id, _) in joints {
            self.add_joint(id, &names[&id], tree_joints[&id])?;
        }
        Ok(())
    }

    /// Fixes each instance that has no joint to its parent. Roots are fixed to a link `world`, unless there is only one
    /// root and it is at the origin.
    fn add_mounts(&mut self, spanning_tree: &SpanningTree) {
        let poses = self.assembly.poses();
        let roots: Vec<_> = spanning_tree.branches.iter().filter(|branch| branch.parent.is_none()).collect();
        let world_link = match roots[..] {
            [root] if poses[root.instance.index()] == Pose::identity() => None,
            _ => Some(self.add_dummy_link("world")),
        };
        for &Branch { instance, parent, attachment } in &spanning_tree.branches {
            let pose = poses[instance.index()];
            match (attachment, parent, &world_link) {
                (Attachment::Joint { .. }, ..) | (_, None, None) => {}
                (_, Some(parent), _) => {
                    self.add_mount(
                        self.link_names[parent.index()].clone(),
                        instance,
                        poses[parent.index()].inv_mul(&pose),
                    );
                }
                (_, None, Some(world_link)) => self.add_mount(world_link.clone(), instance, pose),
            }
        }
    }

    /// Adds a URDF joint for each step of the joint `id`, with dummy links between them.
    fn add_joint(&mut self, id: JointId, name: &str, tree_joint: TreeJoint) -> Result<(), KinematicsError> {
        let joint = &self.assembly.joints()[id];
        let own_coordinate =
            |value| AffineCoordinateMap::identity(self.coordinates.index_of(JointValue { joint: id, value }));
        let JointDecomposition { steps, remainder } =
            decompose_joint(&self.assembly.motion(id)?, tree_joint.parent_end, own_coordinate);
        let mut parent = self.link_names[tree_joint.parent.index()].clone();
        let child_link = self.link_names[tree_joint.child.index()].clone();
        if steps.is_empty() {
            let origin = remainder.unwrap_or_default();
            self.joints.push(ExportedJoint {
                name: name.into(),
                parent,
                child: child_link,
                origin,
                dynamics: joint.dynamics,
                motion: None,
            });
            return Ok(());
        }
        let unit = self.assembly.unit();
        for (index, &(value, step)) in steps.iter().enumerate() {
            let is_screw_translation = value.is_angle() && step.kind == StepKind::Prismatic;
            let name = match joint.kind.free_values() {
                _ if is_screw_translation => self.joint_namespace.allocate(&format!("{name}_travel")),
                [_] => name.into(),
                _ => self.joint_namespace.allocate(&format!("{name}_{}", value.name())),
            };
            let is_last = index + 1 == steps.len() && remainder.is_none();
            let child = if is_last { child_link.clone() } else { self.add_dummy_link(&format!("{name}_link")) };
            let to_si =
                |amount| if step.kind == StepKind::Revolute { amount } else { unit.convert(amount, Unit::Metre) };
            let map = self.coordinates.maps[step.displacement.index].compose(step.displacement.rate, 0.0);
            let motion = JointMotion {
                step,
                urdf_coordinate: AffineCoordinateMap { rate: to_si(map.rate), offset: to_si(map.offset), ..map },
                limits: joint.limits[value].map(|limits| limits.map(|limit| to_si(limit * step.displacement.rate))),
            };
            self.joints.push(ExportedJoint {
                name,
                parent: std::mem::replace(&mut parent, child.clone()),
                child,
                origin: step.origin,
                dynamics: if is_screw_translation { Dynamics::default() } else { joint.dynamics },
                motion: Some(motion),
            });
        }
        if let Some(remainder) = remainder {
            self.add_mount(parent, tree_joint.child, remainder);
        }
        Ok(())
    }

    /// Adds a fixed joint from the link named `parent` to `instance`.
    fn add_mount(&mut self, parent: String, instance: InstanceId, origin: Pose) {
        let child = self.link_names[instance.index()].clone();
        let name = self.joint_namespace.allocate(&format!("{child}_mount"));
        self.joints.push(ExportedJoint { name, parent, child, origin, dynamics: Dynamics::default(), motion: None });
    }

    /// Adds an empty link, and returns its unique name.
    fn add_dummy_link(&mut self, preferred_name: &str) -> String {
        let name = self.link_namespace.allocate(preferred_name);
        self.dummy_links.push(name.clone());
        name
    }
}
