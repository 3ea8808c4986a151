use std::f64::consts::{FRAC_PI_4, PI, TAU};

use approx::assert_relative_eq;
use fastrand::Rng;
use mateline_assembly::{Assembly, JointKind, Part};
use mateline_base::{Cancel, Control};
use mateline_geom::{Mesh, Pose, Vector};
use mateline_interference::{Checker, InterferenceError, Options};

use crate::scenes::*;

#[test]
fn thin_walls_between_two_frames_are_detected_in_both_directions() {
    let (assembly, target) = thin_plates();
    let mut expected = [46.998, 47.001, 47.998, 48.001];
    for range in [[0.0, 100.0], [100.0, 0.0]] {
        assert_relative_eq!(
            find_contacts(&assembly, target, range, 1, Options::default()).as_flattened(),
            expected.as_slice(),
            epsilon = 2e-5
        );
        expected.reverse();
    }
}

#[test]
fn a_blade_hits_a_post_once_per_revolution() {
    let post = block([60.0, 60.0, -1.0], [1.0, 1.0, 4.0]);
    let blade = block([0.0, -0.1, 0.0], [100.0, 0.2, 2.0]);
    let (assembly, target) = mechanism(part(post), part(blade), JointKind::Revolute);
    let half_angle = 61_f64.atan2(60.0) - FRAC_PI_4 + (0.1 / 61_f64.hypot(60.0)).asin();
    let expected: Vec<_> = (0..5)
        .flat_map(|turn| [-half_angle, half_angle].map(|offset| f64::from(turn) * TAU + FRAC_PI_4 + offset))
        .collect();
    let actual = find_contacts(&assembly, target, [0.0, 5.0 * TAU], 1, Options::default());
    assert_relative_eq!(actual.as_flattened(), expected.as_slice(), epsilon = 5e-6);
}

#[test]
fn a_contact_lasts_while_one_part_is_inside_the_other() {
    let (assembly, target) =
        mechanism(part(block([-5.0, -5.0, 10.0], [10.0; 3])), part(block([0.0; 3], [1.0; 3])), JointKind::Slider);
    assert_relative_eq!(
        find_contacts(&assembly, target, [0.0, 30.0], 7, Options::default()).as_flattened(),
        [9.0, 20.0].as_slice(),
        epsilon = 1e-5
    );
    assert_eq!(find_contacts(&assembly, target, [12.0, 14.0], 2, Options::default()), [[12.0, 14.0]]);
    assert_eq!(find_contacts(&assembly, target, [12.0, 12.0], 2, Options::default()), [[12.0, 12.0]]);
    let clearance = Options { clearance: Some(2.0), ..Options::default() };
    assert_relative_eq!(
        find_contacts(&assembly, target, [0.0, 30.0], 1, clearance).as_flattened(),
        [7.0, 22.0].as_slice(),
        epsilon = 1e-5
    );
}

#[test]
fn a_part_that_passes_through_the_holes_of_an_open_mesh_is_detected() {
    let solid = block([-5.0, -5.0, 40.0], [10.0, 10.0, 30.0]);
    let is_wall =
        |&triangle: &[u32; 3]| solid.corners(triangle).iter().any(|vertex| vertex.z != solid.corners(triangle)[0].z);
    let walls = Mesh::new(solid.positions().to_vec(), solid.triangles().iter().copied().filter(is_wall).collect());
    let (assembly, target) = mechanism(part(walls.unwrap()), part(block([0.0; 3], [1.0; 3])), JointKind::Slider);
    let actual = find_contacts(&assembly, target, [0.0, 100.0], 1, Options::default());
    // The opposite hole also reduces the winding number, so the inside starts slightly past the opening.
    assert_relative_eq!(actual.as_flattened(), [39.1, 69.9].as_slice(), epsilon = 0.05);
}

#[test]
fn sliding_contact_is_not_a_clash() {
    let faceted = |mesh| Part { chord_tolerance: 0.025, ..part(mesh) };
    let bore = tube(5.0, 9.0, [0.0, 10.0]);
    let shaft = tube(0.0, 5.0, [-15.0, 15.0]);
    let cases = [
        mechanism(faceted(bore.clone()), faceted(shaft.clone()), JointKind::Revolute),
        mechanism(part(bore.clone()), part(shaft), JointKind::Slider),
        mechanism(part(bore), part(block([3.0, 0.0, 10.0], [9.0; 3])), JointKind::Revolute),
        slider_crank(),
    ];
    for (assembly, target) in cases {
        let report = run_sweep(&assembly, target, [0.0, TAU], 3, Options::default());
        assert_eq!((report.contacts, report.closest.unwrap().distance), (vec![], 0.0));
    }
}

