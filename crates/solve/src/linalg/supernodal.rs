//! Supernodal sparse LDLᵀ by faer, for matrices with wide fronts. There its cache-blocked dense kernels are faster than
//! 4×4 tiles.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::linalg::cholesky::ldlt::factor::LdltRegularization;
use faer::perm::PermRef;
use faer::sparse::linalg::SupernodalThreshold;
use faer::sparse::linalg::cholesky::{
    CholeskySymbolicParams, LdltRef, SymbolicCholesky, SymmetricOrdering, factorize_symbolic_cholesky,
};
use faer::sparse::{SparseColMatRef, SymbolicSparseColMatRef};
use faer::{Conj, MatMut, Par, Side};

use super::structure::{CsrPattern, Structure};
use super::symbolic::SymbolicFactorization;
use super::tiled_ldlt::{MIN_PIVOT, REGULARIZED_PIVOT};
use super::vector::reset;

/// The [mean front width](SymbolicFactorization::compute_mean_front_width) from which faer measures faster.
pub const MIN_SUPERNODAL_FRONT_WIDTH: usize = 750;

/// faer's symbolic factorisation, in the same elimination order as the tiled one.
#[derive(Debug)]
pub struct SupernodalPattern {
    symbolic: SymbolicCholesky<usize>,
    normal_matrix: CsrPattern,
    /// For each entry of `normal_matrix`, its index in the tiled matrix.
    gather_map: Vec<usize>,
    pivot_signs: Vec<i8>,
}

fn view_pattern(pattern: &CsrPattern) -> SymbolicSparseColMatRef<'_, usize> {
    let size = pattern.major_dim();
    SymbolicSparseColMatRef::new_checked(size, size, pattern.major_offsets(), None, pattern.minor_indices())
}

impl SupernodalPattern {
    pub fn new(structure: &Structure, tiled: &SymbolicFactorization) -> Self {
        let size = structure.column_count();
        let normal_matrix = structure.build_adjacency(size, |column| column);
        let mut order: Vec<usize> = (0..size).collect();
        order.sort_unstable_by_key(|&column| tiled.positions[column]);
        let mut inverse_order = vec![0; size];
        for (position, &column) in order.iter().enumerate() {
            inverse_order[column] = position;
        }
        let ordering = SymmetricOrdering::Custom(PermRef::new_checked(&order, &inverse_order, size));
        let parameters = CholeskySymbolicParams {
            supernodal_flop_ratio_threshold: SupernodalThreshold::FORCE_SUPERNODAL,
            ..CholeskySymbolicParams::default()
        };
        let symbolic = factorize_symbolic_cholesky(view_pattern(&normal_matrix), Side::Lower, ordering, parameters)
            .expect("there is memory for the symbolic factorisation");
        let gather_map = normal_matrix.entries().map(|(a, b)| tiled.find_entry(a, b)).collect();
        Self { symbolic, normal_matrix, gather_map, pivot_signs: vec![1; size] }
    }
}

#[derive(Default)]
pub struct SupernodalLdlt {
    matrix: Vec<f64>,
    factor: Vec<f64>,
    scratch: Option<MemBuffer>,
}

impl std::fmt::Debug for SupernodalLdlt {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("SupernodalLdlt").finish_non_exhaustive()
    }
}

impl SupernodalLdlt {
    /// Factorises the matrix that was assembled in `tiled_matrix`.
    pub fn factorize(&mut self, pattern: &SupernodalPattern, tiled_matrix: &[f64]) {
        let symbolic = &pattern.symbolic;
        self.matrix.clear();
        self.matrix.extend(pattern.gather_map.iter().map(|&index| tiled_matrix[index]));
        reset(&mut self.factor, symbolic.len_val());
        let requirement = symbolic
            .factorize_numeric_ldlt_scratch::<f64>(Par::Seq, Default::default())
            .or(symbolic.solve_in_place_scratch::<f64>(1, Par::Seq));
        self.scratch.take_if(|scratch| !MemStack::new(scratch).can_hold(requirement));
        let stack = MemStack::new(self.scratch.get_or_insert_with(|| MemBuffer::new(requirement)));
        let matrix = SparseColMatRef::new(view_pattern(&pattern.normal_matrix), &self.matrix);
        let regularization = LdltRegularization {
            dynamic_regularization_signs: Some(&pattern.pivot_signs),
            dynamic_regularization_delta: REGULARIZED_PIVOT,
            dynamic_regularization_epsilon: MIN_PIVOT,
        };
        let result = symbolic.factorize_numeric_ldlt(
            &mut self.factor,
            matrix,
            Side::Lower,
            regularization,
            Par::Seq,
            stack,
            Default::default(),
        );
        // With regularisation only a matrix that is not finite fails. Its steps are then NaN, and are rejected.
        if result.is_err() {
            self.factor.fill(f64::NAN);
        }
    }

    /// Solves `L D Lᵀ x = vector` in place.
    pub fn solve(&mut self, pattern: &SupernodalPattern, vector: &mut [f64]) {
        let stack = MemStack::new(self.scratch.as_mut().expect("the matrix was factorised"));
        let row_count = vector.len();
        let vector = MatMut::from_column_major_slice_mut(vector, row_count, 1);
        LdltRef::new(&pattern.symbolic, &self.factor).solve_in_place_with_conj(Conj::No, vector, Par::Seq, stack);
    }
}
