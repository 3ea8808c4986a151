//! Parses the content of a `<link>` as a part.

use std::collections::HashMap;

use mateline_assembly::{Colour, Geometry, Material, MeshFile, Part, Role, Shape};
use mateline_base::{ValueError, limits};
use mateline_geom::{Primitive, Vector};
use mateline_io::resolver::{ResolvedFile, Resolver};
use mateline_io::text::ParseError;
use mateline_io::xml::Element;

use crate::urdf::inertial::parse_inertial;
use crate::urdf::origin::parse_origin;

/// The maximum length of a texture's name, which is copied to every shape that uses its material. This is `PATH_MAX`.
const MAX_TEXTURE_NAME_BYTES: usize = 4096;

/// The content of a `<material>`.
#[derive(Clone, Copy)]
struct Appearance<'a> {
    colour: Option<Colour>,
    texture_name: Option<&'a str>,
}

impl<'a> Appearance<'a> {
    fn parse(material: Element<'a>) -> Result<Self, ParseError> {
        let colour = material.child("color").map(|colour| colour.parse_floats("rgba")).transpose()?.flatten();
        let texture_name = material.child("texture").and_then(|texture| texture.attribute("filename"));
        Ok(Self { colour, texture_name: texture_name.filter(|name| !name.is_empty()) })
    }
}

pub(super) struct LinkParser<'a, 'path> {
    /// The first definition of each named material, with top-level definitions before inline ones. An invalid
    /// definition is an error only if it is used.
    materials: HashMap<&'a str, Result<Appearance<'a>, ParseError>>,
    resolver: Resolver<'path>,
}

impl<'a, 'path> LinkParser<'a, 'path> {
    pub fn new(robot: Element<'a>, resolver: Resolver<'path>) -> Self {
        let visuals = robot.children_named("link").flat_map(|link| link.children_named("visual"));
        let inline_materials = visuals.flat_map(|visual| visual.children_named("material"));
        let mut materials = HashMap::new();
        for material in
            robot.children_named("material").chain(inline_materials).filter(|&material| has_children(material))
        {
            if let Some(name) = material.attribute("name") {
                materials.entry(name).or_insert_with(|| Appearance::parse(material));
            }
        }
        Self { materials, resolver }
    }

    /// Returns the part of `link`, or `None` if it has neither shapes nor mass.
    pub fn parse_part(
        &mut self,
        link: Element<'a>,
        warnings: &mut Vec<ParseError>,
    ) -> Result<Option<Part>, ParseError> {
        let mut part = Part { inertial: link.child("inertial").map(parse_inertial).transpose()?, ..Part::default() };
        for element in link.children() {
            match element.name {
                "visual" => part.shapes.extend(self.parse_shape(element, Role::Visual, warnings)?),
                "collision" => part.shapes.extend(self.parse_shape(element, Role::Collision, warnings)?),
                _ => {}
            }
        }
        part.shapes.shrink_to_fit();
        Ok((part.inertial.is_some() || !part.shapes.is_empty()).then_some(part))
    }

    /// Parses a `<visual>` or a `<collision>`. Returns `None`, with a warning, if it has no usable geometry.
    fn parse_shape(
        &mut self,
        element: Element<'a>,
        role: Role,
        warnings: &mut Vec<ParseError>,
    ) -> Result<Option<Shape>, ParseError> {
        let mut warn_ignored = |element: Element, reason: &str| {
            warnings.push(element.make_error(format_args!("{reason}, and was ignored")));
        };
        let mut solids = element.children_named("geometry").flat_map(|geometry| geometry.children());
        let Some(solid) = solids.next() else {
            warn_ignored(element, "has no geometry");
            return Ok(None);
        };
        for extra in solids {
            warn_ignored(extra, "is a second solid, where URDF allows one");
        }
        let mut scale = Vector::repeat(1.0);
        let parse_length = |key| solid.parse_required_floats(key).map(|[length]| length);
        let geometry = match solid.name {
            "box" => Geometry::Primitive(Primitive::Box { size: solid.parse_required_floats("size")? }),
            "sphere" => Geometry::Primitive(Primitive::Sphere { radius: parse_length("radius")? }),
            "cylinder" => Geometry::Primitive(Primitive::Cylinder {
                radius: parse_length("radius")?,
                length: parse_length("length")?,
            }),
            "capsule" => Geometry::Primitive(Primitive::Capsule {
                radius: parse_length("radius")?,
                length: parse_length("length")?,
            }),
            "mesh" => {
                let uniform_scale = solid.parse_float("scale").map(|factor| factor.map(|factor| [factor; 3]));
                scale = uniform_scale.or_else(|_| solid.parse_floats("scale"))?.map_or(scale, Vector::from);
                let ResolvedFile { path, uri } = self.resolver.resolve_uri(solid.required_attribute("filename")?);
                Geometry::File(MeshFile { path, uri })
            }
            _ => {
                warn_ignored(solid, "is not a URDF shape");
                return Ok(None);
            }
        };
        if scale.amin() == 0.0 || matches!(geometry, Geometry::Primitive(primitive) if has_zero_size(primitive)) {
            warn_ignored(solid, "has no volume");
            return Ok(None);
        }
        let material = element.child("material").map(|material| self.parse_material(material, warnings)).transpose()?;
        let name = element.attribute("name").map(String::from);
        Ok(Some(Shape { name, geometry, pose: parse_origin(element)?, scale, role, material }))
    }

    /// Parses an inline definition, or an empty element that refers to a definition by name.
    fn parse_material(
        &mut self,
        material: Element<'a>,
        warnings: &mut Vec<ParseError>,
    ) -> Result<Material, ParseError> {
        let name = material.attribute("name").filter(|name| !name.is_empty());
        let definition = name.and_then(|name| self.materials.get(name)).filter(|_| !has_children(material));
        let appearance = definition.cloned().unwrap_or_else(|| Appearance::parse(material))?;
        let colour = appearance.colour.map(|rgba| rgba.map(|channel| channel.clamp(0.0, 1.0)));
        if colour != appearance.colour {
            warnings.push(material.make_error("has a colour outside 0 to 1, which was clamped"));
        }
        limits::check_count(
            "bytes of a texture's name",
            appearance.texture_name.map_or(0, str::len),
            MAX_TEXTURE_NAME_BYTES,
        )
        .map_err(|error| material.make_validation_error(error))?;
        let texture = appearance.texture_name.map(|name| self.resolver.resolve_uri(name).path.to_string_lossy().into());
        Ok(Material { name: name.map(String::from), colour, texture })
    }
}

fn has_children(element: Element) -> bool {
    element.children().next().is_some()
}

/// Returns whether a dimension of `primitive` is zero, which files use as a placeholder.
fn has_zero_size(primitive: Primitive) -> bool {
    matches!(primitive.validate(), Err(ValueError::NotPositive { value: 0.0, .. }))
}
