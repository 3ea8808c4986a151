//! Degrees of freedom, conflicts, redundant constraints and closure errors.

use std::f64::consts::FRAC_PI_2;

use mateline_assembly::MateType::*;
use mateline_assembly::*;
use mateline_base::Control;
use mateline_geom::{Point, Pose, Rotation, Vector};

use crate::helpers::*;
use crate::oracle::compute_max_error;

#[test]
fn mobility_describes_each_degree_of_freedom() {
    let mut assembly = slider_crank();
    assembly.add_test_mate(Coincident, ("ground", plane(O, Z)), ("puck", plane(O, Z)), None);
    assembly.add_test_mate(Concentric, ("ground", axis([5.0, 6.0, 0.0], Z)), ("pin", axis([5.0, 6.0, 0.0], Z)), None);
    assembly.add_test_joint(JointKind::Rigid, "ground", "post", Pose::identity());
    assembly.add_test_joint(JointKind::Ball, "post", "lamp", frame([0.0, 0.0, 9.0], Z));
    assembly.add_test_joint(JointKind::Screw(ScrewJoint { pitch: 1.5 }), "ground", "nut", frame([0.0, 2.0, 0.0], X));
    assembly.drive_to("ground-crank", FRAC_PI_2);
    let mobility = assembly.mobility(&Control::default()).unwrap();
    let line = |entry: &Mobility| {
        let descriptions: Vec<_> = entry.freedoms.iter().map(ToString::to_string).collect();
        format!("{}: {}\n", assembly.name_of(entry.instance).unwrap(), descriptions.join("; "))
    };
    let expected = "ground: \n\
        crank: turns about (0, 0, 1) through (0, 0, 0)\n\
        rod: slides along (1, 0, 0)\n\
        piston: slides along (1, 0, 0)\n\
        puck: slides along (1, 0, 0); slides along (0, 1, 0); turns about (0, 0, 1) through (0, 0, 0)\n\
        pin: slides along (0, 0, 1); turns about (0, 0, 1) through (5, 6, 0)\n\
        post: \n\
        lamp: turns about (1, 0, 0) through (0, 0, 9); turns about (0, 1, 0) through (0, 0, 9); \
        turns about (0, 0, 1) through (0, 0, 0)\n\
        nut: screws about (1, 0, 0) through (0, 2, 0) with a pitch of 1.5\n";
    assert_eq!(mobility.iter().map(line).collect::<String>(), expected);
}

#[test]
fn collinear_links_between_fixed_pins_have_no_finite_motion() {
    for links in [&["one", "two"][..], &["one", "two", "three"], &["one", "two", "three", "four"]] {
        let mut assembly = Assembly::default();
        let names = [&["ground"], links, &["ground"]].concat();
        for (ends, x) in names.windows(2).zip([0.0, 10.0, 25.0, 32.0, 50.0]) {
            assembly.add_pin(ends[0], ends[1], [x, 0.0, 0.0]);
        }
        assert_eq!(assembly.count_dof(), 0);
        assert!(assembly.mobility(&Control::default()).unwrap().iter().all(|entry| entry.freedoms.is_empty()));
    }
}

#[test]
fn a_parallelogram_at_its_change_point_has_one_dof_in_any_pose() {
    for seed in seeds(200) {
        let mut assembly = Assembly::default();
        let mut random = fastrand::Rng::with_seed(seed);
        let world = random_pose(&mut random, 1e3, 3.0);
        let crank = 180.0 * random.f64() - 90.0;
        let pins = [("ground", "a", 0.0), ("a", "b", crank), ("b", "c", crank + 100.0), ("ground", "c", 100.0)];
        for (a, b, x) in pins {
            assembly.add_test_joint(JointKind::Revolute, a, b, world * Pose::translation(x, 0.0, 0.0));
        }
        assert_eq!(assembly.count_dof(), 1, "seed {seed}");
    }
}

#[test]
fn inconsistent_plane_distances_conflict_instead_of_diverging() {
    for seed in seeds(40) {
        let mut assembly = Assembly::default();
        let mut random = fastrand::Rng::with_seed(seed);
        let world = random_pose(&mut random, 100.0, 3.0);
        let excess = [2.0, 0.01, 0.001][seed as usize % 3];
        let mut face = || {
            let origin = world * Point::from(random_vector(&mut random, 20.0).xy().push(0.0));
            plane(origin.into(), (world * Vector::z()).into())
        };
        let stack = [("ground", "a", 5.0), ("a", "b", 5.0), ("ground", "b", 10.0 + excess)].map(|(a, b, height)| {
            ItemId::from(assembly.add_test_mate(Distance, (a, face()), (b, face()), Some(height)))
        });
        assert_eq!(assembly.diagnose_checked().conflicts, [stack], "seed {seed}");
    }
}

