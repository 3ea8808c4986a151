//! An assembly as a kinematic diagram: links, joints, and the paths of chosen points.

use mateline_assembly::{Assembly, InstanceId, JointKind};
use mateline_base::{Control, limits};
use mateline_geom::Point;

use super::canvas::Pen;
use super::geometry::{Aabb2, Viewport};
use super::painter::{Painter, is_ground};
use super::style::{FOREGROUND, GREY, PALETTE};
use super::view::{View, WorldJoint};
use crate::error::ExchangeError;
use crate::recording::Overlap;
use crate::scene::Scene;
use crate::sweep::TracedPath;

/// With more joints than this, names appear only in the tooltips.
const MAX_LABEL_COUNT: usize = 60;

/// The options of a kinematic diagram.
#[derive(Clone, Copy, Debug, Default)]
pub struct Diagram<'a> {
    /// The viewing direction.
    pub view: View,
    /// The paths of points, as a [`SweepLog`](crate::SweepLog) returns them.
    pub paths: &'a [TracedPath],
    /// Whether to draw the silhouettes of the parts, which reads their mesh files.
    pub shapes: bool,
    /// The clashes to draw in red.
    pub overlaps: &'a [Overlap],
}

/// The points through which each instance is drawn, by arena slot.
struct LinkPoints {
    /// The joint origins and the traced points that the link must contain.
    anchors: Vec<Vec<Point>>,
    /// The joint origins that get a ground symbol if the instance is fixed.
    pedestals: Vec<Vec<Point>>,
    /// Whether the last anchor is the instance's own origin.
    has_origin_anchor: Vec<bool>,
}

/// Returns the SVG of `assembly` in its current configuration, without solving it.
pub fn assembly_to_svg(assembly: &Assembly, diagram: &Diagram, control: &Control) -> Result<String, ExchangeError> {
    let scene = Scene::new(assembly, control)?;
    let get_pose = |id: InstanceId| assembly.poses()[id.index()];
    let mut joints = Vec::new();
    for (id, joint) in assembly.active_joints() {
        let [a, b] = assembly.frames(id)?;
        joints.push(WorldJoint { id, joint, frames: [get_pose(joint.a.instance) * a, get_pose(joint.b.instance) * b] });
    }
    let links = LinkPoints::collect(&scene, &joints, diagram.paths);
    let part_count = if diagram.shapes { scene.parts.len() } else { 0 };
    let parts: Vec<_> = (0..part_count).map(|part| scene.load_shapes(part)).collect::<Result<_, _>>()?;
    let mut solids = Vec::new();
    for node in &scene.nodes {
        let shapes = node.part.and_then(|part| parts.get(part));
        solids.extend(shapes.into_iter().flatten().map(|shape| (node.id, &shape.mesh)));
    }
    let triangle_count = solids.iter().map(|(_, mesh)| mesh.triangles().len()).sum();
    limits::check_count("triangles", triangle_count, limits::MAX_TRIANGLES)?;

    let projection = diagram.view.compute_projection(&joints);
    let vertices =
        solids.iter().flat_map(|&(id, mesh)| mesh.positions().iter().map(move |vertex| get_pose(id) * vertex));
    let path_points = diagram.paths.iter().flat_map(|path| &path.points);
    let points = links.anchors.iter().flatten().chain(path_points).copied().chain(vertices);
    let viewport = Viewport::new(Aabb2::from_points(points.map(|point| projection * point.coords)), scene.nodes.len());
    let mut painter = Painter::new(assembly, projection, viewport);

    let mut colours = vec![GREY; assembly.poses().len()];
    let moving = scene.nodes.iter().filter(|node| !is_ground(assembly, node.id));
    for (node, colour) in moving.zip(PALETTE.iter().cycle()) {
        colours[node.id.index()] = colour;
    }
    for &(id, mesh) in &solids {
        control.check_cancelled()?;
        painter.draw_solid(assembly.label(id), mesh, &get_pose(id), Pen::new(colours[id.index()], 1.0).tinted());
    }
    for path in diagram.paths {
        painter.draw_path(path, colours.get(path.trace.instance.index()).unwrap_or(&FOREGROUND));
    }
    for joint in &joints {
        painter.draw_guide(joint);
    }
    painter.draw_mates(&links.anchors);
    for node in &scene.nodes {
        // A silhouette replaces a link that would be a single point.
        if !diagram.shapes || node.part.is_none() || links.anchors[node.id.index()].len() > 1 {
            control.check_cancelled()?;
            links.draw(&mut painter, node.id, colours[node.id.index()]);
        }
    }
    // Sliders are the largest symbols, so they go underneath.
    joints.sort_by_key(|joint| joint.joint.kind != JointKind::Slider);
    for joint in &joints {
        painter.draw_joint(joint);
    }
    for path in diagram.paths {
        painter.draw_traced_point(path);
    }
    for overlap in diagram.overlaps {
        painter.draw_overlap(overlap);
    }
    if joints.len() <= MAX_LABEL_COUNT {
        painter.draw_joint_labels(&joints);
    }
    if joints.is_empty() && scene.nodes.len() <= MAX_LABEL_COUNT {
        for node in &scene.nodes {
            painter.draw_label(
                painter.project(&get_pose(node.id).translation.vector),
                &node.name,
                colours[node.id.index()],
            );
        }
    }
    Ok(painter.finish(scene.name()))
}

impl LinkPoints {
    fn collect(scene: &Scene, joints: &[WorldJoint], paths: &[TracedPath]) -> Self {
        let poses = scene.assembly.poses();
        let mut anchors = vec![Vec::new(); poses.len()];
        let mut pedestals = vec![Vec::new(); poses.len()];
        let mut has_origin_anchor = vec![false; poses.len()];
        for WorldJoint { joint, frames, .. } in joints {
            for (end, frame) in [&joint.a, &joint.b].into_iter().zip(frames) {
                let origin = Point::from(frame.translation.vector);
                anchors[end.instance.index()].push(origin);
                // A slider's guide is its ground symbol.
                if joint.kind != JointKind::Slider {
                    pedestals[end.instance.index()].push(origin);
                }
            }
        }
        for path in paths.iter().filter(|path| scene.assembly.is_active(path.trace.instance)) {
            let slot = path.trace.instance.index();
            anchors[slot].push(poses[slot] * path.trace.point);
        }
        // A link needs two ends, so one with a single joint, such as a robot's base, extends to its own origin.
        for node in scene.nodes.iter().filter(|node| node.children.is_empty()) {
            let slot = node.id.index();
            if anchors[slot].len() < 2 {
                anchors[slot].push(poses[slot].translation.vector.into());
                has_origin_anchor[slot] = true;
            }
        }
        Self { anchors, pedestals, has_origin_anchor }
    }

    fn draw(&self, painter: &mut Painter, id: InstanceId, colour: &str) {
        let anchors = &self.anchors[id.index()];
        let pedestals = &self.pedestals[id.index()];
        let has_origin_anchor = self.has_origin_anchor[id.index()];
        let is_fixed = is_ground(painter.assembly, id);
        if !is_fixed || (has_origin_anchor && !pedestals.is_empty()) {
            painter.draw_link(id, anchors, colour);
        }
        if is_fixed {
            painter.draw_ground(id, if has_origin_anchor { &anchors[anchors.len() - 1..] } else { pedestals });
        }
    }
}
