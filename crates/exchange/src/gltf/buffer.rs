//! The binary chunk, the accessors into it, and the `.glb` container.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::error::ExchangeError;

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    views: Vec<View>,
    accessors: Vec<Accessor>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct View {
    buffer: usize,
    byte_offset: usize,
    byte_length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: usize,
    component_type: u32,
    count: usize,
    r#type: &'static str,
    #[serde(flatten)]
    range: Option<Range>,
}

#[derive(Serialize)]
struct Range {
    min: Vec<f64>,
    max: Vec<f64>,
}

impl Range {
    fn compute<const N: usize>(items: &[[f32; N]]) -> Option<Self> {
        let end = |pick: fn(f32, f32) -> f32| {
            (0..N).map(|axis| items.iter().map(|item| item[axis]).reduce(pick).map(f64::from)).collect::<Option<_>>()
        };
        Some(Self { min: end(f32::min)?, max: end(f32::max)? })
    }
}

/// Each `add_` method returns the index of the accessor or the buffer view that it appends.
impl Buffer {
    pub fn add_positions(&mut self, positions: &[[f32; 3]]) -> usize {
        self.add_floats(positions, Some(ARRAY_BUFFER), Range::compute(positions))
    }

    pub fn add_times(&mut self, seconds: &[[f32; 1]]) -> usize {
        self.add_floats(seconds, None, Range::compute(seconds))
    }

    pub fn add_keys<const N: usize>(&mut self, keys: &[[f32; N]]) -> usize {
        self.add_floats(keys, None, None)
    }

    pub fn add_indices(&mut self, indices: &[u32]) -> usize {
        let buffer_view = self.add_view(indices.iter().copied(), Some(ELEMENT_ARRAY_BUFFER));
        self.add(Accessor {
            buffer_view,
            component_type: UNSIGNED_INT,
            count: indices.len(),
            r#type: "SCALAR",
            range: None,
        })
    }

    fn add_floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<u32>, range: Option<Range>) -> usize {
        let buffer_view = self.add_view(items.as_flattened().iter().map(|number| number.to_bits()), target);
        let r#type = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        self.add(Accessor { buffer_view, component_type: FLOAT, count: items.len(), r#type, range })
    }

    fn add_view(&mut self, words: impl Iterator<Item = u32>, target: Option<u32>) -> usize {
        let byte_offset = self.bytes.len();
        self.bytes.extend(words.flat_map(u32::to_le_bytes));
        self.views.push(View { buffer: 0, byte_offset, byte_length: self.bytes.len() - byte_offset, target });
        self.views.len() - 1
    }

    fn add(&mut self, accessor: Accessor) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    /// Returns the GLB container with `root` as its JSON chunk and this buffer as its binary chunk.
    pub fn to_glb(&self, root: &impl Serialize) -> Result<Vec<u8>, ExchangeError> {
        let mut json = serde_json::to_vec(root).expect("all keys are strings");
        json.resize(json.len().next_multiple_of(4), b' ');
        let chunks = [(b"JSON", &json), (b"BIN\0", &self.bytes)].into_iter().filter(|(_, chunk)| !chunk.is_empty());
        let length = 12 + chunks.clone().map(|(_, chunk)| 8 + chunk.len()).sum::<usize>();
        mateline_base::limits::check_count("bytes of glTF", length, u32::MAX as usize)?;
        let mut file = Vec::with_capacity(length);
        file.extend([*b"glTF", 2_u32.to_le_bytes(), (length as u32).to_le_bytes()].as_flattened());
        for (kind, chunk) in chunks {
            file.extend([(chunk.len() as u32).to_le_bytes(), *kind].as_flattened());
            file.extend(chunk);
        }
        Ok(file)
    }
}

impl Serialize for Buffer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        if !self.bytes.is_empty() {
            map.serialize_entry("accessors", &self.accessors)?;
            map.serialize_entry("bufferViews", &self.views)?;
            map.serialize_entry("buffers", &json!([{"byteLength": self.bytes.len()}]))?;
        }
        map.end()
    }
}
