use approx::assert_relative_eq;
use mateline_assembly::{Assembly, Goal, JointKind};
use mateline_base::Control;
use mateline_geom::{Point, Pose};
use mateline_interference::{Checker, Options};

use crate::scenes::*;

#[test]
fn a_drive_stops_at_a_thin_wall_repeatedly_and_can_reverse() {
    let (mut assembly, target) = thin_plates();
    let mut checker = Checker::default();
    for (to, stops, end) in [(100.0, true, 46.998), (100.0, true, 46.998), (47.0, true, 46.998), (10.0, false, 10.0)] {
        let result = checker.set_until_contact(&mut assembly, &[(target, to)], &Control::default()).unwrap();
        assert_eq!((result.contact.is_some(), result.outcome.ok), (stops, !stops));
        assert_relative_eq!(assembly.target_value(target).unwrap(), end, epsilon = 2e-5);
        assert_eq!(check(&assembly, Options::default()), []);
    }
}

#[test]
fn an_initial_clash_does_not_stop_a_drive() {
    let (mut assembly, target) = thin_plates();
    assembly.set(&[(target, 47.0)], &Control::default()).unwrap();
    let result = Checker::default().set_until_contact(&mut assembly, &[(target, 100.0)], &Control::default()).unwrap();
    assert_relative_eq!(result.outcome.reached.unwrap(), 47.998, epsilon = 2e-5);
}

#[test]
fn a_drag_stops_at_a_thin_wall_repeatedly_and_can_reverse() {
    let (mut assembly, target) = thin_plates();
    let mut checker = Checker::default();
    let instance = assembly.leaves().nth(1).unwrap().0;
    for (to, stops, end) in [(100.0, true, 46.998), (100.0, true, 46.998), (10.0, false, 10.0)] {
        let goal = Goal {
            instance,
            tip: Pose::identity(),
            to: generic_pose() * translation(0.0, 0.0, to),
            position_weight: 1.0,
            rotation_weight: 0.0,
        };
        let result = checker.drag_until_contact(&mut assembly, &[goal], &[], &Control::default()).unwrap();
        assert_eq!(result.contact.is_some(), stops);
        assert_relative_eq!(assembly.target_value(target).unwrap(), end, epsilon = 2e-5);
        assert_eq!(check(&assembly, Options::default()), []);
    }
}

#[test]
fn a_drag_stops_at_the_first_of_several_walls_in_any_order() {
    for order in [[47.0, 46.9, 30.0], [30.0, 46.9, 47.0], [47.0, 30.0, 30.002]] {
        let wall = |z| part(block([-5.0, -5.0, z], [10.0, 10.0, 0.001]));
        let (mut assembly, target) = mechanism(wall(order[0]), part(block([0.0; 3], [2.0; 3])), JointKind::Slider);
        for &z in &order[1..] {
            add_part_instance(&mut assembly, wall(z), generic_pose(), true);
        }
        let slider = assembly.leaves().nth(1).unwrap().0;
        let goal = Goal::point(slider, Point::origin(), generic_pose() * Point::new(0.0, 0.0, 46.0));
        Checker::default().drag_until_contact(&mut assembly, &[goal], &[], &Control::default()).unwrap();
        assert_relative_eq!(assembly.target_value(target).unwrap(), 28.0, epsilon = 2e-5);
        assert_eq!(check(&assembly, Options::default()), []);
    }
}

#[test]
fn a_drag_among_obstacles_never_creates_a_clash() {
    let mut contact_count = 0;
    for seed in seeds(20) {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut assembly = Assembly::default();
        let shapes = sample_meshes();
        let links = [true, false, false, true, true, true].map(|fixed| {
            add_part_instance(&mut assembly, part(shapes[rng.usize(..5)].clone()), random_pose(&mut rng, false), fixed)
        });
        for (name, ends) in ["hip", "knee"].into_iter().zip(links.array_windows()) {
            add_joint(&mut assembly, name, JointKind::Revolute, *ends, random_pose(&mut rng, false));
        }
        let clashes = |assembly: &_| check(assembly, Options::default()).into_iter().map(|pair| [pair.a, pair.b]);
        let mut checker = Checker::default();
        let initial_clashes = clashes(&assembly).collect::<Vec<_>>();
        for _ in 0..5 {
            let goal = Goal::point(links[2], Point::origin(), random_pose(&mut rng, false) * Point::origin());
            let result = checker.drag_until_contact(&mut assembly, &[goal], &[], &Control::default()).unwrap();
            assert!(clashes(&assembly).all(|pair| initial_clashes.contains(&pair)), "seed {seed}");
            contact_count += usize::from(result.contact.is_some());
        }
    }
    assert!(contact_count > 10, "{contact_count}");
}

#[test]
fn sliding_contact_does_not_stop_a_drag() {
    let (mut assembly, target) =
        mechanism(part(tube(1.0, 9.0, [-5.0, 0.0])), part(block([3.0, 0.0, 0.0], [9.0; 3])), JointKind::Revolute);
    let instance = assembly.leaves().nth(1).unwrap().0;
    let goal = Goal {
        instance,
        tip: translation(10.0, 0.0, 0.0),
        to: generic_pose() * translation(0.0, 10.0, 0.0),
        position_weight: 1.0,
        rotation_weight: 0.0,
    };
    let result = Checker::default().drag_until_contact(&mut assembly, &[goal], &[], &Control::default()).unwrap();
    assert_eq!(result.contact, None);
    assert_relative_eq!(assembly.target_value(target).unwrap(), std::f64::consts::FRAC_PI_2, epsilon = 1e-6);
}
