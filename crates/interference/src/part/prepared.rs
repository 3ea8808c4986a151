//! A part that is ready for queries, and the queries on a pair of such parts.

use std::sync::{Arc, OnceLock};

use mateline_assembly::{Assembly, Part, PartId};
use mateline_base::{Cancel, Control};
use mateline_geom::{Aabb, Mesh, Unit, Vector};
use mateline_io::MeshError;
use mateline_manifold_sys::{ManifoldError, Solid};
use mateline_mesh::{RepairReport, merge_meshes};

use super::boolean::{ignore_boolean_failure, to_mesh, to_solid, unite_shapes};
use super::collision_mesh::{CollisionMesh, InsetDistances, MeshPair, MeshTopology};
use super::geometry::RepairedGeometry;
use super::thread_zone::tessellate_thread_zone;
use crate::bvh::obb::Obb;
use crate::bvh::proximity::ClosestPoints;
use crate::bvh::transform::{AffineTransform, RelativePose};
use crate::error::InterferenceError;
use crate::options::ThreadMargins;
use crate::tolerances::{MAX_CHORD_OFFSET_FACTOR, mesh_uncertainty};

/// The inputs of a part's preparation, other than the part.
#[derive(Clone, Copy)]
pub(crate) struct PreparationSettings {
    pub unit: Unit,
    pub thread_margins: ThreadMargins,
    /// The lower bound on every part's position uncertainty.
    pub min_uncertainty: f64,
}

/// The collision geometry of a part, in the part's frame. It is immutable, and shared between instances and threads.
pub(crate) struct PreparedPart {
    part: Arc<Part>,
    settings: PreparationSettings,
    /// The position uncertainty that is due to the meshes alone.
    mesh_uncertainty: f64,
    /// The position uncertainty.
    pub uncertainty: f64,
    /// The diagonal of the part's AABB.
    pub diagonal: f64,
    /// Contains the collision meshes and all of their inset meshes.
    pub bounds: Obb,
    /// The closed mesh, if any, and then the open mesh, if any.
    pub meshes: Vec<CollisionMesh>,
    pub repair_report: RepairReport,
    /// `None` if the part has no threads, or if their zones cannot be subtracted from it.
    pub threads: Option<ThreadZones>,
    /// The closed mesh as a solid, built on first use. Contains `None` if Manifold rejects the mesh.
    solid: OnceLock<Option<Solid>>,
}

/// The thread zones of a part.
pub(crate) struct ThreadZones {
    /// The union of the zones.
    pub zones: Solid,
    /// The part minus the zones.
    pub meshes_outside: Vec<CollisionMesh>,
}

impl PreparedPart {
    pub fn new(
        assembly: &Assembly,
        id: PartId,
        settings: &PreparationSettings,
        control: &Control,
    ) -> Result<Self, InterferenceError> {
        let part = &assembly.parts()[id];
        let part_error = |cause| InterferenceError::from_mesh_error(assembly.label(id), cause);
        let RepairedGeometry { shape_shells, open_mesh, repair_report, bounds, quantization_error } =
            RepairedGeometry::load(part, settings.unit, control).map_err(part_error)?;
        let mesh_uncertainty = mesh_uncertainty(&bounds, quantization_error);
        let uncertainty = mesh_uncertainty.max(settings.min_uncertainty);

        let solid = OnceLock::new();
        let mut united_mesh = None;
        if repair_report.shells > 1 {
            let union = ignore_boolean_failure(unite_shapes(&shape_shells, control.cancel))?;
            if let Some(union) = solid.get_or_init(|| union) {
                united_mesh = ignore_boolean_failure(to_mesh(union))?;
            }
        }
        // Shells that cannot be united are still checked, but their overlaps have no volume.
        let closed_mesh = match united_mesh {
            Some(mesh) => mesh,
            None => merge_meshes(shape_shells.iter().flatten().map(|shell| &shell.mesh))
                .map_err(|cause| part_error(cause.into()))?,
        };
        let has_collision_shapes = !shape_shells.is_empty();
        drop(shape_shells);

        let meshes = CollisionMesh::build_all(
            [(closed_mesh, MeshTopology::Closed), (open_mesh, MeshTopology::Open)],
            InsetDistances { uncertainty, chord_tolerance: part.chord_tolerance },
            control,
        )?;
        if meshes.is_empty() && has_collision_shapes {
            return Err(part_error(MeshError::Empty));
        }
        let mut prepared = Self {
            part: part.clone(),
            settings: *settings,
            mesh_uncertainty,
            uncertainty,
            diagonal: bounds.size().norm(),
            bounds: compute_bounds(&meshes, part.chord_tolerance),
            meshes,
            repair_report,
            threads: None,
            solid,
        };
        let mut zones = Vec::new();
        for thread in &part.threads {
            let zone = tessellate_thread_zone(thread, &settings.thread_margins, settings.unit);
            zones.push(zone.map_err(|cause| part_error(cause.into()))?);
        }
        prepared.threads = prepared.subtract_thread_zones(&zones, control)?;
        Ok(prepared)
    }

