//! Parts, sub-assemblies and edits.

use std::f64::consts::{FRAC_PI_2, PI};

use mateline_assembly::*;
use mateline_base::Control;
use mateline_geom::{Axis, Pose};

use crate::helpers::*;

fn nested(source: &Assembly, flexible: bool) -> Assembly {
    let mut assembly = Assembly::default();
    for (name, x) in [("left", 0.0), ("right", 500.0)] {
        assembly.add_subassembly(source, Instance { flexible, ..Instance::named(name) }, Pose::identity()).unwrap();
        let ends = [("ground", [x, 0.0, 0.0]), (name, O)]
            .map(|(name, at)| JointEnd::new(assembly.get_instance(name), at.into()));
        assembly.add_joint(Joint::new(JointKind::Slider, ends[0].clone(), ends[1].clone()), &[]).unwrap();
    }
    assembly
}

#[test]
fn a_flexible_subassembly_moves_independently_in_each_occurrence() {
    let mut assembly = nested(&slider_crank(), true);
    assert!(assembly.count_dof() == 4 && assembly.drive_to("right/ground-crank", PI).ok);
    assert_near(assembly.to_world("left/piston", O), O, 0.0);
    assert_near(assembly.to_world("right/piston", O), [440.0, 0.0, 0.0], 1e-7);
    assembly.add_test_mate(
        MateType::Distance,
        ("left/piston", plane(O, X)),
        ("right/piston", plane(O, X)),
        Some(470.0),
    );
    assert_eq!(assembly.count_dof(), 3);
}

#[test]
fn a_rigid_subassembly_is_solved_inside_and_then_moves_as_one() {
    let mut source = slider_crank();
    source.edit_joint("ground-crank", &[(Value::Angle, PI)], |_| {});
    let mut outer = Assembly::default();
    outer
        .add_subassembly(
            &nested(&source, false),
            Instance { flexible: true, fixed: true, ..Instance::named("top") },
            [0.0, 7.0, 0.0].into(),
        )
        .unwrap();
    assert_eq!(outer.count_dof(), 2);
    assert_near(outer.to_world("top/right/piston", O), [440.0, 7.0, 0.0], 1e-7);
    outer.drag_checked("top/right/piston", O, [440.0, 7.0, 9.0]);
    assert_near(outer.to_world("top/right/ground", O), [500.0, 7.0, 9.0], 1e-6);
    let crank = outer.get_target("top/left/ground-crank");
    assert!(outer.set(&[(crank, 1.0)], &Control::default()).unwrap_err().to_string().contains("rigid sub-assembly"));

    source.add_test_mate(MateType::Coincident, ("ground", point([900.0, 0.0, 0.0])), ("piston", point(O)), None);
    assert_eq!(nested(&source, false).diagnose_checked().conflicts.len(), 2);
}

#[test]
fn instances_are_suppressed_reparented_and_removed() {
    let mut assembly = nested(&slider_crank(), true);
    let [left, right, rod] = ["left", "right", "left/rod"].map(|name| assembly.get_instance(name));
    assembly.suppress(rod, true).unwrap();
    assert_eq!((assembly.count_dof(), assembly.walk().len()), (5, 10));
    assembly.suppress(rod, false).unwrap();
    assembly.replace_instance(left, Instance { parent: Some(right), ..assembly.instances()[left].clone() }).unwrap();
    assert!(assembly.walk().contains(&(rod, 2)) && assembly.local_name(rod) == Some("rod"));
    let cyclic =
        assembly.replace_instance(right, Instance { parent: Some(rod), ..assembly.instances()[right].clone() });
    assert_eq!(cyclic.unwrap_err().to_string(), "instance \"right\": an instance cannot be its own ancestor");
    assembly.remove(&[right.into()]).unwrap();
    assert_eq!((assembly.instances().len(), assembly.joints().len(), assembly.count_dof()), (1, 0, 0));
    assert!(assembly.pose(rod).is_err());
}

#[test]
fn a_mechanism_follows_its_ground() {
    let (mut assembly, rocker_pin) = four_bar([40.0, 120.0, 80.0], 1.0);
    let ground = assembly.get_instance("ground");
    let about = Axis::new([0.0, 0.0, 10.0], X).unwrap();
    assert!(assembly.turn(ground, &about, f64::NAN).is_err());
    assembly.turn(ground, &about, FRAC_PI_2).unwrap();
    assert_eq!(assembly.count_dof(), 1);
    assert_near(assembly.to_world("rocker", rocker_pin), [rocker_pin[0], 10.0, 10.0 + rocker_pin[1]], 1e-9);
}

