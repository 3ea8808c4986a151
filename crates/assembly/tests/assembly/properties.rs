//! Properties of seeded random trees and loops of every joint.

use std::cell::Cell;
use std::f64::consts::PI;

use mateline_assembly::*;
use mateline_base::{Cancel, Control};
use mateline_geom::{Pose, Unit};

use crate::helpers::*;
use crate::random::*;

#[test]
fn trees_and_loops_assemble_from_any_initial_rotation_and_are_then_stable() {
    let mut unsolved = Vec::new();
    for (seed, (loops, mate_period)) in
        seeds(100).flat_map(|seed| [(0, None), (1, None), (3, None), (2, Some(2))].map(|case| (seed, case)))
    {
        let mut assembly =
            random_assembly(seed, loops, Presentation { start_error: PI, mate_period, ..Presentation::default() });
        if !assembly.diagnose_checked().ok {
            unsolved.push((seed, loops));
        }
        let solved = assembly.clone();
        assembly.set_tolerance(assembly.tolerance()).unwrap();
        assembly.diagnose_checked();
        assert!(assembly == solved, "seed {seed} with {loops} loops moved");
    }
    assert_eq!(unsolved, []);
}

#[test]
fn the_diagnosis_is_invariant_under_pose_unit_and_order() {
    let far = random_pose(&mut fastrand::Rng::with_seed(1), 1e6, PI);
    let mut differing = Vec::new();
    for seed in seeds(100) {
        let diagnose = |presentation| {
            let mut assembly = random_assembly(seed, 3, presentation);
            let dof = assembly.count_dof();
            let mut mobility = assembly.mobility(&Control::default()).unwrap();
            mobility.sort_by_key(|entry| assembly.name_of(entry.instance));
            (dof, mobility.iter().map(|entry| entry.freedoms.len()).collect::<Vec<_>>())
        };
        let reference = Presentation { mate_period: seed.is_multiple_of(2).then_some(2), ..Presentation::default() };
        let presentations = [
            Presentation { unit: Unit::Metre, ..reference },
            Presentation { world: far, ..reference },
            Presentation { reversed: true, ..reference },
        ];
        let expected = diagnose(reference);
        let actual = presentations.map(diagnose);
        differing.extend(actual.iter().any(|actual| *actual != expected).then_some((seed, expected, actual)));
    }
    assert_eq!(differing, []);
}

#[test]
fn rates_are_the_derivatives_of_a_drive() {
    const STEP: f64 = 1e-5;
    let control = Control::default();
    let mut checked = 0;
    for seed in seeds(40) {
        let mut assembly = random_assembly(seed, 1, Presentation::default());
        for (at, number) in assembly.free_values().collect::<Vec<_>>() {
            let Some(rates) = assembly.rates(at.into(), &[], &control).unwrap() else { continue };
            let [below, above] = [-STEP, STEP].map(|step| {
                let mut moved = assembly.clone();
                assert!(moved.set(&[(at.into(), number + step)], &control).unwrap().ok);
                moved
            });
            let assert_close = |actual: f64, expected: f64, size: f64| {
                assert!((actual - expected).abs() < 2e-3 * (size + expected.abs()), "seed {seed}: {actual} {expected}")
            };
            for ((from, to), twist) in below.poses().iter().zip(above.poses()).zip(&rates.twists) {
                assert_close(
                    ((to.translation.vector - from.translation.vector) / (2.0 * STEP) - twist.linear).norm(),
                    0.0,
                    100.0 + twist.linear.norm(),
                );
            }
            for ((at, from), (_, to)) in below.free_values().zip(above.free_values()) {
                assert_close(
                    (to - from) / (2.0 * STEP),
                    rates.values[at.joint.index()][at.value],
                    if at.value.is_angle() { 1.0 } else { 100.0 },
                );
            }
            checked += 1;
        }
    }
    assert!(checked > 300, "{checked}");
}

