//! Parts and their shapes.

use std::path::Path;
use std::sync::Arc;

use mateline_assembly::{Colour, ExactShape, Geometry, Inertial, Material, MeshFile, Part, Shape, Source, Thread};
use mateline_geom::{Axis, Mesh, Primitive};
use mateline_io::resolver::{Resolver, is_plain_path};

use super::enum_names::RoleName;
use super::feature::JsonFeature;
use super::naming::MeshNamer;
use crate::document::json_path::{DocumentError, PathContext};
use crate::document::serde_helpers::{NameOr, UniqueKeyMap, document_struct};
use crate::document::values::JsonPose;

document_struct! {
    /// The shape of any number of instances, in its own coordinates.
    struct JsonPart as "Part" {
        @required {
            id: String,
        }
        /// An integer that the host application defines.
        tag: u64,
        /// A mesh file or a mesh; shorthand for one shape with default settings.
        mesh: Option<NameOr<JsonMesh>>,
        /// The shapes whose union is the part.
        shapes: Vec<JsonShape>,
        /// The maximum distance between the meshes and the true surfaces.
        chord_tolerance: f64,
        threads: Vec<JsonThread>,
        /// Geometry that joints and mates can refer to by name.
        features: UniqueKeyMap<String, JsonFeature>,
        inertial: Option<JsonInertial>,
        /// The exact shape: a STEP file, or its text.
        step: Option<NameOr<JsonText>>,
    }
}

document_struct! {
    /// One solid: a mesh, or a box, cylinder, sphere or capsule that is centred on its origin and lies along z.
    #[derive(Default)]
    struct JsonShape as "Shape" {
        name: Option<String>,
        mesh: Option<NameOr<JsonMesh>>,
        /// The mesh file's URI in the URDF that it was imported from.
        uri: Option<String>,
        /// The three side lengths.
        r#box: Option<[f64; 3]>,
        cylinder: Option<JsonRod>,
        /// The radius.
        sphere: Option<f64>,
        capsule: Option<JsonRod>,
        pose: JsonPose,
        /// Scale factors along the shape's own axes. Negative factors mirror it.
        scale: Option<[f64; 3]>,
        role: RoleName,
        material: Option<JsonMaterial>,
    }
}

document_struct! {
    /// Triangles, counter-clockwise from outside.
    struct JsonMesh as "Mesh" {
        @required {
            positions: Vec<[f64; 3]>,
            triangles: Vec<[u32; 3]>,
        }
    }
}

document_struct! {
    /// A cylinder or a capsule. A capsule's length is measured between the centres of its caps.
    struct JsonRod as "Rod" {
        @required {
            radius: f64,
            length: f64,
        }
    }
}

document_struct! {
    /// The appearance of a shape.
    struct JsonMaterial as "Material" {
        name: Option<String>,
        /// Red, green, blue and opacity, from 0 to 1.
        colour: Option<Colour>,
        /// An image file.
        texture: Option<String>,
    }
}

document_struct! {
    /// A cosmetic thread, from its origin along its direction.
    struct JsonThread as "Thread" {
        @required {
            origin: [f64; 3],
            direction: [f64; 3],
            depth: f64,
            major_radius: f64,
        }
        minor_radius: Option<f64>,
    }
}

document_struct! {
    /// Mass in kilograms, and inertia in kilograms times the unit squared.
    struct JsonInertial as "Inertial" {
        @required {
            mass: f64,
        }
        /// The centre of mass, and the axes of the inertia.
        pose: JsonPose,
        /// xx, xy, xz, yy, yz and zz.
        inertia: [f64; 6],
    }
}

document_struct! {
    /// A file's content.
    struct JsonText as "Text" {
        @required {
            text: String,
        }
    }
}

impl JsonShape {
    fn new(shape: &Shape, resolver: &Resolver, namer: &mut Option<MeshNamer>) -> Self {
        let mut json = Self {
            name: shape.name.clone(),
            pose: JsonPose::from_pose_compact(&shape.pose),
            scale: Some(shape.scale.into()).filter(|&scale| scale != [1.0; 3]),
            role: RoleName(shape.role),
            material: shape.material.clone().map(|Material { name, colour, texture }| JsonMaterial {
                name,
                colour,
                texture: texture
                    .map(|image| if is_plain_path(&image) { resolver.format_path(image.as_ref()) } else { image }),
            }),
            ..Self::default()
        };
        match (&shape.geometry, namer) {
            (Geometry::Mesh(mesh), Some(namer)) => json.mesh = Some(NameOr::Name(namer(mesh))),
            (Geometry::Mesh(mesh), None) => {
                let positions = mesh.positions().iter().map(|&position| position.into()).collect();
                json.mesh = Some(NameOr::Given(JsonMesh { positions, triangles: mesh.triangles().into() }));
            }
            (Geometry::File(MeshFile { path, uri }), _) => {
                let unresolved_uri = uri.clone().filter(|uri| path == Path::new(uri) && !is_plain_path(uri));
                json.mesh = Some(NameOr::Name(unresolved_uri.unwrap_or_else(|| resolver.format_path(path))));
                json.uri = uri.clone();
            }
            (&Geometry::Primitive(Primitive::Box { size }), _) => json.r#box = Some(size),
            (&Geometry::Primitive(Primitive::Cylinder { radius, length }), _) => {
                json.cylinder = Some(JsonRod { radius, length })
            }
            (&Geometry::Primitive(Primitive::Sphere { radius }), _) => json.sphere = Some(radius),
            (&Geometry::Primitive(Primitive::Capsule { radius, length }), _) => {
                json.capsule = Some(JsonRod { radius, length })
            }
        }
        json
    }

