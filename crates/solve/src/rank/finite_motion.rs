//! The rank policy: counts finite motions, not infinitesimal ones.
//!
//! At a singular configuration, such as a flat parallelogram, the Jacobian shows a false degree of freedom and a false
//! redundancy. The analysis then steps along a null vector, solves, and takes the rank there. Rounded data has the
//! opposite effect: it hides the motion of an overconstrained mechanism. That motion counts if a finite step along it
//! stays within the closure tolerance.

use nalgebra::DVector;

use super::analysis::{RankAnalysis, count_samples};
use super::block_triangular::BlockTriangularRank;
use super::multifrontal_qr;
use crate::equations::{Equations, Problem, ResidualWriter};
use crate::gauss_newton;
use crate::linalg::vector::{axpby, max_norm, max_norm_distance, scale};
use crate::options::{Options, Summary};
use crate::tolerances::RANK_TOLERANCE;
use crate::tolerances::rank::*;
use crate::workspace::Workspace;

/// What a model knows about its own conditioning and accuracy.
#[derive(Clone, Copy)]
pub struct RankPolicy<'a> {
    /// An upper bound on the rank tolerance: below the smallest singular value that a rigid model of this size can have.
    pub max_rank_tolerance: f64,
    /// For a model whose data is rounded.
    pub closure: Option<ClosureTolerance<'a>>,
}

impl Default for RankPolicy<'_> {
    fn default() -> Self {
        Self { max_rank_tolerance: f64::INFINITY, closure: None }
    }
}

/// The residual that a model with rounded data accepts as a solution.
#[derive(Clone, Copy)]
pub struct ClosureTolerance<'a> {
    /// The largest such residual.
    pub tolerance: f64,
    /// Returns whether a state with the given residuals is a solution.
    pub accepts_residuals: &'a dyn Fn(&[f64], &[f64]) -> bool,
}

/// The result of a step along a null vector and a solve.
struct Probe {
    state: Vec<f64>,
    rank: RankAnalysis,
    /// If the solve converged back towards a singular configuration: the columns that returned.
    locked_columns: Option<Vec<bool>>,
    /// Whether every column returned.
    has_returned_to_start: bool,
}

/// Equations over a state that is followed by the sum of all steps.
struct AccumulatedStepEquations<'a> {
    equations: &'a dyn Equations,
    state_length: usize,
}

impl Equations for AccumulatedStepEquations<'_> {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        self.equations.evaluate(&state[..self.state_length], rows);
    }

    fn retract(&self, state: &mut [f64], step: &[f64]) {
        let (state, displacement) = state.split_at_mut(self.state_length);
        self.equations.retract(state, step);
        axpby(1.0, step, 1.0, displacement);
    }

    fn limit_step(&self, state: &[f64], step: &[f64]) -> f64 {
        self.equations.limit_step(&state[..self.state_length], step)
    }

    fn is_cancelled(&self) -> bool {
        self.equations.is_cancelled()
    }
}

pub struct RankAnalyzer<'a> {
    pub problem: Problem<'a>,
    pub workspace: &'a mut Workspace,
    pub block_triangular: &'a mut BlockTriangularRank,
}

