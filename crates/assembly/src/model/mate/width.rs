//! The width mate: b, or the bisector of b's two faces, lies in the bisector of a's two faces.
//!
//! The bisector of the planes `(p₁, n₁)` and `(p₂, n₂)`, with `n₁ · n₂ ≥ 0`, is `(x − p₁) · n₁ + (x − p₂) · n₂ = 0`.

use mateline_geom::{Direction, Plane};

use crate::model::feature::{Feature, Source};
use crate::model::mate::condition::TargetValue;
use crate::model::mate::definition::MateDefinition;
use crate::model::mate::lowering::{FeaturePair, LoweredMate, MateOperands};
use crate::model::validation_error::ValidationError;

const SUPPORTED_FEATURES: &str = "two planes, and two planes, a plane, an axis or a point between them";

/// The data of a width mate.
#[derive(Clone, Debug, PartialEq)]
pub struct WidthMate {
    /// The second face on the instance of a. The two faces may form a wedge.
    pub second_a: Box<Source<Feature>>,
    /// The second face on the instance of b, if b is a pair of faces.
    pub second_b: Option<Box<Source<Feature>>>,
}

impl MateDefinition for WidthMate {
    fn lower(&self, operands: &MateOperands) -> Result<LoweredMate, ValidationError> {
        let mut ends = operands.ends;
        for (end, second_feature) in ends.iter_mut().zip(operands.second_features) {
            end.feature = match (end.feature, second_feature) {
                (feature, None) => feature,
                (Feature::Plane(first), Some(Feature::Plane(second))) => Feature::Plane(bisect_planes(&first, &second)),
                (first, Some(second)) => {
                    return Err(operands.unsupported_error([first.kind_name(), second.kind_name()], SUPPORTED_FEATURES));
                }
            };
        }
        Ok(FeaturePair::new(operands, ends).lower_offset(TargetValue::ZERO))
    }

    fn second_features(&self) -> [Option<&Source<Feature>>; 2] {
        [Some(&self.second_a), self.second_b.as_deref()]
    }
}

/// Returns the plane midway between `first` and `second`, oriented like `first`.
fn bisect_planes(first: &Plane, second: &Plane) -> Plane {
    let second_normal = *second.direction * 1_f64.copysign(first.direction.dot(&second.direction));
    let normal = *first.direction + second_normal;
    let midpoint = nalgebra::center(&first.origin, &second.origin);
    let height = (midpoint - first.origin).dot(&first.direction) + (midpoint - second.origin).dot(&second_normal);
    Plane {
        origin: midpoint - normal * (height / normal.norm_squared()),
        direction: Direction::new_normalize(normal),
        x: None,
    }
}
