#![no_main]

use mateline_base::Control;
use mateline_kinematics::{Robot, urdf};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let control = &Control::default();
    let Ok(import) = urdf::import(bytes, "in.urdf".as_ref(), &[], control) else { return };
    if let Ok(robot) = Robot::new(&import.assembly, control) {
        let _ = robot.compute_state(robot.values(), control);
    }
    if !mateline_fuzz::escapes_directory(&import.assembly)
        && let Ok(export) = urdf::export(&import.assembly, "out", control)
    {
        urdf::import(&export.bytes, "out.urdf".as_ref(), &[], control).expect("what was written reads back");
    }
});
