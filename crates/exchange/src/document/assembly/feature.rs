//! Points, axes, planes and frames.

use mateline_assembly::{Feature, Frame, Source};
use mateline_base::ValueError;
use mateline_geom::{Axis, Plane};

use crate::document::json_path::{DocumentError, PathContext};
use crate::document::serde_helpers::{NameOr, document_struct};
use crate::document::values::JsonPose;

/// A feature, and the second face of a width mate.
type Sources = (Source<Feature>, Option<Source<Feature>>);

document_struct! {
    /// An unbounded, directed line.
    struct JsonAxis as "Axis" {
        @required {
            direction: [f64; 3],
        }
        origin: [f64; 3],
    }
}

document_struct! {
    /// An unbounded plane. Its direction is its normal.
    struct JsonPlane as "Plane" {
        @required {
            direction: [f64; 3],
        }
        origin: [f64; 3],
        /// The x axis of a frame on the plane.
        x: Option<[f64; 3]>,
    }
}

document_struct! {
    /// An unbounded cylinder.
    struct JsonCylinder as "Cylinder" {
        @required {
            direction: [f64; 3],
            radius: f64,
        }
        origin: [f64; 3],
    }
}

document_struct! {
    /// A sphere's surface.
    struct JsonSphere as "Sphere" {
        @required {
            radius: f64,
        }
        center: [f64; 3],
    }
}

document_struct! {
    /// One geometric element. As the end of a mate it has an `instance`, and may name a feature of that instance's
    /// part.
    #[derive(Default)]
    struct JsonFeature as "Feature" {
        instance: Option<String>,
        point: Option<NameOr<[f64; 3]>>,
        axis: Option<NameOr<JsonAxis>>,
        plane: Option<NameOr<JsonPlane>>,
        cylinder: Option<NameOr<JsonCylinder>>,
        sphere: Option<NameOr<JsonSphere>>,
        /// The two faces of a width.
        planes: Option<Box<[NameOr<JsonPlane>; 2]>>,
    }
}

document_struct! {
    /// A pose; or a plane, whose normal is z, and an axis that intersects it at the origin.
    #[derive(Default)]
    struct JsonFrame as "Frame" {
        position: Option<[f64; 3]>,
        /// The quaternion w, x, y, z.
        rotation: Option<[f64; 4]>,
        plane: Option<Box<NameOr<JsonPlane>>>,
        axis: Option<Box<NameOr<JsonAxis>>>,
    }
}

impl JsonAxis {
    fn new(axis: &Axis) -> Self {
        Self { origin: axis.origin.into(), direction: (*axis.direction).into() }
    }

    fn into_axis(self) -> Result<Axis, ValueError> {
        Axis::new(self.origin, self.direction)
    }
}

impl JsonPlane {
    fn new(plane: &Plane) -> Self {
        Self { origin: plane.origin.into(), direction: (*plane.direction).into(), x: plane.x.map(|x| (*x).into()) }
    }

    fn into_plane(self) -> Result<Plane, ValueError> {
        Plane::new(self.origin, self.direction, self.x)
    }
}

impl<Json> NameOr<Json> {
    fn from_source<T>(source: &Source<T>, convert: impl FnOnce(&T) -> Json) -> Self {
        match source {
            Source::Named(name) => Self::Name(name.clone()),
            Source::Given(geometry) => Self::Given(convert(geometry)),
        }
    }

    fn into_source<T>(
        self,
        key: &str,
        convert: impl FnOnce(Json) -> Result<T, ValueError>,
    ) -> Result<Source<T>, DocumentError> {
        match self {
            Self::Name(name) => Ok(Source::Named(name)),
            Self::Given(json) => convert(json).map(Source::Given).at(key),
        }
    }
}

impl JsonFeature {
    /// `feature` is the geometry that `source` resolves to.
    pub fn new(source: &Source<Feature>, feature: &Feature) -> Self {
        let mut json = Self::default();
        match *feature {
            Feature::Point(point) => json.point = Some(NameOr::from_source(source, |_| point.into())),
            Feature::Axis(axis) => json.axis = Some(NameOr::from_source(source, |_| JsonAxis::new(&axis))),
            Feature::Plane(plane) => json.plane = Some(NameOr::from_source(source, |_| JsonPlane::new(&plane))),
            Feature::Cylinder { axis, radius } => {
                let JsonAxis { origin, direction } = JsonAxis::new(&axis);
                json.cylinder = Some(NameOr::from_source(source, |_| JsonCylinder { origin, direction, radius }));
            }
            Feature::Sphere { center, radius } => {
                json.sphere = Some(NameOr::from_source(source, |_| JsonSphere { center: center.into(), radius }));
            }
        }
        json
    }

    /// Returns the kind of feature that the key names, and the one or two features.
    pub fn into_sources(self) -> Result<(&'static str, Sources), DocumentError> {
        let read_plane =
            |json: NameOr<JsonPlane>, key| json.into_source(key, |plane| plane.into_plane().map(Feature::Plane));
        let read_cylinder = |JsonCylinder { origin, direction, radius }| {
            Ok(Feature::Cylinder { axis: Axis::new(origin, direction)?, radius })
        };
        let read_sphere = |JsonSphere { center, radius }| Ok(Feature::Sphere { center: center.into(), radius });
        let (first, second) = self.planes.map(|planes| planes.map(|json| read_plane(json, "planes")).into()).unzip();
        let given = [
            ("point", self.point.map(|json| json.into_source("point", |point| Ok(Feature::Point(point.into()))))),
            ("axis", self.axis.map(|json| json.into_source("axis", |axis| axis.into_axis().map(Feature::Axis)))),
            ("plane", self.plane.map(|json| read_plane(json, "plane"))),
            ("cylinder", self.cylinder.map(|json| json.into_source("cylinder", read_cylinder))),
            ("sphere", self.sphere.map(|json| json.into_source("sphere", read_sphere))),
            ("plane", first),
        ];
        let mut given = given.into_iter().filter_map(|(kind_name, feature)| Some((kind_name, feature?)));
        match (given.next(), given.next()) {
            (Some((kind_name, feature)), None) => Ok((kind_name, (feature?, second.transpose()?))),
            _ => Err(DocumentError::new("give exactly one of point, axis, plane, cylinder, sphere and planes")),
        }
    }
}

impl JsonFrame {
    pub fn new(frame: &Frame) -> Self {
        match frame {
            Frame::Pose(pose) => {
                let JsonPose { position, rotation } = JsonPose::from_pose_compact(pose);
                Self { position, rotation, ..Self::default() }
            }
            Frame::PlaneAxisIntersection { plane, axis } => {
                let plane = NameOr::from_source(plane, JsonPlane::new);
                let axis = NameOr::from_source(axis, JsonAxis::new);
                Self { plane: Some(plane.into()), axis: Some(axis.into()), ..Self::default() }
            }
        }
    }

    pub fn into_frame(self) -> Result<Frame, DocumentError> {
        match self {
            Self { position, rotation, plane: None, axis: None } => {
                Ok(Frame::Pose(JsonPose { position, rotation }.to_pose()?))
            }
            Self { position: None, rotation: None, plane: Some(plane), axis: Some(axis) } => {
                Ok(Frame::PlaneAxisIntersection {
                    plane: plane.into_source("plane", JsonPlane::into_plane)?,
                    axis: axis.into_source("axis", JsonAxis::into_axis)?,
                })
            }
            _ => Err(DocumentError::new("a frame is a pose, or a plane and an axis")),
        }
    }
}
