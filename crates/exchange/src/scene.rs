//! The scene graph that exporters share: an assembly's active instances, and the meshes and colours of their parts.

use std::cell::Cell;
use std::collections::BTreeSet;

use mateline_assembly::{Assembly, Colour, Geometry, InstanceId, Part, PartId, Shape};
use mateline_base::{Control, limits};
use mateline_geom::{Mesh, Pose, Unit};
use mateline_io::resolver;
use mateline_mesh::{
    DISPLAY_SEGMENT_COUNT, RoundedMesh, estimate_quantization_error, merge_meshes, tessellate, transform_mesh,
};

use crate::error::ExchangeError;

pub(crate) struct Scene<'a> {
    pub assembly: &'a Assembly,
    /// The nodes, in pre-order.
    pub nodes: Vec<Node>,
    /// The nodes without a parent.
    pub roots: Vec<usize>,
    /// Each part that a node uses, once.
    pub parts: Vec<PartId>,
    /// Whether collision-only shapes are included, which they are if there is no visual shape.
    shows_collision: bool,
    /// The total over all calls of [`Self::load_shapes`].
    triangle_count: Cell<usize>,
    control: Control<'a>,
}

pub(crate) struct Node {
    pub id: InstanceId,
    pub name: String,
    pub children: Vec<usize>,
    /// The index into [`Scene::parts`].
    pub part: Option<usize>,
    /// Overrides the part's colours.
    pub colour: Option<Colour>,
}

/// One shape of a part, in the part's coordinates.
pub(crate) struct ShapeMesh {
    pub name: String,
    pub mesh: Mesh,
    /// The maximum quantization error of one coordinate.
    pub rounding: f64,
    pub colour: Option<Colour>,
}

impl<'a> Scene<'a> {
    pub fn new(assembly: &'a Assembly, control: &Control<'a>) -> Result<Self, ExchangeError> {
        let shapes = assembly.leaves().map(|(_, part, _)| assembly.parts()[part].shapes.len());
        limits::check_count("shapes", shapes.sum(), limits::MAX_SHAPES)?;
        limits::check_memory("instances", assembly.instances().len(), 1000)?;
        let mut nodes = Vec::<Node>::new();
        let mut roots = Vec::new();
        let mut parts = Vec::new();
        let mut ancestors = Vec::<usize>::new();
        let mut part_indices = vec![None; assembly.parts().slot_count()];
        for (index, (id, depth)) in assembly.walk().into_iter().enumerate() {
            ancestors.truncate(depth);
            ancestors.last().map_or(&mut roots, |&parent| &mut nodes[parent].children).push(index);
            ancestors.push(index);
            let part = assembly.instances()[id].part.map(|part| {
                *part_indices[part.index()].get_or_insert_with(|| {
                    parts.push(part);
                    parts.len() - 1
                })
            });
            let name = assembly.local_name(id).map_or_else(|| format!("instance {}", id.index()), String::from);
            nodes.push(Node { id, name, children: Vec::new(), part, colour: assembly.colour(id) });
        }
        let mut shapes = parts.iter().flat_map(|&part| &assembly.parts()[part].shapes);
        let shows_collision = !shapes.any(|shape| shape.role.is_visual());
        Ok(Self {
            assembly,
            nodes,
            roots,
            parts,
            shows_collision,
            triangle_count: Cell::new(0),
            control: control.without_progress(),
        })
    }

    pub fn name(&self) -> &str {
        self.assembly.name().unwrap_or("assembly")
    }

    pub fn part(&self, index: usize) -> &'a Part {
        &self.assembly.parts()[self.parts[index]]
    }

    pub fn part_name(&self, index: usize) -> String {
        self.part(index).name.clone().unwrap_or_else(|| format!("part {}", self.parts[index].index()))
    }

    /// Returns `parent_from_node`. `poses` has each `world_from_instance`, indexed by slot.
    pub fn local_pose(&self, node: &Node, poses: &[Pose]) -> Pose {
        let pose = poses[node.id.index()];
        self.assembly.instances()[node.id].parent.map_or(pose, |parent| poses[parent.index()].inv_mul(&pose))
    }

    /// Returns the visible shapes of the part at `index`. Mesh files are read now.
    pub fn load_shapes(&self, index: usize) -> Result<Vec<ShapeMesh>, ExchangeError> {
        let shown = self.part(index).shapes.iter().filter(|shape| self.shows_collision || shape.role.is_visual());
        ShapeMesh::load_all(shown, self.assembly.unit(), &self.triangle_count, &self.control)
    }
}

