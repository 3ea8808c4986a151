//! Distinguishes cavities from inverted shells, by ray-cast winding numbers of sample vertices.

use mateline_base::{Cancelled, Control};
use mateline_geom::{Aabb, Point};

use super::report::RepairReport;
use super::result::Shell;
use super::state::ClosedShell;
use crate::tolerances::ON_TRIANGLE_TOLERANCE;
use crate::transform::reverse_winding;

/// The number of sample vertices of a shell. All must be inside another shell for that shell to enclose it.
const MAX_PROBES_PER_SHELL: usize = 4;

/// Sorts `closed_shells` by decreasing volume, classifies them, and makes their normals point outward.
///
/// A shell inside one of the opposite orientation is a cavity in a solid, or a solid in a cavity. Any other shell is a
/// solid, whatever its orientation.
pub(super) fn orient_shells(
    mut closed_shells: Vec<ClosedShell>,
    report: &mut RepairReport,
    control: &Control,
) -> Result<Vec<Shell>, Cancelled> {
    closed_shells.sort_by(|a, b| b.signed_volume.abs().total_cmp(&a.signed_volume.abs()));
    let enclosing_indices = find_enclosing_shells(&closed_shells, control)?;
    let mut shells = Vec::<Shell>::new();
    for (enclosing_index, ClosedShell { mesh, signed_volume }) in enclosing_indices.into_iter().zip(closed_shells) {
        let is_inverted = signed_volume < 0.0;
        let cavity = enclosing_index.is_some_and(|index| !shells[index].is_cavity);
        if is_inverted != cavity {
            report.flipped_triangles += mesh.triangles().len();
        }
        shells.push(Shell {
            mesh: if is_inverted { reverse_winding(&mesh) } else { mesh },
            is_cavity: cavity,
            enclosing_index,
        });
    }
    Ok(shells)
}

/// A sample vertex of an inner shell.
struct Probe {
    point: Point,
    shell_index: usize,
    /// The sum of the signed crossings of a +z ray with the current outer shell. `None` if the probe is on that shell,
    /// or is not being tested against it.
    winding_number: Option<i32>,
}

/// Returns, for each of the sorted `shells`, the last earlier shell of the opposite orientation that encloses it.
///
/// Each triangle queries a k-d tree for the probes below it, so the cost does not multiply by the number of cavities.
fn find_enclosing_shells(shells: &[ClosedShell], control: &Control) -> Result<Vec<Option<usize>>, Cancelled> {
    let mut enclosing_indices = vec![None; shells.len()];
    let mut inside_counts = vec![0; shells.len()];
    let bounds: Vec<_> = shells.iter().map(|shell| Aabb::from_mesh(&shell.mesh)).collect();
    let sample_vertices = |shell_index: usize| {
        let positions = shells[shell_index].mesh.positions();
        positions.iter().step_by(positions.len().div_ceil(MAX_PROBES_PER_SHELL))
    };
    for is_inner_inverted in [false, true] {
        let (inner_indices, outer_indices): (Vec<_>, Vec<_>) =
            (0..shells.len()).partition(|&index| (shells[index].signed_volume < 0.0) == is_inner_inverted);
        let mut probes = Vec::new();
        for shell_index in inner_indices {
            if outer_indices.first().is_some_and(|&largest| largest < shell_index) {
                let samples = sample_vertices(shell_index);
                probes.extend(samples.map(|&point| Probe { point, shell_index, winding_number: None }));
            }
        }
        build_kd_tree(&mut probes, 0);

        for &outer_index in &outer_indices {
            let mesh = &shells[outer_index].mesh;
            let outer_bounds = &bounds[outer_index];
            let mut has_candidate = false;
            query_kd_tree(&mut probes, 0, outer_bounds, &mut |probe| {
                let is_candidate = probe.shell_index > outer_index && outer_bounds.contains(&bounds[probe.shell_index]);
                probe.winding_number = is_candidate.then_some(0);
                inside_counts[probe.shell_index] = 0;
                has_candidate |= is_candidate;
            });
            for &triangle in if has_candidate { mesh.triangles() } else { &[] } {
                control.check_cancelled()?;
                let corners = mesh.corners(triangle);
                let mut column_below = Aabb::from_points(corners);
                column_below.min.z = outer_bounds.min.z;
                query_kd_tree(&mut probes, 0, &column_below, &mut |probe| {
                    probe.winding_number =
                        probe.winding_number.and_then(|sum| Some(sum + compute_ray_crossing(corners, probe.point)?));
                });
            }
            query_kd_tree(&mut probes, 0, outer_bounds, &mut |probe| {
                inside_counts[probe.shell_index] += usize::from(probe.winding_number.is_some_and(|sum| sum != 0));
                if inside_counts[probe.shell_index] == sample_vertices(probe.shell_index).len() {
                    enclosing_indices[probe.shell_index] = Some(outer_index);
                }
            });
        }
    }
    Ok(enclosing_indices)
}

/// Reorders `probes` into an implicit k-d tree, with the median along `axis` in the middle.
fn build_kd_tree(probes: &mut [Probe], axis: usize) {
    if !probes.is_empty() {
        let (low, _, high) =
            probes.select_nth_unstable_by(probes.len() / 2, |a, b| a.point[axis].total_cmp(&b.point[axis]));
        build_kd_tree(low, (axis + 1) % 3);
        build_kd_tree(high, (axis + 1) % 3);
    }
}

/// Calls `visit` on each of `probes` inside `bounds`.
fn query_kd_tree(probes: &mut [Probe], axis: usize, bounds: &Aabb, visit: &mut impl FnMut(&mut Probe)) {
    let (low, rest) = probes.split_at_mut(probes.len() / 2);
    let Some((median, high)) = rest.split_first_mut() else { return };
    let point = median.point;
    if bounds.contains(&Aabb { min: point, max: point }) {
        visit(median);
    }
    if bounds.min[axis] <= point[axis] {
        query_kd_tree(low, (axis + 1) % 3, bounds, visit);
    }
    if point[axis] <= bounds.max[axis] {
        query_kd_tree(high, (axis + 1) % 3, bounds, visit);
    }
}

/// Returns 1 if the +z ray from `origin` exits through the triangle, −1 if it enters, and 0 if it misses. Returns `None`
/// if `origin` is on the triangle.
fn compute_ray_crossing(corners: [Point; 3], origin: Point) -> Option<i32> {
    let [a, b, c] = corners.map(|corner| corner - origin);
    let normal = (b - a).cross(&(c - a));
    let edges = [(a, b), (b, c), (c, a)];
    let edge_tolerance = ON_TRIANGLE_TOLERANCE * normal.norm_squared();
    let is_in_plane = normal.dot(&a).abs() < ON_TRIANGLE_TOLERANCE * normal.norm() * (b - a).amax().max((c - a).amax());
    if is_in_plane && edges.iter().all(|(from, to)| from.cross(to).dot(&normal) >= -edge_tolerance) {
        return None;
    }
    // Symbolic perturbation: a ray through an edge or a vertex is offset consistently for all triangles there.
    let sides = edges.map(|(from, to)| {
        let leading = [from.xy().perp(&to.xy()), from.y - to.y, to.x - from.x].into_iter().find(|&term| term != 0.0);
        leading.map_or(0, |term| term.signum() as i32)
    });
    let is_above = normal.dot(&a) * f64::from(sides[0]) > 0.0;
    Some(if sides == [sides[0]; 3] && is_above { sides[0] } else { 0 })
}
