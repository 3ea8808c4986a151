use approx::assert_abs_diff_eq;
use mateline_geom::{Point, Pose, Unit, Vector};
use mateline_kinematics::SegmentStatus::{Jump, OutOfReach, Smooth};
use mateline_kinematics::dh::Table;
use mateline_kinematics::{Ik, IkOptions, Trajectory};

use crate::robots::*;

fn solve_line(table: &Table, start: &[f64], [x, y]: [f64; 2], step_count: usize) -> Trajectory {
    let (robot, tip, _) = compile(table);
    let mut ik = Ik::new(&robot, &[tip.into()], &IkOptions::default()).unwrap();
    ik.tip_line(start, &[Point::new(x, y, 0.0).into()], step_count, DEFAULT_CONTROL).unwrap()
}

#[test]
fn joint_interpolation_has_exact_ends_and_keeps_other_coordinates() {
    let (robot, ..) = compile(&planar(&[1.0, 1.0]));
    let samples = robot.joint_line(&[0.1, 0.4], &[(0, 0.7)], 3, DEFAULT_CONTROL).unwrap().states;
    assert_eq!((samples.len(), &samples[0].values[..], &samples[3].values[..]), (4, &[0.1, 0.4][..], &[0.7, 0.4][..]));
    assert_abs_diff_eq!(samples[1].poses[2].translation.y, 0.3f64.sin() + 0.7f64.sin(), epsilon = 1e-15);
    assert!(robot.joint_line(&[0.1, 0.4], &[(0, 0.7)], 0, DEFAULT_CONTROL).is_err());
}

#[test]
fn joint_interpolation_rejects_an_end_outside_the_limits() {
    let (robot, ..) = compile(&seven_axis());
    let error = robot.joint_line(robot.values(), &[(3, 1.0)], 5, DEFAULT_CONTROL).unwrap_err();
    assert_eq!(error.to_string(), "joint \"joint4\": the value is outside its limits");
}

#[test]
fn a_cartesian_move_is_straight_with_constant_angular_velocity() {
    let (robot, tip, chain) = compile(&six_axis(Unit::Millimetre));
    let start = [0.3, -1.2, 1.5, -0.8, 1.1, 0.4];
    let from = chain.pose(&start).unwrap();
    let sample_at =
        |fraction: f64| from * Pose::new(Vector::new(100.0, -50.0, 80.0) * fraction, Vector::z() * fraction);
    let mut ik = Ik::new(&robot, &[tip.into()], &IkOptions::default()).unwrap();
    let line = ik.tip_line(&start, &[sample_at(1.0).into()], 4, DEFAULT_CONTROL).unwrap();
    assert_eq!((line.reached, line.segment_statuses), (1.0, vec![Smooth; 5]));
    for (step, state) in line.states.iter().enumerate() {
        assert_same_pose(&state.poses[6], &sample_at(step as f64 / 4.0), 1e-5);
    }
}

#[test]
fn a_cartesian_move_reports_where_it_leaves_the_workspace() {
    // The line from (1, 1) along x crosses the circle of radius 2 at x = √3.
    let line = solve_line(&planar(&[1.0, 1.0]), &[0.0, std::f64::consts::FRAC_PI_2], [3.0, 1.0], 4);
    assert_eq!(line.segment_statuses, [Smooth, Smooth, OutOfReach, OutOfReach, OutOfReach]);
    assert_abs_diff_eq!(line.reached, (3f64.sqrt() - 1.0) / 2.0, epsilon = 1e-4);
}

#[test]
fn a_workspace_void_between_two_samples_is_a_jump() {
    // The arm cannot come within 1 of its base, and the line from (3, 0) goes through it.
    let line = solve_line(&planar(&[2.0, 1.0]), &[0.0, 0.0], [-2.0, 0.0], 1);
    assert_eq!(line.segment_statuses, [Smooth, Jump]);
    assert_abs_diff_eq!(line.reached, 0.4, epsilon = 1e-4);
}
