//! Recording a motion, for an animation. Put the recording in a `mateline_save_options`.

use ::mateline::assembly::Instance;
use mateline::exchange::{Overlap, Recording};

use crate::assembly::mateline_assembly;
use crate::interference::{Clashes, mateline_clashes};
use crate::kinematics::{mateline_robot, mateline_trajectory};
use crate::prelude::*;

/// The poses of an assembly's instances over time, and their clashes.
pub struct mateline_recording(Handle<Recording>);
handle!(mateline_recording, Recording);

/// Creates a recording without frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_recording_new(
    result: *mut *mut mateline_recording,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create(result, error, || Ok(Recording::default()))
}

/// Frees a recording.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_recording_free(recording: *mut mateline_recording) {
    free(recording);
}

fn list_overlaps(clashes: &Clashes, frame: usize, ids: &Ids) -> ApiResult<Vec<Overlap>> {
    if frame >= clashes.frames.len() {
        return Err(ApiError::invalid(format_args!("the clashes have no frame {frame}")));
    }
    let pairs = clashes.pairs().iter().enumerate().filter(|(_, pair)| pair.frame == frame && pair.is_clash != 0);
    let overlap = |(index, pair): (usize, &crate::interference::mateline_pair)| {
        let instances = [ids.unpack::<Instance>(pair.a)?, ids.unpack(pair.b)?];
        Ok(Overlap { instances, mesh: clashes.overlap(index).unwrap_or_default() })
    };
    pairs.map(overlap).collect()
}

/// Adds the assembly in its current configuration. `seconds` must be non-negative and strictly increasing,
/// and the instances must not change. Unless `clashes` is null, its clashes at the index `frame` are shown in red.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_recording_add_frame(
    recording: *mut mateline_recording,
    seconds: f64,
    assembly: *const mateline_assembly,
    clashes: *const mateline_clashes,
    frame: usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(recording, error, |recording, _| {
        let (assembly, ids) = Opaque::get(assembly)?;
        let overlaps = Opaque::get_optional(clashes)?.map(|clashes| list_overlaps(clashes, frame, ids)).transpose()?;
        Ok(recording.add_frame(seconds, assembly, overlaps.unwrap_or_default())?)
    })
}

/// Adds each sample of a robot's trajectory, the first at `seconds` and the others `interval` apart.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_recording_add_trajectory(
    recording: *mut mateline_recording,
    seconds: f64,
    interval: f64,
    robot: *const mateline_robot,
    trajectory: *const mateline_trajectory,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(recording, error, |recording, _| {
        Ok(recording.add_postures(seconds, interval, Opaque::get(robot)?.0, &Opaque::get(trajectory)?.0.states)?)
    })
}
