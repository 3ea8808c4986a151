//! The symbols of a kinematic diagram.

use mateline_assembly::JointKind;

use super::canvas::{Canvas, Pen};
use super::geometry::{Point2, normalize_or_x, perp};
use super::style::{FOREGROUND, LIGHT_GREY, WHITE};

/// The radius of a joint's symbol, in pixels.
pub(super) const RADIUS: f64 = 7.0;

/// Draws a joint at `point`. `axis` is its projected z axis, which has unit length if it is parallel to the drawing.
pub(super) fn draw_joint(canvas: &mut Canvas, kind: JointKind, point: Point2, axis: Point2) {
    let pen = Pen::new(FOREGROUND, 1.5).filled(WHITE);
    let along = normalize_or_x(axis);
    let is_end_on = axis.norm() < 0.3;
    match kind {
        JointKind::Rigid => canvas.draw_rectangle(point, Point2::x(), Point2::repeat(3.5), pen.filled(FOREGROUND)),
        JointKind::Slider => {
            canvas.draw_rectangle(point, along, Point2::new(if is_end_on { 9.0 } else { 17.0 }, 10.0), pen)
        }
        JointKind::Revolute | JointKind::Cylindrical | JointKind::Screw(_) if !is_end_on => {
            let ends = [-1.0, 1.0].map(|side| point + along * (side * 11.0));
            if kind != JointKind::Revolute {
                canvas.draw_polyline(&[-1.0, 1.0].map(|side| point + along * (side * 22.0)), pen);
            }
            canvas.draw_rectangle(point, along, Point2::new(11.0, 6.0), pen);
            if let JointKind::Screw(_) = kind {
                let threads = [-6.0, 0.0, 6.0]
                    .map(|at| [-1.0, 1.0].map(|side| point + along * (at + 2.0 * side) + perp(along) * (6.0 * side)));
                canvas.draw_polylines(threads, Pen::new(FOREGROUND, 1.0));
            } else {
                canvas.draw_polyline(&ends, Pen::new(FOREGROUND, 1.0));
            }
        }
        JointKind::Revolute | JointKind::Cylindrical | JointKind::Screw(_) | JointKind::PinSlot(_) => {
            canvas.draw_circle(point, RADIUS - 1.0, pen);
            canvas.draw_circle(point, 1.0, pen.filled(FOREGROUND));
        }
        JointKind::Ball => {
            canvas.draw_circle(point, RADIUS + 1.0, pen);
            canvas.draw_circle(point, 4.0, pen.filled(FOREGROUND));
        }
        JointKind::Universal => {
            canvas.draw_circle(point, RADIUS, pen);
            canvas.draw_glyph(point, "M-7 0H7M0-7V7", pen);
        }
        JointKind::Planar => canvas.draw_glyph(point, "M-11 5L-4-5H11L4 5Z", pen),
        JointKind::Free => canvas.draw_circle(point, RADIUS, pen.dashed()),
    }
}

/// Draws a pedestal on hatched ground, under a joint of a fixed instance.
pub(super) fn draw_ground(canvas: &mut Canvas, point: Point2) {
    let base = |x: f64| point + Point2::new(x, -20.0);
    canvas.draw_polyline(&[point, base(-11.0), base(11.0), point], Pen::new(FOREGROUND, 1.2).filled(LIGHT_GREY));
    draw_hatching(canvas, [base(-17.0), base(17.0)]);
}

/// Draws a line with hatching on its right.
pub(super) fn draw_hatching(canvas: &mut Canvas, [from, to]: [Point2; 2]) {
    let along = normalize_or_x(to - from);
    let stroke_count = ((to - from).norm() / 6.5).clamp(1.0, 200.0) as usize;
    let stroke = |index: usize| {
        let root = from.lerp(&to, index as f64 / stroke_count as f64);
        [root, root - (along + perp(along)) * 5.0]
    };
    canvas.draw_polylines((0..=stroke_count).map(stroke), Pen::new(FOREGROUND, 0.8));
    canvas.draw_polyline(&[from, to], Pen::new(FOREGROUND, 1.2));
}
