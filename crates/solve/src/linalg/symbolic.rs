//! Symbolic factorisation: which tiles of the Cholesky factor are nonzero.
//!
//! A *panel* is one column of tiles. Panel `p` and tile row `p` cover the same positions of the elimination order.

use std::ops::Range;

use super::ordering::{BLOCK_SIZE, compute_positions};
use super::structure::Structure;

/// The longest Jacobian row that gets a precomputed scatter map. The map's size is quadratic in the row's length.
pub const MAX_MAPPED_ROW_LENGTH: usize = 16;
/// Terminates a linked list in [`SymbolicFactorization::compute_fill`].
const LIST_END: u32 = u32::MAX;

/// Returns how many entries of [`SymbolicFactorization::scatter_map`] belong to a row with `length` entries.
#[inline(always)]
pub fn count_mapped_pairs(length: usize) -> usize {
    if length <= MAX_MAPPED_ROW_LENGTH { length * (length + 1) / 2 } else { 0 }
}

/// Returns the index in the factor's storage of the entry at the positions `row` and `column`, which lies in `tile`.
#[inline(always)]
fn index_in_tile(tile: usize, row: usize, column: usize) -> usize {
    (tile * BLOCK_SIZE + column % BLOCK_SIZE) * BLOCK_SIZE + row % BLOCK_SIZE
}

/// The block structure of the `L` of an LDLᵀ of the normal matrix, which is also that of the `Rᵀ` of a QR of the Jacobian.
#[derive(Debug)]
pub struct SymbolicFactorization {
    /// Each column's position in the elimination order.
    pub positions: Vec<u32>,
    panel_offsets: Vec<u32>,
    /// The tile row of each tile. Within a panel they ascend from the diagonal.
    pub tile_rows: Vec<u32>,
    /// The index in the factor's storage of each pair of columns of each short row, and then of each difference penalty.
    pub(super) scatter_map: Vec<u32>,
}

impl SymbolicFactorization {
    pub(super) fn new(structure: &Structure) -> Self {
        let positions = compute_positions(structure);
        let mut symbolic =
            Self { positions, panel_offsets: Vec::new(), tile_rows: Vec::new(), scatter_map: Vec::new() };
        symbolic.compute_fill(structure);
        symbolic.scatter_map = symbolic.build_scatter_map(structure);
        symbolic
    }

    #[inline]
    pub fn panel_count(&self) -> usize {
        self.panel_offsets.len() - 1
    }

    /// Returns the indices of the tiles of `panel`.
    #[inline(always)]
    pub fn tile_range(&self, panel: usize) -> Range<usize> {
        self.panel_offsets[panel] as usize..self.panel_offsets[panel + 1] as usize
    }

    /// Estimates how many iterations on an existing factorisation cost as much as one that factorises.
    pub fn estimate_steps_per_factorization(&self) -> usize {
        2 + self.tile_rows.len() / (3 * self.panel_count().max(1))
    }

    /// Returns the mean number of rows in a column of the factor, weighted by that number. It is proportional to the
    /// arithmetic for each stored entry.
    pub(super) fn compute_mean_front_width(&self) -> usize {
        let sum_of_squares: usize = (0..self.panel_count()).map(|panel| self.tile_range(panel).len().pow(2)).sum();
        BLOCK_SIZE * sum_of_squares / self.tile_rows.len().max(1)
    }

    /// Returns the index in the factor's storage of the entry for the columns `a` and `b`.
    pub(super) fn find_entry(&self, a: usize, b: usize) -> usize {
        let [a, b] = [a, b].map(|column| self.positions[column] as usize);
        let row = a.max(b);
        let column = a.min(b);
        index_in_tile(self.find_tile(row / BLOCK_SIZE, column / BLOCK_SIZE), row, column)
    }

    /// Returns the index in the factor's storage of the diagonal entry at `position`.
    #[inline]
    pub(super) fn diagonal_index(&self, position: u32) -> usize {
        let position = position as usize;
        self.panel_offsets[position / BLOCK_SIZE] as usize * BLOCK_SIZE * BLOCK_SIZE
            + position % BLOCK_SIZE * (BLOCK_SIZE + 1)
    }

