use std::cell::Cell;

use approx::assert_relative_eq;
use fastrand::Rng;
use mateline_assembly::{Assembly, Instance};
use mateline_base::{Cancel, Control};
use mateline_geom::{Mesh, Point, Pose, Unit, Vector};
use mateline_interference::{Checker, InterferenceError, Options, PairKind};
use mateline_manifold_sys::Solid;
use mateline_mesh::{compute_volume, transform_mesh};

use crate::scenes::*;

fn random_layout(seed: u64) -> Vec<(usize, Pose)> {
    let mut rng = Rng::with_seed(seed);
    (0..14).map(|_| (rng.usize(..5), random_pose(&mut rng, seed.is_multiple_of(2)))).collect()
}

fn build_assembly(layout: &[(usize, Pose)], unit: Unit, world: Pose) -> Assembly {
    let mut assembly = Assembly::new(unit);
    let scale = Unit::Millimetre.convert(1.0, unit);
    let scaled = sample_meshes().into_iter().map(|mesh| transform_mesh(&mesh, &Pose::identity(), [scale; 3]).unwrap());
    let parts: Vec<_> = scaled.map(|mesh| assembly.add_part(part(mesh)).unwrap()).collect();
    for (shape, mut pose) in layout.iter().copied() {
        pose.translation.vector *= scale;
        assembly.add_instance(Instance { part: Some(parts[shape]), ..Instance::default() }, world * pose).unwrap();
    }
    assembly
}

fn boolean_volume(a: &Mesh, b: &Mesh) -> f64 {
    let solid =
        |mesh: &Mesh| Solid::new(mesh.positions().iter().map(|&point| point.into()), mesh.triangles(), None).unwrap();
    let intersection =
        solid(a).intersection(&solid(b), &[1., 0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 0.], None).unwrap();
    let (positions, triangles) = intersection.triangles().unwrap();
    compute_volume(&Mesh::new(positions.into_iter().map(Point::from).collect(), triangles).unwrap())
}

#[test]
fn the_pipeline_agrees_with_one_boolean_for_each_pair() {
    let shapes = sample_meshes();
    let mut overlap_count = 0;
    for seed in seeds(40) {
        let layout = random_layout(seed);
        let pairs = check(&build_assembly(&layout, Unit::Millimetre, generic_pose()), Options::default());
        let meshes: Vec<_> = layout.iter().map(|(shape, pose)| apply_pose(&shapes[*shape], pose)).collect();
        for (a, b) in (0..meshes.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let actual =
                pairs.iter().find(|pair| [pair.a.index(), pair.b.index()] == [a, b]).map(|pair| pair.volume.unwrap());
            let expected = boolean_volume(&meshes[a], &meshes[b]);
            assert_eq!(actual.is_some(), expected > 1e-11, "seed {seed}: {a} and {b} overlap by {expected}");
            assert_relative_eq!(actual.unwrap_or(0.0), expected, epsilon = 1e-8);
        }
        overlap_count += pairs.len();
    }
    assert!(overlap_count > 200);
}

#[test]
fn the_distance_agrees_with_the_closed_form_for_two_boxes() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..100 {
        let offset = Vector::from_fn(|_, _| 8.0 + 10.0 * rng.f64());
        let gap = offset.map(|offset| (offset - 10.0).max(0.0)).norm();
        let actual = check_pair(
            part(cube()),
            part(cube()),
            offset.into(),
            Options { clearance: Some(20.0), ..Options::default() },
        );
        assert_relative_eq!(actual.unwrap().distance, gap, epsilon = 1e-12);
    }
}

#[test]
fn results_are_invariant_to_world_pose_unit_order_and_thread_count() {
    for seed in seeds(10) {
        let mut layout = random_layout(seed);
        let kinds = |layout: &[_], unit, world, reversed: bool| {
            let options = Options { clearance: Some(Unit::Millimetre.convert(0.7, unit)), ..touch_options() };
            let pairs = check(&build_assembly(layout, unit, world), options).into_iter().map(|pair| match reversed {
                true => (layout.len() - 1 - pair.b.index(), layout.len() - 1 - pair.a.index(), pair.kind),
                false => (pair.a.index(), pair.b.index(), pair.kind),
            });
            let mut kinds: Vec<(_, _, PairKind)> = pairs.collect();
            kinds.sort_by_key(|&(a, b, _)| (a, b));
            kinds
        };
        let expected = kinds(&layout, Unit::Millimetre, Pose::identity(), false);
        assert_eq!(kinds(&layout, Unit::Inch, generic_pose(), false), expected, "seed {seed}");
        assert_eq!(
            kinds(&layout, Unit::Millimetre, translation(3e6, -1e6, 2e6) * generic_pose(), false),
            expected,
            "seed {seed}"
        );
        let assembly = build_assembly(&layout, Unit::Millimetre, generic_pose());
        let threaded = Checker::new(touch_options())
            .unwrap()
            .check(&assembly, &Control { threads: 4, ..Control::default() })
            .unwrap()
            .to_vec();
        assert_eq!(threaded, check(&assembly, touch_options()));
        layout.reverse();
        assert_eq!(kinds(&layout, Unit::Metre, Pose::identity(), true), expected, "seed {seed}");
    }
}

#[test]
fn an_incremental_check_agrees_with_a_new_checker_even_after_cancellation() {
    assert!(seeds(2).map(edit_and_check).sum::<usize>() > 10);
}

/// Applies random edits, and returns the number of checks that were cancelled.
fn edit_and_check(seed: u64) -> usize {
    let mut rng = Rng::with_seed(seed);
    let mut assembly = build_assembly(&random_layout(seed), Unit::Millimetre, Pose::identity());
    let mut checker = Checker::new(touch_options()).unwrap();
    let mut cancelled_count = 0;
    for _ in 0..40 {
        let (id, instance) =
            assembly.instances().iter().nth(rng.usize(..14)).map(|(id, instance)| (id, instance.clone())).unwrap();
        match rng.u8(..5) {
            0 => assembly
                .replace_part(instance.part.unwrap(), part(sample_meshes().swap_remove(rng.usize(..5))))
                .unwrap(),
            1 => assembly.replace_instance(id, Instance { suppressed: !instance.suppressed, ..instance }).unwrap(),
            2 => {
                assembly.remove(&[id.into()]).unwrap();
                assembly.add_instance(instance, random_pose(&mut rng, false)).unwrap();
            }
            _ => assembly.set_pose(id, random_pose(&mut rng, false)).unwrap(),
        }
        let before = checker.pairs().to_vec();
        let cancel = Cancel::default();
        let remaining_reports = Cell::new(rng.i32(0..12));
        let progress = |_| {
            if remaining_reports.replace(remaining_reports.get() - 1) == 0 {
                cancel.cancel();
            }
        };
        let control = Control { cancel: Some(&cancel), progress: Some(&progress), threads: 1 };
        if let Err(error) = checker.check(&assembly, &control) {
            assert!(matches!(error, InterferenceError::Cancelled(_)) && checker.pairs() == before, "seed {seed}");
            cancelled_count += 1;
        }
        assert_eq!(
            checker.check(&assembly, &Control::default()).unwrap(),
            check(&assembly, touch_options()),
            "seed {seed}"
        );
    }
    cancelled_count
}
