use std::sync::Arc;

use fastrand::Rng;
use mateline_assembly::{Assembly, Geometry, Inertial, Instance, Material, MeshFile, Part, Shape};
use mateline_geom::{Pose, Primitive, Unit, Vector};
use mateline_kinematics::{Robot, urdf};

use crate::robots::*;
use crate::urdf_import::{GRIPPER, import};

#[test]
fn a_urdf_round_trips_exactly() {
    let export = urdf::export(&import(GRIPPER).unwrap().assembly, "gripper", DEFAULT_CONTROL).unwrap();
    insta::assert_snapshot!(format!("{}{}", String::from_utf8_lossy(&export.bytes), export.notes.join("\n")));
    let again = urdf::export(&import(&export.bytes).unwrap().assembly, "gripper", DEFAULT_CONTROL).unwrap();
    assert_eq!(String::from_utf8(again.bytes), String::from_utf8(export.bytes));
}

#[test]
fn export_preserves_the_kinematics_of_every_joint_kind() {
    for seed in 0..50 {
        let mut rng = Rng::with_seed(seed);
        let original = Robot::new(&random_joint_tree(&mut rng), DEFAULT_CONTROL).unwrap();
        let read = import(urdf::export(original.assembly(), "all", DEFAULT_CONTROL).unwrap().bytes).unwrap();
        assert_eq!(read.notes, [""; 0]);
        let imported = Robot::new(&read.assembly, DEFAULT_CONTROL).unwrap();
        let values = random_values(&original, &mut rng);
        let mut overrides = Vec::new();
        for (id, &coordinate) in original.value_ids().iter().zip(&values) {
            let name = original.assembly().name_of(id.joint).unwrap();
            let find = |name: &str| read.assembly.find_joint(name);
            let joint = find(name).or(find(&format!("{name}_{}", id.value.name()))).unwrap();
            let index = imported.value_ids().iter().position(|id| id.joint == joint).unwrap();
            overrides.push((index, if id.value.is_angle() { coordinate } else { coordinate / 1000.0 }));
        }
        let actual = imported.compute_state(&imported.values_with(&overrides).unwrap(), DEFAULT_CONTROL).unwrap().poses;
        for (actual, mut expected) in actual.iter().zip(original.compute_state(&values, DEFAULT_CONTROL).unwrap().poses)
        {
            expected.translation.vector /= 1000.0;
            assert_same_pose(actual, &expected, 1e-13);
        }
    }
}

#[test]
fn meshes_are_written_once_and_exactly_and_names_are_escaped() {
    let mesh = Arc::new(mateline_mesh::tessellate(&Primitive::Sphere { radius: 10.0 / 3.0 }, 8).unwrap());
    let ellipsoid = Shape {
        scale: Vector::new(1.0, 1.0, 2.0),
        ..Shape::new(Geometry::Primitive(Primitive::Sphere { radius: 1.0 }))
    };
    let part = Part {
        name: Some("../<ball>".into()),
        shapes: vec![Shape::new(Geometry::Mesh(mesh.clone())), ellipsoid],
        inertial: Some(Inertial {
            mass: 2.0,
            pose: Pose::translation(5.0, 0.0, 0.0),
            inertia: [4.0, 0.0, 0.0, 4.0, 0.0, 4.0],
        }),
        ..Part::default()
    };
    let mut assembly = Assembly::new(Unit::Millimetre);
    let part = Some(assembly.add_part(part).unwrap());
    for (name, x) in [("\"><link name=\"x", 0.0), ("world", 30.0)] {
        let instance = Instance { part, colour: Some([1.0, 0.0, 0.0, 1.0]), ..Instance::named(name) };
        assembly.add_instance(instance, Pose::translation(x, 0.0, 0.0)).unwrap();
    }
    let directory = tempfile::tempdir().unwrap();
    let file = directory.path().join("two balls.urdf");
    let export = urdf::export(&assembly, "two balls", DEFAULT_CONTROL).unwrap();
    export.write(&file).unwrap();
    assert_eq!(export.notes, ["instance \"world\" is ungrounded, and was fixed at its current pose"]);
    assert_eq!(std::fs::read_dir(directory.path().join("two balls_meshes")).unwrap().count(), 2);

    let read = urdf::read(&file, &[], DEFAULT_CONTROL).unwrap().assembly;
    let names: Vec<_> = read.instances().iter().map(|(id, _)| read.name_of(id).unwrap()).collect();
    assert_eq!(names, ["\"><link name=\"x", "world", "world_2"]);
    let part = read.parts().iter().next().unwrap().1;
    let Inertial { mass, pose, inertia } = part.inertial.unwrap();
    assert_eq!((mass, pose.translation.x, inertia[0]), (2.0, 0.005, 4e-6));
    let Shape { geometry: Geometry::File(file), scale, material, .. } = &part.shapes[0] else { panic!("a file") };
    assert_eq!((*scale, material.as_ref().unwrap().colour), (Vector::repeat(0.001), Some([1.0, 0.0, 0.0, 1.0])));
    let corners = |mesh: &mateline_geom::Mesh| {
        mesh.triangles().iter().map(|&triangle| mesh.corners(triangle)).collect::<Vec<_>>()
    };
    assert_eq!(
        corners(&mateline_io::resolver::load_mesh(&file.path, Unit::Metre, DEFAULT_CONTROL).unwrap().mesh),
        corners(&mesh)
    );
}

