//! Results must not depend on item order, position, unit, edit history, thread count or an earlier cancellation.

use std::cell::Cell;
use std::collections::BTreeMap;

use fastrand::Rng;
use mateline_base::{Cancel, Control};

use super::*;

/// Generates lines, circles and arcs with random constraints of every kind, omitting those that conflict.
fn generate_sketch(random: &mut Rng) -> Sketch {
    let mut sketch = Sketch::default();
    let points =
        Vec::from_iter((0..random.usize(6..14)).map(|_| sketch.point(99.0 * random.f64(), 99.0 * random.f64())));
    for _ in 0..points.len() - 2 {
        let [a, b, c] = [(); 3].map(|()| *random.choice(&points).unwrap());
        _ = match random.u8(0..7) {
            0 => sketch.add_circle(a, 5.0 + 20.0 * random.f64()),
            1 => sketch.add_arc(a, b, c),
            _ => sketch.add_line(a, b),
        };
    }
    sketch.solve(&Control::default()).unwrap();
    for _ in 0..random.usize(20..40 * points.len()) {
        try_random_constraint(&mut sketch, random);
    }
    sketch
}

fn try_random_constraint(sketch: &mut Sketch, random: &mut Rng) {
    let all = Vec::from_iter(sketch.entities().iter().skip(1).map(|(id, _)| id));
    let kind = random.choice(Kind::ALL).unwrap();
    let on = Vec::from_iter((0..random.usize(1..4)).map(|_| *random.choice(&all).unwrap()));
    let dimension = if kind.is_measurable() { Dimension::Reference } else { Dimension::None };
    let mut trial = sketch.clone();
    let Ok(id) = trial.add_constraint(Constraint { dimension, ..Constraint::new(*kind, on) }) else { return };
    let has_value =
        !kind.is_measurable() || trial.measure(id).and_then(|value| trial.set_value(id, 1.1 * value)).is_ok();
    if has_value
        && !check::compute_residuals(&trial, id).is_empty()
        && diagnose(&mut trial).outcome.ok()
        && is_well_scaled(&trial)
    {
        *sketch = trial;
    }
}

/// Returns whether no line or radius is so small that rounding error decides its direction.
fn is_well_scaled(sketch: &Sketch) -> bool {
    let length = |ends: &[EntityId]| {
        let [[x0, y0], [x1, y1]] = [ends[0], ends[1]].map(|end| sketch.position(end).unwrap());
        (x1 - x0).hypot(y1 - y0)
    };
    sketch
        .entities()
        .iter()
        .filter(|(_, entity)| entity.shape != Shape::Point)
        .all(|(id, entity)| (1.0..1e3).contains(&sketch.radius(id).unwrap_or_else(|_| length(&entity.shape.points()))))
}

/// Returns a scaled and translated copy of `sketch`, shuffled if `order` is given, and the new id of each entity.
fn rebuild(
    sketch: &Sketch,
    scale: f64,
    shift: f64,
    mut order: Option<&mut Rng>,
) -> (Sketch, BTreeMap<EntityId, EntityId>) {
    let mut new = Sketch::default();
    let mut ids = BTreeMap::new();
    let mut entities = Vec::from_iter(sketch.entities().iter().skip(1));
    let mut constraints = Vec::from_iter(sketch.constraints().iter());
    if let Some(random) = &mut order {
        random.shuffle(&mut entities);
        random.shuffle(&mut constraints);
    }
    entities.sort_by_key(|(_, entity)| entity.shape != Shape::Point);
    let transform = |at: &[f64]| [0, 1].map(|axis| scale * (at[axis] + shift));
    for (id, entity) in entities {
        let new_id = match entity.shape {
            Shape::Line { start, end } => new.add_line(ids[&start], ids[&end]),
            Shape::Circle { center } => new.add_circle(ids[&center], scale * sketch.radius(id).unwrap()),
            Shape::Arc { center, start, end } => new.add_arc(ids[&center], ids[&start], ids[&end]),
            _ => new.add_point(transform(sketch.numbers(id).unwrap())),
        };
        ids.insert(id, new_id.unwrap());
    }
    for (id, old) in constraints {
        let mut constraint = Constraint { on: old.on.iter().map(|id| ids[id]).collect(), ..old.clone() };
        if let (Dimension::Value(value), false) = (&mut constraint.dimension, old.kind == Kind::Angle) {
            *value *= scale;
        }
        match sketch.captured_values(id).unwrap() {
            Some(at) => new.restore_constraint(constraint, &transform(at)).unwrap(),
            None => new.add_constraint(constraint).unwrap(),
        };
    }
    (new, ids)
}

