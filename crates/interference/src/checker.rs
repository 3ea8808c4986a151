//! The [`Checker`] facade.

use mateline_assembly::{Assembly, Goal, JointId, PartId, Target};
use mateline_base::Control;
use mateline_mesh::RepairReport;

use crate::continuous::drag::{DragRequest, drag_until_contact};
use crate::continuous::drive::drive_until_contact;
use crate::continuous::report::{ContactStopResult, SweepFrame, SweepReport};
use crate::continuous::sweep::check_path;
use crate::continuous::waypoints::WaypointPath;
use crate::discrete::DiscreteChecker;
use crate::error::InterferenceError;
use crate::options::Options;
use crate::pair::Pair;
use crate::scene::SceneBuilder;

/// Checks an assembly for interference, repeatedly and incrementally.
///
/// A checker caches each part's prepared meshes and the last result, so a later check tests only the pairs of instances
/// that have moved or changed. A mesh file is read once; replace its part to read the file again.
#[derive(Clone, Default)]
pub struct Checker {
    options: Options,
    scene_builder: SceneBuilder,
    discrete: DiscreteChecker,
}

impl Checker {
    /// Returns a checker with empty caches. Fails if `options` are out of range.
    pub fn new(options: Options) -> Result<Self, InterferenceError> {
        options.validate()?;
        Ok(Self { options, ..Self::default() })
    }

    /// Returns the options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Sets the options of later checks. The prepared parts are kept.
    pub fn set_options(&mut self, options: Options) -> Result<(), InterferenceError> {
        options.validate()?;
        self.options = options;
        self.discrete.invalidate_results();
        Ok(())
    }

    /// Returns the result of the last [`Self::check`].
    pub fn pairs(&self) -> &[Pair] {
        self.discrete.pairs()
    }

    /// Returns the number of instances that had collision geometry in the last call.
    pub fn instance_count(&self) -> usize {
        self.scene_builder.object_count()
    }

    /// Returns the number of pairs on which the last [`Self::check`] ran the narrow phase. The other pairs were culled
    /// by the broad phase, were unchanged, or had the parts and the relative pose of another pair.
    pub fn narrow_phase_pair_count(&self) -> usize {
        self.discrete.narrow_phase_pair_count()
    }

    /// Returns the repairs made to the meshes of `part`, if the last call used that part.
    pub fn repairs(&self, part: PartId) -> Option<RepairReport> {
        self.scene_builder.repairs(part)
    }

    /// Returns the pairs that interfere at the current poses, in the order of the instances. Does not solve `assembly`.
    pub fn check(&mut self, assembly: &Assembly, control: &Control) -> Result<&[Pair], InterferenceError> {
        self.discrete.check(&mut self.scene_builder, assembly, &self.options, control)
    }

    /// Checks a copy of `assembly` continuously while `target` moves through `range`, which is clamped to its limits.
    /// Calls `on_frame` for each of `step_count + 1` equally spaced frames.
    ///
    /// The ends of each contact interval are accurate to 1e-7 of the range, for any `step_count`.
    pub fn sweep(
        &mut self,
        assembly: &Assembly,
        target: Target,
        range: [f64; 2],
        step_count: usize,
        control: &Control,
        on_frame: impl FnMut(SweepFrame),
    ) -> Result<SweepReport, InterferenceError> {
        let path = WaypointPath::from_range(assembly, target, range, step_count)?;
        check_path(&mut self.scene_builder, &self.discrete, &self.options, assembly, &path, control, on_frame)
    }

    /// Checks a trajectory: moves a copy of `assembly` through `waypoints`, interpolating linearly in joint space.
    /// Calls `on_frame` for each waypoint.
    ///
    /// `waypoints` is a row-major matrix with one column for each of `targets`. Its values are clamped to their limits.
    /// The path parameter in the results is a fractional waypoint index: 2.5 is midway between waypoints 2 and 3.
    pub fn follow(
        &mut self,
        assembly: &Assembly,
        targets: &[Target],
        waypoints: &[f64],
        control: &Control,
        on_frame: impl FnMut(SweepFrame),
    ) -> Result<SweepReport, InterferenceError> {
        let path = WaypointPath::from_waypoints(assembly, targets, waypoints)?;
        check_path(&mut self.scene_builder, &self.discrete, &self.options, assembly, &path, control, on_frame)
    }

    /// Drives `assembly` like [`Assembly::set`], but stops just before the first new clash.
    ///
    /// A pair that clashes at the start stops the motion only if it separates and then clashes again.
    pub fn set_until_contact(
        &mut self,
        assembly: &mut Assembly,
        targets: &[(Target, f64)],
        control: &Control,
    ) -> Result<ContactStopResult, InterferenceError> {
        drive_until_contact(&mut self.scene_builder, &self.options, assembly, targets, control)
    }

    /// Drags `assembly` like [`Assembly::drag_to`], but stops just before the first new clash.
    ///
    /// A drag has no unique path. Between two steps of the solver, each pair's relative motion is taken to be a screw.
    pub fn drag_until_contact(
        &mut self,
        assembly: &mut Assembly,
        goals: &[Goal],
        locked: &[JointId],
        control: &Control,
    ) -> Result<ContactStopResult, InterferenceError> {
        drag_until_contact(&mut self.scene_builder, &self.options, assembly, DragRequest { goals, locked }, control)
    }
}