/// Returns a warning for each part that has only an exact STEP shape.
pub(crate) fn list_step_only_parts(assembly: &Assembly) -> Vec<String> {
    let is_step_only =
        |&part: &PartId| assembly.parts()[part].exact.is_some() && assembly.parts()[part].shapes.is_empty();
    let parts: BTreeSet<_> = assembly.leaves().map(|(_, part, _)| part).filter(is_step_only).collect();
    parts
        .into_iter()
        .map(|part| format!("{} has only an exact shape, and was left out", assembly.label(part)))
        .collect()
}

/// Returns all visible triangles of `assembly`, in world coordinates and in `unit`.
pub fn to_mesh(assembly: &Assembly, unit: Unit, control: &Control) -> Result<Mesh, ExchangeError> {
    let scene = Scene::new(assembly, control)?;
    let shape_meshes = (0..scene.parts.len()).map(|part| scene.load_shapes(part)).collect::<Result<Vec<_>, _>>()?;
    let used =
        scene.nodes.iter().filter_map(|node| Some((&assembly.poses()[node.id.index()], &shape_meshes[node.part?])));
    let uses =
        used.flat_map(|(pose, shape_meshes)| shape_meshes.iter().map(move |shape_mesh| (pose, &shape_mesh.mesh)));
    limits::check_count(
        "triangles",
        uses.clone().map(|(_, mesh)| mesh.triangles().len()).sum(),
        limits::MAX_TRIANGLES,
    )?;
    let factor = assembly.unit().convert(1.0, unit);
    let transform = |(pose, mesh): (&Pose, _)| -> Result<_, ExchangeError> {
        control.check_cancelled()?;
        Ok(transform_mesh(
            mesh,
            &Pose::from_parts((pose.translation.vector * factor).into(), pose.rotation),
            [factor; 3],
        )?)
    };
    Ok(merge_meshes(&uses.map(transform).collect::<Result<Vec<_>, _>>()?)?)
}

/// Returns the visible triangles of `part`, in its own coordinates. `unit` is that of its assembly.
pub fn part_to_mesh(part: &Part, unit: Unit, control: &Control) -> Result<Mesh, ExchangeError> {
    let shown = part.shapes.iter().filter(|shape| shape.role.is_visual());
    Ok(merge_meshes(
        ShapeMesh::load_all(shown, unit, &Cell::new(0), control)?.iter().map(|shape_mesh| &shape_mesh.mesh),
    )?)
}

impl ShapeMesh {
    /// Loads the non-empty `shapes`, and adds their triangles to `triangle_count`.
    fn load_all<'a>(
        shapes: impl Iterator<Item = &'a Shape>,
        unit: Unit,
        triangle_count: &Cell<usize>,
        control: &Control,
    ) -> Result<Vec<Self>, ExchangeError> {
        let mut shape_meshes = Vec::new();
        for shape in shapes {
            control.check_cancelled()?;
            let transform = |mesh: &Mesh, rounding| -> Result<_, ExchangeError> {
                triangle_count.set(triangle_count.get() + mesh.triangles().len());
                limits::check_count("triangles", triangle_count.get(), limits::MAX_TRIANGLES)?;
                // Memory for the transformed copy and for the exported bytes.
                limits::check_memory("triangles", mesh.triangles().len(), 100)?;
                Ok(RoundedMesh::from_transformed(mesh, rounding, &shape.pose, shape.scale.into())?)
            };
            let RoundedMesh { mesh, rounding } = match &shape.geometry {
                Geometry::Mesh(mesh) => transform(mesh, estimate_quantization_error(mesh.positions()))?,
                Geometry::Primitive(primitive) => transform(&tessellate(primitive, DISPLAY_SEGMENT_COUNT)?, 0.0)?,
                Geometry::File(file) => {
                    let loaded = resolver::load_mesh(&file.path, unit, control)?;
                    transform(&loaded.mesh, loaded.rounding)?
                }
            };
            if !mesh.triangles().is_empty() {
                let colour = shape.material.as_ref().and_then(|material| material.colour);
                shape_meshes.push(Self { name: shape.name.clone().unwrap_or_default(), mesh, rounding, colour });
            }
        }
        Ok(shape_meshes)
    }
}