#[test]
fn order_position_and_unit_change_no_diagnosis() {
    for seed in 0..30 {
        let random = &mut Rng::with_seed(seed);
        let mut sketch = generate_sketch(random);
        let expected = diagnose(&mut sketch);
        for (scale, shift) in [(1.0, 0.0), (1e-6, 0.0), (25.4, 3e3)] {
            let (mut other, ids) = rebuild(&sketch, scale, shift, Some(random));
            let diagnosis = diagnose(&mut other);
            let mut determined = Vec::from_iter(expected.determined.iter().map(|id| ids[id]));
            determined.sort();
            assert_eq!(
                (diagnosis.outcome.ok(), diagnosis.dof, diagnosis.determined),
                (true, expected.dof, determined),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_long_run_of_edits_ends_with_the_diagnosis_of_a_new_sketch() {
    for seed in 0..30 {
        let random = &mut Rng::with_seed(!seed);
        let mut sketch = generate_sketch(random);
        for _ in 0..40 {
            let constraint = random.choice(Vec::from_iter(sketch.constraints().iter().map(|(id, _)| id)));
            let (entity, [x, y]) = random.choice(Vec::from_iter(sketch.positions())).unwrap();
            match (random.u8(0..6), constraint) {
                (0, Some(id)) => _ = sketch.measure(id).and_then(|value| sketch.set_value(id, 0.97 * value)),
                (1, Some(id)) => sketch.set_suppressed(id, random.bool()).unwrap(),
                (2, _) => {
                    for _ in 0..20 {
                        try_random_constraint(&mut sketch, random);
                    }
                }
                _ => _ = sketch.drag(&[Drag::Move { entity, to: [x + 3.0, y - 2.0] }], &Control::default()).unwrap(),
            }
            diagnose(&mut sketch);
        }
        let counts = |diagnosis: Diagnosis| {
            (
                diagnosis.outcome.ok(),
                diagnosis.dof,
                diagnosis.determined.len(),
                diagnosis.redundant.len(),
                diagnosis.conflicts.len(),
            )
        };
        let fresh = diagnose(&mut rebuild(&sketch, 1.0, 0.0, None).0);
        assert_eq!(counts(fresh), counts(diagnose(&mut sketch)), "seed {seed}");
    }
}

fn generate_many_components() -> Sketch {
    let random = &mut Rng::with_seed(1);
    shapes::perturb_points(&shapes::SHAPES[0].1(3_000, random).loosened(random).sketch, 0.3, random)
}

#[test]
fn any_number_of_threads_gives_the_same_bits() {
    let [one, many] = [1, 5].map(|threads| {
        let mut sketch = generate_many_components();
        (sketch.diagnose(&Control { threads, ..Control::default() }).unwrap(), get_parameter_bits(&sketch))
    });
    assert!(one.0.outcome.ok() && one.1 != get_parameter_bits(&generate_many_components()) && one == many);
}

#[test]
fn a_cancel_at_any_moment_changes_no_bit() {
    let mut sketch = generate_many_components();
    let mut uncancelled = generate_many_components();
    let before = get_parameter_bits(&sketch);
    for (threads, cancel_at_call) in [(1, 0), (1, 200), (1, 374), (3, 0)] {
        let cancel = Cancel::default();
        let calls = Cell::new(0);
        let progress = |_| {
            if calls.replace(calls.get() + 1) == cancel_at_call {
                cancel.cancel();
            }
        };
        let result = sketch.diagnose(&Control { cancel: Some(&cancel), progress: Some(&progress), threads });
        assert!(
            matches!(result, Err(SketchError::Cancelled(_))) && get_parameter_bits(&sketch) == before,
            "after {cancel_at_call}"
        );
    }
    assert_eq!(
        (diagnose(&mut sketch), get_parameter_bits(&sketch)),
        (diagnose(&mut uncancelled), get_parameter_bits(&uncancelled))
    );
}
