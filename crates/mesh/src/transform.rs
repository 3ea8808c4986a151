//! Affine transformation and concatenation of meshes.

use mateline_base::{ValueError, limits};
use mateline_geom::{Mesh, Point, Pose};
use nalgebra::{Matrix4, Vector3};

/// Returns `mesh` multiplied by `scale` along its own axes, and then moved by `pose`. Normals still point outward after
/// a reflection.
pub fn transform_mesh(mesh: &Mesh, pose: &Pose, scale: [f64; 3]) -> Result<Mesh, ValueError> {
    let mut builder = MeshBuilder::default();
    builder.append(mesh, &pose.to_homogeneous().prepend_nonuniform_scaling(&Vector3::from(scale)))?;
    builder.finish()
}

/// Concatenates `meshes`, without welding their vertices.
pub fn merge_meshes<'a>(meshes: impl IntoIterator<Item = &'a Mesh>) -> Result<Mesh, ValueError> {
    let mut builder = MeshBuilder::default();
    for mesh in meshes {
        builder.append(mesh, &Matrix4::identity())?;
    }
    builder.finish()
}

/// Concatenates transformed meshes, and checks the size limits before each allocation.
#[derive(Default)]
pub struct MeshBuilder {
    positions: Vec<Point>,
    triangles: Vec<[u32; 3]>,
}

impl MeshBuilder {
    /// Appends `mesh` under the affine `transform`. A reflection also reverses the winding order.
    pub fn append(&mut self, mesh: &Mesh, transform: &Matrix4<f64>) -> Result<(), ValueError> {
        let triangle_count = self.triangles.len() + mesh.triangles().len();
        limits::check_count("triangles", triangle_count, limits::MAX_TRIANGLES)?;
        limits::check_count("vertices", self.positions.len() + mesh.positions().len(), limits::MAX_VERTICES)?;
        let out_of_memory = |_| ValueError::OutOfMemory { what: "triangles", count: triangle_count };
        self.positions.try_reserve(mesh.positions().len()).map_err(out_of_memory)?;
        self.triangles.try_reserve(mesh.triangles().len()).map_err(out_of_memory)?;

        let vertex_offset = self.positions.len() as u32;
        let linear = transform.fixed_view::<3, 3>(0, 0).into_owned();
        let translation = transform.column(3).xyz();
        let is_reflection = linear.determinant() < 0.0;
        self.positions.extend(mesh.positions().iter().map(|position| linear * position + translation));
        let oriented = mesh.triangles().iter().map(|&[a, b, c]| if is_reflection { [a, c, b] } else { [a, b, c] });
        self.triangles.extend(oriented.map(|triangle| triangle.map(|vertex| vertex_offset + vertex)));
        Ok(())
    }

    /// Returns the concatenated mesh.
    pub fn finish(self) -> Result<Mesh, ValueError> {
        Mesh::new(self.positions, self.triangles)
    }
}

/// Returns `mesh` with the winding order of every triangle reversed.
pub(crate) fn reverse_winding(mesh: &Mesh) -> Mesh {
    let triangles = mesh.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect();
    Mesh::new(mesh.positions().to_vec(), triangles).expect("reordering corners keeps a mesh valid")
}
