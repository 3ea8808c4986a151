//! The facade. Each method validates its arguments or forwards them, and contains no algorithm.

use std::sync::Arc;

use mateline_base::{Arena, Control};
use mateline_geom::{Axis, Point, Pose, Unit};

use crate::model::error::{AssemblyError, InItem};
use crate::model::feature::{Feature, Source};
use crate::model::instance::{Instance, InstanceId};
use crate::model::item::{ItemId, Label};
use crate::model::joint::{Joint, JointId, JointValue, Motion};
use crate::model::mate::{Mate, MateId};
use crate::model::part::{Colour, Part, PartId};
use crate::model::relation::{Relation, RelationId};
use crate::model::removal::remove_items;
use crate::model::resolve::{resolve_feature, resolve_joint_frames};
use crate::model::subassembly::add_subassembly;
use crate::model::tables::{Model, Tolerance, find_item, get_item};
use crate::model::target::{Target, sample_interval};
use crate::model::value::{Value, Values};
use crate::solver::diagnose::group::update_diagnoses;
use crate::solver::diagnose::mobility::{Mobility, compute_mobility};
use crate::solver::diagnose::summary::summarize_diagnoses;
use crate::solver::drag::goal::Goal;
use crate::solver::drag::{DragCache, drag};
use crate::solver::drive::{DriveCache, drive};
use crate::solver::mechanism::{Mechanism, StepObserver};
use crate::solver::rates::{Rates, compute_rates};
use crate::solver::report::{Diagnosis, Outcome};
use crate::solver::workspace::Workspace;
use crate::topology::SpanningTree;

/// Instances of parts, constrained by joints, mates and relations.
///
/// An edit moves nothing. The next solve, drive, drag or diagnosis does. A clone copies only the poses and the joint
/// coordinates, and shares the items until either side edits them.
#[derive(Debug)]
pub struct Assembly {
    pub(crate) mechanism: Mechanism,
    /// Allocated on first use, and not cloned.
    scratch: Option<Box<Scratch>>,
}

#[derive(Debug, Default)]
struct Scratch {
    workspace: Workspace,
    caches: MotionCaches,
}

#[derive(Debug, Default)]
struct MotionCaches {
    drive: DriveCache,
    drag: DragCache,
}

/// A step callback. It receives the assembly after each step of a motion, and returns whether to accept that step.
pub type Veto<'a> = &'a mut dyn FnMut(&Assembly) -> bool;

/// Presents the steps of a motion to a [`Veto`] as an [`Assembly`].
struct VetoObserver<'a> {
    veto: Veto<'a>,
    preview: Option<Assembly>,
}

impl StepObserver for VetoObserver<'_> {
    fn review_step(&mut self, start: &Mechanism, write_step: &mut dyn FnMut(&mut Mechanism)) -> bool {
        let preview = self.preview.get_or_insert_with(|| Assembly { mechanism: start.clone(), scratch: None });
        write_step(&mut preview.mechanism);
        (self.veto)(preview)
    }
}

impl Clone for Assembly {
    fn clone(&self) -> Self {
        Self { mechanism: self.mechanism.clone(), scratch: None }
    }

    /// Keeps the memory and a compiled drag, so that restoring a snapshot allocates nothing.
    fn clone_from(&mut self, source: &Self) {
        self.mechanism.clone_from(&source.mechanism);
    }
}

impl PartialEq for Assembly {
    fn eq(&self, other: &Self) -> bool {
        self.mechanism == other.mechanism
    }
}

impl Default for Assembly {
    fn default() -> Self {
        Self::new(Unit::default())
    }
}

macro_rules! define_lookups {
    ($($table:ident, $get:ident, $find:ident, $item:ty, $id:ty;)*) => {$(
        #[doc = concat!("Returns the ", stringify!($table), ", oldest first.")]
        pub fn $table(&self) -> &Arena<$item> {
            &self.model().$table
        }

        #[doc = concat!("Returns the ", stringify!($get), " `id`.")]
        pub fn $get(&self, id: $id) -> Result<&$item, AssemblyError> {
            get_item(&self.model().$table, id)
        }

        #[doc = concat!("Returns the id of the ", stringify!($get), " called `name`.")]
        pub fn $find(&self, name: &str) -> Result<$id, AssemblyError> {
            find_item(&self.model().$table, name)
        }
    )*};
}

/// Queries.
impl Assembly {
    /// Creates an empty assembly whose lengths are in `unit`.
    pub fn new(unit: Unit) -> Self {
        Self { mechanism: Mechanism::new(unit), scratch: None }
    }

