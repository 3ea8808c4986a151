//! The examples in the manual, and the pictures that were made from them.

use std::fs;
use std::path::Path;

use super::TestDirectory;

fn get_docs_directory() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs"))
}

/// Returns a directory with a copy of every example.
fn copy_examples() -> TestDirectory {
    let directory = TestDirectory(tempfile::tempdir().unwrap());
    for file in fs::read_dir(get_docs_directory().join("examples")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), directory.0.path().join(file.file_name())).unwrap();
    }
    directory
}

#[test]
fn every_example_is_listed_and_ends_solved() {
    let directory = copy_examples();
    let names = fs::read_dir(&directory.0).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    for name in names.filter(|name| name.ends_with(".json")) {
        assert!(directory.read("README.md").contains(&name), "{name} is not listed");
        let (status, lines) = directory.run(&format!("solve {name} --json"));
        assert_eq!(status, i32::from(name == "conflict.json"), "{name}: {lines}");
        assert!(lines.lines().last().unwrap().starts_with(r#"{"ok":true"#), "{name}: {lines}");
    }
}

/// To regenerate the images, run the page's commands in `docs/images`.
#[test]
#[cfg(feature = "interference")]
fn manual_images_match_their_commands() {
    let directory = copy_examples();
    let page = fs::read_to_string(get_docs_directory().join("pictures.md")).unwrap();
    let commands: Vec<_> = page.lines().filter_map(|line| line.strip_prefix("mateline ")).collect();
    assert_eq!(commands.len(), 3);
    for command in commands {
        directory.run(&command.replace("docs/examples/", ""));
        let name = command.rsplit(' ').next().unwrap();
        assert!(
            directory.read(name) == fs::read_to_string(get_docs_directory().join("images").join(name)).unwrap(),
            "{name} is stale"
        );
    }
}
