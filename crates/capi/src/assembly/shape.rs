//! Shapes: the solids that a part is made of.

use mateline::assembly::{Colour, Geometry, Material, MeshFile, Role, Shape};
use mateline::base::limits;
use mateline::geom::{Mesh, Primitive};

use super::items::owned_text;
use crate::prelude::*;

/// The solid of a shape. A primitive is centred on its origin, with its axis along z.
pub type mateline_shape_type = u32;
/// `positions` and `triangles`.
pub const MATELINE_SHAPE_MESH: mateline_shape_type = 0;
/// The mesh file at `path`, which is read when it is needed.
pub const MATELINE_SHAPE_FILE: mateline_shape_type = 1;
/// `size` is the three side lengths.
pub const MATELINE_SHAPE_BOX: mateline_shape_type = 2;
/// `size` is the radius and the length.
pub const MATELINE_SHAPE_CYLINDER: mateline_shape_type = 3;
/// `size` is the radius.
pub const MATELINE_SHAPE_SPHERE: mateline_shape_type = 4;
/// `size` is the radius, and the length between the centres of the caps.
pub const MATELINE_SHAPE_CAPSULE: mateline_shape_type = 5;

/// The purpose of a shape.
pub type mateline_role = u32;
/// The shape is displayed, and checked for interference.
pub const MATELINE_ROLE_BOTH: mateline_role = 0;
/// The shape is only displayed.
pub const MATELINE_ROLE_VISUAL: mateline_role = 1;
/// The shape is only checked for interference.
pub const MATELINE_ROLE_COLLISION: mateline_role = 2;

const ROLES: &[(mateline_role, Role)] = &[
    (MATELINE_ROLE_BOTH, Role::Both),
    (MATELINE_ROLE_VISUAL, Role::Visual),
    (MATELINE_ROLE_COLLISION, Role::Collision),
];

/// One solid of a part.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct mateline_shape {
    /// Selects the fields that are used.
    pub r#type: mateline_shape_type,
    /// The purpose of the shape.
    pub role: mateline_role,
    /// Three numbers for each vertex.
    pub positions: *const f64,
    /// The vertex count.
    pub vertex_count: usize,
    /// Three indices for each triangle, counter-clockwise from outside.
    pub triangles: *const u32,
    /// The triangle count.
    pub triangle_count: usize,
    /// A mesh file.
    pub path: *const c_char,
    /// See `mateline_shape_type`.
    pub size: [f64; 3],
    /// The pose in the part's coordinates.
    pub pose: mateline_pose,
    /// The scale factors along the shape's own axes. Negative factors mirror it. All zero means 1.
    pub scale: [f64; 3],
    /// Red, green, blue and opacity, from 0 to 1. All zero means none.
    pub colour: [f64; 4],
    /// A display name, or null. It need not be unique.
    pub name: *const c_char,
    /// For URDF: the name of its material, or null.
    pub material: *const c_char,
    /// For URDF: an image file, which is never decoded; or null.
    pub texture: *const c_char,
    /// For URDF: the URI of `path`, such as "package://arm/base.stl"; or null.
    pub uri: *const c_char,
}

pub(super) fn optional_colour(colour: Colour) -> Option<Colour> {
    (colour != [0.0; 4]).then_some(colour)
}

impl mateline_shape {
    unsafe fn decode_mesh(&self) -> ApiResult<Mesh> {
        require_selector(self.size != [0.0; 3] || !self.path.is_null(), "a size or a path", "the shape's type")?;
        limits::check_count("triangles", self.triangle_count, limits::MAX_TRIANGLES)?;
        limits::check_count("vertices", self.vertex_count, limits::MAX_VERTICES)?;
        let positions = slice(self.positions.cast::<[f64; 3]>(), self.vertex_count, "positions")?;
        let triangles = slice(self.triangles.cast::<[u32; 3]>(), self.triangle_count, "triangles")?;
        Ok(Mesh::new(
            try_collect("vertices", positions.iter().map(|&position| position.into()))?,
            try_collect("triangles", triangles.iter().copied())?,
        )?)
    }

    unsafe fn decode(&self) -> ApiResult<Shape> {
        let size @ [radius, length, _] = self.size;
        let geometry = match self.r#type {
            MATELINE_SHAPE_MESH => Geometry::Mesh(self.decode_mesh()?.into()),
            MATELINE_SHAPE_FILE => {
                Geometry::File(MeshFile { path: text(self.path, "path")?.into(), uri: owned_text(self.uri, "uri")? })
            }
            MATELINE_SHAPE_BOX => Geometry::Primitive(Primitive::Box { size }),
            MATELINE_SHAPE_CYLINDER => Geometry::Primitive(Primitive::Cylinder { radius, length }),
            MATELINE_SHAPE_SPHERE => Geometry::Primitive(Primitive::Sphere { radius }),
            MATELINE_SHAPE_CAPSULE => Geometry::Primitive(Primitive::Capsule { radius, length }),
            kind => return Err(ApiError::invalid(format_args!("{kind} is not a value of mateline_shape_type"))),
        };
        let material = Material {
            name: owned_text(self.material, "material")?,
            colour: optional_colour(self.colour),
            texture: owned_text(self.texture, "texture")?,
        };
        Ok(Shape {
            name: owned_text(self.name, "name")?,
            geometry,
            pose: self.pose.get()?,
            scale: if self.scale == [0.0; 3] { [1.0; 3] } else { self.scale }.into(),
            role: decode_enum(self.role, ROLES, "mateline_role")?,
            material: (material != Material::default()).then_some(material),
        })
    }

    /// Decodes the caller's array of `count` shapes.
    pub unsafe fn list(shapes: *const Self, count: usize) -> ApiResult<Vec<Shape>> {
        slice(shapes, count, "shapes")?.iter().map(|shape| shape.decode()).collect()
    }

    /// Describes `shape`. The pointers of a mesh refer to the mesh's own arrays.
    pub(super) fn encode(shape: &Shape, pool: &InternPool) -> Self {
        let sized = |r#type, size| Self { r#type, size, ..Self::default() };
        let solid = match &shape.geometry {
            Geometry::Mesh(mesh) => Self {
                positions: mesh.positions().as_ptr().cast(),
                vertex_count: mesh.positions().len(),
                triangles: mesh.triangles().as_ptr().cast(),
                triangle_count: mesh.triangles().len(),
                ..sized(MATELINE_SHAPE_MESH, [0.0; 3])
            },
            Geometry::File(MeshFile { path, uri }) => Self {
                path: pool.text(Some(&path.to_string_lossy())),
                uri: pool.text(uri.as_deref()),
                ..sized(MATELINE_SHAPE_FILE, [0.0; 3])
            },
            &Geometry::Primitive(primitive) => match primitive {
                Primitive::Box { size } => sized(MATELINE_SHAPE_BOX, size),
                Primitive::Cylinder { radius, length } => sized(MATELINE_SHAPE_CYLINDER, [radius, length, 0.0]),
                Primitive::Sphere { radius } => sized(MATELINE_SHAPE_SPHERE, [radius, 0.0, 0.0]),
                Primitive::Capsule { radius, length } => sized(MATELINE_SHAPE_CAPSULE, [radius, length, 0.0]),
            },
        };
        let material = shape.material.clone().unwrap_or_default();
        Self {
            role: encode_enum(shape.role, ROLES),
            pose: (&shape.pose).into(),
            scale: shape.scale.into(),
            colour: material.colour.unwrap_or_default(),
            name: pool.text(shape.name.as_deref()),
            material: pool.text(material.name.as_deref()),
            texture: pool.text(material.texture.as_deref()),
            ..solid
        }
    }
}