    fn into_shape(self, resolver: &Resolver) -> Result<Shape, DocumentError> {
        let mesh = self.mesh.map(|mesh| match mesh {
            NameOr::Name(file) if self.uri.as_ref() == Some(&file) && !is_plain_path(&file) => {
                Ok(Geometry::File(MeshFile { path: file.into(), uri: self.uri }))
            }
            NameOr::Name(file) => Ok(Geometry::File(MeshFile { path: resolver.resolve_path(&file), uri: self.uri })),
            NameOr::Given(JsonMesh { positions, triangles }) => {
                Mesh::new(positions.into_iter().map(Into::into).collect(), triangles)
                    .map(|mesh| Geometry::Mesh(Arc::new(mesh)))
            }
        });
        let primitives = [
            self.r#box.map(|size| Primitive::Box { size }),
            self.cylinder.map(|JsonRod { radius, length }| Primitive::Cylinder { radius, length }),
            self.sphere.map(|radius| Primitive::Sphere { radius }),
            self.capsule.map(|JsonRod { radius, length }| Primitive::Capsule { radius, length }),
        ];
        let mut geometries =
            primitives.into_iter().flatten().map(Geometry::Primitive).chain(mesh.transpose().at("mesh")?);
        let (Some(geometry), None) = (geometries.next(), geometries.next()) else {
            return Err(DocumentError::new("give exactly one of mesh, box, cylinder, sphere and capsule"));
        };
        Ok(Shape {
            name: self.name,
            geometry,
            pose: self.pose.to_pose().at("pose")?,
            scale: self.scale.unwrap_or([1.0; 3]).into(),
            role: self.role.0,
            material: self.material.map(|JsonMaterial { name, colour, texture }| Material {
                name,
                colour,
                texture: texture.map(|image| {
                    if is_plain_path(&image) { resolver.resolve_path(&image).to_string_lossy().into() } else { image }
                }),
            }),
        })
    }
}

impl JsonPart {
    pub fn new(id: String, part: &Part, directory: &Path, namer: &mut Option<MeshNamer>) -> Self {
        let resolver = &Resolver::new(directory);
        let mut shapes: Vec<_> = part.shapes.iter().map(|shape| JsonShape::new(shape, resolver, namer)).collect();
        let mut mesh = None;
        if let [only] = &mut shapes[..] {
            mesh = only.mesh.take();
            if *only == JsonShape::default() {
                shapes.clear();
            } else {
                only.mesh = mesh.take();
            }
        }
        let thread = |&Thread { axis, depth, major_radius, minor_radius }: &Thread| JsonThread {
            origin: axis.origin.into(),
            direction: (*axis.direction).into(),
            depth,
            major_radius,
            minor_radius,
        };
        Self {
            id,
            tag: part.tag,
            mesh,
            shapes,
            chord_tolerance: part.chord_tolerance,
            threads: part.threads.iter().map(thread).collect(),
            features: part
                .features
                .iter()
                .map(|(name, feature)| (name.clone(), JsonFeature::new(&Source::Given(*feature), feature)))
                .collect(),
            inertial: part.inertial.map(|Inertial { mass, pose, inertia }| JsonInertial {
                mass,
                pose: JsonPose::from_pose_compact(&pose),
                inertia,
            }),
            step: part.exact.as_ref().map(|exact| match exact {
                ExactShape::File(file) => NameOr::Name(resolver.format_path(file)),
                ExactShape::Text(text) => NameOr::Given(JsonText { text: text.to_string() }),
            }),
        }
    }

    pub fn into_part(self, directory: &Path) -> Result<Part, DocumentError> {
        let resolver = &Resolver::new(directory);
        let shorthand =
            self.mesh.map(|mesh| JsonShape { mesh: Some(mesh), ..JsonShape::default() }.into_shape(resolver));
        let shapes = self
            .shapes
            .into_iter()
            .enumerate()
            .map(|(index, shape)| shape.into_shape(resolver).at_item("shapes", index));
        let thread = |(index, JsonThread { origin, direction, depth, major_radius, minor_radius })| {
            Axis::new(origin, direction)
                .map(|axis| Thread { axis, depth, major_radius, minor_radius })
                .at_item("threads", index)
        };
        let feature =
            |(name, json): (String, JsonFeature)| match (json.instance.is_some(), json.into_sources().at(&name)?) {
                (false, (_, (Source::Given(feature), None))) => Ok((name, feature)),
                _ => Err(DocumentError::new("a part's feature must be a single inline geometry").at(&name)),
            };
        let inertial =
            |JsonInertial { mass, pose, inertia }| pose.to_pose().map(|pose| Inertial { mass, pose, inertia });
        Ok(Part {
            name: Some(self.id),
            tag: self.tag,
            shapes: shorthand.into_iter().chain(shapes).collect::<Result<_, _>>()?,
            chord_tolerance: self.chord_tolerance,
            threads: self.threads.into_iter().enumerate().map(thread).collect::<Result<_, _>>()?,
            features: self.features.0.into_iter().map(feature).collect::<Result<_, _>>().at("features")?,
            inertial: self.inertial.map(inertial).transpose().at("inertial")?,
            exact: self.step.map(|step| match step {
                NameOr::Name(file) => ExactShape::File(resolver.resolve_path(&file)),
                NameOr::Given(JsonText { text }) => ExactShape::Text(text.into()),
            }),
        })
    }
}
