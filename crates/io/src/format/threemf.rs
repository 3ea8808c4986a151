//! 3MF: a zip archive of XML models. Slicers put objects in separate parts, which the `threemf` crate cannot read.

use std::io::{Cursor, Read};
use std::mem;
use std::path::Path;

use mateline_base::{Control, limits};
use mateline_geom::{Mesh, Point, Unit};
use mateline_mesh::{RoundedMesh, compact_mesh};
use nalgebra::Matrix3x4;
use rustc_hash::FxHashMap;
use zip::ZipArchive;

use super::scene::{Node, Scene, Transform};
use crate::error::MeshError;
use crate::text::{ParseError, format_error_chain, percent_decode, quote_excerpt};
use crate::xml::{self, Tag, Token, Tokenizer, Tree};

/// The index of a part of the archive, and the id of an object in that part.
type ObjectKey = (usize, u32);

struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    parts: FxHashMap<String, usize>,
    unpacked_bytes: usize,
}

#[derive(Default)]
struct Package {
    /// The scene graph, whose first node is the build.
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    objects: FxHashMap<ObjectKey, usize>,
    /// For each component and build item: the parent node's index, the object, and the transform.
    instances: Vec<(usize, ObjectKey, Transform)>,
    triangle_count: usize,
    /// The length of the unit, once the root part has been read.
    millimetres: Option<f64>,
}

pub(super) fn parse(bytes: &[u8], unit: Unit, control: &Control) -> Result<RoundedMesh, MeshError> {
    let zip = ZipArchive::new(Cursor::new(bytes)).map_err(to_malformed_error)?;
    let parts = zip.file_names().map(|name| normalize_part_name(&name.unwrap_or_default())).zip(0..).collect();
    let mut archive = Archive { zip, parts, unpacked_bytes: 0 };
    let root = archive.find_root_part(control)?;

    let mut package = Package { nodes: vec![Node::default()], ..Package::default() };
    let mut next = Some(root);
    let mut next_instance = 0;
    let mut is_read = vec![false; archive.zip.len()];
    while let Some(part) = next {
        if !mem::replace(&mut is_read[part], true) {
            let read = archive
                .unpack(part, control)
                .and_then(|bytes| package.parse_part(&archive, part, &xml::decode(&bytes), control));
            read.map_err(|error| error.in_file(Path::new(&archive.get_part_name(part))))?;
        }
        next = package.instances.get(next_instance).map(|&(_, (part, _), _)| part);
        next_instance += 1;
    }
    let Package { mut nodes, mut meshes, objects, instances, millimetres, .. } = package;
    for (node, (part, id), transform) in instances {
        let missing_error =
            || MeshError::Malformed(format!("{} has no object {id}", quote_excerpt(&archive.get_part_name(part))));
        nodes[node].children.push((*objects.get(&(part, id)).ok_or_else(missing_error)?, transform));
    }
    let scene = Scene { nodes, scale: millimetres.unwrap_or(1.0) / unit.millimetres(), transform_precision: 0.0 };
    scene.flatten(meshes.len(), |index| Ok(mem::take(&mut meshes[index]).into()), control)
}

fn to_malformed_error(error: impl std::error::Error) -> MeshError {
    MeshError::Malformed(format_error_chain(&error))
}

/// Part names are case-insensitive URIs.
fn normalize_part_name(uri: &str) -> String {
    percent_decode(uri).replace('\\', "/").trim_start_matches("./").trim_start_matches('/').to_ascii_lowercase()
}

impl Archive<'_> {
    fn find_part(&self, uri: &str) -> Result<usize, MeshError> {
        let found = self.parts.get(&normalize_part_name(uri)).copied();
        found.ok_or_else(|| MeshError::Malformed(format!("the archive has no part {}", quote_excerpt(uri))))
    }

    fn get_part_name(&self, part: usize) -> String {
        self.parts.iter().find(|(_, index)| **index == part).map(|(name, _)| name.clone()).unwrap_or_default()
    }

    fn unpack(&mut self, part: usize, control: &Control) -> Result<Vec<u8>, MeshError> {
        /// The number of bytes that are decompressed between cancellation checks.
        const CHUNK_BYTES: u64 = 1 << 20;
        let mut entry = self.zip.by_index(part).map_err(to_malformed_error)?;
        let size = entry.size().try_into().unwrap_or(usize::MAX);
        self.unpacked_bytes = self.unpacked_bytes.saturating_add(size);
        limits::check_count("unpacked bytes", self.unpacked_bytes, limits::MAX_UNPACKED_BYTES)?;
        limits::check_memory("unpacked bytes", size, 3)?;
        let mut bytes = Vec::new();
        while entry.by_ref().take(CHUNK_BYTES).read_to_end(&mut bytes).map_err(to_malformed_error)? > 0 {
            control.check_cancelled()?;
            if bytes.len() > size {
                return Err(MeshError::Malformed(format!("the part unpacks to more than its declared {size} bytes")));
            }
        }
        Ok(bytes)
    }

    /// Returns the index of the part that contains the build.
    fn find_root_part(&mut self, control: &Control) -> Result<usize, MeshError> {
        const RELATIONSHIPS: &str = "_rels/.rels";
        let bytes = self.unpack(self.find_part(RELATIONSHIPS)?, control)?;
        let text = xml::decode(&bytes);
        let tree = Tree::parse(&text, control).map_err(|error: MeshError| error.in_file(RELATIONSHIPS.as_ref()))?;
        let model =
            tree.root().children().find(|entry| entry.attribute("Type").is_some_and(|kind| kind.ends_with("/3dmodel")));
        self.find_part(
            model
                .and_then(|model| model.attribute("Target"))
                .ok_or_else(|| MeshError::malformed("the archive names no 3D model"))?,
        )
    }
}