impl RankAnalyzer<'_> {
    /// Returns the rank of the Jacobian at `state`, which counts infinitesimal motions too.
    pub fn analyze_jacobian(&mut self, state: &[f64], rank_tolerance: f64) -> RankAnalysis {
        self.workspace.linearization.linearize(self.problem, state);
        self.analyze_linearization(rank_tolerance)
    }

    fn analyze_linearization(&mut self, rank_tolerance: f64) -> RankAnalysis {
        let pattern = self.problem.pattern;
        let Workspace { linearization, factorization, .. } = &mut *self.workspace;
        self.block_triangular
            .analyze(pattern, linearization, rank_tolerance)
            .unwrap_or_else(|| multifrontal_qr::analyze(pattern, linearization, rank_tolerance, factorization))
    }

    /// Returns the rank that counts the finite motions at the solution `state`.
    pub fn analyze_finite_motions(&mut self, state: &[f64], options: &Options, policy: RankPolicy) -> RankAnalysis {
        let rank_tolerance = policy.max_rank_tolerance.min(RANK_TOLERANCE);
        let local = self.analyze_jacobian(state, rank_tolerance);
        let Some(closure) = policy.closure else {
            return self.resolve_singularity(state, &local, rank_tolerance, options).unwrap_or(local);
        };
        let strict_options = Options { acceptable_residual: options.tolerance, ..*options };
        let relaxed_tolerance = (CLOSURE_TOLERANCE_FACTOR * closure.tolerance).min(policy.max_rank_tolerance);
        let strict = match self.resolve_singularity(state, &local, rank_tolerance, &strict_options) {
            None if local.is_stable_for_tolerance(relaxed_tolerance) => return local,
            resolved => resolved.unwrap_or(local),
        };
        match self.find_relaxed_motion(state, &strict, relaxed_tolerance, options, closure) {
            Some(relaxed) => RankAnalysis { relaxed_tolerance: Some(relaxed_tolerance), ..relaxed },
            None => strict,
        }
    }

    /// Returns the generic rank, if `state` is singular and its `local` rank is too low.
    fn resolve_singularity(
        &mut self,
        state: &[f64],
        local: &RankAnalysis,
        rank_tolerance: f64,
        options: &Options,
    ) -> Option<RankAnalysis> {
        if !local.is_nearly_singular && local.dependent_rows.is_empty() {
            return None;
        }
        let probe = self.probe(state, local, rank_tolerance, options)?;
        if let Some(locked_columns) = &probe.locked_columns {
            let rigid = self.analyze_with_locked_columns(locked_columns, rank_tolerance);
            // A step across two branches also returns most of the way, but a second step then follows one branch.
            let returns_again =
                |second: Probe| second.locked_columns.is_some() && (rigid.nullity > 0 || second.has_returned_to_start);
            if self.probe(&probe.state, &probe.rank, rank_tolerance, options).is_none_or(returns_again) {
                return Some(RankAnalysis { dependent_rows: probe.rank.dependent_rows, ..rigid });
            }
        }
        (probe.rank.nullity < local.nullity).then_some(probe.rank)
    }

    /// Steps from `state` along a null vector of `local`, and solves. Returns `None` without a null vector or a solution.
    fn probe(&mut self, state: &[f64], local: &RankAnalysis, rank_tolerance: f64, options: &Options) -> Option<Probe> {
        let mut step = local.null_space_samples.first()?.clone();
        scale(&mut step, PROBE_STEP * options.scale);
        let fraction = self.problem.equations.limit_step(state, &step);
        scale(&mut step, if fraction < 1.0 { 0.25 * fraction } else { 1.0 });
        let equations = AccumulatedStepEquations { equations: self.problem.equations, state_length: state.len() };
        let mut probe_state = state.to_vec();
        probe_state.resize(state.len() + step.len(), 0.0);
        equations.retract(&mut probe_state, &step);
        let problem = Problem::new(self.problem.pattern, &equations);
        let summary = Some(gauss_newton::solve(problem, &mut probe_state, options, self.workspace))
            .filter(Summary::is_converged)?;
        let displacement = probe_state.split_off(state.len());
        let rank = self.analyze_jacobian(&probe_state, rank_tolerance);
        let min_component = MIN_PROBE_COMPONENT * max_norm(&step);
        let return_tolerance = RETURN_TOLERANCE * options.scale;
        let has_returned = |(step, displacement): (&f64, &f64)| {
            step.abs() > min_component && displacement.abs() < (RETURN_RATIO * step.abs()).min(return_tolerance)
        };
        let locked_columns: Vec<bool> = step.iter().zip(&displacement).map(has_returned).collect();
        let is_second_order_rigid = summary.iteration_count >= MIN_RETURN_ITERATIONS
            && rank.is_nearly_singular
            && rank.nullity > 0
            && locked_columns.contains(&true);
        Some(Probe {
            state: probe_state,
            rank,
            locked_columns: is_second_order_rigid.then_some(locked_columns),
            has_returned_to_start: max_norm(&displacement) < return_tolerance,
        })
    }

    /// Counts the motions that leave `locked_columns` unchanged. In a fully extended chain one row prevents several
    /// transverse motions at second order, so the rank is too low even close to that configuration.
    fn analyze_with_locked_columns(&mut self, locked_columns: &[bool], rank_tolerance: f64) -> RankAnalysis {
        let columns = self.problem.pattern.structure.column_indices();
        for (value, &column) in self.workspace.linearization.jacobian.values.iter_mut().zip(columns) {
            if locked_columns[column] {
                *value = 0.0;
            }
        }
        let mut rank = self.analyze_linearization(rank_tolerance);
        rank.nullity -= locked_columns.iter().filter(|&&is_locked| is_locked).count();
        rank.null_space_samples.truncate(count_samples(rank.nullity));
        for sample in &mut rank.null_space_samples {
            for (entry, _) in sample.iter_mut().zip(locked_columns).filter(|&(_, &is_locked)| is_locked) {
                *entry = 0.0;
            }
        }
        rank
    }

    /// Returns the rank at `relaxed_tolerance`, if it has a motion beyond those of `strict` that stays within `closure`.
    fn find_relaxed_motion(
        &mut self,
        state: &[f64],
        strict: &RankAnalysis,
        relaxed_tolerance: f64,
        options: &Options,
        closure: ClosureTolerance,
    ) -> Option<RankAnalysis> {
        let relaxed = self.analyze_jacobian(state, relaxed_tolerance);
        if relaxed.nullity <= strict.nullity {
            return None;
        }
        // This damping keeps the solve from moving back to where the closure error is smallest.
        let options = options.with_rank_tolerance(relaxed_tolerance);
        let known_motions = strict.null_space_samples.iter().take(strict.nullity);
        let direction = orthogonalize(&relaxed.null_space_samples[0], known_motions);
        let moved_state = [RELAXED_PROBE_STEP, -RELAXED_PROBE_STEP].into_iter().find_map(|length| {
            let step: Vec<f64> = direction.iter().map(|rate| rate * length).collect();
            let mut candidate = state.to_vec();
            self.problem.equations.retract(&mut candidate, &step);
            let prediction = candidate.clone();
            gauss_newton::solve(self.problem, &mut candidate, &options, self.workspace);
            let linearization = &mut self.workspace.linearization;
            (max_norm_distance(&candidate, &prediction) <= MAX_RELAXED_CORRECTION_RATIO * RELAXED_PROBE_STEP
                && (closure.accepts_residuals)(&candidate, linearization.evaluate_residuals(self.problem, &candidate)))
            .then_some(candidate)
        })?;
        let moved = self.analyze_jacobian(&moved_state, relaxed_tolerance);
        if moved.nullity >= relaxed.nullity {
            Some(relaxed)
        } else if moved.nullity > strict.nullity {
            Some(moved)
        } else {
            // The model has moved, so it has a degree of freedom whatever the rank is there.
            (strict.nullity == 0).then_some(RankAnalysis { nullity: 1, ..relaxed })
        }
    }

    /// Returns `count` projections of uniform random vectors onto the null space at `state`. Unlike the samples of a
    /// [`RankAnalysis`], they favour no direction. A direction is null if its squared singular value is well below the damping.
    pub fn project_random_vectors(
        &mut self,
        state: &[f64],
        count: usize,
        options: &Options,
        random: &mut fastrand::Rng,
    ) -> Vec<Vec<f64>> {
        let pattern = self.problem.pattern;
        self.workspace.linearization.linearize(self.problem, state);
        self.workspace.linearization.deactivate_bounds();
        self.workspace.factorize(pattern, options.damping());
        let generate = |_| {
            let mut vector: Vec<f64> = (0..pattern.column_count()).map(|_| 2.0 * random.f64() - 1.0).collect();
            for _ in 0..PROJECTION_ITERATIONS {
                self.workspace.project_onto_null_space(pattern, &mut vector);
            }
            vector
        };
        (0..count).map(generate).collect()
    }
}

/// Returns the part of `vector` that is orthogonal to all of `others`, with a maximum norm of one, by Gram-Schmidt.
fn orthogonalize<'a>(vector: &[f64], others: impl Iterator<Item = &'a Vec<f64>>) -> Vec<f64> {
    let remove_components = |basis: &[DVector<f64>], vector: &[f64]| {
        basis.iter().fold(DVector::from_column_slice(vector), |rest, unit| &rest - unit * unit.dot(&rest))
    };
    let mut basis = Vec::new();
    for other in others {
        basis.extend(remove_components(&basis, other).try_normalize(0.0));
    }
    let remainder = remove_components(&basis, vector);
    (&remainder / max_norm(remainder.as_slice())).data.into()
}
