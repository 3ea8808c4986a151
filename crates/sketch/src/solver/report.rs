//! The results of solving, dragging and diagnosing.

use crate::model::{ConstraintId, EntityId};

/// Why the solver stopped, ordered from the best outcome to the worst.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::EnumCount,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "snake_case")]
pub enum Termination {
    /// Every constraint is satisfied, to 1e-9 of the characteristic length or 1e-9 rad.
    #[default]
    Converged,
    /// Redundant constraints are consistent only to 1e-8.
    Acceptable,
    /// The only nearby solution has a line or a radius of zero length.
    Collapsed,
    /// The constraints have no solution near the geometry.
    Stalled,
    /// The maximum number of iterations was reached.
    IterationLimit,
}

impl Termination {
    /// Returns the value of `stop` in reports.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub(crate) fn is_success(self) -> bool {
        self <= Self::Acceptable
    }
}

/// The result of a solve.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    /// The worst termination reason of any connected component.
    pub stop: Termination,
    /// The largest iteration count of any connected component in this call.
    pub iterations: usize,
}

impl Outcome {
    /// Returns whether every constraint is satisfied. A connected component that failed is unchanged.
    pub fn ok(&self) -> bool {
        self.stop.is_success()
    }
}

/// The result of a drag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DragOutcome {
    /// The result for the whole sketch. An unreachable target is not a failure.
    pub outcome: Outcome,
    /// Whether every target was reached.
    pub met: bool,
}

/// How constrained a sketch is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// The sketch has no entity but the origin.
    Empty,
    /// Under-constrained: there are degrees of freedom.
    Under,
    /// Fully constrained.
    Full,
    /// Over-constrained: some constraints conflict or are redundant.
    Over,
}

impl Status {
    /// Returns the value of `status` in reports.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The analysis of a solved sketch. Every list is in insertion order.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnosis {
    /// The result of the solve in this call.
    pub outcome: Outcome,
    /// The summary of the other fields.
    pub status: Status,
    /// The number of degrees of freedom, counting finite motions only.
    pub dof: usize,
    /// A minimal conflicting set for each independent conflict.
    pub conflicts: Vec<Vec<ConstraintId>>,
    /// The constraints that are wholly or partly redundant with earlier ones, and consistent with them.
    pub redundant: Vec<ConstraintId>,
    /// The fully constrained entities, without the origin.
    pub determined: Vec<EntityId>,
}

/// The degrees of freedom of a point.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PointFreedom {
    /// The point cannot move.
    Fixed,
    /// The point can move in both senses along this unit vector.
    Along([f64; 2]),
    /// The point can move in any direction.
    Free,
}

/// What adding a constraint would do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConstraintCheck {
    /// The constraint would be consistent with the others, and independent of them.
    Independent,
    /// The constraint would be wholly or partly redundant with these.
    Redundant(Vec<ConstraintId>),
    /// The constraint would conflict with these, or these already conflict in its connected component.
    Conflicting(Vec<ConstraintId>),
}
