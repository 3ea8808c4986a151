//! Detects identical sub-assemblies, so that they share one product.

use mateline_assembly::Assembly;
use mateline_geom::{Pose, Vector};
use rustc_hash::FxHashMap;

use super::product::{ComponentUse, Product};
use crate::tolerances::EQUAL_POSE_TOLERANCE;

/// A component's name, product, quantized pose and colour.
type Key<'a> = (&'a str, usize, [i64; 9], Option<[u64; 4]>);

pub(super) struct ProductDeduplicator<'a> {
    cell_size: f64,
    products: FxHashMap<Vec<Key<'a>>, Option<Product>>,
}

impl<'a> ProductDeduplicator<'a> {
    pub fn new(assembly: &Assembly) -> Self {
        let max_coordinate =
            assembly.leaves().map(|(_, _, pose)| pose.translation.vector.amax()).fold(f64::MIN_POSITIVE, f64::max);
        // A power of two, so that round numbers lie in the middle of their cells.
        Self { cell_size: EQUAL_POSE_TOLERANCE * max_coordinate.log2().floor().exp2(), products: FxHashMap::default() }
    }

    /// Returns the cache entry for the product of a sub-assembly with the components `uses`.
    pub fn product_slot(&mut self, uses: &[ComponentUse<'a>]) -> &mut Option<Product> {
        let quantize = |pose: &Pose| {
            let columns = [
                pose.translation.vector / self.cell_size,
                pose * Vector::z() / EQUAL_POSE_TOLERANCE,
                pose * Vector::x() / EQUAL_POSE_TOLERANCE,
            ];
            // A pose too large for the grid is compared by its bits.
            let cell = |number: f64| if number.abs() < 1e18 { number.round() as i64 } else { number.to_bits() as i64 };
            std::array::from_fn(|index| cell(columns[index / 3][index % 3]))
        };
        let key = |(component, colour): &ComponentUse<'a>| {
            (
                component.name,
                component.product.definition.0,
                quantize(&component.pose),
                colour.map(|(_, colour)| colour.map(f64::to_bits)),
            )
        };
        self.products.entry(uses.iter().map(key).collect()).or_default()
    }
}
