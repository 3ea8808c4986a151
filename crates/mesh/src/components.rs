//! The vertex-connected components of a mesh.

use mateline_base::UnionFind;
use mateline_geom::Mesh;

use crate::submesh::SubmeshExtractor;

/// Returns the connected components of `mesh`, in the order of their first triangles.
pub fn split_components(mesh: &Mesh) -> Vec<Mesh> {
    let triangles = mesh.triangles().iter().map(|&triangle| (triangle[0] as usize, triangle));
    let components = connect_vertices(mesh).group_items(triangles);
    let mut extractor = SubmeshExtractor::new(mesh.positions());
    components.iter().map(|triangles| extractor.extract(triangles)).collect()
}

/// Returns the index of one vertex in each connected component of `mesh`, in the order of [`split_components`].
pub fn sample_component_vertices(mesh: &Mesh) -> Vec<u32> {
    let mut components = connect_vertices(mesh);
    let mut is_sampled = vec![false; mesh.positions().len()];
    let first_corners = mesh.triangles().iter().map(|triangle| triangle[0]);
    first_corners
        .filter(|&vertex| !std::mem::replace(&mut is_sampled[components.find(vertex as usize)], true))
        .collect()
}

fn connect_vertices(mesh: &Mesh) -> UnionFind {
    let mut components = UnionFind::new(mesh.positions().len());
    for &[a, b, c] in mesh.triangles() {
        components.union(a as usize, b as usize);
        components.union(a as usize, c as usize);
    }
    components
}
