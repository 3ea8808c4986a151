//! Conflicts, redundant constraints and degrees of freedom.

use std::assert_matches;

use super::*;

#[test]
fn redundancy_is_attributed_to_the_later_constraint_and_explained() {
    let mut sketch = Sketch::default();
    let [a, b, c] = [[9.0, 0.0], [0.0, 5.0], [9.0, 5.0]].map(|[x, y]| sketch.point(x, y));
    let low = sketch.line(ORIGIN, a);
    let high = sketch.line(b, c);
    sketch.add_dimension(Kind::Distance, [low], 9.0);
    let earlier = vec![sketch.constrain(Kind::Parallel, [low, high]), sketch.constrain(Kind::Horizontal, [low])];
    let control = &Default::default();
    assert_eq!(
        sketch.try_constraint(Constraint::new(Kind::Horizontal, [high]), control),
        Ok(ConstraintCheck::Redundant(earlier.clone()))
    );
    assert_eq!(
        sketch.try_constraint(Constraint::new(Kind::Vertical, [high]), control),
        Ok(ConstraintCheck::Conflicting(earlier.clone()))
    );
    assert_eq!(
        sketch.try_constraint(Constraint::new(Kind::Equal, [low, high]), control),
        Ok(ConstraintCheck::Independent)
    );
    let last = sketch.constrain(Kind::Horizontal, [high]);
    assert_eq!(diagnose(&mut sketch).redundant, [last]);
    assert_eq!((sketch.repeats(earlier[1], control), sketch.repeats(last, control)), (Ok(None), Ok(Some(earlier))));
}

#[test]
fn redundant_values_that_differ_by_rounding_are_consistent() {
    for (error, ok) in [(1e-7, true), (1e-5, false)] {
        let mut sketch = Sketch::default();
        let (_, sides) = add_rectangle(&mut sketch, [20.0, 10.0]);
        sketch.add_dimension(Kind::Distance, [sides[0]], 20.0);
        sketch.add_dimension(Kind::Distance, [sides[2]], 20.0 + error);
        assert_eq!(diagnose(&mut sketch).outcome.ok(), ok);
    }
}

#[test]
fn one_wrong_length_in_a_lattice_is_one_small_conflict() {
    let mut sketch = shapes::SHAPES[2].1(400, &mut fastrand::Rng::with_seed(2)).sketch;
    let wrong = sketch.constraints().iter().nth(260).unwrap().0;
    let before = get_parameter_bits(&sketch);
    sketch.set_value(wrong, 11.5).unwrap();
    let conflicts = diagnose(&mut sketch).conflicts;
    assert!(conflicts.len() == 1 && conflicts[0].contains(&wrong) && conflicts[0].len() <= 30, "{conflicts:?}");
    assert_eq!(get_parameter_bits(&sketch), before);
    let extra = sketch.point(0.0, -9.0);
    let operand = sketch.constraints()[wrong].on[0];
    let check = sketch.try_constraint(Constraint::new(Kind::Vertical, [operand, extra]), &Default::default());
    assert_matches!(check, Ok(ConstraintCheck::Conflicting(set)) if set.contains(&wrong));
}

#[test]
fn a_conflict_includes_the_fix_of_a_point_but_blocks_only_its_component() {
    let mut sketch = Sketch::default();
    let [pin, other, end] = [[0.0, 0.0], [10.0, 0.0], [0.0, 7.0]].map(|[x, y]| sketch.point(x, y));
    let set = vec![
        sketch.constrain(Kind::Coincident, [pin, ORIGIN]),
        sketch.constrain(Kind::Fix, [other]),
        sketch.add_dimension(Kind::Distance, [pin, other], 11.0),
    ];
    sketch.add_dimension(Kind::Distance, [pin, end], 9.0);
    assert_eq!(diagnose(&mut sketch).conflicts, [set]);
    assert_position(&sketch, end, [0.0, 9.0]);
}

