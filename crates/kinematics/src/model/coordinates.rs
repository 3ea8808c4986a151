//! A robot's joint coordinates, their limits, and the relations between them.
//!
//! Relations partition the coordinates into groups. One coordinate of each group is *independent*, and the others are
//! *dependent* (mimic) coordinates, which are affine functions of it.

use mateline_assembly::{Assembly, JointValue, Value};

use crate::error::KinematicsError;
use crate::joint_step::AffineCoordinateMap;
use crate::tolerances::RELATION_RATIO_TOLERANCE;

/// The limits of a coordinate that has none.
pub(crate) const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Every free coordinate of every joint, in the assembly's order. The public vectors are indexed by coordinate.
#[derive(Debug)]
pub(crate) struct CoordinateTable {
    pub ids: Vec<JointValue>,
    /// The coordinates of the assembly's current configuration.
    pub home_values: Vec<f64>,
    /// Each coordinate as a function of its independent coordinate, which may be itself.
    pub maps: Vec<AffineCoordinateMap>,
    /// For an independent coordinate, its limits intersected with those that its dependent coordinates imply.
    pub limits: Vec<[f64; 2]>,
    /// For an independent coordinate, whether it is driven, or relations or a rigid loop prevent its motion.
    pub is_locked: Vec<bool>,
    /// For each joint's slot, the index of the joint's first coordinate.
    first_indices: Vec<usize>,
}

/// A relation, as an edge of the graph of coordinates: `values[to] = ratio · values[from] + offset`.
#[derive(Clone, Copy)]
struct RelationEdge {
    to: usize,
    ratio: f64,
    offset: f64,
}

impl CoordinateTable {
    pub fn new(assembly: &Assembly) -> Result<Self, KinematicsError> {
        let (ids, home_values): (Vec<JointValue>, Vec<f64>) = assembly.free_values().unzip();
        let mut first_indices = vec![0; assembly.joints().slot_count()];
        for (index, id) in ids.iter().enumerate().rev() {
            first_indices[id.joint.index()] = index;
        }
        let joint = |id: &JointValue| &assembly.joints()[id.joint];
        let mut table = Self {
            maps: (0..ids.len()).map(AffineCoordinateMap::identity).collect(),
            limits: ids.iter().map(|id| joint(id).limits[id.value].unwrap_or(UNLIMITED)).collect(),
            is_locked: ids.iter().map(|id| joint(id).driven[id.value]).collect(),
            ids,
            home_values,
            first_indices,
        };
        table.eliminate_relations(assembly);
        let is_representable = |map: &AffineCoordinateMap| (map.rate * map.rate).is_normal() && map.offset.is_finite();
        if let Some(index) = table.maps.iter().position(|map| !is_representable(map)) {
            let cause = "the product of the ratios of the relations that drive it overflows or underflows";
            return Err(KinematicsError::Rejected { item: assembly.label(table.ids[index].joint), cause });
        }
        Ok(table)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.home_values.len()
    }

    /// Returns the index of `id`, which must be a free coordinate of the assembly.
    pub fn index_of(&self, id: JointValue) -> usize {
        let mut candidates = (self.first_indices[id.joint.index()]..self.ids.len()).take(Value::ALL.len());
        candidates.find(|&index| self.ids[index] == id).expect("the id is a free coordinate of the assembly")
    }

    pub fn is_independent(&self, index: usize) -> bool {
        self.maps[index].index == index
    }

    /// Computes each dependent coordinate in `values` from its independent coordinate.
    pub fn update_dependents(&self, values: &mut [f64]) {
        for (index, map) in self.maps.iter().enumerate() {
            if map.index != index {
                values[index] = map.evaluate(values);
            }
        }
    }

    /// Chooses the independent coordinate of each group, and derives the others from it by depth-first search.
    ///
    /// The preference is a locked coordinate, then one that is the output of no relation, then the first.
    fn eliminate_relations(&mut self, assembly: &Assembly) {
        let count = self.count();
        let mut edges = vec![Vec::new(); count];
        let mut is_relation_output = vec![false; count];
        for (_, relation) in assembly.active_relations() {
            let [a, b] = [relation.a, relation.b].map(|id| self.index_of(id));
            let ratio = relation.ratio;
            let offset = relation.offset.unwrap_or_default();
            if ratio == 0.0 {
                self.is_locked[b] = true;
            } else {
                edges[a].push(RelationEdge { to: b, ratio, offset });
                edges[b].push(RelationEdge { to: a, ratio: 1.0 / ratio, offset: -offset / ratio });
                is_relation_output[b] = true;
            }
        }
        let mut roots: Vec<usize> = (0..count).filter(|&index| !edges[index].is_empty()).collect();
        roots.sort_by_key(|&index| (!self.is_locked[index], is_relation_output[index]));
        let mut is_visited = vec![false; count];
        for root in roots {
            if std::mem::replace(&mut is_visited[root], true) {
                continue;
            }
            let mut stack = vec![root];
            while let Some(index) = stack.pop() {
                for edge in &edges[index] {
                    let map = self.maps[index].compose(edge.ratio, edge.offset);
                    if std::mem::replace(&mut is_visited[edge.to], true) {
                        let mismatch = (map.rate - self.maps[edge.to].rate).abs();
                        self.is_locked[root] |= mismatch > RELATION_RATIO_TOLERANCE * map.rate.abs();
                    } else {
                        self.maps[edge.to] = map;
                        self.intersect_limits(map, self.limits[edge.to]);
                        stack.push(edge.to);
                    }
                }
            }
        }
    }

    /// Restricts the independent coordinate of `map` to where `map` is within `dependent_limits`. The home value stays
    /// within the limits despite rounding.
    fn intersect_limits(&mut self, map: AffineCoordinateMap, dependent_limits: [f64; 2]) {
        let [first, second] = dependent_limits.map(|limit| map.invert(limit));
        let home_value = self.home_values[map.index];
        let [lower, upper] = &mut self.limits[map.index];
        *lower = lower.max(first.min(second)).min(home_value);
        *upper = upper.min(first.max(second)).max(home_value);
    }
}
