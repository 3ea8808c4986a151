//! Mesh repair and primitives.

mod primitives;
mod repair;

use mateline_base::Control;
use mateline_geom::{Aabb, Mesh, Pose, Primitive};
use mateline_mesh::{RepairedMesh, tessellate, transform_mesh};

const CONTROL: &Control = &Control { cancel: None, progress: None, threads: 1 };

fn repair(mesh: &Mesh, rounding: f64) -> RepairedMesh {
    mateline_mesh::repair_mesh(mesh, rounding, CONTROL).unwrap()
}

fn make_box(min: [f64; 3], size: [f64; 3]) -> Mesh {
    let [x, y, z] = [0, 1, 2].map(|axis| min[axis] + size[axis] / 2.0);
    transform_mesh(&tessellate(&Primitive::Box { size }, 0).unwrap(), &Pose::translation(x, y, z), [1.0; 3]).unwrap()
}

fn compute_bounds(mesh: &Mesh) -> [[f64; 3]; 2] {
    let bounds = Aabb::from_mesh(mesh);
    [bounds.min.into(), bounds.max.into()]
}

fn list_corners(mesh: &Mesh) -> Vec<[mateline_geom::Point; 3]> {
    mesh.triangles().iter().map(|&triangle| mesh.corners(triangle)).collect()
}
