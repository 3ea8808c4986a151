//! Every kind of mate, from random initial poses.

use std::f64::consts::{FRAC_PI_2, PI};

use approx::assert_abs_diff_eq;
use mateline_assembly::MateType::*;
use mateline_assembly::*;
use mateline_geom::{Axis, Pose, Vector};

use crate::helpers::*;

/// Returns, for `kind` 0 to 4, a point, an axis, a plane, a sphere or a cylinder.
fn random_feature(kind: usize, random: &mut fastrand::Rng) -> Feature {
    let origin = random_vector(random, 30.0).into();
    let direction = random_vector(random, 1.0).into();
    let radius = 1.0 + 9.0 * random.f64();
    let round = [
        Feature::Sphere { center: Vector::from(origin).into(), radius },
        Feature::Cylinder { axis: Axis::new(origin, direction).unwrap(), radius },
    ];
    [point(origin), axis(origin, direction), plane(origin, direction), round[0], round[1]][kind]
}

fn create_random_pair(random: &mut fastrand::Rng) -> Assembly {
    let mut assembly = Assembly::default();
    for name in ["ground", "part"] {
        let body = assembly.get_instance(name);
        assembly.set_pose(body, random_pose(random, 200.0, PI)).unwrap();
    }
    assembly
}

#[test]
fn each_feature_pair_removes_its_dof_or_is_rejected() {
    const PAIRS: [[usize; 2]; 11] =
        [[0, 0], [0, 1], [0, 2], [1, 1], [1, 2], [2, 2], [3, 2], [4, 2], [3, 3], [3, 4], [4, 4]];
    let table = [
        (Coincident, None, [3, 2, 1, 4, 2, 3, 1, 2, 3, 2, 4]),
        (Distance, Some(0.0), [3, 2, 1, 4, 2, 3, 1, 2, 3, 2, 4]),
        (Distance, Some(7.0), [1, 1, 1, 3, 2, 3, 1, 2, 1, 1, 3]),
        (Concentric, None, [0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 4]),
        (Parallel, None, [0, 0, 0, 2, 1, 2, 0, 1, 0, 0, 2]),
        (Perpendicular, None, [0, 0, 0, 1, 2, 1, 0, 2, 0, 0, 1]),
        (Angle, Some(0.4), [0, 0, 0, 1, 1, 1, 0, 1, 0, 0, 1]),
        (Angle, Some(0.0), [0, 0, 0, 2, 1, 2, 0, 1, 0, 0, 2]),
        (Angle, Some(FRAC_PI_2), [0, 0, 0, 1, 2, 1, 0, 2, 0, 0, 1]),
        (Angle, Some(PI), [0, 0, 0, 2, 0, 2, 0, 0, 0, 0, 2]),
        (Tangent, None, [0, 0, 0, 0, 0, 0, 1, 2, 1, 1, 3]),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (kind, value, removed) in table {
        for (pair, removed) in PAIRS.into_iter().zip(removed) {
            for round in 0..12 {
                let mut assembly = create_random_pair(&mut random);
                let mut ends = [0, 1].map(|end| {
                    MateEnd::new(
                        assembly.get_instance(["ground", "part"][end ^ (round & 1)]),
                        random_feature(pair[end], &mut random),
                    )
                });
                ends.rotate_left(round / 2 % 2);
                let [a, b] = ends;
                let align = [None, Some(Align::Same), Some(Align::Opposed)][round / 4];
                let mate = Mate::new(create_mate_kind(kind, value.map(Extent::Exactly)), a, b);
                let added = assembly.add_mate(Mate { align, ..mate });
                assert_eq!(
                    added.map_or(0, |_| 6 - assembly.count_dof()),
                    removed,
                    "{kind:?} {value:?} {pair:?} {round}"
                );
            }
        }
    }
}

#[test]
fn an_unsupported_pair_is_reported_with_the_supported_features() {
    let error = Assembly::default().try_add_mate(Concentric, ("a", plane(O, Z)), ("b", point(O)), None).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the new mate: concentric is not defined between plane and point; it requires two axes"
    );
}

#[test]
fn a_mirror_may_be_on_any_of_three_instances() {
    let mut random = fastrand::Rng::with_seed(2);
    for (kind, removed) in [(0, 3), (1, 4), (2, 3)] {
        for names in [
            ["ground", "part", "ground"],
            ["part", "ground", "ground"],
            ["part", "other", "ground"],
            ["ground", "other", "part"],
        ] {
            let mut assembly = create_random_pair(&mut random);
            let [a, b, mirror] = [0, 1, 2].map(|end| {
                MateEnd::new(assembly.get_instance(names[end]), random_feature([kind, kind, 2][end], &mut random))
            });
            assembly.add_mate(Mate::new(MateKind::Symmetric(SymmetricMate { mirror: mirror.into() }), a, b)).unwrap();
            assert_eq!(assembly.count_dof() + removed, 6 * (assembly.instances().len() - 1), "{kind} {names:?}");
            assembly.drag_checked("part", X, [50.0, 60.0, 70.0]);
        }
    }
}

#[test]
fn a_width_mate_centres_a_tab_in_its_slot() {
    let mut assembly = Assembly::default();
    let [a, b] = [("ground", 10.0), ("tab", 0.0)]
        .map(|(name, x)| MateEnd::new(assembly.get_instance(name), plane([x, 0.0, 0.0], X)));
    let [second_a, second_b] = [30.0, 6.0].map(|x| Box::new(Source::Given(plane([x, 5.0, 0.0], [-1.0, 0.0, 0.0]))));
    let mate = Mate::new(MateKind::Width(WidthMate { second_a, second_b: Some(second_b) }), a, b);
    assembly.add_mate(mate).unwrap();
    assert_eq!(assembly.count_dof(), 3);
    assert_near(assembly.to_world("tab", O), [17.0, 0.0, 0.0], 1e-9);
}

