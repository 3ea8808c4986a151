//! The elements of a kinematic diagram.

use mateline_assembly::{Assembly, InstanceId, JointKind};
use mateline_geom::{Mesh, Point, Pose, Vector};
use nalgebra::Matrix2x3;

use super::canvas::{Anchor, Canvas, Pen, estimate_text_size};
use super::geometry::{Point2, Viewport, normalize_or_x, perp, polar_angle};
use super::number::{format_number, round_up_step};
use super::occupancy::OccupancyGrid;
use super::outline::{compute_convex_hull, compute_silhouette};
use super::style::{FOREGROUND, GREY, RED, WHITE};
use super::symbol;
use super::view::WorldJoint;
use crate::recording::Overlap;
use crate::sweep::TracedPath;

/// Returns whether `id` and all of its ancestors are fixed.
pub(super) fn is_ground(assembly: &Assembly, id: InstanceId) -> bool {
    assembly.ancestry(id).all(|above| assembly.instances()[above].fixed)
}

pub(super) struct Painter<'a> {
    pub assembly: &'a Assembly,
    projection: Matrix2x3<f64>,
    viewport: Viewport,
    canvas: Canvas,
    grid: OccupancyGrid,
}

impl<'a> Painter<'a> {
    pub fn new(assembly: &'a Assembly, projection: Matrix2x3<f64>, viewport: Viewport) -> Self {
        Self { assembly, projection, viewport, canvas: Canvas::new(), grid: OccupancyGrid::new(viewport.size) }
    }

    /// Projects a point in the world onto the canvas.
    pub fn project(&self, position: &Vector) -> Point2 {
        self.viewport.map_point(self.projection * position)
    }

    pub fn draw_label(&mut self, point: Point2, text: &str, colour: &str) {
        let centre = self.grid.position_near(point, polar_angle(point), symbol::RADIUS + 5.0, estimate_text_size(text));
        self.canvas.draw_text(centre, Anchor::Middle, text, colour);
    }

    pub fn draw_solid(&mut self, title: impl std::fmt::Display, mesh: &Mesh, world_from_mesh: &Pose, pen: Pen) {
        let points: Vec<_> =
            mesh.positions().iter().map(|corner| self.project(&(world_from_mesh * corner).coords)).collect();
        let polylines =
            compute_silhouette(mesh.triangles().iter().map(|triangle| triangle.map(|corner| points[corner as usize])));
        for polyline in &polylines {
            self.grid.occupy_polyline(polyline);
        }
        self.canvas.draw_group(title, |canvas| canvas.draw_polylines(polylines, pen));
    }

    pub fn draw_overlap(&mut self, Overlap { instances, mesh }: &Overlap) {
        let [a, b] = instances.map(|id| self.assembly.label(id));
        if mesh.triangles().is_empty() {
            let ends: Vec<_> = instances
                .iter()
                .flat_map(|&id| self.assembly.pose(id))
                .map(|pose| self.project(&pose.translation.vector))
                .collect();
            self.canvas.draw_group(format_args!("{a} and {b} clash"), |canvas| {
                canvas.draw_polyline(&ends, Pen::new(RED, 2.5).dashed())
            });
        } else {
            self.draw_solid(
                format_args!("{a} and {b} overlap"),
                mesh,
                &Pose::identity(),
                Pen::new(RED, 2.0).filled(RED),
            );
        }
    }

    pub fn draw_path(&mut self, path: &TracedPath, colour: &str) {
        let points: Vec<_> = path.points.iter().map(|position| self.project(&position.coords)).collect();
        self.grid.occupy_polyline(&points);
        let title = format!("the path of a point of {}", self.assembly.label(path.trace.instance));
        self.canvas.draw_group(title, |canvas| canvas.draw_polyline(&points, Pen::new(colour, 1.5)));
    }

    pub fn draw_traced_point(&mut self, path: &TracedPath) {
        if let Ok(pose) = self.assembly.pose(path.trace.instance) {
            let point = self.project(&(pose * path.trace.point).coords);
            self.canvas.draw_circle(point, 3.5, Pen::new(WHITE, 1.5).filled(FOREGROUND));
        }
    }

