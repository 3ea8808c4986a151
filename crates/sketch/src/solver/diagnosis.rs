//! The reports that are derived from the rank analysis.

use super::component_equations::analyze_rank;
use super::diagnosis_cache::DiagnosisCache;
use super::report::{Diagnosis, Outcome, PointFreedom, Status};
use super::status::StatusTable;
use super::workspace::ThreadWorkspace;
use crate::index::{PointIndex, xy};
use crate::model::{ConstraintId, EntityId, Model};
use crate::system::CompiledSystem;
use crate::tolerances::PARALLEL_MOTION_TOLERANCE;
use crate::vector::{CurveVector, Vector2};

/// Builds the report from an up-to-date `cache`.
pub fn build_diagnosis(model: &Model, system: &CompiledSystem, cache: &DiagnosisCache, outcome: Outcome) -> Diagnosis {
    let dof = cache.count_dof();
    let mut conflicts: Vec<_> = cache.region_diagnoses().flat_map(|region| &region.conflicts).cloned().collect();
    conflicts.sort_by_key(|conflict| conflict.first().map(|&id| system.get_equation_indices(id).start));
    let mut redundant: Vec<_> = cache.region_diagnoses().flat_map(|region| &region.redundant).copied().collect();
    system.sort_constraints(&mut redundant);

    let has_fixed_parameters = |id: EntityId| {
        !model.parameters.get_entity_range(id).iter().any(|parameter| cache.is_parameter_free[parameter as usize])
    };
    let mut determined = Vec::with_capacity(model.entities.len());
    for (id, entity) in model.entities.iter().skip(1) {
        if dof == 0 || (has_fixed_parameters(id) && entity.shape.points().into_iter().all(has_fixed_parameters)) {
            determined.push(id);
        }
    }
    let status = if !outcome.ok() || !redundant.is_empty() {
        Status::Over
    } else if model.entities.len() == 1 {
        Status::Empty
    } else if dof == 0 {
        Status::Full
    } else {
        Status::Under
    };
    Diagnosis { outcome, status, dof, conflicts, redundant, determined }
}

/// Returns a conflict of the first failed component whose parameters the constraint `id` reads.
pub fn find_adjacent_conflict<'a>(
    system: &CompiledSystem,
    statuses: &StatusTable,
    cache: &'a DiagnosisCache,
    id: ConstraintId,
) -> Option<&'a Vec<ConstraintId>> {
    let equations = &system.set.equations[system.get_equation_indices(id)];
    let arguments = equations.iter().flat_map(|equation| system.set.get_arguments(equation));
    let mut components = arguments.filter_map(|&parameter| system.decomposition.get_parameter_component(parameter));
    let failed = components.find(|&component| statuses.has_failed(component))?;
    cache.get_region_diagnosis(failed)?.conflicts.first()
}

/// Returns the degrees of freedom of `point`, from the span of its entries in random null vectors.
pub fn analyze_point(
    system: &CompiledSystem,
    values: &[f64],
    point: PointIndex,
    workspace: &mut ThreadWorkspace,
) -> PointFreedom {
    let Some(component) = system.decomposition.get_parameter_component(point) else { return PointFreedom::Fixed };
    let analysis = analyze_rank(system.get_component(component, values), workspace);
    let get_motion = |sample: &Vec<f64>| {
        let [x, y] =
            xy(point).map(|parameter| system.decomposition.get_column(parameter).map_or(0.0, |column| sample[column]));
        Vector2 { x, y }
    };
    let motions: Vec<_> =
        analysis.null_space_samples.iter().map(get_motion).filter(|motion| motion.length() > 0.0).collect();
    let Some(longest) = motions.iter().max_by(|a, b| a.length().total_cmp(&b.length())) else {
        return PointFreedom::Fixed;
    };
    let direction = longest.normalized();
    if motions.iter().any(|motion| direction.cross(motion.normalized()).abs() > PARALLEL_MOTION_TOLERANCE) {
        return PointFreedom::Free;
    }
    // The first nonzero coordinate is made positive.
    let leading = if direction.x.abs() > PARALLEL_MOTION_TOLERANCE { direction.x } else { direction.y };
    PointFreedom::Along(direction.scaled(leading.signum()).into())
}
