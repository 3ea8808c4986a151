//! Features: the geometry that joints and mates attach to, in a part's own coordinates.

use mateline::assembly::{Assembly, Feature, InstanceId, Source};
use mateline::geom::{Axis, Plane, try_point};

use super::items::owned_text;
use crate::prelude::*;

/// The type of a feature.
pub type mateline_feature_type = u32;
/// No geometry.
pub const MATELINE_FEATURE_NONE: mateline_feature_type = 0;
/// A point at `origin`.
pub const MATELINE_FEATURE_POINT: mateline_feature_type = 1;
/// An axis through `origin` along `direction`.
pub const MATELINE_FEATURE_AXIS: mateline_feature_type = 2;
/// A plane through `origin` with the normal `direction`, and optionally `x`.
pub const MATELINE_FEATURE_PLANE: mateline_feature_type = 3;
/// A cylinder of `radius` about the axis through `origin` along `direction`.
pub const MATELINE_FEATURE_CYLINDER: mateline_feature_type = 4;
/// A sphere of `radius` about `origin`.
pub const MATELINE_FEATURE_SPHERE: mateline_feature_type = 5;

/// A geometric element. In a joint or a mate, one with a `name` refers to the part's feature of that name, and follows
/// when the part is replaced. It then needs no other field, and is returned with its current geometry.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_feature {
    /// Selects the fields that are used.
    pub r#type: mateline_feature_type,
    /// The feature's name on a part, or null.
    pub name: *const c_char,
    /// A point on the axis or the plane, or the centre.
    pub origin: [f64; 3],
    /// The axis's direction or the plane's normal, of any length but zero.
    pub direction: [f64; 3],
    /// The x axis of a frame on a plane, or zero.
    pub x: [f64; 3],
    /// The radius, above zero.
    pub radius: f64,
}

impl mateline_feature {
    /// Returns the feature or its name, or `None` if the struct is empty.
    pub(super) unsafe fn decode_source(&self) -> ApiResult<Option<Source<Feature>>> {
        let given = self.decode_geometry()?.map(Source::Given);
        Ok(owned_text(self.name, "a feature's name")?.map(Source::Named).or(given))
    }

    /// The inverse of [`Self::decode_source`].
    pub(super) fn encode(
        assembly: &Assembly,
        instance: InstanceId,
        source: &Source<Feature>,
        pool: &InternPool,
    ) -> Self {
        let geometry: Self = assembly.feature(instance, source).map(Into::into).unwrap_or_default();
        match source {
            Source::Named(name) => Self { name: pool.text(Some(name)), ..geometry },
            Source::Given(_) => geometry,
        }
    }

    pub(super) fn decode_geometry(&self) -> ApiResult<Option<Feature>> {
        let Self { origin, direction, x, radius, .. } = *self;
        Ok(Some(match self.r#type {
            MATELINE_FEATURE_NONE => {
                let are_set = [origin, direction, x] != [[0.0; 3]; 3] || radius != 0.0;
                return require_selector(are_set, "its geometry", "a feature's type").map(|()| None);
            }
            MATELINE_FEATURE_POINT => Feature::Point(try_point("point", origin)?),
            MATELINE_FEATURE_AXIS => Feature::Axis(Axis::new(origin, direction)?),
            MATELINE_FEATURE_PLANE => {
                Feature::Plane(Plane::new(origin, direction, Some(x).filter(|&x| x != [0.0; 3]))?)
            }
            MATELINE_FEATURE_CYLINDER => Feature::Cylinder { axis: Axis::new(origin, direction)?, radius },
            MATELINE_FEATURE_SPHERE => Feature::Sphere { center: origin.into(), radius },
            kind => return Err(ApiError::invalid(format_args!("{kind} is not a value of mateline_feature_type"))),
        }))
    }
}

impl From<Feature> for mateline_feature {
    fn from(feature: Feature) -> Self {
        let along = |kind, Axis { origin, direction }, radius| Self {
            r#type: kind,
            origin: origin.into(),
            direction: (*direction).into(),
            radius,
            ..Self::default()
        };
        match feature {
            Feature::Point(point) => Self { r#type: MATELINE_FEATURE_POINT, origin: point.into(), ..Self::default() },
            Feature::Axis(axis) => along(MATELINE_FEATURE_AXIS, axis, 0.0),
            Feature::Plane(Plane { origin, direction, x }) => Self {
                x: x.map_or([0.0; 3], |x| (*x).into()),
                ..along(MATELINE_FEATURE_PLANE, Axis { origin, direction }, 0.0)
            },
            Feature::Cylinder { axis, radius } => along(MATELINE_FEATURE_CYLINDER, axis, radius),
            Feature::Sphere { center, radius } => {
                Self { r#type: MATELINE_FEATURE_SPHERE, origin: center.into(), radius, ..Self::default() }
            }
        }
    }
}
