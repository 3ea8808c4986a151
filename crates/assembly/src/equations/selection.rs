//! The part of a decomposition that a system is compiled from.

use mateline_geom::{Pose, Vector};

use crate::topology::decomposition::Decomposition;

/// The bodies and the constraints of one system.
#[derive(Clone, Debug, Default)]
pub struct Selection<'a> {
    /// The bodies whose poses are solved for, ascending.
    pub bodies: Vec<usize>,
    /// Indices of edges, ascending.
    pub edges: Vec<usize>,
    /// Indices into the decomposition's relations.
    pub relations: Vec<usize>,
    /// `base_from_body` by body, for the bodies of `edges` that are neither selected nor bases.
    pub fixed_poses: &'a [Pose],
    /// DragOutcome points, each with its body and in that body's coordinates.
    pub drag_points: Vec<(usize, Vector)>,
    pub min_length_scale: f64,
}

impl Selection<'_> {
    /// Selects everything in `groups`, except the bodies of bridges, which follow from their coordinates.
    pub fn from_groups(topology: &Decomposition, groups: &[usize]) -> Self {
        let mut selection = Self::default();
        for &group in groups {
            selection.relations.extend(topology.relations_by_group.get(group));
            for &block in topology.blocks_by_group.get(group) {
                selection.edges.extend(topology.edges_by_block.get(block));
                if topology.as_bridge(block).is_none() {
                    selection.bodies.extend(topology.bodies_by_block.get(block));
                }
            }
        }
        selection.edges.sort_unstable();
        selection.bodies.sort_unstable();
        selection
    }
}
