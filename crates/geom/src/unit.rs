//! Units of length.

use mateline_base::ValueError;

/// The unit of every length in a model. It prints and parses as its symbol.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(parse_err_ty = ValueError, parse_err_fn = unknown_unit_error)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum Unit {
    #[default]
    #[strum(serialize = "mm")]
    Millimetre,
    #[strum(serialize = "cm")]
    Centimetre,
    #[strum(serialize = "m")]
    Metre,
    #[strum(serialize = "in")]
    Inch,
}

fn unknown_unit_error(symbol: &str) -> ValueError {
    ValueError::Invalid(format!("unknown unit {symbol:?}; the units are mm, cm, m and in"))
}

impl Unit {
    /// Every unit.
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    /// The unit's length in millimetres.
    pub fn millimetres(self) -> f64 {
        match self {
            Self::Millimetre => 1.0,
            Self::Centimetre => 10.0,
            Self::Metre => 1000.0,
            Self::Inch => 25.4,
        }
    }

    /// Converts `length` from this unit to `other`.
    pub fn convert(self, length: f64, other: Self) -> f64 {
        if self == other { length } else { length * self.millimetres() / other.millimetres() }
    }

    /// The unit's name in documents.
    pub fn symbol(self) -> &'static str {
        self.into()
    }
}
