//! A fill-reducing elimination order: approximate minimum degree (AMD) on the graph of supervariables, padded so that
//! each tile of the factor holds related columns.

use faer::dyn_stack::{MemBuffer, MemStack};
use faer::sparse::SymbolicSparseColMatRef;
use faer::sparse::linalg::amd;
use smallvec::SmallVec;

use super::structure::{CsrPattern, Structure};

/// The number of rows and of columns in a tile of the factor: the width of one vector register.
pub const BLOCK_SIZE: usize = 4;
/// Up to this root-mean-square bandwidth, ordering costs more time than it saves.
const MAX_UNORDERED_BANDWIDTH: usize = 48;

/// Returns each column's position in the elimination order. Padding leaves some positions unused.
pub fn compute_positions(structure: &Structure) -> Vec<u32> {
    if is_narrow_banded(structure) {
        return (0..structure.column_count() as u32).collect();
    }
    let graph = SupervariableGraph::new(structure);
    let order = graph.order_by_minimum_degree();
    let parents = graph.build_elimination_tree(&order);

    // Columns that do not fill a tile are deferred to their parent in the tree, whose structure contains theirs.
    let mut deferred = vec![SmallVec::<usize, BLOCK_SIZE>::new(); order.len()];
    let mut positions = vec![0; structure.column_count()];
    let mut next_position = 0;
    for node in order {
        let mut columns = std::mem::take(&mut deferred[node]);
        columns.extend(graph.first_columns[node]..graph.first_columns[node + 1]);
        let remainder = columns.len() % BLOCK_SIZE;
        if let Some(parent) = parents[node]
            && deferred[parent].len() + remainder < BLOCK_SIZE
        {
            deferred[parent].extend(columns.drain(columns.len() - remainder..));
        }
        for (&column, position) in columns.iter().zip(next_position..) {
            positions[column] = position;
        }
        next_position += columns.len().next_multiple_of(BLOCK_SIZE) as u32;
    }
    positions
}

/// Returns true for a small system, and for a chain whose unknowns were created from one end to the other.
fn is_narrow_banded(structure: &Structure) -> bool {
    if structure.column_count() <= MAX_UNORDERED_BANDWIDTH {
        return true;
    }
    let mut bandwidths = vec![0; structure.column_count()];
    for clique in 0..structure.clique_count() {
        let columns = structure.get_clique(clique);
        let first = columns.iter().copied().fold(usize::MAX, usize::min);
        for &column in columns {
            bandwidths[column] = bandwidths[column].max(column - first);
        }
    }
    let sum_of_squares: usize = bandwidths.iter().map(|bandwidth| bandwidth * bandwidth).sum();
    sum_of_squares <= MAX_UNORDERED_BANDWIDTH.pow(2) * structure.column_count()
}

/// The graph of the normal matrix. Consecutive columns that occur in the same rows, such as those of a point or a pose,
/// form one node.
struct SupervariableGraph {
    /// Node `i` has the columns `first_columns[i]..first_columns[i + 1]`.
    first_columns: Vec<usize>,
    adjacency: CsrPattern,
}

impl SupervariableGraph {
    fn new(structure: &Structure) -> Self {
        let mut row_counts = vec![0; structure.column_count()];
        let mut rows_shared_with_next = vec![0; structure.column_count()];
        for (columns, _) in structure.row_entries() {
            for &column in columns {
                row_counts[column] += 1;
            }
            for &[column, next] in columns.array_windows() {
                rows_shared_with_next[column] += u32::from(column + 1 == next);
            }
        }
        let mut first_columns = Vec::new();
        let mut node_of_column = Vec::with_capacity(row_counts.len());
        for (column, &count) in row_counts.iter().enumerate() {
            if column == 0 || count == 0 || [row_counts[column - 1], rows_shared_with_next[column - 1]] != [count; 2] {
                first_columns.push(column);
            }
            node_of_column.push(first_columns.len() - 1);
        }
        let adjacency = structure.build_adjacency(first_columns.len(), |column| node_of_column[column]);
        first_columns.push(row_counts.len());
        Self { first_columns, adjacency }
    }

    fn order_by_minimum_degree(&self) -> Vec<usize> {
        let node_count = self.adjacency.major_dim();
        let offsets = self.adjacency.major_offsets();
        let matrix =
            SymbolicSparseColMatRef::new_checked(node_count, node_count, offsets, None, self.adjacency.minor_indices());
        let mut memory = MemBuffer::new(amd::order_scratch::<usize>(node_count, self.adjacency.nnz()));
        let mut order = vec![0; node_count];
        let mut inverse = vec![0; node_count];
        amd::order(&mut order, &mut inverse, matrix, amd::Control::default(), MemStack::new(&mut memory))
            .expect("the input limits keep the indices in range");
        order
    }

    /// Returns each node's parent in the elimination tree, by Liu's algorithm with path compression.
    fn build_elimination_tree(&self, order: &[usize]) -> Vec<Option<usize>> {
        let mut parents = vec![None; order.len()];
        // `None` until the node is eliminated. A root is its own ancestor.
        let mut ancestors: Vec<Option<usize>> = vec![None; order.len()];
        for &node in order {
            ancestors[node] = Some(node);
            for &neighbour in self.adjacency.lane(node) {
                let mut descendant = neighbour;
                while let Some(ancestor) = ancestors[descendant].filter(|&ancestor| ancestor != node) {
                    ancestors[descendant] = Some(node);
                    if ancestor == descendant {
                        parents[descendant] = Some(node);
                    }
                    descendant = ancestor;
                }
            }
        }
        parents
    }
}