#[test]
fn a_sweep_solves_loops_and_reports_a_static_clash_over_the_whole_range() {
    let (mut assembly, target) = slider_crank();
    add_part_instance(&mut assembly, part(block([27.0, -1.0, -1.0], [1.0, 2.0, 2.0])), Pose::identity(), true);
    // The piston's rear face is at x = 28 when its pin is at x = 31.
    let angle = ((31.0 * 31.0 + 100.0 - 1600.0) / 620.0_f64).acos();
    let actual = find_contacts(&assembly, target, [0.0, TAU], 1, Options::default());
    assert_relative_eq!(actual.as_flattened(), [0.0, TAU, angle, TAU - angle].as_slice(), epsilon = 2e-6);
}

#[test]
fn the_minimum_distance_is_found_between_frames() {
    let wall = block([12.0, -50.0, -5.0], [1.0, 100.0, 10.0]);
    let arm = block([0.0, 0.0, 0.0], [8.0, 6.0, 1.0]);
    let (assembly, target) = mechanism(part(wall), part(arm), JointKind::Revolute);
    let mut distances = Vec::new();
    let on_frame = |frame: mateline_interference::SweepFrame| distances.push(frame.closest.unwrap().distance);
    let report = Checker::default().sweep(&assembly, target, [0.0, -PI], 2, &Control::default(), on_frame).unwrap();
    assert_relative_eq!(distances.as_slice(), [4.0, 6.0, 12.0].as_slice(), epsilon = 1e-9);
    let closest = report.closest.unwrap();
    assert_relative_eq!(closest.distance, 2.0, epsilon = 1e-6);
    assert_relative_eq!(closest.value, -0.75_f64.atan(), epsilon = 1e-4);
    assert_relative_eq!((closest.points[0] - closest.points[1]).norm(), 2.0, epsilon = 1e-6);
}

#[test]
fn the_trajectory_parameter_is_a_fractional_waypoint_index() {
    let (assembly, target) =
        mechanism(part(block([0.0, 0.0, 10.0], [5.0; 3])), part(block([0.0; 3], [2.0; 3])), JointKind::Slider);
    let follow = |waypoints| Checker::default().follow(&assembly, &[target], waypoints, &Control::default(), |_| ());
    let actual: Vec<_> = follow(&[0.0, 4.0, 4.0, 12.0, 2.0])
        .unwrap()
        .contacts
        .iter()
        .flat_map(|contact| [contact.from, contact.to])
        .collect();
    assert_relative_eq!(actual.as_slice(), [2.5, 3.4].as_slice(), epsilon = 1e-6);
    std::assert_matches!(follow(&[]), Err(InterferenceError::IncompleteWaypoints { .. }));
}

#[test]
fn contact_intervals_agree_with_dense_sampling() {
    const STEP_COUNT: usize = 400;
    let shapes = sample_meshes();
    let mut contact_count = 0;
    for seed in seeds(6) {
        let mut rng = Rng::with_seed(seed);
        let mut assembly = Assembly::default();
        let mut link = |fixed| {
            add_part_instance(&mut assembly, part(shapes[rng.usize(..3)].clone()), random_pose(&mut rng, false), fixed)
        };
        let links = [true, false, false, true, true].map(&mut link);
        let targets = [0, 1].map(|index| {
            add_joint(
                &mut assembly,
                ["hip", "knee"][index],
                JointKind::Revolute,
                [links[index], links[index + 1]],
                Pose::new(Vector::repeat(5.0), Vector::x() * index as f64),
            )
        });
        let waypoints = [0.0, 0.0, 6.0, -9.0];
        let run = |threads| {
            Checker::default()
                .follow(&assembly, &targets, &waypoints, &Control { threads, ..Control::default() }, |_| ())
                .unwrap()
        };
        let report = run(1);
        assert_eq!(run(3), report);
        contact_count += report.contacts.len();
        let mut checker = Checker::default();
        for fraction in (0..=STEP_COUNT).map(|step| step as f64 / STEP_COUNT as f64) {
            assembly.set(&[(targets[0], 6.0 * fraction), (targets[1], -9.0 * fraction)], &Control::default()).unwrap();
            let expected: Vec<_> =
                checker.check(&assembly, &Control::default()).unwrap().iter().map(|pair| [pair.a, pair.b]).collect();
            let active = report.contacts.iter().filter(|contact| (contact.from..=contact.to).contains(&fraction));
            assert_eq!(
                active.map(|contact| [contact.a, contact.b]).collect::<Vec<_>>(),
                expected,
                "seed {seed} at {fraction}"
            );
        }
    }
    assert!(contact_count > 10);
}

#[test]
fn a_sweep_can_be_cancelled() {
    let (assembly, target) = thin_plates();
    let cancel = Cancel::default();
    let control = Control { cancel: Some(&cancel), ..Control::default() };
    let result = Checker::default().sweep(&assembly, target, [0.0, 100.0], 10, &control, |_| cancel.cancel());
    std::assert_matches!(result, Err(InterferenceError::Cancelled(_)));
}
