//! Rank-revealing multifrontal QR by Givens rotations, with Heath's threshold test.
//!
//! Consecutive panels with the same structure form a dense *front*. A front eliminates its rows in their original order,
//! so what remains of a row is a combination of that row and earlier ones only. A row whose remainder is below the rank
//! tolerance is therefore dependent on earlier rows. The other remainders form the *contribution block* for the parent.

use fearless_simd::{Level, dispatch};
use mateline_base::BucketIndex;

use super::analysis::{RankAnalysis, draw_free_value, sample_null_space};
use crate::equations::RowActivity;
use crate::linalg::vector::{dot, max_norm, reset};
use crate::linalg::{BLOCK_SIZE, Factorization, SparsityPattern, SymbolicFactorization};
use crate::linearization::Linearization;
use crate::tolerances::rank::{MAX_NULL_VECTOR_ERROR, NULL_VECTOR_ERROR_FACTOR, SMALL_PIVOT_THRESHOLD};

/// A dependent row dominates if an entry of it exceeds the pivot in that column by this factor.
const DOMINANCE_RATIO: f64 = 4.0;

/// Analyses the equalities of `linearization`. `R` overwrites the storage of `factorization`.
pub fn analyze(
    pattern: &SparsityPattern,
    linearization: &Linearization,
    rank_tolerance: f64,
    factorization: &mut Factorization,
) -> RankAnalysis {
    let mut qr = MultifrontalQr::new(pattern, linearization, rank_tolerance, factorization.take_storage(pattern));
    dispatch!(Level::new(), _simd => qr.factorize());
    qr.dependent_rows.sort_unstable();
    let is_equality = |activity: &RowActivity| *activity == RowActivity::Equality;
    let equality_count = linearization.activities.iter().filter(|activity| is_equality(activity)).count();
    let nullity = pattern.column_count() - (equality_count - qr.dependent_rows.len());
    let mut scratch = vec![[0.0; BLOCK_SIZE]; if nullity > 0 { 2 * qr.symbolic.panel_count() } else { 0 }];
    let null_space_samples = sample_null_space(nullity, |random| {
        let mut sample = qr.generate_null_vector(random, &mut scratch);
        let rows = linearization.jacobian.multiply_rows(pattern, &sample).zip(&linearization.activities);
        let residual =
            rows.filter(|(_, activity)| is_equality(activity)).map(|(rate, _)| rate.abs()).fold(0.0, f64::max);
        let error = (NULL_VECTOR_ERROR_FACTOR * residual).min(MAX_NULL_VECTOR_ERROR * max_norm(&sample));
        for entry in sample.iter_mut().filter(|entry| entry.abs() <= error) {
            *entry = 0.0;
        }
        sample
    });
    let is_nearly_singular =
        qr.fronts.iter().flat_map(Front::rows).any(|row| row[0] != 0.0 && row[0].abs() < SMALL_PIVOT_THRESHOLD);
    RankAnalysis {
        nullity,
        dependent_rows: qr.dependent_rows,
        null_space_samples,
        is_nearly_singular,
        relaxed_tolerance: None,
    }
}

struct Front<'a> {
    /// The panels in which the front's rows have entries. The first `pivot_panel_count` are eliminated here.
    panels: &'a [u32],
    pivot_panel_count: usize,
    /// The front's rows of `R`, packed from the diagonal on. A row with a zero diagonal is empty.
    triangle: &'a mut [f64],
    /// The contribution blocks of the front's children, until it assembles them.
    contributions: Vec<ContributionBlock<'a>>,
}

impl Front<'_> {
    fn rows(&self) -> impl DoubleEndedIterator<Item = &[f64]> {
        let width = BLOCK_SIZE * self.panels.len();
        let offset = move |row: usize| row * (2 * width + 1 - row) / 2;
        (0..BLOCK_SIZE * self.pivot_panel_count).map(move |row| &self.triangle[offset(row)..offset(row + 1)])
    }
}

/// The remainders of `rows` in the columns of `panels`, row-major.
struct ContributionBlock<'a> {
    panels: &'a [u32],
    rows: Vec<usize>,
    values: Vec<f64>,
}

/// A row that a front eliminates.
#[derive(Clone, Copy)]
struct FrontRow {
    row: usize,
    /// The contribution block that holds it and its index there, or `None` for a row of the Jacobian.
    source: Option<[u32; 2]>,
}

