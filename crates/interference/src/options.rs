//! The options of a check: which conditions it reports, and for which pairs.

use mateline_assembly::InstanceId;
use mateline_base::limits::check_finite;
use mateline_geom::Unit;

use crate::error::InterferenceError;
use crate::tolerances::max_touch_distance;

/// The options of a check. By default every pair is checked, and only overlaps are reported. Lengths are in the
/// assembly's unit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// Whether to also report pairs at a distance of at most 0.001 mm.
    pub touch: bool,
    /// The minimum clearance. A smaller distance is a clash.
    pub clearance: Option<f64>,
    /// The maximum depth of an overlap that counts as a touch, for poses that the caller has rounded. The rounding of
    /// meshes and of 64-bit poses is tolerated without it.
    pub tolerance: f64,
    /// The selection. If it is not empty, only pairs with a selected instance are checked. Selecting a sub-assembly
    /// selects its descendants.
    pub chosen: Vec<InstanceId>,
    /// Whether to check only within the selection: both instances of a pair must be in `chosen`.
    pub among_chosen: bool,
    /// The pairs that are not checked, in either order. A sub-assembly represents its descendants.
    pub ignored: Vec<[InstanceId; 2]>,
    /// Whether to skip each pair of instances that a joint connects.
    pub skip_jointed: bool,
    /// The dimensions of thread zones.
    pub threads: ThreadMargins,
}

/// The margins by which a thread zone exceeds its cosmetic thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThreadMargins {
    /// The radial margin, inside and outside, as a fraction of each radius. The default is 0.03.
    pub radial: f64,
    /// The axial margin at each end, as a fraction of the major radius. The default is 0.05.
    pub axial: f64,
    /// The minimum margin: a length that is added to the outer radius, and the lower bound on the axial margin. `None`
    /// means 0.001 mm.
    pub least: Option<f64>,
    /// The minor radius of a thread that specifies none, as a fraction of the major radius. The default is 0.8.
    pub default_minor: f64,
    /// The maximum fraction of an overlap's volume that may lie outside a zone. The default is 1e-4.
    pub outside: f64,
}

impl Default for ThreadMargins {
    fn default() -> Self {
        Self { radial: 0.03, axial: 0.05, least: None, default_minor: 0.8, outside: 1e-4 }
    }
}

impl Options {
    pub(crate) fn validate(&self) -> Result<(), InterferenceError> {
        let margins = &self.threads;
        check_non_negative("clearance", self.clearance.unwrap_or(0.0))?;
        check_non_negative("tolerance", self.tolerance)?;
        check_fraction("threads' radial margin", margins.radial)?;
        check_non_negative("threads' axial margin", margins.axial)?;
        check_non_negative("threads' minimum margin (least)", margins.least.unwrap_or(0.0))?;
        check_fraction("threads' default minor radius", margins.default_minor)?;
        check_fraction("volume fraction outside a thread zone", margins.outside)
    }
}

fn check_non_negative(name: &'static str, value: f64) -> Result<(), InterferenceError> {
    (check_finite(name, value)? >= 0.0).ok_or(InterferenceError::NegativeOption { name, value })
}

fn check_fraction(name: &'static str, value: f64) -> Result<(), InterferenceError> {
    check_non_negative(name, value)?;
    (value <= 1.0).ok_or(InterferenceError::FractionOutOfRange { name, value })
}

/// The distances below which a pair that does not overlap is reported, in the assembly's unit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DistanceThresholds {
    pub touch: Option<f64>,
    /// Positive, if present.
    pub clearance: Option<f64>,
}

impl DistanceThresholds {
    pub fn new(options: &Options, unit: Unit) -> Self {
        Self {
            touch: options.touch.then(|| max_touch_distance(unit)),
            clearance: options.clearance.filter(|&clearance| clearance > 0.0),
        }
    }

    /// Returns the maximum distance of a reported pair, or `None` if only overlaps are reported.
    pub fn max_reported_distance(&self) -> Option<f64> {
        self.touch.into_iter().chain(self.clearance).reduce(f64::max)
    }

    /// Returns the maximum distance of a pair that clashes.
    pub fn max_clash_distance(&self) -> f64 {
        self.clearance.unwrap_or(0.0)
    }
}