    /// Draws the guide of a translating joint: over its limits, or else from zero to slightly past its current
    /// coordinate.
    pub fn draw_guide(&mut self, WorldJoint { id, joint, frames }: &WorldJoint) {
        let (Ok(motion), Ok(values)) = (self.assembly.motion(*id), self.assembly.values(*id)) else { return };
        let start = self.assembly.poses()[joint.a.instance.index()] * motion.before;
        let [zero, now] = frames.map(|frame| self.project(&frame.translation.vector));
        let &[step] = &motion.steps.iter().filter(|step| !step.is_rotation).collect::<Vec<_>>()[..] else {
            if (now - zero).norm() > 1.0 {
                self.canvas.draw_polyline(&[zero, now], Pen::new(GREY, 1.0).dashed());
            }
            return;
        };
        let rate = self.projection * (start.rotation * *step.axis) * (step.rate * self.viewport.scale);
        let far = self.viewport.size.norm() / rate.norm().max(f64::MIN_POSITIVE);
        let [low, high] =
            joint.limits[step.value].unwrap_or([values[step.value].min(0.0), values[step.value].max(0.0)]);
        let [from, to] = [low, high].map(|end| now + rate * (end - values[step.value]).clamp(-far, far));
        let along = if rate.x < 0.0 { -normalize_or_x(rate) } else { normalize_or_x(rate) };
        let ends = if (to - from).dot(&along) < 0.0 {
            [to - along * 30.0, from + along * 30.0]
        } else {
            [from - along * 30.0, to + along * 30.0]
        };
        self.grid.occupy_polyline(&ends);
        if joint.kind == JointKind::Slider && is_ground(self.assembly, joint.a.instance) {
            symbol::draw_hatching(&mut self.canvas, ends.map(|end| end - perp(along) * 11.0));
        } else {
            self.canvas.draw_polyline(&ends, Pen::new(GREY, 3.0));
        }
    }

    /// Draws a dashed line for each mate, between the last anchors of its instances.
    pub fn draw_mates(&mut self, anchors: &[Vec<Point>]) {
        for (id, mate) in self.assembly.active_mates() {
            let ends = [&mate.a, &mate.b].map(|end| {
                let own = anchors[end.instance.index()].last().map(|anchor| anchor.coords);
                self.project(&own.unwrap_or(self.assembly.poses()[end.instance.index()].translation.vector))
            });
            self.canvas.draw_group(self.assembly.label(id), |canvas| {
                canvas.draw_polyline(&ends, Pen::new(GREY, 1.0).dashed())
            });
        }
    }

    pub fn draw_ground(&mut self, id: InstanceId, pedestals: &[Point]) {
        let points: Vec<_> = pedestals.iter().map(|position| self.project(&position.coords)).collect();
        for &point in &points {
            self.grid.occupy_box(point - Point2::y() * 14.0, Point2::new(36.0, 26.0));
        }
        self.canvas.draw_group(self.assembly.label(id), |canvas| {
            for point in points {
                symbol::draw_ground(canvas, point);
            }
        });
    }

    pub fn draw_link(&mut self, id: InstanceId, anchors: &[Point], colour: &str) {
        let mut outline = compute_convex_hull(anchors.iter().map(|anchor| self.project(&anchor.coords)).collect());
        outline.extend(outline.first().copied().filter(|_| outline.len() == 1));
        for shift in [Point2::x(), Point2::y(), -Point2::x(), -Point2::y()] {
            self.grid.occupy_polyline(&Vec::from_iter(outline.iter().map(|point| point + shift * 4.0)));
        }
        self.canvas.draw_group(self.assembly.label(id), |canvas| {
            canvas.draw_polyline(&outline, Pen::new(colour, 6.0).tinted())
        });
    }

    pub fn draw_joint(&mut self, WorldJoint { id, joint, frames }: &WorldJoint) {
        let point = self.project(&frames[1].translation.vector);
        let axis = self.projection * (frames[0].rotation * Vector::z());
        self.grid.occupy_box(
            point,
            Point2::repeat(if joint.kind == JointKind::Slider { 30.0 } else { 2.0 * symbol::RADIUS }),
        );
        let title = format!("{} {}", joint.kind.name(), self.assembly.label(*id));
        self.canvas.draw_group(title, |canvas| symbol::draw_joint(canvas, joint.kind, point, axis));
    }

    /// Labels each movable joint with its name and its driven coordinates.
    pub fn draw_joint_labels(&mut self, joints: &[WorldJoint]) {
        for WorldJoint { id, joint, frames } in joints.iter().filter(|entry| entry.joint.kind != JointKind::Rigid) {
            let (Some(mut text), Ok(values)) = (joint.name.clone(), self.assembly.values(*id)) else { continue };
            for &value in joint.kind.free_values().iter().filter(|&&value| joint.driven[value]) {
                text += &match value.is_angle() {
                    true => format!(" {}°", format_number(values[value].to_degrees())),
                    false => format!(" {} {}", format_number(values[value]), self.assembly.unit()),
                };
            }
            self.draw_label(self.project(&frames[1].translation.vector), &text, FOREGROUND);
        }
    }

    /// Adds the scale bar, and returns the SVG document.
    pub fn finish(mut self, title: &str) -> String {
        let length = round_up_step(90.0 / self.viewport.scale);
        self.canvas.draw_scale_bar(
            length * self.viewport.scale,
            &format!("{} {}", format_number(length), self.assembly.unit()),
        );
        self.canvas.finish(title)
    }
}
