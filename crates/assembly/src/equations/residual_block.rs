//! The interface of a residual block: the consecutive rows of one constraint.

use mateline_geom::Vector;
use mateline_solve::{PatternBuilder, ResidualWriter};

use crate::equations::input::Input;
use crate::equations::state_vector::ClusterOrBase;
use crate::model::item::ItemId;

/// The rows of one constraint, with their sparsity pattern. A block does not know the index of its first row.
pub trait ResidualBlock {
    /// Returns the item that a diagnosis attributes the rows to.
    fn owner(&self) -> ItemId;

    /// Returns the quantity of each row.
    fn row_quantities(&self) -> impl Iterator<Item = Quantity>;

    /// Adds the columns of each row, in the order in which [`Self::write_rows`] gives the gradient.
    fn add_rows(&self, first_unknown_column: usize, pattern: &mut PatternBuilder);

    /// Writes the residual and the gradient of each row.
    fn write_rows(&self, point: &EvaluationPoint, rows: &mut ResidualWriter);

    /// Writes the derivative of each row by the drive's parameter. `derivatives` is initially zero.
    #[inline]
    fn write_parameter_derivatives(&self, _inputs: &Inputs, _derivatives: &mut [f64]) {}

    /// Returns the two clusters of a block that is an edge of the graph of clusters.
    fn connected_clusters(&self) -> Option<[ClusterOrBase; 2]> {
        None
    }

    /// Returns the translation error and the rotation error that the `residuals` of an edge amount to.
    fn compute_closure_error(&self, _point: &EvaluationPoint, _residuals: &[f64]) -> [Vector; 2] {
        [Vector::zeros(); 2]
    }

    /// Returns whether the rows drive or limit a coordinate, so that a residual in them means that a motion is blocked.
    fn opposes_drive(&self, _inputs: &Inputs) -> bool {
        false
    }

    #[inline]
    fn row_count(&self) -> usize {
        self.row_quantities().count()
    }
}

/// The physical quantity of a row or an unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Length,
    Angle,
}

impl Quantity {
    pub fn from_is_angle(is_angle: bool) -> Self {
        if is_angle { Self::Angle } else { Self::Length }
    }

    /// Returns the divisor that makes this quantity dimensionless.
    pub fn select_scale(self, length_scale: f64) -> f64 {
        match self {
            Self::Length => length_scale,
            Self::Angle => 1.0,
        }
    }
}

/// The part of a mate's equations that a solve uses. Rotating first and then translating gives the minimum motion
/// wherever it succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolvePhase {
    /// The rows of lengths are disabled.
    RotationOnly,
    /// The rows of lengths have no gradient by rotations.
    TranslationOnly,
    Full,
}

/// The treatment of spherical joints whose Euler angles nothing drives, limits or couples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SphericalMode {
    /// The rotation rows are disabled, and the angles are computed afterwards. This avoids gimbal lock.
    FreeRotation,
    /// The rotation must match the angles, as in any other joint.
    EulerAngles,
}

/// The indices of the three Euler angles of a spherical joint that has no limits and is in no relation.
pub type EulerUnknowns = [u32; 3];

/// The inputs of a system.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    /// By unknown.
    pub unknowns: &'a [Input],
    /// By mate block.
    pub mates: &'a [Input],
}

/// The arguments at which residual blocks are evaluated.
#[derive(Clone, Copy)]
pub struct EvaluationPoint<'a> {
    pub state: &'a [f64],
    /// The part of `state` after the poses.
    pub unknowns: &'a [f64],
    pub inputs: Inputs<'a>,
    pub parameter: f64,
    pub phase: SolvePhase,
    pub spherical_mode: SphericalMode,
}

impl SphericalMode {
    /// Returns whether the joint of `euler_unknowns` rotates freely, so that those unknowns are left out of the solve.
    #[inline]
    pub fn is_free(self, euler_unknowns: Option<EulerUnknowns>, inputs: &[Input]) -> bool {
        euler_unknowns.is_some_and(|unknowns| {
            self == Self::FreeRotation && unknowns.iter().all(|&unknown| !inputs[unknown as usize].is_driven)
        })
    }
}

/// The gradient of one row by the poses of up to three clusters, on the stack.
#[derive(Default)]
pub struct Gradient {
    entries: [f64; 18],
    length: usize,
}

impl Gradient {
    #[inline]
    pub fn extend<const N: usize>(&mut self, entries: [f64; N]) {
        self.entries[self.length..self.length + N].copy_from_slice(&entries);
        self.length += N;
    }

    #[inline]
    pub fn as_slice(&self) -> &[f64] {
        &self.entries[..self.length]
    }
}