    #[inline]
    fn model(&self) -> &Model {
        &self.mechanism.model
    }

    define_lookups! {
        parts, part, find_part, Arc<Part>, PartId;
        instances, instance, find_instance, Instance, InstanceId;
        joints, joint, find_joint, Joint, JointId;
        mates, mate, find_mate, Mate, MateId;
        relations, relation, find_relation, Relation, RelationId;
    }

    /// Returns the assembly's name, which exports use.
    pub fn name(&self) -> Option<&str> {
        self.model().name.as_deref()
    }

    /// Returns the unit of every length.
    pub fn unit(&self) -> Unit {
        self.model().unit
    }

    /// Returns the closure error that is accepted in a loop.
    pub fn tolerance(&self) -> Tolerance {
        self.model().tolerance
    }

    /// Returns the item `id` as a message names it.
    pub fn label(&self, id: impl Into<ItemId>) -> Label {
        self.model().get_label(id)
    }

    /// Returns the name of the item `id`, if it exists and has one.
    pub fn name_of(&self, id: impl Into<ItemId>) -> Option<&str> {
        self.model().get_name(id.into())
    }

    /// Returns the host's tag on the item `id`.
    pub fn tag(&self, id: impl Into<ItemId>) -> Result<u64, AssemblyError> {
        self.model().get_tag(id.into())
    }

    /// Returns `world_from_instance`.
    pub fn pose(&self, id: InstanceId) -> Result<Pose, AssemblyError> {
        self.instance(id).map(|_| self.poses()[id.index()])
    }

    /// Returns `world_from_instance` of every instance, including nested ones, by
    /// [`Id::index`](mateline_base::Id::index). The pose of a vacant slot is unspecified.
    pub fn poses(&self) -> &[Pose] {
        &self.mechanism.state.poses
    }

    /// Returns `id` and then its ancestors, or nothing if `id` does not exist.
    pub fn ancestry(&self, id: InstanceId) -> impl Iterator<Item = InstanceId> + Clone {
        self.model().ancestry(id)
    }

    /// Returns whether the instance exists, and neither it nor an ancestor is suppressed.
    pub fn is_active(&self, id: InstanceId) -> bool {
        self.model().is_active(id)
    }

    /// Returns the active instances that have a part, oldest first, each with its part and `world_from_instance`.
    pub fn leaves(&self) -> impl Iterator<Item = (InstanceId, PartId, &Pose)> + Clone {
        self.model()
            .active_instances()
            .filter_map(|(id, instance)| Some((id, instance.part?, &self.poses()[id.index()])))
    }

    /// Traverses the tree of sub-assemblies: returns every active instance with its depth, in depth-first pre-order.
    pub fn walk(&self) -> Vec<(InstanceId, usize)> {
        self.model().traverse_instances()
    }

    /// Returns the instance's name without the path of its parent: `arm` for `left/arm`.
    pub fn local_name(&self, id: InstanceId) -> Option<&str> {
        self.model().get_local_name(id)
    }

    /// Returns the instance's colour, or else that of its nearest ancestor that has one.
    pub fn colour(&self, id: InstanceId) -> Option<Colour> {
        self.ancestry(id).find_map(|ancestor| self.instances()[ancestor].colour)
    }

    /// Returns the feature that `source` refers to on `instance`, if it exists and is valid.
    pub fn feature(&self, instance: InstanceId, source: &Source<Feature>) -> Option<Feature> {
        resolve_feature(self.model(), instance, source).ok()
    }

    /// Returns the coordinates of the joint `id`, including its constants.
    pub fn values(&self, id: JointId) -> Result<&Values, AssemblyError> {
        self.joint(id).map(|_| &self.mechanism.state.values[id.index()])
    }

    /// Returns one free coordinate.
    pub fn value(&self, coordinate: JointValue) -> Result<f64, AssemblyError> {
        self.target_value(coordinate.into())
    }

    /// Returns every free coordinate of every joint, oldest joint first.
    pub fn free_values(&self) -> impl Iterator<Item = (JointValue, f64)> {
        self.joints().iter().flat_map(|(joint, item)| {
            let values = &self.mechanism.state.values[joint.index()];
            item.kind.free_values().iter().map(move |&value| (JointValue { joint, value }, values[value]))
        })
    }

    /// Returns `instance_from_frame` for the ends a and b of the joint `id`, with named features resolved.
    pub fn frames(&self, id: JointId) -> Result<[Pose; 2], AssemblyError> {
        resolve_joint_frames(self.model(), id)
    }

