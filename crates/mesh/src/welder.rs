//! Deduplication of exactly equal vertex positions.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use mateline_geom::Point;

/// Assigns one index to all equal positions.
pub struct VertexWelder {
    /// The distinct positions, in order of insertion.
    pub positions: Vec<Point>,
    /// Indices into `positions`. Storing no keys keeps the table of a large mesh in the cache.
    indices: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl VertexWelder {
    /// Creates a welder with capacity for `vertex_count` distinct positions.
    pub fn with_capacity(vertex_count: usize) -> Self {
        Self {
            positions: Vec::with_capacity(vertex_count),
            indices: HashTable::with_capacity(vertex_count),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// Creates a welder for a closed mesh, which by Euler's formula has at most `triangle_count` / 2 + 2 vertices.
    pub fn for_triangle_count(triangle_count: usize) -> Self {
        Self::with_capacity(triangle_count / 2 + 2)
    }

    /// Returns the index of `position`, which is appended if it is new.
    #[inline]
    pub fn insert(&mut self, position: Point) -> u32 {
        let Self { positions, indices, hasher } = self;
        // Adding zero turns −0 into +0.
        let hash = |point: &Point| {
            hasher.hash_one(((point.x + 0.0).to_bits(), (point.y + 0.0).to_bits(), (point.z + 0.0).to_bits()))
        };
        let is_equal = |&index: &u32| <[f64; 3]>::from(positions[index as usize]) == <[f64; 3]>::from(position);
        let entry = indices.entry(hash(&position), is_equal, |&index| hash(&positions[index as usize]));
        let entry = entry.or_insert_with(|| {
            positions.push(position);
            positions.len() as u32 - 1
        });
        *entry.get()
    }
}
