//! Input variants that editors produce, and invalid input.

use std::process::Stdio;

use crate::{DOOR, TestDirectory};

#[test]
fn encoding_and_line_endings_do_not_change_the_result() {
    let expected = TestDirectory::with_file("door.json", DOOR).run("solve door.json --json");
    assert_eq!((expected.0, expected.1.lines().count()), (0, 2));
    let windows = format!("\u{feff}{}", DOOR.replace('\n', "\r\n\t"));
    let variants = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into_bytes(),
        DOOR.replace("\"mateline\": 1", "\"$schema\": \"x\", \"mateline\": 1.0").replace("30", "3E+1").into_bytes(),
    ];
    for variant in variants {
        assert_eq!(TestDirectory::with_file("TÜR.JSON", variant).run("solve TÜR.JSON --json"), expected);
    }
}

#[test]
fn errors_give_the_file_the_location_and_the_cause() {
    let mut invalid_documents: Vec<Vec<u8>> = [
        ("\"mateline\": 1", "\"mateline\": 2"),
        ("\"mateline\": 1,", ""),
        ("\"assembly\"", "\"asembly\""),
        ("\"fixed\"", "\"fixd\""),
        ("\"fixed\": true", "\"fixed\": true, \"fixed\": false"),
        ("\"parts\"", "\"unit\": \"ft\", \"parts\""),
        ("[2, 4, 6]", "[2,5, 4, 6]"),
        ("[2, 4, 6]", "[2, 4, 1e999]"),
        ("[1, 0, 0, 0]", "[0, 0, 0, 0]"),
        ("{\"instance\": \"Tür\"}", "{\"instance\": \"\\u001b[2Jdoor\"}"),
        ("30}]}", "30}"),
        ("30}]}", "30}]} {}"),
        ("30}", "30,5}"),
        ("30}", ".5}"),
        ("30}", "30.}"),
        ("30}", "\"30\"}"),
        ("\"set\": \"hinge\", \"value\": 30", "\"set\": {\"hinge\": 1, \"hinge\": 2}"),
        ("\"parts\"", "// Parts\n\"parts\""),
        ("\"wall\", ", "“wall”, "),
        ("\"box\": [2, 4, 6]", r#""mesh": "C:\meshes\a.stl""#),
        ("[2, 4, 6]", "[2, 4, null]"),
        ("[2, 4, 6]", "\u{a0}[2, 4, 6]"),
        (DOOR, "[]"),
        (DOOR, ""),
    ]
    .map(|(good, bad)| DOOR.replace(good, bad).into())
    .into();
    invalid_documents.push(DOOR.chars().map(|latin_1| latin_1 as u8).collect());
    let (statuses, messages): (Vec<_>, String) = invalid_documents
        .iter()
        .map(|document| TestDirectory::with_file("door.json", document).run("solve door.json"))
        .unzip();
    assert_eq!(statuses, vec![2; invalid_documents.len()]);
    insta::assert_snapshot!(messages);
}

#[test]
fn control_characters_in_names_are_escaped() {
    let directory = TestDirectory::with_file("door.json", DOOR.replace("hinge", r"\u001b[2J\u009b\u202e\n"));
    for line in ["solve door.json", "solve door.json --json --timing"] {
        let (status, printed) = directory.run(line);
        assert!(
            status == 0
                && printed.contains(r"\u001b[2J\u009b\u202e")
                && !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}'])
        );
    }
}

#[test]
fn broken_pipe_changes_neither_the_status_nor_the_file() {
    let directory = TestDirectory::with_file("door.json", DOOR);
    let mut sweep =
        directory.command("sweep door.json --joint hinge --from 0 --to 90 --steps 2000 --json --out last.json");
    let mut child = sweep.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(0), 0));
    assert!(directory.read("last.json").contains("\"angle\": 90"));
}