    /// Returns the motion of the joint `id`, from instance a to instance b.
    pub fn motion(&self, id: JointId) -> Result<Motion, AssemblyError> {
        Ok(self.joint(id)?.build_motion(self.frames(id)?, self.values(id)?))
    }

    /// Returns the joints that are not suppressed, and whose ends are on active instances.
    pub fn active_joints(&self) -> impl Iterator<Item = (JointId, &Joint)> + Clone {
        self.model().active_joints()
    }

    /// Returns the mates that are not suppressed, and whose ends are on active instances.
    pub fn active_mates(&self) -> impl Iterator<Item = (MateId, &Mate)> + Clone {
        self.model().active_mates()
    }

    /// Returns the relations that are not suppressed, and whose coordinates are on active joints.
    pub fn active_relations(&self) -> impl Iterator<Item = (RelationId, &Relation)> + Clone {
        self.model().active_relations()
    }

    /// Returns a spanning forest of the active instances.
    pub fn spanning_tree(&self) -> SpanningTree {
        SpanningTree::new(self.model())
    }

    /// Returns the drive target called `name`: a mate, a joint's first free coordinate, or `joint.value`.
    pub fn find_target(&self, name: &str) -> Result<Target, AssemblyError> {
        Target::find(self.model(), &self.mechanism.state, name)
    }

    /// Returns the current value of `target`.
    pub fn target_value(&self, target: Target) -> Result<f64, AssemblyError> {
        target.get_value(self.model(), &self.mechanism.state)
    }

    /// Returns whether `target` is an angle. Otherwise it is a length.
    pub fn is_angle(&self, target: Target) -> bool {
        target.is_angle(self.model())
    }

    /// Returns the value that setting `target` to `number` aims for. A joint coordinate is clamped to its limits, and
    /// an invalid value of a mate is an error.
    pub fn clamp(&self, target: Target, number: f64) -> Result<f64, AssemblyError> {
        target.clamp(self.model(), &self.mechanism.state, number)
    }

    /// Returns the `steps + 1` evenly spaced values of a sweep, from exactly the clamped `from` to the clamped `to`.
    pub fn sweep_values(&self, target: Target, from: f64, to: f64, steps: usize) -> Result<Vec<f64>, AssemblyError> {
        Ok(sample_interval(self.clamp(target, from)?, self.clamp(target, to)?, steps)?)
    }

    /// Returns the position uncertainty: how far a point may be from its exact position, because a loop was closed only
    /// within the [`Tolerance`]. It is usually zero, and is zero after an edit until the next solve.
    pub fn slack(&self) -> f64 {
        if self.mechanism.is_solved() { self.mechanism.as_solved().solution.position_uncertainty } else { 0.0 }
    }
}

/// Edits. None of them moves an instance other than those that it names.
impl Assembly {
    /// Sets the assembly's name.
    pub fn set_name(&mut self, name: Option<String>) {
        self.mechanism.model.name = name;
    }

    /// Sets the closure error that is accepted in a loop.
    pub fn set_tolerance(&mut self, tolerance: Tolerance) -> Result<(), AssemblyError> {
        self.mechanism.edit().set_tolerance(tolerance)
    }

    /// Adds a part, which other assemblies may share.
    pub fn add_part(&mut self, part: impl Into<Arc<Part>>) -> Result<PartId, AssemblyError> {
        self.mechanism.edit().store_part(None, part.into())
    }

    /// Replaces a part after the host has rebuilt it. Joints and mates on its named features follow at the next solve.
    ///
    /// Fails if a joint or a mate would lose its feature. The error names the first.
    pub fn replace_part(&mut self, id: PartId, part: impl Into<Arc<Part>>) -> Result<(), AssemblyError> {
        self.mechanism.edit().store_part(Some(id), part.into()).map(drop)
    }

    /// Adds an instance at `world_from_instance`.
    pub fn add_instance(&mut self, instance: Instance, world_from_instance: Pose) -> Result<InstanceId, AssemblyError> {
        self.mechanism.edit().add_instance(instance, world_from_instance)
    }

    /// Adds `instance` with a copy of `source` as its children, and returns its id. The parts are shared, not copied.
    ///
    /// Each copy moves independently. Its names get the prefix of the instance's name and a slash: `left/arm`. If
    /// `instance` has no name, the copied items have none.
    pub fn add_subassembly(
        &mut self,
        source: &Assembly,
        instance: Instance,
        world_from_source: Pose,
    ) -> Result<InstanceId, AssemblyError> {
        add_subassembly(
            &mut self.mechanism.edit(),
            source.model(),
            &source.mechanism.state,
            instance,
            world_from_source,
        )
    }

