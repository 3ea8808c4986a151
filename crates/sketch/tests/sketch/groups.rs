//! Offsets, patterns, rigid sets, symmetry, and linked dimensions.

use std::f64::consts::{FRAC_PI_2, PI};
use std::num::NonZeroUsize;

use approx::assert_abs_diff_eq;

use super::*;

/// Adds a line, a counter-clockwise fillet and a reversed line, moved outwards by `offset`. Returns the points and
/// curves.
fn add_hook(sketch: &mut Sketch, offset: f64, [x, y]: [f64; 2]) -> ([EntityId; 5], [EntityId; 3]) {
    let positions = [[0.0, -offset], [20.0, -offset], [20.0, 5.0], [25.0 + offset, 5.0], [25.0 + offset, 30.0]];
    let points @ [a, b, center, c, d] = positions.map(|[u, v]| sketch.point(x + u, y + v));
    (points, [sketch.line(a, b), sketch.add_arc(center, b, c).unwrap(), sketch.line(d, c)])
}

#[test]
fn an_offset_follows_a_smooth_chain_to_either_side() {
    let mut sketch = Sketch::default();
    let (source_points, source) = add_hook(&mut sketch, 0.0, [0.0; 2]);
    let (points, copy) = add_hook(&mut sketch, 1.5, [0.2, 0.1]);
    sketch.constrain(Kind::Tangent, [source[0], source[1]]);
    sketch.constrain(Kind::Tangent, [source[1], source[2]]);
    for at in [0, 1, 4] {
        sketch.constrain(Kind::Fix, [source_points[at]]);
    }
    sketch.add_dimension(Kind::Radius, [source[1]], 5.0);
    let offset = sketch.add_constraint(Constraint::dimension(Kind::Offset, [source, copy].concat(), 2.0)).unwrap();
    assert_solves(&mut sketch, 2);
    assert_position(&sketch, points[1], [20.0, -2.0]);
    assert_position(&sketch, points[3], [27.0, 5.0]);
    sketch.set_side(offset, Side::Positive).unwrap();
    assert_solves(&mut sketch, 2);
    assert_position(&sketch, points[3], [23.0, 5.0]);
    sketch.set_value(offset, 6.0).unwrap();
    assert!(diagnose(&mut sketch).conflicts[0].contains(&offset));
}

#[test]
fn a_linear_pattern_copies_groups_at_one_spacing() {
    let mut sketch = Sketch::default();
    let groups = [(0.0, 0.0), (0.3, 38.0), (-0.2, 83.0)].map(|(offset, x)| add_hook(&mut sketch, offset, [x, 0.0]));
    let on = groups.iter().flat_map(|group| group.1);
    sketch.add_constraint(Constraint::new(Kind::LinearPattern { group_count: NonZeroUsize::new(3) }, on)).unwrap();
    assert_solves(&mut sketch, 9 + 2);
    let mut rigid = Sketch::default();
    let (_, curves) = add_hook(&mut rigid, 0.0, [0.0; 2]);
    rigid.constrain(Kind::Rigid, curves);
    assert_solves(&mut rigid, 3);
    let positions = groups.map(|group| sketch.position(group.0[3]).unwrap());
    assert_position(&sketch, groups[1].0[3], [0, 1].map(|axis| 0.5 * (positions[0][axis] + positions[2][axis])));
}

#[test]
fn a_circular_pattern_makes_a_square_and_spaces_holes() {
    let mut sketch = Sketch::default();
    let corners = [[10.0, 0.0], [1.0, -9.0], [-11.0, 1.0], [0.0, 12.0]].map(|[x, y]| sketch.point(x, y));
    let sides = add_polyline(&mut sketch, &corners, Topology::Closed);
    sketch.constrain(Kind::Fix, [corners[0]]);
    sketch
        .add_constraint(Constraint::new(Kind::CircularPattern { group_count: None }, [ORIGIN].into_iter().chain(sides)))
        .unwrap();
    let centers = [corners[0], sketch.point(8.0, 5.0), sketch.point(4.0, 9.0)];
    let [a, b, c] = centers.map(|center| sketch.add_circle(center, 1.0 + center.index() as f64 / 9.0).unwrap());
    let holes = sketch.add_dimension(Kind::CircularPattern { group_count: None }, [ORIGIN, a, b, c], PI / 6.0);
    sketch.add_dimension(Kind::Radius, [a], 2.0);
    assert_solves(&mut sketch, 0);
    assert_position(&sketch, corners[1], [0.0, -10.0]);
    sketch.set_value(holes, PI / 4.0).unwrap();
    assert_solves(&mut sketch, 0);
    assert_position(&sketch, centers[2], [0.0, 10.0]);
    assert_abs_diff_eq!(sketch.radius(c).unwrap(), 2.0, epsilon = 1e-9);
}

