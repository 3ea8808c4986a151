//! A subset of the equations as a system of its own, on which the diagnosis tests feasibility and rank.

use core::range::Range;

use rustc_hash::FxHashMap;

use super::component::Component;
use super::decomposition::Decomposition;
use super::substitution::SubstitutionMode;
use crate::equation::{Equation, EquationSet, ParameterKind, ShapeVector};
use crate::index::ParameterIndex;

/// The system from which subsystems are extracted.
pub struct SubsystemSource<'a> {
    pub set: &'a EquationSet,
    pub values: &'a [f64],
    /// A subsystem takes those of these equations that share a variable with its own, and puts them first.
    pub implicit_equations: &'a [usize],
    /// A subsystem takes those of these shape vectors whose variables it contains.
    pub shape_vectors: &'a [usize],
}

pub struct Subsystem {
    set: EquationSet,
    values: Vec<f64>,
    decomposition: Decomposition,
}

impl Subsystem {
    /// Extracts the equations `equation_indices`, with a copy of the values that they read.
    pub fn extract(source: &SubsystemSource, equation_indices: &[usize], mode: SubstitutionMode) -> Self {
        let get_arguments = |index: usize| source.set.get_arguments(&source.set.equations[index]);
        let mut map = ParameterMap { source, kinds: Vec::new(), values: Vec::new(), new_indices: FxHashMap::default() };
        for &parameter in equation_indices.iter().flat_map(|&index| get_arguments(index)) {
            map.get_or_insert(parameter);
        }
        let shares_variable =
            |index: &&usize| get_arguments(**index).iter().any(|&parameter| map.has_variable(parameter));
        let indices: Vec<usize> =
            source.implicit_equations.iter().filter(shares_variable).chain(equation_indices).copied().collect();

        let mut set = EquationSet { half_extent: source.set.half_extent, ..EquationSet::default() };
        for index in indices {
            let start = set.arguments.len() as u32;
            set.arguments.extend(get_arguments(index).iter().map(|&parameter| map.get_or_insert(parameter)));
            let arguments = Range { start, end: set.arguments.len() as u32 };
            set.equations.push(Equation { arguments, ..source.set.equations[index].clone() });
        }
        for &index in source.shape_vectors {
            let vector = source.set.shape_vectors[index];
            if vector
                .ends
                .iter()
                .all(|&end| map.has_variable(end) || source.set.get_kind(end) == ParameterKind::Constant)
            {
                set.shape_vectors.push(ShapeVector { ends: vector.ends.map(|end| map.get_or_insert(end)), ..vector });
            }
        }
        set.kinds = map.kinds;
        Self { decomposition: Decomposition::new(&set, &map.values, mode), set, values: map.values }
    }

    pub fn components(&self) -> impl Iterator<Item = Component<'_>> {
        (0..self.decomposition.components.len())
            .map(|index| Component::new(&self.set, &self.decomposition, index, &self.values))
    }
}

/// The parameters of a subsystem.
struct ParameterMap<'a> {
    source: &'a SubsystemSource<'a>,
    kinds: Vec<ParameterKind>,
    values: Vec<f64>,
    /// By index in the source.
    new_indices: FxHashMap<ParameterIndex, ParameterIndex>,
}

impl ParameterMap<'_> {
    fn has_variable(&self, parameter: ParameterIndex) -> bool {
        self.source.set.get_kind(parameter) != ParameterKind::Constant && self.new_indices.contains_key(&parameter)
    }

    /// Returns the new index of `parameter`. A coordinate is inserted together with the rest of its point.
    fn get_or_insert(&mut self, parameter: ParameterIndex) -> ParameterIndex {
        if !self.new_indices.contains_key(&parameter) {
            let group = match self.source.set.get_kind(parameter) {
                ParameterKind::X => parameter..=parameter + 1,
                ParameterKind::Y => parameter - 1..=parameter,
                _ => parameter..=parameter,
            };
            for member in group {
                self.new_indices.insert(member, self.values.len() as ParameterIndex);
                self.values.push(self.source.values[member as usize]);
                self.kinds.push(self.source.set.get_kind(member));
            }
        }
        self.new_indices[&parameter]
    }
}
