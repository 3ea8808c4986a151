//! The structure of the normal matrix `JᵀJ + W`: the Jacobian's pattern and the metric `W`.

use std::ops::Range;

use nalgebra_sparse::ops::serial::spmm_csr_pattern;
pub use nalgebra_sparse::pattern::SparsityPattern as CsrPattern;

/// Creates a pattern whose row `i` has the ascending columns `column_indices[row_offsets[i]..row_offsets[i + 1]]`.
pub fn create_csr_pattern(column_count: usize, row_offsets: Vec<usize>, column_indices: Vec<usize>) -> CsrPattern {
    CsrPattern::try_from_offsets_and_indices(row_offsets.len() - 1, column_count, row_offsets, column_indices)
        .expect("the columns of each row ascend")
}

/// The metric in which a step is minimal: `Σ weight·dᵢ²` for position, and `Σ (dₐ − d_b)²` over penalties for shape.
#[derive(Debug, Default, PartialEq)]
pub struct Metric {
    pub columns: Vec<ColumnMetric>,
    /// The pairs of columns whose difference is penalised, each ascending.
    pub differences: Vec<[usize; 2]>,
}

/// The diagonal of the metric in one column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ColumnMetric {
    pub position_weight: f64,
    /// How many difference penalties include the column.
    pub shape_weight: f64,
}

/// The Jacobian's pattern in compressed sparse row form, and the metric.
#[derive(Debug)]
pub struct Structure {
    pub jacobian: CsrPattern,
    pub metric: Metric,
}

impl Structure {
    #[inline]
    pub fn row_count(&self) -> usize {
        self.jacobian.major_dim()
    }

    #[inline]
    pub fn column_count(&self) -> usize {
        self.metric.columns.len()
    }

    /// Returns the column of each entry of the Jacobian.
    #[inline]
    pub fn column_indices(&self) -> &[usize] {
        self.jacobian.minor_indices()
    }

    /// Returns the indices of the entries of `row` among the Jacobian's values.
    #[inline]
    pub fn entry_range(&self, row: usize) -> Range<usize> {
        let offsets = self.jacobian.major_offsets();
        offsets[row]..offsets[row + 1]
    }

    /// Returns each row's columns and [`Self::entry_range`].
    #[inline]
    pub fn row_entries(&self) -> impl Iterator<Item = (&[usize], Range<usize>)> {
        let columns = self.column_indices();
        self.jacobian.major_offsets().array_windows().map(move |&[start, end]| (&columns[start..end], start..end))
    }

    /// Returns the number of cliques in the normal matrix's graph: one for each row, then one for each difference penalty.
    pub fn clique_count(&self) -> usize {
        self.row_count() + self.metric.differences.len()
    }

    /// Returns the columns of a clique.
    #[inline]
    pub fn get_clique(&self, index: usize) -> &[usize] {
        match index.checked_sub(self.row_count()) {
            Some(difference) => &self.metric.differences[difference],
            None => &self.column_indices()[self.entry_range(index)],
        }
    }

    /// Returns the pattern of the normal matrix over `node_count` nodes, diagonal included: the product `CᵀC`, where `C` has
    /// a row for each clique. `node_of_column` must not decrease.
    pub fn build_adjacency(&self, node_count: usize, node_of_column: impl Fn(usize) -> usize) -> CsrPattern {
        let mut offsets: Vec<usize> = (0..=node_count).collect();
        let mut nodes: Vec<usize> = (0..node_count).collect();
        for clique in 0..self.clique_count() {
            let mut previous = None;
            let clique_nodes = self.get_clique(clique).iter().map(|&column| node_of_column(column));
            nodes.extend(clique_nodes.filter(|&node| previous.replace(node) != Some(node)));
            offsets.push(nodes.len());
        }
        let incidence = create_csr_pattern(node_count, offsets, nodes);
        spmm_csr_pattern(&incidence.transpose(), &incidence)
    }
}
