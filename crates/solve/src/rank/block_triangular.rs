//! The rank in linear time, where the Jacobian permutes to block-triangular form with 1×1 and 2×2 pivot blocks. Such a
//! system is solved by a ruler-and-compass construction.
//!
//! Pivot rows with large pivots are independent. Where no row can pivot, a column is declared free. Any other row is
//! dependent if only earlier rows determine its columns and it annihilates the sampled null vectors. If either test
//! fails, the method returns no result and the QR decides.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::iter::successors;

use super::analysis::{RankAnalysis, draw_free_value, sample_null_space};
use crate::equations::RowActivity;
use crate::linalg::SparsityPattern;
use crate::linalg::vector::{max_norm, reset};
use crate::linearization::Linearization;
use crate::tolerances::rank::{MAX_GROWTH, MIN_BLOCK_PIVOT, SAFETY_FACTOR, ZERO_ENTRY_TOLERANCE};

/// How many waiting rows are tried as a row's partner in a 2×2 block. It bounds the work at a column with many rows.
const MAX_PARTNER_TRIALS: usize = 8;
/// Terminates a linked list.
const LIST_END: u32 = u32::MAX;
/// The [`Column::prefix_length`] of a column that is neither determined nor free yet.
const UNRESOLVED: u32 = u32::MAX;
/// The [`BlockTriangularRank::unresolved_counts`] of a row that is classified, or is no equality.
const CLASSIFIED: u32 = u32::MAX;

/// Two rows that determine two columns. A 1×1 block repeats its row and its column.
#[derive(Clone, Copy, Debug)]
struct PivotBlock {
    rows: [usize; 2],
    columns: [usize; 2],
    inverse: [[f64; 2]; 2],
}

#[derive(Clone, Copy, Debug)]
struct Column {
    /// The length of the shortest prefix of the rows that contains every row that this column's value depends on.
    prefix_length: u32,
    /// The head of the list of the column's entries.
    first_entry: u32,
    /// The head of the list of the rows whose only unresolved columns are this one and a later one.
    first_waiting_row: u32,
}

/// A row's entries in unresolved columns, and the maximum `prefix_length` of its other columns.
struct UnresolvedColumns {
    entries: [(usize, f64); 2],
    count: usize,
    prefix_length: u32,
}

/// The nonzero entries of a Jacobian.
#[derive(Clone, Copy)]
struct Matrix<'a> {
    pattern: &'a SparsityPattern,
    values: &'a [f64],
}

impl Matrix<'_> {
    #[inline]
    fn row_entries(self, row: usize) -> impl Iterator<Item = (usize, f64)> {
        let range = self.pattern.structure.entry_range(row);
        let columns = self.pattern.structure.column_indices()[range.clone()].iter().copied();
        columns.zip(self.values[range].iter().copied()).filter(|(_, value)| value.abs() > ZERO_ENTRY_TOLERANCE)
    }

    #[inline]
    fn multiply_row(self, row: usize, vector: &[f64]) -> f64 {
        self.row_entries(row).map(|(column, value)| value * vector[column]).sum()
    }
}

#[derive(Debug, Default)]
pub struct BlockTriangularRank {
    columns: Vec<Column>,
    /// For each entry of the Jacobian: its row, and the next entry of its column.
    entries: Vec<[u32; 2]>,
    /// For each row, the number of its unresolved columns.
    unresolved_counts: Vec<u32>,
    next_waiting_row: Vec<u32>,
    /// The rows with at most two unresolved columns, earliest first.
    ready_rows: BinaryHeap<Reverse<u32>>,
    blocks: Vec<PivotBlock>,
    free_columns: Vec<usize>,
}