#[test]
fn a_rigid_set_rotates_with_its_spline() {
    let mut sketch = Sketch::default();
    let (points, [first, fillet, last]) = add_hook(&mut sketch, 0.0, [0.0; 2]);
    let spline =
        sketch.add_entity(Shape::Spline { points: [points[0], points[4]].into(), closed: false }, &[0.5, 1.0]).unwrap();
    sketch.constrain(Kind::Rigid, [first, fillet, last, spline]);
    sketch.constrain(Kind::Coincident, [points[0], ORIGIN]);
    assert_solves(&mut sketch, 1);
    assert!(sketch.drag(&[Drag::Move { entity: points[1], to: [0.0, 20.0] }], &Default::default()).unwrap().met);
    assert_position(&sketch, points[4], [-30.0, 25.0]);
    assert_abs_diff_eq!(sketch.numbers(spline).unwrap()[0], 0.5 + FRAC_PI_2, epsilon = 1e-7);
}

#[test]
fn any_curve_can_be_fixed_without_redundancy() {
    let mut sketch = Sketch::default();
    let [a, b, c, d, e, f, g, h, i] =
        [[0.0, 0.0], [4.0, 0.0], [0.0, 4.0], [10.0, 0.0], [15.0, 0.0], [10.0, 2.0], [5.0, 0.0], [1.0, 9.0], [5.0, 9.0]]
            .map(|[x, y]| sketch.point(x, y));
    let curves = [
        sketch.add_arc(a, b, c),
        sketch.add_entity(Shape::EllipticalArc { center: d, major: e, start: f, end: g }, &[2.0]),
        sketch.add_entity(Shape::Spline { points: [h, i].into(), closed: false }, &[]),
    ];
    for curve in curves {
        sketch.constrain(Kind::Fix, [curve.unwrap()]);
    }
    assert_solves(&mut sketch, 0);
}

#[test]
fn lines_and_circles_are_mirrored() {
    let mut sketch = Sketch::default();
    let [top, a, b, c, d] =
        [[0.0, 9.0], [2.0, 1.0], [5.0, 7.0], [-3.0, 1.0], [-4.0, 6.0]].map(|[x, y]| sketch.point(x, y));
    let [mirror, right, left] = [[ORIGIN, top], [a, b], [c, d]].map(|[start, end]| sketch.line(start, end));
    let [near, far] = [(b, 1.0), (d, 2.0)].map(|(center, radius)| sketch.add_circle(center, radius).unwrap());
    sketch.constrain(Kind::Fix, [top]);
    sketch.constrain(Kind::Symmetric, [right, left, mirror]);
    assert_solves(&mut sketch, 10 - 2);
    let circles = sketch.constrain(Kind::Symmetric, [near, far, mirror]);
    let diagnosis = diagnose(&mut sketch);
    assert_eq!((diagnosis.outcome.ok(), diagnosis.dof, diagnosis.redundant), (true, 6, vec![circles]));
}

#[test]
fn linked_and_reference_dimensions_follow_the_geometry() {
    let mut sketch = Sketch::default();
    let start = sketch.point(10.0, 0.0);
    let end = sketch.point(0.0, 10.0);
    let arc = sketch.add_arc(ORIGIN, start, end).unwrap();
    sketch.constrain(Kind::Horizontal, [ORIGIN, start]);
    let with = |kind, dimension| Constraint { dimension, ..Constraint::new(kind, [arc]) };
    let radius = sketch.add_constraint(with(Kind::Radius, Dimension::Reference)).unwrap();
    let length = sketch
        .add_constraint(with(Kind::ArcLength, Dimension::Linked { source: radius, ratio: 1.5 * PI, offset: 0.0 }))
        .unwrap();
    assert_solves(&mut sketch, 1);
    sketch.drag(&[Drag::Radius { entity: arc, to: 4.0 }], &Default::default()).unwrap();
    assert_position(&sketch, end, [0.0, -4.0]);
    assert_abs_diff_eq!(sketch.measure(radius).unwrap(), 4.0, epsilon = 1e-7);
    sketch.remove(&[radius.into()]).unwrap();
    let Dimension::Value(kept) = sketch.constraint(length).unwrap().dimension else {
        panic!("expected a driving dimension")
    };
    assert_abs_diff_eq!(kept, 6.0 * PI, epsilon = 1e-6);
}
