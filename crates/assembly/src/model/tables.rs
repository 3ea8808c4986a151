//! The tables of items, and the queries on them and on the tree of sub-assemblies.

use std::sync::Arc;

use mateline_base::{Id, Item, Table};
use mateline_geom::Unit;

use crate::model::error::{AssemblyError, InItem};
use crate::model::instance::{Instance, InstanceId};
use crate::model::item::{ItemId, Label};
use crate::model::joint::{Joint, JointId, JointValue};
use crate::model::mate::{Mate, MateId};
use crate::model::part::Part;
use crate::model::relation::{Relation, RelationId};

/// The closure error that is accepted in a loop that cannot close exactly, as when its dimensions were rounded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// In the assembly's unit.
    pub length: f64,
    /// In radians.
    pub angle: f64,
}

impl Tolerance {
    /// Returns 0.0001 mm and 0.0005°, with the length in `unit`.
    pub fn default_in(unit: Unit) -> Self {
        Self { length: Unit::Millimetre.convert(1e-4, unit), angle: 5e-4_f64.to_radians() }
    }
}

/// The validated items of an assembly. A clone shares each table until one side writes to it.
#[derive(Debug, PartialEq)]
pub struct Model {
    pub name: Option<String>,
    pub unit: Unit,
    pub tolerance: Tolerance,
    pub parts: Table<Arc<Part>>,
    pub instances: Table<Instance>,
    pub joints: Table<Joint>,
    pub mates: Table<Mate>,
    pub relations: Table<Relation>,
    /// By instance slot, so that moving an instance without children needs no search.
    pub(super) child_counts: Vec<u32>,
}

impl Clone for Model {
    fn clone(&self) -> Self {
        Self { name: self.name.clone(), child_counts: self.child_counts.clone(), ..self.share_tables() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        self.child_counts.clone_from(&source.child_counts);
        *self = Self {
            name: self.name.take(),
            child_counts: std::mem::take(&mut self.child_counts),
            ..source.share_tables()
        };
    }
}

impl Model {
    pub fn new(unit: Unit) -> Self {
        Self {
            name: None,
            unit,
            tolerance: Tolerance::default_in(unit),
            parts: Table::default(),
            instances: Table::default(),
            joints: Table::default(),
            mates: Table::default(),
            relations: Table::default(),
            child_counts: Vec::new(),
        }
    }

    /// Returns a clone without the fields whose cloning allocates.
    fn share_tables(&self) -> Self {
        Self {
            name: None,
            parts: self.parts.clone(),
            instances: self.instances.clone(),
            joints: self.joints.clone(),
            mates: self.mates.clone(),
            relations: self.relations.clone(),
            child_counts: Vec::new(),
            ..*self
        }
    }

    pub fn get_label(&self, id: impl Into<ItemId>) -> Label {
        match id.into() {
            ItemId::Part(id) => self.parts.get_label(id),
            ItemId::Instance(id) => self.instances.get_label(id),
            ItemId::Joint(id) => self.joints.get_label(id),
            ItemId::Mate(id) => self.mates.get_label(id),
            ItemId::Relation(id) => self.relations.get_label(id),
        }
    }

    pub fn get_name(&self, id: ItemId) -> Option<&str> {
        match id {
            ItemId::Part(id) => self.parts.get(id)?.name.as_deref(),
            ItemId::Instance(id) => self.instances.get(id)?.name.as_deref(),
            ItemId::Joint(id) => self.joints.get(id)?.name.as_deref(),
            ItemId::Mate(id) => self.mates.get(id)?.name.as_deref(),
            ItemId::Relation(id) => self.relations.get(id)?.name.as_deref(),
        }
    }

    pub fn get_tag(&self, id: ItemId) -> Result<u64, AssemblyError> {
        Ok(match id {
            ItemId::Part(id) => get_item(&self.parts, id)?.tag,
            ItemId::Instance(id) => get_item(&self.instances, id)?.tag,
            ItemId::Joint(id) => get_item(&self.joints, id)?.tag,
            ItemId::Mate(id) => get_item(&self.mates, id)?.tag,
            ItemId::Relation(id) => get_item(&self.relations, id)?.tag,
        })
    }

    /// Fails unless `coordinate` is a free coordinate of an existing joint.
    pub fn check_free(&self, JointValue { joint, value }: JointValue) -> Result<(), AssemblyError> {
        get_item(&self.joints, joint)?.check_free(value).in_item(|| self.get_label(joint))
    }

