//! Dragging.

use fastrand::Rng;

use super::*;

fn drag(sketch: &mut Sketch, entity: EntityId, to: [f64; 2]) -> bool {
    let result = sketch.drag(&[Drag::Move { entity, to }], &Default::default()).unwrap();
    check::verify_solution(sketch, 1e-8).unwrap();
    result.met
}

#[test]
fn a_free_lines_end_moves_alone_and_the_line_as_a_whole() {
    let mut sketch = Sketch::default();
    let start = sketch.point(1.0, 1.0);
    let end = sketch.point(5.0, 1.0);
    let line = sketch.line(start, end);
    assert!(drag(&mut sketch, end, [-7.0, 1.0]));
    assert_eq!(sketch.position(start), Ok([1.0, 1.0]));
    assert!(drag(&mut sketch, line, [10.0, 10.0]));
    assert_position(&sketch, end, [2.0, 10.0]);
}

#[test]
fn a_dragged_corner_does_not_invert_the_rectangle() {
    let mut sketch = Sketch::default();
    let (corner, _) = add_rectangle(&mut sketch, [20.0, 10.0]);
    assert!(!drag(&mut sketch, corner, [-50.0, 30.0]));
    let [x, y] = sketch.position(corner).unwrap();
    assert!(x > 0.0 && x < 1e-3 && (y - 30.0).abs() < 1e-5, "{x}, {y}");
    assert!(drag(&mut sketch, corner, [8.0, 3.0]));
}

#[test]
fn an_elbow_keeps_its_branch_for_any_target() {
    let mut random = Rng::with_seed(5);
    let mut sketch = Sketch::default();
    let elbow = sketch.point(6.0, 8.0);
    let hand = sketch.point(12.0, 0.0);
    let [upper, lower] = add_polyline(&mut sketch, &[ORIGIN, elbow, hand], Topology::Open)[..] else { unreachable!() };
    sketch.add_dimension(Kind::Distance, [upper], 10.0);
    sketch.add_dimension(Kind::Distance, [lower], 10.0);
    let mut frame = |sketch: &mut Sketch, max_distance: f64, max_angle: f64| {
        let distance = 6.0 + (max_distance - 6.0) * random.f64();
        let angle = max_angle * random.f64();
        assert_eq!(drag(sketch, hand, [distance * angle.cos(), distance * angle.sin()]), distance < 20.0);
        let [a, b] = sketch.position(elbow).unwrap();
        let [x, y] = sketch.position(hand).unwrap();
        assert!((x - distance.min(20.0) * angle.cos()).hypot(y - distance.min(20.0) * angle.sin()) < 1e-3);
        a * y - b * x < 0.0
    };
    let mut slider = sketch.clone();
    slider.constrain(Kind::Horizontal, [ORIGIN, hand]);
    assert!((0..200).all(|_| frame(&mut slider, 40.0, 0.0)));
    assert!((0..200).all(|_| frame(&mut sketch, 19.99, 2.0)));
    // An arm that is rotated while fully extended may then bend to either side.
    for _ in 0..200 {
        frame(&mut sketch, 40.0, 2.0);
    }
}

#[test]
fn an_arcs_radius_changes_about_its_centre_if_it_can() {
    let mut sketch = Sketch::default();
    let [center, start, end] = [[15.0, 5.0], [15.0, 0.0], [20.0, 5.0]].map(|[x, y]| sketch.point(x, y));
    let arc = sketch.add_arc(center, start, end).unwrap();
    let resize =
        |sketch: &mut Sketch, to| sketch.drag(&[Drag::Radius { entity: arc, to }], &Default::default()).unwrap().met;
    assert!(resize(&mut sketch, 2.0));
    assert_position(&sketch, center, [15.0, 5.0]);
    assert!(resize(&mut sketch, 5.0));

    let top = sketch.point(20.0, 30.0);
    for (line, kind) in [(sketch.line(ORIGIN, start), Kind::Horizontal), (sketch.line(end, top), Kind::Vertical)] {
        sketch.constrain(kind, [line]);
        sketch.constrain(Kind::Tangent, [line, arc]);
    }
    sketch.constrain(Kind::Fix, [top]);
    assert!(resize(&mut sketch, 12.0));
    assert_position(&sketch, center, [8.0, 12.0]);
}

