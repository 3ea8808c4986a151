//! COLLADA. The `mesh-loader` crate drops all but one instance of a geometry and lacks `<instance_node>`.
//!
//! `<up_axis>` is a hint for viewers, and robot software ignores it; so does this reader.

use std::collections::hash_map::Entry;
use std::str::FromStr;

use mateline_base::{Control, limits, limits::check_positive};
use mateline_geom::{Point, Rotation, Unit, Vector, try_direction};
use mateline_mesh::{RoundedMesh, compact_mesh};
use rustc_hash::FxHashMap;

use super::polygon;
use super::scene::{self, Node, Scene, Transform};
use crate::error::MeshError;
use crate::text::{self, ParseError, quote_excerpt};
use crate::xml::{Element, Tree};

/// The total size of array text that may be parsed, as a multiple of the file size. Each distinct layout parses its array.
const MAX_ARRAY_PARSE_FACTOR: usize = 8;

/// The layout of a source's positions in a `<float_array>`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Layout {
    array_index: usize,
    offset: usize,
    stride: usize,
    /// The columns of x, y and z.
    columns: [usize; 3],
}

struct Document<'a> {
    /// Elements by tag name and id, because exporters reuse an id across element types.
    ids: FxHashMap<(&'a str, &'a str), Element<'a>>,
    /// For each element under one that declares a unit, by element index: the ratio of that unit to the file's.
    unit_ratios: FxHashMap<usize, f64>,
    /// The layout of each source, by element index. Many meshes may share a source.
    layouts: FxHashMap<usize, Layout>,
    positions: FxHashMap<Layout, Vec<Point>>,
    /// The remaining budget of array text to parse.
    remaining_array_bytes: usize,
    control: &'a Control<'a>,
}

pub(super) fn parse(text: &str, unit: Unit, control: &Control) -> Result<RoundedMesh, MeshError> {
    let tree = Tree::parse::<MeshError>(text, control)?;
    let root = tree.root();
    if root.name != "COLLADA" {
        return Err(root.make_error("is the root element, where <COLLADA> should be").into());
    }
    let metres = read_unit_metres(root)?;
    let mut document = Document {
        ids: FxHashMap::default(),
        unit_ratios: FxHashMap::default(),
        layouts: FxHashMap::default(),
        positions: FxHashMap::default(),
        remaining_array_bytes: MAX_ARRAY_PARSE_FACTOR * text.len(),
        control,
    };
    for element in root.subtree() {
        if let Some(id) = element.attribute("id") {
            document.ids.entry((element.name, id)).or_insert(element);
        }
        if let Some(local_metres) = read_unit_metres(element)?.filter(|_| element.index() != root.index()) {
            let ratio = local_metres / metres.unwrap_or(unit.convert(1.0, Unit::Metre));
            document.unit_ratios.extend(element.subtree().map(|descendant| (descendant.index(), ratio)));
        }
    }
    let scene_root = match root.child("scene").and_then(|scene| scene.child("instance_visual_scene")) {
        Some(instance) => document.resolve_reference(instance, "url", "visual_scene")?,
        None => root.subtree().find(|element| element.name == "visual_scene").ok_or(MeshError::Empty)?,
    };
    let (nodes, meshes) = document.build_nodes(scene_root)?;
    let scale = metres.map_or(1.0, |metres| Unit::Metre.convert(metres, unit)) * document.get_unit_ratio(scene_root);
    let scene = Scene { nodes, scale, transform_precision: f32::EPSILON.into() };
    scene.flatten(meshes.len(), |index| document.load_mesh(meshes[index]), control)
}

/// Returns the length in metres of the unit that the `<asset>` of `element` declares.
fn read_unit_metres(element: Element) -> Result<Option<f64>, ParseError> {
    let Some(unit) = element.child("asset").and_then(|asset| asset.child("unit")) else { return Ok(None) };
    check_positive("unit", unit.parse_float("meter")?.unwrap_or(1.0))
        .map(Some)
        .map_err(|error| unit.make_validation_error(error))
}

fn parse_list<Number: FromStr>(element: Element) -> Result<Vec<Number>, ParseError> {
    let read = element.content().split_ascii_whitespace().map(text::parse_number).collect::<Result<_, _>>();
    read.map_err(|cause| element.make_validation_error(cause))
}

