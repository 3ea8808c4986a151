//! The triangles of a part's collision shapes: loaded, transformed to the part's frame, and repaired.

use mateline_assembly::{Geometry, Part, Shape};
use mateline_base::Control;
use mateline_geom::{Aabb, Mesh, Primitive, Unit};
use mateline_io::MeshError;
use mateline_io::resolver::load_mesh;
use mateline_mesh::{
    RepairReport, RoundedMesh, Shell, estimate_quantization_error, merge_meshes, repair_mesh, tessellate,
};

/// The number of facets around a cylinder. Their sagitta is 0.008% of the radius.
const CYLINDER_SEGMENT_COUNT: usize = 256;
/// The number of facets around a sphere or a capsule. They lie within 0.11% of the radius.
const SPHERE_SEGMENT_COUNT: usize = 96;

pub(super) struct RepairedGeometry {
    /// The closed shells of each collision shape.
    pub shape_shells: Vec<Vec<Shell>>,
    /// The triangles of all shapes that enclose no volume.
    pub open_mesh: Mesh,
    pub repair_report: RepairReport,
    pub bounds: Aabb,
    /// The maximum error of any coordinate.
    pub quantization_error: f64,
}

impl RepairedGeometry {
    pub fn load(part: &Part, unit: Unit, control: &Control) -> Result<Self, MeshError> {
        let mut shape_shells = Vec::new();
        let mut open_meshes = Vec::new();
        let mut repair_report = RepairReport::default();
        let mut bounds = Aabb::EMPTY;
        let mut quantization_error = 0.0_f64;
        for shape in part.shapes.iter().filter(|shape| shape.role.is_collision()) {
            let loaded = load_shape(shape, unit, control)?;
            let repaired = repair_mesh(&loaded.mesh, loaded.rounding, control)?;
            quantization_error = quantization_error.max(loaded.rounding);
            for mesh in repaired.shells.iter().map(|shell| &shell.mesh).chain([&repaired.open]) {
                bounds = bounds.union(&Aabb::from_points(mesh.positions().iter().copied()));
            }
            repair_report += repaired.report;
            shape_shells.push(repaired.shells);
            open_meshes.push(repaired.open);
        }
        Ok(Self { shape_shells, open_mesh: merge_meshes(&open_meshes)?, repair_report, bounds, quantization_error })
    }
}

/// Returns the triangles of `shape` in the part's frame.
fn load_shape(shape: &Shape, unit: Unit, control: &Control) -> Result<RoundedMesh, MeshError> {
    let to_part_frame = |mesh: &Mesh, quantization_error| {
        Ok(RoundedMesh::from_transformed(mesh, quantization_error, &shape.pose, shape.scale.into())?)
    };
    match &shape.geometry {
        Geometry::Mesh(mesh) => to_part_frame(mesh, estimate_quantization_error(mesh.positions())),
        Geometry::File(file) => {
            let file = load_mesh(&file.path, unit, control)?;
            to_part_frame(&file.mesh, file.rounding)
        }
        Geometry::Primitive(primitive) => {
            let segment_count = match primitive {
                Primitive::Cylinder { .. } => CYLINDER_SEGMENT_COUNT,
                _ => SPHERE_SEGMENT_COUNT,
            };
            to_part_frame(&tessellate(primitive, segment_count)?, 0.0)
        }
    }
}
