//! The result of a check. It is a copy, and stays valid when the assembly or the checker is changed or freed.

use mateline::geom::Mesh;

use crate::assembly::mateline_stop;
use crate::mesh::mateline_mesh;
use crate::prelude::*;

/// The frames, pairs and contacts that a check found. A check at rest has one frame.
pub struct mateline_clashes(Handle<Clashes>);
handle!(mateline_clashes, Clashes);

/// The classification of a pair of instances.
pub type mateline_pair_kind = u32;
/// The solids have a common volume. This is a clash.
pub const MATELINE_PAIR_OVERLAP: mateline_pair_kind = 0;
/// The common volume lies within the thread zones of both parts.
pub const MATELINE_PAIR_THREAD: mateline_pair_kind = 1;
/// The common volume lies within the union of the thread zones, but not within those of both parts. This is a clash.
pub const MATELINE_PAIR_THREAD_DEPTH: mateline_pair_kind = 2;
/// The overlap is no deeper than the sum of the two parts' chord tolerances.
pub const MATELINE_PAIR_FACETING: mateline_pair_kind = 3;
/// The solids have no common volume, and their distance is at most 0.001 mm.
pub const MATELINE_PAIR_TOUCH: mateline_pair_kind = 4;
/// The distance is below the required clearance. This is a clash.
pub const MATELINE_PAIR_CLEARANCE: mateline_pair_kind = 5;

/// Two instances that overlap, touch or violate the clearance.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_pair {
    /// The instance that is first in the assembly's order.
    pub a: mateline_id,
    /// The other instance.
    pub b: mateline_id,
    /// The index of the frame in which the pair was found.
    pub frame: usize,
    /// The classification.
    pub kind: mateline_pair_kind,
    /// Whether `kind` is a clash.
    pub is_clash: mateline_bool,
    /// The common volume, or -1 if a mesh encloses no volume.
    pub volume: f64,
    /// The diameter of the largest ball found inside the common volume, or -1 for an overlap without a volume.
    pub depth: f64,
    /// The minimum distance, which is 0 for an overlap.
    pub distance: f64,
    /// The location, in world coordinates. For a touch or a clearance violation, the closest points on `a` and on `b`.
    /// Otherwise the minimum and the maximum corner of the overlap's bounding box.
    pub place: [[f64; 3]; 2],
}

/// The closest approach: the minimum distance between instances that are in relative motion.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_approach {
    /// The instance that is first in the assembly's order, or `MATELINE_NO_ID` if no pair is in relative motion.
    pub a: mateline_id,
    /// The other instance.
    pub b: mateline_id,
    /// The distance, which is 0 if the instances touch or overlap.
    pub distance: f64,
    /// The path parameter: the swept coordinate, or a fractional waypoint index.
    pub value: f64,
    /// The closest points on `a` and on `b`, in world coordinates.
    pub points: [[f64; 3]; 2],
}

/// One frame of a motion.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_clash_frame {
    /// The path parameter: the swept coordinate, or the waypoint's index.
    pub value: f64,
    /// Whether the mechanism reached this frame without a conflict.
    pub ok: mateline_bool,
    /// The termination reason if the frame was not reached. The mechanism then stays at the last frame that it reached.
    pub stop: mateline_stop,
    /// The closest approach in this frame.
    pub closest: mateline_approach,
}

/// An interval of a motion during which two instances clash.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_contact {
    /// The instance that is first in the assembly's order.
    pub a: mateline_id,
    /// The other instance.
    pub b: mateline_id,
    /// The path parameter at which the clash begins, in the direction of the motion.
    pub from: f64,
    /// The path parameter at which the clash ends.
    pub to: f64,
    /// Whether the clash is certain. If not, some of the interval is included because it could not be proven clear.
    pub proven: mateline_bool,
}

/// The summary of a check.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_clash_summary {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Whether the check is clash-free: every frame was reached, and nothing clashes in or between the frames.
    pub clear: mateline_bool,
    /// Whether every frame is `ok`. The path to a frame that was not reached is not checked.
    pub ok: mateline_bool,
    /// The number of instances that have collision geometry.
    pub instances: usize,
    /// For a check at rest, the number of pairs on which the narrow phase ran. Cached results are not counted.
    pub examined: usize,
    /// The closest approach over the whole path.
    pub closest: mateline_approach,
    /// An upper estimate of the distance between the interpolated path and the mechanism's true path.
    pub accuracy: f64,
}
versioned!(mateline_clash_summary);

/// The content of a `mateline_clashes`.
#[derive(Default)]
pub struct Clashes {
    pub(super) summary: mateline_clash_summary,
    pub(crate) frames: Vec<mateline_clash_frame>,
    pub(super) pairs: Vec<mateline_pair>,
    pub(super) contacts: Vec<mateline_contact>,
    /// Whether an allocation for a frame failed.
    pub(super) is_out_of_memory: bool,
    /// The Rust form of each of `pairs`.
    #[cfg(feature = "interference")]
    pub(super) source_pairs: Vec<mateline::interference::Pair>,
}

impl Clashes {
    /// Returns the pairs of all frames.
    pub fn pairs(&self) -> &[mateline_pair] {
        &self.pairs
    }

    /// Returns the common volume of the pair at `index`, in world coordinates.
    pub fn overlap(&self, index: usize) -> Option<Mesh> {
        #[cfg(feature = "interference")]
        return self.source_pairs.get(index)?.overlap_mesh();
        #[cfg(not(feature = "interference"))]
        None
    }
}

/// Writes the summary of `clashes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_clashes_summary(
    clashes: *const mateline_clashes,
    summary: *mut mateline_clash_summary,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error => view(clashes, error, |clashes, _| {
        out_struct(summary, "summary")?.write(clashes.summary);
        Ok(())
    }))
}

/// Lists the pairs, by frame and then in the order of the instances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_clashes_pairs(
    clashes: *const mateline_clashes,
    pairs: *mut mateline_pair,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error => view(clashes, error, |clashes, _| {
        Buffer::new(pairs, capacity, count, "pairs")?.fill(clashes.pairs.iter().copied())
    }))
}

/// Lists the frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_clashes_frames(
    clashes: *const mateline_clashes,
    frames: *mut mateline_clash_frame,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error => view(clashes, error, |clashes, _| {
        Buffer::new(frames, capacity, count, "frames")?.fill(clashes.frames.iter().copied())
    }))
}

/// Lists the contact intervals of a motion, including those between frames, sorted by instances and then in the
/// direction of the motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_clashes_contacts(
    clashes: *const mateline_clashes,
    contacts: *mut mateline_contact,
    capacity: usize,
    count: *mut usize,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error => view(clashes, error, |clashes, _| {
        Buffer::new(contacts, capacity, count, "contacts")?.fill(clashes.contacts.iter().copied())
    }))
}

/// Creates a mesh of the common volume of the pair at `index`, in world coordinates. The mesh is empty if the pair has
/// no volume.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_clashes_overlap(
    clashes: *const mateline_clashes,
    index: usize,
    result: *mut *mut mateline_mesh,
    error: *mut *mut mateline_error,
) -> mateline_status {
    supported!(error, result => create_from(clashes, result, error, |clashes, _| {
        let pair_count = clashes.pairs.len();
        if index >= pair_count {
            return Err(ApiError::invalid(format_args!("there is no pair {index}; the pair count is {pair_count}")));
        }
        Ok(clashes.overlap(index).unwrap_or_default().into())
    }))
}

/// Frees the result of a check.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mateline_clashes_free(clashes: *mut mateline_clashes) {
    free(clashes);
}
