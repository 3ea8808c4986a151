//! Fixtures and helpers.

use std::f64::consts::{FRAC_PI_2, PI};

use fastrand::Rng;
use mateline_assembly::{Assembly, Instance, InstanceId, Joint, JointEnd, JointKind, JointValue, Relation, Value};
use mateline_base::Control;
use mateline_geom::{Pose, Unit, Vector};
use mateline_kinematics::dh::{Convention, Row, Table};
use mateline_kinematics::{Chain, Robot};

pub const DEFAULT_CONTROL: &Control = &Control { cancel: None, progress: None, threads: 0 };

/// Returns an arm with three parallel axes and an offset wrist, in `unit`.
pub fn six_axis(unit: Unit) -> Table {
    let rows =
        [(0.16, 0.0, 1.0), (0.0, -0.43, 0.0), (0.0, -0.39, 0.0), (0.13, 0.0, 1.0), (0.1, 0.0, -1.0), (0.1, 0.0, 0.0)];
    let row = |(d, a, quarter_turns): (f64, f64, f64)| {
        let [d, a] = [d, a].map(|length| Unit::Metre.convert(length, unit));
        Row { d, a, alpha: quarter_turns * FRAC_PI_2, limits: Some([-2.0 * PI, 2.0 * PI]), ..Row::default() }
    };
    Table { unit, rows: rows.map(row).into(), ..Table::default() }
}

/// Returns a kinematically redundant arm with narrow limits, one of which excludes zero.
pub fn seven_axis() -> Table {
    let rows = [
        (0.0, 0.0, 0.33, [-2.9, 2.9]),
        (-1.0, 0.0, 0.0, [-1.8, 1.8]),
        (1.0, 0.0, 0.32, [-2.9, 2.9]),
        (1.0, 0.08, 0.0, [-3.0, -0.1]),
        (-1.0, -0.08, 0.38, [-2.9, 2.9]),
        (1.0, 0.0, 0.0, [0.0, 3.7]),
        (1.0, 0.09, 0.1, [-2.9, 2.9]),
    ];
    let row = |(quarter_turns, a, d, limits)| Row {
        d,
        a,
        alpha: quarter_turns * FRAC_PI_2,
        limits: Some(limits),
        ..Row::default()
    };
    Table { unit: Unit::Metre, convention: Convention::Modified, rows: rows.map(row).into(), ..Table::default() }
}

/// Returns a planar arm with these link lengths, without limits.
pub fn planar(lengths: &[f64]) -> Table {
    Table { rows: lengths.iter().map(|&a| Row { a, ..Row::default() }).collect(), ..Table::default() }
}

/// Returns the robot of `table`, its last instance, and the chain to that instance.
pub fn compile(table: &Table) -> (Robot, InstanceId, Chain) {
    let robot = Robot::new(&table.to_assembly(DEFAULT_CONTROL).unwrap(), DEFAULT_CONTROL).unwrap();
    let tip = *robot.instances().last().unwrap();
    (robot.clone(), tip, Chain::new(&robot, tip, &Pose::identity()).unwrap())
}

pub fn random_pose(rng: &mut Rng, size: f64) -> Pose {
    let mut vector = |size: f64| Vector::from_fn(|_, _| size * (2.0 * rng.f64() - 1.0));
    Pose::new(vector(size), vector(2.0))
}

/// Returns random coordinates within the limits, or within ±3 where there are none.
pub fn random_values(robot: &Robot, rng: &mut Rng) -> Vec<f64> {
    let sample_value = |(index, &[low, high]): (usize, &[f64; 2])| {
        let [low, high] = if low.is_finite() { [low, high] } else { [-3.0, 3.0] };
        (index, low + (high - low) * rng.f64())
    };
    let independent = robot
        .limits()
        .iter()
        .enumerate()
        .zip(robot.independent_indices())
        .filter(|((index, _), independent_index)| index == independent_index);
    robot.values_with(&independent.map(|(value, _)| value).map(sample_value).collect::<Vec<_>>()).unwrap()
}

/// Returns a random tree with every kind of joint, some flipped, reversed or with a constant coordinate, and one gear
/// relation.
pub fn random_joint_tree(rng: &mut Rng) -> Assembly {
    let mut assembly = Assembly::new(Unit::Millimetre);
    let ground = Instance { fixed: true, ..Instance::named("ground") };
    let mut instances = vec![assembly.add_instance(ground, random_pose(rng, 50.0)).unwrap()];
    let mut kinds = [&JointKind::ALL[..], &[JointKind::Revolute, JointKind::Rigid]].concat();
    rng.shuffle(&mut kinds);
    let mut revolute_angles = Vec::new();
    for (index, mut kind) in kinds.into_iter().enumerate() {
        match &mut kind {
            JointKind::Screw(screw) => screw.pitch = -7.0,
            JointKind::PinSlot(slot) => slot.slot_direction = 0.4,
            _ => {}
        }
        let parent = instances[index.saturating_sub(rng.usize(0..2))];
        instances.push(assembly.add_instance(Instance::named(format!("body{index}")), Pose::identity()).unwrap());
        let mut frame = || if rng.bool() { random_pose(rng, 50.0) } else { random_pose(rng, 0.0) };
        let mut ends = [JointEnd::new(parent, frame()), JointEnd::new(instances[index + 1], frame())];
        rng.shuffle(&mut ends);
        let [a, b] = ends;
        let joint = Joint { name: Some(format!("joint{index}")), flip: rng.bool(), ..Joint::new(kind, a, b) };
        let values: Vec<_> = kind.values().iter().map(|&value| (value, rng.f64())).collect();
        let joint = assembly.add_joint(joint, &values).unwrap();
        if kind == JointKind::Revolute {
            revolute_angles.push(JointValue { joint, value: Value::Angle });
        }
    }
    assembly.add_relation(Relation::new(revolute_angles[1], revolute_angles[0], -1.5)).unwrap();
    assembly
}

#[track_caller]
pub fn assert_same_pose(actual: &Pose, expected: &Pose, tolerance: f64) {
    let error = (actual.to_homogeneous() - expected.to_homogeneous()).amax();
    assert!(error <= tolerance, "{actual} differs from {expected} by {error:e}");
}
