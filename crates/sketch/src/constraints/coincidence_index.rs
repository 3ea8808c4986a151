//! Which points the constraints make coincident, and which points they put on which curves.

use mateline_base::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::operand::Operand;
use crate::index::{ParameterIndex, PointIndex};
use crate::model::{Dimension, EntityId, Kind, Model, ShapeDefinition};

/// A point that lies on a curve.
#[derive(Clone, Copy)]
pub struct Incidence {
    pub point: PointIndex,
    pub parameter: IncidenceParameter,
}

/// The curve parameter of an [`Incidence`].
#[derive(Clone, Copy)]
pub enum IncidenceParameter {
    /// A closed form gives the parameter from the point.
    FromPoint,
    Constant(f64),
    Unknown(ParameterIndex),
}

/// The default index knows only the points that entities share.
#[derive(Default)]
pub struct CoincidenceIndex {
    coincident_points: Option<UnionFind>,
    points_on_curve: FxHashMap<EntityId, SmallVec<Incidence, 2>>,
    /// Both orders of each pair. It is filled only if the sketch has an offset.
    tangent_pairs: FxHashSet<[EntityId; 2]>,
}

impl CoincidenceIndex {
    pub fn new(model: &Model) -> Self {
        let mut index = Self::default();
        let driving = model.constraints.iter().filter(|(_, constraint)| constraint.is_driving());
        let has_offset = driving.clone().any(|(_, constraint)| constraint.kind == Kind::Offset);
        let coincident_points = index.coincident_points.insert(UnionFind::new(model.parameters.values.len()));
        for (id, constraint) in driving {
            let &[a, b] = &constraint.on[..] else { continue };
            match constraint.kind {
                Kind::Tangent if has_offset => index.tangent_pairs.extend([[a, b], [b, a]]),
                Kind::Distance if constraint.dimension != Dimension::Value(0.0) => {}
                Kind::Coincident | Kind::Midpoint | Kind::Distance => match [a, b].map(|id| Operand::new(model, id)) {
                    [Operand::Point(_, a), Operand::Point(_, b)] => {
                        coincident_points.union(a as usize, b as usize);
                    }
                    [Operand::Point(_, point), curve] | [curve, Operand::Point(_, point)] => {
                        let captured = model.parameters.get_constraint_range(id).iter().next();
                        let parameter = captured.map_or(IncidenceParameter::FromPoint, IncidenceParameter::Unknown);
                        index.points_on_curve.entry(curve.id()).or_default().push(Incidence { point, parameter });
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        index
    }

    /// Returns the representative of the points that coincide with `point`.
    pub fn find_representative(&mut self, point: PointIndex) -> PointIndex {
        self.coincident_points.as_mut().map_or(point, |sets| sets.find(point as usize) as PointIndex)
    }

    pub fn are_coincident(&mut self, a: PointIndex, b: PointIndex) -> bool {
        self.find_representative(a) == self.find_representative(b)
    }

    /// Returns whether a constraint makes two curves tangent. Only for use by offsets.
    pub fn are_tangent(&self, a: EntityId, b: EntityId) -> bool {
        self.tangent_pairs.contains(&[a, b])
    }

    /// Returns a point that lies on both curves, as an incidence on each. End points are preferred.
    pub fn find_shared_point(&mut self, model: &Model, a: EntityId, b: EntityId) -> Option<[Incidence; 2]> {
        let incidences_b = self.list_incidences(model, b);
        for on_a in self.list_incidences(model, a) {
            if let Some(&on_b) = incidences_b.iter().find(|on_b| self.are_coincident(on_a.point, on_b.point)) {
                return Some([on_a, on_b]);
            }
        }
        None
    }

    fn list_incidences(&self, model: &Model, curve: EntityId) -> SmallVec<Incidence, 4> {
        let mut incidences = SmallVec::new();
        for incident in model.entities[curve].shape.incident_points() {
            incidences.push(Incidence {
                point: model.get_first_parameter(incident.point),
                parameter: incident.parameter.map_or(IncidenceParameter::FromPoint, IncidenceParameter::Constant),
            });
        }
        incidences.extend(self.points_on_curve.get(&curve).into_iter().flatten().copied());
        incidences
    }
}
