//! Writes `<link>` elements.

use std::collections::{HashMap, HashSet};

use mateline_assembly::{Assembly, Colour, Geometry, InstanceId, Material, PartId, Shape};
use mateline_geom::{Pose, Primitive, Unit, Vector};

use super::names::{NameAllocator, sanitize_name};
use super::sidecar_files::SidecarFiles;
use crate::error::KinematicsError;
use crate::urdf::inertial::write_inertial;
use crate::urdf::origin::write_origin;
use crate::urdf::xml_writer::ElementBuilder;

pub(super) struct LinkWriter<'a> {
    assembly: &'a Assembly,
    pub files: SidecarFiles<'a>,
    material_namespace: NameAllocator,
    /// The name of each distinct material, keyed by its content. URDF parsers identify materials by name alone.
    material_names: HashMap<String, String>,
    /// The parts whose warnings have been issued.
    visited_parts: HashSet<PartId>,
}

impl<'a> LinkWriter<'a> {
    pub fn new(assembly: &'a Assembly, files: SidecarFiles<'a>) -> Self {
        Self {
            assembly,
            files,
            material_namespace: NameAllocator::default(),
            material_names: HashMap::new(),
            visited_parts: HashSet::new(),
        }
    }

    /// Returns the link with `name` for the instance `id`.
    pub fn write_link(&mut self, id: InstanceId, name: &str) -> Result<ElementBuilder, KinematicsError> {
        let assembly = self.assembly;
        let mut link = ElementBuilder::new("link").with_attribute("name", name);
        let Some(part_id) = assembly.instances()[id].part else { return Ok(link) };
        let part = &assembly.parts()[part_id];
        if self.visited_parts.insert(part_id) {
            self.push_part_warnings(part_id);
        }
        link.children.extend(part.inertial.as_ref().map(|inertial| write_inertial(inertial, assembly.unit())));
        for shape in &part.shapes {
            for (pose, solid) in self.write_solids(shape, part.name.as_deref().unwrap_or(name))? {
                let write_shape = |tag| {
                    let mut element = ElementBuilder::new(tag);
                    if let Some(name) = &shape.name {
                        element = element.with_attribute("name", &sanitize_name(name));
                    }
                    let geometry = ElementBuilder::new("geometry").with_children([solid.clone()]);
                    element.with_children(write_origin(&pose, assembly.unit())).with_children([geometry])
                };
                if shape.role.is_visual() {
                    let material = self.write_material(shape.material.as_ref(), assembly.colour(id))?;
                    link.children.push(write_shape("visual").with_children(material));
                }
                if shape.role.is_collision() {
                    let material =
                        self.write_material(shape.material.as_ref().filter(|_| !shape.role.is_visual()), None)?;
                    link.children.push(write_shape("collision").with_children(material));
                }
            }
        }
        Ok(link)
    }

    fn push_part_warnings(&mut self, id: PartId) {
        let part = &self.assembly.parts()[id];
        let is_capsule = |shape: &Shape| matches!(shape.geometry, Geometry::Primitive(Primitive::Capsule { .. }));
        let conditions = [
            (!part.threads.is_empty(), "its threads were omitted"),
            (part.chord_tolerance > 0.0, "its chord tolerance was omitted"),
            (!part.features.is_empty(), "its named features were omitted"),
            (part.exact.is_some(), "its exact shape was omitted"),
            (
                part.shapes.iter().any(is_capsule),
                "URDF 1.0 has no capsule, so each capsule was written as other shapes",
            ),
        ];
        for (applies, warning) in conditions {
            if applies {
                self.files.warn(format!("{}: {warning}", self.assembly.label(id)));
            }
        }
    }

    /// Returns the children of `<geometry>` that represent `shape`, each with its pose in the link. A mesh file that
    /// has to be generated is named after `part_name`.
    fn write_solids(&mut self, shape: &Shape, part_name: &str) -> Result<Vec<(Pose, ElementBuilder)>, KinematicsError> {
        let unit = self.assembly.unit();
        let to_metres = |length: f64, axis: usize| unit.convert(length * shape.scale[axis].abs(), Unit::Metre);
        let with_radius = |tag, radius| ElementBuilder::new(tag).with_floats("radius", &[to_metres(radius, 0)]);
        let cylinder = |radius, length| with_radius("cylinder", radius).with_floats("length", &[to_metres(length, 2)]);
        let metric_scale = shape.scale.abs().map(|factor| unit.convert(1.0, Unit::Metre) * factor);
        let is_axisymmetric = metric_scale.x == metric_scale.y;
        let is_uniform = metric_scale.min() == metric_scale.max();
        let solid = match shape.geometry {
            Geometry::Primitive(Primitive::Box { size }) => {
                ElementBuilder::new("box").with_floats("size", &[0, 1, 2].map(|axis| to_metres(size[axis], axis)))
            }
            Geometry::Primitive(Primitive::Cylinder { radius, length }) if is_axisymmetric => cylinder(radius, length),
            Geometry::Primitive(Primitive::Sphere { radius } | Primitive::Capsule { radius, length: 0.0 })
                if is_uniform =>
            {
                with_radius("sphere", radius)
            }
            Geometry::Primitive(Primitive::Capsule { radius, length }) if is_uniform => {
                let cap = |length_fraction: f64| {
                    let offset = Pose::translation(0.0, 0.0, length_fraction * length * shape.scale.z);
                    (shape.pose * offset, with_radius("sphere", radius))
                };
                return Ok(vec![(shape.pose, cylinder(radius, length)), cap(-0.5), cap(0.5)]);
            }
            _ => {
                let reference = self.files.add_mesh(&shape.geometry, part_name)?;
                let mesh = ElementBuilder::new("mesh").with_attribute("filename", &reference.filename);
                let scale = shape.scale * reference.metres_per_unit;
                if scale == Vector::repeat(1.0) { mesh } else { mesh.with_floats("scale", scale.as_slice()) }
            }
        };
        Ok(vec![(shape.pose, solid)])
    }

    /// Returns the element for `material`, with its colour overridden by `colour`, or `None` if both are absent.
    fn write_material(
        &mut self,
        material: Option<&Material>,
        colour: Option<Colour>,
    ) -> Result<Option<ElementBuilder>, KinematicsError> {
        if material.is_none() && colour.is_none() {
            return Ok(None);
        }
        let mut material = material.cloned().unwrap_or_default();
        material.colour = colour.or(material.colour);
        let allocate_name = || self.material_namespace.allocate(material.name.as_deref().unwrap_or("colour"));
        let name = self.material_names.entry(format!("{material:?}")).or_insert_with(allocate_name);
        let mut element = ElementBuilder::new("material").with_attribute("name", name);
        if let Some(rgba) = material.colour {
            element.children.push(ElementBuilder::new("color").with_floats("rgba", &rgba));
        }
        if let Some(texture) = material.texture {
            element
                .children
                .push(ElementBuilder::new("texture").with_attribute("filename", &self.files.add_texture(&texture)?));
        }
        Ok(Some(element))
    }
}
