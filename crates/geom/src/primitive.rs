//! Solid primitives.

use mateline_base::ValueError;
use mateline_base::limits::check_positive;

/// A simple solid, centred on its origin. A cylinder and a capsule lie along z.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum Primitive {
    Box {
        size: [f64; 3],
    },
    Cylinder {
        radius: f64,
        length: f64,
    },
    Sphere {
        radius: f64,
    },
    /// `length` lies between the centres of the two caps.
    Capsule {
        radius: f64,
        length: f64,
    },
}

impl Primitive {
    /// Returns the primitive if its dimensions give it a positive volume.
    pub fn validate(self) -> Result<Self, ValueError> {
        match self {
            Self::Box { size } => size.into_iter().try_fold(0.0, |_, side| check_positive("box's size", side)),
            Self::Sphere { radius } | Self::Capsule { radius, length: 0.0 } => check_positive("radius", radius),
            Self::Cylinder { radius, length } | Self::Capsule { radius, length } => {
                check_positive("radius", radius).and(check_positive("length", length))
            }
        }
        .map(|_| self)
    }
}
