//! Parts: the geometry and mass properties that instances share.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use mateline_base::Id;
use mateline_base::limits::{check_finite, check_positive};
use mateline_geom::{Axis, Mesh, Pose, Primitive, Vector, pose};

use crate::model::feature::{Feature, validate_axis};
use crate::model::validation_error::{ValidationError, require};
use crate::tolerances::PART_ROTATION_NORM_TOLERANCE;

/// Identifies a part of an assembly.
pub type PartId = Id<Arc<Part>>;

/// Red, green, blue (sRGB) and opacity, each from 0 to 1.
pub type Colour = [f64; 4];

/// The shape of any number of instances. Everything is in the part's own coordinates and the assembly's unit.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    /// Unique among the parts of an assembly.
    pub name: Option<String>,
    /// An integer for the host's use.
    pub tag: u64,
    /// The solids whose union is the part.
    pub shapes: Vec<Shape>,
    /// The maximum distance between the meshes and the true surfaces.
    pub chord_tolerance: f64,
    /// Threads that the meshes do not model.
    pub threads: Vec<Thread>,
    /// The features that joints and mates can refer to by name.
    pub features: BTreeMap<String, Feature>,
    /// Mass and inertia.
    pub inertial: Option<Inertial>,
    /// The host's exact shape, which a STEP export embeds in place of the meshes.
    pub exact: Option<ExactShape>,
}

/// One solid of a part. A point `p` of its geometry lies at `pose * (scale ∘ p)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// A display name. It need not be unique.
    pub name: Option<String>,
    /// The solid.
    pub geometry: Geometry,
    /// `part_from_shape`.
    pub pose: Pose,
    /// The factors along the shape's own axes. An odd count of negative factors mirrors the shape.
    pub scale: Vector,
    /// Whether the shape is displayed, checked for interference, or both.
    pub role: Role,
    /// The appearance. An instance's colour overrides it.
    pub material: Option<Material>,
}

/// The solid of a [`Shape`].
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// Triangles in memory.
    Mesh(Arc<Mesh>),
    /// A box, cylinder, sphere or capsule.
    Primitive(Primitive),
    /// A mesh file, which is read only when its triangles are needed.
    File(MeshFile),
}

/// The location of a mesh file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MeshFile {
    /// The path to open.
    pub path: PathBuf,
    /// The reference in the source file, if that is not a path: a URDF's `package://…`.
    pub uri: Option<String>,
}

/// The purpose of a [`Shape`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// Displayed, and checked for interference.
    #[default]
    Both,
    /// Only displayed.
    Visual,
    /// Only checked for interference.
    Collision,
}

/// The appearance of a [`Shape`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Material {
    /// The name in a URDF.
    pub name: Option<String>,
    /// The colour.
    pub colour: Option<Colour>,
    /// An image file, or a URI for which none was found. The image is never decoded.
    pub texture: Option<String>,
}

/// A cosmetic thread.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Thread {
    /// The thread starts at the axis's origin and extends along its direction.
    pub axis: Axis,
    /// The length along the axis.
    pub depth: f64,
    /// The radius over the crests of the screw.
    pub major_radius: f64,
    /// The radius at the roots, if it is known.
    pub minor_radius: Option<f64>,
}

/// Mass in kilograms, and inertia in kilograms times the unit squared.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Inertial {
    /// The mass.
    pub mass: f64,
    /// The centre of mass, and the axes of `inertia`.
    pub pose: Pose,
    /// The tensor's xx, xy, xz, yy, yz and zz.
    pub inertia: [f64; 6],
}

/// A STEP file, in its own unit.
#[derive(Clone, Debug, PartialEq)]
pub enum ExactShape {
    /// The file's text.
    Text(Arc<str>),
    /// The path to open.
    File(PathBuf),
}

impl Role {
    /// Returns whether the shape is displayed.
    pub fn is_visual(self) -> bool {
        self != Self::Collision
    }

    /// Returns whether the shape is checked for interference.
    pub fn is_collision(self) -> bool {
        self != Self::Visual
    }
}

impl Shape {
    /// Creates a shape of `geometry` without a transform, in the role [`Role::Both`].
    pub fn new(geometry: Geometry) -> Self {
        Self {
            name: None,
            geometry,
            pose: Pose::identity(),
            scale: Vector::repeat(1.0),
            role: Role::Both,
            material: None,
        }
    }

    fn validate(&self) -> Result<(), ValidationError> {
        validate_normalized_pose(&self.pose)?;
        for factor in &self.scale {
            check_positive("magnitude of the scale", factor.abs())?;
        }
        if let Geometry::Primitive(primitive) = self.geometry {
            primitive.validate()?;
        }
        validate_colour(self.material.as_ref().and_then(|material| material.colour))
    }
}

impl Part {
    /// Creates a part of one shape.
    pub fn of(geometry: Geometry) -> Self {
        Self { shapes: vec![Shape::new(geometry)], ..Self::default() }
    }

    pub(crate) fn validate(&self) -> Result<(), ValidationError> {
        for shape in &self.shapes {
            shape.validate()?;
        }
        require(check_finite("chord tolerance", self.chord_tolerance)? >= 0.0, "the chord tolerance is negative")?;
        for thread in &self.threads {
            validate_axis(&thread.axis)?;
            check_positive("thread's depth", thread.depth)?;
            let major = check_positive("thread's major radius", thread.major_radius)?;
            let minor = check_positive("thread's minor radius", thread.minor_radius.unwrap_or(major))?;
            require(minor <= major, "a thread's minor radius is above its major radius")?;
        }
        for feature in self.features.values() {
            feature.validate()?;
        }
        if let Some(Inertial { mass, pose, inertia }) = &self.inertial {
            validate_normalized_pose(pose)?;
            require(
                inertia.iter().chain([mass]).all(|number| number.is_finite()),
                "the mass or inertia is not finite",
            )?;
        }
        Ok(())
    }
}

/// A shared part is immutable, so its rotations must be normalised already.
fn validate_normalized_pose(given: &Pose) -> Result<(), ValidationError> {
    pose::validate(given)?;
    require((given.rotation.norm() - 1.0).abs() <= PART_ROTATION_NORM_TOLERANCE, "a rotation is not a unit quaternion")
}

/// Fails unless each component of `colour` is from 0 to 1.
pub fn validate_colour(colour: Option<Colour>) -> Result<(), ValidationError> {
    require(
        colour.iter().flatten().all(|component| (0.0..=1.0).contains(component)),
        "a colour's components must be from 0 to 1",
    )
}
