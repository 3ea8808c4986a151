//! The restart strategy for an open chain: a local solve from the initial guess, and then from random configurations at
//! growing distances from it. The search is deterministic for a given seed, and is not guaranteed to find a solution.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use mateline_base::{Cancelled, Control};

use super::damped_least_squares::{DampedLeastSquares, Unknown};
use super::objective::{ErrorMetric, Objective};
use super::problem::SearchCounts;
use crate::joint_step::StepKind;
use crate::model::coordinates::CoordinateTable;
use crate::open_chain::serial_chain::SerialChain;
use crate::tolerances::{
    FULL_DESCENT_INTERVAL, MAX_LOCAL_START_COST, MAX_PERTURBATIONS, MAX_SAMPLED_RANGE, MIN_RELATIVE_IMPROVEMENT,
    PERTURBATION_RADIUS, RESTART_RADIUS_STEP,
};

#[derive(Clone, Debug)]
pub(super) struct OpenSearch {
    /// After a search, its current iterate is the result.
    pub local: DampedLeastSquares,
    initial_guess: Vec<f64>,
    best: Vec<f64>,
    best_cost: f64,
    /// The best result of the restarts, while `best` is in use for the branch of the initial guess.
    best_restart: Vec<f64>,
}

impl OpenSearch {
    /// `locked_indices` are the coordinates that are locked in addition to those that `coordinates` locks.
    pub fn new(
        coordinates: &CoordinateTable,
        chains: Vec<SerialChain>,
        locked_indices: &[usize],
        metric: ErrorMetric,
    ) -> Self {
        let mut used_indices: Vec<usize> = chains.iter().flat_map(|chain| &chain.coordinate_indices).copied().collect();
        used_indices.sort_unstable();
        used_indices.dedup();
        let mut is_locked = coordinates.is_locked.clone();
        for &index in locked_indices {
            is_locked[coordinates.maps[index].index] = true;
        }
        let to_unknown = |&coordinate_index: &usize| {
            let [lower, upper] = coordinates.limits[coordinate_index];
            let is_locked = is_locked[coordinate_index] || lower == upper;
            Unknown { coordinate_index, lower, upper, scale: f64::INFINITY, is_periodic: true, is_locked }
        };
        let mut unknowns: Vec<_> = used_indices.iter().map(to_unknown).collect();
        let mut reindexed_chains = Vec::with_capacity(chains.len());
        for SerialChain { mut steps, tool, .. } in chains {
            for step in &mut steps {
                let unknown_index = used_indices.partition_point(|&index| index < step.displacement.index);
                step.displacement.index = unknown_index;
                let unknown = &mut unknowns[unknown_index];
                let rate = step.displacement.rate.abs();
                let is_revolute = step.kind == StepKind::Revolute;
                unknown.scale = unknown.scale.min(if is_revolute { 1.0 } else { metric.arm_length } / rate);
                unknown.is_periodic &= rate == 0.0 || (is_revolute && rate.fract() == 0.0);
            }
            reindexed_chains.push(SerialChain::new(steps, tool));
        }
        let zeros = vec![0.0; unknowns.len()];
        Self {
            local: DampedLeastSquares::new(reindexed_chains, unknowns),
            initial_guess: zeros.clone(),
            best: zeros.clone(),
            best_cost: 0.0,
            best_restart: zeros,
        }
    }

    /// Sets the initial guess from the robot's `values`, clamped to the limits.
    pub fn set_initial_guess(&mut self, values: &[f64]) {
        for (guess, unknown) in self.initial_guess.iter_mut().zip(&self.local.unknowns) {
            *guess = unknown.clamp(values[unknown.coordinate_index]);
        }
        self.local.current.x.copy_from_slice(&self.initial_guess);
        self.local.iteration_count = 0;
    }

    /// Searches from the initial guess, with up to `max_restarts` restarts.
    pub fn solve(
        &mut self,
        objective: &Objective,
        max_restarts: usize,
        control: &Control,
    ) -> Result<SearchCounts, Cancelled> {
        let mut rng = Rng::with_seed(objective.options.seed);
        self.local.evaluate(objective);
        let keeps_branch = max_restarts == 0 || self.local.current.cost < MAX_LOCAL_START_COST;
        if keeps_branch {
            self.solve_on_branch(objective, &mut rng);
        } else {
            self.local.solve_without_step_rejection(objective);
        }
        let mut restart_count = 0;
        self.best_cost = f64::INFINITY;
        while !self.local.current.is_converged && restart_count < max_restarts {
            control.check_cancelled()?;
            self.update_best(0.0);
            restart_count += 1;
            self.restart(objective, restart_count, &mut rng);
        }
        if !self.local.current.is_converged && max_restarts > 0 {
            self.minimize_error(objective, &mut rng);
        }
        if !keeps_branch || restart_count > 0 {
            self.unwind_angles();
        }
        Ok(SearchCounts { iterations: self.local.iteration_count, restarts: restart_count })
    }

