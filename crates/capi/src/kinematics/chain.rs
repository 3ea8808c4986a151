//! The pose and the Jacobian of one end effector (tip).

use mateline::kinematics::Chain;

use super::robot::mateline_robot;
use crate::assembly::mateline_twist;
use crate::prelude::*;

/// The kinematics of one end effector of a robot. It is immutable, so threads can share it. Its calls take all of the
/// robot's coordinates.
pub struct mateline_chain(Handle<Chain>);
handle!(mateline_chain, Chain);

/// Creates the chain to the frame `offset` on `instance`. A null `offset` is the instance's own frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_chain_new(
    robot: *const mateline_robot,
    instance: mateline_id,
    offset: *const mateline_pose,
    result: *mut *mut mateline_chain,
    error: *mut *mut mateline_error,
) -> mateline_status {
    create_from(robot, result, error, |robot, ids| {
        let offset = if offset.is_null() { Default::default() } else { read(offset, "offset")?.get()? };
        Ok(Chain::new(robot, ids.unpack(instance)?, &offset)?)
    })
}

/// Frees a chain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_chain_free(chain: *mut mateline_chain) {
    free(chain);
}

/// Writes the end effector's `pose` at the coordinates `values`, in world coordinates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_chain_pose(
    chain: *const mateline_chain,
    values: *const f64,
    value_count: usize,
    pose: *mut mateline_pose,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(chain, error, |chain, _| {
        out(pose, "pose")?.write((&chain.pose(slice(values, value_count, "values")?)?).into());
        Ok(())
    })
}

/// Writes the geometric Jacobian. `columns` receives, for each of `values`, the end effector's twist at a unit rate of
/// that coordinate. A dependent coordinate has a zero column. `pose`, unless null, receives the end effector's pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_chain_jacobian(
    chain: *const mateline_chain,
    values: *const f64,
    value_count: usize,
    columns: *mut mateline_twist,
    pose: *mut mateline_pose,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(chain, error, |chain, _| {
        let values = slice(values, value_count, "values")?;
        let pose = optional_out(pose, "pose")?;
        let tip = chain.jacobian(values, slice_mut(columns.cast(), value_count, "columns")?)?;
        if let Some(pose) = pose {
            pose.write((&tip).into());
        }
        Ok(())
    })
}

/// Runs `mateline_chain_jacobian` for `sets` consecutive sets of coordinates. `value_count` is the length of the whole
/// array.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_chain_jacobian_batch(
    chain: *const mateline_chain,
    sets: usize,
    values: *const f64,
    value_count: usize,
    control: *const mateline_control,
    columns: *mut mateline_twist,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(chain, error, |chain, _| {
        let values = slice(values, value_count, "values")?;
        let columns = slice_mut(columns.cast(), value_count, "columns")?;
        controlled(control, |control| chain.jacobian_batch(sets, values, columns, control))
    })
}
