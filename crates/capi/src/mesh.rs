//! Standalone meshes, for display, measurement and repair. `mateline_mesh_load` and
//! `mateline_mesh_save` are in the section on files.

use ::mateline::assembly::{Part, Role};
use mateline::exchange::part_to_mesh;
use mateline::geom::Aabb;
use mateline::io::MeshError;
use mateline::mesh::{RepairError, RepairReport, RoundedMesh, compute_area, compute_volume, repair_mesh};

use crate::assembly::{checked_part, mateline_shape};
use crate::prelude::*;

/// An immutable triangle mesh. It is thread-safe.
pub struct mateline_mesh(Handle<RoundedMesh>);
handle!(mateline_mesh, RoundedMesh);

/// Creates one mesh of `shapes`, each scaled and posed, whatever its role. They are concatenated, not united. Mesh
/// files are read now, into `unit`; an unreadable one gives `MATELINE_BAD_FILE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_mesh_new(
    shapes: *const mateline_shape,
    count: usize,
    unit: mateline_unit,
    control: *const mateline_control,
    result: *mut *mut mateline_mesh,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create(result, error, || {
        let mut shapes = mateline_shape::list(shapes, count)?;
        let unit = decode_enum(unit, UNITS, "mateline_unit")?;
        for shape in &mut shapes {
            shape.role = Role::Both;
        }
        let part = checked_part(Part { shapes, ..Part::default() })?;
        controlled(control, |control| part_to_mesh(&part, unit, control).map(Into::into))
    })
}

/// Frees a mesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_mesh_free(mesh: *mut mateline_mesh) {
    free(mesh);
}

/// A mesh's arrays and measurements. To use the mesh in a part, pass its positions and triangles to a `mateline_shape`.
#[repr(C)]
#[derive(Default)]
pub struct mateline_mesh_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// The x, y and z of each vertex.
    pub positions: *const f64,
    /// The number of vertices.
    pub vertex_count: usize,
    /// The three vertex indices of each triangle.
    pub triangles: *const u32,
    /// The number of triangles.
    pub triangle_count: usize,
    /// The signed volume of a closed mesh. It is negative if the normals point inward.
    pub volume: f64,
    /// The total area of the triangles.
    pub area: f64,
    /// The minimum and maximum corners of the bounding box. Without vertices they are +infinity and -infinity.
    pub bounds: [[f64; 3]; 2],
    /// The maximum quantization error of one coordinate, from the number format of the source.
    pub rounding: f64,
}

/// Counts of the changes that a repair made, and of the defects that remain.
#[repr(C)]
#[derive(Default)]
pub struct mateline_repair_report {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Vertices that were merged into another.
    pub welded_vertices: usize,
    /// Duplicate or degenerate triangles that were removed.
    pub dropped_triangles: usize,
    /// Triangles whose winding order was reversed.
    pub flipped_triangles: usize,
    /// Zero-width cracks that were closed.
    pub closed_seams: usize,
    /// Closed shells.
    pub shells: usize,
    /// Triangles that belong to no closed shell.
    pub open_triangles: usize,
}
versioned!(mateline_mesh_desc, mateline_repair_report);

impl From<RepairError> for ApiError {
    fn from(error: RepairError) -> Self {
        MeshError::from(error).into()
    }
}

impl From<RepairReport> for mateline_repair_report {
    fn from(report: RepairReport) -> Self {
        Self {
            struct_size: 0,
            welded_vertices: report.welded_vertices,
            dropped_triangles: report.dropped_triangles,
            flipped_triangles: report.flipped_triangles,
            closed_seams: report.closed_seams,
            shells: report.shells,
            open_triangles: report.open_triangles,
        }
    }
}

/// Describes `mesh`. The positions and the triangles are borrowed pointers, owned by the handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_mesh_describe(
    mesh: *const mateline_mesh,
    desc: *mut mateline_mesh_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(mesh, error, |RoundedMesh { mesh, rounding }, _| {
        let bounds = Aabb::from_mesh(mesh);
        out_struct(desc, "desc")?.write(mateline_mesh_desc {
            struct_size: 0,
            positions: mesh.positions().as_ptr().cast(),
            vertex_count: mesh.positions().len(),
            triangles: mesh.triangles().as_ptr().cast(),
            triangle_count: mesh.triangles().len(),
            volume: compute_volume(mesh),
            area: compute_area(mesh),
            bounds: [bounds.min.into(), bounds.max.into()],
            rounding: *rounding,
        });
        Ok(())
    })
}

/// Creates a repaired copy of `mesh`, as an interference check does: vertices are welded, seams are closed, and normals
/// point out of the material. Holes are never filled: the last `report->open_triangles` triangles are in no closed shell.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_mesh_repair(
    mesh: *const mateline_mesh,
    control: *const mateline_control,
    report: *mut mateline_repair_report,
    result: *mut *mut mateline_mesh,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(mesh, result, error, |&RoundedMesh { ref mesh, rounding }, _| {
        let report = out_struct(report, "report")?;
        let repaired = controlled(control, |control| repair_mesh(mesh, rounding, control))?;
        let mesh = repaired.to_mesh()?;
        report.write(repaired.report.into());
        Ok(RoundedMesh { mesh, rounding })
    })
}
