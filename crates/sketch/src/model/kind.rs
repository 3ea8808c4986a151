//! The table of the kinds of constraint. Their equations are in `constraints::families`.

use std::num::NonZeroUsize;

/// The values that a kind of constraint accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueDomain {
    None,
    NonNegativeLength,
    PositiveLength,
    /// An angle in [0, π].
    AngleUpToPi,
    /// An angle in (0, 2π).
    SweepAngle,
    /// Any angle, modulo 2π.
    PolarAngle,
    /// A positive length that several equations share, so that it is not a measure.
    OffsetDistance,
    /// An optional angle in (0, 2π) that several equations share, so that it is not a measure.
    PatternAngle,
}

/// Declares [`Kind`]. Each row has a variant with its fields, its [`ValueDomain`], and a description of its operands.
macro_rules! declare_kinds {
    ($($kind:ident $({ $(#[$doc:meta])* $field:ident: Option<$type:ty> })?, $domain:ident, $operands:literal;)*) => {
        /// The type of a constraint. Two operands of different types may come in either order.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
        #[strum(serialize_all = "snake_case")]
        pub enum Kind {
            $(#[doc = concat!("Applies to ", $operands, ".")] $kind $({ $(#[$doc])* $field: Option<$type> })?,)*
        }

        impl Kind {
            /// Every kind, with its default fields, in the order of the C constants.
            pub const ALL: &[Self] = &[$(Self::$kind $({ $field: None })?,)*];

            pub(crate) fn operand_description(self) -> &'static str {
                match self { $(Self::$kind { .. } => $operands,)* }
            }

            pub(crate) fn value_domain(self) -> ValueDomain {
                match self { $(Self::$kind { .. } => ValueDomain::$domain,)* }
            }
        }
    };
}

declare_kinds! {
    Coincident, None, "a point, and a point or any curve";
    Horizontal, None, "a line, or two points";
    Vertical, None, "a line, or two points";
    Parallel, None, "two lines";
    Perpendicular, None, "two lines";
    Collinear, None, "two lines";
    Concentric, None, "two circles, arcs or ellipses";
    Tangent, None, "two curves that are not both lines";
    Equal, None, "two lines, or two circles or arcs";
    Midpoint, None, "a point, and a line or two points";
    Symmetric, None, "two points, two lines, or two circles or arcs, and then the mirror line";
    Fix, None, "one point or curve";
    Distance, NonNegativeLength, "a line, or any two of points, lines, circles and arcs";
    HorizontalDistance, NonNegativeLength, "two points, or a line";
    VerticalDistance, NonNegativeLength, "two points, or a line";
    Angle, AngleUpToPi, "two lines";
    Radius, PositiveLength, "a circle or an arc";
    Diameter, PositiveLength, "a circle or an arc";
    MinorRadius, PositiveLength, "an ellipse or an elliptical arc";
    ArcLength, PositiveLength, "an arc";
    Sweep, SweepAngle, "an arc";
    StartAngle, PolarAngle, "an open spline";
    EndAngle, PolarAngle, "an open spline";
    EqualCurvature, None, "an open spline or a B-spline, and a curve that it joins";
    Offset, OffsetDistance, "a chain of lines and arcs, and then their copies in the same order";
    LinearPattern {
        /// The number of groups. Without it, each entity is a group.
        group_count: Option<NonZeroUsize>
    }, None, "groups of entities of matching types, one group after another";
    CircularPattern {
        /// The number of groups. Without it, each entity after the centre is a group.
        group_count: Option<NonZeroUsize>
    }, PatternAngle, "a centre point, and then groups of entities of matching types";
    Rigid, None, "any points and curves";
}

impl Kind {
    /// Returns the `type` in documents. [`str::parse`] is its inverse.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Returns whether the value is an angle.
    pub fn is_angle(self) -> bool {
        use ValueDomain::{AngleUpToPi, PatternAngle, PolarAngle, SweepAngle};
        matches!(self.value_domain(), AngleUpToPi | SweepAngle | PolarAngle | PatternAngle)
    }

    /// Returns whether a constraint of this kind must have a [`Dimension`](crate::Dimension).
    pub fn needs_value(self) -> bool {
        !matches!(self.value_domain(), ValueDomain::None | ValueDomain::PatternAngle)
    }

    /// Returns whether the kind measures one scalar, so that it may also be a range, a reference or linked.
    pub fn is_measurable(self) -> bool {
        !matches!(self.value_domain(), ValueDomain::None | ValueDomain::OffsetDistance | ValueDomain::PatternAngle)
    }

    /// Returns the group count of a pattern, if one was given.
    pub fn group_count(self) -> Option<NonZeroUsize> {
        match self {
            Self::LinearPattern { group_count } | Self::CircularPattern { group_count } => group_count,
            _ => None,
        }
    }

    /// Returns the kind with `group_count`, or `None` if a count is given for a kind that is not a pattern.
    pub fn with_group_count(self, group_count: Option<NonZeroUsize>) -> Option<Self> {
        match self {
            Self::LinearPattern { .. } => Some(Self::LinearPattern { group_count }),
            Self::CircularPattern { .. } => Some(Self::CircularPattern { group_count }),
            _ => group_count.is_none().then_some(self),
        }
    }

    /// Returns whether an entity may be an operand more than once. The groups of a pattern may share points.
    pub(crate) fn allows_duplicate_operands(self) -> bool {
        matches!(self, Self::LinearPattern { .. } | Self::CircularPattern { .. })
    }
}
