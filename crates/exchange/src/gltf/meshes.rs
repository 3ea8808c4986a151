//! Meshes and materials. A glTF mesh references its materials, so a part has one mesh per colouring, and they share
//! accessors. Normals are omitted, so viewers use flat shading.

use mateline_assembly::Colour;
use mateline_geom::{Mesh, Point, Unit};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::buffer::Buffer;

pub(super) const RED: Colour = [1.0, 0.0, 0.0, 1.0];
const DEFAULT_COLOUR: Colour = [0.8, 0.8, 0.8, 1.0];
const TRANSLUCENT_OPACITY: f64 = 0.3;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Highlight {
    None,
    Translucent,
    TranslucentRed,
}

struct Primitive {
    positions: usize,
    indices: usize,
    colour: Option<Colour>,
}

#[derive(Default, Serialize)]
pub(super) struct Meshes {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    meshes: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    materials: Vec<Value>,
    #[serde(skip)]
    shapes: Vec<(String, Vec<Primitive>)>,
    #[serde(skip)]
    mesh_indices: FxHashMap<(usize, Option<[u64; 4]>, Highlight), usize>,
    #[serde(skip)]
    material_indices: FxHashMap<[u64; 4], usize>,
}

impl Meshes {
    /// Stores triangles, in metres from `origin`. Shapes are numbered in the order in which they are added.
    pub fn add_shape<'a>(
        &mut self,
        buffer: &mut Buffer,
        name: String,
        shape_meshes: impl IntoIterator<Item = (&'a Mesh, Option<Colour>)>,
        unit: Unit,
        origin: Option<Point>,
    ) -> usize {
        let origin = origin.unwrap_or_default();
        let vertex = |point: &Point| (point - origin).map(|length| unit.convert(length, Unit::Metre) as f32).into();
        let primitive = |(mesh, colour): (&Mesh, _)| Primitive {
            positions: buffer.add_positions(&mesh.positions().iter().map(vertex).collect::<Vec<_>>()),
            indices: buffer.add_indices(mesh.triangles().as_flattened()),
            colour,
        };
        self.shapes.push((name, shape_meshes.into_iter().map(primitive).collect()));
        self.shapes.len() - 1
    }

    /// Returns the mesh index for `shape`, or `None` if it has no triangles. `colour` overrides the shape's own.
    pub fn get_or_add_mesh(&mut self, shape: usize, colour: Option<Colour>, highlight: Highlight) -> Option<usize> {
        let (name, primitives) = Some(&self.shapes[shape]).filter(|(_, primitives)| !primitives.is_empty())?;
        let key = (shape, colour.map(|colour| colour.map(f64::to_bits)), highlight);
        let mut describe = |primitive: &Primitive| {
            let mut colour = if highlight == Highlight::TranslucentRed {
                RED
            } else {
                colour.or(primitive.colour).unwrap_or(DEFAULT_COLOUR)
            };
            colour[3] = colour[3].min(if highlight == Highlight::None { 1.0 } else { TRANSLUCENT_OPACITY });
            let material = *self.material_indices.entry(colour.map(f64::to_bits)).or_insert_with(|| {
                self.materials.push(build_material(colour));
                self.materials.len() - 1
            });
            json!({"attributes": {"POSITION": primitive.positions}, "indices": primitive.indices, "material": material})
        };
        Some(*self.mesh_indices.entry(key).or_insert_with(|| {
            self.meshes.push(json!({"name": name, "primitives": Vec::from_iter(primitives.iter().map(&mut describe))}));
            self.meshes.len() - 1
        }))
    }
}

/// Converts an sRGB colour to a material. It is double-sided, because a mesh may be open or inverted.
fn build_material([red, green, blue, opacity]: Colour) -> Value {
    let linear = |srgb: f64| if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4).min(1.0) };
    json!({
        "pbrMetallicRoughness": {
            "baseColorFactor": [linear(red), linear(green), linear(blue), opacity],
            "metallicFactor": 0,
            "roughnessFactor": 0.6,
        },
        "alphaMode": if opacity < 1.0 { "BLEND" } else { "OPAQUE" },
        "doubleSided": true,
    })
}
