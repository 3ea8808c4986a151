//! The keys of glTF 2.0 that affect geometry. The `gltf` crate rounds a node's transform to 32 bits, and rejects some
//! valid files because of unrelated content.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::MeshError;

/// A non-negative integer: an index, a count or an enum code. glTF allows it to be written as `1.0` or `1e0`.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(try_from = "f64")]
pub struct Index(pub usize);

/// Returns the element of `items` at an index. `noun` names it in the error.
pub fn get_item<'a, Item>(items: &'a [Item], Index(index): Index, noun: &str) -> Result<&'a Item, MeshError> {
    items.get(index).ok_or_else(|| MeshError::Malformed(format!("there is no {noun} {index}")))
}

impl TryFrom<f64> for Index {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let integer = number as u32;
        if f64::from(integer) == number {
            Ok(Self(integer as usize))
        } else {
            Err(format!("{number:?} is not a valid index or count"))
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", expecting = "a glTF document")]
pub struct Root<'a> {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub scene: Index,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<View>,
    #[serde(borrow)]
    pub buffers: Vec<Buffer<'a>>,
}

#[derive(Default, Deserialize)]
pub struct Asset {
    pub version: String,
}

#[derive(Deserialize)]
pub struct Scene {
    #[serde(default)]
    pub nodes: Vec<Index>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub children: Vec<Index>,
    pub mesh: Option<Index>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub skin: Option<Index>,
    pub weights: Option<Vec<f64>>,
    pub extensions: BTreeMap<String, IgnoredAny>,
}

#[derive(Deserialize)]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    #[serde(default)]
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<Index>,
    pub mode: Option<Index>,
}

#[derive(Deserialize)]
pub struct Attributes {
    #[serde(rename = "POSITION")]
    pub position: Option<Index>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<Index>,
    #[serde(default)]
    pub byte_offset: Index,
    pub component_type: Index,
    #[serde(default)]
    pub normalized: bool,
    pub count: Index,
    pub r#type: String,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: Index,
    pub indices: SparsePart,
    pub values: SparsePart,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SparsePart {
    pub buffer_view: Index,
    pub byte_offset: Index,
    pub component_type: Index,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct View {
    pub buffer: Index,
    #[serde(default)]
    pub byte_offset: Index,
    pub byte_length: Index,
    pub byte_stride: Option<Index>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Buffer<'a> {
    #[serde(borrow)]
    pub uri: Cow<'a, str>,
}