    /// Runs the restart with `restart_number`, counted from 1.
    pub fn restart(&mut self, objective: &Objective, restart_number: usize, rng: &mut Rng) {
        self.local.current.x.copy_from_slice(&self.initial_guess);
        self.randomize(RESTART_RADIUS_STEP * restart_number as f64, rng);
        self.local.evaluate(objective);
        self.local.solve_without_step_rejection(objective);
        if restart_number.is_multiple_of(FULL_DESCENT_INTERVAL) {
            self.local.solve_levenberg_marquardt(objective);
        }
    }

    /// Adds multiples of 2π to the periodic unknowns, to bring them as close to the initial guess as the limits allow.
    pub fn unwind_angles(&mut self) {
        for ((x, unknown), &guess) in self.local.current.x.iter_mut().zip(&self.local.unknowns).zip(&self.initial_guess)
        {
            if (*x - guess).abs() > PI {
                *x = unknown.wrap_into_limits(*x, guess).unwrap_or(*x);
            }
        }
    }

    /// Solves without leaving the current branch. The gradient vanishes at a stationary point such as a fully extended
    /// arm, so a solve that does not converge is repeated after a small perturbation.
    fn solve_on_branch(&mut self, objective: &Objective, rng: &mut Rng) {
        self.local.solve_levenberg_marquardt(objective);
        self.best_cost = f64::INFINITY;
        for _ in 0..MAX_PERTURBATIONS {
            if self.local.current.is_converged {
                return;
            }
            self.update_best(MIN_RELATIVE_IMPROVEMENT);
            self.randomize(PERTURBATION_RADIUS, rng);
            self.local.evaluate(objective);
            self.local.solve_levenberg_marquardt(objective);
        }
        self.restore_best(objective);
    }

    /// For an unreachable target, refines both the initial guess and the best restart to local minima, and keeps the
    /// better. A tie goes to the branch of the initial guess.
    fn minimize_error(&mut self, objective: &Objective, rng: &mut Rng) {
        self.update_best(0.0);
        self.best_restart.copy_from_slice(&self.best);
        self.local.current.x.copy_from_slice(&self.initial_guess);
        self.local.evaluate(objective);
        self.solve_on_branch(objective, rng);
        if !self.local.current.is_converged {
            self.best_cost = f64::INFINITY;
            self.update_best(0.0);
            self.local.current.x.copy_from_slice(&self.best_restart);
            self.local.evaluate(objective);
            self.local.solve_levenberg_marquardt(objective);
            self.restore_best(objective);
        }
    }

    /// Samples each unlocked unknown uniformly within its limits and the scaled `radius` of its current value.
    fn randomize(&mut self, radius: f64, rng: &mut Rng) {
        for (x, unknown) in self.local.current.x.iter_mut().zip(&self.local.unknowns) {
            if unknown.is_locked {
                continue;
            }
            // A radius above 2π is useful only for a non-periodic unknown whose limits define a longer range.
            let has_finite_range =
                !unknown.is_periodic && unknown.upper - unknown.lower < MAX_SAMPLED_RANGE * unknown.scale;
            let radius = if has_finite_range { radius } else { radius.min(TAU) } * unknown.scale;
            let lower = unknown.lower.max(*x - radius);
            let upper = unknown.upper.min(*x + radius);
            *x = lower + (upper - lower) * rng.f64();
        }
    }

    /// Saves the current iterate if its cost is below the best by more than the fraction `min_improvement`.
    fn update_best(&mut self, min_improvement: f64) {
        if self.local.current.cost < self.best_cost * (1.0 - min_improvement) {
            self.best.copy_from_slice(&self.local.current.x);
            self.best_cost = self.local.current.cost;
        }
    }

    /// Restores the best iterate, unless the current one has converged or is significantly better.
    fn restore_best(&mut self, objective: &Objective) {
        if !self.local.current.is_converged {
            self.update_best(MIN_RELATIVE_IMPROVEMENT);
            self.local.current.x.copy_from_slice(&self.best);
            self.local.evaluate(objective);
        }
    }
}
