//! The classic mechanisms, against their closed forms.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use approx::assert_abs_diff_eq;
use mateline_assembly::*;
use mateline_base::Control;
use mateline_geom::{Pose, Rotation, Vector};

use crate::helpers::*;

#[test]
fn a_four_bar_keeps_its_branch_for_any_step_size() {
    for lengths @ [crank, coupler, rocker] in
        [[40.0, 120.0, 80.0], [40.0, 100.0, 40.1], [40.0, 100.0, 40.001], [150.0, 160.0, 170.0]]
    {
        for step in [0.1, 1.0, 2.1, -2.9, 7.0] {
            let (mut assembly, rocker_pin) = four_bar(lengths, 1.0);
            for angle in (1..20).map(|count| step * f64::from(count)) {
                assert!(assembly.drive_to("ground-crank", angle).ok, "{lengths:?} at {angle}");
                assert_near(
                    assembly.to_world("rocker", rocker_pin),
                    intersect_circles(polar(crank, 1.0 + angle), coupler, [100.0, 0.0, 0.0], rocker),
                    1e-6,
                );
            }
        }
    }
}

#[test]
fn a_parallelogram_passes_its_change_point_and_can_stop_there() {
    for steps in [1, 4, 12, 360] {
        let (mut assembly, _) = four_bar([40.0, 100.0, 40.0], FRAC_PI_2);
        for angle in (1..=2 * steps).chain((0..2 * steps).rev()).map(|step| TAU * f64::from(step) / f64::from(steps)) {
            assert!(assembly.drive_to("ground-crank", angle).ok);
            assert_abs_diff_eq!(assembly.get_value("ground-rocker"), angle, epsilon = 1e-5);
            assert_eq!(assembly.count_dof(), 1, "at {angle}");
        }
    }
}