    fn subtract_thread_zones(
        &self,
        zones: &[Mesh],
        control: &Control,
    ) -> Result<Option<ThreadZones>, InterferenceError> {
        if zones.is_empty() {
            return Ok(None);
        }
        let cancel = control.cancel;
        let subtract = || {
            let solids = zones.iter().map(|zone| to_solid(zone, cancel)).collect::<Result<Vec<_>, _>>()?;
            let zones = Solid::union(&solids, cancel)?;
            Ok((to_mesh(&self.solid(cancel)?.difference([&zones], cancel)?)?, zones))
        };
        let Some((closed_mesh, zones)) = ignore_boolean_failure(subtract())? else { return Ok(None) };
        let open_meshes = self.meshes[1..].iter().map(|open| (open.mesh.clone(), MeshTopology::Open));
        let meshes_outside = CollisionMesh::build_all(
            [(closed_mesh, MeshTopology::Closed)].into_iter().chain(open_meshes),
            InsetDistances { uncertainty: self.uncertainty, chord_tolerance: self.part.chord_tolerance },
            control,
        )?;
        Ok(Some(ThreadZones { zones, meshes_outside }))
    }

    /// Returns whether preparing `part` with `settings` would reproduce this value.
    pub fn is_valid_for(&self, part: &Arc<Part>, settings: &PreparationSettings) -> bool {
        Arc::ptr_eq(&self.part, part)
            && self.settings.unit == settings.unit
            && self.settings.thread_margins == settings.thread_margins
            && self.mesh_uncertainty.max(settings.min_uncertainty) == self.uncertainty
    }

    /// Returns whether the part has a closed mesh.
    pub fn has_volume(&self) -> bool {
        self.meshes.first().is_some_and(CollisionMesh::is_closed)
    }

    /// Returns the closed mesh as a solid. The first call builds it, since most parts never overlap.
    pub fn solid(&self, cancel: Option<&Cancel>) -> Result<&Solid, ManifoldError> {
        let closed = self.meshes.first().filter(|mesh| mesh.is_closed()).ok_or(ManifoldError::NotClosed)?;
        let solid = match self.solid.get() {
            Some(cached) => cached,
            None => match to_solid(&closed.mesh, cancel) {
                Err(transient @ (ManifoldError::Cancelled | ManifoldError::OutOfMemory)) => return Err(transient),
                result => self.solid.get_or_init(|| result.ok()),
            },
        };
        solid.as_ref().ok_or(ManifoldError::Failed)
    }

    /// Returns the collision meshes of the part minus its thread zones.
    pub fn meshes_outside_threads(&self) -> &[CollisionMesh] {
        self.threads.as_ref().map_or(&self.meshes, |threads| &threads.meshes_outside)
    }
}

/// Returns a box, with the axes of the first mesh's tree, that contains `meshes` and all of their inset meshes.
fn compute_bounds(meshes: &[CollisionMesh], chord_tolerance: f64) -> Obb {
    let Some(first) = meshes.first() else { return Obb::default() };
    let axes = first.primary_inset().tree.bounds().axes;
    let local_from_part = AffineTransform { linear: axes.transpose(), translation: Vector::zeros() };
    let mut local_bounds = Aabb::EMPTY;
    for mesh in meshes {
        let inset = mesh.primary_inset();
        // The inset meshes of an open mesh may lie outside it.
        let outset =
            if mesh.is_closed() { 0.0 } else { inset.max_displacement + MAX_CHORD_OFFSET_FACTOR * chord_tolerance };
        let inset_bounds = inset.tree.bounds().transformed_aabb(&local_from_part);
        local_bounds = local_bounds.union(&inset_bounds.expanded(inset.max_displacement + outset));
    }
    Obb::new(axes, &local_bounds)
}

/// The parts of two instances.
#[derive(Clone, Copy)]
pub(crate) struct PartPair<'a> {
    pub a: &'a PreparedPart,
    pub b: &'a PreparedPart,
}

impl<'a> PartPair<'a> {
    /// Returns the sum of the two position uncertainties.
    #[inline]
    pub fn uncertainty(self) -> f64 {
        self.a.uncertainty + self.b.uncertainty
    }

    /// Returns each collision mesh of part a with each of part b.
    pub fn mesh_pairs(self) -> impl Iterator<Item = MeshPair<'a>> {
        MeshPair::product(&self.a.meshes, &self.b.meshes)
    }

    /// Returns the mesh pairs whose overlap is a clash. They exclude the region where both parts have a thread zone.
    pub fn clash_mesh_pairs(self) -> impl Iterator<Item = MeshPair<'a>> {
        let Self { a, b } = self;
        let [first, second]: [[&[CollisionMesh]; 2]; 2] = match (&a.threads, &b.threads) {
            (Some(threads_a), Some(threads_b)) => {
                [[&threads_a.meshes_outside, &b.meshes], [&a.meshes, &threads_b.meshes_outside]]
            }
            _ => [[&a.meshes, &b.meshes], [&[], &[]]],
        };
        MeshPair::product(first[0], first[1]).chain(MeshPair::product(second[0], second[1]))
    }

    /// Returns the closest points of the two surfaces if their distance is below `max_distance`. A distance within the
    /// uncertainty is reported as 0.
    pub fn find_closest_points(self, pose: &RelativePose, max_distance: f64) -> Option<ClosestPoints> {
        let mut closest: Option<ClosestPoints> = None;
        for meshes in self.mesh_pairs() {
            let insets = meshes.primary_insets();
            let positions = [meshes.a.mesh.positions(), meshes.b.mesh.positions()];
            let max_offset = insets.a.max_displacement + insets.b.max_displacement;
            let max_distance = closest.map_or(max_distance, |closest| closest.distance);
            closest = insets.trees(pose).find_closest_points(positions, max_offset, max_distance).or(closest);
        }
        let mut closest = closest?;
        if closest.distance <= self.uncertainty() {
            closest.distance = 0.0;
        }
        Some(closest)
    }
}