    /// Returns `id` and then its ancestors, or nothing if `id` does not exist.
    pub fn ancestry(&self, id: InstanceId) -> impl Iterator<Item = InstanceId> + Clone {
        std::iter::successors(self.instances.get(id).map(|_| id), |&id| self.instances[id].parent)
    }

    /// Returns whether `id` is `root` or one of its descendants.
    pub fn is_in_subtree(&self, id: InstanceId, root: InstanceId) -> bool {
        self.ancestry(id).any(|ancestor| ancestor == root)
    }

    /// Returns `root` and its descendants, in the order of the instances.
    pub fn collect_subtree(&self, root: InstanceId) -> Vec<InstanceId> {
        if self.instances.get(root).is_some() && self.child_counts[root.index()] == 0 {
            return vec![root];
        }
        self.instances.iter().map(|(id, _)| id).filter(|&id| self.is_in_subtree(id, root)).collect()
    }

    /// Returns every active instance with its depth, in depth-first pre-order.
    pub fn traverse_instances(&self) -> Vec<(InstanceId, usize)> {
        let mut children = vec![Vec::new(); self.instances.slot_count()];
        let mut roots = Vec::new();
        for (id, instance) in self.instances.iter().filter(|(_, instance)| !instance.suppressed) {
            instance.parent.map_or(&mut roots, |parent| &mut children[parent.index()]).push(id);
        }
        let mut stack: Vec<_> = roots.into_iter().rev().map(|id| (id, 0)).collect();
        let mut order = Vec::new();
        while let Some((id, depth)) = stack.pop() {
            order.push((id, depth));
            stack.extend(children[id.index()].iter().rev().map(|&child| (child, depth + 1)));
        }
        order
    }

    /// Returns the instance's name without the path of its parent.
    pub fn get_local_name(&self, id: InstanceId) -> Option<&str> {
        let instance = self.instances.get(id)?;
        let name = instance.name.as_deref()?;
        let parent_name = instance.parent.and_then(|parent| self.instances[parent].name.as_deref());
        parent_name.and_then(|parent_name| name.strip_prefix(parent_name)?.strip_prefix('/')).or(Some(name))
    }

    /// Returns the count of rigid sub-assemblies whose subtrees contain all of `instances`.
    pub fn compute_rigid_level(&self, instances: impl IntoIterator<Item = InstanceId, IntoIter: Clone>) -> usize {
        let mut others = instances.into_iter();
        let candidates = others.next().into_iter().flat_map(|first| self.ancestry(first));
        let contains_all = |root: InstanceId| others.clone().all(|other| self.is_in_subtree(other, root));
        candidates.skip_while(|&root| !contains_all(root)).filter(|&root| !self.instances[root].flexible).count()
    }

    /// Returns whether the instance exists, and neither it nor an ancestor is suppressed.
    pub fn is_active(&self, id: InstanceId) -> bool {
        self.instances.get(id).is_some() && self.ancestry(id).all(|ancestor| !self.instances[ancestor].suppressed)
    }

    fn is_joint_active(&self, joint: &Joint) -> bool {
        !joint.suppressed && self.is_active(joint.a.instance) && self.is_active(joint.b.instance)
    }

    pub fn active_instances(&self) -> impl Iterator<Item = (InstanceId, &Instance)> + Clone {
        self.instances.iter().filter(|&(id, _)| self.is_active(id))
    }

    pub fn active_joints(&self) -> impl Iterator<Item = (JointId, &Joint)> + Clone {
        self.joints.iter().filter(|(_, joint)| self.is_joint_active(joint))
    }

    pub fn active_mates(&self) -> impl Iterator<Item = (MateId, &Mate)> + Clone {
        self.mates.iter().filter(|(_, mate)| !mate.suppressed && mate.ends().all(|end| self.is_active(end.instance)))
    }

    pub fn active_relations(&self) -> impl Iterator<Item = (RelationId, &Relation)> + Clone {
        self.relations.iter().filter(|(_, relation)| {
            !relation.suppressed && relation.ends().iter().all(|end| self.is_joint_active(&self.joints[end.joint]))
        })
    }
}

/// [`Table::try_get`] with the assembly's error type.
#[inline]
pub fn get_item<T: Item>(table: &Table<T>, id: Id<T>) -> Result<&T, AssemblyError>
where
    ItemId: From<Id<T>>,
{
    table.try_get(id)
}

/// Returns the id of the item of `table` that is called `name`.
pub fn find_item<T: Item>(table: &Table<T>, name: &str) -> Result<Id<T>, AssemblyError>
where
    ItemId: From<Id<T>>,
{
    table.find(name).ok_or_else(|| AssemblyError::UnknownItem(Label::new::<T>(None, Some(name))))
}
