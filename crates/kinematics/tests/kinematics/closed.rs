use std::f64::consts::{FRAC_PI_2, PI};

use approx::assert_abs_diff_eq;
use mateline_assembly::*;
use mateline_base::{Cancel, Control};
use mateline_geom::{Axis, Plane, Point, Pose, Vector};
use mateline_kinematics::{Chain, Ik, IkOptions, KinematicsError, Robot, SegmentStatus, urdf};

use crate::forward::assert_is_derivative;
use crate::robots::*;

/// Returns a five-bar linkage: two cranks of 100, whose pivots are 100 apart and which point along y, and two rods of
/// 100 that are joined above them. The coordinates are those of the left crank, the right crank, their elbows and the
/// apex.
fn five_bar() -> (Robot, InstanceId, Pose) {
    let mut assembly = Assembly::default();
    let mut body = |name: &str, x: f64, y: f64, degrees: f64| {
        let pose = Pose::new(Vector::new(x, y, 0.0), Vector::z() * degrees.to_radians());
        assembly.add_instance(Instance { fixed: name == "ground", ..Instance::named(name) }, pose).unwrap()
    };
    let [ground, left, right] =
        [body("ground", 0.0, 0.0, 0.0), body("left", 0.0, 0.0, 90.0), body("right", 100.0, 0.0, 90.0)];
    let rods = [body("left rod", 0.0, 100.0, 60.0), body("right rod", 100.0, 100.0, 120.0)];
    let pins = [
        (ground, 0.0, left, 0.0),
        (ground, 100.0, right, 0.0),
        (left, 100.0, rods[0], 0.0),
        (right, 100.0, rods[1], 0.0),
        (rods[0], 100.0, rods[1], 100.0),
    ];
    for (index, (a, on_a, b, on_b)) in pins.into_iter().enumerate() {
        let [a, b] =
            [(a, on_a), (b, on_b)].map(|(instance, x)| JointEnd::new(instance, Pose::translation(x, 0.0, 0.0)));
        assembly
            .add_joint(Joint { name: Some(format!("pin{index}")), ..Joint::new(JointKind::Revolute, a, b) }, &[])
            .unwrap();
    }
    (Robot::new(&assembly, DEFAULT_CONTROL).unwrap(), rods[0], Pose::translation(100.0, 0.0, 0.0))
}

/// Returns the position of the apex for the angles of the two cranks.
fn apex(left: f64, right: f64) -> Point {
    let one = Point::new(left.cos(), left.sin(), 0.0) * 100.0;
    let other = Point::new(1.0 + right.cos(), right.sin(), 0.0) * 100.0;
    let half = 0.5 * (other - one);
    one + half + Vector::z().cross(&half).normalize() * (1e4 - half.norm_squared()).sqrt()
}

#[track_caller]
fn assert_is_closed_at(robot: &Robot, values: &[f64], expected: Point, tolerance: f64) {
    let poses = robot.compute_state(values, DEFAULT_CONTROL).unwrap().poses;
    let ends = [3, 4].map(|rod| poses[rod] * Point::new(100.0, 0.0, 0.0));
    assert_abs_diff_eq!(ends[0], ends[1], epsilon = 1e-6);
    assert_abs_diff_eq!(ends[0], expected, epsilon = tolerance);
}

#[test]
fn changed_coordinates_drive_the_loop() {
    let (robot, ..) = five_bar();
    let values = robot.values_with(&[(0, 2.0), (1, 1.4)]).unwrap();
    assert_is_closed_at(&robot, &values, apex(2.0, 1.4), 1e-6);
    assert_is_closed_at(&robot, &robot.compute_state(&values, DEFAULT_CONTROL).unwrap().values, apex(2.0, 1.4), 1e-6);
    let unreachable = robot.compute_state(&robot.values_with(&[(0, PI), (1, 0.0)]).unwrap(), DEFAULT_CONTROL);
    std::assert_matches!(unreachable, Err(KinematicsError::Unreachable));

    let line = robot.joint_line(robot.values(), &[(0, 2.0), (1, 1.4)], 4, DEFAULT_CONTROL).unwrap();
    assert_is_closed_at(&robot, &line.states[2].values, apex(1.0 + 0.25 * PI, 0.7 + 0.25 * PI), 1e-6);
}

