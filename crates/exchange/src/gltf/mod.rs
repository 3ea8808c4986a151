//! Binary glTF 2.0, in metres and with y up: a node for each instance, and each part's triangles once.

mod animation;
mod buffer;
mod meshes;

use std::f64::consts::FRAC_1_SQRT_2;

use mateline_assembly::Assembly;
use mateline_base::Control;
use mateline_geom::{Aabb, Pose, Unit};
use serde::Serialize;
use serde_json::{Value, json};

use crate::error::ExchangeError;
use crate::recording::Recording;
use crate::scene::Scene;
use animation::Animation;
use buffer::Buffer;
use meshes::{Highlight, Meshes, RED};

/// The rotation by −90° about x, which maps the model's z to glTF's y.
const Y_UP: [f64; 4] = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];

#[derive(Default, Serialize)]
struct Node<'a> {
    name: std::borrow::Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    translation: Option<[f64; 3]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rotation: Option<[f64; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<[f64; 3]>,
}

/// glTF forbids an empty list.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Root<'a> {
    asset: Value,
    scene: usize,
    scenes: [Value; 1],
    nodes: Vec<Node<'a>>,
    #[serde(flatten)]
    meshes: Meshes,
    #[serde(skip_serializing_if = "Option::is_none")]
    animations: Option<[Animation; 1]>,
    #[serde(flatten)]
    buffer: &'a Buffer,
}

/// Exports `assembly` as a `.glb` file. If `recording` has frames, the first gives the rest pose, and all are animated.
pub fn to_glb(assembly: &Assembly, recording: &Recording, control: &Control) -> Result<Vec<u8>, ExchangeError> {
    recording.check_instances(assembly)?;
    let scene = Scene::new(assembly, control)?;
    let frames = &recording.frames;
    let unit = assembly.unit();
    let mut buffer = Buffer::default();
    let mut meshes = Meshes::default();
    let mut animation = Animation::default();
    for part in 0..scene.parts.len() {
        control.report_progress(part, scene.parts.len())?;
        let shape_meshes = scene.load_shapes(part)?;
        meshes.add_shape(
            &mut buffer,
            scene.part_name(part),
            shape_meshes.iter().map(|shape| (&shape.mesh, shape.colour)),
            unit,
            None,
        );
    }
    let highlights = assign_highlights(assembly, recording);
    let mut nodes = Vec::new();
    let mut track = Vec::new();
    for (index, node) in scene.nodes.iter().enumerate() {
        control.check_cancelled()?;
        let in_metres = |poses: &[Pose]| {
            let mut pose = scene.local_pose(node, poses);
            pose.translation.vector.apply(|length| *length = unit.convert(*length, Unit::Metre));
            pose
        };
        track.clear();
        track.extend(frames.iter().map(|frame| in_metres(&frame.poses)));
        animation.add_motion(&mut buffer, frames, index, &track);
        let pose = track.first().copied().unwrap_or_else(|| in_metres(assembly.poses()));
        nodes.push(Node {
            name: node.name.as_str().into(),
            mesh: node.part.and_then(|part| meshes.get_or_add_mesh(part, node.colour, highlights[node.id.index()])),
            children: node.children.clone(),
            translation: Some(pose.translation.vector.into()),
            rotation: Some(pose.rotation.coords.map(|part| part.clamp(-1.0, 1.0)).into()),
            scale: None,
        });
    }
    let mut roots = scene.roots.clone();
    for (index, frame) in frames.iter().enumerate() {
        control.check_cancelled()?;
        let mut overlap_nodes = Vec::new();
        for overlap in frame.overlaps.iter().filter(|overlap| !overlap.mesh.triangles().is_empty()) {
            let [a, b] = overlap.instances.map(|id| assembly.label(id));
            let name = format!("overlap of {a} and {b}");
            // An overlap is small and may be far from the origin, so its `f32` vertices are relative to its centre.
            let centre = Aabb::from_mesh(&overlap.mesh).centre();
            let shape = meshes.add_shape(&mut buffer, name.clone(), [(&overlap.mesh, Some(RED))], unit, Some(centre));
            let translation = Some(centre.map(|length| unit.convert(length, Unit::Metre)).into());
            overlap_nodes.push(nodes.len());
            nodes.push(Node {
                name: name.into(),
                mesh: meshes.get_or_add_mesh(shape, None, Highlight::None),
                translation,
                ..Node::default()
            });
        }
        if !overlap_nodes.is_empty() {
            animation.show_during(&mut buffer, frames, nodes.len(), index);
            roots.push(nodes.len());
            let scale = (index > 0).then_some([0.0; 3]);
            nodes.push(Node {
                name: format!("overlaps in frame {index}").into(),
                children: overlap_nodes,
                scale,
                ..Node::default()
            });
        }
    }
    let scenes = [json!({"name": scene.name(), "nodes": [nodes.len()]})];
    nodes.push(Node { name: scene.name().into(), children: roots, rotation: Some(Y_UP), ..Node::default() });
    let asset = json!({"version": "2.0", "generator": "Mateline"});
    let animations = animation.into_optional_list();
    buffer.to_glb(&Root { asset, scene: 0, scenes, nodes, meshes, animations, buffer: &buffer })
}

/// Returns each instance's highlight, indexed by slot. An overlap is inside its two parts, so they are translucent.
fn assign_highlights(assembly: &Assembly, recording: &Recording) -> Vec<Highlight> {
    let mut highlights = vec![Highlight::None; assembly.instances().slot_count()];
    for overlap in recording.frames.iter().flat_map(|frame| &frame.overlaps) {
        let required =
            if overlap.mesh.triangles().is_empty() { Highlight::TranslucentRed } else { Highlight::Translucent };
        for id in overlap.instances {
            if let Some(highlight) = highlights.get_mut(id.index()) {
                *highlight = required.max(*highlight);
            }
        }
    }
    highlights
}
