//! The cost of inverse kinematics: Σ (wₚ · distance / L)² + (0.3 · wᵣ · angle)² over the end effectors.
//!
//! L is the arm's length, and the weights wₚ and wᵣ are divided by their maximum, so the cost is dimensionless and
//! independent of the model's unit.

use mateline_geom::Unit;

use super::problem::{IkOptions, Target, Tip};
use crate::joint_step::StepKind;
use crate::model::robot::CompiledRobot;
use crate::open_chain::serial_chain::{RowWeights, SerialChain};
use crate::tolerances::{MIN_ARM_LENGTH, ROTATION_WEIGHT};

/// The normalisation of the cost.
#[derive(Clone, Copy, Debug)]
pub(super) struct ErrorMetric {
    /// The length of the longest chain: its links plus its prismatic strokes, each stroke counting at most 1 m.
    pub arm_length: f64,
    max_weight: f64,
}

impl ErrorMetric {
    pub fn new(robot: &CompiledRobot, chains: &[SerialChain], tips: &[Tip]) -> Self {
        let metre = Unit::Metre.convert(1.0, robot.assembly.unit());
        let chain_length = |chain: &SerialChain| {
            let links = chain.steps.iter().map(|step| &step.origin).skip(1).chain([&chain.tool]);
            let strokes = chain.steps.iter().filter(|step| step.kind == StepKind::Prismatic).map(|step| {
                let [lower, upper] = robot.coordinates.limits[step.displacement.index];
                ((upper - lower) * step.displacement.rate.abs()).min(metre)
            });
            links.map(|link| link.translation.vector.norm()).chain(strokes).sum::<f64>()
        };
        let max_length = chains.iter().map(chain_length).fold(0.0, f64::max);
        Self {
            arm_length: if max_length > MIN_ARM_LENGTH * metre { max_length } else { metre },
            max_weight: tips.iter().map(|tip| tip.position_weight.max(tip.rotation_weight)).fold(0.0, f64::max),
        }
    }

    /// Returns the factors on the position error and on the rotation error of `tip`.
    #[inline]
    pub fn row_weights(&self, tip: &Tip, target: &Target) -> RowWeights {
        let rotation_weight = if target.rotation.is_some() { ROTATION_WEIGHT * tip.rotation_weight } else { 0.0 };
        RowWeights {
            linear: tip.position_weight / (self.max_weight * self.arm_length),
            angular: rotation_weight / self.max_weight,
        }
    }
}

/// The cost of one solve, with its termination criteria.
pub(super) struct Objective<'a> {
    pub tips: &'a [Tip],
    /// One for each of `tips`.
    pub targets: &'a [Target],
    pub options: &'a IkOptions,
    pub metric: ErrorMetric,
}
