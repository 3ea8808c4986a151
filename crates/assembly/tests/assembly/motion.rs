//! Drives and drags: termination, branches and allocation.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use approx::assert_abs_diff_eq;
use mateline_assembly::*;
use mateline_base::Control;
use mateline_geom::{Pose, Vector};

use crate::helpers::*;

#[test]
fn a_dead_point_stops_a_drive_and_nothing_changes() {
    let (mut assembly, _) = four_bar([60.0, 50.0, 40.0], 0.3);
    assembly.count_dof();
    let before = assembly.clone();
    let outcome = assembly.drive_to("ground-crank", 2.0);
    assert_eq!((outcome.ok, outcome.stop, &assembly), (false, Some(Stop::DeadPoint), &before));
    let straight = ((3600.0 + 10_000.0 - 8100.0) / 12_000_f64).acos();
    assert_abs_diff_eq!(outcome.reached.unwrap(), straight - 0.3, epsilon = 1e-7);
}

#[test]
fn a_limit_stops_a_drive_even_between_steps_unless_it_is_only_touched() {
    for (low, arrives) in [(-30.0, false), (-59.999, false), (-60.0, true)] {
        let mut assembly = slider_crank();
        assembly.edit_joint("ground-piston", &[], |joint| joint.limits[Value::Offset] = Some([0.0, low]));
        let outcome = assembly.drive_to("ground-crank", 2.5 * TAU);
        assert_eq!(outcome.ok, arrives, "{low}: {outcome:?}");
        if !arrives {
            assert_eq!(outcome.stop, Some(Stop::Limit(assembly.get_coordinate("ground-piston"))));
            let reach = 130.0 + low;
            assert_abs_diff_eq!(
                outcome.reached.unwrap(),
                ((reach * reach - 9100.0) / (60.0 * reach)).acos(),
                epsilon = 2e-5
            );
        }
    }
}

#[test]
fn a_redundant_dof_takes_over_at_a_limit() {
    let mut assembly = Assembly::default();
    let corners = [O, [0.0, 50.0, 0.0], [50.0, 90.0, 0.0], [100.0, 50.0, 0.0], [100.0, 0.0, 0.0]];
    for (names, at) in ["ground", "a", "b", "c", "d", "ground"].windows(2).zip(corners) {
        assembly.add_pin(names[0], names[1], at);
    }
    assembly.edit_joint("d-ground", &[], |joint| joint.limits[Value::Angle] = Some([-0.01, 0.01]));
    assert!(assembly.drive_to("ground-a", -0.8).ok);
    assert_abs_diff_eq!(assembly.get_value("d-ground").abs(), 0.01, epsilon = 1e-9);
}

#[test]
fn a_veto_ends_a_drive_and_a_drag_at_the_last_accepted_step() {
    let (assembly, _) = four_bar([40.0, 120.0, 80.0], 0.0);
    let mut arm = Assembly::default();
    arm.add_pin("ground", "crank", O);
    for mut assembly in [assembly, arm] {
        let crank = assembly.get_coordinate("ground-crank");
        let body = assembly.get_instance("crank");
        let mut dragged = assembly.clone();
        let mut last = 0.0;
        let mut veto = |now: &Assembly| {
            let angle = now.pose(body).unwrap().rotation.angle();
            assert!(angle - last <= 0.3 + 1e-9, "a step from {last} to {angle}");
            last = if angle <= 1.0 { angle } else { last };
            angle <= 1.0
        };
        let outcome = assembly.set_until(&[(crank.into(), 3.0)], &Control::default(), &mut veto).unwrap();
        assert_eq!((outcome.ok, outcome.stop), (false, Some(Stop::Vetoed)));
        assert_near([outcome.reached.unwrap(), assembly.get_value("ground-crank"), 1.0], [1.0; 3], 1e-7);
        let goal = Goal::point(body, [40.0, 0.0, 0.0].into(), polar(40.0, 2.0).into());
        let mut veto = |now: &Assembly| now.value(crank).unwrap() <= 1.0;
        assert_eq!(
            dragged.drag_to(&[goal], &[], &Control::default(), Some(&mut veto)).unwrap().stop,
            Some(Stop::Vetoed)
        );
        assert_abs_diff_eq!(dragged.get_value("ground-crank"), 1.0, epsilon = 1e-5);
    }
}

#[test]
fn a_drag_keeps_the_branch_and_passes_a_change_point() {
    for rocker in [40.0, 40.1, 80.0] {
        for step in [0.05, FRAC_PI_2 / 2.0, 1.3, -2.5] {
            let (mut assembly, rocker_pin) = four_bar([40.0, 100.0, rocker], FRAC_PI_2);
            for angle in (1..=(14.0 / f64::abs(step)) as i32).map(|count| FRAC_PI_2 + step * f64::from(count)) {
                assembly.drag_checked("crank", [0.0, 40.0, 0.0], polar(40.0, angle));
                let [x, y, _] = polar(40.0, angle);
                let expected = if rocker == 40.0 {
                    [x + 100.0, y, 0.0]
                } else {
                    intersect_circles([x, y, 0.0], 100.0, [100.0, 0.0, 0.0], rocker)
                };
                assert!(
                    (assembly.to_world("rocker", rocker_pin).coords - Vector::from(expected)).norm() < 1e-2,
                    "{rocker} by {step} at {angle}"
                );
            }
        }
    }
}

