//! Builds meshes from subsets of triangles, without unreferenced vertices.

use std::num::NonZeroU32;

use mateline_base::ValueError;
use mateline_geom::{Mesh, Point};

/// Returns the mesh of `triangles`, keeping in order only those of the `vertex_count` vertices that they reference.
///
/// The cost depends on the triangle count alone, because many small meshes may share one large vertex array.
pub fn compact_mesh(
    mut triangles: Vec<[u32; 3]>,
    vertex_count: usize,
    get_position: impl Fn(usize) -> Point,
) -> Result<Mesh, ValueError> {
    let corners = triangles.as_flattened_mut();
    if let Some(corner) = corners.iter().position(|&vertex| vertex as usize >= vertex_count) {
        return Err(Mesh::vertex_index_error(corner / 3, corners[corner], vertex_count));
    }
    let mut used_vertices = Vec::new();
    if vertex_count <= 4 * corners.len() {
        // Each entry is first a flag that the vertex is used, and then its new index.
        let mut new_indices = vec![0; vertex_count];
        for &vertex in corners.iter() {
            new_indices[vertex as usize] = 1;
        }
        for (vertex, new_index) in (0..).zip(&mut new_indices).filter(|(_, is_used)| **is_used == 1) {
            *new_index = used_vertices.len() as u32;
            used_vertices.push(vertex);
        }
        for vertex in corners {
            *vertex = new_indices[*vertex as usize];
        }
    } else {
        used_vertices.extend_from_slice(corners);
        used_vertices.sort_unstable();
        used_vertices.dedup();
        for vertex in corners {
            *vertex = used_vertices.partition_point(|other| other < vertex) as u32;
        }
    }
    Mesh::new(used_vertices.into_iter().map(|vertex| get_position(vertex as usize)).collect(), triangles)
}

/// Extracts many submeshes of one valid mesh. Vertices are numbered in order of first use.
pub(crate) struct SubmeshExtractor<'a> {
    positions: &'a [Point],
    /// One more than each vertex's index in the current submesh. `None` is zero, so unused pages are never touched.
    new_indices: Vec<Option<NonZeroU32>>,
}

impl<'a> SubmeshExtractor<'a> {
    pub fn new(positions: &'a [Point]) -> Self {
        Self { positions, new_indices: vec![None; positions.len()] }
    }

    pub fn extract<'b>(&mut self, triangles: impl IntoIterator<Item = &'b [u32; 3]>) -> Mesh {
        let mut used_vertices = Vec::new();
        let mut renumber = |vertex: u32| {
            let one_based_index = self.new_indices[vertex as usize].get_or_insert_with(|| {
                let one_based_index = NonZeroU32::MIN.saturating_add(used_vertices.len() as u32);
                used_vertices.push(vertex as usize);
                one_based_index
            });
            one_based_index.get() - 1
        };
        let triangles = triangles.into_iter().map(|&[a, b, c]| [renumber(a), renumber(b), renumber(c)]).collect();
        for &vertex in &used_vertices {
            self.new_indices[vertex] = None;
        }
        let positions = used_vertices.into_iter().map(|vertex| self.positions[vertex]).collect();
        Mesh::new(positions, triangles).expect("a subset of a valid mesh is valid")
    }
}
