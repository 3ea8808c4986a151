//! The zone of a cosmetic thread: the tube in which the thread may overlap its counterpart.

use mateline_assembly::Thread;
use mateline_base::ValueError;
use mateline_geom::so3::shortest_arc_rotation;
use mateline_geom::{Mesh, Pose, Unit, Vector};
use mateline_mesh::{tessellate_tube, transform_mesh};

use crate::options::ThreadMargins;
use crate::tolerances::max_touch_distance;

/// The number of facets around a zone. Their sagitta is 0.12% of the radius, against a default margin of 3%.
const SEGMENT_COUNT: usize = 64;

/// Returns the zone of `thread` as a closed mesh in the part's frame.
pub(super) fn tessellate_thread_zone(thread: &Thread, margins: &ThreadMargins, unit: Unit) -> Result<Mesh, ValueError> {
    let min_margin = margins.least.unwrap_or(max_touch_distance(unit));
    let minor_radius = thread.minor_radius.unwrap_or(margins.default_minor * thread.major_radius);
    let inner_radius = (1.0 - margins.radial) * minor_radius;
    let outer_radius = (1.0 + margins.radial) * thread.major_radius + min_margin;
    let axial_margin = (margins.axial * thread.major_radius).max(min_margin);
    let zone =
        tessellate_tube(inner_radius, outer_radius, [-axial_margin, thread.depth + axial_margin], SEGMENT_COUNT)?;
    let rotation = shortest_arc_rotation(&Vector::z(), &thread.axis.direction);
    transform_mesh(&zone, &Pose::from_parts(thread.axis.origin.into(), rotation), [1.0; 3])
}
