use fastrand::Rng;
use mateline_assembly::Values;
use mateline_base::{Cancel, Control};
use mateline_geom::{Point, Pose, Unit};
use mateline_kinematics::{Chain, Ik, IkOptions, KinematicsError, Robot};

use crate::robots::*;

#[test]
fn the_poses_satisfy_every_joint() {
    for seed in 0..50 {
        let mut rng = Rng::with_seed(seed);
        let assembly = random_joint_tree(&mut rng);
        let robot = Robot::new(&assembly, DEFAULT_CONTROL).unwrap();
        let values = random_values(&robot, &mut rng);
        let poses = robot.compute_state(&values, DEFAULT_CONTROL).unwrap().poses;
        assert_eq!(poses[0], assembly.poses()[0]);
        for (id, joint) in assembly.joints().iter() {
            let mut joint_values = Values::default();
            let joint_entries = robot.value_ids().iter().zip(&values).filter(|(value, _)| value.joint == id);
            for (id, &value) in joint_entries {
                joint_values[id.value] = value;
            }
            let expected = poses[joint.a.instance.index()] * assembly.motion(id).unwrap().pose(&joint_values);
            assert_same_pose(&poses[joint.b.instance.index()], &expected, 1e-11);
        }
        let (_, gears) = assembly.relations().iter().next().unwrap();
        let [a, b] = [gears.a, gears.b].map(|end| values[robot.index_of(end).unwrap()]);
        approx::assert_abs_diff_eq!(b, -1.5 * a + gears.offset.unwrap(), epsilon = 1e-14);
    }
}

/// Asserts that the Jacobian of `chain` at `values` matches central differences of `perturbed_pose`, which returns the
/// pose with one coordinate changed by a step.
pub fn assert_is_derivative(
    chain: &Chain,
    values: &[f64],
    perturbed_pose: impl Fn(usize, f64) -> Pose,
    tolerance: f64,
) {
    const STEP: f64 = 1e-5;
    let mut columns = vec![[f64::NAN; 6]; values.len()];
    assert_same_pose(&chain.jacobian(values, &mut columns).unwrap(), &chain.pose(values).unwrap(), 1e-12);
    for (index, column) in columns.iter().enumerate() {
        let [before, after] = [-STEP, STEP].map(|step| perturbed_pose(index, step));
        let linear = (after.translation.vector - before.translation.vector) / (2.0 * STEP);
        let angular = (after.rotation * before.rotation.inverse()).scaled_axis() / (2.0 * STEP);
        approx::assert_abs_diff_eq!(
            column[..],
            [linear.as_slice(), angular.as_slice()].concat()[..],
            epsilon = tolerance
        );
    }
}

#[test]
fn the_jacobian_is_the_derivative_of_the_pose() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let robot = Robot::new(&random_joint_tree(&mut rng), DEFAULT_CONTROL).unwrap();
        let values = random_values(&robot, &mut rng);
        let offset = random_pose(&mut rng, 20.0);
        let poses = robot.compute_state(&values, DEFAULT_CONTROL).unwrap().poses;
        for (&tip, pose) in robot.instances().iter().zip(poses) {
            let chain = Chain::new(&robot, tip, &offset).unwrap();
            assert_same_pose(&chain.pose(&values).unwrap(), &(pose * offset), 1e-11);
            let perturbed_pose = |index: usize, step: f64| {
                let mut values = values.clone();
                values[index] += step;
                chain.pose(&values).unwrap()
            };
            assert_is_derivative(&chain, &values, perturbed_pose, 1e-6);
        }
    }
}