    /// Replaces every property of an instance except its pose.
    pub fn replace_instance(&mut self, id: InstanceId, instance: Instance) -> Result<(), AssemblyError> {
        self.mechanism.edit().replace_instance(id, instance)
    }

    /// Moves an instance to `world_from_instance`, with its descendants, regardless of its constraints.
    ///
    /// Joints keep their coordinates. The next solve therefore moves the instance's kinematic children with it, and
    /// moves it back if it has a kinematic parent. To move an instance within its constraints, drag it.
    pub fn set_pose(&mut self, id: InstanceId, world_from_instance: Pose) -> Result<(), AssemblyError> {
        self.mechanism.edit().set_pose(id, world_from_instance)
    }

    /// Rotates an instance by `angle` about the world-space `axis`. See [`Self::set_pose`].
    pub fn turn(&mut self, id: InstanceId, axis: &Axis, angle: f64) -> Result<(), AssemblyError> {
        self.mechanism.edit().rotate(id, axis, angle)
    }

    /// Adds a joint. `values` gives its constants and its initial free coordinates, which are clamped to the limits.
    ///
    /// Other constants are zero. Other free coordinates are measured from the poses, in (−π, π] or else within the
    /// limits.
    pub fn add_joint(&mut self, joint: Joint, values: &[(Value, f64)]) -> Result<JointId, AssemblyError> {
        self.mechanism.edit().store_joint(None, joint, values)
    }

    /// Replaces a joint. Coordinates that are not in `values` are unchanged.
    pub fn replace_joint(&mut self, id: JointId, joint: Joint, values: &[(Value, f64)]) -> Result<(), AssemblyError> {
        self.mechanism.edit().store_joint(Some(id), joint, values).map(drop)
    }

    /// Adds a mate.
    pub fn add_mate(&mut self, mate: Mate) -> Result<MateId, AssemblyError> {
        self.mechanism.edit().store_mate(None, mate)
    }

    /// Replaces a mate.
    pub fn replace_mate(&mut self, id: MateId, mate: Mate) -> Result<(), AssemblyError> {
        self.mechanism.edit().store_mate(Some(id), mate).map(drop)
    }

    /// Adds a relation between two free coordinates.
    pub fn add_relation(&mut self, relation: Relation) -> Result<RelationId, AssemblyError> {
        self.mechanism.edit().store_relation(None, relation)
    }

    /// Replaces a relation.
    pub fn replace_relation(&mut self, id: RelationId, relation: Relation) -> Result<(), AssemblyError> {
        self.mechanism.edit().store_relation(Some(id), relation).map(drop)
    }

    /// Removes `items`, the descendants of removed instances, and every joint, mate and relation that loses an end. A
    /// part can be removed only with all of its instances. Each call scans the whole assembly, so pass many items at
    /// once.
    pub fn remove(&mut self, items: &[ItemId]) -> Result<(), AssemblyError> {
        remove_items(&mut self.mechanism.edit(), items)
    }

    /// Suppresses or restores an instance, a joint, a mate or a relation.
    pub fn suppress(&mut self, item: impl Into<ItemId>, suppressed: bool) -> Result<(), AssemblyError> {
        self.mechanism.edit().set_suppressed(item.into(), suppressed)
    }
}

/// Algorithms. Each solves the assembly first if it was edited. An error or a cancellation undoes that solve too.
impl Assembly {
    /// Satisfies every joint, mate and relation. What is satisfied already does not move.
    ///
    /// A conflict is a result, not an error: `ok` is false, the connected component with the conflict keeps its bits,
    /// and the other components are solved. [`Self::diagnose`] lists the conflicting constraints.
    pub fn solve(&mut self, control: &Control) -> Result<Outcome, AssemblyError> {
        self.with_solution(control, |mechanism, _, _| Ok(mechanism.as_solved().solution.to_outcome()))
    }

    /// Drives all `targets` together to their values, clamped to their limits, without changing branch.
    ///
    /// If a dead point or another limit blocks the path, nothing changes, and the outcome has the last feasible value
    /// of the first target. A target that occurs twice takes its last value.
    pub fn set(&mut self, targets: &[(Target, f64)], control: &Control) -> Result<Outcome, AssemblyError> {
        self.with_solution(control, |mechanism, workspace, caches| {
            drive(mechanism, targets, None, &mut caches.drive, workspace, control)
        })
    }

