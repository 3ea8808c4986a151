//! Points, vectors and directions, and their validation.

use mateline_base::ValueError;
use mateline_base::limits::check_finite;
use nalgebra::{SVector, Unit};

use crate::tolerances::UNIT_NORM_TOLERANCE;

/// A position in space.
pub type Point = nalgebra::Point3<f64>;
/// A displacement in space.
pub type Vector = nalgebra::Vector3<f64>;
/// A unit vector.
pub type Direction = nalgebra::UnitVector3<f64>;

/// Creates a point from finite `coordinates`. `what` names it in the error.
#[inline]
pub fn try_point(what: &'static str, coordinates: [f64; 3]) -> Result<Point, ValueError> {
    for coordinate in coordinates {
        check_finite(what, coordinate)?;
    }
    Ok(coordinates.into())
}

/// Creates a direction from finite `components` of any length but zero. `what` names it in the error.
pub fn try_direction(what: &'static str, components: [f64; 3]) -> Result<Direction, ValueError> {
    try_normalize(what, components.into())
}

/// Normalises `vector` without overflow. A unit vector keeps its bits.
pub(crate) fn try_normalize<const N: usize>(
    what: &'static str,
    vector: SVector<f64, N>,
) -> Result<Unit<SVector<f64, N>>, ValueError> {
    if let Some(&value) = vector.iter().find(|value| !value.is_finite()) {
        return Err(ValueError::NotFinite { what, value });
    }
    match vector.amax() {
        0.0 => Err(ValueError::Zero { what }),
        _ if (vector.norm_squared() - 1.0).abs() <= UNIT_NORM_TOLERANCE => Ok(Unit::new_unchecked(vector)),
        max_norm => Ok(Unit::new_normalize(vector / max_norm)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn normalisation_is_idempotent_at_any_magnitude() {
        for scale in [1e-300, 1.0, 1e300] {
            let direction = try_direction("axis", [3.0 * scale, 0.0, 4.0 * scale]).unwrap();
            approx::assert_relative_eq!(*direction, Vector::new(0.6, 0.0, 0.8));
            assert_eq!(try_direction("axis", (*direction).into()).unwrap(), direction);
        }
        assert_eq!(try_direction("axis", [0.0; 3]), Err(ValueError::Zero { what: "axis" }));
    }
}
