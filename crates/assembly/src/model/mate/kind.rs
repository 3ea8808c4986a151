//! The registry of the kinds of mate.

pub use crate::model::mate::angle::AngleMate;
use crate::model::mate::coincident::CoincidentMate;
use crate::model::mate::concentric::ConcentricMate;
use crate::model::mate::definition::MateDefinition;
pub use crate::model::mate::distance::DistanceMate;
use crate::model::mate::operand::Extent;
use crate::model::mate::parallel::ParallelMate;
use crate::model::mate::perpendicular::PerpendicularMate;
pub use crate::model::mate::symmetric::SymmetricMate;
use crate::model::mate::tangent::TangentMate;
pub use crate::model::mate::width::WidthMate;

/// The constraint that a mate puts on its features, with the data of that kind.
#[derive(Clone, Debug, PartialEq, strum::EnumDiscriminants)]
#[strum_discriminants(
    name(MateType),
    doc = "A [`MateKind`] without its data. It converts to its name in documents.",
    derive(strum::IntoStaticStr, strum::VariantArray),
    strum(serialize_all = "snake_case")
)]
pub enum MateKind {
    /// One feature lies in the other.
    Coincident,
    /// The features are parallel, at a given distance.
    Distance(DistanceMate),
    /// Two axes coincide.
    Concentric,
    /// The features are parallel.
    Parallel,
    /// The features are perpendicular.
    Perpendicular,
    /// The features are at a given angle.
    Angle(AngleMate),
    /// Two surfaces touch: externally if the alignment is opposed, and internally if it is the same.
    Tangent,
    /// The features are mirror images in a plane.
    Symmetric(SymmetricMate),
    /// b, or the bisector of b's two faces, lies midway between a's two faces.
    Width(WidthMate),
}

impl MateKind {
    #[inline]
    pub(crate) fn definition(&self) -> &dyn MateDefinition {
        match self {
            Self::Coincident => &CoincidentMate,
            Self::Distance(mate) => mate,
            Self::Concentric => &ConcentricMate,
            Self::Parallel => &ParallelMate,
            Self::Perpendicular => &PerpendicularMate,
            Self::Angle(mate) => mate,
            Self::Tangent => &TangentMate,
            Self::Symmetric(mate) => mate,
            Self::Width(mate) => mate,
        }
    }

    /// Returns the definition of a kind that has data.
    pub(crate) fn definition_mut(&mut self) -> Option<&mut dyn MateDefinition> {
        match self {
            Self::Coincident | Self::Concentric | Self::Parallel | Self::Perpendicular | Self::Tangent => None,
            Self::Distance(mate) => Some(mate),
            Self::Angle(mate) => Some(mate),
            Self::Symmetric(mate) => Some(mate),
            Self::Width(mate) => Some(mate),
        }
    }

    /// Returns the name in documents.
    pub fn name(&self) -> &'static str {
        MateType::from(self).into()
    }

    /// Returns the value or the range of a kind that has one.
    pub fn extent(&self) -> Option<Extent> {
        self.definition().extent()
    }

    /// Returns whether [`Self::extent`] is an angle.
    pub fn has_angular_extent(&self) -> bool {
        self.definition().has_angular_extent()
    }
}
