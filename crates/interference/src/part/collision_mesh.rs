//! A surface mesh of a part, with the inset meshes on which it is tested.

use std::sync::OnceLock;

use mateline_base::{Cancelled, Control, limits};
use mateline_geom::{Mesh, Point, Vector};
use mateline_mesh::{compute_area, compute_volume, split_components};

use super::inset_mesh::{InsetMesh, InsetPair};
use super::vertex_offset::{compute_vertex_offsets, triangle_width};
use crate::bvh::build::{LeafSize, build_tree};
use crate::bvh::ray::Ray;
use crate::bvh::transform::RelativePose;
use crate::bvh::triangle::area_normal;
use crate::bvh::winding::find_boundary_edges;
use crate::error::InterferenceError;
use crate::tolerances::{
    MAX_CHORD_OFFSET_FACTOR, MAX_HOLE_AREA_RATIO, MAX_UNCERTAINTY_OFFSET_FACTOR, MIN_RELATIVE_TRIANGLE_WIDTH,
};

/// The peak memory use of building an inset mesh.
const BYTES_PER_TRIANGLE: usize = 250;

/// How far the faces are inset.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum InsetLevel {
    /// By the position uncertainty.
    RoundingOnly,
    /// By the position uncertainty and the chord tolerance.
    WithChordTolerance,
}

/// Whether a mesh encloses a volume.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum MeshTopology {
    Closed,
    Open,
}

/// The two distances by which a part's faces are inset.
#[derive(Clone, Copy)]
pub(super) struct InsetDistances {
    pub uncertainty: f64,
    pub chord_tolerance: f64,
}

pub(crate) struct CollisionMesh {
    pub mesh: Mesh,
    topology: MeshTopology,
    distances: InsetDistances,
    /// The direction of each inset: 1 is behind the faces, and −1 in front. A sheet with no known inside has both, and
    /// overlaps only what both of its insets overlap.
    inset_signs: &'static [f64],
    rounding_insets: Vec<InsetMesh>,
    /// Built on first use.
    chord_insets: OnceLock<Vec<InsetMesh>>,
}

impl CollisionMesh {
    /// Builds a collision mesh for each of `meshes` that has a non-zero area.
    pub(super) fn build_all(
        meshes: impl IntoIterator<Item = (Mesh, MeshTopology)>,
        distances: InsetDistances,
        control: &Control,
    ) -> Result<Vec<Self>, InterferenceError> {
        let mut collision_meshes = Vec::new();
        for (mesh, topology) in meshes.into_iter().filter(|(mesh, _)| !mesh.triangles().is_empty()) {
            let inset_signs: &[f64] = match topology {
                MeshTopology::Closed => &[1.0],
                MeshTopology::Open => choose_inset_signs(&mesh),
            };
            limits::check_memory("triangles", mesh.triangles().len(), inset_signs.len() * BYTES_PER_TRIANGLE)?;
            let mut collision_mesh = Self {
                mesh,
                topology,
                distances,
                inset_signs,
                rounding_insets: Vec::new(),
                chord_insets: OnceLock::new(),
            };
            collision_mesh.rounding_insets = collision_mesh.build_insets(0.0, control)?;
            if !collision_mesh.rounding_insets.is_empty() {
                collision_meshes.push(collision_mesh);
            }
        }
        Ok(collision_meshes)
    }

    pub fn is_closed(&self) -> bool {
        self.topology == MeshTopology::Closed
    }

    /// Returns the first inset mesh at [`InsetLevel::RoundingOnly`], whose tree serves distance queries and bounds.
    pub fn primary_inset(&self) -> &InsetMesh {
        &self.rounding_insets[0]
    }

    fn insets(&self, level: InsetLevel) -> &[InsetMesh] {
        let chord_tolerance = self.distances.chord_tolerance;
        if level == InsetLevel::WithChordTolerance && chord_tolerance > 0.0 {
            let build = || self.build_insets(chord_tolerance, &Control::default());
            self.chord_insets.get_or_init(|| build().expect("the default control has no cancellation token"))
        } else {
            &self.rounding_insets
        }
    }