impl BlockTriangularRank {
    /// Returns the rank analysis, or `None` if this method cannot prove it.
    pub fn analyze(
        &mut self,
        pattern: &SparsityPattern,
        linearization: &Linearization,
        rank_tolerance: f64,
    ) -> Option<RankAnalysis> {
        let matrix = Matrix { pattern, values: &linearization.jacobian.values };
        self.initialize(matrix, &linearization.activities);
        let min_pivot = MIN_BLOCK_PIVOT.max(SAFETY_FACTOR * rank_tolerance);
        let mut dependent_rows = Vec::new();
        let mut first_unclassified = 0;
        loop {
            while let Some(Reverse(row)) = self.ready_rows.pop() {
                self.classify_row(row as usize, matrix, min_pivot, &mut dependent_rows)?;
            }
            let mut rows = first_unclassified..pattern.row_count();
            let Some(row) = rows.find(|&row| self.unresolved_counts[row] != CLASSIFIED) else { break };
            // Freeing the column of the smallest entry leaves the row with the largest pivot.
            let unresolved = matrix.row_entries(row).filter(|&(column, _)| self.is_unresolved(column));
            let (column, _) = unresolved.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs()))?;
            self.free_columns.push(column);
            self.resolve_column(column, 0);
            first_unclassified = row;
        }
        let unused_columns =
            (0..pattern.column_count()).filter(|&column| self.columns[column].prefix_length == UNRESOLVED);
        self.free_columns.extend(unused_columns);
        dependent_rows.sort_unstable();
        let nullity = self.free_columns.len();
        let mut is_proven = true;
        let null_space_samples = sample_null_space(nullity, |random| {
            let sample = if is_proven { self.generate_null_vector(matrix, random) } else { Vec::new() };
            let annihilates = |&row: &usize| SAFETY_FACTOR * matrix.multiply_row(row, &sample).abs() <= rank_tolerance;
            is_proven = is_proven && max_norm(&sample) <= MAX_GROWTH && dependent_rows.iter().all(annihilates);
            sample
        });
        is_proven.then_some(RankAnalysis { nullity, dependent_rows, null_space_samples, ..RankAnalysis::default() })
    }

    fn is_unresolved(&self, column: usize) -> bool {
        self.columns[column].prefix_length == UNRESOLVED
    }

    fn initialize(&mut self, Matrix { pattern, values }: Matrix, activities: &[RowActivity]) {
        let unresolved = Column { prefix_length: UNRESOLVED, first_entry: LIST_END, first_waiting_row: LIST_END };
        self.columns.clear();
        self.columns.resize(pattern.column_count(), unresolved);
        reset(&mut self.entries, values.len());
        self.unresolved_counts.clear();
        self.unresolved_counts.reserve(pattern.row_count());
        self.next_waiting_row.resize(pattern.row_count(), LIST_END);
        self.ready_rows.clear();
        self.blocks.clear();
        self.free_columns.clear();
        for (row, ((columns, entries), &activity)) in (0..).zip(pattern.structure.row_entries().zip(activities)) {
            let mut unresolved_count = CLASSIFIED;
            if activity == RowActivity::Equality {
                unresolved_count = 0;
                for (&column, entry) in columns.iter().zip(entries) {
                    if values[entry].abs() > ZERO_ENTRY_TOLERANCE {
                        let next = std::mem::replace(&mut self.columns[column].first_entry, entry as u32);
                        self.entries[entry] = [row, next];
                        unresolved_count += 1;
                    }
                }
            }
            self.unresolved_counts.push(unresolved_count);
            if unresolved_count <= 2 {
                self.ready_rows.push(Reverse(row));
            }
        }
    }

    /// Makes a row with at most two unresolved columns a pivot row or a dependent row, or leaves it waiting. Returns
    /// `None` if it depends on later rows, since one of those should then be reported instead.
    fn classify_row(
        &mut self,
        row: usize,
        matrix: Matrix,
        min_pivot: f64,
        dependent_rows: &mut Vec<usize>,
    ) -> Option<()> {
        if self.unresolved_counts[row] == CLASSIFIED {
            return Some(());
        }
        let UnresolvedColumns { entries: [(first, a), (second, b)], count, prefix_length } =
            self.find_unresolved_columns(matrix, row);
        let prefix_length = prefix_length.max(row as u32 + 1);
        match count {
            0 if prefix_length > row as u32 + 1 => return None,
            0 => {
                self.unresolved_counts[row] = CLASSIFIED;
                dependent_rows.push(row);
            }
            1 if a.abs() >= min_pivot => {
                let inverse = [[1.0 / a, 0.0], [0.0; 2]];
                self.add_block(PivotBlock { rows: [row; 2], columns: [first; 2], inverse }, prefix_length);
            }
            1 => {}
            _ => {
                let head = std::mem::replace(&mut self.columns[first].first_waiting_row, row as u32);
                self.next_waiting_row[row] = head;
                let waiting =
                    successors(Some(head as usize), |&other| Some(*self.next_waiting_row.get(other)? as usize));
                let form_block = |other: usize| {
                    let partner = self.find_unresolved_columns(matrix, other);
                    let [(_, c), (partner_second, d)] = partner.entries;
                    let determinant = a * d - b * c;
                    (partner_second == second && determinant.abs() >= min_pivot).then(|| {
                        let inverse = [[d, -b], [-c, a]].map(|pair| pair.map(|entry| entry / determinant));
                        let block = PivotBlock { rows: [row, other], columns: [first, second], inverse };
                        (block, prefix_length.max(partner.prefix_length).max(other as u32 + 1))
                    })
                };
                let partners =
                    waiting.take(MAX_PARTNER_TRIALS).filter(|&other| self.unresolved_counts.get(other) == Some(&2));
                if let Some((block, prefix_length)) = partners.filter_map(form_block).min_by_key(|&(_, length)| length)
                {
                    self.add_block(block, prefix_length);
                }
            }
        }
        Some(())
    }

    #[inline]
    fn find_unresolved_columns(&self, matrix: Matrix, row: usize) -> UnresolvedColumns {
        let mut unresolved = UnresolvedColumns { entries: [(usize::MAX, 0.0); 2], count: 0, prefix_length: 0 };
        for (column, value) in matrix.row_entries(row) {
            match self.columns[column].prefix_length {
                UNRESOLVED => {
                    unresolved.entries[unresolved.count] = (column, value);
                    unresolved.count += 1;
                }
                length => unresolved.prefix_length = unresolved.prefix_length.max(length),
            }
        }
        if unresolved.entries[0].0 > unresolved.entries[1].0 {
            unresolved.entries.swap(0, 1);
        }
        unresolved
    }

    fn add_block(&mut self, block: PivotBlock, prefix_length: u32) {
        for row in block.rows {
            self.unresolved_counts[row] = CLASSIFIED;
        }
        for column in block.columns {
            self.resolve_column(column, prefix_length);
        }
        self.blocks.push(block);
    }

    fn resolve_column(&mut self, column: usize, prefix_length: u32) {
        self.columns[column].prefix_length = prefix_length;
        let mut entry = std::mem::replace(&mut self.columns[column].first_entry, LIST_END);
        while let Some(&[row, next]) = self.entries.get(entry as usize) {
            let unresolved_count = &mut self.unresolved_counts[row as usize];
            if *unresolved_count != CLASSIFIED {
                *unresolved_count -= 1;
                if *unresolved_count <= 2 {
                    self.ready_rows.push(Reverse(row));
                }
            }
            entry = next;
        }
    }

    /// Draws the free columns, and determines the others by forward substitution.
    fn generate_null_vector(&self, matrix: Matrix, random: &mut fastrand::Rng) -> Vec<f64> {
        let mut vector = vec![0.0; matrix.pattern.column_count()];
        for &column in &self.free_columns {
            vector[column] = draw_free_value(random);
        }
        for PivotBlock { rows, columns, inverse } in &self.blocks {
            let [first, second] = rows.map(|row| matrix.multiply_row(row, &vector));
            for (&column, [a, b]) in columns.iter().zip(inverse) {
                vector[column] -= a * first + b * second;
            }
        }
        vector
    }
}
