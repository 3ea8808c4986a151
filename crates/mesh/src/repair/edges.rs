//! Edge adjacency, from half-edges sorted by their end points.
//!
//! A *patch* is a maximal set of triangles that are connected across manifold edges (edges of exactly two triangles).

use std::num::NonZeroU32;

use mateline_base::UnionFind;

/// A triangle index and a flag, packed with their `Option` into 32 bits: repair of a large mesh is memory-bound.
#[derive(Clone, Copy)]
struct FlaggedTriangle(NonZeroU32);

impl FlaggedTriangle {
    fn new(triangle_index: usize, flag: bool) -> Self {
        const NONZERO_BIT: NonZeroU32 = NonZeroU32::new(2).unwrap();
        Self(NONZERO_BIT | ((triangle_index as u32) << 2 | u32::from(flag)))
    }

    fn index(self) -> usize {
        (self.0.get() >> 2) as usize
    }

    fn flag(self) -> bool {
        self.0.get() & 1 == 1
    }
}

/// One triangle's use of an edge.
#[derive(Clone, Copy)]
struct HalfEdge {
    /// The vertex indices, in ascending order.
    vertices: [u32; 2],
    /// The flag is set if the triangle traverses the edge from the lower vertex to the higher.
    triangle: FlaggedTriangle,
}

/// All half-edges of a mesh, with those of each edge contiguous.
pub(super) struct EdgeTable {
    half_edges: Vec<HalfEdge>,
}

impl EdgeTable {
    /// Builds the table by a counting sort on the lower vertex, and a comparison sort within each vertex's few edges.
    pub fn new(triangles: &[[u32; 3]], vertex_count: usize) -> Self {
        let list_half_edges = |triangle_index: usize, [a, b, c]: [u32; 3]| {
            [[a, b], [b, c], [c, a]].map(|[from, to]| HalfEdge {
                vertices: [from.min(to), from.max(to)],
                triangle: FlaggedTriangle::new(triangle_index, from < to),
            })
        };
        let mut offsets = vec![0_u32; vertex_count + 1];
        for &triangle in triangles {
            for half_edge in list_half_edges(0, triangle) {
                offsets[half_edge.vertices[0] as usize + 1] += 1;
            }
        }
        for vertex in 0..vertex_count {
            offsets[vertex + 1] += offsets[vertex];
        }
        let placeholder = HalfEdge { vertices: [0; 2], triangle: FlaggedTriangle::new(0, false) };
        let mut half_edges = vec![placeholder; 3 * triangles.len()];
        for (triangle_index, &triangle) in triangles.iter().enumerate() {
            for half_edge in list_half_edges(triangle_index, triangle) {
                let offset = &mut offsets[half_edge.vertices[0] as usize];
                half_edges[*offset as usize] = half_edge;
                *offset += 1;
            }
        }
        for bucket in half_edges.chunk_by_mut(|a, b| a.vertices[0] == b.vertices[0]) {
            bucket.sort_by_key(|half_edge| half_edge.vertices[1]);
        }
        Self { half_edges }
    }

    /// Returns the half-edges of each edge.
    fn edges(&self) -> impl Iterator<Item = &[HalfEdge]> {
        self.half_edges.chunk_by(|a, b| a.vertices == b.vertices)
    }

    /// Returns each edge that belongs to exactly one triangle, directed as that triangle traverses it.
    pub fn boundary_edges(&self) -> impl Iterator<Item = [u32; 2]> {
        self.edges().filter_map(|edge| match *edge {
            [HalfEdge { vertices: [low, high], triangle }] => {
                Some(if triangle.flag() { [low, high] } else { [high, low] })
            }
            _ => None,
        })
    }

    /// Finds the patches by breadth-first search. Returns them as sets of triangle indices, and for each triangle
    /// whether it must be flipped to agree with the majority of its patch.
    pub fn orient_patches(&self) -> (UnionFind, Vec<bool>) {
        let triangle_count = self.half_edges.len() / 3;
        // The flag is set if the neighbour has the opposite orientation.
        let mut neighbours = vec![[None; 3]; triangle_count];
        for edge in self.edges() {
            if let [a, b] = edge {
                let is_opposite = a.triangle.flag() == b.triangle.flag();
                for (own, other) in [(a, b), (b, a)] {
                    let list = &mut neighbours[own.triangle.index()];
                    *list = [Some(FlaggedTriangle::new(other.triangle.index(), is_opposite)), list[0], list[1]];
                }
            }
        }

        let mut patches = UnionFind::new(triangle_count);
        let mut is_visited = vec![false; triangle_count];
        let mut is_flipped = vec![false; triangle_count];
        let mut queue = Vec::new();
        for seed in 0..triangle_count {
            if std::mem::replace(&mut is_visited[seed], true) {
                continue;
            }
            queue.push(seed);
            let mut queue_head = 0;
            while let Some(&triangle) = queue.get(queue_head) {
                queue_head += 1;
                for neighbour in neighbours[triangle].into_iter().rev().flatten() {
                    if !std::mem::replace(&mut is_visited[neighbour.index()], true) {
                        patches.union(seed, neighbour.index());
                        is_flipped[neighbour.index()] = is_flipped[triangle] != neighbour.flag();
                        queue.push(neighbour.index());
                    }
                }
            }
            let is_majority_flipped = 2 * queue.iter().filter(|&&triangle| is_flipped[triangle]).count() > queue.len();
            for triangle in queue.drain(..) {
                is_flipped[triangle] ^= is_majority_flipped;
            }
        }
        (patches, is_flipped)
    }

    /// Merges `patches` across edges of more than two triangles, skipping the triangles marked in `is_extracted`.
    /// Returns whether such an edge has any other triangle.
    pub fn merge_across_non_manifold_edges(&self, patches: &mut UnionFind, is_extracted: &[bool]) -> bool {
        let mut has_non_manifold_edge = false;
        for edge in self.edges().filter(|edge| edge.len() > 2) {
            let mut remaining =
                edge.iter().map(|half_edge| half_edge.triangle.index()).filter(|&triangle| !is_extracted[triangle]);
            if let Some(first) = remaining.next() {
                for other in remaining {
                    patches.union(first, other);
                }
                has_non_manifold_edge = true;
            }
        }
        has_non_manifold_edge
    }

    /// Returns, indexed by each patch's representative, whether the patch traverses some edge more often in one
    /// direction than in the other.
    pub fn find_patches_with_boundary(&self, patches: &mut UnionFind, is_flipped: &[bool]) -> Vec<bool> {
        let mut has_boundary = vec![false; is_flipped.len()];
        let mut balance = vec![0_i32; is_flipped.len()];
        let is_ascending = |half_edge: &HalfEdge| half_edge.triangle.flag() != is_flipped[half_edge.triangle.index()];
        for edge in self.edges() {
            // Both triangles of a manifold edge are in one patch, so opposite half-edges cancel.
            if matches!(edge, [a, b] if is_ascending(a) != is_ascending(b)) {
                continue;
            }
            for half_edge in edge {
                balance[patches.find(half_edge.triangle.index())] += if is_ascending(half_edge) { 1 } else { -1 };
            }
            for half_edge in edge {
                let patch = patches.find(half_edge.triangle.index());
                has_boundary[patch] |= std::mem::take(&mut balance[patch]) != 0;
            }
        }
        has_boundary
    }
}
