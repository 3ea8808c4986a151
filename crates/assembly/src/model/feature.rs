//! The geometry that joints and mates attach to, given directly or by its name on a part.

use mateline_base::ValueError;
use mateline_base::limits::check_positive;
use mateline_geom::{Axis, Plane, Point, Pose, try_point};

/// A geometric element in an instance's coordinates.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum Feature {
    Point(Point),
    Axis(Axis),
    Plane(Plane),
    /// Every mate except `tangent` uses only the axis.
    Cylinder {
        axis: Axis,
        radius: f64,
    },
    /// Every mate except `tangent` uses only the centre.
    Sphere {
        center: Point,
        radius: f64,
    },
}

/// Geometry, or a reference to it.
#[derive(Clone, Debug, PartialEq)]
pub enum Source<T> {
    /// The geometry itself.
    Given(T),
    /// The name of a feature of the instance's part. It is looked up again when the part is replaced.
    Named(String),
}

/// The frame at one end of a joint, in its instance's coordinates.
#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    /// `instance_from_frame`.
    Pose(Pose),
    /// The frame whose z is the plane's normal, and whose x is the plane's `x`. If the plane has no `x`, the rotation
    /// is the shortest arc from the instance's z.
    PlaneAxisIntersection {
        /// The face.
        plane: Source<Plane>,
        /// The axis that intersects the face at the frame's origin.
        axis: Source<Axis>,
    },
}

impl Feature {
    /// Returns the name of the variant in documents and messages.
    pub fn kind_name(&self) -> &'static str {
        self.into()
    }

    /// Returns the feature with its directions normalised, if it is finite and not degenerate.
    pub(crate) fn validate(&self) -> Result<Self, ValueError> {
        Ok(match *self {
            Self::Point(point) => Self::Point(try_point("point", point.into())?),
            Self::Axis(axis) => Self::Axis(validate_axis(&axis)?),
            Self::Plane(plane) => Self::Plane(validate_plane(&plane)?),
            Self::Cylinder { axis, radius } => {
                Self::Cylinder { axis: validate_axis(&axis)?, radius: check_positive("radius", radius)? }
            }
            Self::Sphere { center, radius } => {
                Self::Sphere { center: try_point("centre", center.into())?, radius: check_positive("radius", radius)? }
            }
        })
    }
}

/// Passes `axis`, whose fields are public, through its validating constructor.
pub fn validate_axis(axis: &Axis) -> Result<Axis, ValueError> {
    Axis::new(axis.origin.into(), (*axis.direction).into())
}

/// Passes `plane`, whose fields are public, through its validating constructor.
pub fn validate_plane(plane: &Plane) -> Result<Plane, ValueError> {
    Plane::new(plane.origin.into(), (*plane.direction).into(), plane.x.map(|x| (*x).into()))
}