#[test]
fn a_range_removes_no_dof_and_stops_a_motion() {
    let mut assembly = Assembly::default();
    assembly.add_pin("ground", "door", O);
    let range = assembly
        .try_add_mate(Angle, ("ground", plane(O, Y)), ("door", plane(O, Y)), Some(Extent::Between([1.2, 0.0])))
        .unwrap();
    assert!(assembly.count_dof() == 1 && assembly.drive_to("ground-door", 1.0).ok);
    let outcome = assembly.drive_to("ground-door", 2.0);
    assert_eq!(outcome.stop, Some(Stop::Range(range)));
    assert_abs_diff_eq!(outcome.reached.unwrap(), 1.2, epsilon = 1e-7);

    assembly
        .try_add_mate(Distance, ("ground", point(O)), ("dog", point(X)), Some(Extent::Between([5.0, 50.0])))
        .unwrap();
    assert_eq!(assembly.count_dof(), 7);
    assert_near(assembly.to_world("dog", X), [5.0, 0.0, 0.0], 1e-8);
    assembly.drag_checked("dog", X, [60.0, 80.0, 0.0]);
    assert_near(assembly.to_world("dog", X), [30.0, 40.0, 0.0], 1e-4);
}

#[test]
fn the_end_b_moves_by_the_minimum() {
    let mut assembly = Assembly::default();
    for name in ["b", "a"] {
        assembly.add_test_mate(Coincident, ("ground", plane(O, Z)), (name, plane(O, Z)), None);
    }
    assembly.add_test_mate(Distance, ("a", plane(O, X)), ("b", plane(O, X)), Some(9.0));
    assembly.add_test_mate(Coincident, ("a", point([40.0, 0.0, 3.0])), ("lid", plane(O, Z)), None);
    assembly.count_dof();
    for (name, expected) in [("a", O), ("b", [9.0, 0.0, 0.0]), ("lid", [0.0, 0.0, 3.0])] {
        let body = assembly.get_instance(name);
        assert_abs_diff_eq!(assembly.pose(body).unwrap(), Pose::from(expected), epsilon = 1e-9);
    }
}

#[test]
fn a_point_reaches_an_oblique_plane_without_tangential_drift() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..20 {
        let mut assembly = Assembly::default();
        let normal = random_vector(&mut random, 1.0).normalize();
        let start = random_vector(&mut random, 100.0);
        assembly.add_test_mate(Coincident, ("ground", plane(O, normal.into())), ("ball", point(start.into())), None);
        assembly.count_dof();
        assert_near(assembly.to_world("ball", start.into()), start - normal * normal.dot(&start), 1e-6);
    }
}

#[test]
fn a_mate_is_driven_through_its_singular_values() {
    let mut assembly = Assembly::default();
    assembly.add_pin("ground", "lid", O);
    let mate = Mate::new(
        create_mate_kind(Angle, Some(Extent::Exactly(0.0))),
        MateEnd::new(assembly.get_instance("ground"), plane(O, Y)),
        MateEnd::new(assembly.get_instance("lid"), plane(O, Y)),
    );
    assembly.add_mate(Mate { name: Some("open".into()), ..mate }).unwrap();
    for angle in [0.5, 3.0, PI, 1.0, 0.0] {
        assert!(assembly.drive_to("open", angle).ok && assembly.count_dof() == 0, "to {angle}");
        assert_abs_diff_eq!(assembly.get_value("ground-lid").cos(), angle.cos(), epsilon = 1e-9);
    }
}

#[test]
fn a_graph_of_mates_is_solved_in_any_order_from_any_start() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut assembly = Assembly::default();
        let name = |index: usize| if index == 0 { "ground".into() } else { format!("part{index}") };
        let solution: Vec<Pose> = (0..8).map(|_| random_pose(&mut random, 100.0, PI)).collect();
        let mut mates = Vec::new();
        for (index, &pose) in solution.iter().enumerate() {
            let body = assembly.get_instance(&name(index));
            assembly.set_pose(body, if index == 0 { pose } else { pose * random_pose(&mut random, 50.0, PI) }).unwrap();
            for _ in 0..if index == 0 { 0 } else { 3 } {
                let other = random.usize(..index);
                let shared = random_pose(&mut random, 100.0, PI);
                let [a, b] = [other, index].map(|end| {
                    let local = solution[end].inv_mul(&shared);
                    MateEnd::new(
                        assembly.get_instance(&name(end)),
                        plane(local.translation.vector.into(), (local * Vector::z()).into()),
                    )
                });
                let (a, b) = if random.bool() { (a, b) } else { (b, a) };
                mates.push(Mate { align: Some(Align::Same), ..Mate::new(MateKind::Coincident, a, b) });
            }
        }
        random.shuffle(&mut mates);
        for mate in mates {
            assembly.add_mate(mate).unwrap();
        }
        assert_eq!(assembly.count_dof(), 0, "seed {seed}");
        for (actual, expected) in assembly.poses().iter().zip(&solution) {
            assert_near(actual.translation.vector, expected.translation.vector, 1e-5);
        }
    }
}
