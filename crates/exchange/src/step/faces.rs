//! Merges coplanar triangles into faces with holes.
//!
//! Region growing starts at the largest triangle and tests against that triangle's plane, so error cannot accumulate
//! across a gently curved surface. Half-edge `3 * triangle + corner` runs from that corner to the next.

use mateline_base::{Cancelled, Control};
use mateline_geom::{Mesh, Point, Vector};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct Face {
    pub normal: Vector,
    /// A direction in the plane.
    pub x_axis: Vector,
    /// A vertex in the plane.
    pub anchor: u32,
    /// The outer loop, counter-clockwise about `normal`, and then the holes.
    pub loops: Vec<Vec<u32>>,
}

/// Returns the planar faces of the welded `mesh`. No vertex is farther than `tolerance` from the plane of a face that it bounds.
pub(super) fn merge_coplanar_faces(mesh: &Mesh, tolerance: f64, control: &Control) -> Result<Vec<Face>, Cancelled> {
    let mut merger = FaceMerger::new(mesh, tolerance);
    let mut seeds: Vec<_> = (0..mesh.triangles().len()).filter(|&triangle| !merger.is_sliver[triangle]).collect();
    seeds.sort_by(|&a, &b| merger.areas[b].norm_squared().total_cmp(&merger.areas[a].norm_squared()));
    let mut faces = Vec::new();
    for seed in seeds {
        control.check_cancelled()?;
        if merger.seed_indices[seed].is_none() {
            let region = merger.grow_region(seed);
            match merger.trace_boundary(&region) {
                Some(loops) => faces.push(merger.build_face(seed, loops)),
                None => faces.extend(
                    region.iter().map(|&triangle| merger.build_face(triangle, vec![list_half_edges(triangle).into()])),
                ),
            }
        }
    }
    Ok(faces)
}

fn list_half_edges(triangle: usize) -> [usize; 3] {
    [0, 1, 2].map(|corner| 3 * triangle + corner)
}

fn next_half_edge(half_edge: usize) -> usize {
    half_edge / 3 * 3 + (half_edge + 1) % 3
}

struct FaceMerger<'a> {
    mesh: &'a Mesh,
    tolerance: f64,
    /// Twice each triangle's area, along its normal.
    areas: Vec<Vector>,
    /// Whether each triangle is degenerate, like one that closes a T-junction. Such a triangle belongs to no face.
    is_sliver: Vec<bool>,
    /// The opposite half-edge of each manifold edge.
    twins: Vec<Option<u32>>,
    /// The seed of each triangle's face.
    seed_indices: Vec<Option<u32>>,
}

