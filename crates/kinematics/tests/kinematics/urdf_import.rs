use std::fs;
use std::path::{Path, PathBuf};

use mateline_assembly::{Dynamics, Geometry, JointKind, JointValue, Role, Value};
use mateline_geom::{Pose, Primitive, Vector};
use mateline_kinematics::urdf::{self, Import};
use mateline_kinematics::{KinematicsError, Robot};

use crate::robots::*;

pub const GRIPPER: &str = include_str!("gripper.urdf");

pub fn import(text: impl AsRef<[u8]>) -> Result<Import, KinematicsError> {
    urdf::import(text.as_ref(), Path::new("robot.urdf"), &[], DEFAULT_CONTROL)
}

#[test]
fn import_preserves_every_supported_attribute() {
    let Import { assembly, notes } = import(GRIPPER).unwrap();
    assert_eq!((assembly.name(), notes.len()), (Some("gripper & cart"), 0));
    let kinds: Vec<_> = assembly.joints().iter().map(|(_, joint)| joint.kind).collect();
    use JointKind::*;
    assert_eq!(kinds, [Planar, Revolute, Revolute, Slider, Slider, Rigid, Free]);
    let tilt = &assembly.joints()[assembly.find_joint("tilt").unwrap()];
    assert_eq!(tilt.limits[Value::Angle], Some([0.25, 1.5]));
    assert_eq!(
        tilt.dynamics,
        Dynamics { effort: Some(30.0), velocity: Some(2.0), damping: Some(0.7), friction: Some(0.1) }
    );

    let finger = &assembly.parts()[assembly.find_part("finger").unwrap()];
    assert_eq!(finger.inertial.unwrap().inertia, [1.1e-13, -2e-20, 0.0, 3.0000000000000004e-7, 0.0, 4e-7]);
    let [pad, block] = &finger.shapes[..] else { panic!("two shapes") };
    assert_eq!((pad.role, pad.scale), (Role::Visual, Vector::new(0.001, -0.001, 0.001)));
    assert_eq!(pad.material.as_ref().unwrap().colour, Some([0.1, 0.1, 0.1, 1.0]));
    assert_eq!(
        (block.role, &block.geometry),
        (Role::Collision, &Geometry::Primitive(Primitive::Box { size: [0.01, 0.02, 0.03] }))
    );
}

#[test]
fn the_links_move_as_urdf_defines() {
    let robot = Robot::new(&import(GRIPPER).unwrap().assembly, DEFAULT_CONTROL).unwrap();
    assert_eq!(robot.values()[..7], [0.0, 0.0, 0.0, 0.0, 0.25, 0.0, 0.01]);
    let values = robot.values_with(&[(0, 2.0), (3, 0.3), (4, 1.0), (5, 0.04)]).unwrap();
    let poses = robot.compute_state(&values, DEFAULT_CONTROL).unwrap().poses;
    let rotate = |axis: Vector, angle: f64| Pose::rotation(axis * angle);
    let origin = rotate(Vector::z(), 0.4) * rotate(Vector::y(), std::f64::consts::FRAC_PI_2);
    let wrist = Pose::translation(2.0, 0.0, 0.6) * rotate(Vector::z(), -0.3) * origin * rotate(Vector::x(), 1.0);
    assert_same_pose(&poses[0], &(wrist * Pose::translation(0.0, 0.024, 0.032)), 1e-14);
    assert_same_pose(&poses[1], &(wrist * Pose::translation(0.0, -0.03, 0.0)), 1e-14);
}

#[test]
fn encodings_and_whitespace_do_not_change_the_result() {
    let text = GRIPPER.replace("mast", "Säule");
    let declared = |encoding: &str| text.replace("\"1.0\"?>", &format!("\"1.0\" encoding=\"{encoding}\"?>"));
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{}", declared("UTF-16")).encode_utf16().flat_map(to_bytes).collect()
    };
    let variants: [Vec<u8>; 9] = [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        format!("\n  \n{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        declared("ISO-8859-1").chars().map(|character| character as u8).collect(),
        declared("utf-16").into(),
        declared("UTF-16").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [text.as_bytes(), b"<!-- gr\xf6\xdfer -->"].concat(),
        text.replace("\"0 0 0.5\"", "' 0.\t+0\n.5E0 '").into(),
    ];
    let clean = import(&text).unwrap().assembly;
    for (index, variant) in variants.iter().enumerate() {
        assert!(import(variant).unwrap().assembly == clean, "variant {index}");
    }
    let undeclared = import(Vec::from_iter(text.chars().map(|character| character as u8))).unwrap_err().to_string();
    assert!(undeclared.ends_with("has a name that is not in the file's encoding; save it as UTF-8"), "{undeclared}");
}

