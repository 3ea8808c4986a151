//! The interface that each kind of joint implements.

use smallvec::SmallVec;

use crate::model::joint::motion::Step;
use crate::model::validation_error::ValidationError;
use crate::model::value::Value;

/// The elementary motions of one joint.
pub type Steps = SmallVec<Step, 6>;

/// The coordinates and the motion of one kind of joint. The solver, forward kinematics and the exports derive
/// everything else from them.
pub trait JointDefinition {
    /// Returns the coordinates that can change. The first is the default target of a drive.
    fn free_values(&self) -> &'static [Value];

    /// Returns all coordinates, including constants, in the order in which they apply. A constant must commute with
    /// the free coordinates that precede it.
    fn values(&self) -> &'static [Value] {
        self.free_values()
    }

    /// Checks the kind's own parameters.
    fn validate(&self) -> Result<(), ValidationError> {
        Ok(())
    }

    /// Returns the factors of the motion: at most three translations, and then Rz, Rx Ry, Rx Ry Rz or no rotation.
    fn build_steps(&self) -> Steps {
        self.values().iter().map(|&value| Step::new(value)).collect()
    }
}