    /// Returns the index of the tile of `panel` in `tile_row`, which must be nonzero.
    #[inline]
    pub(super) fn find_tile(&self, tile_row: usize, panel: usize) -> usize {
        let tiles = self.tile_range(panel);
        let rows = &self.tile_rows[tiles.clone()];
        let offset_if_dense = tile_row - panel;
        let tile_row = tile_row as u32;
        if rows.get(offset_if_dense) == Some(&tile_row) {
            tiles.start + offset_if_dense
        } else {
            tiles.start + rows.partition_point(|&row| row < tile_row)
        }
    }

    /// A panel's structure is the union of the cliques that start in it and of its children in the elimination tree.
    /// One linked list for each panel holds both: the cliques have the indices below `clique_count`.
    fn compute_fill(&mut self, structure: &Structure) {
        let Self { positions, panel_offsets, tile_rows, .. } = self;
        let clique_count = structure.clique_count();
        let panel_count = positions.iter().max().map_or(0, |&last| last as usize / BLOCK_SIZE + 1);
        let panels_of =
            |clique| structure.get_clique(clique).iter().map(|&column| positions[column] / BLOCK_SIZE as u32);
        let mut storage = vec![LIST_END; 3 * panel_count + clique_count];
        let (last_visitor, lists) = storage.split_at_mut(panel_count);
        let (first_child, next_child) = lists.split_at_mut(panel_count);
        for (clique, next) in next_child[..clique_count].iter_mut().enumerate() {
            if let Some(first_panel) = panels_of(clique).min() {
                *next = std::mem::replace(&mut first_child[first_panel as usize], clique as u32);
            }
        }
        panel_offsets.reserve(panel_count + 1);
        panel_offsets.push(0);
        tile_rows.reserve(4 * panel_count);
        for panel in 0..panel_count {
            let start = tile_rows.len();
            let mut insert = |tile_rows: &mut Vec<u32>, row: u32| {
                if std::mem::replace(&mut last_visitor[row as usize], panel as u32) != panel as u32 {
                    tile_rows.push(row);
                }
            };
            insert(tile_rows, panel as u32);
            let mut child = first_child[panel];
            while child != LIST_END {
                if let Some(child_panel) = (child as usize).checked_sub(clique_count) {
                    for tile in panel_offsets[child_panel] + 2..panel_offsets[child_panel + 1] {
                        insert(tile_rows, tile_rows[tile as usize]);
                    }
                } else {
                    for row in panels_of(child as usize) {
                        insert(tile_rows, row);
                    }
                }
                child = next_child[child as usize];
            }
            tile_rows[start..].sort_unstable();
            panel_offsets.push(tile_rows.len() as u32);
            if let Some(&parent) = tile_rows.get(start + 1) {
                let entry = clique_count + panel;
                next_child[entry] = std::mem::replace(&mut first_child[parent as usize], entry as u32);
            }
        }
    }

    fn build_scatter_map(&self, structure: &Structure) -> Vec<u32> {
        let pair_count: usize = structure.row_entries().map(|(columns, _)| count_mapped_pairs(columns.len())).sum();
        let mut map = vec![0; pair_count + structure.metric.differences.len()];
        let mut unfilled = map.iter_mut();
        // Consecutive pairs mostly fall into one tile, so the last search is cached.
        let mut cached_key = [usize::MAX; 2];
        let mut cached_tile = 0;
        let mut find_index = |a: usize, b: usize| {
            let [a, b] = [a, b].map(|column| self.positions[column] as usize);
            let row = a.max(b);
            let column = a.min(b);
            let key @ [tile_row, panel] = [row / BLOCK_SIZE, column / BLOCK_SIZE];
            let tile = if tile_row == panel {
                self.panel_offsets[panel] as usize
            } else {
                if cached_key != key {
                    cached_key = key;
                    cached_tile = self.find_tile(tile_row, panel);
                }
                cached_tile
            };
            index_in_tile(tile, row, column) as u32
        };
        for (columns, _) in structure.row_entries().filter(|(columns, _)| columns.len() <= MAX_MAPPED_ROW_LENGTH) {
            for (last, &column) in columns.iter().enumerate() {
                for (&other, index) in columns[..=last].iter().zip(&mut unfilled) {
                    *index = find_index(column, other);
                }
            }
        }
        for (&[a, b], index) in structure.metric.differences.iter().zip(unfilled) {
            *index = find_index(a, b);
        }
        map
    }
}
