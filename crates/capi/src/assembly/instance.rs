//! Instances, sub-assemblies and poses. Every pose is in world coordinates, including nested ones.

use mateline::assembly::{Assembly, Instance};
use mateline::base::Arena;
use mateline::geom::Axis;

use super::items::{mateline_assembly, owned_text};
use super::shape::optional_colour;
use crate::prelude::*;

/// One occurrence of a part; or a sub-assembly, which is an instance that others have as their `parent`.
#[repr(C)]
#[derive(Default)]
pub struct mateline_instance_desc {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Unique among the instances, or null.
    pub name: *const c_char,
    /// An integer for the caller's use.
    pub tag: u64,
    /// The instance's part, or `MATELINE_NO_ID`.
    pub part: mateline_id,
    /// The instance that contains this one, or `MATELINE_NO_ID`.
    pub parent: mateline_id,
    /// The pose in the world.
    pub pose: mateline_pose,
    /// Red, green, blue and opacity, from 0 to 1. All zero means the parent's, or else the part's.
    pub colour: [f64; 4],
    /// Whether the instance is fixed to its parent, or to the world if it has no parent.
    pub fixed: mateline_bool,
    /// Whether the children can move relative to each other. Otherwise they form one rigid body.
    pub flexible: mateline_bool,
    /// Whether the instance is excluded, with its children and the joints and mates on them.
    pub suppressed: mateline_bool,
}
versioned!(mateline_instance_desc);

impl mateline_instance_desc {
    unsafe fn decode(&self, ids: &Ids) -> ApiResult<Instance> {
        Ok(Instance {
            name: owned_text(self.name, "name")?,
            tag: self.tag,
            part: ids.unpack_optional(self.part)?,
            parent: ids.unpack_optional(self.parent)?,
            colour: optional_colour(self.colour),
            fixed: self.fixed != 0,
            suppressed: self.suppressed != 0,
            flexible: self.flexible != 0,
        })
    }
}

/// Adds an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_add_instance(
    assembly: *mut mateline_assembly,
    desc: *const mateline_instance_desc,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let desc = read_struct(desc, "desc")?;
        let id = optional_out(id, "id")?;
        let added = assembly.add_instance(desc.decode(ids)?, desc.pose.get()?)?;
        ids.register_and_write(id, added)
    })
}

/// Adds an instance with a copy of `source` as its children. Each copy moves independently, and the parts are shared.
/// The copied names get the prefix of the instance's name and a slash. If the instance has no name, the copies have
/// none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_add_subassembly(
    assembly: *mut mateline_assembly,
    source: *const mateline_assembly,
    desc: *const mateline_instance_desc,
    id: *mut mateline_id,
    error: *mut *mut mateline_error,
) -> mateline_status {
    fn register_new_items<T: Item>(arena: &Arena<T>, previous_count: usize, ids: &mut Ids) {
        for id in arena.newest(arena.len() - previous_count) {
            ids.register(id);
        }
    }
    let counts = |items: &Assembly| {
        [
            items.parts().len(),
            items.instances().len(),
            items.joints().len(),
            items.mates().len(),
            items.relations().len(),
        ]
    };
    edit(assembly, error, |assembly, ids| {
        let (source, _) = Opaque::get(source)?;
        let desc = read_struct(desc, "desc")?;
        let id = optional_out(id, "id")?;
        let [parts, instances, joints, mates, relations] = counts(assembly);
        let added = assembly.add_subassembly(source, desc.decode(ids)?, desc.pose.get()?)?;
        register_new_items(assembly.parts(), parts, ids);
        register_new_items(assembly.instances(), instances, ids);
        register_new_items(assembly.joints(), joints, ids);
        register_new_items(assembly.mates(), mates, ids);
        register_new_items(assembly.relations(), relations, ids);
        if let Some(id) = id {
            id.write(ids.pack(added));
        }
        Ok(())
    })
}

