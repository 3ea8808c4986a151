//! Splines, B-splines and ellipses.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, PI};
use std::sync::Arc;

use approx::assert_abs_diff_eq;

use super::*;

fn add_fixed_points(sketch: &mut Sketch, positions: &[[f64; 2]]) -> Arc<[EntityId]> {
    let points: Arc<[_]> = positions.iter().map(|&[x, y]| sketch.point(x, y)).collect();
    for &point in points.iter() {
        sketch.constrain(Kind::Fix, [point]);
    }
    points
}

fn add_quarter_circle(sketch: &mut Sketch) -> EntityId {
    let basis = Arc::new(BSplineBasis::new(3, None, &[], &[1.0, FRAC_1_SQRT_2, 1.0]).unwrap());
    let points = add_fixed_points(sketch, &[[10.0, 0.0], [10.0, 10.0], [0.0, 10.0]]);
    sketch.add_entity(Shape::BSpline { points, basis }, &[]).unwrap()
}

#[test]
fn a_spline_interpolates_its_points_with_continuous_curvature() {
    for closed in [false, true] {
        let mut sketch = Sketch::default();
        let positions = [[0.0, 1.0], [3.0, 4.0], [9.0, 5.0], [10.0, -2.0], [4.0, -6.0]];
        let points = add_fixed_points(&mut sketch, &positions);
        let spline = sketch.add_entity(Shape::Spline { points, closed }, &[]).unwrap();
        assert_solves(&mut sketch, if closed { 0 } else { 2 });
        for (index, position) in positions.iter().enumerate() {
            let knot = index as f64 / if closed { 5.0 } else { 4.0 };
            let [before, at, after] = [-1e-9, 0.0, 1e-9].map(|step| sketch.evaluate(spline, knot + step).unwrap());
            assert_abs_diff_eq!(at.position[..], position[..], epsilon = 1e-12);
            assert_abs_diff_eq!(before.tangent[..], after.tangent[..], epsilon = 1e-6);
            assert_abs_diff_eq!(before.curvature, after.curvature, epsilon = 1e-6);
        }
    }
}

#[test]
fn tangents_and_curvatures_match_finite_differences() {
    let mut sketch = Sketch::default();
    let points =
        add_fixed_points(&mut sketch, &[[0.0, 1.0], [3.0, 4.0], [9.0, 5.0], [10.0, -2.0], [4.0, -6.0], [1.0, -3.0]]);
    let knots = [0.0, 1.0, 1.5, 2.0, 3.0, 5.0, 6.0, 6.0, 7.0, 9.0];
    let basis = Arc::new(BSplineBasis::new(6, Some(3), &knots, &[1.0, 2.0, 0.5, 1.0, 3.0, 1.0]).unwrap());
    let curves = [
        sketch.add_entity(Shape::BSpline { points: points.clone(), basis }, &[]),
        sketch.add_entity(Shape::Spline { points: points.clone(), closed: false }, &[1.0, -2.0]),
        sketch.add_entity(Shape::Ellipse { center: points[0], major: points[2] }, &[3.0]),
    ];
    for (curve, parameter) in
        curves.into_iter().flat_map(|curve| [0.03, 0.47, 0.93].map(|at| (curve.clone().unwrap(), at)))
    {
        let [a, b, c] = [-1e-5, 0.0, 1e-5].map(|step| sketch.evaluate(curve, parameter + step).unwrap());
        let [x, y] = [0, 1].map(|axis| c.position[axis] - a.position[axis]);
        assert_abs_diff_eq!(b.tangent[..], [x / x.hypot(y), y / x.hypot(y)][..], epsilon = 1e-6);
        assert_abs_diff_eq!(
            b.curvature,
            (a.tangent[0] * c.tangent[1] - a.tangent[1] * c.tangent[0]) / x.hypot(y),
            epsilon = 1e-5
        );
    }
}

#[test]
fn a_dimension_and_a_tangency_determine_the_end_angles_of_a_spline() {
    let mut sketch = Sketch::default();
    let points = add_fixed_points(&mut sketch, &[[10.0, 0.0], [5.0, 3.0], [0.0, 1.0], [-4.0, -3.0]]);
    let spline = sketch.add_entity(Shape::Spline { points: points[..3].into(), closed: false }, &[]).unwrap();
    let line = sketch.line(points[2], points[3]);
    sketch.add_dimension(Kind::StartAngle, [spline], -PI * 170.0 / 180.0);
    sketch.constrain(Kind::Tangent, [spline, line]);
    assert_solves(&mut sketch, 0);
    assert_abs_diff_eq!(sketch.numbers(spline).unwrap(), &[-PI * 170.0 / 180.0, -0.75 * PI][..], epsilon = 1e-9);
}

