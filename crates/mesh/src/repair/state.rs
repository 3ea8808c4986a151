//! The state that the repair passes share, and the extraction of closed shells from it.

use mateline_base::{Cancelled, Control, UnionFind};
use mateline_geom::{Aabb, Mesh, Point};

use super::edges::EdgeTable;
use super::report::RepairReport;
use crate::mass_properties::{compute_area, compute_volume};
use crate::submesh::SubmeshExtractor;
use crate::tolerances::MIN_RELATIVE_SHELL_THICKNESS;

/// A closed shell whose normals point consistently inward or outward.
pub(super) struct ClosedShell {
    pub mesh: Mesh,
    pub signed_volume: f64,
}

pub(super) struct RepairState<'a> {
    pub positions: &'a [Point],
    pub weld_tolerance: f64,
    /// The triangles that belong to no closed shell yet.
    pub open_triangles: Vec<[u32; 3]>,
    pub closed_shells: Vec<ClosedShell>,
    pub report: RepairReport,
}

impl<'a> RepairState<'a> {
    pub fn new(mesh: &'a Mesh, weld_tolerance: f64) -> Self {
        Self {
            positions: mesh.positions(),
            weld_tolerance,
            open_triangles: mesh.triangles().to_vec(),
            closed_shells: Vec::new(),
            report: RepairReport::default(),
        }
    }

    /// Drops degenerate triangles, orients each manifold patch consistently, and moves every closed shell from
    /// `open_triangles` to `closed_shells`.
    pub fn extract_closed_shells(&mut self, control: &Control) -> Result<(), Cancelled> {
        control.check_cancelled()?;
        let triangle_count = self.open_triangles.len();
        self.open_triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        self.report.dropped_triangles += triangle_count - self.open_triangles.len();
        if self.is_triangle_soup() {
            return Ok(());
        }

        let edges = EdgeTable::new(&self.open_triangles, self.positions.len());
        control.check_cancelled()?;
        let (mut patches, is_flipped) = edges.orient_patches();
        for (triangle, _) in self.open_triangles.iter_mut().zip(&is_flipped).filter(|(_, is_flipped)| **is_flipped) {
            triangle.swap(1, 2);
            self.report.flipped_triangles += 1;
        }

        // Patches that are closed alone come first, and then those that close together across non-manifold edges.
        let mut is_extracted = vec![false; self.open_triangles.len()];
        let has_boundary = edges.find_patches_with_boundary(&mut patches, &is_flipped);
        self.extract_patches(&mut patches, &has_boundary, &mut is_extracted, control)?;
        if edges.merge_across_non_manifold_edges(&mut patches, &is_extracted) {
            let has_boundary = edges.find_patches_with_boundary(&mut patches, &is_flipped);
            self.extract_patches(&mut patches, &has_boundary, &mut is_extracted, control)?;
        }
        let mut is_extracted = is_extracted.into_iter();
        self.open_triangles.retain(|_| is_extracted.next() == Some(false));
        Ok(())
    }

    /// Adds each patch that has a volume and no boundary to `closed_shells`, and marks its triangles in `is_extracted`.
    fn extract_patches(
        &mut self,
        patches: &mut UnionFind,
        has_boundary: &[bool],
        is_extracted: &mut [bool],
        control: &Control,
    ) -> Result<(), Cancelled> {
        let mut extractor = SubmeshExtractor::new(self.positions);
        let is_candidate = |&index: &u32| !is_extracted[index as usize] && !has_boundary[patches.find(index as usize)];
        let candidates: Vec<_> = (0..self.open_triangles.len() as u32).filter(is_candidate).collect();
        for triangle_indices in patches.group_items(candidates.into_iter().map(|index| (index as usize, index))) {
            control.check_cancelled()?;
            let mesh = extractor.extract(triangle_indices.iter().map(|&index| &self.open_triangles[index as usize]));
            let signed_volume = compute_volume(&mesh);
            let diagonal = Aabb::from_mesh(&mesh).size().norm();
            if signed_volume.abs() > MIN_RELATIVE_SHELL_THICKNESS * diagonal * compute_area(&mesh) {
                for &index in &triangle_indices {
                    is_extracted[index as usize] = true;
                }
                self.closed_shells.push(ClosedShell { mesh, signed_volume });
            }
        }
        Ok(())
    }

    /// Returns whether no two open triangles share a vertex. Such input is common, and cannot contain a closed shell.
    fn is_triangle_soup(&self) -> bool {
        let mut is_used = vec![false; self.positions.len()];
        self.open_triangles.as_flattened().iter().all(|&vertex| !std::mem::replace(&mut is_used[vertex as usize], true))
    }
}
