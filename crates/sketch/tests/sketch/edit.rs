//! Edits of a solved sketch, and what they must leave unchanged.

use approx::assert_abs_diff_eq;
use mateline_base::{Cancel, Control};

use super::*;

#[test]
fn a_line_that_must_rotate_keeps_its_length() {
    for angle in [0.02_f64, 0.25, 0.8, 1.4, std::f64::consts::FRAC_PI_2] {
        for kind in [Kind::Horizontal, Kind::Parallel, Kind::Collinear, Kind::Angle] {
            let mut sketch = Sketch::default();
            let [fixed, start, end] = [[9.0, 0.0], [3.0, 2.0], [3.0 + 10.0 * angle.cos(), 2.0 + 10.0 * angle.sin()]]
                .map(|[x, y]| sketch.point(x, y));
            let base = sketch.line(ORIGIN, fixed);
            let line = sketch.line(start, end);
            sketch.constrain(Kind::Fix, [fixed]);
            match kind {
                Kind::Horizontal => sketch.constrain(kind, [line]),
                Kind::Angle => sketch.add_dimension(kind, [base, line], 3.0),
                _ => sketch.constrain(kind, [base, line]),
            };
            assert!(diagnose(&mut sketch).outcome.ok());
            let [x0, y0] = sketch.position(start).unwrap();
            let [x1, y1] = sketch.position(end).unwrap();
            assert!(
                ((x1 - x0).hypot(y1 - y0) - 10.0).abs() < 1e-6,
                "{kind:?} from {angle}: {}",
                (x1 - x0).hypot(y1 - y0)
            );
        }
    }
}

#[test]
fn a_coincidence_of_distant_points_translates_the_shape() {
    let mut sketch = Sketch::default();
    let corners = [[50.0, 50.0], [54.0, 50.0], [50.0, 53.0]].map(|[x, y]| sketch.point(x, y));
    add_polyline(&mut sketch, &corners, Topology::Closed);
    sketch.constrain(Kind::Coincident, [corners[0], ORIGIN]);
    assert_solves(&mut sketch, 4);
    assert_abs_diff_eq!(sketch.position(corners[1]).unwrap()[..], [4.0, 0.0][..], epsilon = 0.02);
}

#[test]
fn a_line_reverses_only_where_the_dimensions_demand_it() {
    let mut sketch = Sketch::default();
    let a = sketch.point(10.0, 0.0);
    let b = sketch.point(20.0, 0.0);
    for line in add_polyline(&mut sketch, &[ORIGIN, a, b], Topology::Open) {
        sketch.constrain(Kind::Horizontal, [line]);
    }
    let first = sketch.add_dimension(Kind::Distance, [ORIGIN, a], 10.0);
    sketch.add_dimension(Kind::Distance, [ORIGIN, b], 20.0);
    sketch.set_value(first, 20.0).unwrap();
    assert_eq!(diagnose(&mut sketch).outcome.stop, Termination::Collapsed);
    sketch.set_value(first, 30.0).unwrap();
    assert_solves(&mut sketch, 0);
    assert_position(&sketch, b, [20.0, 0.0]);
}

#[test]
fn an_unsuppressed_constraint_has_its_side_and_captured_position() {
    let mut sketch = Sketch::default();
    let point = sketch.point(-3.0, 4.0);
    for constraint in
        [Constraint::new(Kind::Fix, [point]), Constraint::dimension(Kind::HorizontalDistance, [ORIGIN, point], 3.0)]
    {
        let id = sketch.add_constraint(constraint).unwrap();
        sketch.set_suppressed(id, true).unwrap();
        assert!(sketch.drag(&[Drag::Move { entity: point, to: [8.0, 4.0] }], &Default::default()).unwrap().met);
        sketch.set_suppressed(id, false).unwrap();
        diagnose(&mut sketch);
        assert_position(&sketch, point, [-3.0, 4.0]);
        sketch.remove(&[id.into()]).unwrap();
    }
}

#[test]
fn bad_input_is_named_and_changes_nothing() {
    let mut sketch = Sketch::default();
    let (corner, sides) = add_rectangle(&mut sketch, [20.0, 10.0]);
    let removed = sketch.point(1.0, 1.0);
    sketch.remove(&[removed.into()]).unwrap();
    let before = format!("{sketch:?}");
    let named = |constraint| Constraint { name: Some("k".into()), ..constraint };
    let messages = [
        sketch.add_point([f64::NAN, 0.0]).map(drop),
        sketch.add_line(corner, corner).map(drop),
        sketch.add_line(corner, removed).map(drop),
        sketch.add_circle(sides[0], 1.0).map(drop),
        sketch.add_circle(corner, 0.0).map(drop),
        sketch.add_entity(Entity::named("origin", Shape::Point), &[0.0, 0.0]).map(drop),
        sketch.add_constraint(named(Constraint::new(Kind::Tangent, [sides[0], sides[1]]))).map(drop),
        sketch.add_constraint(named(Constraint::new(Kind::Distance, [sides[0]]))).map(drop),
        sketch.add_constraint(named(Constraint::dimension(Kind::Angle, [sides[0], sides[1]], 4.0))).map(drop),
        sketch
            .add_constraint(named(Constraint { side: Some(Side::Negative), ..Constraint::new(Kind::Fix, [corner]) }))
            .map(drop),
        sketch.remove(&[corner.into(), ORIGIN.into()]),
        sketch.drag(&[Drag::Radius { entity: corner, to: 1.0 }], &Default::default()).map(drop),
    ];
    insta::assert_snapshot!(messages.map(|result| result.unwrap_err().to_string()).join("\n"));
    assert_eq!(format!("{sketch:?}"), before);
}

#[test]
fn a_cancelled_solve_changes_no_bit() {
    let random = &mut fastrand::Rng::with_seed(1);
    let mut sketch = shapes::perturb_points(&shapes::SHAPES[0].1(200, random).sketch, 0.05, random);
    let before = get_parameter_bits(&sketch);
    let cancel = Cancel::default();
    let progress = |fraction: f64| {
        if fraction > 0.5 {
            cancel.cancel();
        }
    };
    let cancelled = sketch.solve(&Control { cancel: Some(&cancel), progress: Some(&progress), threads: 1 });
    assert!(matches!(cancelled, Err(SketchError::Cancelled(_))) && get_parameter_bits(&sketch) == before);
    assert_solves(&mut sketch, 0);
}

#[test]
fn a_long_profile_needs_little_stack() {
    let solve = || {
        let random = &mut fastrand::Rng::with_seed(1);
        assert_solves(&mut shapes::perturb_points(&shapes::SHAPES[1].1(100_000, random).sketch, 0.05, random), 0);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(solve).unwrap().join().unwrap();
}
