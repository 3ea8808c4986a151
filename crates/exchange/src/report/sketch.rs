//! The report of a sketch's solve.

use mateline_sketch::{ConstraintId, Diagnosis, Dimension, DragOutcome, EntityId, Shape, Sketch};
use serde::Serialize;

use super::common::{NamedValues, Report};
use crate::document::number::{Scale, to_shortest_degrees};

/// The outcome, diagnosis and geometry of a sketch.
#[derive(Clone, Debug, Serialize)]
pub struct SketchReport<'a> {
    /// Whether all constraints are satisfied.
    pub ok: bool,
    /// The constraint status of the whole sketch.
    pub status: &'static str,
    /// The number of degrees of freedom.
    pub dof: usize,
    /// The conflicting sets of constraints.
    pub conflicts: Vec<Vec<&'a str>>,
    /// The redundant constraints.
    pub redundant: Vec<&'a str>,
    /// The fully constrained entities.
    pub determined: Vec<&'a str>,
    /// The position of each point, starting with the origin.
    pub points: NamedValues<[f64; 2], &'a str>,
    /// The radii of circles and arcs, and the minor radii of ellipses.
    pub radii: NamedValues<f64, &'a str>,
    /// The end tangent angles of open splines.
    #[serde(skip_serializing_if = "NamedValues::is_empty")]
    pub angles: NamedValues<[f64; 2], &'a str>,
    /// The measured values of the dimensions that have no fixed value.
    #[serde(skip_serializing_if = "NamedValues::is_empty")]
    pub measured: NamedValues<f64, &'a str>,
    /// After a drag, whether its target was reached.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub met: Option<bool>,
    /// The number of solver iterations.
    pub iterations: usize,
    /// The solver's termination reason.
    pub stop: &'static str,
}

impl<'a> SketchReport<'a> {
    /// Reports `sketch` and its `diagnosis`. `drag` is the result of the last step, if that was a drag.
    pub fn new(sketch: &'a Sketch, diagnosis: &Diagnosis, drag: Option<DragOutcome>) -> Self {
        let entity_name = |id: EntityId| sketch.entities()[id].name.as_deref().unwrap_or_default();
        let constraint_name = |id: ConstraintId| sketch.constraints()[id].name.as_deref().unwrap_or_default();
        let constraint_names = |ids: &Vec<ConstraintId>| ids.iter().copied().map(constraint_name).collect();
        let mut radii = Vec::new();
        let mut angles = Vec::new();
        for (id, curve) in sketch.entities().iter().filter(|(_, entity)| entity.shape != Shape::Point) {
            if curve.shape.has_radius()
                && let Ok(radius) = sketch.radius(id)
            {
                radii.push((entity_name(id), radius));
            }
            if let Ok(parameters) = sketch.numbers(id)
                && let Ok(end_angles) = <[f64; 2]>::try_from(parameters)
            {
                angles.push((entity_name(id), end_angles.map(to_shortest_degrees)));
            }
        }
        let mut measured = Vec::new();
        for (id, constraint) in sketch.constraints().iter() {
            if !matches!(constraint.dimension, Dimension::None | Dimension::Value(_))
                && let Ok(value) = sketch.measure(id)
            {
                measured
                    .push((constraint_name(id), Scale::for_quantity(constraint.kind.is_angle()).to_document(value)));
            }
        }
        Self {
            ok: diagnosis.outcome.ok(),
            status: diagnosis.status.name(),
            dof: diagnosis.dof,
            conflicts: diagnosis.conflicts.iter().map(constraint_names).collect(),
            redundant: constraint_names(&diagnosis.redundant),
            determined: diagnosis.determined.iter().copied().map(entity_name).collect(),
            points: sketch.positions().map(|(id, position)| (entity_name(id), position)).collect(),
            radii: NamedValues(radii),
            angles: NamedValues(angles),
            measured: NamedValues(measured),
            met: drag.map(|drag| drag.met),
            iterations: drag.map_or(diagnosis.outcome, |drag| drag.outcome).iterations,
            stop: diagnosis.outcome.stop.name(),
        }
    }
}

impl Report for SketchReport<'_> {
    fn is_success(&self) -> bool {
        self.ok
    }
}
