//! Undirected multigraphs, and their spanning trees by breadth-first search.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use mateline_base::BucketIndex;

/// An undirected multigraph on the vertices `0..vertex_count`. Self-loops and parallel edges are allowed.
#[derive(Debug)]
pub struct Graph<'a> {
    vertex_count: usize,
    edges: &'a [[usize; 2]],
    /// For each vertex, its half-edges `2 · edge_index + end`, ascending.
    half_edges: BucketIndex,
}

/// An edge of a [`Graph`] with a direction of traversal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DirectedEdge {
    /// The index of the edge in the graph's edge list.
    pub index: usize,
    /// The tail vertex. In a spanning tree it is the parent.
    pub from: usize,
    /// The head vertex. In a spanning tree it is the child.
    pub to: usize,
    /// Whether `from` is the edge's first vertex.
    pub is_forward: bool,
}

impl DirectedEdge {
    /// Returns the same edge in the opposite direction.
    pub fn reversed(self) -> Self {
        Self { index: self.index, from: self.to, to: self.from, is_forward: !self.is_forward }
    }
}

impl<'a> Graph<'a> {
    /// Builds the adjacency lists of `edges`, whose vertices must be below `vertex_count`.
    pub fn new(vertex_count: usize, edges: &'a [[usize; 2]]) -> Self {
        Self { vertex_count, edges, half_edges: BucketIndex::new(vertex_count, edges.as_flattened()) }
    }

    /// Returns the vertex count.
    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    /// Returns the edges at `vertex`, directed away from it, in the order of the edge list.
    pub fn out_edges(&self, vertex: usize) -> impl Iterator<Item = DirectedEdge> {
        self.half_edges.get(vertex).iter().map(move |&half_edge| DirectedEdge {
            index: half_edge / 2,
            from: vertex,
            to: self.edges[half_edge / 2][1 - half_edge % 2],
            is_forward: half_edge.is_multiple_of(2),
        })
    }

    /// Returns the edges of a breadth-first spanning forest, each parent before its children.
    ///
    /// A tree starts at each of `roots` that no earlier tree reaches, and then at each remaining vertex in ascending
    /// order. Every vertex is connected to its root by a shortest path.
    pub fn build_spanning_forest(&self, roots: impl IntoIterator<Item = usize>) -> Vec<DirectedEdge> {
        self.search(roots.into_iter().chain(0..self.vertex_count), VecDeque::new())
    }

    /// Returns the edges of a spanning tree of the vertices that `root` reaches, each parent before its children.
    ///
    /// The search is breadth-first among edges of equal rank, and takes an edge of lower rank first, as in Prim's
    /// algorithm. `rank_edge` is called once for each edge that leads from the newest tree vertex to an unvisited
    /// vertex, and excludes the edge by returning `None`.
    pub fn build_spanning_tree<Rank: Ord>(
        &self,
        root: usize,
        rank_edge: impl FnMut(DirectedEdge) -> Option<Rank>,
    ) -> Vec<DirectedEdge> {
        self.search([root], RankedFrontier { rank_edge, heap: BinaryHeap::new(), edges: Vec::new() })
    }

    fn search(&self, roots: impl IntoIterator<Item = usize>, mut frontier: impl Frontier) -> Vec<DirectedEdge> {
        let mut is_visited = vec![false; self.vertex_count];
        let mut tree = Vec::new();
        for root in roots {
            let mut next_vertex = (!is_visited[root]).then_some(root);
            while let Some(vertex) = next_vertex {
                // The edges that remain in the frontier of a complete tree need not be popped.
                if tree.len() + 1 == self.vertex_count {
                    return tree;
                }
                is_visited[vertex] = true;
                for edge in self.out_edges(vertex).filter(|edge| !is_visited[edge.to]) {
                    frontier.push(edge);
                }
                let tree_edge = std::iter::from_fn(|| frontier.pop()).find(|edge| !is_visited[edge.to]);
                tree.extend(tree_edge);
                next_vertex = tree_edge.map(|edge| edge.to);
            }
        }
        tree
    }
}

/// The queue of edges that leave the visited vertices.
trait Frontier {
    fn push(&mut self, edge: DirectedEdge);
    fn pop(&mut self) -> Option<DirectedEdge>;
}

impl Frontier for VecDeque<DirectedEdge> {
    fn push(&mut self, edge: DirectedEdge) {
        self.push_back(edge);
    }

    fn pop(&mut self) -> Option<DirectedEdge> {
        self.pop_front()
    }
}

/// A priority queue that is first-in, first-out among edges of equal rank.
struct RankedFrontier<Rank, RankEdge> {
    rank_edge: RankEdge,
    /// The rank of each queued edge, and its index in `edges`.
    heap: BinaryHeap<Reverse<(Rank, usize)>>,
    edges: Vec<DirectedEdge>,
}

impl<Rank: Ord, RankEdge: FnMut(DirectedEdge) -> Option<Rank>> Frontier for RankedFrontier<Rank, RankEdge> {
    fn push(&mut self, edge: DirectedEdge) {
        if let Some(rank) = (self.rank_edge)(edge) {
            self.heap.push(Reverse((rank, self.edges.len())));
            self.edges.push(edge);
        }
    }

    fn pop(&mut self) -> Option<DirectedEdge> {
        self.heap.pop().map(|Reverse((_, index))| self.edges[index])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn equal_ranks_give_the_first_tree_of_the_forest_with_shortest_paths(
            edges in prop::collection::vec(prop::array::uniform2(0..12_usize), 0..30),
        ) {
            let graph = Graph::new(12, &edges);
            let tree = graph.build_spanning_tree(0, |_| Some(()));
            prop_assert_eq!(&graph.build_spanning_forest([])[..tree.len()], &tree[..]);
            let mut depths = [None; 12];
            depths[0] = Some(0_usize);
            for edge in &tree {
                prop_assert_eq!(depths[edge.to], None);
                depths[edge.to] = Some(depths[edge.from].unwrap() + 1);
            }
            for [a, b] in &edges {
                prop_assert_eq!(depths[*a].is_some(), depths[*b].is_some());
                prop_assert!(depths[*a].unwrap_or(0).abs_diff(depths[*b].unwrap_or(0)) <= 1);
            }
        }
    }

    #[test]
    fn a_lower_rank_takes_precedence_over_a_shorter_path() {
        let edges = [[0, 2], [0, 1], [2, 1], [2, 3]];
        let ranks = [Some(1), Some(0), Some(0), None];
        let tree = Graph::new(4, &edges).build_spanning_tree(0, |edge| ranks[edge.index]);
        assert_eq!(Vec::from_iter(tree.iter().map(|edge| (edge.index, edge.is_forward))), [(1, true), (2, false)]);
    }
}
