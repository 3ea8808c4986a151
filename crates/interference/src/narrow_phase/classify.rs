//! The classification of a pair. The inset meshes decide whether the parts overlap. Only if they do, a Boolean
//! intersection gives the volume and the depth; otherwise a distance query decides between touch and clearance.

use std::ops::ControlFlow::{Break, Continue};

use mateline_base::{Cancel, Control};
use mateline_geom::Mesh;
use mateline_manifold_sys::{ManifoldError, Solid};
use mateline_mesh::{compute_area, compute_volume, merge_meshes, split_components};

use super::inscribed_ball::find_inscribed_diameter;
use crate::bvh::proximity::ClosestPoints;
use crate::bvh::transform::RelativePose;
use crate::bvh::triangle::{closest_points_disjoint, edge_intersections};
use crate::error::InterferenceError;
use crate::options::DistanceThresholds;
use crate::pair::{ContactRegion, PairKind, PairResult};
use crate::part::boolean::{ignore_boolean_failure, to_mesh, to_solid};
use crate::part::collision_mesh::{InsetLevel, MeshPair};
use crate::part::prepared::PartPair;
use crate::tolerances::{MAX_OUTLINE_TRIANGLE_PAIRS, MIN_CERTAIN_PENETRATION_FACTOR};

/// Two parts at one relative pose.
pub(crate) struct PairQuery<'a> {
    pub parts: PartPair<'a>,
    pub pose: RelativePose,
    pub thresholds: DistanceThresholds,
    /// The maximum fraction of a component's volume that may lie outside a thread zone.
    pub max_outside_fraction: f64,
    pub cancel: Option<&'a Cancel>,
}

/// A connected component of the common volume.
struct OverlapComponent {
    mesh: Mesh,
    depth: f64,
}

/// Where all components of an overlap lie in relation to the thread zones.
#[derive(Default)]
struct ZoneContainment {
    in_both_zones: bool,
    in_zone_union: bool,
}

