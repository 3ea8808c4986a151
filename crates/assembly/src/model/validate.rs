//! Validates an item against the model that it is about to enter, and normalises it.

use mateline_base::limits::{self, check_finite};
use mateline_geom::Pose;

use crate::model::error::{AssemblyError, Cause, InItem};
use crate::model::feature::Frame;
use crate::model::instance::{Instance, InstanceId};
use crate::model::joint::{Joint, JointId};
use crate::model::mate::Mate;
use crate::model::part::validate_colour;
use crate::model::relation::Relation;
use crate::model::resolve::{lower_mate, resolve_frame, resolve_joint_frames};
use crate::model::state::State;
use crate::model::tables::{Model, get_item};
use crate::model::validation_error::{ValidationError, require};
use crate::model::value::{PerValue, Value, Values};

/// Validates `instance`, which is new or replaces the instance `replaced`.
pub fn validate_instance(
    model: &Model,
    replaced: Option<InstanceId>,
    instance: &Instance,
) -> Result<(), AssemblyError> {
    let mut subtree_height = 0;
    if let (Some(id), Some(parent)) = (replaced, instance.parent)
        && instance.parent != model.instances[id].parent
    {
        require(!model.is_in_subtree(parent, id), "an instance cannot be its own ancestor")?;
        let get_depth = |descendant| model.ancestry(descendant).take_while(|&ancestor| ancestor != id).count();
        subtree_height = model.collect_subtree(id).into_iter().map(get_depth).max().unwrap_or(0);
    }
    if let Some(part) = instance.part {
        get_item(&model.parts, part)?;
    }
    if let Some(parent) = instance.parent {
        get_item(&model.instances, parent)?;
        let depth = model.ancestry(parent).count() + subtree_height;
        limits::check_count("levels of sub-assemblies", depth, limits::MAX_NESTING_DEPTH)?;
    }
    Ok(validate_colour(instance.colour)?)
}

/// Validates and normalises `joint`, which is new or replaces the joint `replaced`, and returns its coordinates.
///
/// A coordinate that is not in `given_values` keeps its value in a replaced joint. In a new joint it is zero if it is
/// a constant, and is measured from the poses otherwise.
pub fn normalize_joint(
    model: &Model,
    state: &State,
    replaced: Option<JointId>,
    joint: &mut Joint,
    given_values: &[(Value, f64)],
) -> Result<Values, AssemblyError> {
    let frames = [resolve_frame(model, &joint.a)?, resolve_frame(model, &joint.b)?];
    for (end, resolved) in [&mut joint.a, &mut joint.b].into_iter().zip(frames) {
        if let Frame::Pose(frame) = &mut end.frame {
            *frame = resolved;
        }
    }
    if joint.a.instance == joint.b.instance {
        return Err(Cause::SameInstance(model.get_label(joint.a.instance)).into());
    }
    joint.normalize_parameters()?;

    let kind = joint.kind;
    let mut values = Values::default();
    if let Some(id) = replaced {
        for &value in kind.values() {
            values[value] = state.values[id.index()][value];
        }
    } else if kind.free_values().iter().any(|free| given_values.iter().all(|(value, _)| value != free)) {
        let [world_from_a, world_from_b] = joint.instances().map(|instance| &state.poses[instance.index()]);
        values = joint.build_motion(frames, &values).compute_coordinates(&world_from_a.inv_mul(world_from_b), &values);
        for &value in kind.free_values() {
            values[value] = joint.select_initial_value(value, values[value]);
        }
    }
    for &(value, number) in given_values {
        if !kind.values().contains(&value) {
            return Err(ValidationError::NoSuchValue { joint_kind: kind.name(), value }.into());
        }
        values[value] = check_finite(value.name(), number)?;
    }
    Ok(PerValue(Value::ALL.map(|value| joint.clamp(value, values[value]))))
}

/// Validates `mate`, sorts its range, and selects a missing alignment from `poses`.
pub fn normalize_mate(model: &Model, poses: &[Pose], mate: &mut Mate) -> Result<(), AssemblyError> {
    mate.normalize_extent()?;
    mate.align = mate.align.or(lower_mate(model, poses, mate)?.align);
    Ok(())
}

/// Validates `relation`, and computes a missing offset from `state`.
pub fn normalize_relation(model: &Model, state: &State, relation: &mut Relation) -> Result<(), AssemblyError> {
    model.check_free(relation.a)?;
    model.check_free(relation.b)?;
    require(relation.a != relation.b, "a relation cannot couple a value to itself")?;
    let ratio = check_finite("ratio", relation.ratio)?;
    let offset = relation.offset.unwrap_or(state[relation.b] - ratio * state[relation.a]);
    relation.offset = Some(check_finite("offset", offset)?);
    Ok(())
}

/// Checks that every joint and mate is still valid after named features have changed.
pub fn validate_feature_references(model: &Model, poses: &[Pose]) -> Result<(), AssemblyError> {
    for (id, _) in model.joints.iter() {
        resolve_joint_frames(model, id)?;
    }
    for (id, mate) in model.mates.iter() {
        lower_mate(model, poses, mate).in_item(|| model.get_label(id))?;
    }
    Ok(())
}
