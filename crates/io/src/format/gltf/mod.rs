//! glTF 2.0, as JSON or binary.

mod accessor;
mod schema;

use std::borrow::Cow;

use accessor::Accessor;
use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use mateline_base::{Control, limits};
use mateline_geom::{Mesh, Vector, pose};
use mateline_mesh::{RoundedMesh, compact_mesh};
use schema::{Index, Primitive, Root, get_item};

use super::scene::{self, Node, Scene, Transform};
use crate::disk::ExternalReader;
use crate::error::MeshError;
use crate::text::{self, quote_excerpt};

pub(super) fn parse(
    bytes: &[u8],
    read_external: Option<ExternalReader>,
    control: &Control,
) -> Result<RoundedMesh, MeshError> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb_chunks(bytes)? } else { (bytes, &[][..]) };
    let json = text::decode(json);
    let root: Root = serde_json::from_str(json.trim_end_matches('\0')).map_err(MeshError::malformed)?;
    if !root.asset.version.starts_with('2') {
        return Err(MeshError::Malformed(format!(
            "the version is {}; glTF 2 is read",
            quote_excerpt(&root.asset.version)
        )));
    }
    let is_appearance_only =
        |name: &str| ["_materials_", "_texture_", "_lights_"].iter().any(|infix| name.contains(infix));
    if let Some(name) =
        root.extensions_required.iter().find(|name| !is_appearance_only(name) && *name != "KHR_mesh_quantization")
    {
        return Err(MeshError::Malformed(format!(
            "the extension {} is not read; export without it",
            quote_excerpt(name)
        )));
    }
    let mut buffers = Vec::new();
    let mut total_bytes = 0;
    for buffer in &root.buffers {
        control.check_cancelled()?;
        buffers.push(match &*buffer.uri {
            "" if buffers.is_empty() => Cow::from(binary),
            "" => Cow::default(),
            uri => load_buffer(uri, read_external)?.into(),
        });
        total_bytes += buffers.last().map_or(0, |bytes| bytes.len());
        limits::check_count("unpacked bytes", total_bytes, limits::MAX_UNPACKED_BYTES)?;
    }
    let primitives: Vec<_> = root.meshes.iter().flat_map(|mesh| &mesh.primitives).collect();
    let load = |index: usize| Ok(load_primitive(&root, &buffers, primitives[index])?.into());
    Scene { nodes: build_nodes(&root)?, scale: 1.0, transform_precision: f32::EPSILON.into() }.flatten(
        primitives.len(),
        load,
        control,
    )
}

/// Returns the JSON chunk and the binary chunk of a GLB file.
fn split_glb_chunks(bytes: &[u8]) -> Result<(&[u8], &[u8]), MeshError> {
    let mut rest = bytes.get(12..).unwrap_or_default();
    let mut found = [None; 2];
    if bytes.get(4).is_some_and(|&version| version != 2) {
        return Err(MeshError::Malformed(format!("the version is {}; glTF 2 is read", bytes[4])));
    }
    let truncated_error = || MeshError::malformed("the file is truncated");
    while let Some((&[a, b, c, d, ref component_type @ ..], after)) =
        rest.split_first_chunk::<8>().filter(|_| found[1].is_none())
    {
        let (chunk, after) =
            after.split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize).ok_or_else(truncated_error)?;
        if let Some(slot) = [b"JSON", b"BIN\0"].iter().position(|&known| known == component_type) {
            found[slot] = Some(chunk);
        }
        rest = after;
    }
    Ok((found[0].ok_or_else(truncated_error)?, found[1].unwrap_or_default()))
}

fn load_buffer(uri: &str, read_external: Option<ExternalReader>) -> Result<Vec<u8>, MeshError> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,")) {
        let decode_error = |error| MeshError::Malformed(format!("a buffer is not in base 64: {error}"));
        return BASE64_STANDARD_NO_PAD.decode(data.trim_end_matches('=')).map_err(decode_error);
    }
    let unresolved_error =
        || MeshError::Malformed(format!("the buffer {} is neither embedded nor a local file", quote_excerpt(uri)));
    let read_external = read_external.filter(|_| !uri.contains(':')).ok_or_else(unresolved_error)?;
    Ok(read_external(&text::percent_decode(uri))?)
}