struct MultifrontalQr<'a> {
    pattern: &'a SparsityPattern,
    symbolic: &'a SymbolicFactorization,
    jacobian: &'a [f64],
    rank_tolerance: f64,
    fronts: Vec<Front<'a>>,
    front_of_panel: Vec<usize>,
    /// For each front, the equalities whose first column it eliminates.
    rows_by_front: BucketIndex,
    dependent_rows: Vec<usize>,
}

impl<'a> MultifrontalQr<'a> {
    fn new(
        pattern: &'a SparsityPattern,
        linearization: &'a Linearization,
        rank_tolerance: f64,
        mut storage: &'a mut [f64],
    ) -> Self {
        let symbolic = pattern.get_symbolic();
        let mut fronts = Vec::<Front>::new();
        let mut front_of_panel = Vec::with_capacity(symbolic.panel_count());
        for panel in 0..symbolic.panel_count() {
            let panels = &symbolic.tile_rows[symbolic.tile_range(panel)];
            match fronts.last_mut() {
                Some(front) if front.panels[front.pivot_panel_count..] == *panels => front.pivot_panel_count += 1,
                _ => fronts.push(Front { panels, pivot_panel_count: 1, triangle: &mut [], contributions: Vec::new() }),
            }
            front_of_panel.push(fronts.len() - 1);
        }
        for front in &mut fronts {
            let pivot_count = BLOCK_SIZE * front.pivot_panel_count;
            let width = BLOCK_SIZE * front.panels.len();
            (front.triangle, storage) = storage.split_at_mut(pivot_count * (2 * width + 1 - pivot_count) / 2);
        }
        // One more bucket holds the rows without any column.
        let find_front = |((columns, _), &activity): ((&[usize], _), &RowActivity)| {
            let first_panel = columns.iter().map(|&column| symbolic.positions[column] as usize / BLOCK_SIZE).min();
            (activity == RowActivity::Equality).then(|| first_panel.map_or(fronts.len(), |panel| front_of_panel[panel]))
        };
        let keys: Vec<_> = pattern.structure.row_entries().zip(&linearization.activities).map(find_front).collect();
        let rows_by_front = BucketIndex::from_keys(fronts.len() + 1, keys.iter().copied());
        let dependent_rows = rows_by_front.get(fronts.len()).to_vec();
        let jacobian = &linearization.jacobian.values;
        Self { pattern, symbolic, jacobian, rank_tolerance, fronts, front_of_panel, rows_by_front, dependent_rows }
    }

    #[inline(always)]
    fn factorize(&mut self) {
        let Self { pattern, symbolic, jacobian, rank_tolerance, .. } = *self;
        let mut local_index_of_panel = vec![0; symbolic.panel_count()];
        let mut front_rows = Vec::new();
        let mut dense_row = Vec::<[f64; BLOCK_SIZE]>::new();
        let mut contribution_triangle = Vec::new();
        for front_index in 0..self.fronts.len() {
            let Front { panels, pivot_panel_count, ref mut triangle, ref mut contributions } = self.fronts[front_index];
            let children = std::mem::take(contributions);
            let later_panels = &panels[pivot_panel_count..];
            for (local_index, &panel) in panels.iter().enumerate() {
                local_index_of_panel[panel as usize] = local_index;
            }

            front_rows.clear();
            front_rows.extend(self.rows_by_front.get(front_index).iter().map(|&row| FrontRow { row, source: None }));
            for (child, ContributionBlock { rows, .. }) in (0..).zip(&children) {
                front_rows.extend((0..).zip(rows).map(|(index, &row)| FrontRow { row, source: Some([child, index]) }));
            }
            front_rows.sort_unstable_by_key(|front_row| front_row.row);

            let pivot_count = BLOCK_SIZE * pivot_panel_count;
            let width = BLOCK_SIZE * later_panels.len();
            // Triangularising the contribution block costs more than passing a few dependent rows to the parent.
            let compress_contribution = front_rows.len() > pivot_count + width + width / 2 + 2;
            reset(&mut contribution_triangle, if compress_contribution { width * (width + 1) / 2 } else { 0 });
            let expected_row_count = front_rows.len().min(2 * width);
            let mut rows = Vec::with_capacity(expected_row_count);
            let mut values = Vec::with_capacity(expected_row_count * width);
            for &FrontRow { row, source } in &front_rows {
                reset(&mut dense_row, panels.len());
                if let Some([child, index]) = source {
                    let child = &children[child as usize];
                    let segments = &child.values.as_chunks().0[index as usize * child.panels.len()..];
                    for (&panel, &segment) in child.panels.iter().zip(segments) {
                        dense_row[local_index_of_panel[panel as usize]] = segment;
                    }
                } else {
                    for entry in pattern.structure.entry_range(row) {
                        let position = symbolic.positions[pattern.structure.column_indices()[entry]] as usize;
                        dense_row[local_index_of_panel[position / BLOCK_SIZE]][position % BLOCK_SIZE] = jacobian[entry];
                    }
                }
                let dense_row = dense_row.as_flattened_mut();
                if eliminate_row(triangle, pivot_count, dense_row, rank_tolerance, Elimination::Givens)
                    == RowOutcome::NewPivot
                {
                    continue;
                }
                let start = values.len();
                let remainder = &mut dense_row[pivot_count..];
                values.extend_from_slice(remainder);
                let may_be_independent = max_norm(remainder) > rank_tolerance
                    && (!compress_contribution
                        || eliminate_row(
                            &mut contribution_triangle,
                            width,
                            remainder,
                            rank_tolerance,
                            Elimination::Gaussian,
                        ) != RowOutcome::Dependent);
                if may_be_independent {
                    rows.push(row);
                } else {
                    values.truncate(start);
                    self.dependent_rows.push(row);
                }
            }
            if let Some(&parent_panel) = later_panels.first().filter(|_| !rows.is_empty()) {
                let parent = &mut self.fronts[self.front_of_panel[parent_panel as usize]];
                values.shrink_to_fit();
                parent.contributions.push(ContributionBlock { panels: later_panels, rows, values });
            }
        }
    }