#[test]
fn a_drag_goes_to_the_nearest_point_inside_the_limits() {
    let mut assembly = Assembly::default();
    assembly.add_pin("arm", "ground", O);
    assembly.add_test_joint(JointKind::Slider, "arm", "ram", frame(O, X));
    assembly.edit_joint("arm-ram", &[], |joint| joint.limits[Value::Offset] = Some([0.0, 5.0]));
    assembly.drag_checked("ram", [10.0, 0.0, 0.0], [30.0, 40.0, 9.0]);
    assert_near(assembly.to_world("ram", [10.0, 0.0, 0.0]), [9.0, 12.0, 0.0], 1e-4);
    assembly.drag_checked("ram", [10.0, 0.0, 0.0], [0.0, 12.0, 0.0]);
    assert_near([assembly.get_value("arm-ram"), assembly.get_value("arm-ground"), 0.0], [2.0, -FRAC_PI_2, 0.0], 1e-7);
}

#[test]
fn a_ball_has_no_gimbal_lock() {
    let mut assembly = Assembly::default();
    assembly.add_test_joint(JointKind::Ball, "ground", "stick", Pose::identity());
    assert!(assembly.drive_to("ground-stick.tilt_y", FRAC_PI_2).ok);
    let stick = assembly.get_instance("stick");
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let to = random_pose(&mut random, 0.0, PI);
        assembly.drag_to(&[Goal::pose(stick, Pose::identity(), to)], &[], &Control::default(), None).unwrap();
        assert!(assembly.pose(stick).unwrap().rotation.angle_to(&to.rotation) < 1e-7 && assembly.count_dof() == 3);
    }

    // In a loop, tilt_y passes a right angle while a revolute joint on the same centre is driven.
    assembly = Assembly::default();
    assembly.add_test_joint(JointKind::Ball, "stick", "ground", Pose::identity());
    assembly.add_test_joint(JointKind::Revolute, "ground", "stick", frame(O, Y));
    for angle in [FRAC_PI_2, PI, 8.0] {
        assert!(assembly.drive_to("ground-stick", angle).ok && assembly.count_dof() == 1);
        assert_abs_diff_eq!(assembly.get_value("stick-ground.tilt_y"), -angle, epsilon = 1e-7);
    }
}

#[test]
fn an_ungrounded_component_is_dragged_without_rotating() {
    let mut assembly = Assembly::default();
    assembly.add_pin("first", "second", O);
    assembly.drag_checked("first", [3.0, 4.0, 5.0], [13.0, 4.0, 25.0]);
    assert_near(assembly.to_world("second", X), [11.0, 0.0, 20.0], 1e-7);
    assembly.drag_checked("second", X, [10.0, 5.0, 20.0]);
    assert_near(assembly.to_world("first", O), [10.0, 0.0, 20.0], 1e-7);
}

#[test]
fn a_driven_coordinate_that_differs_from_the_poses_is_reached_on_their_branch() {
    for angle in [2.0, PI, -2.5] {
        let (mut assembly, rocker_pin) = four_bar([40.0, 100.0, 41.0], 1.0);
        assembly.edit_joint("ground-crank", &[(Value::Angle, angle)], |joint| joint.driven[Value::Angle] = true);
        assert_eq!(assembly.count_dof(), 0);
        assert_near(
            assembly.to_world("rocker", rocker_pin),
            intersect_circles(polar(40.0, 1.0 + angle), 100.0, [100.0, 0.0, 0.0], 41.0),
            1e-7,
        );
    }
}

#[test]
fn gears_racks_and_belts_transmit_a_motion_through_a_loop() {
    let mut assembly = slider_crank();
    for name in ["motor", "pulley", "pinion"] {
        assembly.add_pin("ground", name, O);
    }
    let [motor, pulley, crank, piston, pinion] =
        ["motor", "pulley", "crank", "piston", "pinion"].map(|name| assembly.get_coordinate(&format!("ground-{name}")));
    for relation in [
        Relation::belt(motor, 10.0, pulley, 50.0),
        Relation::gears(pulley, 20.0, crank, 40.0),
        Relation::rack(pinion, 6.0, piston),
    ] {
        assembly.add_relation(relation).unwrap();
    }
    assert!(assembly.count_dof() == 1 && assembly.drive_to("ground-motor", 10.0 * PI).ok);
    assert_near([crank, piston, pinion].map(|at| assembly.value(at).unwrap()), [-PI, -60.0, -10.0], 1e-7);
}

#[test]
fn repeated_drags_and_drives_allocate_nothing() {
    let mut assembly = scissor_lift(8);
    assembly.add_test_joint(JointKind::Ball, "b7", "lamp", frame([0.0, 480.0, 0.0], Z));
    assembly.add_test_mate(MateType::Coincident, ("lamp", plane(O, Z)), ("shade", plane(O, Z)), None);
    let shade = assembly.get_instance("shade");
    let open = assembly.get_target("ground-a0");
    let control = Control::default();
    let mut frames = |first: u32| {
        for step in (first..first + 10).map(f64::from) {
            assert!(
                assembly.drag(shade, [0.0, 500.0, 0.0].into(), [step, 500.0 + step, 2.0].into(), &control).unwrap().ok
            );
            assert!(assembly.set(&[(open, 0.01 * step)], &control).unwrap().ok);
        }
    };
    frames(0);
    assert_eq!(allocation_counter::measure(|| frames(10)).count_total, 0);
}

#[test]
fn restoring_a_snapshot_allocates_nothing() {
    let (mut snapshot, _) = four_bar([40.0, 120.0, 80.0], 0.0);
    let crank = snapshot.get_instance("crank");
    let mut copy = Assembly::default();
    let mut expected = snapshot.clone();
    snapshot.count_dof();
    let drag = |assembly: &mut Assembly| assembly.drag(crank, X.into(), Y.into(), &Control::default()).unwrap();
    let mut restore_and_drag = || {
        copy.clone_from(&snapshot);
        drag(&mut copy);
    };
    restore_and_drag();
    assert_eq!(allocation_counter::measure(restore_and_drag).count_total, 0);
    drag(&mut expected);
    assert!(copy == expected);
}
