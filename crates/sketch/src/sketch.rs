//! The facade over a model and its solver.

use mateline_base::{Arena, Control};
use mateline_geom::Unit;

use crate::curve::CurvePoint;
use crate::edit::{self, Change};
use crate::model::{
    Constraint, ConstraintId, Entity, EntityId, ItemId, Model, Shape, Side, SketchError, evaluate_curve,
};
use crate::solver::{ConstraintCheck, Diagnosis, Drag, DragOutcome, Outcome, PointFreedom, SketchSolver};

/// A 2D sketch. A clone is an undo snapshot, in which every id identifies the same item.
///
/// Edits move no geometry until [`solve`](Self::solve), [`drag`](Self::drag) or [`diagnose`](Self::diagnose). After
/// [`set_value`](Self::set_value) on a driving dimension these work only on its connected components. After any other
/// edit they first recompile the whole sketch, in linear time.
#[derive(Clone, Debug)]
pub struct Sketch {
    model: Model,
    solver: SketchSolver,
}

impl Default for Sketch {
    fn default() -> Self {
        Self::new(Unit::default())
    }
}

impl Sketch {
    /// The point `origin`, which always exists and never moves.
    pub const ORIGIN: EntityId = Model::ORIGIN;

    /// Creates a sketch that has only its origin. Solving does not depend on `unit`.
    pub fn new(unit: Unit) -> Self {
        Self { model: Model::new(unit), solver: SketchSolver::default() }
    }

    /// Returns the unit of every length.
    pub fn unit(&self) -> Unit {
        self.model.unit
    }

    /// Returns the entities in insertion order, the origin first.
    pub fn entities(&self) -> &Arena<Entity> {
        &self.model.entities
    }

    /// Returns the entity `id`.
    #[inline]
    pub fn entity(&self, id: EntityId) -> Result<&Entity, SketchError> {
        self.model.entities.try_get(id)
    }

    /// Returns the id of the entity called `name`.
    pub fn find_entity(&self, name: &str) -> Result<EntityId, SketchError> {
        self.model.find_entity(name)
    }

    /// Adds an entity with the `parameters` that its [`Shape`] lists.
    pub fn add_entity(&mut self, entity: impl Into<Entity>, parameters: &[f64]) -> Result<EntityId, SketchError> {
        self.edit_structure(|model| edit::add_entity(model, entity.into(), parameters))
    }

    /// Adds a point.
    pub fn add_point(&mut self, position: [f64; 2]) -> Result<EntityId, SketchError> {
        self.add_entity(Shape::Point, &position)
    }

    /// Adds a line between two points.
    pub fn add_line(&mut self, start: EntityId, end: EntityId) -> Result<EntityId, SketchError> {
        self.add_entity(Shape::Line { start, end }, &[])
    }

    /// Adds a circle.
    pub fn add_circle(&mut self, center: EntityId, radius: f64) -> Result<EntityId, SketchError> {
        self.add_entity(Shape::Circle { center }, &[radius])
    }

    /// Adds an arc that runs counter-clockwise from `start` to `end`.
    pub fn add_arc(&mut self, center: EntityId, start: EntityId, end: EntityId) -> Result<EntityId, SketchError> {
        self.add_entity(Shape::Arc { center, start, end }, &[])
    }

    /// Returns the parameters of an entity, as its [`Shape`] lists them. Angles are in (−π, π].
    #[inline]
    pub fn numbers(&self, id: EntityId) -> Result<&[f64], SketchError> {
        self.model.try_get_parameters(id)
    }

    /// Sets the parameters of an entity, regardless of the constraints. They are the initial guess of the next solve.
    pub fn set_numbers(&mut self, id: EntityId, parameters: &[f64]) -> Result<(), SketchError> {
        self.edit_structure(|model| edit::set_parameters(model, id, parameters))
    }

    /// Returns the position of a point.
    #[inline]
    pub fn position(&self, id: EntityId) -> Result<[f64; 2], SketchError> {
        self.model.try_get_position(id).map(Into::into)
    }

    /// Returns every point with its position, the origin first.
    pub fn positions(&self) -> impl Iterator<Item = (EntityId, [f64; 2])> + Clone {
        let points = self.entities().iter().filter(|(_, entity)| matches!(entity.shape, Shape::Point));
        points.map(|(id, _)| (id, self.model.get_position(id).into()))
    }

    /// Returns the radius of a circle or an arc, or the minor radius of an ellipse.
    pub fn radius(&self, id: EntityId) -> Result<f64, SketchError> {
        self.model.try_get_radius(id)
    }

    /// Evaluates a curve at `parameter`, which runs from 0 at its start to 1 at its end or after one period. Point `i`
    /// of an open spline through `n` points is at `i / (n − 1)`.
    pub fn evaluate(&self, id: EntityId, parameter: f64) -> Result<CurvePoint, SketchError> {
        evaluate_curve(&self.model, id, parameter)
    }

    /// Returns the constraints in insertion order.
    pub fn constraints(&self) -> &Arena<Constraint> {
        &self.model.constraints
    }

    /// Returns the constraint `id`, with its stored side.
    #[inline]
    pub fn constraint(&self, id: ConstraintId) -> Result<&Constraint, SketchError> {
        self.model.try_get_constraint(id)
    }

    /// Returns the id of the constraint called `name`.
    pub fn find_constraint(&self, name: &str) -> Result<ConstraintId, SketchError> {
        self.model.find_constraint(name)
    }