#[test]
fn a_batch_is_bit_identical_to_single_calls_for_any_thread_count() {
    let (robot, _, chain) = compile(&six_axis(Unit::Metre));
    let mut rng = Rng::with_seed(1);
    let count = 1500;
    let values: Vec<f64> = (0..count).flat_map(|_| random_values(&robot, &mut rng)).collect();
    let single: Vec<Pose> =
        values.chunks(6).flat_map(|values| robot.compute_state(values, DEFAULT_CONTROL).unwrap().poses).collect();
    let mut last = [[0.0; 6]; 6];
    chain.jacobian(&values[6 * (count - 1)..], &mut last).unwrap();
    for threads in [1, 3] {
        let control = Control { threads, ..Control::default() };
        let mut poses = vec![Pose::identity(); 7 * count];
        let mut columns = vec![[0.0; 6]; 6 * count];
        robot.forward_batch(count, &values, &mut poses, &control).unwrap();
        chain.jacobian_batch(count, &values, &mut columns, &control).unwrap();
        assert!(poses == single && columns.ends_with(&last));
    }
    let cancel = Cancel::default();
    cancel.cancel();
    let result = robot.forward_batch(
        count,
        &values,
        &mut single.clone(),
        &Control { cancel: Some(&cancel), ..*DEFAULT_CONTROL },
    );
    std::assert_matches!(result, Err(KinematicsError::Cancelled(_)));
}

#[test]
fn invalid_coordinates_are_rejected_with_the_joint_name() {
    let (robot, ..) = compile(&planar(&[1.0, 1.0]));
    let error_message = |values: &[f64]| robot.forward(values, &mut [Pose::identity(); 3]).unwrap_err().to_string();
    assert_eq!(error_message(&[0.0]), "1 values were given where 2 are needed");
    assert_eq!(error_message(&[0.0, f64::NAN]), "joint \"joint2\": the angle is NaN, not a finite number");
}

#[test]
fn open_chain_calls_allocate_nothing() {
    let (robot, tip, chain) = compile(&seven_axis());
    let goal = random_values(&robot, &mut Rng::with_seed(2));
    let mut values = robot.values().to_vec();
    let mut poses = [Pose::identity(); 8];
    let mut columns = [[0.0; 6]; 7];
    let mut one = Ik::new(&robot, &[tip.into()], &IkOptions::default()).unwrap();
    let mut two = Ik::new(&robot, &[robot.instances()[4].into(), tip.into()], &IkOptions::default()).unwrap();
    let allocations = allocation_counter::measure(|| {
        robot.forward(&goal, &mut poses).unwrap();
        robot.forward_batch(1, &goal, &mut poses, DEFAULT_CONTROL).unwrap();
        let pose = chain.jacobian(&goal, &mut columns).unwrap();
        assert!(one.solve(&[pose.into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
        assert!(!one.solve(&[Point::new(9.0, 0.0, 0.0).into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
        assert!(two.solve(&[poses[4].into(), pose.into()], &mut values, DEFAULT_CONTROL).unwrap().ok);
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_chain_of_100_000_links_does_not_overflow_the_stack() {
    const LINK_COUNT: usize = 100_000;
    let run = || {
        let (robot, tip, _) = compile(&planar(&vec![1.0; LINK_COUNT]));
        let urdf = mateline_kinematics::urdf::export(robot.assembly(), "snake", DEFAULT_CONTROL).unwrap().bytes;
        let read =
            mateline_kinematics::urdf::import(&urdf, "snake.urdf".as_ref(), &[], DEFAULT_CONTROL).unwrap().assembly;
        let chain = Chain::new(&Robot::new(&read, DEFAULT_CONTROL).unwrap(), tip, &Pose::identity()).unwrap();
        approx::assert_abs_diff_eq!(chain.pose(robot.values()).unwrap().translation.x, 100.0, epsilon = 1e-6);
        // Equal angles close the chain into a regular polygon.
        let ring =
            robot.compute_state(&vec![std::f64::consts::TAU / LINK_COUNT as f64; LINK_COUNT], DEFAULT_CONTROL).unwrap();
        assert_same_pose(&ring.poses[LINK_COUNT], &Pose::identity(), 1e-5);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}