    /// Draws the columns without a pivot, and determines the others by back substitution. `scratch` holds two vectors.
    fn generate_null_vector(&self, random: &mut fastrand::Rng, scratch: &mut [[f64; BLOCK_SIZE]]) -> Vec<f64> {
        let (permuted, local) = scratch.split_at_mut(self.symbolic.panel_count());
        for front in self.fronts.iter().rev() {
            for (segment, &panel) in local.iter_mut().zip(front.panels) {
                *segment = permuted[panel as usize];
            }
            let known = local[..front.panels.len()].as_flattened_mut();
            for row in front.rows().rev() {
                let pivot = known.len() - row.len();
                known[pivot] =
                    if row[0] == 0.0 { draw_free_value(random) } else { -dot(&row[1..], &known[pivot + 1..]) / row[0] };
            }
            let count = front.pivot_panel_count;
            permuted[front.panels[0] as usize..][..count].copy_from_slice(&local[..count]);
        }
        self.symbolic.positions.iter().map(|&position| permuted.as_flattened()[position as usize]).collect()
    }
}

#[derive(PartialEq)]
enum RowOutcome {
    /// The row became a row of the triangle.
    NewPivot,
    /// The row depends on earlier rows, but is much larger than they are in some direction. They alone might fall below
    /// the rank tolerance in a later front, so it must be kept.
    DependentDominant,
    Dependent,
}

#[derive(Clone, Copy, PartialEq)]
enum Elimination {
    Givens,
    /// Subtracts where the multiplier is below one, at half the cost. The remainder is larger, so at worst a dependent
    /// row is passed to the parent.
    Gaussian,
}

/// Eliminates the first `pivot_count` entries of `row` against a packed upper `triangle`.
#[inline(always)]
fn eliminate_row(
    mut triangle: &mut [f64],
    pivot_count: usize,
    mut row: &mut [f64],
    rank_tolerance: f64,
    elimination: Elimination,
) -> RowOutcome {
    let mut outcome = RowOutcome::Dependent;
    for _ in 0..pivot_count {
        let (pivot_row, below) = triangle.split_at_mut(row.len());
        let leading = row[0];
        let pivot = pivot_row[0];
        if pivot == 0.0 && leading.abs() > rank_tolerance {
            pivot_row.copy_from_slice(row);
            return RowOutcome::NewPivot;
        }
        if elimination == Elimination::Gaussian && leading.abs() < pivot.abs() {
            let multiplier = leading / pivot;
            for (entry, value) in row.iter_mut().zip(&*pivot_row) {
                *entry -= multiplier * value;
            }
        } else if pivot != 0.0 && leading.abs() > f64::EPSILON {
            if leading.abs() > DOMINANCE_RATIO * pivot.abs() {
                outcome = RowOutcome::DependentDominant;
            }
            let inverse_norm = 1.0 / (leading * leading + pivot * pivot).sqrt();
            let cos = pivot * inverse_norm;
            let sin = leading * inverse_norm;
            for (value, entry) in pivot_row.iter_mut().zip(&mut *row) {
                (*value, *entry) = (cos * *value + sin * *entry, cos * *entry - sin * *value);
            }
        }
        row[0] = 0.0;
        triangle = below;
        row = &mut row[1..];
    }
    outcome
}
