use crate::TestDirectory;

/// The punch fills z from offset − 1 to offset + 1, and the sheet from 10 to 11. The stop lies on the sheet.
const PRESS: &str = r#"{"mateline": 1, "kind": "assembly",
 "parts": [{"id": "plate", "shapes": [{"box": [20, 20, 1]}]}, {"id": "block", "shapes": [{"box": [2, 2, 2]}]}],
 "instances": [{"id": "frame", "fixed": true},
               {"id": "sheet", "part": "plate", "fixed": true, "pose": {"position": [0, 0, 10.5]}},
               {"id": "stop", "part": "block", "fixed": true, "pose": {"position": [9, 9, 12]}},
               {"id": "punch", "part": "block"}],
 "joints": [{"id": "ram", "type": "slider", "a": {"instance": "frame"}, "b": {"instance": "punch"},
             "limits": {"offset": [0, 20]}}]}"#;

fn capture_transcript(line: &str) -> String {
    let directory = TestDirectory::with_file("press.json", PRESS);
    let waypoints =
        "\u{feff}{\"values\": {\"ram.offset\": 0}}\r\n\r\n{\"ok\": true, \"values\": {\"ram.offset\": 5}}\r\n";
    std::fs::write(directory.0.path().join("way.jsonl"), waypoints).unwrap();
    std::fs::write(
        directory.0.path().join("bad.jsonl"),
        "{\"values\": {\"ram\": 0}}\n{\"values\": {\"ram\": \"1,5\"}}",
    )
    .unwrap();
    let (status, text) = directory.run(line);
    format!("$ mateline {line}\n{text}exit {status}\n")
}

#[test]
fn reports() {
    let lines = [
        "clash press.json",
        "clash press.json --set ram=9.5 --touch",
        "clash press.json --set ram=9.5 --ignore punch sheet",
        "clash press.json --set ram=7 --clearance 3 --chosen punch",
        "clash press.json --trajectory way.jsonl",
        "clash press.json --trajectory bad.jsonl",
        "clash press.json --chosen die",
        "clash press.json --clearance -1",
        "sweep press.json --joint ram --from 0 --to 99 --steps 1 --clash",
    ];
    insta::assert_snapshot!(lines.map(capture_transcript).join("\n"));
}

#[test]
fn a_drive_stops_at_the_sheet() {
    let (status, text) =
        TestDirectory::with_file("press.json", PRESS).run("solve press.json --set ram=20 --until-contact --json");
    let line: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(
        (status, &line["stop"], &line["contact"]),
        (1, &"contact".into(), &serde_json::json!(["sheet", "punch"]))
    );
    assert!((line["values"]["ram.offset"].as_f64().unwrap() - 9.0).abs() < 1e-5);
}

#[test]
fn clash_options_require_the_clash_flag() {
    let (status, text) = TestDirectory::with_file("press.json", PRESS)
        .run("sweep press.json --joint ram --from 0 --to 1 --steps 1 --touch");
    assert!(status == 2 && text.contains("--clash"), "{text}");
}

#[test]
fn a_part_with_only_an_exact_shape_is_named_as_unchecked() {
    let (_, text) = TestDirectory::with_file(
        "press.json",
        PRESS.replace(r#""shapes": [{"box": [20, 20, 1]}]"#, r#""step": "a.step""#),
    )
    .run("clash press.json");
    assert!(text.contains("not checked, having no collision shape: sheet"), "{text}");
}