#[test]
fn a_conflict_blocks_only_its_own_component() {
    let mut sketch = Sketch::default();
    let [conflicting, free] = [[3.0, 4.0], [10.0, 0.0]].map(|[x, y]| sketch.point(x, y));
    for value in [5.0, 6.0] {
        sketch.add_dimension(Kind::Distance, [ORIGIN, conflicting], value);
    }
    sketch.add_dimension(Kind::Distance, [ORIGIN, free], 10.0);
    let drags = [conflicting, free].map(|entity| Drag::Move { entity, to: [0.0, 10.0] });
    let result = sketch.drag(&drags, &Default::default()).unwrap();
    assert_eq!((result.outcome.ok(), result.met, sketch.position(conflicting)), (false, false, Ok([3.0, 4.0])));
    assert_position(&sketch, free, [0.0, 10.0]);
}

#[test]
fn repeated_drags_and_new_values_allocate_nothing() {
    for ((name, generate), unknown_count) in shapes::SHAPES.into_iter().flat_map(|shape| [(shape, 20), (shape, 600)]) {
        let shapes::Drawing { mut sketch, locks, handle, triangles } = generate(unknown_count, &mut Rng::with_seed(1));
        sketch.remove(&locks.into_iter().map(Into::into).collect::<Vec<_>>()).unwrap();
        let dimension = sketch.constraints().iter().find(|(_, constraint)| constraint.kind.is_measurable()).unwrap().0;
        let [x, y] = sketch.position(handle).unwrap();
        let value = sketch.measure(dimension).unwrap();
        let mut frames = || {
            for frame in 1..6 {
                let to = [x + frame as f64, y + 0.5 * frame as f64];
                sketch.drag(&[Drag::Move { entity: handle, to }], &Default::default()).unwrap();
                sketch
                    .set_value(dimension, value + if triangles.is_empty() { 0.1 * frame as f64 } else { 0.0 })
                    .unwrap();
                assert!(sketch.solve(&Default::default()).unwrap().ok());
            }
        };
        frames();
        assert_eq!(allocation_counter::measure(frames).count_total, 0, "{name}, {unknown_count}");
    }
}

#[test]
fn large_crank_steps_keep_the_branch_of_a_near_parallelogram() {
    for (rocker, step_angle) in
        [40.1, 41.0, 50.0].into_iter().flat_map(|rocker| [0.1, 0.7, 2.1].map(|step_angle| (rocker, step_angle)))
    {
        let mut sketch = Sketch::default();
        let [crank, top, pivot] = [[0.0, 40.0], [100.0, rocker], [100.0, 0.0]].map(|[x, y]| sketch.point(x, y));
        sketch.constrain(Kind::Fix, [pivot]);
        for (bar, length) in add_polyline(&mut sketch, &[ORIGIN, crank, top, pivot], Topology::Open)
            .into_iter()
            .zip([40.0, 100.0, rocker])
        {
            sketch.add_dimension(Kind::Distance, [bar], length);
        }
        for frame in 1..70 {
            let (sin, cos) = (1.57 + step_angle * f64::from(frame)).sin_cos();
            assert!(drag(&mut sketch, crank, [40.0 * cos, 40.0 * sin]), "{rocker}, {step_angle}, {frame}");
            let [x, y] = sketch.position(top).unwrap();
            assert!((x - 40.0 * cos) * -y - (y - 40.0 * sin) * (100.0 - x) < 0.0, "{rocker}, {step_angle}, {frame}");
        }
    }
}
