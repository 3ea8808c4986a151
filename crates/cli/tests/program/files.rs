//! The files that the program writes.

use crate::{DOOR, TestDirectory};

#[test]
fn convert_keeps_steps_and_solve_applies_them() {
    let directory = TestDirectory::with_file("door.json", DOOR);
    for line in ["convert door.json copy.json", "convert copy.json again.json"] {
        assert_eq!(directory.run(line), (0, String::new()));
    }
    assert_eq!(directory.read("copy.json"), directory.read("again.json"));
    assert!(directory.read("copy.json").contains("steps"));
    assert_eq!(directory.run("solve door.json --out result.json").0, 0);
    assert!(
        !directory.read("result.json").contains("steps") && directory.read("result.json").contains("\"angle\": 30")
    );
}

#[test]
fn mesh_export_uses_solved_poses_and_the_requested_unit() {
    let directory = TestDirectory::with_file("door.json", DOOR);
    assert_eq!(directory.run("convert door.json door.obj --set hinge=90 --unit cm").0, 0);
    let mesh = mateline::io::resolver::load_mesh(
        &directory.0.path().join("door.obj"),
        Default::default(),
        &Default::default(),
    )
    .unwrap()
    .mesh;
    let size = mateline::geom::Aabb::from_mesh(&mesh).size();
    assert!((size - mateline::geom::Vector::new(0.4, 0.2, 0.6)).norm() < 1e-15, "{size}");
}

#[test]
fn a_failure_leaves_the_old_file() {
    let directory = TestDirectory::with_file("door.json", DOOR.replace(r#""box": [2, 4, 6]"#, r#""mesh": "gone.stl""#));
    std::fs::write(directory.0.path().join("old.step"), "old").unwrap();
    let (status, message) = directory.run("convert door.json old.step");
    assert!(status == 2 && message.contains("gone.stl"), "{message}");
    assert_eq!((directory.read("old.step").as_str(), directory.0.path().read_dir().unwrap().count()), ("old", 2));
    assert!(
        directory.run("solve door.json --out door.dwg").1.starts_with("mateline: door.dwg: the name should end in")
    );
}

#[test]
fn options_unsupported_by_the_format_are_rejected() {
    let directory = TestDirectory::with_file("door.json", DOOR);
    std::fs::write(directory.0.path().join("sketch.json"), r#"{"mateline": 1, "kind": "sketch"}"#).unwrap();
    for (line, cause) in [
        ("convert sketch.json out.svg --unit in", "choice of unit"),
        ("convert door.json out.glb --meshes inside", "where its meshes go"),
        ("solve door.json --out out.step --view top", "choice of view"),
        ("solve door.json --unit in", "--out"),
        ("solve sketch.json --until-contact", "takes an assembly"),
    ] {
        let (status, message) = directory.run(line);
        assert!(status == 2 && message.contains(cause) && !message.contains("solved"), "{line}: {message}");
    }
}

#[test]
fn omitted_content_gives_warnings() {
    let exact = r#""parts": [{"id": "bought", "step": "bought.step"}, "#;
    let directory = TestDirectory::with_file(
        "door.json",
        DOOR.replace(r#""parts": ["#, exact).replace(r#""fixed""#, r#""part": "bought", "fixed""#),
    );
    let notes = "mateline: the document's steps were not applied; `solve --out` applies them\n\
                 mateline: part \"bought\" has only an exact shape, and was left out\n";
    assert_eq!(directory.run("convert door.json door.stl"), (0, notes.into()));
}

#[test]
fn solved_sketch_is_written_without_steps() {
    let sketch = r#"{"mateline": 1, "kind": "sketch", "entities": [{"id": "a", "type": "point", "at": [1, 2]}],
        "steps": [{"drag": "a", "to": [3, 4]}]}"#;
    let directory = TestDirectory::with_file("sketch.json", sketch);
    assert_eq!(directory.run("solve sketch.json --out result.json").0, 0);
    assert!(!directory.read("result.json").contains("steps"));
}

#[test]
fn windows_paths_are_resolved_and_written_portably() {
    let directory =
        TestDirectory::with_file("door.json", DOOR.replace(r#""box": [2, 4, 6]"#, r#""mesh": "meine Teile\\Tür.OBJ""#));
    std::fs::create_dir(directory.0.path().join("meine Teile")).unwrap();
    std::fs::write(directory.0.path().join("meine Teile/Tür.OBJ"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3").unwrap();
    assert_eq!(
        [directory.run("solve door.json --out door.stl").0, directory.run("convert door.json copy.json").0],
        [0; 2]
    );
    assert!(directory.read("copy.json").contains("meine Teile/Tür.OBJ"));
}
