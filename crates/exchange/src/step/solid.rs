//! Writes a mesh's closed shells as faceted B-reps, and its open triangles as a surface model.

use mateline_base::{Cancelled, Control, limits};
use mateline_geom::Aabb;
use mateline_geom::Mesh;
use mateline_mesh::repair_mesh;

use super::faces::{Face, merge_coplanar_faces};
use super::writer::{EntityId, List, StepWriter, Text, entity};
use crate::error::ExchangeError;
use crate::scene::ShapeMesh;
use crate::tolerances::{COPLANAR_QUANTIZATION_FACTOR, RELATIVE_COPLANAR_TOLERANCE};

pub(super) struct WrittenShape {
    pub bodies: Vec<EntityId>,
    /// Whether every body is a `FACETED_BREP`.
    pub is_faceted: bool,
    /// The maximum distance of a vertex from the plane of its face.
    pub tolerance: f64,
    pub open_triangle_count: usize,
}

pub(super) fn write_shape(
    shape: &ShapeMesh,
    step: &mut StepWriter,
    control: &Control,
) -> Result<WrittenShape, ExchangeError> {
    limits::check_memory("triangles", shape.mesh.triangles().len(), 1000)?;
    let bounds = Aabb::from_mesh(&shape.mesh);
    let tolerance = (RELATIVE_COPLANAR_TOLERANCE * (bounds.centre().coords.norm() + bounds.size().norm()))
        .max(COPLANAR_QUANTIZATION_FACTOR * shape.rounding);
    let repaired = repair_mesh(&shape.mesh, shape.rounding, control)?;
    let name = Text(&shape.name);
    let mut solids = vec![(None, Vec::new()); repaired.shells.len()];
    for (index, shell) in repaired.shells.iter().enumerate() {
        let Some(closed) = write_shell(step, "CLOSED_SHELL", &shell.mesh, tolerance, control)? else { continue };
        match shell.enclosing_index.filter(|_| shell.is_cavity) {
            Some(solid_index) => solids[solid_index].1.push(entity!(step, "ORIENTED_CLOSED_SHELL('',*,{closed},.F.)")),
            None => solids[index].0 = Some(closed),
        }
    }
    let mut bodies = Vec::new();
    for (outer, voids) in solids {
        let Some(outer) = outer else { continue };
        bodies.push(if voids.is_empty() {
            entity!(step, "FACETED_BREP({name},{outer})")
        } else {
            // OpenCASCADE drops the voids of a solid that is also declared faceted.
            entity!(step, "BREP_WITH_VOIDS({name},{outer},{})", List(&voids))
        });
    }
    let open = write_shell(step, "OPEN_SHELL", &repaired.open, tolerance, control)?;
    bodies.extend(open.map(|open| entity!(step, "SHELL_BASED_SURFACE_MODEL({name},({open}))")));
    let is_faceted = open.is_none() && repaired.shells.iter().all(|shell| !shell.is_cavity);
    Ok(WrittenShape {
        bodies,
        is_faceted,
        tolerance,
        open_triangle_count: open.map_or(0, |_| repaired.report.open_triangles),
    })
}

/// Writes `mesh` as a shell entity of type `kind`. Returns `None` if all its triangles are degenerate.
fn write_shell(
    step: &mut StepWriter,
    kind: &str,
    mesh: &Mesh,
    tolerance: f64,
    control: &Control,
) -> Result<Option<EntityId>, Cancelled> {
    let positions = mesh.positions();
    let mut points = vec![None; positions.len()];
    let mut written = Vec::new();
    let mut corners = Vec::new();
    let mut bounds = Vec::new();
    for Face { normal, x_axis, anchor, loops } in merge_coplanar_faces(mesh, tolerance, control)? {
        control.check_cancelled()?;
        let mut point = |step: &mut StepWriter, vertex: u32| {
            *points[vertex as usize].get_or_insert_with(|| step.add_point(&positions[vertex as usize]))
        };
        bounds.clear();
        for (index, ring) in loops.iter().enumerate() {
            corners.clear();
            corners.extend(ring.iter().map(|&vertex| point(step, vertex)));
            let ring = entity!(step, "POLY_LOOP('',{})", List(&corners));
            bounds.push(entity!(step, "FACE_{}BOUND('',{ring},.T.)", if index == 0 { "OUTER_" } else { "" }));
        }
        let origin = point(step, anchor);
        let axes = step.add_axes(origin, &normal, &x_axis);
        let plane = entity!(step, "PLANE('',{axes})");
        written.push(entity!(step, "FACE_SURFACE('',{},{plane},.T.)", List(&bounds)));
    }
    Ok(if written.is_empty() { None } else { Some(entity!(step, "{kind}('',{})", List(&written))) })
}