#[test]
fn each_conflict_is_minimal_and_other_components_still_move() {
    let mut assembly = scissor_lift(3);
    let mut rise =
        |a, b, height| ItemId::from(assembly.add_test_mate(Distance, (a, plane(O, Z)), (b, plane(O, Z)), Some(height)));
    let [low, high, _, whole] =
        [rise("ground", "p", 5.0), rise("p", "q", 5.0), rise("q", "r", 1.0), rise("ground", "q", 12.0)];
    let pair = [rise("r", "s", 1.0), rise("r", "s", 2.0)];
    assembly.add_test_mate(Parallel, ("ground", plane(O, X)), ("q", plane(O, X)), None);
    let [one, two] =
        ["one", "two"].map(|name| JointValue { joint: assembly.add_pin("ground", name, O), value: Value::Angle });
    let relations = [0.0, 1.0].map(|offset| {
        assembly.add_relation(Relation { offset: Some(offset), ..Relation::new(one, two, 2.0) }).unwrap().into()
    });
    let before = assembly.clone();
    assert_eq!(assembly.diagnose_checked().conflicts, [vec![low, high, whole], pair.to_vec(), relations.to_vec()]);
    assert_eq!(assembly, before);
    assert_eq!((assembly.drive_to("ground-a0", 0.2).stop, assembly.get_value("ground-a0")), (None, 0.2));
    assert_eq!(
        (assembly.drive_to("ground-one", 0.2).stop, assembly.get_value("ground-one")),
        (Some(Stop::Conflict), 0.0)
    );
}

#[test]
fn a_conflict_is_found_deep_in_a_long_mechanism() {
    let mut assembly = scissor_lift(40);
    let distances = [30, 31].map(|stage| {
        let a = format!("a{stage}");
        let b = format!("b{stage}");
        let y = 60.0 * f64::from(stage);
        assembly
            .add_test_mate(
                Distance,
                (&a, point([0.0, y, 0.0])),
                (&b, point([80.0, y, 0.0])),
                Some(45.0 + f64::from(stage)),
            )
            .into()
    });
    let conflicts = assembly.diagnose_checked().conflicts;
    assert!(matches!(&conflicts[..], [set] if set.len() == 3 + 2 && set.ends_with(&distances)), "{conflicts:?}");
}

#[test]
fn redundant_mates_and_ungrounded_components_are_reported() {
    let mut assembly = Assembly::default();
    assembly.add_test_mate(Concentric, ("ground", axis(O, Z)), ("wheel", axis(O, Z)), None);
    assembly.add_test_mate(Coincident, ("ground", plane(O, Z)), ("wheel", point(O)), None);
    let redundant = assembly.add_test_mate(Parallel, ("ground", plane(O, Z)), ("wheel", plane(O, Z)), None);
    assembly.add_pin("b", "c", O);
    let [b, c, isolated] = ["b", "c", "isolated"].map(|name| assembly.get_instance(name));
    let diagnosis = assembly.diagnose_checked();
    assert_eq!(
        (diagnosis.dof, diagnosis.redundant, diagnosis.unanchored),
        (2, vec![redundant.into()], vec![vec![b, c], vec![isolated]])
    );
}

/// Returns a four-bar whose rocker pivot is tilted on the ground, and on the rocker too if `both`.
fn build_tilted_four_bar(tilt: f64, both: bool) -> Assembly {
    let (mut assembly, _) = four_bar([40.0, 120.0, 80.0], 1.0);
    let frame = Frame::Pose(Pose::from_parts([100.0, 0.0, 0.0].into(), Rotation::from_scaled_axis(Vector::x() * tilt)));
    assembly.edit_joint("ground-rocker", &[], |joint| {
        joint.a.frame = frame.clone();
        joint.b.frame = if both { frame } else { joint.b.frame.clone() };
    });
    assembly
}

#[test]
fn a_closure_error_within_the_tolerance_is_accepted_reported_and_stable() {
    let control = Control::default();
    for (mut assembly, drive) in [
        (build_tilted_four_bar(1e-6, false), "ground-crank"),
        (build_tilted_four_bar(1e-6, true), "ground-crank"),
        (crate::mechanisms::bennett(3e-7), "j0"),
    ] {
        let start = assembly.get_value(drive);
        let target = assembly.get_target(drive);
        assert!(assembly.solve(&control).unwrap().ok && (assembly.get_value(drive) - start).abs() < 1e-5);
        for step in 0..8 {
            assert!(assembly.set(&[(target, start + f64::from(step))], &control).unwrap().ok, "{drive} to {step}");
            let solved = assembly.clone();
            let diagnosis = assembly.diagnose(&control).unwrap();
            assert!(
                diagnosis.dof == 1 && diagnosis.gaps[0].angle < 3e-6 && compute_max_error(&assembly) < 1e-4,
                "{step}: {diagnosis:?}"
            );
            assembly.set_tolerance(assembly.tolerance()).unwrap();
            assert!(assembly.solve(&control).unwrap().ok && assembly == solved, "{drive} moved at {step}");
        }
        assert!(assembly.diagnose(&control).unwrap().gaps[0].angle > 1e-8);
    }
    let mut assembly = build_tilted_four_bar(1e-6, false);
    let crank = assembly.get_instance("crank");
    assembly.drag(crank, polar(40.0, 1.0).into(), polar(40.0, 2.5).into(), &control).unwrap();
    assert!((assembly.get_value("ground-crank") - 1.5).abs() < 1e-5);
}

#[test]
fn a_closure_error_above_the_tolerance_is_a_conflict_until_the_tolerance_is_raised() {
    let mut assembly = build_tilted_four_bar(1e-3, false);
    let control = Control::default();
    assert_eq!(assembly.diagnose_checked().conflicts.len(), 1);
    assembly.set_tolerance(Tolerance { length: 0.2, angle: 2e-3 }).unwrap();
    let crank = assembly.get_target("ground-crank");
    assert!(assembly.set(&[(crank, 5.0)], &control).unwrap().ok);
    assert_eq!(assembly.diagnose(&control).unwrap().dof, 1);
}