#[test]
fn a_point_moves_along_a_b_spline_and_stops_at_its_end() {
    let mut sketch = Sketch::default();
    let curve = add_quarter_circle(&mut sketch);
    let point_on_curve = sketch.point(9.0, 9.0);
    sketch.constrain(Kind::Coincident, [point_on_curve, curve]);
    assert_solves(&mut sketch, 1);
    for (to, nearest) in [([30.0, 40.0], [6.0, 8.0]), ([-20.0, 15.0], [0.0, 10.0]), ([8.0, 6.0], [8.0, 6.0])] {
        sketch.drag(&[Drag::Move { entity: point_on_curve, to }], &Default::default()).unwrap();
        assert_position(&sketch, point_on_curve, nearest);
    }
}

#[test]
fn a_line_and_a_circle_touch_a_b_spline() {
    let mut sketch = Sketch::default();
    let curve = add_quarter_circle(&mut sketch);
    let start = add_fixed_points(&mut sketch, &[[12.5, 0.0]])[0];
    let end = sketch.point(0.0, 18.0);
    let center = add_fixed_points(&mut sketch, &[[9.0, 12.0]])[0];
    let line = sketch.line(start, end);
    let circle = sketch.add_circle(center, 4.0).unwrap();
    sketch.constrain(Kind::Vertical, [end, ORIGIN]);
    sketch.constrain(Kind::Tangent, [curve, line]);
    sketch.constrain(Kind::Tangent, [circle, curve]);
    assert_solves(&mut sketch, 0);
    assert_position(&sketch, end, [0.0, 50.0 / 3.0]);
    assert_abs_diff_eq!(sketch.radius(circle).unwrap(), 5.0, epsilon = 1e-8);
}

#[test]
fn a_tangency_sizes_an_elliptical_arc_whose_ends_stay_on_it() {
    let mut sketch = Sketch::default();
    let points = add_fixed_points(&mut sketch, &[[4.0, 0.0], [5.0, 0.0], [0.0, 5.0]]);
    let start = sketch.point(2.5, 2.0);
    let end = sketch.point(-3.0, 1.0);
    let arc = sketch.add_entity(Shape::EllipticalArc { center: ORIGIN, major: points[0], start, end }, &[2.5]).unwrap();
    let line = sketch.line(points[1], points[2]);
    sketch.constrain(Kind::Tangent, [line, arc]);
    sketch.add_dimension(Kind::HorizontalDistance, [ORIGIN, start], 2.4);
    assert_solves(&mut sketch, 1);
    // x + y = 5 touches the ellipse where a² + b² = 25.
    assert_abs_diff_eq!(sketch.radius(arc).unwrap(), 3.0, epsilon = 1e-8);
    assert_position(&sketch, start, [2.4, 2.4]);
    assert_position(&sketch, end, sketch.evaluate(arc, 1.0).unwrap().position);
}

#[test]
fn equal_curvature_gives_a_joined_arc_its_radius() {
    let mut sketch = Sketch::default();
    let curve = add_quarter_circle(&mut sketch);
    let joint = sketch.entities()[curve].shape.points()[2];
    let center = sketch.point(0.5, 2.0);
    let end = sketch.point(-7.0, 2.0);
    let arc = sketch.add_arc(center, joint, end).unwrap();
    sketch.constrain(Kind::Tangent, [curve, arc]);
    sketch.constrain(Kind::EqualCurvature, [arc, curve]);
    sketch.add_dimension(Kind::Sweep, [arc], FRAC_PI_2);
    assert_solves(&mut sketch, 0);
    assert_position(&sketch, end, [-10.0, 0.0]);
}

#[test]
fn two_joined_splines_become_smooth_in_curvature() {
    let mut sketch = Sketch::default();
    let points = [[0.0, 0.0], [4.0, 3.0], [8.0, 3.5], [12.0, 2.0], [15.0, -3.0]].map(|[x, y]| sketch.point(x, y));
    let [a, b] = [[0, 1, 2], [4, 3, 2]].map(|order| {
        sketch.add_entity(Shape::Spline { points: order.map(|at| points[at]).into(), closed: false }, &[]).unwrap()
    });
    sketch.constrain(Kind::Tangent, [a, b]);
    sketch.constrain(Kind::EqualCurvature, [a, b]);
    assert_solves(&mut sketch, 12);
    let [a, b] = [a, b].map(|spline| sketch.evaluate(spline, 1.0).unwrap());
    assert_abs_diff_eq!(
        [a.tangent[0], a.tangent[1], a.curvature][..],
        [-b.tangent[0], -b.tangent[1], -b.curvature][..],
        epsilon = 1e-8
    );
}