#[test]
fn a_frame_follows_its_face_and_axis_and_a_missing_one_is_reported() {
    let block = |features: &[(&str, Feature)]| Part {
        name: Some("block".into()),
        features: features.iter().map(|&(name, feature)| (name.into(), feature)).collect(),
        ..Part::default()
    };
    let mut assembly = Assembly::default();
    let bore = ("bore", axis([3.0, 4.0, 0.0], Z));
    let part = assembly.add_part(block(&[("top", plane([0.0, 0.0, 5.0], Z)), bore])).unwrap();
    let base = assembly
        .add_instance(Instance { part: Some(part), fixed: true, ..Instance::default() }, Pose::identity())
        .unwrap();
    let on_top = JointEnd {
        instance: base,
        frame: Frame::PlaneAxisIntersection { plane: Source::Named("top".into()), axis: Source::Named("bore".into()) },
    };
    let hinge = Joint::new(JointKind::Revolute, on_top, JointEnd::new(assembly.get_instance("arm"), Pose::identity()));
    assembly.add_joint(Joint { name: Some("hinge".into()), ..hinge }, &[]).unwrap();
    assembly.count_dof();
    assembly.replace_part(part, block(&[("top", plane([0.0, 0.0, 8.0], Z)), bore])).unwrap();
    assembly.count_dof();
    assert_near(assembly.to_world("arm", O), [3.0, 4.0, 8.0], 0.0);
    let before = assembly.clone();
    for (features, message) in [
        (vec![bore], "part \"block\" has no face \"top\""),
        (vec![("top", plane(O, Z))], "part \"block\" has no axis \"bore\""),
        (
            vec![("top", plane(O, X)), bore],
            "on part \"block\" the axis is parallel to the face, so they define no origin",
        ),
    ] {
        assert_eq!(
            assembly.replace_part(part, block(&features)).unwrap_err().to_string(),
            format!("joint \"hinge\": {message}")
        );
    }
    assert_eq!(assembly, before);
}

#[test]
fn a_coordinate_is_measured_from_the_poses_within_its_limits() {
    for (angle, limits, expected) in [
        (4.0, None, 4.0 - 2.0 * PI),
        (4.0, Some([4.5, 0.0]), 4.0),
        (5.0, Some([0.0, 4.5]), 4.5),
        (-0.1, Some([0.0, 4.5]), 0.0),
    ] {
        let mut assembly = Assembly::default();
        let [ground, door] = ["ground", "door"].map(|name| assembly.get_instance(name));
        assembly.turn(door, &Axis::new(O, Z).unwrap(), angle).unwrap();
        let mut joint = Joint::new(
            JointKind::Revolute,
            JointEnd::new(ground, Pose::identity()),
            JointEnd::new(door, Pose::identity()),
        );
        joint.limits[Value::Angle] = limits;
        let id = assembly.add_joint(joint, &[]).unwrap();
        approx::assert_abs_diff_eq!(assembly.values(id).unwrap()[Value::Angle], expected, epsilon = 1e-12);
    }
}

#[test]
fn a_screw_is_measured_within_half_a_revolution_unless_its_limits_require_more() {
    for (limits, turns) in [(None, 0.25), (Some([-9.0, 9.0]), 0.25), (Some([1.0, 9.0]), 3.25), (Some([1.0, 2.0]), 1.25)]
    {
        let mut assembly = Assembly::default();
        let pose = Pose::new([0.0, 0.0, 6.5].into(), [0.0, 0.0, std::f64::consts::TAU / 4.0].into());
        let ends = [assembly.get_instance("ground"), assembly.add_instance(Instance::default(), pose).unwrap()];
        let [a, b] = ends.map(|end| JointEnd::new(end, Pose::identity()));
        let mut screw = Joint::new(JointKind::Screw(ScrewJoint { pitch: 2.0 }), a, b);
        screw.limits[Value::Angle] = limits.map(|range: [f64; 2]| range.map(|turns| turns * std::f64::consts::TAU));
        let id = assembly.add_joint(screw, &[]).unwrap();
        approx::assert_abs_diff_eq!(
            assembly.values(id).unwrap()[Value::Angle],
            turns * std::f64::consts::TAU,
            epsilon = 1e-12
        );
    }
}

#[test]
fn a_chain_of_100_000_links_needs_little_stack() {
    let run = || {
        let mut assembly = Assembly::default();
        let mut last = assembly.get_instance("ground");
        for _ in 0..100_000 {
            let next = assembly.add_instance(Instance::default(), Pose::identity()).unwrap();
            assembly
                .add_joint(
                    Joint::new(
                        JointKind::Revolute,
                        JointEnd::new(last, X.into()),
                        JointEnd::new(next, Pose::identity()),
                    ),
                    &[],
                )
                .unwrap();
            last = next;
        }
        assert_eq!(
            (assembly.diagnose(&Control::default()).unwrap().dof, assembly.spanning_tree().branches.len()),
            (100_000, 100_001)
        );
        assembly.drag(last, O.into(), [99_990.0, 100.0, 0.0].into(), &Control::default()).unwrap();
        assert_near(assembly.pose(last).unwrap().translation.vector, [99_990.0, 100.0, 0.0], 1e-3);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}