/// Returns the scene graph: a root for the scene, then a node for each glTF node, then one for each glTF mesh.
fn build_nodes(root: &Root) -> Result<Vec<Node>, MeshError> {
    let first_mesh = 1 + root.nodes.len();
    limits::check_count("nodes", root.nodes.len(), limits::MAX_ASSEMBLY_ITEMS)?;
    let with_transforms = |indices: &[Index]| -> Result<Vec<_>, MeshError> {
        limits::check_count("nodes", indices.len(), limits::MAX_ASSEMBLY_ITEMS)?;
        indices
            .iter()
            .map(|&index| Ok((1 + index.0, compute_transform(get_item(&root.nodes, index, "node")?)?)))
            .collect()
    };
    // A file without a scene is a library, and all its content is loaded.
    let children = if !root.scenes.is_empty() {
        with_transforms(&get_item(&root.scenes, root.scene, "scene")?.nodes)?
    } else if root.nodes.is_empty() {
        (0..root.meshes.len()).map(|mesh| (first_mesh + mesh, Transform::identity())).collect()
    } else {
        let mut root_candidates: Vec<_> = (0..root.nodes.len()).map(|index| Some(Index(index))).collect();
        for child in root.nodes.iter().flat_map(|node| &node.children) {
            if let Some(candidate) = root_candidates.get_mut(child.0) {
                *candidate = None;
            }
        }
        with_transforms(&Vec::from_iter(root_candidates.into_iter().flatten()))?
    };
    let mut nodes = vec![Node { children, ..Node::default() }];
    let is_morphed = |weights: &[f64]| weights.iter().any(|&weight| weight != 0.0);
    let morphed: Vec<_> = root.meshes.iter().map(|mesh| is_morphed(&mesh.weights)).collect();
    for (index, node) in root.nodes.iter().enumerate() {
        let mut children = with_transforms(&node.children)?;
        if let Some(mesh) = node.mesh {
            let changes = [
                ("a skin", node.skin.is_some()),
                ("morph weights", node.weights.as_deref().map_or(*get_item(&morphed, mesh, "mesh")?, is_morphed)),
                ("EXT_mesh_gpu_instancing", node.extensions.contains_key("EXT_mesh_gpu_instancing")),
            ];
            if let Some((change, _)) = changes.into_iter().find(|change| change.1) {
                return Err(MeshError::Malformed(format!("node {index} has {change}; export plain meshes")));
            }
            children.push((first_mesh + mesh.0, Transform::identity()));
        }
        nodes.push(Node { children, ..Node::default() });
    }
    let mut next = 0..;
    let of_mesh =
        |mesh: &schema::Mesh| Node { meshes: next.by_ref().take(mesh.primitives.len()).collect(), ..Node::default() };
    nodes.extend(root.meshes.iter().map(of_mesh));
    Ok(nodes)
}

fn compute_transform(node: &schema::Node) -> Result<Transform, MeshError> {
    if let Some(matrix) = &node.matrix {
        return Ok(Transform::from_column_slice(&matrix[..]));
    }
    let [x, y, z, w] = node.rotation.unwrap_or([0.0, 0.0, 0.0, 1.0]);
    let pose = pose::from_parts(node.translation, [w, x, y, z])?;
    Ok(pose.to_homogeneous().prepend_nonuniform_scaling(&Vector::from(node.scale.unwrap_or([1.0; 3]))))
}

fn load_primitive(root: &Root, buffers: &[Cow<[u8]>], primitive: &Primitive) -> Result<Mesh, MeshError> {
    const TRIANGLES: usize = 4;
    const STRIP: usize = 5;
    const FAN: usize = 6;
    // Lower modes are points and lines.
    let (Some(positions), mode @ TRIANGLES..) =
        (primitive.attributes.position, primitive.mode.map_or(TRIANGLES, |mode| mode.0))
    else {
        return Ok(Mesh::default());
    };
    let positions = Accessor::<3>::new(root, buffers, positions)?;
    let indices = primitive.indices.map(|indices| Accessor::<1>::new(root, buffers, indices)).transpose()?;
    let count = indices.as_ref().map_or(positions.count, |indices| indices.count);
    limits::check_count(
        "triangles",
        if mode == TRIANGLES { count / 3 } else { count.saturating_sub(2) },
        limits::MAX_TRIANGLES,
    )?;
    limits::check_memory("corners", count, 40)?;
    let corner = |row: usize| indices.as_ref().map_or(row as u32, |indices| indices.row(row)[0] as u32);
    let corners: Vec<u32> = (0..count).map(corner).collect();
    let triangles = match (mode, corners.as_chunks()) {
        (TRIANGLES, (triangles, [])) => triangles.to_vec(),
        (STRIP, _) => scene::triangulate_strip(&corners).collect(),
        (FAN, _) => scene::triangulate_fan(&corners).collect(),
        _ => return Err(MeshError::Malformed(format!("{count} corners in mode {mode} make no whole triangles"))),
    };
    Ok(compact_mesh(triangles, positions.count, |vertex| positions.row(vertex).into())?)
}
