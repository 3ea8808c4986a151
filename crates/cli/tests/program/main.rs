//! End-to-end tests of the command-line tool.

#[cfg(feature = "interference")]
mod clash;
mod examples;
mod files;
mod input;
#[cfg(target_os = "linux")]
mod limits;
mod robots;

use std::fs;
use std::process::{Command, Output};

use tempfile::TempDir;

/// A temporary working directory for the tool.
struct TestDirectory(TempDir);

impl TestDirectory {
    fn with_file(name: &str, content: impl AsRef<[u8]>) -> Self {
        let directory = Self(tempfile::tempdir().unwrap());
        fs::write(directory.0.path().join(name), content).unwrap();
        directory
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mateline"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// Runs the tool, and returns its exit status and its stdout followed by its stderr.
    fn run(&self, line: &str) -> (i32, String) {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        (status.code().unwrap(), String::from_utf8([stdout, stderr].concat()).unwrap())
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }
}

const DOOR: &str = r#"{"mateline": 1, "kind": "assembly",
 "parts": [{"id": "leaf", "shapes": [{"box": [2, 4, 6]}]}],
 "instances": [{"id": "wall", "fixed": true},
               {"id": "Tür", "part": "leaf"}],
 "joints": [{"id": "hinge", "type": "revolute",
             "a": {"instance": "wall", "frame": {"rotation": [1, 0, 0, 0]}},
             "b": {"instance": "Tür"}}],
 "steps": [{"set": "hinge", "value": 30}]}"#;