#[test]
fn a_copied_mesh_keeps_its_referenced_files_and_its_scale() {
    let root = tempfile::tempdir().unwrap();
    let image =
        "<image><init_from>../maps/oak%201.png</init_from></image><image><init_from>../secret</init_from></image>";
    let files = [
        ("cart/meshes/leg.dae", format!("<COLLADA>{image}</COLLADA>")),
        ("cart/meshes/top.dae", format!("<COLLADA><asset><unit/></asset>{image}</COLLADA>")),
        ("cart/meshes/wheel.obj", "mtllib my wheel.mtl missing.mtl\r\n".into()),
        ("cart/meshes/my wheel.mtl", "newmtl a.png\nmap_Kd -s 1 1 1 -clamp on ..\\maps\\tyre 2.JPG\n".into()),
    ];
    let others =
        ["cart/maps/oak 1.png", "cart/maps/tyre 2.JPG", "cart/secret", "logo.png"].map(|path| (path, String::new()));
    for (path, text) in files.iter().chain(&others) {
        std::fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(root.path().join(path), text).unwrap();
    }
    let texture = root.path().join("logo.png").to_str().map(String::from);
    let shape = |(path, _): &(&str, String)| Shape {
        material: Some(Material { texture: texture.clone(), ..Material::default() }),
        ..Shape::new(Geometry::File(MeshFile { path: root.path().join(path), uri: None }))
    };
    let mut assembly = Assembly::new(Unit::Millimetre);
    let part = assembly.add_part(Part { shapes: files[..3].iter().map(shape).collect(), ..Part::default() }).ok();
    assembly.add_instance(Instance { part, ..Instance::named("cart") }, Pose::identity()).unwrap();

    let export = urdf::export(&assembly, "out", DEFAULT_CONTROL).unwrap();
    let copies = Vec::from_iter(
        export.sidecar_files.iter().map(|(path, _)| path.strip_prefix("out_meshes").unwrap().to_str().unwrap()),
    );
    let expected =
        ["cart/maps/oak 1.png", files[0].0, "logo.png", files[1].0, "cart/maps/tyre 2.JPG", files[3].0, files[2].0];
    assert_eq!(copies, expected);
    assert!(matches!(&export.notes[..], [only] if only.contains("missing.mtl")), "{:?}", export.notes);
    let read = import(&export.bytes).unwrap().assembly;
    let shapes = &read.parts().iter().next().unwrap().1.shapes;
    assert_eq!(Vec::from_iter(shapes.iter().step_by(2).map(|shape| shape.scale.x)), [0.001, 1.0, 0.001]);
    assert_eq!(shapes[0].material.as_ref().unwrap().texture.as_deref(), Some("out_meshes/logo.png"));
}
