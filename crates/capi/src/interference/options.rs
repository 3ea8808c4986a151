//! The options of a check.

use crate::prelude::*;

/// The margins by which a thread zone exceeds its cosmetic thread. Zero is a margin of zero, not the default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct mateline_thread_margins {
    /// The radial margin, inside and outside, as a fraction of each radius. The default is 0.03.
    pub radial: f64,
    /// The axial margin at each end, as a fraction of the major radius. The default is 0.05.
    pub axial: f64,
    /// The minimum margin: a length that is added to the outer radius, and the lower bound on the axial margin. The
    /// default is 0.001 mm.
    pub least: f64,
    /// The minor radius of a thread that specifies none, as a fraction of the major radius. The default is 0.8.
    pub default_minor: f64,
    /// The maximum fraction of an overlap's volume that may lie outside a zone. The default is 0.0001.
    pub outside: f64,
}

/// The options of a check. By default every pair is checked, and only overlaps are reported. A sub-assembly represents
/// its descendants.
#[repr(C)]
#[derive(Default)]
pub struct mateline_clash_options {
    /// Set by `MATELINE_INIT`.
    pub struct_size: usize,
    /// Whether to also report pairs at a distance of at most 0.001 mm.
    pub touch: mateline_bool,
    /// Whether to skip each pair of instances that a joint connects.
    pub skip_jointed: mateline_bool,
    /// Whether to check only within the selection: both instances of a pair must be in `chosen`.
    pub among_chosen: mateline_bool,
    /// The minimum clearance. A smaller distance is a clash.
    pub clearance: f64,
    /// The maximum depth of an overlap that counts as a touch, for poses that were stored in 32 bits. The rounding of
    /// meshes is tolerated without it.
    pub tolerance: f64,
    /// The selection. If it is not empty, only pairs with a selected instance are checked.
    pub chosen: *const mateline_id,
    /// The length of `chosen`.
    pub chosen_count: usize,
    /// The pairs that are not checked, as two consecutive instances for each pair.
    pub ignored: *const mateline_id,
    /// The number of pairs in `ignored`.
    pub ignored_count: usize,
    /// The dimensions of thread zones, or null for the defaults.
    pub threads: *const mateline_thread_margins,
}
versioned!(mateline_clash_options);
