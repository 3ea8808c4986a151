//! Indexed triangle meshes.

use mateline_base::{ValueError, limits};

use crate::vector::{Point, try_point};

/// Triangles over shared 64-bit vertices. Seen from outside, a triangle's corners run counter-clockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    positions: Vec<Point>,
    triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// Creates a mesh, checking that the positions are finite and the indices in range. It need not be closed.
    pub fn new(positions: Vec<Point>, triangles: Vec<[u32; 3]>) -> Result<Self, ValueError> {
        limits::check_count("triangles", triangles.len(), limits::MAX_TRIANGLES)?;
        limits::check_count("vertices", positions.len(), limits::MAX_VERTICES)?;
        for position in &positions {
            try_point("vertex coordinate", (*position).into())?;
        }
        let vertex_count = positions.len();
        for (triangle, corners) in triangles.iter().enumerate() {
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= vertex_count) {
                return Err(Self::vertex_index_error(triangle, vertex, vertex_count));
            }
        }
        Ok(Self { positions, triangles })
    }

    /// Creates the error for a `triangle` that refers to a `vertex` at or past `vertex_count`.
    pub fn vertex_index_error(triangle: usize, vertex: u32, vertex_count: usize) -> ValueError {
        ValueError::Invalid(format!(
            "triangle {triangle} uses vertex {vertex}, but the mesh has {vertex_count} vertices"
        ))
    }

    /// The vertices.
    pub fn positions(&self) -> &[Point] {
        &self.positions
    }

    /// Each triangle's three indices into [`Self::positions`].
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The corners of one of [`Self::triangles`].
    #[inline]
    pub fn corners(&self, triangle: [u32; 3]) -> [Point; 3] {
        // `array::map` is not inlined here, which is measurable on large meshes.
        let [a, b, c] = triangle;
        [self.positions[a as usize], self.positions[b as usize], self.positions[c as usize]]
    }
}
