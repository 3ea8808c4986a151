//! Flattens the scene graph of a glTF, 3MF or COLLADA file into one mesh.

use mateline_base::{Control, limits};
use mateline_mesh::{MeshBuilder, RoundedMesh};
use nalgebra::Matrix4;

use crate::error::MeshError;

/// The affine transform from a node's coordinates to its parent's.
pub(super) type Transform = Matrix4<f64>;

/// A node, with the indices of its meshes and of its children.
#[derive(Default)]
pub(super) struct Node {
    pub meshes: Vec<usize>,
    pub children: Vec<(usize, Transform)>,
}

/// A scene graph whose root is the first node.
pub(super) struct Scene {
    pub nodes: Vec<Node>,
    /// The factor from the file's unit to the model's.
    pub scale: f64,
    /// The relative precision of the transforms' entries.
    pub transform_precision: f64,
}

impl Scene {
    /// Returns all instanced meshes as one. `load` is called once for the index of each mesh that is used.
    ///
    /// Instances are counted before any mesh is copied, because shared nodes can multiply exponentially.
    pub fn flatten(
        &self,
        mesh_count: usize,
        mut load: impl FnMut(usize) -> Result<RoundedMesh, MeshError>,
        control: &Control,
    ) -> Result<RoundedMesh, MeshError> {
        let mut instance_count = 0;
        let mut use_counts = vec![0_usize; mesh_count];
        self.visit(0, &Transform::identity(), 0, &mut |node, _| {
            instance_count += 1 + node.meshes.len();
            for &mesh_index in &node.meshes {
                use_counts[mesh_index] += 1;
            }
            Ok(limits::check_count("placed nodes", instance_count, limits::MAX_ASSEMBLY_ITEMS)?)
        })?;
        let mut meshes = Vec::new();
        let mut triangle_count = 0_usize;
        for (index, &use_count) in use_counts.iter().enumerate() {
            control.check_cancelled()?;
            let source = if use_count > 0 { load(index)? } else { RoundedMesh::default() };
            triangle_count = triangle_count.saturating_add(use_count.saturating_mul(source.mesh.triangles().len()));
            limits::check_count("triangles", triangle_count, limits::MAX_TRIANGLES)?;
            meshes.push(source);
        }
        let mut builder = MeshBuilder::default();
        let mut rounding = 0.0_f64;
        let root_transform = Transform::new_scaling(self.scale);
        self.visit(0, &root_transform, 0, &mut |node, transform| {
            for source in node.meshes.iter().map(|&mesh| &meshes[mesh]) {
                control.check_cancelled()?;
                builder.append(&source.mesh, transform)?;
                let max_scale = transform.fixed_view::<3, 3>(0, 0).abs().column_sum().max();
                let mut error = source.rounding * max_scale;
                if self.transform_precision > 0.0 && *transform != root_transform {
                    let max_coordinate = source
                        .mesh
                        .positions()
                        .iter()
                        .fold(0.0, |max_coordinate, position| position.coords.amax().max(max_coordinate));
                    error += self.transform_precision * (max_coordinate * max_scale + transform.column(3).xyz().amax());
                }
                rounding = rounding.max(error);
            }
            Ok(())
        })?;
        Ok(RoundedMesh { mesh: builder.finish()?, rounding })
    }

    /// Visits a subtree in pre-order. The limit [`limits::MAX_NESTING_DEPTH`] also ends a cycle.
    fn visit(
        &self,
        index: usize,
        transform: &Transform,
        depth: usize,
        action: &mut impl FnMut(&Node, &Transform) -> Result<(), MeshError>,
    ) -> Result<(), MeshError> {
        limits::check_count("levels of nodes", depth, limits::MAX_NESTING_DEPTH)?;
        action(&self.nodes[index], transform)?;
        let mut children = self.nodes[index].children.iter();
        children.try_for_each(|(child, local_transform)| {
            self.visit(*child, &(transform * local_transform), depth + 1, action)
        })
    }
}

/// Returns the triangles of a triangle strip, with consistent winding.
pub(super) fn triangulate_strip(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().enumerate().map(|(index, &[a, b, c])| if index % 2 == 0 { [a, b, c] } else { [a, c, b] })
}

/// Returns the triangles of a triangle fan.
pub(super) fn triangulate_fan(corners: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    corners.array_windows().skip(1).map(|&[b, c]| [corners[0], b, c])
}
