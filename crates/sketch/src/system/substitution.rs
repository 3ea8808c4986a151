//! Elimination by substitution: parameters that must be equal become one unknown, by union-find.
//!
//! An equation that is redundant with the substitutions so far, or contradicts them, stays a row for the diagnosis to
//! find.

use mateline_base::UnionFind;

use crate::equation::{EquationSet, ParameterKind, compute_vector};
use crate::index::CompactIndex;
use crate::tolerances::MAX_SUBSTITUTION_GAP_RATIO;
use crate::vector::fast_min;

#[derive(Clone, Copy, PartialEq)]
pub enum SubstitutionMode {
    Enabled,
    /// Every equation stays a row, so that each can be found redundant or conflicting.
    Disabled,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EquationTreatment {
    Row,
    Substituted,
    /// Substituted, as part of a coincidence between a point and a constant point.
    FixesPoint,
}

pub struct Substitution {
    /// The sets of equal parameters.
    pub classes: UnionFind,
    /// For each parameter, the constant that it equals.
    pub constant_sources: Vec<Option<CompactIndex>>,
    /// For each equation.
    pub treatments: Vec<EquationTreatment>,
    /// Whether more could be eliminated once the equations are satisfied.
    pub is_incomplete: bool,
}

impl Substitution {
    pub fn new(set: &EquationSet, values: &[f64], mode: SubstitutionMode) -> Self {
        let get_source = |(index, &kind)| (kind == ParameterKind::Constant).then_some(CompactIndex::new(index));
        let mut substitution = Self {
            classes: UnionFind::new(values.len()),
            constant_sources: set.kinds.iter().enumerate().map(get_source).collect(),
            treatments: vec![EquationTreatment::Row; set.equations.len()],
            is_incomplete: false,
        };
        if mode == SubstitutionMode::Enabled {
            substitution.substitute(set, values);
        }
        substitution
    }

    fn substitute(&mut self, set: &EquationSet, values: &[f64]) {
        let squared_sizes = compute_squared_local_sizes(set, values);
        let Self { classes, constant_sources, treatments, is_incomplete } = self;
        // During this loop only the representative of a class has a valid constant source.
        for (equation, treatment) in set.equations.iter().zip(treatments) {
            let Some([a, b]) = equation.get_equated_parameters(set.get_arguments(equation)) else { continue };
            let root_a = classes.find(a);
            let root_b = classes.find(b);
            if root_a == root_b || (constant_sources[root_a].is_some() && constant_sources[root_b].is_some()) {
                continue;
            }
            let gap = values[a] - values[b];
            let squared_size = fast_min(squared_sizes[a], squared_sizes[b]);
            if gap * gap <= MAX_SUBSTITUTION_GAP_RATIO * MAX_SUBSTITUTION_GAP_RATIO * squared_size {
                *treatment = EquationTreatment::Substituted;
                classes.union(root_a, root_b);
                constant_sources[root_a.min(root_b)] = constant_sources[root_a].or(constant_sources[root_b]);
            } else {
                *is_incomplete = true;
            }
        }
        for parameter in 0..constant_sources.len() {
            constant_sources[parameter] = constant_sources[classes.find(parameter)];
        }
    }
}

/// Returns, for each parameter, its square if it is a radius, or the squared length of the shortest shape vector it
/// ends.
fn compute_squared_local_sizes(set: &EquationSet, values: &[f64]) -> Vec<f64> {
    let get_own_size = |(&kind, &value)| if kind == ParameterKind::Radius { value * value } else { f64::INFINITY };
    let mut squared_sizes: Vec<f64> = set.kinds.iter().zip(values).map(get_own_size).collect();
    for shape_vector in &set.shape_vectors {
        let vector = compute_vector(shape_vector.ends, |parameter| values[parameter as usize]);
        for end in shape_vector.ends {
            if set.get_kind(end) != ParameterKind::Constant {
                squared_sizes[end as usize] = fast_min(squared_sizes[end as usize], vector.dot(vector));
            }
        }
    }
    squared_sizes
}
