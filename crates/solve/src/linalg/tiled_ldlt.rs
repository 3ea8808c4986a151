//! Left-looking sparse LDLᵀ on 4×4 tiles. A tile is four vector registers, so small and very sparse matrices run nearly
//! as fast as dense ones. The kernels are inlined into a `dispatch!`, which selects the instruction set.

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::ordering::BLOCK_SIZE;
use super::symbolic::SymbolicFactorization;
use super::vector::reset;

/// The Jacobian's rows have unit norm, so a pivot at or below this is rounding error.
pub const MIN_PIVOT: f64 = 1e-15;
/// Replaces such a pivot. It is large against the damping, which keeps the step out of that direction.
pub const REGULARIZED_PIVOT: f64 = 1e-8;
const CACHE_LINE_BYTES: usize = 64;
/// Terminates a list of pending panels.
const LIST_END: usize = usize::MAX;

/// Column-major.
type Tile = [[f64; BLOCK_SIZE]; BLOCK_SIZE];

#[derive(Clone, Copy, Debug, Default)]
struct Panel {
    pivots: [f64; BLOCK_SIZE],
    inverse_pivots: [f64; BLOCK_SIZE],
    /// After this panel is factorised: its tile in the row of the next panel that it updates.
    update_tile: usize,
    /// The next panel that has a pending update for that panel.
    next_pending: usize,
    /// Before this panel is factorised: the first panel that has a pending update for it.
    first_pending: usize,
}

#[derive(Debug, Default)]
pub struct TiledLdlt {
    /// The tiles start at `alignment_offset`, on a cache line.
    storage: Vec<f64>,
    alignment_offset: usize,
    panels: Vec<Panel>,
    /// For each tile row, the offset of its tile within the current panel.
    tile_offsets: Vec<usize>,
}

#[inline(always)]
fn load_tile<S: Simd>(simd: S, tile: &Tile) -> [f64x4<S>; BLOCK_SIZE] {
    [tile[0].simd_into(simd), tile[1].simd_into(simd), tile[2].simd_into(simd), tile[3].simd_into(simd)]
}

impl TiledLdlt {
    /// Zeroes the lower triangle and returns it, for the caller to fill.
    #[inline]
    pub fn reset(&mut self, symbolic: &SymbolicFactorization) -> &mut [f64] {
        let value_count = symbolic.tile_rows.len() * BLOCK_SIZE * BLOCK_SIZE;
        reset(&mut self.storage, value_count + CACHE_LINE_BYTES / size_of::<f64>());
        self.alignment_offset = self.storage.as_ptr().addr().wrapping_neg() % CACHE_LINE_BYTES / size_of::<f64>();
        self.panels.clear();
        self.panels.resize(symbolic.panel_count(), Panel { first_pending: LIST_END, ..Panel::default() });
        self.tile_offsets.resize(symbolic.panel_count().max(self.tile_offsets.len()), 0);
        &mut self.storage[self.alignment_offset..]
    }

    /// Overwrites the matrix with `L`. Each panel first receives the updates of the earlier panels with a tile in its row.
    #[inline(always)]
    pub fn factorize<S: Simd>(&mut self, simd: S, symbolic: &SymbolicFactorization) {
        let panels = &mut self.panels[..];
        let tile_offsets = &mut self.tile_offsets[..];
        let tiles: &mut [Tile] = self.storage[self.alignment_offset..].as_chunks_mut().0.as_chunks_mut().0;
        for panel in 0..symbolic.panel_count() {
            let range = symbolic.tile_range(panel);
            let (finished, current) = tiles[..range.end].split_at_mut(range.start);
            for (offset, &row) in symbolic.tile_rows[range.clone()].iter().enumerate() {
                tile_offsets[row as usize] = offset;
            }
            let mut source = panels[panel].first_pending;
            while source != LIST_END {
                let Panel { pivots, update_tile, next_pending, .. } = panels[source];
                let below = update_tile..symbolic.tile_range(source).end;
                let mut factors = finished[update_tile];
                for (column, pivot) in factors.iter_mut().zip(pivots) {
                    *column = (f64x4::simd_from(simd, *column) * -pivot).into();
                }
                for (tile, &row) in finished[below.clone()].iter().zip(&symbolic.tile_rows[below.clone()]) {
                    add_product(simd, &mut current[tile_offsets[row as usize]], tile, &factors);
                }
                schedule_update(panels, symbolic, source, update_tile + 1, below.end);
                source = next_pending;
            }
            (panels[panel].pivots, panels[panel].inverse_pivots) = eliminate_panel(simd, current);
            schedule_update(panels, symbolic, panel, range.start + 1, range.end);
        }
    }