fn find_input<'a>(parent: Element<'a>, semantic: &str) -> Result<Element<'a>, ParseError> {
    let found = parent.children_named("input").find(|input| input.attribute("semantic") == Some(semantic));
    found.ok_or_else(|| parent.make_error(format_args!("has no {semantic} input")))
}

fn parse_count(element: Element, key: &str, default: u32) -> Result<usize, ParseError> {
    Ok(element.parse(key, Some(default))? as usize)
}

impl<'a> Document<'a> {
    fn get_unit_ratio(&self, element: Element) -> f64 {
        self.unit_ratios.get(&element.index()).copied().unwrap_or(1.0)
    }

    /// Returns the `<kind>` element that the attribute `key` of `element` references.
    fn resolve_reference(&self, element: Element, key: &str, kind: &str) -> Result<Element<'a>, ParseError> {
        let url = element.required_attribute(key)?;
        let id = url.trim().trim_start_matches('#');
        let ids: &FxHashMap<(&str, &str), _> = &self.ids;
        let found = ids.get(&(kind, id)).copied().or_else(|| ids.get(&(kind, &text::percent_decode(id))).copied());
        found.ok_or_else(|| {
            element.make_error(format_args!("references {}, which is not a <{kind}> in this file", quote_excerpt(url)))
        })
    }

    /// Returns a node for each scene, node and geometry reachable from `scene_root`, in breadth-first order, and their meshes.
    fn build_nodes(&self, scene_root: Element<'a>) -> Result<(Vec<Node>, Vec<Element<'a>>), MeshError> {
        let mut queue = vec![scene_root];
        let mut nodes = Vec::new();
        let mut meshes = Vec::new();
        let mut node_indices = FxHashMap::from_iter([(scene_root.index(), 0)]);
        while let Some(&element) = queue.get(nodes.len()) {
            let mut node = Node::default();
            let mut transform = Transform::identity();
            let mut referenced = Vec::new();
            for child in element.children() {
                match child.name {
                    "node" => referenced.push(child),
                    "instance_node" => referenced.push(self.resolve_reference(child, "url", "node")?),
                    "instance_geometry" => referenced.push(self.resolve_reference(child, "url", "geometry")?),
                    "mesh" => {
                        node.meshes.push(meshes.len());
                        meshes.push(child);
                    }
                    "instance_controller" | "skew" | "brep" | "convex_mesh" => {
                        return Err(child.make_error("is not read; export plain meshes").into());
                    }
                    _ => transform *= parse_transform(child).map_err(|cause| child.make_validation_error(cause))?,
                }
                limits::check_count(
                    "placed nodes",
                    queue.len() + referenced.len() + meshes.len(),
                    limits::MAX_ASSEMBLY_ITEMS,
                )?;
            }
            for child in referenced {
                let index = *node_indices.entry(child.index()).or_insert_with(|| {
                    queue.push(child);
                    queue.len() - 1
                });
                node.children.push((
                    index,
                    transform.prepend_scaling(self.get_unit_ratio(child) / self.get_unit_ratio(element)),
                ));
            }
            nodes.push(node);
        }
        Ok((nodes, meshes))
    }

    fn load_positions(&mut self, vertices: Element) -> Result<&[Point], MeshError> {
        let source = self.resolve_reference(find_input(vertices, "POSITION")?, "source", "source")?;
        if !self.layouts.contains_key(&source.index()) {
            let accessor = source.required_child("technique_common")?.required_child("accessor")?;
            let array = self.resolve_reference(accessor, "source", "float_array")?;
            // A parameter without a name is skipped.
            let named =
                accessor.children_named("param").enumerate().filter(|(_, param)| param.attribute("name").is_some());
            let columns = Vec::from_iter(named.map(|(column, _)| column).take(3)).try_into().unwrap_or([0, 1, 2]);
            let offset = parse_count(accessor, "offset", 0)?;
            let stride = parse_count(accessor, "stride", 3)?;
            if stride <= columns[2] {
                return Err(accessor.make_error("has fewer than three numbers to a position").into());
            }
            let layout = Layout { array_index: array.index(), offset, stride, columns };
            if let Entry::Vacant(slot) = self.positions.entry(layout) {
                let remaining = self.remaining_array_bytes.checked_sub(array.content().len());
                self.remaining_array_bytes =
                    remaining.ok_or_else(|| array.make_error("is accessed with too many different layouts"))?;
                let values = parse_list::<f64>(array)?;
                let rows = values.get(offset..).unwrap_or_default().chunks(stride).filter(|row| row.len() > columns[2]);
                slot.insert(rows.map(|row| columns.map(|column| row[column]).into()).collect());
            }
            self.layouts.insert(source.index(), layout);
        }
        Ok(&self.positions[&self.layouts[&source.index()]])
    }

    fn load_mesh(&mut self, mesh: Element) -> Result<RoundedMesh, MeshError> {
        let control = self.control;
        let mut triangles = Vec::new();
        let positions = mesh.child("vertices").map_or(Ok(&[][..]), |vertices| self.load_positions(vertices))?;
        for faces in mesh.children() {
            if !matches!(faces.name, "triangles" | "polylist" | "polygons" | "trifans" | "tristrips") {
                continue;
            }
            // Each corner has one index for each offset among the inputs.
            let stride = 1 + faces
                .children_named("input")
                .try_fold(0, |last, input| parse_count(input, "offset", 0).map(|offset| offset.max(last)))?;
            let offset = parse_count(find_input(faces, "VERTEX")?, "offset", 0)?;
            let mut counts = faces.child("vcount").map_or(Ok(Vec::new()), parse_list::<usize>)?.into_iter();
            for list in faces.children().filter(|child| matches!(child.name, "p" | "ph")) {
                let mut corners = Vec::new();
                let mut holes = Vec::new();
                for ring in [list].into_iter().chain(list.children()) {
                    if ring.name == "h" {
                        holes.push(corners.len() as u32);
                    }
                    // Exporters write −1 for a corner without a normal or a texture.
                    let indices = parse_list::<i64>(ring)?.into_iter().skip(offset).step_by(stride);
                    corners.extend(indices.map(|index| u32::try_from(index).unwrap_or(u32::MAX)));
                }
                let mut add = |face: &[u32], holes: &[u32]| {
                    control.check_cancelled()?;
                    polygon::triangulate(positions, face, holes, &mut triangles)
                        .map_err(|error| MeshError::at_line(list.line, error))
                };
                let mut rest = corners.as_slice();
                match faces.name {
                    "polygons" => add(rest, &holes)?,
                    "trifans" => scene::triangulate_fan(rest).try_for_each(|triangle| add(&triangle, &[]))?,
                    "tristrips" => scene::triangulate_strip(rest).try_for_each(|triangle| add(&triangle, &[]))?,
                    name => {
                        while !rest.is_empty() {
                            let count = if name == "triangles" { Some(3) } else { counts.next() };
                            let face = count.and_then(|count| rest.split_off(..count));
                            add(face.ok_or_else(|| faces.make_error("has indices that make no whole faces"))?, &[])?;
                        }
                    }
                }
            }
        }
        Ok(compact_mesh(triangles, positions.len(), |vertex| positions[vertex])?.into())
    }
}