    /// Drives like [`Self::set`], and passes each step to `veto`. No step rotates anything by more than 0.3 rad.
    ///
    /// A rejected step is halved, down to 1e-9 of the path. The assembly then stays at the last accepted step.
    pub fn set_until(
        &mut self,
        targets: &[(Target, f64)],
        control: &Control,
        veto: Veto,
    ) -> Result<Outcome, AssemblyError> {
        let mut observer = VetoObserver { veto, preview: None };
        self.with_solution(control, |mechanism, workspace, caches| {
            drive(mechanism, targets, Some(&mut observer), &mut caches.drive, workspace, control)
        })
    }

    /// Moves `point`, in the instance's coordinates, as near to the world position `to` as the constraints allow,
    /// without changing branch. Not reaching `to` is not a failure.
    ///
    /// In an ungrounded component the first instance is fixed, unless `instance` cannot move relative to it.
    pub fn drag(
        &mut self,
        instance: InstanceId,
        point: Point,
        to: Point,
        control: &Control,
    ) -> Result<Outcome, AssemblyError> {
        self.drag_to(&[Goal::point(instance, point, to)], &[], control, None)
    }

    /// Drags like [`Self::drag`], for any count of points or frames, with the coordinates of the `locked` joints
    /// constant.
    ///
    /// A step that `veto` rejects is shortened, and the assembly stays at the last accepted step.
    pub fn drag_to(
        &mut self,
        goals: &[Goal],
        locked: &[JointId],
        control: &Control,
        veto: Option<Veto>,
    ) -> Result<Outcome, AssemblyError> {
        for goal in goals {
            self.instance(goal.instance)?;
            goal.validate(self.model()).in_item(|| self.label(goal.instance))?;
        }
        for &joint in locked {
            self.joint(joint)?;
        }
        let mut observer = veto.map(|veto| VetoObserver { veto, preview: None });
        let observer = observer.as_mut().map(|observer| observer as &mut dyn StepObserver);
        self.with_solution(control, |mechanism, workspace, caches| {
            Ok(drag(mechanism, goals, locked, observer, &mut caches.drag, workspace, control)?)
        })
    }

    /// Returns the degrees of freedom, the conflicts and the redundant constraints. Only the loops that were edited or
    /// have moved since the last call are analysed again.
    pub fn diagnose(&mut self, control: &Control) -> Result<Diagnosis, AssemblyError> {
        self.with_solution(control, |mechanism, workspace, _| {
            update_diagnoses(mechanism, workspace, control)?;
            Ok(summarize_diagnoses(mechanism.as_solved()))
        })
    }

    /// Returns the degrees of freedom of each active instance at its current pose, under the conditions of
    /// [`Diagnosis::dof`]. Limits are ignored.
    pub fn mobility(&mut self, control: &Control) -> Result<Vec<Mobility>, AssemblyError> {
        self.with_solution(control, |mechanism, workspace, _| {
            update_diagnoses(mechanism, workspace, control)?;
            Ok(compute_mobility(mechanism.as_solved(), workspace, control))
        })
    }

    /// Returns the velocity ratios: the minimum-norm derivatives by `target`, with the driven and the `held`
    /// coordinates constant. Returns `None` if `target` cannot move: at a dead point, at a limit, or in a conflict.
    pub fn rates(
        &mut self,
        target: Target,
        held: &[JointValue],
        control: &Control,
    ) -> Result<Option<Rates>, AssemblyError> {
        self.target_value(target)?;
        for &coordinate in held {
            self.model().check_free(coordinate)?;
        }
        self.with_solution(control, |mechanism, workspace, _| {
            compute_rates(mechanism.as_solved(), target, held, workspace, control)
        })
    }

    /// Runs [`Mechanism::with_solution`] with this assembly's scratch memory.
    fn with_solution<Output>(
        &mut self,
        control: &Control,
        operation: impl FnOnce(&mut Mechanism, &mut Workspace, &mut MotionCaches) -> Result<Output, AssemblyError>,
    ) -> Result<Output, AssemblyError> {
        let Scratch { workspace, caches } = &mut **self.scratch.get_or_insert_default();
        if !self.mechanism.is_solved() {
            caches.drive = DriveCache::default();
            caches.drag.invalidate();
        }
        self.mechanism.with_solution(workspace, control, |mechanism, workspace| operation(mechanism, workspace, caches))
    }
}
