//! glTF accessors. They are read without copying, because many primitives may share one.

use std::borrow::Cow;

use super::schema::{Index, Root, get_item};
use crate::error::MeshError;

const I8: usize = 5120;
const U8: usize = 5121;
const I16: usize = 5122;
const U16: usize = 5123;
const U32: usize = 5125;
const F32: usize = 5126;

/// `count` strided rows, validated to fit in `bytes`.
#[derive(Clone, Copy)]
struct BufferRows<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    component_type: usize,
    component_bytes: usize,
}

impl BufferRows<'_> {
    #[inline]
    fn read_component(&self, row: usize, column: usize) -> f64 {
        let at = &self.bytes[row * self.stride + column * self.component_bytes..];
        match self.component_type {
            F32 => f32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            U32 => u32::from_le_bytes([at[0], at[1], at[2], at[3]]).into(),
            U16 => u16::from_le_bytes([at[0], at[1]]).into(),
            I16 => i16::from_le_bytes([at[0], at[1]]).into(),
            I8 => (at[0] as i8).into(),
            _ => at[0].into(),
        }
    }
}

/// An accessor whose elements have `WIDTH` components.
pub(super) struct Accessor<'a, const WIDTH: usize> {
    pub count: usize,
    /// The base values. Without them, every component is zero.
    dense: Option<BufferRows<'a>>,
    /// The ascending indices of the rows that are replaced, and their values.
    sparse: Option<[BufferRows<'a>; 2]>,
    /// The integer that represents 1, if the accessor is normalised.
    normalization_divisor: Option<f64>,
}

impl<'a, const WIDTH: usize> Accessor<'a, WIDTH> {
    /// Validates the accessor at `index` against `buffers`. A scalar accessor must have unsigned integers.
    pub fn new(root: &Root, buffers: &'a [Cow<[u8]>], index: Index) -> Result<Self, MeshError> {
        let json = get_item(&root.accessors, index, "accessor")?;
        let rows = |view: Index, offset: Index, Index(count), width: usize, Index(component_type)| {
            let component_bytes = match component_type {
                I8 | U8 => 1,
                I16 | U16 => 2,
                U32 | F32 => 4,
                _ => return None,
            };
            let view = root.buffer_views.get(view.0)?;
            let bytes = buffers.get(view.buffer.0)?.get(view.byte_offset.0..)?.get(offset.0..view.byte_length.0)?;
            let stride = view.byte_stride.unwrap_or_default().0.max(width * component_bytes);
            let needed = count
                .checked_sub(1)
                .map_or(Some(0), |last| last.checked_mul(stride)?.checked_add(width * component_bytes))?;
            let fits = needed <= bytes.len() && (width > 1 || matches!(component_type, U8 | U16 | U32));
            fits.then_some(BufferRows { bytes, count, stride, component_type, component_bytes })
        };
        let read = || {
            let count = json.count;
            let component_type = json.component_type;
            let dense = match json.buffer_view {
                Some(view) => Some(rows(view, json.byte_offset, count, WIDTH, component_type)?),
                // Without a buffer view, the count is bounded by the sparse data, so that a small file cannot claim a huge one.
                None => json.sparse.as_ref().filter(|sparse| sparse.count.0 >= count.0 / 16).map(|_| None)?,
            };
            let sparse = match json.sparse.as_deref() {
                Some(sparse) => {
                    let indices = &sparse.indices;
                    let values = &sparse.values;
                    Some([
                        rows(indices.buffer_view, indices.byte_offset, sparse.count, 1, indices.component_type)?,
                        rows(values.buffer_view, values.byte_offset, sparse.count, WIDTH, component_type)?,
                    ])
                }
                None => None,
            };
            let maxima = [(I8, 127.0), (U8, 255.0), (I16, 32767.0), (U16, 65535.0)];
            let normalization_divisor = maxima
                .into_iter()
                .find(|&(code, _)| code == component_type.0 && json.normalized && WIDTH > 1)
                .map(|(_, maximum)| maximum);
            (json.r#type == if WIDTH == 1 { "SCALAR" } else { "VEC3" }).then_some(Self {
                count: count.0,
                dense,
                sparse,
                normalization_divisor,
            })
        };
        read().ok_or_else(|| MeshError::Malformed(format!("accessor {} does not fit its use or its buffer", index.0)))
    }

    /// Returns the element at `row`, after a binary search for a sparse replacement.
    #[inline]
    pub fn row(&self, row: usize) -> [f64; WIDTH] {
        let replaced = self.sparse.and_then(|[indices, values]| {
            let mut low = 0;
            let mut high = indices.count;
            while low < high {
                let middle = low.midpoint(high);
                if indices.read_component(middle, 0) < row as f64 { low = middle + 1 } else { high = middle }
            }
            (low < indices.count && indices.read_component(low, 0) == row as f64).then_some((values, low))
        });
        let Some((rows, row)) = replaced.or(self.dense.map(|rows| (rows, row))) else { return [0.0; WIDTH] };
        let numbers = std::array::from_fn(|column| rows.read_component(row, column));
        self.normalization_divisor
            .map_or(numbers, |normalization_divisor| numbers.map(|number| (number / normalization_divisor).max(-1.0)))
    }
}
