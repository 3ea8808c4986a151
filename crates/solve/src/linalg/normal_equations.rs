//! Assembly and factorisation of the damped normal matrix `JᵀJ + W`.

use fearless_simd::{Level, dispatch};

use super::jacobian::Jacobian;
use super::ordering::BLOCK_SIZE;
use super::pattern::SparsityPattern;
use super::supernodal::SupernodalLdlt;
use super::symbolic::{MAX_MAPPED_ROW_LENGTH, SymbolicFactorization, count_mapped_pairs};
use super::tiled_ldlt::TiledLdlt;
use super::vector::{axpby, reset};

/// The factors of the two parts of the metric in `W`.
#[derive(Clone, Copy, Debug)]
pub struct Damping {
    pub position: f64,
    pub shape: f64,
}

impl Damping {
    pub fn max(self) -> f64 {
        self.position.max(self.shape)
    }

    /// Scales both factors up in proportion, until the larger is at least `minimum`.
    pub fn raised_to(self, minimum: f64) -> Self {
        let factor = (minimum / self.max()).max(1.0);
        Self { position: self.position * factor, shape: self.shape * factor }
    }

    /// Returns `stepᵀ W step`.
    pub fn compute_norm_squared(self, pattern: &SparsityPattern, step: &[f64]) -> f64 {
        let metric = &pattern.structure.metric;
        let mut diagonal = 0.0;
        for (column, change) in metric.columns.iter().zip(step) {
            diagonal += (self.position * column.position_weight + self.shape * column.shape_weight) * change * change;
        }
        let off_diagonal: f64 = metric.differences.iter().map(|&[a, b]| step[a] * step[b]).sum();
        diagonal - 2.0 * self.shape * off_diagonal
    }
}

/// A numerical factorisation of the normal matrix.
#[derive(Debug, Default)]
pub struct Factorization {
    /// Changes whenever the factorisation does, so that a caller can detect that it was overwritten.
    pub generation: usize,
    ldlt: TiledLdlt,
    supernodal: SupernodalLdlt,
    /// A right-hand side in elimination order.
    permuted: Vec<[f64; BLOCK_SIZE]>,
    /// The nonzero entries of a long row, by panel.
    row_segments: Vec<(usize, [f64; BLOCK_SIZE])>,
}

impl Factorization {
    /// Factorises `JᵀJ + W` over the active rows of `jacobian`.
    pub fn factorize(&mut self, pattern: &SparsityPattern, jacobian: &Jacobian, damping: Damping) {
        self.generation = self.generation.wrapping_add(1);
        let symbolic = pattern.get_symbolic();
        let matrix = self.ldlt.reset(symbolic);
        let mut remaining_map = &symbolic.scatter_map[..];
        for ((columns, entries), &is_active) in pattern.structure.row_entries().zip(&jacobian.is_active) {
            let values = &jacobian.values[entries];
            let map = remaining_map;
            remaining_map = &remaining_map[count_mapped_pairs(values.len())..];
            match values.len() {
                _ if !is_active => {}
                // With a constant length, the loops unroll.
                2 => add_outer_product(matrix, &map[..3], &values[..2]),
                3 => add_outer_product(matrix, &map[..6], &values[..3]),
                4 => add_outer_product(matrix, &map[..10], &values[..4]),
                5 => add_outer_product(matrix, &map[..15], &values[..5]),
                ..=MAX_MAPPED_ROW_LENGTH => add_outer_product(matrix, map, values),
                _ => add_long_outer_product(matrix, symbolic, columns, values, &mut self.row_segments),
            }
        }
        for &index in remaining_map {
            matrix[index as usize] -= damping.shape;
        }
        for (&position, column) in symbolic.positions.iter().zip(&pattern.structure.metric.columns) {
            matrix[symbolic.diagonal_index(position)] +=
                damping.position * column.position_weight + damping.shape * column.shape_weight;
        }
        match pattern.get_supernodal() {
            Some(supernodal) => self.supernodal.factorize(supernodal, matrix),
            None => dispatch!(Level::new(), simd => self.ldlt.factorize(simd, symbolic)),
        }
    }

    /// Discards the factorisation, and returns its storage zeroed. The `R` of a QR has the same structure.
    pub fn take_storage(&mut self, pattern: &SparsityPattern) -> &mut [f64] {
        self.generation = self.generation.wrapping_add(1);
        self.ldlt.reset(pattern.get_symbolic())
    }

    /// Replaces `vector` by `(JᵀJ + W)⁻¹ vector`.
    pub fn solve(&mut self, pattern: &SparsityPattern, vector: &mut [f64]) {
        if let Some(supernodal) = pattern.get_supernodal() {
            return self.supernodal.solve(supernodal, vector);
        }
        let symbolic = pattern.get_symbolic();
        reset(&mut self.permuted, symbolic.panel_count());
        let permuted = self.permuted.as_flattened_mut();
        for (&position, &value) in symbolic.positions.iter().zip(&*vector) {
            permuted[position as usize] = value;
        }
        dispatch!(Level::new(), simd => self.ldlt.solve(simd, symbolic, &mut self.permuted));
        let permuted = self.permuted.as_flattened();
        for (&position, value) in symbolic.positions.iter().zip(vector) {
            *value = permuted[position as usize];
        }
    }
}

/// Adds the lower triangle of `values · valuesᵀ` to `matrix`, at the indices in `map`.
#[inline(always)]
fn add_outer_product(matrix: &mut [f64], mut map: &[u32], values: &[f64]) {
    for (last, value) in values.iter().enumerate() {
        let indices;
        (indices, map) = map.split_at(last + 1);
        for (&index, other) in indices.iter().zip(values) {
            matrix[index as usize] += value * other;
        }
    }
}

/// Adds the outer product of a row without a scatter map, tile by tile. It skips zeros, since a point on a spline has
/// every control point in its pattern but depends on only a few.
fn add_long_outer_product(
    matrix: &mut [f64],
    symbolic: &SymbolicFactorization,
    columns: &[usize],
    values: &[f64],
    segments: &mut Vec<(usize, [f64; BLOCK_SIZE])>,
) {
    segments.clear();
    segments.reserve(columns.len());
    for (&column, &value) in columns.iter().zip(values).filter(|(_, value)| **value != 0.0) {
        let position = symbolic.positions[column] as usize;
        let segment = std::array::from_fn(|lane| if lane == position % BLOCK_SIZE { value } else { 0.0 });
        segments.push((position / BLOCK_SIZE, segment));
    }
    segments.sort_unstable_by_key(|&(panel, _)| panel);
    segments.dedup_by(|(panel, segment), (kept_panel, kept)| {
        let is_same_panel = panel == kept_panel;
        if is_same_panel {
            axpby(1.0, segment, 1.0, kept);
        }
        is_same_panel
    });
    let tiles = matrix.as_chunks_mut::<BLOCK_SIZE>().0.as_chunks_mut::<BLOCK_SIZE>().0;
    for (index, &(panel, column_factors)) in segments.iter().enumerate() {
        for (tile_row, row_values) in &segments[index..] {
            for (column, factor) in tiles[symbolic.find_tile(*tile_row, panel)].iter_mut().zip(column_factors) {
                axpby(factor, row_values, 1.0, column);
            }
        }
    }
}