impl<'a> FaceMerger<'a> {
    fn new(mesh: &'a Mesh, tolerance: f64) -> Self {
        let measure = |&triangle: &[u32; 3]| {
            let [a, b, c] = mesh.corners(triangle);
            let area = (b - a).cross(&(c - a));
            let lengths = [b - a, c - b, a - c].map(|edge| edge.norm());
            (area, area.norm() <= tolerance * lengths.into_iter().fold(0.0, f64::max))
        };
        let (areas, is_sliver) = mesh.triangles().iter().map(measure).unzip();
        let starts = mesh.triangles().as_flattened();
        let triangle_count = mesh.triangles().len();
        let mut by_edge: Vec<_> = (0..3 * triangle_count)
            .map(|half_edge| {
                (
                    starts[half_edge].min(starts[next_half_edge(half_edge)]),
                    starts[half_edge].max(starts[next_half_edge(half_edge)]),
                    half_edge,
                )
            })
            .collect();
        by_edge.sort_unstable();
        let mut twins = vec![None; 3 * triangle_count];
        for edge in by_edge.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            if let [(.., a), (.., b)] = *edge
                && starts[a] != starts[b]
            {
                twins[a] = Some(b as u32);
                twins[b] = Some(a as u32);
            }
        }
        Self { mesh, tolerance, areas, is_sliver, twins, seed_indices: vec![None; triangle_count] }
    }

    fn twin(&self, half_edge: usize) -> Option<usize> {
        self.twins[half_edge].map(|twin| twin as usize)
    }

    fn start_vertex(&self, half_edge: usize) -> u32 {
        self.mesh.triangles().as_flattened()[half_edge]
    }

    fn position(&self, half_edge: usize) -> Point {
        self.mesh.positions()[self.start_vertex(half_edge) as usize]
    }

    fn grow_region(&mut self, seed: usize) -> Vec<usize> {
        let origin = self.position(3 * seed);
        let normal = self.areas[seed].normalize();
        let mut region = vec![seed];
        let mut queue_head = 0;
        self.seed_indices[seed] = Some(seed as u32);
        while let Some(&triangle) = region.get(queue_head) {
            queue_head += 1;
            for twin in list_half_edges(triangle).map(|half_edge| self.twin(half_edge)).into_iter().flatten() {
                let other = twin / 3;
                let apex = self.position(next_half_edge(next_half_edge(twin)));
                if self.seed_indices[other].is_none()
                    && !self.is_sliver[other]
                    && (apex - origin).dot(&normal).abs() <= self.tolerance
                    && self.areas[other].dot(&normal) > 0.0
                {
                    self.seed_indices[other] = Some(seed as u32);
                    region.push(other);
                }
            }
        }
        region
    }

    /// Returns the boundary of `region` as half-edge loops, or `None` if it touches itself, which some readers reject.
    fn trace_boundary(&self, region: &[usize]) -> Option<Vec<Vec<usize>>> {
        if let [triangle] = *region {
            return Some(vec![list_half_edges(triangle).into()]);
        }
        let is_boundary = |&half_edge: &usize| {
            self.twin(half_edge).is_none_or(|twin| self.seed_indices[twin / 3] != Some(region[0] as u32))
        };
        let boundary: Vec<_> =
            region.iter().flat_map(|&triangle| list_half_edges(triangle)).filter(is_boundary).collect();
        let mut outgoing: FxHashMap<_, _> =
            boundary.iter().map(|&half_edge| (self.start_vertex(half_edge), half_edge)).collect();
        if outgoing.len() < boundary.len() {
            return None;
        }
        let mut loops = Vec::new();
        for &first in &boundary {
            let mut vertex = self.start_vertex(first);
            let follow =
                || outgoing.remove(&vertex).inspect(|&half_edge| vertex = self.start_vertex(next_half_edge(half_edge)));
            loops.push(std::iter::from_fn(follow).collect::<Vec<_>>());
        }
        loops.retain(|ring| !ring.is_empty());
        let is_hole = |ring: &Vec<usize>| {
            let from_first = |half_edge: usize| self.position(half_edge) - self.position(ring[0]);
            let area: Vector =
                ring.iter().map(|&half_edge| from_first(half_edge).cross(&from_first(next_half_edge(half_edge)))).sum();
            area.dot(&self.areas[region[0]]) < 0.0
        };
        let (mut outer, holes): (Vec<_>, Vec<_>) = loops.into_iter().partition(|ring| !is_hole(ring));
        if outer.len() != 1 {
            return None;
        }
        outer.extend(holes);
        Some(outer)
    }

    fn build_face(&self, seed: usize, loops: Vec<Vec<usize>>) -> Face {
        let vertices = |ring: Vec<usize>| {
            let mut vertices = Vec::with_capacity(ring.len());
            for half_edge in ring {
                vertices.push(self.start_vertex(half_edge));
                vertices.extend(self.find_junctions(half_edge));
            }
            vertices
        };
        let x_axis = (self.position(3 * seed + 1) - self.position(3 * seed)).normalize();
        let loops = loops.into_iter().map(vertices).collect();
        Face { normal: self.areas[seed].normalize(), x_axis, anchor: self.start_vertex(3 * seed), loops }
    }

    /// Returns the T-junction vertices that degenerate triangles put on `half_edge`, in order, so that adjacent faces match.
    fn find_junctions(&self, half_edge: usize) -> Vec<u32> {
        let sliver_beyond = |half_edge: usize| self.twin(half_edge).filter(|&twin| self.is_sliver[twin / 3]);
        let Some(first) = sliver_beyond(half_edge) else { return Vec::new() };
        let from = self.position(half_edge);
        let span = self.position(next_half_edge(half_edge)) - from;
        let parameter = |half_edge: usize| (self.position(half_edge) - from).dot(&span) / span.norm_squared();
        let mut pending = vec![first];
        let mut seen = FxHashSet::default();
        let mut inside = Vec::new();
        while let Some(entry) = pending.pop() {
            if seen.insert(entry / 3) {
                for half_edge in list_half_edges(entry / 3) {
                    let start_parameter = parameter(half_edge);
                    let end_parameter = parameter(next_half_edge(half_edge));
                    inside.extend(
                        (0.0 < start_parameter && start_parameter < 1.0)
                            .then_some((start_parameter, self.start_vertex(half_edge))),
                    );
                    // Slivers that do not lie along this edge cannot add a vertex to it.
                    pending.extend(sliver_beyond(half_edge).filter(|_| {
                        start_parameter.max(end_parameter) > 0.0 && start_parameter.min(end_parameter) < 1.0
                    }));
                }
            }
        }
        inside.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        inside.dedup();
        let ends = [self.start_vertex(half_edge), self.start_vertex(next_half_edge(half_edge))];
        inside.into_iter().map(|(_, vertex)| vertex).filter(|vertex| !ends.contains(vertex)).collect()
    }
}

#[cfg(test)]
mod tests {
    use mateline_geom::Primitive;
    use mateline_mesh::{tessellate, tessellate_tube};

    use super::*;

    fn loop_lengths(mesh: &Mesh) -> Vec<Vec<usize>> {
        let mut lengths: Vec<Vec<_>> = merge_coplanar_faces(mesh, 1e-9, &Control::default())
            .unwrap()
            .iter()
            .map(|face| face.loops.iter().map(Vec::len).collect())
            .collect();
        lengths.sort();
        lengths
    }

    #[test]
    fn box_has_six_faces_and_tube_has_two_faces_with_holes() {
        assert_eq!(loop_lengths(&tessellate(&Primitive::Box { size: [1.0, 2.0, 3.0] }, 4).unwrap()), [[4]; 6]);
        let lengths = loop_lengths(&tessellate_tube(1.0, 2.0, [0.0, 1.0], 12).unwrap());
        assert_eq!(lengths, [vec![vec![4]; 24], vec![vec![12, 12]; 2]].concat());
    }

    #[test]
    fn a_t_junction_becomes_a_vertex_of_both_faces() {
        let positions = [[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, 2.0], [1.0, 0.0, 0.0]];
        let triangles = vec![[0, 2, 1], [0, 4, 3], [4, 1, 3], [1, 2, 3], [2, 0, 3], [0, 1, 4]];
        let mesh = Mesh::new(positions.map(Point::from).into(), triangles).unwrap();
        assert_eq!(loop_lengths(&mesh), [[3], [3], [4], [4]]);
    }
}
