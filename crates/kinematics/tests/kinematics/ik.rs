use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use approx::assert_abs_diff_eq;
use fastrand::Rng;
use mateline_assembly::{Assembly, Instance, Joint, JointEnd, JointKind, JointValue, Relation, ScrewJoint, Value};
use mateline_base::{Cancel, Control};
use mateline_geom::{Point, Pose, Unit};
use mateline_kinematics::dh::{Row, Table};
use mateline_kinematics::{Chain, Ik, IkOptions, IkOutcome, Robot, Target, Tip};

use crate::robots::*;

fn solve_position(table: &Table, options: &IkOptions, start: &[f64], [x, y]: [f64; 2]) -> (IkOutcome, Vec<f64>) {
    let (robot, tip, _) = compile(table);
    let mut ik = Ik::new(&robot, &[tip.into()], options).unwrap();
    let mut values = start.to_vec();
    (ik.solve(&[Point::new(x, y, 0.0).into()], &mut values, DEFAULT_CONTROL).unwrap(), values)
}

fn no_restarts() -> IkOptions {
    IkOptions { restarts: 0, ..IkOptions::default() }
}

fn angle_of(assembly: &Assembly, joint: &str) -> JointValue {
    JointValue { joint: assembly.find_joint(joint).unwrap(), value: Value::Angle }
}

