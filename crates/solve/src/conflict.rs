//! Irreducible infeasible subsets (IIS) of constraints, found by a deletion filter over a feasibility oracle.

use std::hash::Hash;

use mateline_base::Cancelled;
use rustc_hash::FxHashMap;

/// The length of the first prefix that is tested. Each further prefix is twice as long.
const INITIAL_PREFIX_LENGTH: usize = 4;
/// How many members of a conflict are tested as the common cause of all remaining conflicts.
const MAX_COMMON_CAUSE_TRIALS: usize = 6;

/// Returns a minimal subset of `items` that has a monotone property, which `items` itself must have. Earlier items are
/// preferred.
///
/// This is a deletion filter that removes runs of adaptive length. For `k` members among the first `n` items it calls
/// `has_property` about `k log(n / k)` times.
pub fn find_minimal_subset<T: Copy>(
    items: &[T],
    has_property: &mut impl FnMut(&[T]) -> Result<bool, Cancelled>,
) -> Result<Vec<T>, Cancelled> {
    let mut subset = find_prefix(items, has_property)?.unwrap_or(items).to_vec();
    // The members from `undecided_count` on are known to be necessary.
    let mut undecided_count = subset.len();
    let mut run_length = subset.len().div_ceil(4);
    let mut trial = Vec::new();
    while undecided_count > 0 {
        run_length = run_length.min(undecided_count);
        trial.clear();
        trial.extend(subset[..undecided_count - run_length].iter().chain(&subset[undecided_count..]));
        if has_property(&trial)? {
            std::mem::swap(&mut subset, &mut trial);
            undecided_count -= run_length;
            run_length *= 2;
        } else if run_length == 1 {
            undecided_count -= 1;
        } else {
            run_length /= 2;
        }
    }
    Ok(subset)
}

/// Returns a proper prefix of `items` that has the property, by exponential search.
fn find_prefix<'a, T>(
    items: &'a [T],
    has_property: &mut impl FnMut(&[T]) -> Result<bool, Cancelled>,
) -> Result<Option<&'a [T]>, Cancelled> {
    let mut length = INITIAL_PREFIX_LENGTH;
    while length < items.len() && !has_property(&items[..length])? {
        length *= 2;
    }
    Ok((length < items.len()).then(|| &items[..length]))
}

/// The search for the conflicts among constraints of type `T`, which are infeasible together.
///
/// At a least-squares solution only conflicting constraints have a residual, so the search tests those with the largest
/// residual first.
#[derive(Debug)]
pub struct ConflictSearch<T> {
    cost_by_constraint: FxHashMap<T, f64>,
}

impl<T> Default for ConflictSearch<T> {
    fn default() -> Self {
        Self { cost_by_constraint: FxHashMap::default() }
    }
}

impl<T: Copy + Eq + Hash> ConflictSearch<T> {
    /// Records rows at a least-squares solution: each row's constraint and its
    /// [weighted residual](crate::Solver::compute_weighted_residuals).
    pub fn add_residuals(&mut self, rows: impl IntoIterator<Item = (T, f64)>) {
        for (constraint, residual) in rows {
            *self.cost_by_constraint.entry(constraint).or_default() += residual * residual;
        }
    }

    /// Returns one IIS for each independent conflict among `candidates`. Of equally likely candidates, earlier ones are
    /// tested first. `is_infeasible` solves a subset.
    ///
    /// After each IIS one member is removed and the search continues. If removing some member resolves every conflict,
    /// the search ends, so one wrong value among many redundant ones is reported once.
    pub fn find_conflicts(
        &self,
        mut candidates: Vec<T>,
        is_infeasible: &mut impl FnMut(&[T]) -> Result<bool, Cancelled>,
    ) -> Result<Vec<Vec<T>>, Cancelled> {
        // Costs that differ only by rounding error compare equal in 32 bits.
        let get_cost = |constraint: &T| self.cost_by_constraint.get(constraint).map_or(0.0, |&cost| cost as f32);
        candidates.sort_by_cached_key(|constraint| std::cmp::Reverse(get_cost(constraint).to_bits()));
        let mut conflicts = Vec::new();
        loop {
            let conflict = find_minimal_subset(&candidates, is_infeasible)?;
            let exclude = |excluded: &[T]| -> Vec<T> {
                candidates.iter().copied().filter(|constraint| !excluded.contains(constraint)).collect()
            };
            // After several conflicts another is likely, and an infeasible prefix proves it at little cost.
            let has_disjoint_conflict =
                conflicts.len() > 1 && find_prefix(&exclude(&conflict), is_infeasible)?.is_some();
            let trial_count = if has_disjoint_conflict { 0 } else { MAX_COMMON_CAUSE_TRIALS };
            let mut is_last = conflict.is_empty();
            for member in conflict.chunks(1).take(trial_count) {
                is_last = is_last || !is_infeasible(&exclude(member))?;
            }
            if !is_last {
                candidates = exclude(&conflict[..1]);
            }
            conflicts.push(conflict);
            if is_last {
                return Ok(conflicts);
            }
        }
    }
}