#[test]
fn version_1_1_has_quaternions_and_capsules() {
    let text = r#"<robot version="1.1"><link name="a"><visual><origin quat_xyzw="0 0 2 0"/>
        <geometry><capsule radius="1" length="2"/></geometry></visual></link></robot>"#;
    let assembly = import(text).unwrap().assembly;
    let shape = &assembly.parts().iter().next().unwrap().1.shapes[0];
    assert_eq!(shape.geometry, Geometry::Primitive(Primitive::Capsule { radius: 1.0, length: 2.0 }));
    assert_same_pose(&shape.pose, &Pose::rotation(Vector::z() * std::f64::consts::PI), 1e-15);
}

#[test]
fn errors_and_warnings_report_their_line() {
    let edits = [
        ("0 0 0.5", "0 0 0,5"),
        ("0 0 0.5", "0 0"),
        ("0 0 0.5", "0 0 inf"),
        ("0 0 0.5", "0 0 ${height}"),
        ("<link name=\"load\"/>", "<xacro:include filename=\"load.xacro\"/>"),
        ("<link name=\"load\"/>", ""),
        ("<link name=\"load\"/>", "<link name=\"load\"/><link name=\"spare\"/>"),
        ("<link name=\"load\"/>", "<link name=\"mast\"/>"),
        ("<child link=\"load\"/>", "<child link=\"mast\"/>"),
        ("<parent link=\"floor\"/><child link=\"cart\"/>", "<parent link=\"wrist\"/><child link=\"cart\"/>"),
        ("name=\"loose\"", "name=\"pan\""),
        ("floating", "ball"),
        ("0 3 4", "0 0 0"),
        ("mimic joint=\"close\"", "mimic joint=\"close other\""),
        ("radius=\"0.03\"", "radius=\"-1\""),
        ("</robot>", ""),
        ("</transmission>", &"<a>".repeat(100)),
        ("mimic joint=\"close\"", "mimic joint=\"open\""),
        ("mimic joint=\"close\"", "mimic joint=\"bracket\""),
        ("multiplier=\"-1\"", "multiplier=\"2\""),
        ("lower=\"0.25\"", "lower=\"2\""),
        ("radius=\"0.03\"", "radius=\"0\""),
        ("radius=\"0.03\"/>", "radius=\"0.03\"/><box size=\"1 1 1\"/>"),
        ("lower=\"0.25\" upper=\"1.5\"", ""),
        ("radius=\"0.03\"", "radius=\"0.03\" radius=\"3\""),
        ("xyz=\"0 0 0.5\"", "xyz=\"0 0 0.5\"/>\r\r\n<origin"),
        ("<robot", "<!DOCTYPE robot [<!ENTITY a \"aa\"><!ENTITY b \"&a;&a;\">]><robot"),
    ];
    let describe_result = |(old, new): (&str, &str)| match import(GRIPPER.replace(old, new)) {
        Ok(import) => format!("note: {}", import.notes.join("; ")),
        Err(error) => error.to_string(),
    };
    insta::assert_snapshot!(edits.map(describe_result).join("\n"));
}