#[test]
fn reachable_poses_are_reached_inside_the_limits_in_any_unit() {
    let mut far = six_axis(Unit::Millimetre);
    far.base = Pose::translation(1e6, 0.0, 0.0);
    for table in [six_axis(Unit::Metre), six_axis(Unit::Inch), far, seven_axis()] {
        let (robot, tip, chain) = compile(&table);
        let mut rng = Rng::with_seed(7);
        let mut ik = Ik::new(&robot, &[tip.into()], &IkOptions::default()).unwrap();
        for _ in 0..1000 {
            let pose = chain.pose(&random_values(&robot, &mut rng)).unwrap();
            let mut values = robot.values().to_vec();
            assert!(ik.solve(&[pose.into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
            assert_same_pose(robot.compute_state(&values, DEFAULT_CONTROL).unwrap().poses.last().unwrap(), &pose, 1e-5);
            assert!(values.iter().zip(robot.limits()).all(|(value, [low, high])| (low..=high).contains(&value)));
        }
    }
}

#[test]
fn a_tip_offset_is_reached_through_every_kind_of_joint() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let robot = Robot::new(&random_joint_tree(&mut rng), DEFAULT_CONTROL).unwrap();
        for &instance in robot.instances() {
            let tip = Tip { offset: random_pose(&mut rng, 20.0), ..instance.into() };
            let chain = Chain::new(&robot, instance, &tip.offset).unwrap();
            let pose = chain.pose(&random_values(&robot, &mut rng)).unwrap();
            let mut values = robot.values().to_vec();
            let outcome = Ik::new(&robot, &[tip], &IkOptions::default()).unwrap().solve(
                &[pose.into()],
                &mut values,
                DEFAULT_CONTROL,
            );
            assert!(outcome.as_ref().unwrap().ok, "seed {seed}, {instance:?}: {outcome:?}");
            assert_same_pose(&chain.pose(&values).unwrap(), &pose, 1e-5);
            assert_eq!(robot.compute_state(&values, DEFAULT_CONTROL).unwrap().values, values);
        }
    }
}

#[test]
fn the_solution_is_on_the_branch_of_the_initial_guess() {
    for elbow in [-1.0, 1.0] {
        let (outcome, values) =
            solve_position(&planar(&[1.0, 1.0]), &IkOptions::default(), &[4.0 * PI, 0.5 * elbow], [1.0, 1.0]);
        let expected = [4.0 * PI + FRAC_PI_4 * (1.0 - elbow), FRAC_PI_2 * elbow];
        assert_abs_diff_eq!(values[..], expected[..], epsilon = 1e-4);
        assert_eq!((outcome.ok, outcome.restarts), (true, 0));
    }
}

#[test]
fn a_tracked_path_has_no_jumps() {
    let (robot, tip, chain) = compile(&six_axis(Unit::Millimetre));
    let mut ik = Ik::new(&robot, &[tip.into()], &IkOptions::default()).unwrap();
    let sample_at =
        |time: f64| [5.0 * time, -1.0 + 0.3 * time, 1.2 + (9.0 * time).sin(), 4.0 * time, 0.05 + time, -6.0 * time];
    let mut values = sample_at(0.0);
    for time in (1..=200).map(|step| f64::from(step) / 200.0) {
        assert!(ik.solve(&[chain.pose(&sample_at(time)).unwrap().into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
        assert_abs_diff_eq!(values[..], sample_at(time)[..], epsilon = 1e-3);
    }
}

#[test]
fn a_fully_extended_arm_converges_without_restarts() {
    for x in [1.999, 1.2, 0.0, -2.0] {
        let (outcome, values) = solve_position(&planar(&[1.0, 1.0]), &no_restarts(), &[0.0, 0.0], [x, 0.0]);
        assert!(outcome.ok, "{x}: {outcome:?}");
        assert_abs_diff_eq!(2.0 * (0.5 * values[1]).cos().abs(), f64::abs(x), epsilon = 1e-5);
    }
}

#[test]
fn an_unreachable_target_gives_the_minimum_error_and_is_not_ok() {
    let (outcome, values) = solve_position(&planar(&[1.0, 1.0]), &IkOptions::default(), &[0.3, 1.0], [0.0, 5.0]);
    assert!(!outcome.ok);
    assert_abs_diff_eq!(outcome.position_error, 3.0, epsilon = 1e-9);
    assert_abs_diff_eq!(values[..], [FRAC_PI_2, 0.0][..], epsilon = 1e-4);

    // Descent from the initial guess ends at the opposite limit.
    let limited = Table { rows: vec![Row { a: 1.0, limits: Some([-2.0, 2.5]), ..Row::default() }], ..Table::default() };
    assert_eq!(solve_position(&limited, &IkOptions::default(), &[-1.0], [-1.0, -0.01]).1, [2.5]);
    assert_eq!(solve_position(&limited, &no_restarts(), &[-1.0], [-1.0, -0.01]).1, [-2.0]);
}

#[test]
fn locked_and_driven_coordinates_are_constant() {
    let options = IkOptions { locked: vec![1], ..IkOptions::default() };
    let (outcome, values) = solve_position(&planar(&[1.0, 1.0, 1.0]), &options, &[0.0, 0.7, 0.0], [-1.0, 1.5]);
    assert_eq!((outcome.ok, values[1]), (true, 0.7));

    let mut arm = planar(&[1.0, 1.0]).to_assembly(DEFAULT_CONTROL).unwrap();
    let id = arm.find_joint("joint1").unwrap();
    let mut joint = arm.joints()[id].clone();
    joint.driven[Value::Angle] = true;
    arm.replace_joint(id, joint, &[]).unwrap();
    let robot = Robot::new(&arm, DEFAULT_CONTROL).unwrap();
    let mut values = [0.0; 2];
    let mut ik = Ik::new(&robot, &[robot.instances()[2].into()], &IkOptions::default()).unwrap();
    assert!(!ik.solve(&[Point::new(0.0, 2.0, 0.0).into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
    assert_eq!(values[0], 0.0);
}

#[test]
fn a_dependent_limit_restricts_the_independent_coordinate() {
    let mut table = planar(&[1.0, 0.0]);
    table.rows[1].limits = Some([-1.0, 1.0]);
    let mut arm = table.to_assembly(DEFAULT_CONTROL).unwrap();
    arm.add_relation(Relation::new(angle_of(&arm, "joint1"), angle_of(&arm, "joint2"), -4.0)).unwrap();
    let robot = Robot::new(&arm, DEFAULT_CONTROL).unwrap();
    let mut values = [0.0; 2];
    let mut ik = Ik::new(&robot, &[robot.instances()[2].into()], &IkOptions::default()).unwrap();
    assert!(!ik.solve(&[Point::new(0.0, 1.0, 0.0).into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
    assert_eq!(values, [0.25, -1.0]);
}

#[test]
fn a_screw_and_an_unlimited_slider_reach_a_distant_target() {
    for (kind, expected) in [(JointKind::Screw(ScrewJoint { pitch: 2.0 }), 5000.0 * PI), (JointKind::Slider, 5000.0)] {
        let mut assembly = Assembly::default();
        let [a, b] = ["a", "b"].map(|name| assembly.add_instance(Instance::named(name), Pose::identity()).unwrap());
        let joint = Joint::new(kind, JointEnd::new(a, Pose::identity()), JointEnd::new(b, Pose::identity()));
        assembly.add_joint(joint, &[]).unwrap();
        let mut ik =
            Ik::new(&Robot::new(&assembly, DEFAULT_CONTROL).unwrap(), &[b.into()], &IkOptions::default()).unwrap();
        let mut values = [0.0];
        assert!(ik.solve(&[Point::new(0.0, 0.0, 5000.0).into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
        assert_abs_diff_eq!(values[0], expected, epsilon = 1e-4);
    }
}

#[test]
fn conflicting_targets_give_the_weighted_least_squares_solution() {
    let slider = Table { rows: vec![Row { slides: true, ..Row::default() }], ..Table::default() };
    let (robot, tip, _) = compile(&slider);
    let tips = [tip.into(), Tip { position_weight: 3.0, ..tip.into() }];
    let mut ik = Ik::new(&robot, &tips, &IkOptions::default()).unwrap();
    let mut values = [0.0];
    let outcome = ik.solve(&[0.0, 10.0].map(|z| Point::new(0.0, 0.0, z).into()), &mut values, DEFAULT_CONTROL).unwrap();
    assert!(!outcome.ok);
    // The minimum of z² + 9 (10 − z)².
    assert_abs_diff_eq!(values[0], 9.0, epsilon = 1e-5);
    assert_abs_diff_eq!(ik.pose_errors()[1].position_error, 1.0, epsilon = 1e-5);
}

#[test]
fn the_eight_solutions_of_a_six_axis_arm_are_listed_nearest_first() {
    let (robot, tip, chain) = compile(&six_axis(Unit::Metre));
    let start = [0.3, -1.2, 1.5, -0.8, 1.1, 0.4];
    let pose = chain.pose(&start).unwrap();
    let mut ik = Ik::new(&robot, &[tip.into()], &IkOptions::default()).unwrap();
    let solutions = ik.solutions(&[pose.into()], &start, 100, DEFAULT_CONTROL).unwrap();
    assert_eq!((solutions.len(), &solutions[0][..]), (8, &start[..]));
    for values in &solutions {
        assert_same_pose(&chain.pose(values).unwrap(), &pose, 1e-5);
    }
    assert!(ik.solutions(&[Point::new(5.0, 0.0, 0.0).into()], &start, 100, DEFAULT_CONTROL).unwrap().is_empty());
}

#[test]
fn a_batch_is_bit_identical_to_single_calls_and_an_error_changes_nothing() {
    let (robot, tip, chain) = compile(&seven_axis());
    let mut rng = Rng::with_seed(4);
    let mut targets: Vec<Target> =
        (0..40).map(|_| chain.pose(&random_values(&robot, &mut rng)).unwrap().into()).collect();
    let mut ik = Ik::new(&robot, &[tip.into()], &IkOptions::default()).unwrap();
    let starts = robot.values().repeat(40);
    let mut single = robot.values().repeat(40);
    for (target, values) in targets.iter().zip(single.chunks_mut(7)).rev() {
        ik.solve(&[*target], values, DEFAULT_CONTROL).unwrap();
    }
    let mut values = starts.clone();
    ik.solve_batch(&targets, &mut values, &Control { threads: 3, ..*DEFAULT_CONTROL }).unwrap();
    assert_eq!(values, single);

    let cancel = Cancel::default();
    let mut values = starts.clone();
    cancel.cancel();
    assert!(ik.solve(&targets[..1], &mut values[..7], &Control { cancel: Some(&cancel), ..*DEFAULT_CONTROL }).is_err());
    targets[39].position.x = f64::NAN;
    assert!(ik.solve_batch(&targets, &mut values, DEFAULT_CONTROL).is_err());
    assert_eq!(values, starts);
}
