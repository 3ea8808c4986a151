//! The state of inverse kinematics between calls, for an open or a closed chain.
//!
//! A call sets the working configuration, advances it, and commits it as the result only if it succeeds.

use std::sync::Arc;

use fastrand::Rng;
use mateline_assembly::{Assembly, JointKind};
use mateline_base::Control;
use mateline_base::limits::{self, check_positive};
use mateline_geom::{Pose, pose};

use super::closed_search::ClosedSearch;
use super::objective::{ErrorMetric, Objective};
use super::open_search::OpenSearch;
use super::problem::{IkOptions, IkOutcome, Miss, SearchCounts, Target, Tip};
use crate::closed_chain::ClosedChainSolver;
use crate::configuration::Configuration;
use crate::error::{KinematicsError, check_length};
use crate::model::robot::CompiledRobot;
use crate::open_chain::serial_chain::SerialChain;
use crate::tolerances::MAX_CLOSED_RESTARTS;

/// Whether a solve may leave the branch of its initial guess.
#[derive(Clone, Copy)]
pub(crate) enum Restarts {
    Allowed,
    Forbidden,
}

/// A configuration, and the pose error of each end effector in it.
#[derive(Clone, Debug)]
pub(crate) struct IkState {
    pub configuration: Configuration,
    pub errors: Vec<Miss>,
}

/// The difference in one independent coordinate between two configurations.
#[derive(Clone, Copy)]
pub(crate) struct CoordinateChange {
    /// In radians, or for a translation as a fraction of the arm's length.
    pub scaled: f64,
    /// Whether a change of 2π moves no end effector.
    pub is_periodic: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct IkSolver {
    pub robot: Arc<CompiledRobot>,
    pub tips: Vec<Tip>,
    pub options: IkOptions,
    metric: ErrorMetric,
    /// The validated targets of the last [`Self::advance`].
    targets: Vec<Target>,
    open_search: OpenSearch,
    closed_search: ClosedSearch,
    /// The robot's home configuration, with the locked coordinates driven.
    home: Configuration,
    pub working: IkState,
    /// The result of the last successful call.
    pub result: IkState,
}

impl IkSolver {
    pub fn new(robot: &Arc<CompiledRobot>, tips: &[Tip], options: &IkOptions) -> Result<Self, KinematicsError> {
        options.validate()?;
        limits::check_count("tips", tips.len(), limits::MAX_END_EFFECTORS)?;
        check_positive("number of tips", tips.len() as f64)?;
        for &index in &options.locked {
            robot.check_index(index)?;
        }
        let mut tips = tips.to_vec();
        let mut chains = Vec::new();
        for tip in &mut tips {
            chains.push(SerialChain::extract(robot, tip.instance, &tip.offset)?);
            tip.offset = pose::validate(&tip.offset)?;
            for weight in [tip.position_weight, tip.rotation_weight] {
                check_positive("tip's weight", weight)
                    .map_err(|cause| KinematicsError::Invalid { item: robot.assembly.label(tip.instance), cause })?;
            }
        }
        let metric = ErrorMetric::new(robot, &chains, &tips);
        let mut home = Configuration { values: robot.coordinates.home_values.clone(), assembly: None };
        if robot.is_closed() {
            let solver = ClosedChainSolver { robot, control: &Control::default() };
            home.assembly = Some(solver.lock_coordinates(robot.assembly.clone(), &options.locked)?);
        }
        let state = IkState { configuration: home.clone(), errors: vec![Miss::default(); tips.len()] };
        Ok(Self {
            robot: robot.clone(),
            options: options.clone(),
            metric,
            targets: vec![Pose::identity().into(); tips.len()],
            open_search: OpenSearch::new(&robot.coordinates, chains, &options.locked, metric),
            closed_search: ClosedSearch::default(),
            working: state.clone(),
            result: state,
            home,
            tips,
        })
    }

    /// Returns the length by which distances are scaled.
    pub fn arm_length(&self) -> f64 {
        self.metric.arm_length
    }

