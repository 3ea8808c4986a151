//! The restart strategy for a closed chain. The local solver is the assembly's drag, which keeps the loops closed at
//! every step, so the search stays in one assembly mode.

use fastrand::Rng;
use mateline_assembly::{Assembly, Goal};
use mateline_base::Control;
use mateline_geom::{Pose, Vector};

use super::objective::Objective;
use super::problem::{Miss, SearchCounts, Target, Tip};
use crate::error::KinematicsError;
use crate::tolerances::{CLOSED_PERTURBATION_RADIUS, CLOSED_RESTART_ANGLE, MIN_RELATIVE_IMPROVEMENT};

/// A saved assembly whose memory is reused.
#[derive(Clone, Debug, Default)]
struct Snapshot(Option<Assembly>);

impl Snapshot {
    fn save(&mut self, assembly: &Assembly) {
        self.0.get_or_insert_with(|| assembly.clone()).clone_from(assembly);
    }

    fn restore(&self, assembly: &mut Assembly) {
        if let Some(saved) = &self.0 {
            assembly.clone_from(saved);
        }
    }
}

/// The workspace of the search.
#[derive(Clone, Debug, Default)]
pub(super) struct ClosedSearch {
    initial: Snapshot,
    best: Snapshot,
    drag_goals: Vec<Goal>,
}

impl ClosedSearch {
    /// Drags `assembly` to the targets, with up to `max_restarts` restarts. Each drag counts as one iteration.
    pub fn solve(
        &mut self,
        assembly: &mut Assembly,
        objective: &Objective,
        max_restarts: usize,
        control: &Control,
    ) -> Result<SearchCounts, KinematicsError> {
        let mut rng = Rng::with_seed(objective.options.seed);
        self.initial.save(assembly);
        let mut iterations = self.drag_to_targets(assembly, objective, control)?;
        // Attempt 0 is a small perturbation, and not a restart: the gradient vanishes in a singular configuration.
        for attempt in 0..=max_restarts {
            let before = evaluate_cost(assembly, objective);
            if before.is_converged {
                return Ok(SearchCounts { iterations, restarts: attempt.saturating_sub(1) });
            }
            self.best.save(assembly);
            if attempt > 0 {
                self.initial.restore(assembly);
            }
            let radius = if attempt == 0 { CLOSED_PERTURBATION_RADIUS } else { 1.0 };
            iterations += self.random_restart(assembly, objective, radius, &mut rng, control)?;
            let after = evaluate_cost(assembly, objective);
            if !after.is_converged && after.cost >= before.cost * (1.0 - MIN_RELATIVE_IMPROVEMENT) {
                self.best.restore(assembly);
            }
        }
        Ok(SearchCounts { iterations, restarts: max_restarts })
    }

    /// Drags each end effector towards a random pose within `radius` times the arm's length, and from there to its
    /// target. Returns the number of drags.
    pub fn random_restart(
        &mut self,
        assembly: &mut Assembly,
        objective: &Objective,
        radius: f64,
        rng: &mut Rng,
        control: &Control,
    ) -> Result<usize, KinematicsError> {
        let mut random_vector = |scale: f64| Vector::from_fn(|_, _| radius * scale * (2.0 * rng.f64() - 1.0));
        self.set_drag_goals(objective, |tip, _| {
            tip.world_pose(assembly)
                * Pose::new(random_vector(objective.metric.arm_length), random_vector(CLOSED_RESTART_ANGLE))
        });
        self.drag(assembly, control)?;
        Ok(1 + self.drag_to_targets(assembly, objective, control)?)
    }

    /// Drags until the targets are reached or the cost stops decreasing. Returns the number of drags.
    fn drag_to_targets(
        &mut self,
        assembly: &mut Assembly,
        objective: &Objective,
        control: &Control,
    ) -> Result<usize, KinematicsError> {
        self.set_drag_goals(objective, |_, target| target.to_pose());
        let mut drag_count = 0;
        let mut previous_cost = f64::INFINITY;
        loop {
            let Evaluation { cost, is_converged } = evaluate_cost(assembly, objective);
            let is_stalled = cost >= previous_cost * (1.0 - MIN_RELATIVE_IMPROVEMENT);
            if is_converged || is_stalled || drag_count == objective.options.iterations {
                return Ok(drag_count);
            }
            self.drag(assembly, control)?;
            drag_count += 1;
            previous_cost = cost;
        }
    }

    fn set_drag_goals(&mut self, objective: &Objective, mut goal_pose: impl FnMut(&Tip, &Target) -> Pose) {
        self.drag_goals.clear();
        for (tip, target) in objective.tips.iter().zip(objective.targets) {
            let weights = objective.metric.row_weights(tip, target);
            self.drag_goals.push(Goal {
                instance: tip.instance,
                tip: tip.offset,
                to: goal_pose(tip, target),
                position_weight: weights.linear * objective.metric.arm_length,
                rotation_weight: weights.angular,
            });
        }
    }

    fn drag(&self, assembly: &mut Assembly, control: &Control) -> Result<(), KinematicsError> {
        assembly.drag_to(&self.drag_goals, &[], control, None)?.ok.ok_or(KinematicsError::Conflict)
    }
}

struct Evaluation {
    cost: f64,
    /// Whether every end effector is within the tolerances.
    is_converged: bool,
}

fn evaluate_cost(assembly: &Assembly, objective: &Objective) -> Evaluation {
    let mut evaluation = Evaluation { cost: 0.0, is_converged: true };
    for (tip, target) in objective.tips.iter().zip(objective.targets) {
        let error = Miss::between(&tip.world_pose(assembly), target);
        let weights = objective.metric.row_weights(tip, target);
        evaluation.cost +=
            (weights.linear * error.position_error).powi(2) + (weights.angular * error.rotation_error).powi(2);
        evaluation.is_converged &= objective.options.is_within_tolerance(&error);
    }
    evaluation
}