#[test]
fn a_flat_parallelogram_has_one_degree_of_freedom() {
    let mut sketch = Sketch::default();
    let corners = [ORIGIN, sketch.point(4.0, 0.0), sketch.point(14.0, 0.0), sketch.point(10.0, 0.0)];
    sketch.constrain(Kind::Fix, [corners[3]]);
    for (bar, length) in add_polyline(&mut sketch, &corners, Topology::Open).into_iter().zip([4.0, 10.0, 4.0]) {
        sketch.add_dimension(Kind::Distance, [bar], length);
    }
    assert_solves(&mut sketch, 1);
}

#[test]
fn a_point_reports_its_degrees_of_freedom() {
    let mut sketch = Sketch::default();
    let [on_circle, free] = [[3.0, 4.0], [1.0, 1.0]].map(|[x, y]| sketch.point(x, y));
    sketch.add_dimension(Kind::Distance, [ORIGIN, on_circle], 5.0);
    let [fixed, on_circle, free] =
        [ORIGIN, on_circle, free].map(|point| sketch.freedom(point, &Default::default()).unwrap());
    assert_eq!((fixed, free), (PointFreedom::Fixed, PointFreedom::Free));
    assert_matches!(on_circle, PointFreedom::Along([x, y]) if (x - 0.8).hypot(y + 0.6) < 1e-12);
}

#[test]
fn a_line_that_can_only_collapse_is_a_conflict_where_that_is_singular_too() {
    let mut sketch = Sketch::default();
    let [foot, top] = [[10.0, 0.0], [10.0, 4.0]].map(|[x, y]| sketch.point(x, y));
    let [base, upright, slope] = add_polyline(&mut sketch, &[ORIGIN, foot, top], Topology::Closed)[..] else {
        unreachable!()
    };
    let mut set = vec![sketch.constrain(Kind::Fix, [foot]), sketch.constrain(Kind::Vertical, [upright])];
    let mut tiny = sketch.clone();
    set.push(sketch.constrain(Kind::Equal, [base, slope]));
    let diagnosis = diagnose(&mut sketch);
    assert_eq!((diagnosis.outcome.stop, diagnosis.conflicts), (Termination::Collapsed, vec![set]));

    tiny.add_dimension(Kind::Distance, [upright], 2e-5);
    assert_solves(&mut tiny, 0);
}

#[test]
fn a_fully_extended_chain_is_rigid_and_a_pendulum_on_it_is_not() {
    for (link_count, angle, sag) in [2, 3, 4, 7, 20]
        .into_iter()
        .flat_map(|link_count| [(link_count, 0.0_f64, 0.0), (link_count, 0.6, 0.0), (link_count, 2.0, 0.5)])
    {
        let mut sketch = Sketch::default();
        let add_joint = |index: usize| {
            let along = 10.0 * index as f64;
            let across = if index < link_count { sag } else { 0.0 };
            sketch.point(along * angle.cos() - across * angle.sin(), along * angle.sin() + across * angle.cos())
        };
        let joints = Vec::from_iter([ORIGIN].into_iter().chain((1..=link_count).map(add_joint)));
        sketch.constrain(Kind::Fix, [joints[link_count]]);
        for link in add_polyline(&mut sketch, &joints, Topology::Open) {
            sketch.add_dimension(Kind::Distance, [link], 10.0);
        }
        let diagnosis = diagnose(&mut sketch);
        assert_eq!(
            (diagnosis.status, diagnosis.determined.len()),
            (Status::Full, 2 * link_count),
            "{link_count} link_count at {angle}"
        );

        let bob = sketch.point(3.0, -8.0);
        sketch.add_dimension(Kind::Distance, [joints[1], bob], 9.0);
        let diagnosis = diagnose(&mut sketch);
        assert_eq!(
            (diagnosis.dof, diagnosis.determined.len()),
            (1, 2 * link_count),
            "{link_count} link_count at {angle}"
        );
    }
}

#[test]
fn a_lattice_in_any_order_is_rigid_without_its_redundant_distances() {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut sketch = shapes::SHAPES[2].1(1_800, random).shuffled(random).sketch;
    let diagnosis = diagnose(&mut sketch);
    // One for each inner point.
    assert_eq!((diagnosis.dof, diagnosis.redundant.len()), (0, 28 * 28));
    sketch.remove(&Vec::from_iter(diagnosis.redundant.into_iter().map(Into::into))).unwrap();
    assert_solves(&mut sketch, 0);
}
