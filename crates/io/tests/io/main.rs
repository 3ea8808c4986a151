//! Mesh files.

#[cfg(feature = "formats")]
mod containers;
mod plain;

use mateline_base::Control;
use mateline_geom::{Aabb, Mesh, Pose, Primitive, Unit};
use mateline_io::{MeshError, MeshFormat};
use mateline_mesh::{RepairedMesh, RoundedMesh, tessellate, transform_mesh};

const CONTROL: &Control = &Control { cancel: None, progress: None, threads: 1 };

fn parse(bytes: impl AsRef<[u8]>, format: MeshFormat, unit: Unit) -> Result<RoundedMesh, MeshError> {
    mateline_io::parse_mesh(bytes.as_ref(), format, unit, CONTROL)
}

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

/// Parses random mutations of `bytes`, none of which may panic or hang. Returns the number that were rejected.
fn fuzz_reader(bytes: &[u8], format: MeshFormat) -> usize {
    let cancel = mateline_base::Cancel::default();
    cancel.cancel();
    let cancelled = mateline_io::parse_mesh(bytes, format, Unit::Metre, &Control { cancel: Some(&cancel), ..*CONTROL });
    assert!(matches!(cancelled, Err(MeshError::Cancelled(_))), "{format} can be cancelled");
    let mut random = fastrand::Rng::with_seed(1);
    let rejected = (0..2000).filter(|_| {
        let mut bytes = bytes.to_vec();
        let at = random.usize(..bytes.len());
        match random.u8(..4) {
            0 => bytes.truncate(at),
            1 => bytes[at] = random.u8(..),
            2 => bytes[at] = random.u8(b'0'..=b'9'),
            _ => drop(bytes.splice(at..at, *b"99999999")),
        }
        let read = parse(&bytes, format, <_>::default());
        read.map(|file| repair(&file.mesh, file.rounding)).is_err()
    });
    rejected.count()
}
