//! The sparsity pattern of a system of equations, and its builder.

use std::mem::take;
use std::sync::OnceLock;

use super::structure::{ColumnMetric, Metric, Structure, create_csr_pattern};
use super::supernodal::{MIN_SUPERNODAL_FRONT_WIDTH, SupernodalPattern};
use super::symbolic::SymbolicFactorization;
use super::vector::reset;

/// The entry index of a constant argument. It lies past the end of any Jacobian, so a checked write skips it.
const CONSTANT_ENTRY: u32 = u32::MAX;

/// Which unknowns each row of a system reads, and the metric of its steps. The ordering and the symbolic factorisation
/// are computed on first use and cached.
#[derive(Debug)]
pub struct SparsityPattern {
    pub(crate) structure: Structure,
    /// For each argument of each row, the index of its entry among the Jacobian's values.
    pub(crate) argument_entries: Vec<u32>,
    symbolic: OnceLock<SymbolicFactorization>,
    supernodal: OnceLock<Option<Box<SupernodalPattern>>>,
}

impl Default for SparsityPattern {
    fn default() -> Self {
        PatternBuilder::new(0).finish()
    }
}

impl SparsityPattern {
    /// Returns the number of residuals.
    #[inline]
    pub fn row_count(&self) -> usize {
        self.structure.row_count()
    }

    /// Returns the number of unknowns, which is the length of a step.
    #[inline]
    pub fn column_count(&self) -> usize {
        self.structure.column_count()
    }

    #[inline]
    pub(crate) fn get_symbolic(&self) -> &SymbolicFactorization {
        self.symbolic.get_or_init(|| SymbolicFactorization::new(&self.structure))
    }

    /// Returns faer's symbolic factorisation, if the fronts are wide enough for it to be faster.
    #[inline]
    pub(super) fn get_supernodal(&self) -> Option<&SupernodalPattern> {
        let build = || {
            let tiled = self.get_symbolic();
            let is_wide = tiled.compute_mean_front_width() >= MIN_SUPERNODAL_FRONT_WIDTH;
            is_wide.then(|| Box::new(SupernodalPattern::new(&self.structure, tiled)))
        };
        self.supernodal.get_or_init(build).as_deref()
    }
}

/// Builds a [`SparsityPattern`] row by row.
#[derive(Debug, Default)]
pub struct PatternBuilder {
    row_offsets: Vec<usize>,
    /// Within a row, in the order of first use.
    column_indices: Vec<usize>,
    argument_entries: Vec<u32>,
    metric: Metric,
    /// For each column, one past the index of its latest entry.
    entry_ends: Vec<u32>,
}

impl PatternBuilder {
    /// Creates a builder with `column_count` unknowns and no rows.
    pub fn new(column_count: usize) -> Self {
        let mut builder = Self::default();
        builder.restart(column_count);
        builder
    }

    /// Removes all rows and keeps the memory.
    pub(super) fn restart(&mut self, column_count: usize) {
        let Self { row_offsets, column_indices, argument_entries, metric, .. } = self;
        row_offsets.clear();
        row_offsets.reserve(2 * column_count + 1);
        row_offsets.push(0);
        column_indices.clear();
        column_indices.reserve(6 * column_count);
        argument_entries.clear();
        argument_entries.reserve(6 * column_count);
        metric.columns.clear();
        metric.columns.resize(column_count, ColumnMetric { position_weight: 1.0, shape_weight: 0.0 });
        metric.differences.clear();
        reset(&mut self.entry_ends, column_count);
    }

    /// Adds a row. `arguments` has the column of each entry of the gradient that
    /// [`ResidualWriter::push`](crate::ResidualWriter::push) will receive, or `None` for a constant. The derivatives of
    /// a repeated column are summed.
    #[inline]
    pub fn add_row(&mut self, arguments: impl IntoIterator<Item = Option<usize>>) {
        let Self { row_offsets, column_indices, argument_entries, entry_ends, .. } = self;
        let row_start = column_indices.len() as u32;
        let entry_ends = &mut entry_ends[..];
        argument_entries.extend(arguments.into_iter().map(|argument| {
            argument.map_or(CONSTANT_ENTRY, |column| {
                if entry_ends[column] <= row_start {
                    column_indices.push(column);
                    entry_ends[column] = column_indices.len() as u32;
                }
                entry_ends[column] - 1
            })
        }));
        row_offsets.push(column_indices.len());
    }

    /// Penalises steps that change the difference of two unknowns, or of an unknown and a constant (`None`), by
    /// [`Options::shape_damping`](crate::Options::shape_damping).
    #[inline]
    pub fn add_difference_penalty(&mut self, a: Option<usize>, b: Option<usize>) {
        let metric = &mut self.metric;
        match (a, b) {
            (Some(a), Some(b)) if a != b => {
                metric.columns[a].shape_weight += 1.0;
                metric.columns[b].shape_weight += 1.0;
                metric.differences.push([a.min(b), a.max(b)]);
            }
            (Some(column), None) | (None, Some(column)) => metric.columns[column].shape_weight += 1.0,
            _ => {}
        }
    }

    /// Multiplies the [`Options::position_damping`](crate::Options::position_damping) of `column` by `weight`.
    pub fn set_column_weight(&mut self, column: usize, weight: f64) {
        self.metric.columns[column].position_weight = weight;
    }

    /// Returns the pattern.
    pub fn finish(mut self) -> SparsityPattern {
        self.take_pattern()
    }

    /// Sorts the columns of each row, as the compressed sparse row format requires, and moves the pattern out.
    pub(super) fn take_pattern(&mut self) -> SparsityPattern {
        let mut sorted_entries: Vec<u32> = (0..self.column_indices.len() as u32).collect();
        for &[start, end] in self.row_offsets.array_windows() {
            let columns = &mut self.column_indices[start..end];
            if !columns.is_sorted() {
                for (entry, &column) in (start as u32..).zip(&*columns) {
                    self.entry_ends[column] = entry;
                }
                columns.sort_unstable();
                for (entry, &column) in (start as u32..).zip(&*columns) {
                    sorted_entries[self.entry_ends[column] as usize] = entry;
                }
            }
        }
        for entry in &mut self.argument_entries {
            *entry = sorted_entries.get(*entry as usize).copied().unwrap_or(CONSTANT_ENTRY);
        }
        let jacobian =
            create_csr_pattern(self.metric.columns.len(), take(&mut self.row_offsets), take(&mut self.column_indices));
        SparsityPattern {
            structure: Structure { jacobian, metric: take(&mut self.metric) },
            argument_entries: take(&mut self.argument_entries),
            symbolic: OnceLock::new(),
            supernodal: OnceLock::new(),
        }
    }

    /// Returns whether [`Self::finish`] would return a pattern equal to `other`.
    pub(super) fn matches(&self, other: &SparsityPattern) -> bool {
        // On short slices that were just written, a loop is several times as fast as the `memcmp` behind `==`.
        fn are_equal<T>(a: &[T], b: &[T], is_equal: impl Fn(&T, &T) -> bool) -> bool {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_equal(a, b))
        }
        let Structure { jacobian, metric } = &other.structure;
        let have_same_column =
            |&a: &u32, &b: &u32| self.column_indices.get(a as usize) == jacobian.minor_indices().get(b as usize);
        are_equal(&self.argument_entries, &other.argument_entries, have_same_column)
            && are_equal(&self.row_offsets, jacobian.major_offsets(), PartialEq::eq)
            && are_equal(self.metric.differences.as_flattened(), metric.differences.as_flattened(), PartialEq::eq)
            && self.metric.columns == metric.columns
    }
}