#[test]
fn the_jacobian_of_a_loop_uses_its_first_independent_coordinates() {
    let (robot, rod, offset) = five_bar();
    let chain = Chain::new(&robot, rod, &offset).unwrap();
    let perturbed_pose = |index: usize, step: f64| {
        let [left, right] =
            [(0, 2.0), (1, 1.4)].map(|(crank, angle)| if crank == index { angle + step } else { angle });
        let direction = apex(left, right) - Point::new(left.cos(), left.sin(), 0.0) * 100.0;
        Pose::new(apex(left, right).coords, Vector::z() * direction.y.atan2(direction.x))
    };
    assert_is_derivative(&chain, &robot.values_with(&[(0, 2.0), (1, 1.4)]).unwrap(), perturbed_pose, 1e-5);
}

#[test]
fn ik_keeps_the_loop_closed() {
    let (robot, rod, offset) = five_bar();
    let tip = mateline_kinematics::Tip { offset, ..rod.into() };
    let mut ik = Ik::new(&robot, &[tip], &IkOptions::default()).unwrap();
    for (left, right) in [(2.0, 1.4), (1.7, 0.9), (2.3, 1.9), (1.3, 1.0)] {
        let mut values = robot.values().to_vec();
        assert!(ik.solve(&[apex(left, right).into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
        assert_is_closed_at(&robot, &values, apex(left, right), 1e-5);
    }

    let mut values = robot.values().to_vec();
    let outcome = ik.solve(&[Point::new(50.0, 300.0, 0.0).into()], &mut values, DEFAULT_CONTROL).unwrap();
    let max_height = (200f64.powi(2) - 50f64.powi(2)).sqrt();
    assert!(!outcome.ok);
    assert_abs_diff_eq!(outcome.position_error, 300.0 - max_height, epsilon = 1e-3);

    let line = ik.tip_line(robot.values(), &[Point::new(50.0, 150.0, 0.0).into()], 2, DEFAULT_CONTROL).unwrap();
    assert_eq!(line.segment_statuses, [SegmentStatus::Smooth; 3]);
    assert_is_closed_at(&robot, &line.states[2].values, Point::new(50.0, 150.0, 0.0), 1e-5);

    let mut locked = Ik::new(&robot, &[tip], &IkOptions { locked: vec![1], ..IkOptions::default() }).unwrap();
    let mut values = robot.values().to_vec();
    assert!(locked.solve(&[apex(2.0, FRAC_PI_2).into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
    assert_eq!(values[1], robot.values()[1]);
    assert!(locked.assembly(DEFAULT_CONTROL).unwrap().joints().iter().all(|(_, joint)| !joint.driven[Value::Angle]));
}

#[test]
fn repeated_ik_on_a_loop_allocates_nothing_and_is_independent_of_history() {
    let (robot, rod, offset) = five_bar();
    let tips = [mateline_kinematics::Tip { offset, ..rod.into() }];
    for locked in [vec![], vec![1]] {
        let mut ik = Ik::new(&robot, &tips, &IkOptions { locked, restarts: 2, ..IkOptions::default() }).unwrap();
        let mut values = robot.values().to_vec();
        let mut solve_sequence = |values: &mut [f64]| {
            values.copy_from_slice(robot.values());
            let targets = [apex(2.0, FRAC_PI_2), Point::new(50.0, 300.0, 0.0), apex(1.8, FRAC_PI_2)];
            targets.map(|target| ik.solve(&[target.into()], values, DEFAULT_CONTROL).unwrap())
        };
        let first_outcomes = solve_sequence(&mut values);
        let first = values.clone();
        assert_eq!(first_outcomes.map(|outcome| outcome.ok), [true, false, true]);
        solve_sequence(&mut values);
        assert_eq!(
            allocation_counter::measure(|| assert_eq!(solve_sequence(&mut values), first_outcomes)).count_total,
            0
        );
        assert_eq!(values, first);
    }
}

#[test]
fn a_cancelled_call_keeps_the_last_result() {
    let (robot, rod, offset) = five_bar();
    let mut ik = Ik::new(&robot, &[mateline_kinematics::Tip { offset, ..rod.into() }], &IkOptions::default()).unwrap();
    ik.solve(&[apex(2.0, 1.4).into()], &mut robot.values().to_vec(), DEFAULT_CONTROL).unwrap();
    let before = (ik.posture().unwrap(), ik.pose_errors().to_vec());
    let cancel = Cancel::default();
    let progress = |fraction: f64| {
        if fraction > 0.4 {
            cancel.cancel();
        }
    };
    let control = Control { cancel: Some(&cancel), progress: Some(&progress), threads: 1 };
    let line = ik.tip_line(robot.values(), &[apex(1.3, 1.0).into()], 4, &control);
    std::assert_matches!(line, Err(KinematicsError::Cancelled(_)));
    assert_eq!((ik.posture().unwrap(), ik.pose_errors().to_vec()), before);
}

#[test]
fn a_mated_instance_moves_with_its_link_and_can_be_an_end_effector() {
    let mut arm = planar(&[100.0]).to_assembly(DEFAULT_CONTROL).unwrap();
    let link = arm.find_instance("link1").unwrap();
    let pin = arm.add_instance(Instance::named("pin"), Pose::identity()).unwrap();
    let axis = Feature::Axis(Axis::new([0.0; 3], [0.0, 0.0, 1.0]).unwrap());
    let side = Feature::Plane(Plane::new([0.0; 3], [0.0, 1.0, 0.0], None).unwrap());
    for (kind, feature) in [(MateKind::Concentric, axis), (MateKind::Parallel, side)] {
        arm.add_mate(Mate::new(kind, MateEnd::new(link, feature), MateEnd::new(pin, feature))).unwrap();
    }
    let robot = Robot::new(&arm, DEFAULT_CONTROL).unwrap();
    let mut values = [0.0];
    assert_abs_diff_eq!(
        robot.compute_state(&[FRAC_PI_2], DEFAULT_CONTROL).unwrap().poses[2].translation.y,
        100.0,
        epsilon = 1e-6
    );
    let mut ik = Ik::new(&robot, &[pin.into()], &IkOptions::default()).unwrap();
    assert!(ik.solve(&[Point::new(0.0, -100.0, 30.0).into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
    assert_abs_diff_eq!(
        ik.posture().unwrap().poses[2].translation.vector,
        Vector::new(0.0, -100.0, 30.0),
        epsilon = 1e-5
    );
    let notes = urdf::export(&arm, "arm", DEFAULT_CONTROL).unwrap().notes;
    assert_eq!(
        notes,
        [
            "instance \"pin\" is constrained by mates, and was fixed at its current pose",
            "mate #0 was omitted",
            "mate #1 was omitted"
        ]
    );
}

#[test]
fn a_loop_is_cut_for_urdf_and_has_no_dh_table() {
    let (robot, rod, offset) = five_bar();
    let notes = urdf::export(robot.assembly(), "five bar", DEFAULT_CONTROL).unwrap().notes;
    assert_eq!(
        notes[0],
        "joint \"pin4\" closes a loop between instance \"left rod\" and instance \"right rod\", and was cut"
    );
    let error = Chain::new(&robot, rod, &offset).unwrap().to_dh(Default::default()).unwrap_err();
    assert!(error.to_string().starts_with("joint \"pin4\""));
}