    /// Returns an inset mesh for each sign, or none if every triangle is degenerate.
    fn build_insets(&self, chord_tolerance: f64, control: &Control) -> Result<Vec<InsetMesh>, Cancelled> {
        let mesh = &self.mesh;
        let uncertainty = self.distances.uncertainty;
        // Degenerate triangles only fill seams.
        let has_plane =
            |&triangle: &[u32; 3]| triangle_width(mesh, triangle) > MIN_RELATIVE_TRIANGLE_WIDTH * uncertainty;
        let triangles: Vec<_> = mesh.triangles().iter().copied().filter(has_plane).collect();
        if triangles.is_empty() {
            return Ok(Vec::new());
        }
        let offsets = compute_vertex_offsets(mesh, uncertainty);
        let sample_vertices = mateline_mesh::sample_component_vertices(mesh);
        let boundary_edges = if self.is_closed() { Vec::new() } else { find_boundary_edges(mesh.triangles()) };
        let build_inset = |&sign: &f64| {
            let inset_vertex = |(position, offset): (&Point, &Vector)| {
                let inward = sign * offset.try_normalize(0.0).unwrap_or_default();
                let offset_length = offset.norm();
                let start = position + inward * (uncertainty * offset_length.min(MAX_UNCERTAINTY_OFFSET_FACTOR));
                let chord_distance = chord_tolerance * offset_length.min(MAX_CHORD_OFFSET_FACTOR);
                start + inward * self.clamp_to_wall_thickness(&start, &inward, chord_distance)
            };
            let positions: Vec<_> = mesh.positions().iter().zip(&offsets).map(inset_vertex).collect();
            let displacements =
                positions.iter().zip(mesh.positions()).map(|(inset, original)| (inset - original).norm());
            Ok(InsetMesh {
                uncertainty,
                max_displacement: displacements.fold(0.0, f64::max),
                component_samples: sample_vertices.iter().map(|&vertex| positions[vertex as usize]).collect(),
                extreme_points: OnceLock::new(),
                boundary_edges: boundary_edges.clone(),
                tree: build_tree(positions, triangles.clone(), LeafSize::Fine, control)?,
            })
        };
        self.inset_signs.iter().map(build_inset).collect()
    }

    /// Returns `distance`, limited to half the wall thickness from `start` along `inward`, so that a thin wall is not
    /// inverted.
    fn clamp_to_wall_thickness(&self, start: &Point, inward: &Vector, distance: f64) -> f64 {
        if distance == 0.0 {
            return 0.0;
        }
        let inset = self.primary_inset();
        let ray = Ray { origin: start + inward * (2.0 * inset.max_displacement), direction: *inward };
        ray.find_first_hit(&inset.tree, 2.0 * distance).map_or(distance, |hit| hit.distance / 2.0)
    }
}

/// Returns the inset signs of an open mesh: one if all of its components agree on an inside, and otherwise both.
fn choose_inset_signs(mesh: &Mesh) -> &'static [f64] {
    let faces_outward = |component: &Mesh| {
        // The area normals of a closed surface cancel, so their sum is the projected area of the holes.
        let normals = component.triangles().iter().map(|&triangle| area_normal(&component.corners(triangle)));
        let hole_area = normals.sum::<Vector>().norm() / 2.0;
        (hole_area <= MAX_HOLE_AREA_RATIO * compute_area(component)).then(|| compute_volume(component) > 0.0)
    };
    let components = split_components(mesh);
    let all_agree = |&first: &bool| components[1..].iter().all(|component| faces_outward(component) == Some(first));
    match faces_outward(&components[0]).filter(all_agree) {
        Some(true) => &[1.0],
        Some(false) => &[-1.0],
        None => &[1.0, -1.0],
    }
}

/// A collision mesh of part a, and one of part b.
#[derive(Clone, Copy)]
pub(crate) struct MeshPair<'a> {
    pub a: &'a CollisionMesh,
    pub b: &'a CollisionMesh,
}

impl<'a> MeshPair<'a> {
    /// Returns the Cartesian product of `meshes_a` and `meshes_b`.
    pub fn product(meshes_a: &'a [CollisionMesh], meshes_b: &'a [CollisionMesh]) -> impl Iterator<Item = Self> {
        meshes_a.iter().flat_map(move |a| meshes_b.iter().map(move |b| Self { a, b }))
    }

    /// Returns each inset mesh of `a` with each inset mesh of `b`. The meshes overlap if all of these pairs do.
    pub fn insets(self, level: InsetLevel) -> impl Iterator<Item = InsetPair<'a>> {
        self.a.insets(level).iter().flat_map(move |a| self.b.insets(level).iter().map(move |b| InsetPair { a, b }))
    }

    pub fn primary_insets(self) -> InsetPair<'a> {
        InsetPair { a: self.a.primary_inset(), b: self.b.primary_inset() }
    }

    /// Returns whether the meshes overlap by more than the inset distances of `level`.
    pub fn overlaps(self, level: InsetLevel, pose: &RelativePose) -> bool {
        self.insets(level).all(|insets| insets.overlaps(pose))
    }
}