    /// Solves for `targets` from the initial guess in `values`, and overwrites `values` with the result.
    pub fn solve(
        &mut self,
        targets: &[Target],
        values: &mut [f64],
        control: &Control,
    ) -> Result<IkOutcome, KinematicsError> {
        self.set_start(values, control)?;
        let outcome = self.advance(targets, Restarts::Allowed, control)?;
        values.copy_from_slice(&self.working.configuration.values);
        self.commit_result();
        Ok(outcome)
    }

    /// Runs [`Self::solve`] for each set of `targets` and `values`, on clones. On an error `values` is unchanged.
    pub fn solve_batch(
        &self,
        targets: &[Target],
        values: &mut [f64],
        control: &Control,
    ) -> Result<Vec<IkOutcome>, KinematicsError> {
        /// The memory for one set's result, other than its coordinates.
        const BYTES_PER_SET: usize = 400;
        let tip_count = self.tips.len();
        let value_count = self.robot.coordinates.count();
        let set_count = targets.len().div_ceil(tip_count);
        check_length("targets", targets.len(), set_count * tip_count)?;
        check_length("values", values.len(), set_count * value_count)?;
        limits::check_memory("targets", set_count, BYTES_PER_SET + value_count * size_of::<f64>())?;
        let initial_guesses = &*values;
        let cancel = control.cancel;
        let solve_set = |solver: &mut Self, set_index: usize| {
            // The result must not depend on which sets this thread solved before.
            if solver.robot.is_closed() {
                solver.working.configuration = solver.home.clone();
                solver.result.configuration = solver.home.clone();
            }
            let mut values = initial_guesses[set_index * value_count..][..value_count].to_vec();
            let targets = &targets[set_index * tip_count..][..tip_count];
            let outcome = solver.solve(targets, &mut values, &Control { cancel, ..Control::default() });
            outcome.map(|outcome| (outcome, values))
        };
        let results: Vec<_> =
            control.parallel_map(set_count, || self.clone(), solve_set)?.into_iter().collect::<Result<_, _>>()?;
        for (value, solved) in values.iter_mut().zip(results.iter().flat_map(|(_, values)| values)) {
            *value = *solved;
        }
        Ok(results.into_iter().map(|(outcome, _)| outcome).collect())
    }

    /// Returns a copy of the assembly in the configuration of the last result.
    pub fn result_assembly(&self, control: &Control) -> Result<Assembly, KinematicsError> {
        let solver = ClosedChainSolver { robot: &self.robot, control };
        match &self.result.configuration.assembly {
            Some(assembly) => solver.unlock_coordinates(assembly.clone(), &self.options.locked),
            None => solver.solve_positions(&self.result.configuration.values),
        }
    }

    /// Returns the change from `from` to `to` in each independent coordinate.
    pub fn coordinate_changes<'a>(&'a self, from: &'a [f64], to: &'a [f64]) -> impl Iterator<Item = CoordinateChange> {
        let coordinates = &self.robot.coordinates;
        let unknowns = &self.open_search.local.unknowns;
        (0..from.len()).filter(|&index| coordinates.is_independent(index)).map(move |index| {
            let id = coordinates.ids[index];
            let change = to[index] - from[index];
            match unknowns.binary_search_by_key(&index, |unknown| unknown.coordinate_index).map(|found| unknowns[found])
            {
                Ok(unknown) => CoordinateChange { scaled: change / unknown.scale, is_periodic: unknown.is_periodic },
                Err(_) if id.value.is_angle() => CoordinateChange {
                    scaled: change,
                    is_periodic: !matches!(self.robot.assembly.joints()[id.joint].kind, JointKind::Screw(screw) if screw.pitch != 0.0),
                },
                Err(_) => CoordinateChange { scaled: change / self.metric.arm_length, is_periodic: false },
            }
        })
    }

    /// Makes the working state the result.
    pub fn commit_result(&mut self) {
        self.result.configuration.copy_from(&self.working.configuration);
        self.result.errors.copy_from_slice(&self.working.errors);
    }