/// Returns the transform that `element`, a child of a node, contributes.
fn parse_transform(element: Element) -> Result<Transform, String> {
    let content = element.content();
    let normalize = |what, along: Vector| try_direction(what, along.into()).map_err(|error| error.to_string());
    Ok(match element.name {
        "matrix" => Transform::from_row_slice(&text::parse_floats::<16>(content)?),
        "translate" => Transform::new_translation(&Vector::from(text::parse_floats::<3>(content)?)),
        "scale" => Transform::new_nonuniform_scaling(&Vector::from(text::parse_floats::<3>(content)?)),
        "rotate" => match text::parse_floats::<4>(content)? {
            [.., 0.0] => Transform::identity(),
            [x, y, z, degrees] => {
                Rotation::from_axis_angle(&normalize("axis", Vector::new(x, y, z))?, degrees.to_radians()).into()
            }
        },
        // The node is at the eye, and looks along its −z.
        "lookat" => {
            let numbers = text::parse_floats::<9>(content)?;
            let [eye, interest, up] = [0, 3, 6].map(|first| Vector::from_column_slice(&numbers[first..first + 3]));
            Transform::from(Rotation::face_towards(&*normalize("line of sight", eye - interest)?, &up))
                .append_translation(&eye)
        }
        _ => Transform::identity(),
    })
}