#[test]
fn meshes_are_resolved_in_ancestor_and_package_directories() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path().canonicalize().unwrap();
    let write_file = |path: &str, text: &str| {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    };
    write_file("src/cart-main/package.xml", "<package><name>cart</name></package>");
    for path in ["src/cart-main/meshes/pad.stl", "src/hand/meshes/big pad.stl", "opt/tools/pad.stl"] {
        write_file(path, "");
    }
    let resolve = |name: &str, directories: &[PathBuf]| {
        write_file("src/cart-main/urdf/robot.urdf", &GRIPPER.replace("package://cart/meshes/pad.stl", name));
        let assembly =
            urdf::read(&root.join("src/cart-main/urdf/robot.urdf"), directories, DEFAULT_CONTROL).unwrap().assembly;
        let Geometry::File(file) = &assembly.parts().iter().next().unwrap().1.shapes[0].geometry else {
            panic!("a file")
        };
        file.path.canonicalize().ok().map(|path| path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned())
    };
    let absolute = format!("file://{}/src/cart-main/meshes/pad.stl", root.display());
    for name in [
        "package://cart/meshes/pad.stl",
        "../meshes/pad.stl",
        "..\\meshes\\pad.stl",
        "../meshes/p%61d.stl",
        &absolute,
        &absolute.replace("file://", "FILE://localhost"),
    ] {
        assert_eq!(resolve(name, &[]).as_deref(), Some("src/cart-main/meshes/pad.stl"));
    }
    assert_eq!(resolve("package://hand/meshes/big%20pad.stl", &[]).as_deref(), Some("src/hand/meshes/big pad.stl"));
    assert_eq!(resolve("package://tools/pad.stl", &[root.join("opt")]).as_deref(), Some("opt/tools/pad.stl"));
    assert_eq!(
        resolve("package://tools/meshes/pad.stl", &[]),
        None,
        "another package's file of that name must not match"
    );
}

/// Returns a URDF in which each joint mimics the previous one.
fn mimic_chain(link_count: usize, multiplier: f64) -> String {
    let format_joint = |index: usize| {
        let previous = index - 1;
        let mimic = format!(r#"<mimic joint="j{previous}" multiplier="{multiplier}"/>"#);
        format!(
            r#"<link name="{index}"/><joint name="j{index}" type="continuous"><parent link="{previous}"/>
            <child link="{index}"/>{}</joint>"#,
            if index > 1 { &mimic } else { "" }
        )
    };
    format!(r#"<robot name="chain"><link name="0"/>{}</robot>"#, String::from_iter((1..link_count).map(format_joint)))
}

#[test]
fn a_long_chain_of_mimics_does_not_overflow_the_stack() {
    let run = || {
        let robot = Robot::new(&import(mimic_chain(20_000, -1.0)).unwrap().assembly, DEFAULT_CONTROL).unwrap();
        assert_eq!(robot.values_with(&[(0, 0.5)]).unwrap()[19_997], -0.5);
        assert_eq!(urdf::export(robot.assembly(), "chain", DEFAULT_CONTROL).unwrap().notes, [""; 0]);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

#[test]
fn ratios_whose_product_overflows_are_rejected() {
    for multiplier in [1e6, 1e-6] {
        let error = Robot::new(&import(mimic_chain(70, multiplier)).unwrap().assembly, DEFAULT_CONTROL).unwrap_err();
        std::assert_matches!(error, KinematicsError::Rejected { .. });
    }
}

#[test]
fn the_order_of_links_and_joints_changes_no_pose() {
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text = String::from_utf8(urdf::export(&random_joint_tree(&mut rng), "all", DEFAULT_CONTROL).unwrap().bytes)
            .unwrap();
        let inside = text.split_once("<robot name=\"all\">").unwrap().1.replace("</robot>", "");
        let mut items: Vec<_> = inside
            .replace("\n  <link", "\0<link")
            .replace("\n  <joint", "\0<joint")
            .split('\0')
            .map(String::from)
            .collect();
        rng.shuffle(&mut items);
        let [first, second] = [text, format!("<robot>{}</robot>", items.concat())]
            .map(|text| Robot::new(&import(text).unwrap().assembly, DEFAULT_CONTROL).unwrap());
        let values = random_values(&first, &mut rng);
        let to_override = |(id, &coordinate): (&JointValue, &f64)| {
            let joint = second.assembly().find_joint(first.assembly().name_of(id.joint).unwrap()).unwrap();
            (second.index_of(JointValue { joint, ..*id }).unwrap(), coordinate)
        };
        let same = second.values_with(&Vec::from_iter(first.value_ids().iter().zip(&values).map(to_override))).unwrap();
        let poses = second.compute_state(&same, DEFAULT_CONTROL).unwrap().poses;
        for (&id, expected) in
            first.instances().iter().zip(first.compute_state(&values, DEFAULT_CONTROL).unwrap().poses)
        {
            let counterpart = second.assembly().find_instance(first.assembly().name_of(id).unwrap()).unwrap();
            assert_same_pose(&poses[counterpart.index()], &expected, 1e-13);
        }
    }
}