#[test]
fn a_slider_crank_is_driven_from_either_end() {
    let stroke = |angle: f64| 30.0 * angle.cos() + (1e4 - (30.0 * angle.sin()).powi(2)).sqrt() - 130.0;
    let mut assembly = slider_crank();
    for offset in [-10.0, -60.0, -30.0, 0.0, -5.0] {
        assert!(assembly.drive_to("ground-piston", offset).ok, "to {offset}");
        assert_abs_diff_eq!(stroke(assembly.get_value("ground-crank")), offset, epsilon = 1e-6);
    }
    for angle in [1.0, 4.0, -9.0] {
        assert!(assembly.drive_to("ground-crank", angle).ok);
        assert_abs_diff_eq!(assembly.get_value("ground-piston"), stroke(angle), epsilon = 1e-7);
        let crank = assembly.get_target("ground-crank");
        let rates = assembly.rates(crank, &[], &Control::default()).unwrap().unwrap();
        let bore = assembly.get_coordinate("ground-piston");
        let derivative = (stroke(angle + 1e-5) - stroke(angle - 1e-5)) / 2e-5;
        assert_abs_diff_eq!(rates.values[bore.joint.index()][bore.value], derivative, epsilon = 1e-6);
        assert_near(rates.twists[assembly.get_instance("piston").index()].linear, [derivative, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn a_sarrus_linkage_moves_straight_up() {
    let mut assembly = Assembly::default();
    for (side, out, along) in [("x", Vector::x(), Y), ("y", Vector::y(), X)] {
        let low = format!("low {side}");
        let high = format!("high {side}");
        for (a, b, reach, z) in [("ground", &*low, 20.0, 0.0), (&low, &high, 60.0, 30.0), (&high, "top", 20.0, 60.0)] {
            assembly.add_test_joint(JointKind::Revolute, a, b, frame((out * reach + Vector::z() * z).into(), along));
        }
    }
    assert_eq!(assembly.count_dof(), 1);
    for angle in [0.3, -0.6] {
        assert!(assembly.drive_to("ground-low y", angle).ok);
        assert_near(
            assembly.to_world("top", [7.0, 8.0, 60.0]),
            [7.0, 8.0, 100.0 * (0.75_f64.atan() + angle).sin()],
            1e-7,
        );
    }
}

#[test]
fn a_peaucellier_cell_draws_a_straight_line() {
    let mut assembly = Assembly::default();
    let inner = [55.0, 0.0, 0.0];
    let outer = [(4900.0 - 900.0) / 55.0, 0.0, 0.0];
    assembly.add_pin("ground", "crank", [27.5, 0.0, 0.0]);
    for (side, corner) in
        [("left", intersect_circles(O, 70.0, inner, 30.0)), ("right", intersect_circles(inner, 30.0, O, 70.0))]
    {
        let [arm, near, far] = ["arm", "near", "far"].map(|link| format!("{side} {link}"));
        for (a, b, at) in [("ground", &*arm, O), ("crank", &near, inner), (&arm, &near, corner), (&arm, &far, corner)] {
            assembly.add_pin(a, b, at);
        }
    }
    assembly.add_pin("left far", "right far", outer);
    assert_eq!(assembly.count_dof(), 1);
    for angle in [0.8, -1.3] {
        assert!(assembly.drive_to("ground-crank", angle).ok);
        assert_near(assembly.to_world("left far", outer), [outer[0], outer[0] * (angle / 2.0).tan(), 0.0], 1e-7);
    }
}

#[test]
fn a_delta_robot_keeps_its_platform_level() {
    let mut assembly = Assembly::default();
    let depth = |angle: f64| 100.0 * angle.sin() + (250_f64.powi(2) - (40.0 + 100.0 * angle.cos()).powi(2)).sqrt();
    let legs = [0.0, TAU / 3.0, 2.0 * TAU / 3.0]
        .map(|heading| (Vector::from(polar(1.0, heading)), Vector::from(polar(1.0, heading + FRAC_PI_2))));
    for (leg, (out, across)) in legs.into_iter().enumerate() {
        let arm = format!("arm{leg}");
        assembly.add_test_joint(JointKind::Revolute, "ground", &arm, frame((out * 70.0).into(), across.into()));
        for side in [-20.0, 20.0] {
            let rod = format!("rod{leg} {side}");
            assembly.add_test_joint(JointKind::Ball, &arm, &rod, frame((out * 170.0 + across * side).into(), Z));
            assembly.add_test_joint(
                JointKind::Ball,
                &rod,
                "platform",
                frame((out * 30.0 + across * side - Vector::z() * depth(0.0)).into(), Z),
            );
        }
    }
    assert_eq!(assembly.count_dof(), 3 + 6, "each rod spins");
    let arms = [0, 1, 2].map(|leg| assembly.get_target(&format!("ground-arm{leg}")));
    assert!(assembly.set(&arms.map(|arm| (arm, 0.6)), &Control::default()).unwrap().ok);
    assert_near(assembly.to_world("platform", O), [0.0, 0.0, depth(0.0) - depth(0.6)], 1e-7);
    assert!(assembly.set(&[(arms[0], 0.1), (arms[1], 0.9), (arms[2], -0.2)], &Control::default()).unwrap().ok);
    assert_near(assembly.to_world("platform", X) - assembly.to_world("platform", O), X, 1e-9);
    assembly.drag_checked("platform", O, [30.0, -20.0, -40.0]);
    assert_near(assembly.to_world("platform", Y), [30.0, -19.0, -40.0], 1e-6);
}

/// Returns a loop of revolute joints, from each joint's angle and the length and twist of the preceding link.
fn build_loop(rows: &[[f64; 3]]) -> Assembly {
    let mut assembly = Assembly::default();
    let name = |link: usize| if link.is_multiple_of(rows.len()) { "ground".into() } else { format!("link{link}") };
    for (index, &[angle, length, twist]) in rows.iter().enumerate() {
        let on_a = Pose::from_parts([length, 0.0, 0.0].into(), Rotation::from_scaled_axis(Vector::x() * twist));
        let ends = (
            JointEnd::new(assembly.get_instance(&name(index)), on_a),
            JointEnd::new(assembly.get_instance(&name(index + 1)), Pose::identity()),
        );
        let joint = Joint { name: Some(format!("j{index}")), ..Joint::new(JointKind::Revolute, ends.0, ends.1) };
        assembly.add_joint(joint, &[(Value::Angle, angle)]).unwrap();
    }
    assembly
}

pub fn bennett(twist_error: f64) -> Assembly {
    let long = 100.0 * 3_f64.sqrt();
    let second = 2.0 * (1.0 + 3_f64.sqrt()).atan();
    build_loop(&[
        [FRAC_PI_2, long, PI / 3.0],
        [second, 100.0, PI / 6.0],
        [-FRAC_PI_2, long, PI / 3.0 + twist_error],
        [-second, 100.0, PI / 6.0],
    ])
}

#[test]
fn a_bennett_linkage_makes_a_full_revolution() {
    let mut assembly = bennett(0.0);
    for angle in [2.0, PI, 5.0, TAU, 9.0] {
        assert!(assembly.drive_to("j0", angle).ok && assembly.count_dof() == 1);
        let half = assembly.get_value("j1") / 2.0;
        assert_abs_diff_eq!(
            half.sin() * (angle / 2.0).sin(),
            (1.0 + 3_f64.sqrt()) * half.cos() * (angle / 2.0).cos(),
            epsilon = 1e-8
        );
    }
}

#[test]
fn a_bricard_linkage_keeps_its_symmetry() {
    let second = |first: f64| (-first.cos() / (1.0 + first.cos())).acos();
    let mut assembly = build_loop(&[[PI / 3.0, 50.0, -FRAC_PI_2], [second(PI / 3.0), 50.0, FRAC_PI_2]].repeat(3));
    for angle in [1.5, 0.2, -1.0] {
        assert!(assembly.drive_to("j0", angle).ok && assembly.count_dof() == 1);
        assert_near(
            [assembly.get_value("j2"), assembly.get_value("j4"), assembly.get_value("j1")],
            [angle, angle, second(angle)],
            1e-8,
        );
    }
}

#[test]
fn a_tall_scissor_lift_is_dragged_towards_an_unreachable_target() {
    let mut assembly = scissor_lift(300);
    for (aside, rise) in [(0.0, 61.0), (30.0, 65.0), (-200.0, 40.0)] {
        assembly.drag_checked("b299", [0.0, 18_000.0, 0.0], [aside, 300.0 * rise, aside]);
        assert_near(assembly.to_world("b299", [0.0, 18_000.0, 0.0]), [0.0, 300.0 * rise, 0.0], 1e-2);
    }
}

#[test]
fn a_tall_scissor_lift_rises_evenly() {
    for stages in [3, 300] {
        let mut assembly = scissor_lift(stages);
        let top = format!("b{}", stages - 1);
        assert_eq!((assembly.drive_to("ground-a0", 0.7).reached, assembly.count_dof()), (None, 1), "{stages}");
        let height = 100.0 * (0.75_f64.atan() + 0.7).sin() * stages as f64;
        assert_near(assembly.to_world(&top, [0.0, 60.0 * stages as f64, 0.0]), [0.0, height, 0.0], 1e-8 * height);
    }
}
