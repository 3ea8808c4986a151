//! Biconnected components (blocks), by the depth-first search of Hopcroft and Tarjan, in linear time without recursion.

use crate::topology::graph::Graph;

/// The position of a block in the block-cut tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockRange {
    /// The vertex of the block that is nearest to the root: a cut vertex, or the root itself.
    pub base: usize,
    /// The block and its descendants have the indices from the block's own up to, but excluding, this one.
    pub subtree_end: usize,
}

/// The blocks of a graph, in pre-order of the block-cut tree that is rooted at vertex 0.
pub struct BiconnectedComponents {
    pub blocks: Vec<BlockRange>,
    /// By vertex: the one block that contains it other than as the base. The root has none.
    pub block_of_vertex: Vec<Option<usize>>,
}

/// A vertex on the current path of the search.
struct Visit<Edges> {
    vertex: usize,
    remaining_edges: Edges,
    /// The earliest discovery time that one edge from the vertex's subtree reaches.
    low_point: usize,
    /// The count of completed blocks when the vertex was discovered.
    preceding_block_count: usize,
}

impl BiconnectedComponents {
    /// Finds the blocks of `graph`. The smallest vertex of each connected component without vertex 0 is attached to
    /// vertex 0 by a block without edges.
    pub fn find(graph: &Graph) -> Self {
        let vertex_count = graph.vertex_count();
        let begin_visit = |vertex, low_point, preceding_block_count| Visit {
            vertex,
            remaining_edges: graph.out_edges(vertex),
            low_point,
            preceding_block_count,
        };
        let mut discovery_times = vec![None; vertex_count];
        let mut block_of_vertex = vec![None; vertex_count];
        let mut blocks = Vec::new();
        let mut unassigned_vertices = Vec::new();
        let mut other_roots = 1..vertex_count;
        let mut time = 0;
        let mut path = vec![begin_visit(0, time, 0)];
        discovery_times[0] = Some(time);
        while let Some(visit) = path.last_mut() {
            let neighbour = match visit.remaining_edges.next() {
                Some(edge) => Some(edge.to),
                None if visit.vertex == 0 => other_roots.next(),
                None => None,
            };
            if let Some(neighbour) = neighbour {
                if let Some(discovery_time) = discovery_times[neighbour] {
                    visit.low_point = visit.low_point.min(discovery_time);
                } else {
                    time += 1;
                    discovery_times[neighbour] = Some(time);
                    unassigned_vertices.push(neighbour);
                    path.push(begin_visit(neighbour, time, blocks.len()));
                }
                continue;
            }
            let (Some(child), Some(parent)) = (path.pop(), path.last_mut()) else { break };
            parent.low_point = parent.low_point.min(child.low_point);
            if Some(child.low_point) >= discovery_times[parent.vertex] {
                let is_in_subtree = |vertex: &mut usize| discovery_times[*vertex] >= discovery_times[child.vertex];
                while let Some(vertex) = unassigned_vertices.pop_if(is_in_subtree) {
                    block_of_vertex[vertex] = Some(blocks.len());
                }
                blocks.push(BlockRange { base: parent.vertex, subtree_end: child.preceding_block_count });
            }
        }

        // The blocks were completed in post-order. Reversing that gives a pre-order.
        let block_count = blocks.len();
        blocks.reverse();
        for block in &mut blocks {
            block.subtree_end = block_count - block.subtree_end;
        }
        for block in block_of_vertex.iter_mut().flatten() {
            *block = block_count - 1 - *block;
        }
        Self { blocks, block_of_vertex }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_a_bridge_and_a_disconnected_edge_are_separate_blocks() {
        let edges = [[0, 1], [1, 2], [2, 0], [2, 3], [5, 4]];
        let BiconnectedComponents { blocks, block_of_vertex } = BiconnectedComponents::find(&Graph::new(6, &edges));
        assert_eq!(block_of_vertex[1..], [2, 2, 3, 0, 1].map(Some));
        let ranges = Vec::from_iter(blocks.iter().map(|block| (block.base, block.subtree_end)));
        assert_eq!(ranges, [(0, 2), (4, 2), (0, 4), (2, 4)]);
    }
}
