//! Conversion between the degrees of documents and the radians of the library, with exact round trips.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Returns the value in degrees with the fewest digits whose `to_radians` is exactly `radians`.
///
/// An angle that was read in degrees is therefore written as it was typed. About one in ten other angles has no such
/// value, and the result is then off by one unit in the last place.
pub fn to_shortest_degrees(radians: f64) -> f64 {
    let nearest = radians.to_degrees();
    let candidates = [nearest, nearest.next_down(), nearest.next_up()];
    let exact = candidates.into_iter().filter(|degrees| degrees.to_radians() == radians);
    let count_digits = |degrees: f64| degrees.to_string().len();
    exact.reduce(|best, other| if count_digits(other) < count_digits(best) { other } else { best }).unwrap_or(nearest)
}

/// The unit conversion between a quantity in the library and in a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// No conversion: a length, or a dimensionless ratio.
    Same,
    /// Radians in the library, and degrees in a document.
    Angle,
    /// Per radian in the library, and per degree in a document.
    PerAngle,
}

impl Scale {
    /// Returns the conversion of an angle if `is_angle`, and otherwise that of a length.
    pub fn for_quantity(is_angle: bool) -> Self {
        if is_angle { Self::Angle } else { Self::Same }
    }

    /// Returns the conversion of the ratio of two quantities, each an angle or a length.
    pub fn for_ratio(is_numerator_angle: bool, is_denominator_angle: bool) -> Self {
        match (is_numerator_angle, is_denominator_angle) {
            (true, false) => Self::Angle,
            (false, true) => Self::PerAngle,
            _ => Self::Same,
        }
    }

    /// Converts `value` from a document's unit to the library's.
    pub fn to_internal(self, value: f64) -> f64 {
        match self {
            Self::Same => value,
            Self::Angle => value.to_radians(),
            Self::PerAngle => value.to_degrees(),
        }
    }

    /// Converts `value` from the library's unit to that of documents and reports.
    pub fn to_document(self, value: f64) -> f64 {
        match self {
            Self::Same => value,
            Self::Angle => to_shortest_degrees(value),
            Self::PerAngle => {
                let nearest = value.to_radians();
                let candidates = [nearest, nearest.next_down(), nearest.next_up()];
                candidates.into_iter().find(|&candidate| self.to_internal(candidate) == value).unwrap_or(nearest)
            }
        }
    }
}

/// A number, with angles in degrees. An angle that has no exact representation in degrees is written in radians.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "a number is expected here")]
pub enum Number {
    /// In the document's units.
    Plain(f64),
    /// In the library's units.
    Exact {
        /// The angle in radians.
        radians: f64,
    },
}

impl Number {
    /// Returns the representation of the library's `value` that round-trips exactly.
    pub fn new(value: f64, scale: Scale) -> Self {
        let converted = scale.to_document(value);
        if scale.to_internal(converted) == value { Self::Plain(converted) } else { Self::Exact { radians: value } }
    }

    /// Returns the value in the library's unit.
    pub fn to_internal(self, scale: Scale) -> f64 {
        match self {
            Self::Plain(value) => scale.to_internal(value),
            Self::Exact { radians } => radians,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn angles_typed_in_degrees_round_trip() {
        for degrees in (-7200..=7200).map(|tenths| f64::from(tenths) / 10.0) {
            assert_eq!(super::to_shortest_degrees(degrees.to_radians()), degrees);
        }
    }
}