    /// Solves `L D Lᵀ x = vector` in place, by forward and back substitution.
    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, symbolic: &SymbolicFactorization, vector: &mut [[f64; BLOCK_SIZE]]) {
        let tiles: &[Tile] = self.storage[self.alignment_offset..].as_chunks().0.as_chunks().0;
        for panel in 0..symbolic.panel_count() {
            let range = symbolic.tile_range(panel);
            let panel_tiles = &tiles[range.clone()];
            let rows = &symbolic.tile_rows[range];
            let l = &panel_tiles[0];
            let [a, mut b, mut c, mut d] = vector[panel];
            b -= l[0][1] * a;
            c = c - l[0][2] * a - l[1][2] * b;
            d = d - l[0][3] * a - l[1][3] * b - l[2][3] * c;
            vector[panel] = [a, b, c, d];
            for (tile, &row) in panel_tiles[1..].iter().zip(&rows[1..]) {
                let [of_a, of_b, of_c, of_d] = load_tile(simd, tile);
                let target = &mut vector[row as usize];
                *target = of_d.mul_add(-d, of_c.mul_add(-c, of_b.mul_add(-b, of_a.mul_add(-a, *target)))).into();
            }
        }
        for (panel, Panel { inverse_pivots, .. }) in self.panels.iter().enumerate().rev() {
            let range = symbolic.tile_range(panel);
            let panel_tiles = &tiles[range.clone()];
            let rows = &symbolic.tile_rows[range];
            let mut sums = [f64x4::splat(simd, 0.0); BLOCK_SIZE];
            for (tile, &row) in panel_tiles[1..].iter().zip(&rows[1..]).rev() {
                for (sum, column) in sums.iter_mut().zip(load_tile(simd, tile)) {
                    *sum = column.mul_add(vector[row as usize], *sum);
                }
            }
            let l = &panel_tiles[0];
            let y = vector[panel];
            let d = y[3] * inverse_pivots[3] - sums[3].reduce_sum();
            let c = y[2] * inverse_pivots[2] - sums[2].reduce_sum() - l[2][3] * d;
            let b = y[1] * inverse_pivots[1] - sums[1].reduce_sum() - l[1][3] * d - l[1][2] * c;
            let a = y[0] * inverse_pivots[0] - sums[0].reduce_sum() - l[0][3] * d - l[0][2] * c - l[0][1] * b;
            vector[panel] = [a, b, c, d];
        }
    }
}

/// Adds the factorised `panel` to the pending list of the panel in the row of `tile`, unless `tile` is its `end_tile`.
#[inline(always)]
fn schedule_update(panels: &mut [Panel], symbolic: &SymbolicFactorization, panel: usize, tile: usize, end_tile: usize) {
    if tile < end_tile {
        let target = symbolic.tile_rows[tile] as usize;
        panels[panel].next_pending = std::mem::replace(&mut panels[target].first_pending, panel);
        panels[panel].update_tile = tile;
    }
}

/// Computes `sum += left · rightᵀ`.
#[inline(always)]
fn add_product<S: Simd>(simd: S, sum: &mut Tile, left: &Tile, right: &Tile) {
    let left = load_tile(simd, left);
    for (index, column) in sum.iter_mut().enumerate() {
        let mut total = f64x4::simd_from(simd, *column);
        for inner in 0..BLOCK_SIZE {
            total = left[inner].mul_add(right[inner][index], total);
        }
        *column = total.into();
    }
}

/// Factorises the diagonal tile of `panel`, and solves the tiles below against it. Returns the pivots and their inverses.
#[inline(always)]
fn eliminate_panel<S: Simd>(simd: S, panel: &mut [Tile]) -> ([f64; BLOCK_SIZE], [f64; BLOCK_SIZE]) {
    let mut pivots = [0.0; BLOCK_SIZE];
    let mut inverses = [0.0; BLOCK_SIZE];
    let mut diagonal = panel[0];
    for column in 0..BLOCK_SIZE {
        let unscaled = diagonal[column];
        pivots[column] = if unscaled[column] > MIN_PIVOT { unscaled[column] } else { REGULARIZED_PIVOT };
        inverses[column] = 1.0 / pivots[column];
        for later in column + 1..BLOCK_SIZE {
            diagonal[column][later] *= inverses[column];
            for row in later..BLOCK_SIZE {
                diagonal[later][row] -= unscaled[row] * diagonal[column][later];
            }
        }
    }
    panel[0] = diagonal;
    for tile in &mut panel[1..] {
        let mut columns = load_tile(simd, tile);
        for column in 0..BLOCK_SIZE {
            for later in column + 1..BLOCK_SIZE {
                columns[later] = columns[column].mul_add(-diagonal[column][later], columns[later]);
            }
            tile[column] = (columns[column] * inverses[column]).into();
        }
    }
    (pivots, inverses)
}