    /// Sets the working configuration to `values`, clamped to the limits.
    pub fn set_start(&mut self, values: &[f64], control: &Control) -> Result<(), KinematicsError> {
        self.robot.check_values(values)?;
        let working = &mut self.working.configuration;
        // A known configuration of a closed chain needs no solve.
        let is_match = |known: &&Configuration| known.assembly.is_some() && known.values == values;
        if let Some(known) = [&self.home, &self.result.configuration].into_iter().find(is_match) {
            working.copy_from(known);
            return Ok(());
        }
        for ((clamped, value), [lower, upper]) in
            working.values.iter_mut().zip(values).zip(&self.robot.coordinates.limits)
        {
            *clamped = value.max(*lower).min(*upper);
        }
        if self.robot.is_closed() {
            let solver = ClosedChainSolver { robot: &self.robot, control };
            let assembly = solver.solve_positions(&working.values)?;
            *working = Configuration::from_assembly(solver.lock_coordinates(assembly, &self.options.locked)?);
        }
        Ok(())
    }

    /// Moves the working configuration to `targets`, or as close as the search finds.
    pub fn advance(
        &mut self,
        targets: &[Target],
        restarts: Restarts,
        control: &Control,
    ) -> Result<IkOutcome, KinematicsError> {
        control.check_cancelled()?;
        check_length("targets", targets.len(), self.tips.len())?;
        for (validated, target) in self.targets.iter_mut().zip(targets) {
            *validated = target.validate()?;
        }
        let max_restarts = match restarts {
            Restarts::Allowed => self.max_restarts(),
            Restarts::Forbidden => 0,
        };
        let objective =
            Objective { tips: &self.tips, targets: &self.targets, options: &self.options, metric: self.metric };
        let SearchCounts { iterations, restarts } = match &mut self.working.configuration {
            Configuration { assembly: Some(assembly), .. } => {
                self.closed_search.solve(assembly, &objective, max_restarts, control)?
            }
            Configuration { values, assembly: None } => {
                self.open_search.set_initial_guess(values);
                self.open_search.solve(&objective, max_restarts, control)?
            }
        };
        Ok(IkOutcome { iterations, restarts, ..self.extract_result() })
    }

    /// Runs only the restart with `restart_number` from the working configuration, for the targets of the last
    /// [`Self::advance`].
    pub fn restart(
        &mut self,
        restart_number: usize,
        rng: &mut Rng,
        control: &Control,
    ) -> Result<IkOutcome, KinematicsError> {
        let objective =
            Objective { tips: &self.tips, targets: &self.targets, options: &self.options, metric: self.metric };
        if let Some(assembly) = &mut self.working.configuration.assembly {
            self.closed_search.random_restart(assembly, &objective, 1.0, rng, control)?;
        } else {
            self.open_search.set_initial_guess(&self.working.configuration.values);
            self.open_search.restart(&objective, restart_number, rng);
            self.open_search.unwind_angles();
        }
        Ok(self.extract_result())
    }

    pub fn max_restarts(&self) -> usize {
        if self.robot.is_closed() { self.options.restarts.min(MAX_CLOSED_RESTARTS) } else { self.options.restarts }
    }

    /// Updates the working coordinates and errors from the search, and returns an outcome without counts.
    fn extract_result(&mut self) -> IkOutcome {
        let local = &self.open_search.local;
        let Configuration { values, assembly } = &mut self.working.configuration;
        if let Some(assembly) = assembly {
            for (value, (_, solved)) in values.iter_mut().zip(assembly.free_values()) {
                *value = solved;
            }
        } else {
            for (unknown, &solved) in local.unknowns.iter().zip(&local.current.x) {
                values[unknown.coordinate_index] = solved;
            }
            self.robot.coordinates.update_dependents(values);
        }
        let mut outcome = IkOutcome { ok: true, ..IkOutcome::default() };
        for (index, (tip, target)) in self.tips.iter().zip(&self.targets).enumerate() {
            let pose = assembly.as_ref().map_or(local.current.tip_poses[index], |assembly| tip.world_pose(assembly));
            let error = Miss::between(&pose, target);
            outcome.ok &= self.options.is_within_tolerance(&error);
            outcome.position_error = outcome.position_error.max(error.position_error);
            outcome.rotation_error = outcome.rotation_error.max(error.rotation_error);
            self.working.errors[index] = error;
        }
        outcome
    }
}
