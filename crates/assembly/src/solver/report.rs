//! The results that the solver reports.

use crate::equations::gap::Gap;
use crate::model::instance::InstanceId;
use crate::model::item::ItemId;
use crate::model::joint::JointValue;
use crate::model::mate::MateId;

/// The reason why a motion terminated early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The branch has a turning point, past which the mechanism cannot be driven.
    DeadPoint,
    /// This coordinate is at its limit.
    Limit(JointValue),
    /// This mate is at a bound of its range.
    Range(MateId),
    /// The component to be moved has conflicting constraints.
    Conflict,
    /// The step callback rejected the next step.
    Vetoed,
}

/// The result of a solve, a drive or a drag.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// Whether every joint, mate and relation is satisfied, and a drive has reached its targets.
    pub ok: bool,
    /// The last feasible value of the first target, if a drive terminated early.
    pub reached: Option<f64>,
    /// The reason why the motion terminated early.
    pub stop: Option<Stop>,
}

/// The degrees of freedom, conflicts and redundant constraints of an assembly.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnosis {
    /// Whether there is no conflict.
    pub ok: bool,
    /// The degrees of freedom: the count of independent finite motions, with the driven coordinates and the first
    /// instance of each ungrounded component fixed.
    pub dof: usize,
    /// One irreducible infeasible subset of joints, mates and relations for each independent conflict.
    pub conflicts: Vec<Vec<ItemId>>,
    /// The joints, mates and relations that have a row which is linearly dependent on earlier rows.
    pub redundant: Vec<ItemId>,
    /// The instances of each ungrounded component: a connected component without a fixed instance.
    pub unanchored: Vec<Vec<InstanceId>>,
    /// The closure error of each loop.
    pub gaps: Vec<Gap>,
}

/// The diagnosis of one group.
#[derive(Debug, Default)]
pub struct GroupDiagnosis {
    pub dof: usize,
    /// The rank tolerance that `dof` needed, if a loop is closed only within the assembly's tolerance.
    pub relaxed_rank_tolerance: Option<f64>,
    pub conflicts: Vec<Vec<ItemId>>,
    pub redundant: Vec<ItemId>,
    pub gaps: Vec<Gap>,
}