/// Returns the current description of an instance. The assembly owns the name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_instance(
    assembly: *const mateline_assembly,
    id: mateline_id,
    desc: *mut mateline_instance_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view_with_pool(assembly, error, |assembly, ids, pool| {
        let id = ids.unpack(id)?;
        let desc = out_struct(desc, "desc")?;
        let instance = assembly.instance(id)?;
        desc.write(mateline_instance_desc {
            struct_size: 0,
            name: pool.text(instance.name.as_deref()),
            tag: instance.tag,
            part: instance.part.map_or(MATELINE_NO_ID, |part| ids.pack(part)),
            parent: instance.parent.map_or(MATELINE_NO_ID, |parent| ids.pack(parent)),
            pose: (&assembly.pose(id)?).into(),
            colour: instance.colour.unwrap_or_default(),
            fixed: instance.fixed.into(),
            flexible: instance.flexible.into(),
            suppressed: instance.suppressed.into(),
        });
        Ok(())
    })
}

/// Replaces the description of an instance. A different `pose` has the effect of `mateline_assembly_set_pose`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_replace_instance(
    assembly: *mut mateline_assembly,
    id: mateline_id,
    desc: *const mateline_instance_desc,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let id = ids.unpack(id)?;
        let desc = read_struct(desc, "desc")?;
        if desc.pose == (&assembly.pose(id)?).into() {
            return Ok(assembly.replace_instance(id, desc.decode(ids)?)?);
        }
        // The two edits are made on a copy, so that an error in the second undoes the first.
        let mut edited = assembly.clone();
        edited.replace_instance(id, desc.decode(ids)?)?;
        edited.set_pose(id, desc.pose.get()?)?;
        *assembly = edited;
        Ok(())
    })
}

/// An instance in the tree of sub-assemblies.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_tree_entry {
    /// The instance.
    pub instance: mateline_id,
    /// The count of its ancestors.
    pub depth: usize,
}

/// Traverses the tree of sub-assemblies: lists the instances that are not suppressed, in depth-first pre-order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_walk(
    assembly: *const mateline_assembly,
    entries: *mut mateline_tree_entry,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, ids| {
        let entry = |(instance, depth)| mateline_tree_entry { instance: ids.pack(instance), depth };
        Buffer::new(entries, capacity, count, "entries")?.fill(assembly.walk().into_iter().map(entry))
    })
}

/// Lists the pose of every instance, in the order of `mateline_assembly_items`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_poses(
    assembly: *const mateline_assembly,
    poses: *mut mateline_pose,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, _| {
        let items = assembly.instances().iter().map(|(id, _)| (&assembly.poses()[id.index()]).into());
        Buffer::new(poses, capacity, count, "poses")?.fill_counted(assembly.instances().len(), items)
    })
}

/// Returns the pose of one instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_pose(
    assembly: *const mateline_assembly,
    instance: mateline_id,
    pose: *mut mateline_pose,
    error: *mut *mut mateline_error,
) -> mateline_status {
    view(assembly, error, |assembly, ids| {
        out(pose, "pose")?.write((&assembly.pose(ids.unpack(instance)?)?).into());
        Ok(())
    })
}

/// Moves an instance to `pose`, with its descendants, regardless of its constraints. Joints keep their coordinates, so
/// the next solve moves its kinematic children with it, and moves it back if it has a kinematic parent. To move an
/// instance within its constraints, drag it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_set_pose(
    assembly: *mut mateline_assembly,
    instance: mateline_id,
    pose: *const mateline_pose,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| Ok(assembly.set_pose(ids.unpack(instance)?, read(pose, "pose")?.get()?)?))
}

/// Rotates an instance by `angle` about an axis in the world, with the effect of `mateline_assembly_set_pose`. `origin`
/// and `direction` each point to three numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_assembly_turn(
    assembly: *mut mateline_assembly,
    instance: mateline_id,
    origin: *const f64,
    direction: *const f64,
    angle: f64,
    error: *mut *mut mateline_error,
) -> mateline_status {
    edit(assembly, error, |assembly, ids| {
        let axis = Axis::new(read(origin.cast(), "origin")?, read(direction.cast(), "direction")?)?;
        Ok(assembly.turn(ids.unpack(instance)?, &axis, angle)?)
    })
}