    /// Adds a constraint. Its side and its [captured values](Self::captured_values) are read from the present geometry.
    pub fn add_constraint(&mut self, constraint: Constraint) -> Result<ConstraintId, SketchError> {
        self.edit_structure(|model| edit::store_constraint(model, None, constraint, None))
    }

    /// Adds a constraint with the [captured values](Self::captured_values) that were saved for it.
    pub fn restore_constraint(
        &mut self,
        constraint: Constraint,
        captured_values: &[f64],
    ) -> Result<ConstraintId, SketchError> {
        self.edit_structure(|model| edit::store_constraint(model, None, constraint, Some(captured_values)))
    }

    /// Replaces a constraint, which keeps its id and its position in the order. If its type and its operands are
    /// unchanged, it keeps its captured values, and its side unless `constraint` gives one.
    pub fn replace_constraint(&mut self, id: ConstraintId, constraint: Constraint) -> Result<(), SketchError> {
        self.edit_structure(|model| edit::replace_constraint(model, id, constraint))
    }

    /// Suppresses or unsuppresses a constraint.
    pub fn set_suppressed(&mut self, id: ConstraintId, suppressed: bool) -> Result<(), SketchError> {
        self.replace_constraint(id, Constraint { suppressed, ..self.constraint(id)?.clone() })
    }

    /// Selects one of the two mirror solutions of a constraint.
    pub fn set_side(&mut self, id: ConstraintId, side: Side) -> Result<(), SketchError> {
        self.replace_constraint(id, Constraint { side: Some(side), ..self.constraint(id)?.clone() })
    }

    /// Sets the value of a dimension. The value is kept even if the next solve cannot satisfy it. A range, a reference
    /// or a linked dimension becomes a driving one.
    pub fn set_value(&mut self, id: ConstraintId, value: f64) -> Result<(), SketchError> {
        match edit::set_value(&mut self.model, id, value)? {
            Change::Value => self.solver.set_value(id, value),
            Change::Structure => self.solver.invalidate(),
        }
        Ok(())
    }

    /// Returns what a dimension measures on the present geometry, regardless of its value.
    pub fn measure(&self, id: ConstraintId) -> Result<f64, SketchError> {
        edit::measure(&self.model, id)
    }

    /// Returns the values that a constraint captured from the geometry, which a document calls `held`: the position of
    /// a `fix`, the shape of a rigid set, the relative sides of an offset, or the location of a contact with a spline
    /// or an ellipse. Returns `None` if adding the constraint now would capture the same values.
    pub fn captured_values(&self, id: ConstraintId) -> Result<Option<&[f64]>, SketchError> {
        edit::get_values_to_save(&self.model, id)
    }

    /// Removes `items`, the curves that they define, and the constraints on any of these. A dimension that was linked
    /// to a removed one keeps its present measure as its value. Each call scans the whole sketch, so pass many items at
    /// once.
    pub fn remove(&mut self, items: &[ItemId]) -> Result<(), SketchError> {
        self.edit_structure(|model| edit::remove_items(model, items))
    }

    /// Moves the geometry to the nearby solution that changes its shape least. A connected component that is already
    /// satisfied, or that has a conflict, does not move. The only error is cancellation.
    pub fn solve(&mut self, control: &Control) -> Result<Outcome, SketchError> {
        Ok(self.solver.solve(&mut self.model, control)?)
    }

    /// Solves, and then moves the dragged entities as near to their targets as the constraints allow. The rest moves as
    /// little as it can, and stays on its branch. A call allocates nothing if the same entities were dragged before.
    pub fn drag(&mut self, drags: &[Drag], control: &Control) -> Result<DragOutcome, SketchError> {
        self.solver.drag(&mut self.model, drags, control)
    }

    /// Solves, and returns the degrees of freedom, the redundant constraints and the conflicts. The results are cached
    /// for the connected components that later values and drags do not affect.
    pub fn diagnose(&mut self, control: &Control) -> Result<Diagnosis, SketchError> {
        Ok(self.solver.diagnose(&mut self.model, control)?)
    }

    /// Solves, and returns a minimal set of earlier constraints with which `id` is redundant, or `None` if it is
    /// independent of them.
    pub fn repeats(&mut self, id: ConstraintId, control: &Control) -> Result<Option<Vec<ConstraintId>>, SketchError> {
        self.constraint(id)?;
        Ok(self.solver.explain_redundancy(&mut self.model, id, control)?)
    }

    /// Solves, and returns the degrees of freedom of `point`.
    pub fn freedom(&mut self, point: EntityId, control: &Control) -> Result<PointFreedom, SketchError> {
        self.position(point)?;
        Ok(self.solver.analyze_point(&mut self.model, point, control)?)
    }

    /// Returns whether `constraint` would be independent, redundant or conflicting. The sketch is unchanged.
    pub fn try_constraint(&self, constraint: Constraint, control: &Control) -> Result<ConstraintCheck, SketchError> {
        let mut trial = self.clone();
        let id = trial.add_constraint(constraint)?;
        Ok(trial.solver.check_constraint(&mut trial.model, id, control)?)
    }

    /// Runs `edit`, and discards the compiled system if it succeeds.
    #[inline]
    fn edit_structure<T>(&mut self, edit: impl FnOnce(&mut Model) -> Result<T, SketchError>) -> Result<T, SketchError> {
        let output = edit(&mut self.model)?;
        self.solver.invalidate();
        Ok(output)
    }
}