impl PairQuery<'_> {
    /// Returns the result for the pair, or `None` if there is nothing to report.
    pub fn classify(&self) -> Result<Option<PairResult>, InterferenceError> {
        let overlapping: Vec<_> =
            self.parts.mesh_pairs().filter(|meshes| meshes.overlaps(InsetLevel::RoundingOnly, &self.pose)).collect();
        if !overlapping.is_empty()
            && let Some(result) = self.measure_overlap(&overlapping)?
        {
            return Ok(Some(result));
        }
        Ok(self.measure_distance())
    }

    /// Returns a touch or a clearance violation, if the distance is below a threshold.
    fn measure_distance(&self) -> Option<PairResult> {
        let uncertainty = self.parts.uncertainty();
        let max_distance = self.thresholds.max_reported_distance()? + uncertainty;
        let ClosestPoints { distance, points } = self.parts.find_closest_points(&self.pose, max_distance)?;
        // A distance that equals a threshold by design is acceptable, in whichever direction it was rounded.
        let kind = if self.thresholds.touch.is_some_and(|touch| distance <= touch + uncertainty) {
            PairKind::Touch
        } else if self
            .thresholds
            .clearance
            .is_some_and(|clearance| distance == 0.0 || distance < clearance - uncertainty)
        {
            PairKind::Clearance
        } else {
            return None;
        };
        let volume = (self.parts.a.has_volume() && self.parts.b.has_volume()).then_some(0.0);
        Some(PairResult { kind, volume, depth: Some(0.0), distance, region: ContactRegion::ClosestPoints(points) })
    }

    /// Returns the result for the `overlapping` meshes, or `None` if their overlap is within the uncertainty.
    fn measure_overlap(&self, overlapping: &[MeshPair]) -> Result<Option<PairResult>, InterferenceError> {
        let all_closed = overlapping.iter().all(|meshes| meshes.a.is_closed() && meshes.b.is_closed());
        let mut components = Vec::new();
        if all_closed && let Some(intersection) = ignore_boolean_failure(self.intersect_solids())? {
            components = intersection;
            let is_significant = |component: &OverlapComponent| component.depth > self.parts.uncertainty();
            if components.iter().any(is_significant) {
                components.retain(is_significant);
            } else if !self.is_penetrating(overlapping[0]) {
                return Ok(None);
            }
        }
        let max_depth = components.iter().map(|component| component.depth).fold(0.0, f64::max);
        let meshes: Vec<_> = components.into_iter().map(|component| component.mesh).collect();
        let total_volume: f64 = meshes.iter().map(compute_volume).sum();
        let intersection = merge_meshes(&meshes).ok().filter(|_| total_volume > 0.0);
        let has_volume = intersection.is_some();
        Ok(Some(PairResult {
            kind: self.classify_overlap(if has_volume { &meshes } else { &[] })?,
            volume: has_volume.then_some(total_volume),
            depth: has_volume.then_some(max_depth),
            distance: 0.0,
            region: ContactRegion::Intersection(
                intersection.unwrap_or_else(|| self.sample_outline(overlapping)).into(),
            ),
        }))
    }

    /// Returns the connected components of the Boolean intersection.
    fn intersect_solids(&self) -> Result<Vec<OverlapComponent>, ManifoldError> {
        let [solid_a, solid_b] = [self.parts.a, self.parts.b].map(|part| part.solid(self.cancel));
        let intersection = to_mesh(&self.intersect_in_frame_a(solid_a?, solid_b?)?)?;
        let mut meshes = split_components(&intersection);
        // The wall of a cavity is a component of negative volume. The intersection must then be measured as a whole.
        if meshes.iter().any(|mesh| -2.0 * compute_volume(mesh) > self.parts.uncertainty() * compute_area(mesh)) {
            meshes = vec![intersection];
        }
        let control = Control { cancel: self.cancel, ..Control::default() };
        let measure = |mesh: Mesh| {
            let diameter = find_inscribed_diameter(&mesh, &control).or(Err(ManifoldError::Cancelled))?;
            // The mean thickness is a lower bound on the maximum thickness.
            let mean_thickness = 2.0 * compute_volume(&mesh) / compute_area(&mesh);
            Ok(OverlapComponent { mesh, depth: diameter.max(mean_thickness) })
        };
        meshes.into_iter().map(measure).collect()
    }

    /// Intersects a solid in the frame of part a with a solid in the frame of part b.
    fn intersect_in_frame_a(&self, in_frame_a: &Solid, in_frame_b: &Solid) -> Result<Solid, ManifoldError> {
        in_frame_a.intersection(in_frame_b, &self.pose.a_from_b[0].to_column_major(), self.cancel)
    }

    /// Returns whether the overlapping `meshes` certainly overlap: by containment, or by a deep penetration.
    fn is_penetrating(&self, meshes: MeshPair) -> bool {
        let max_gap = -MIN_CERTAIN_PENETRATION_FACTOR * self.parts.uncertainty();
        meshes.insets(InsetLevel::RoundingOnly).all(|insets| {
            let trees = insets.trees(&self.pose);
            let break_if_deep = |_: &_, _: &_, gap: f64| if gap < max_gap { Break(()) } else { Continue(()) };
            trees.is_separated(insets.contact_margin())
                || trees.for_each_close_pair(insets.contact_margin(), break_if_deep).is_break()
        })
    }

    /// Returns points that locate an overlap without a volume, as a mesh without triangles.
    fn sample_outline(&self, overlapping: &[MeshPair]) -> Mesh {
        let mut points = Vec::new();
        for insets in overlapping.iter().map(|meshes| meshes.primary_insets()) {
            let mut pair_count = 0;
            let _ =
                insets.trees(&self.pose).for_each_close_pair(insets.contact_margin(), |triangle_a, triangle_b, _| {
                    let previous_len = points.len();
                    points.extend(edge_intersections(triangle_a, triangle_b));
                    // Coplanar triangles have no edge intersections.
                    if points.len() == previous_len && pair_count == 0 {
                        points.extend(closest_points_disjoint(triangle_a, triangle_b));
                    }
                    pair_count += 1;
                    if pair_count < MAX_OUTLINE_TRIANGLE_PAIRS { Continue(()) } else { Break(()) }
                });
            points.extend(insets.find_contained_point(&self.pose));
        }
        Mesh::new(points, Vec::new()).unwrap_or_default()
    }

    /// Distinguishes faceting and thread engagement from a clash. `components` is empty if the overlap has no volume.
    fn classify_overlap(&self, components: &[Mesh]) -> Result<PairKind, InterferenceError> {
        let PartPair { a, b } = self.parts;
        let exceeds_faceting = |meshes: MeshPair| meshes.overlaps(InsetLevel::WithChordTolerance, &self.pose);
        let test_zones =
            || ignore_boolean_failure(self.test_zone_containment(components)).map(Option::unwrap_or_default);
        if !self.parts.clash_mesh_pairs().any(exceeds_faceting) {
            let both_threaded = a.threads.is_some() && b.threads.is_some();
            let is_engaged =
                both_threaded && (self.parts.mesh_pairs().any(exceeds_faceting) || test_zones()?.in_both_zones);
            return Ok(if is_engaged { PairKind::Thread } else { PairKind::Faceting });
        }
        if a.threads.is_none() && b.threads.is_none() {
            return Ok(PairKind::Overlap);
        }
        let containment = test_zones()?;
        let mut pairs_outside_zones = MeshPair::product(a.meshes_outside_threads(), b.meshes_outside_threads());
        Ok(if containment.in_both_zones {
            PairKind::Thread
        } else if containment.in_zone_union || !pairs_outside_zones.any(exceeds_faceting) {
            PairKind::ThreadDepth
        } else {
            PairKind::Overlap
        })
    }

    fn test_zone_containment(&self, components: &[Mesh]) -> Result<ZoneContainment, ManifoldError> {
        let solid_volume = |solid: &Solid| to_mesh(solid).map(|mesh| compute_volume(&mesh));
        let volume_outside_zones_b = |solid: &Solid| match &self.parts.b.threads {
            Some(threads) => {
                let inside = self.intersect_in_frame_a(solid, &threads.zones)?;
                Ok(solid_volume(solid)? - solid_volume(&inside)?)
            }
            None => solid_volume(solid),
        };
        let zones_a = self.parts.a.threads.as_ref().map(|threads| &threads.zones);
        let mut in_both_zones = !components.is_empty();
        let mut in_zone_union = !components.is_empty();
        for component in components {
            let max_volume = self.max_outside_fraction * compute_volume(component);
            let solid = to_solid(component, self.cancel)?;
            let outside_zones_a = solid.difference(zones_a, self.cancel)?;
            in_both_zones = in_both_zones
                && solid_volume(&outside_zones_a)? <= max_volume
                && volume_outside_zones_b(&solid)? <= max_volume;
            in_zone_union = in_both_zones || in_zone_union && volume_outside_zones_b(&outside_zones_a)? <= max_volume;
        }
        Ok(ZoneContainment { in_both_zones, in_zone_union })
    }
}