/// Makes a random edit or motion. Some have invalid arguments.
fn random_call(assembly: &mut Assembly, random: &mut fastrand::Rng, control: &Control) -> Result<(), AssemblyError> {
    let joints = assembly.joints().iter().map(|(id, _)| ItemId::from(id));
    let constraints = joints.chain(assembly.mates().iter().map(|(id, _)| id.into()));
    let constraints: Vec<_> = constraints.chain(assembly.relations().iter().map(|(id, _)| id.into())).collect();
    let values: Vec<_> = assembly.free_values().map(|(at, _)| at).collect();
    let constraint = random.choice(constraints);
    let [at, other] = [(); 2].map(|()| random.choice(&values).copied());
    let bodies = [(); 2].map(|()| assembly.get_instance(&random.usize(..8).to_string()));
    let ends = bodies.map(|body| (body, assembly.pose(body).unwrap()));
    let number = if random.usize(..8) == 0 { f64::NAN } else { 4.0 * random.f64() - 2.0 };
    match (random.usize(..14), constraint, at.zip(other)) {
        (0, Some(constraint), _) => assembly.suppress(constraint, random.bool()),
        (1, Some(constraint), _) => assembly.remove(&[constraint]),
        (2 | 3, _, Some((at, _))) => {
            let mut joint = assembly.joints()[at.joint].clone();
            joint.driven[at.value] = random.bool();
            joint.limits[at.value] = random.bool().then_some([number - 1.0, number + 1.0]);
            assembly.replace_joint(at.joint, joint, &[])
        }
        (4, _, Some((at, other))) => assembly.add_relation(Relation::new(at, other, number)).map(drop),
        (5 | 6, _, Some((at, _))) => assembly.set(&[(at.into(), number)], control).map(drop),
        (7 | 8, ..) => assembly.add_mate(create_satisfied_mate(random, ends, 1.0)).map(drop),
        (9, ..) => assembly.set_pose(bodies[0], ends[0].1 * random_pose(random, 9.0 * number, 0.3)),
        (10, ..) => assembly.add_instance(Instance::named(random.usize(..20).to_string()), ends[0].1).map(drop),
        (11, ..) => assembly.diagnose(control).map(drop),
        _ => assembly.drag(bodies[0], X.into(), random_vector(random, 75.0 * number).into(), control).map(drop),
    }
}

#[test]
fn incremental_and_full_solves_agree_after_random_edits() {
    let control = Control::default();
    let mut counts = [0; 3];
    for seed in seeds(20) {
        let mut assembly = random_assembly(seed, 2, Presentation { mate_period: Some(4), ..Presentation::default() });
        let mut random = fastrand::Rng::with_seed(seed);
        for round in 0..30 {
            let before = assembly.clone();
            if random_call(&mut assembly, &mut random, &control).is_err() {
                assert!(assembly == before, "seed {seed}, round {round}");
                counts[2] += 1;
            } else if random.bool() {
                // Setting the tolerance discards the cached solution.
                let mut fresh = assembly.clone();
                fresh.set_tolerance(fresh.tolerance()).unwrap();
                let [live, fresh] =
                    [&mut assembly, &mut fresh].map(|model| Diagnosis { gaps: Vec::new(), ..model.diagnose_checked() });
                assert_eq!(live, fresh, "seed {seed}, round {round}");
                counts[usize::from(live.ok)] += 1;
            }
        }
    }
    assert!(counts.iter().all(|&count| count > 5), "{counts:?}");
}

#[test]
fn a_cancel_at_any_time_changes_no_bit() {
    let mut cancelled = 0;
    for (seed, ticks) in seeds(60).flat_map(|seed| (0..4).map(move |ticks| (seed, ticks))) {
        let mut assembly = random_assembly(
            seed,
            2,
            Presentation { start_error: 0.3, mate_period: Some(4), ..Presentation::default() },
        );
        let mut snapshot = assembly.clone();
        let cancel = Cancel::default();
        let remaining_ticks = Cell::new(ticks);
        let progress = |_| {
            if remaining_ticks.replace(remaining_ticks.get() - 1) == 0 {
                cancel.cancel();
            }
        };
        let control = Control { cancel: Some(&cancel), progress: Some(&progress), threads: 1 };
        let call =
            |assembly: &mut _, control: &Control| random_call(assembly, &mut fastrand::Rng::with_seed(seed), control);
        if let Err(AssemblyError::Cancelled(_)) = call(&mut assembly, &control) {
            assert!(assembly == snapshot, "seed {seed}, tick {ticks}");
            // The cancelled call must not affect later calls either.
            let [again, reference] = [&mut assembly, &mut snapshot]
                .map(|model| (call(model, &Control::default()).is_ok(), model.diagnose_checked()));
            assert!(again == reference && assembly == snapshot, "seed {seed}, tick {ticks}");
            cancelled += 1;
        }
    }
    assert!(cancelled > 20, "{cancelled}");
}

#[test]
fn threads_change_no_bit() {
    let mut whole = Assembly::default();
    for seed in 0..40 {
        let mut component = random_assembly(
            seed,
            3,
            Presentation { start_error: 0.5, mate_period: Some(3), ..Presentation::default() },
        );
        for distance in [1.0, 2.0].into_iter().filter(|_| seed % 16 == 3) {
            component.add_test_mate(MateType::Distance, ("1", point(O)), ("2", point(O)), Some(distance));
        }
        let root = Instance { fixed: true, flexible: true, ..Instance::named(seed.to_string()) };
        whole.add_subassembly(&component, root, Pose::identity()).unwrap();
    }
    let [one, three] = [1, 3].map(|threads| {
        let mut assembly = whole.clone();
        (assembly.diagnose(&Control { threads, ..Control::default() }).unwrap(), assembly)
    });
    assert!(one == three && one.0.conflicts.len() >= 3 && one.1 != whole);
}
