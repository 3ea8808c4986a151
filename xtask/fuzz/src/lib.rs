//! What the fuzz targets share. Each passes if it neither panics, nor hangs, nor takes much memory.

use std::path::{Component, Path};

use mateline_assembly::{Assembly, Geometry, Instance, Part};
use mateline_exchange::{Recording, to_glb, to_step};
use mateline_base::Control;
use mateline_geom::{Pose, Unit};
use mateline_io::MeshFormat;

/// Reads a mesh, and then repairs and exports whatever was read.
pub fn mesh(bytes: &[u8], format: MeshFormat) {
    if let Ok(file) = mateline_io::parse_mesh(bytes, format, Unit::Millimetre, &Control::default()) {
        export(Part::of(Geometry::Mesh(file.mesh.into())));
    }
}

/// Exports one instance of `part`.
pub fn export(part: Part) {
    let mut assembly = Assembly::default();
    let part = assembly.add_part(part).ok();
    assembly.add_instance(Instance { part, ..Instance::default() }, Pose::identity()).unwrap();
    let _ = to_step(&assembly, Unit::Inch, &Control::default());
    let _ = to_glb(&assembly, &Recording::default(), &Control::default());
}

/// Whether the model names a file outside the empty directory that the fuzzer runs in, which an export would read.
pub fn escapes_directory(assembly: &Assembly) -> bool {
    let is_outside = |path: &Path| path.components().any(|part| !matches!(part, Component::Normal(_)));
    assembly.parts().iter().flat_map(|(_, part)| &part.shapes).any(|shape| {
        let texture = shape.material.as_ref().and_then(|material| material.texture.as_ref());
        matches!(&shape.geometry, Geometry::File(file) if is_outside(&file.path)) || texture.is_some_and(|it| is_outside(it.as_ref()))
    })
}
