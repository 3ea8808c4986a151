//! `fk`, `ik`, and tables.

use std::fs;

use serde_json::{Value, json};

use super::TestDirectory;

/// Links of 300 and 200 in the plane.
const ARM: &str = r#"{"mateline": 1, "kind": "dh", "convention": "standard",
 "rows": [{"a": 300},
          {"a": 200, "limits": [-150, 150]}]}"#;

impl TestDirectory {
    fn run_json(&self, line: &str, status: i32) -> Vec<Value> {
        let (actual, printed) = self.run(&format!("{line} --json"));
        assert_eq!(actual, status, "{printed}");
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn with_targets(targets: impl AsRef<[u8]>) -> TestDirectory {
    let directory = TestDirectory::with_file("arm.json", ARM);
    fs::write(directory.0.path().join("t.jsonl"), targets).unwrap();
    directory
}

#[track_caller]
fn assert_near(actual: &Value, expected: Value) {
    let numbers = |value: &Value| value.as_array().map_or(vec![value.clone()], Vec::clone);
    for (one, other) in numbers(actual).iter().zip(numbers(&expected)) {
        assert!((one.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 1e-4, "{actual} is not {expected}");
    }
}

#[test]
fn fk_gives_a_pose_and_a_jacobian_in_degrees_along_a_line() {
    let lines = TestDirectory::with_file("arm.json", ARM)
        .run_json("fk arm.json --tip link2@100,0,0 --to joint2=90 --steps 2", 0);
    assert_eq!((lines.len(), &lines[1]["values"]["joint2.angle"]), (3, &json!(45.0)));
    assert_near(&lines[2]["pose"]["position"], json!([300, 300, 0]));
    assert_near(&lines[2]["jacobian"]["joint2.angle"], json!([-300f64.to_radians(), 0, 0, 0, 0, 1]));
}

#[test]
fn ik_reports_each_target_and_fails_for_an_unreachable_one() {
    let directory = with_targets("\u{feff}{\"position\": [300, 200, 0]}\r\n\r\n{\"position\": [0, 6e2, 0]}");
    let lines = directory.run_json("ik arm.json --tip link2 --targets t.jsonl --set joint2=20 --solutions 9", 1);
    assert_near(&lines[0]["values"]["joint2.angle"], json!(90));
    assert_near(&lines[0]["solutions"][1]["joint2.angle"], json!(-90));
    assert_eq!((&lines[0]["ok"], &lines[1]["ok"]), (&json!(true), &json!(false)));
    assert_near(&lines[1]["position_error"], json!(100));

    let locked = directory.run_json("ik arm.json --tip link2 --targets t.jsonl --lock joint2", 1);
    assert_eq!((&locked[0]["ok"], &locked[0]["values"]["joint2.angle"]), (&json!(false), &json!(0.0)));
    let line =
        directory.run_json("ik arm.json --tip link2 --targets t.jsonl --set joint2=20 --line 2 --out line.glb", 1);
    assert_eq!(
        Vec::from_iter(line.iter().map(|sample| &sample["passage"])),
        ["smooth", "smooth", "smooth", "smooth", "out_of_reach"]
    );
}

#[test]
fn targets_accept_any_whitespace_and_encoding() {
    let line = "ik arm.json --tip link2 --targets t.jsonl";
    let expected = "{\"position\": [300, 200, 0]}\n{\"position\": [0, 400, 0]}\n";
    let wide = format!("\u{feff}{expected}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    for targets in [expected.replace('\n', "\r").into_bytes(), expected.replace(' ', "\n  ").into_bytes(), wide] {
        assert_eq!(with_targets(targets).run_json(line, 0), with_targets(expected).run_json(line, 0));
    }
}

#[test]
fn ik_failure_names_the_locked_coordinates() {
    let directory = with_targets(r#"{"position": [300, 200, 0]}"#);
    directory.run("convert arm.json held.json");
    fs::write(
        directory.0.path().join("held.json"),
        directory.read("held.json").replace("\"limits\"", "\"driven\": [\"angle\"], \"limits\""),
    )
    .unwrap();
    let (status, printed) = directory.run("ik held.json --tip link2 --targets t.jsonl");
    assert!(status == 1 && printed.ends_with("so the search locked them: joint2.angle\n"), "{printed}");
}

#[test]
fn ik_moves_two_end_effectors_and_writes_the_result() {
    let directory = with_targets(r#"[{"position": [0, 300, 0]}, {"position": [200, 300, 0]}]"#);
    directory
        .run_json("ik arm.json --tip link1 --tip link2 --weight 1 --weight 2,1 --targets t.jsonl --out end.json", 0);
    assert_near(&directory.run_json("solve end.json", 0)[0]["poses"]["link2"]["position"], json!([200, 300, 0]));
}

#[test]
fn a_table_goes_to_urdf_and_back_in_the_other_convention() {
    let directory = TestDirectory::with_file("arm.json", ARM);
    assert_eq!(directory.run("convert arm.json arm.urdf").0, 0);
    assert_eq!(directory.run("convert arm.urdf table.json --dh modified --tip link2").0, 0);
    insta::assert_snapshot!(directory.read("table.json"));
}

#[test]
fn invalid_targets_and_tables_are_rejected_with_their_location() {
    let targets = [
        "",
        "{}\n{\"position\": [0,5, 1, 2]}",
        "{\"rotation\": [0, 0, 0, 0]}",
        "{\"at\": 1}",
        "[{}, {}]",
        "{\"position\":",
    ];
    let mut results =
        Vec::from(targets.map(|targets| with_targets(targets).run("ik arm.json --tip link2 --targets t.jsonl")));
    results.extend(
        ["hand", "link2@1,2"].map(|tip| with_targets("{}").run(&format!("ik arm.json --tip {tip} --targets t.jsonl"))),
    );
    let tables = [("200", "2e20"), ("standard", "craig"), ("\"a\": 300", "\"r\": 300")];
    results.extend(
        tables.map(|(old, new)| TestDirectory::with_file("arm.json", ARM.replace(old, new)).run("solve arm.json")),
    );
    assert!(results.iter().all(|(status, _)| *status == 2));
    insta::assert_snapshot!(String::from_iter(results.into_iter().map(|(_, message)| message)));
}