impl Package {
    fn parse_part(&mut self, archive: &Archive, part: usize, text: &str, control: &Control) -> Result<(), MeshError> {
        let mut tokenizer = Tokenizer::new(text);
        let is_root = self.millimetres.is_none();
        let mut positions = Vec::<Point>::new();
        let mut triangles = Vec::new();
        let mut depth = 0;
        // The depth of the mesh that is open, and its line.
        let mut mesh = None::<(usize, usize)>;
        while let Some(token) = tokenizer.next_token::<MeshError>(control)? {
            let object = self.nodes.len() - 1;
            let tag = match token {
                Token::Start { name, line } => tokenizer.tag(name, line),
                Token::Text(_) => continue,
                Token::End => {
                    if let Some((_, line)) = mesh.take_if(|mesh| mesh.0 == depth) {
                        let mesh = compact_mesh(mem::take(&mut triangles), positions.len(), |vertex| positions[vertex]);
                        self.nodes[object].meshes.push(self.meshes.len());
                        self.meshes.push(mesh.map_err(|error| MeshError::at_line(line, error))?);
                        positions.clear();
                    }
                    depth -= 1;
                    continue;
                }
            };
            depth += 1;
            let value = |key| tag.parse::<f64>(key, None);
            let index = |key| tag.parse::<u32>(key, None);
            // Prefixed elements belong to extensions, which have their own vertices.
            match tag.name {
                "vertex" => {
                    positions.push(Point::new(value("x")?, value("y")?, value("z")?));
                    limits::check_count("vertices", positions.len(), limits::MAX_VERTICES)?;
                }
                "triangle" => {
                    triangles.push([index("v1")?, index("v2")?, index("v3")?]);
                    self.triangle_count += 1;
                    limits::check_count("triangles", self.triangle_count, limits::MAX_TRIANGLES)?;
                }
                "mesh" => {
                    limits::check_count("meshes", self.meshes.len() + 1, limits::MAX_ASSEMBLY_ITEMS)?;
                    mesh = Some((depth, tag.line));
                }
                "model" => self.read_model_tag(&tag)?,
                "object" => {
                    limits::check_count("objects", self.nodes.len(), limits::MAX_ASSEMBLY_ITEMS)?;
                    if self.objects.insert((part, index("id")?), self.nodes.len()).is_some() {
                        return Err(tag.make_error("has the id of an earlier object").into());
                    }
                    self.nodes.push(Node::default());
                }
                "component" => self.add_instance(object, archive, part, &tag)?,
                "item" if is_root => self.add_instance(0, archive, part, &tag)?,
                name if [":beamlattice", ":booleanshape", ":displacementmesh", ":levelset"]
                    .iter()
                    .any(|entry| name.ends_with(entry)) =>
                {
                    return Err(tag.make_error("is not read; export a mesh").into());
                }
                _ => {}
            }
        }
        self.millimetres.get_or_insert(1.0);
        Ok(())
    }

    fn read_model_tag(&mut self, model: &Tag) -> Result<(), ParseError> {
        /// The extensions that are implemented, or that do not affect geometry.
        const SUPPORTED_NAMESPACES: [&str; 4] = ["/core/", "/production/", "/material/", "/trianglesets/"];
        let namespaces: FxHashMap<_, _> =
            model.attributes().filter_map(|(key, uri)| Some((key.strip_prefix("xmlns:")?, uri))).collect();
        for prefix in model.attribute("requiredextensions").unwrap_or_default().split_whitespace() {
            let namespace = namespaces.get(prefix).unwrap_or(&prefix);
            if !SUPPORTED_NAMESPACES.iter().any(|known| namespace.contains(known)) {
                return Err(model.make_error(format_args!("requires the extension {namespace:?}; export without it")));
            }
        }
        let units = [
            ("micron", 0.001),
            ("millimeter", 1.0),
            ("centimeter", 10.0),
            ("inch", 25.4),
            ("foot", 304.8),
            ("meter", 1e3),
        ];
        let Some(name) = model.attribute("unit") else { return Ok(()) };
        match units.into_iter().find(|unit| unit.0 == name.trim()) {
            Some((_, millimetres)) if *self.millimetres.get_or_insert(millimetres) == millimetres => Ok(()),
            Some(_) => Err(model.make_error("has another unit than the model that uses it")),
            None => Err(model.make_error(format_args!("has the unknown unit {}", quote_excerpt(name)))),
        }
    }

    fn add_instance(&mut self, node: usize, archive: &Archive, part: usize, tag: &Tag) -> Result<(), MeshError> {
        limits::check_count("placed nodes", self.instances.len() + 1, limits::MAX_ASSEMBLY_ITEMS)?;
        let path = tag.attributes().find(|(key, _)| key.ends_with(":path"));
        let part = path
            .map_or(Ok(part), |(_, path)| archive.find_part(path))
            .map_err(|error| MeshError::at_line(tag.line, error))?;
        let mut transform = Transform::identity();
        if let Some(entries) = tag.parse_floats::<12>("transform")? {
            // 3MF multiplies row vectors, so its matrices are transposed.
            transform.fixed_rows_mut::<3>(0).copy_from(&Matrix3x4::from_column_slice(&entries));
        }
        self.instances.push((node, (part, tag.parse("objectid", None)?), transform));
        Ok(())
    }
}
