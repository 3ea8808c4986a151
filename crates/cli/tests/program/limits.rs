//! Each row of `docs/limits.md`: input beyond the limit is rejected within tight memory and CPU time limits.

use std::fs;
use std::process::Command;

use crate::{DOOR, TestDirectory};

const MILLION: usize = 1_000_000;

impl TestDirectory {
    /// Asserts that the command `line` is rejected with `cause`, within 400 MB of memory and 20 s of CPU time.
    #[track_caller]
    fn assert_rejects(&self, line: &str, cause: &str) {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"ulimit -v 400000 && ulimit -t 20 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_mateline")]);
        let output = shell.args(line.split(' ')).current_dir(&self.0).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{}: {message}", output.status);
        assert!(message.lines().count() == 1 && message.len() < 500, "{message}");
    }
}

fn join_items(count: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..count).map(item)).join(",")
}

fn write_document(kind: &str, keys: &str) -> TestDirectory {
    TestDirectory::with_file("a.json", format!(r#"{{"mateline": 1, "kind": "{kind}", {keys}}}"#))
}

#[track_caller]
fn assert_mesh_rejected(name: &str, content: impl AsRef<[u8]>, cause: &str) {
    let directory = TestDirectory::with_file(name, content);
    fs::write(directory.0.path().join("a.json"), DOOR.replace(r#""box": [2, 4, 6]"#, &format!(r#""mesh": "{name}""#)))
        .unwrap();
    directory.assert_rejects("solve a.json --out a.glb", cause);
}

#[test]
fn coordinates() {
    TestDirectory::with_file("a.json", DOOR.replace("[2, 4, 6]", "[2, 4, 2e12]"))
        .assert_rejects("solve a.json", "past the limit of 1e12");
    assert_mesh_rejected("a.obj", "v 0 0 2e12", "line 1: the vertex coordinate is 2e12, past the limit of 1e12");
}

#[test]
fn items_of_a_list() {
    let items = "{}, ".repeat(MILLION) + "{}";
    let lists = [
        ("sketch", &["entities", "constraints", "steps"][..]),
        ("assembly", &["parts", "instances", "joints", "mates", "relations"]),
        ("dh", &["rows"]),
    ];
    for (kind, key) in lists.into_iter().flat_map(|(kind, keys)| keys.iter().map(move |key| (kind, key))) {
        let cause = format!("{key}: 1000001 items are more than the limit of 1000000");
        write_document(kind, &format!(r#""{key}": [{items}]"#)).assert_rejects("solve a.json", &cause);
    }
    let robot = format!("<robot>{}</robot>", "<link/>".repeat(MILLION + 1));
    TestDirectory::with_file("a.urdf", robot)
        .assert_rejects("solve a.urdf", "1000001 links are more than the limit of 1000000");
}

#[test]
fn splines() {
    for (count, curve, cause) in
        [(2001, r#""spline""#, "limit of 2000"), (20, r#""b_spline", "degree": 16"#, "limit of 15")]
    {
        let points = join_items(count, |index| format!(r#"{{"id": "{index}", "type": "point", "at": [{index}, 0]}}"#));
        let curve = format!(
            r#"{{"id": "c", "type": {curve}, "points": [{}]}}"#,
            join_items(count, |index| format!(r#""{index}""#))
        );
        write_document("sketch", &format!(r#""entities": [{points}, {curve}]"#)).assert_rejects("solve a.json", cause);
    }
}

#[test]
fn sub_assemblies_that_multiply_or_nest() {
    for (levels, uses, id, cause) in [
        (60, 2, 1, "instances are more than the limit of 1000000"),
        (12, 2, 30_000, "bytes of ids are more than the limit"),
        (70, 1, 1, "levels of sub-assemblies are more than the limit of 64"),
    ] {
        let level = |level: usize| {
            let used = |index| format!(r#"{{"id": "{}{index}", "assembly": "{level}"}}"#, "a".repeat(id));
            format!(r#"{{"id": "{}", "instances": [{}]}}"#, level + 1, join_items(uses, used))
        };
        let keys =
            format!(r#""assemblies": [{{"id": "0", "instances": [{{"id": "a"}}]}}, {}]"#, join_items(levels, level));
        write_document("assembly", &keys).assert_rejects("solve a.json", cause);
    }
}

#[test]
fn nesting_in_a_file() {
    let deep = "[".repeat(MILLION) + &"]".repeat(MILLION);
    write_document("assembly", &format!(r#""steps": [{{"set": "a", "value": {deep}}}]"#))
        .assert_rejects("solve a.json", "recursion limit");
    let robot = "<robot>".repeat(MILLION);
    TestDirectory::with_file("a.urdf", robot)
        .assert_rejects("solve a.urdf", "65 levels of elements are more than the limit of 64");
}

#[test]
fn entities_of_xml() {
    let entities: String = (1..30).map(|level| format!(r#"<!ENTITY e{level} "&e{0};&e{0};">"#, level - 1)).collect();
    let robot = format!(r#"<!DOCTYPE robot [<!ENTITY e0 "ha">{entities}]><robot name="&e29;"/>"#);
    TestDirectory::with_file("a.urdf", robot).assert_rejects("solve a.urdf", "a.urdf:1: the file declares entities");
}

#[test]
fn shapes_and_triangles_of_an_export() {
    let spheres = |shapes: usize, instances: usize| {
        let part = format!(r#"{{"id": "p", "shapes": [{}]}}"#, join_items(shapes, |_| r#"{"sphere": 1}"#.into()));
        let instances = join_items(instances, |index| format!(r#"{{"id": "{index}", "part": "p", "fixed": true}}"#));
        write_document("assembly", &format!(r#""parts": [{part}], "instances": [{instances}]"#))
    };
    for extension in ["urdf", "step", "glb", "stl", "svg"] {
        spheres(2001, 2000)
            .assert_rejects(&format!("convert a.json a.{extension}"), "shapes are more than the limit of 4000000");
    }
    spheres(1, 6000).assert_rejects("convert a.json a.stl", "triangles are more than the limit of 20000000");
}

#[test]
fn a_count_in_a_header() {
    let stl = [&[0; 80][..], &u32::MAX.to_le_bytes(), &[0; 50]].concat();
    assert_mesh_rejected("a.stl", stl, "the header counts 4294967295 triangles, but the file holds 1");
}

#[test]
fn corners_of_a_face() {
    let saw: String = (0..100_000).map(|index| format!("v {index} {} 0\n", index % 2)).collect();
    let face: String = (1..=100_001).map(|vertex| format!(" {vertex}")).collect();
    assert_mesh_rejected(
        "a.obj",
        format!("{saw}v 0 9 0\nf{face}"),
        "corners of one concave face are more than the limit of 100000",
    );
}

#[test]
fn bytes_of_a_file() {
    for name in ["a.json", "a.urdf"] {
        let directory = TestDirectory::with_file(name, "");
        fs::File::options().write(true).open(directory.0.path().join(name)).unwrap().set_len((1 << 30) + 1).unwrap();
        directory.assert_rejects(&format!("solve {name}"), "bytes are more than the limit of 1073741824");
    }
}

#[test]
fn step_pose_end_effector_and_iteration_counts() {
    let directory = write_document(
        "dh",
        &format!(r#""convention": "standard", "rows": [{}]"#, join_items(99, |_| r#"{"a": 1}"#.into())),
    );
    fs::write(directory.0.path().join("one.jsonl"), "{}").unwrap();
    fs::write(directory.0.path().join("many.jsonl"), format!("[{}]", join_items(65, |_| "{}".into()))).unwrap();
    fs::write(directory.0.path().join("long.jsonl"), "{}\n".repeat(MILLION + 1)).unwrap();
    directory.assert_rejects(
        "sweep a.json --joint joint1 --from 0 --to 1 --steps 999999 --out a.glb",
        "bytes of frames are more than",
    );
    let ik = "ik a.json --tip link9 --targets one.jsonl";
    for (line, cause) in [
        (
            "sweep a.json --joint joint1 --from 0 --to 1 --steps 1000001".into(),
            "steps are more than the limit of 1000000",
        ),
        (format!("{ik} --line 1000001"), "steps are more than the limit of 1000000"),
        ("fk a.json --tip link9 --to joint1=1 --steps 500000".into(), "poses are more than the limit of 50000000"),
        (format!("{ik} --iterations 1000001"), "iterations are more than the limit of 1000000"),
        (format!("{ik} --restarts 1000001"), "restarts are more than the limit of 1000000"),
        (ik.replace("one", "long"), "targets are more than the limit of 1000000"),
        (format!("ik a.json{} --targets many.jsonl", " --tip link9".repeat(65)), "tips are more than the limit of 64"),
    ] {
        directory.assert_rejects(&line, cause);
    }
}

#[test]
fn the_length_of_a_drive() {
    let four_bar = include_str!("../../../../docs/examples/four-bar.json");
    TestDirectory::with_file("a.json", four_bar)
        .assert_rejects("solve a.json --set drive=1e11", "steps of a drive are more than the limit of 1000000");
}

#[test]
#[cfg(feature = "interference")]
fn broad_phase_pair_count() {
    let instances = join_items(4500, |index| format!(r#"{{"id": "{index}", "part": "p", "fixed": true}}"#));
    write_document(
        "assembly",
        &format!(r#""parts": [{{"id": "p", "shapes": [{{"box": [1, 1, 1]}}]}}], "instances": [{instances}]"#),
    )
    .assert_rejects("clash a.json --threads 1", "more than the limit of 10000000");
}

#[cfg(feature = "formats")]
mod scenes {
    use std::io::{Cursor, Write};

    use super::{assert_mesh_rejected, join_items};

    /// Scene graphs over a mesh of 1,000 triangles: the depth, the branching factor, and the expected error.
    const TREES: [(usize, usize, &str); 3] = [
        (15, 2, "triangles are more than the limit of 20000000"),
        (50, 2, "placed nodes are more than the limit of 1000000"),
        (9999, 1, "levels of nodes are more than the limit of 64"),
    ];

    #[test]
    fn gltf() {
        for (levels, uses, cause) in TREES {
            let nodes = join_items(levels, |level| {
                format!(r#"{{"children": [{}]}}"#, join_items(uses, |_| (level + 1).to_string()))
            });
            let text = format!(
                r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{nodes}, {{"mesh": 0}}],
                "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
                "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3000, "type": "VEC3"}}],
                "bufferViews": [{{"buffer": 0, "byteLength": 36000}}], "buffers": [{{"uri": "data:;base64,{}"}}]}}"#,
                "A".repeat(48_000)
            );
            assert_mesh_rejected("a.gltf", text, cause);
        }
    }

    #[test]
    fn collada() {
        for (levels, uses, cause) in TREES {
            let node = |level| {
                format!(
                    r#"<node id="{level}">{}</node>"#,
                    format!(r##"<instance_node url="#{}"/>"##, level + 1).repeat(uses)
                )
            };
            let text = format!(
                r##"<COLLADA><geometry id="g"><mesh><source id="s"><float_array id="f">0 0 0</float_array>
                <technique_common><accessor source="#f"/></technique_common></source>
                <vertices><input semantic="POSITION" source="#s"/></vertices>
                <triangles><input semantic="VERTEX"/><p>{}</p></triangles></mesh></geometry>
                {}<node id="{levels}"><instance_geometry url="#g"/></node>
                <visual_scene><node><instance_node url="#0"/></node></visual_scene></COLLADA>"##,
                "0 ".repeat(3000),
                String::from_iter((0..levels).map(node))
            );
            assert_mesh_rejected("a.dae", text, cause);
        }
    }

    #[test]
    fn one_array_for_many_meshes() {
        for (step, cause) in [(0, "there are no triangles"), (1, "is accessed with too many different layouts")] {
            let geometry = |index: usize| {
                format!(
                    r##"<instance_geometry url="#{index}"/><geometry id="{index}"><mesh><source id="{index}">
                    <technique_common><accessor source="#f" offset="{}"/></technique_common></source>
                    <vertices><input semantic="POSITION" source="#{index}"/></vertices></mesh></geometry>"##,
                    step * index
                )
            };
            let numbers = "0 ".repeat(300_000);
            let geometries = String::from_iter((0..2000).map(geometry));
            let text = format!(
                r#"<COLLADA><float_array id="f">{numbers}</float_array><visual_scene>{geometries}</visual_scene></COLLADA>"#
            );
            assert_mesh_rejected("a.dae", text, cause);
        }
    }

    /// Builds a 3MF archive whose last entry is `model`.
    fn build_archive(model: &str) -> Vec<u8> {
        let relationships = r#"<Relationships><Relationship Target="/a.model" Type="/3dmodel"/></Relationships>"#;
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in [("_rels/.rels", relationships), ("a.model", model)] {
            archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    #[test]
    fn threemf() {
        for (levels, uses, cause) in TREES {
            let object = |level| {
                format!(
                    r#"<object id="{level}">{}</object>"#,
                    format!(r#"<component objectid="{}"/>"#, level + 1).repeat(uses)
                )
            };
            let model = format!(
                r#"<model>{}<object id="{levels}"><mesh><vertex x="0" y="0" z="0"/>{}</mesh></object><item objectid="0"/></model>"#,
                String::from_iter((0..levels).map(object)),
                r#"<triangle v1="0" v2="0" v3="0"/>"#.repeat(1000)
            );
            assert_mesh_rejected("a.3mf", build_archive(&model), cause);
        }
    }

    #[test]
    fn uncompressed_archive_size() {
        /// The offset of the uncompressed size in a zip central directory entry.
        const SIZE: usize = 24;
        let mut bytes = build_archive(&" ".repeat(1 << 22));
        let entry = bytes.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
        for (size, cause) in [(1 << 31, "unpacked bytes are more than the limit of 2147483648"), (9_u32, "a.model")] {
            bytes[entry + SIZE..][..4].copy_from_slice(&size.to_le_bytes());
            assert_mesh_rejected("a.3mf", &bytes, cause);
        }
    }
}
