//! The connected components of the constraint graph, by union-find. Each can be solved alone.
//!
//! Equations and entities connect their parameters. Constants and fixed points connect nothing.

use std::sync::{Arc, OnceLock};

use mateline_base::{BucketIndex, UnionFind};
use mateline_solve::SparsityPattern;

use super::substitution::{EquationTreatment, Substitution, SubstitutionMode};
use crate::equation::{EquationSet, ParameterKind, TargetValue};
use crate::index::{CompactIndex, ParameterIndex};

/// Where the value of a parameter comes from: a column of its component, or the constant that it equals.
#[derive(Clone, Copy, Debug)]
pub struct Slot(u32);

impl Slot {
    /// Set for a constant. It puts the slot past the end of any state, so one bounds check tells the two cases apart.
    const CONSTANT_FLAG: u32 = 1 << 31;

    fn from_constant(source: CompactIndex) -> Self {
        Self(Self::CONSTANT_FLAG | source.get() as u32)
    }

    #[inline(always)]
    pub fn column(self) -> Option<usize> {
        (self.0 & Self::CONSTANT_FLAG == 0).then_some(self.0 as usize)
    }

    /// Returns the entry of `columns` for an unknown, or `None` for a constant.
    #[inline(always)]
    pub fn read_column(self, columns: &[f64]) -> Option<f64> {
        columns.get(self.0 as usize).copied()
    }

    /// Returns the entry of `state` for an unknown, or of the parameter vector `values` for a constant.
    #[inline(always)]
    pub fn read(self, state: &[f64], values: &[f64]) -> f64 {
        self.read_column(state).unwrap_or_else(|| values[(self.0 & !Self::CONSTANT_FLAG) as usize])
    }
}

#[derive(Debug, Default)]
pub struct ComponentStructure {
    pub column_count: usize,
    pub has_radii: bool,
    /// Whether it has angles or curve parameters.
    pub has_dimensionless_parameters: bool,
    pub solve_pattern: OnceLock<Arc<SparsityPattern>>,
    pub drag_pattern: OnceLock<Arc<SparsityPattern>>,
}

#[derive(Debug)]
pub struct Decomposition {
    /// For each parameter.
    pub slots: Vec<Slot>,
    /// `None` for constants and fixed points.
    pub component_of_parameter: Vec<Option<CompactIndex>>,
    /// `None` for substituted equations.
    pub component_of_equation: Vec<Option<CompactIndex>>,
    pub components: Vec<ComponentStructure>,
    pub parameters: BucketIndex,
    pub equations: BucketIndex,
    pub shape_vectors: BucketIndex,
    /// Whether a decomposition of the solved geometry would substitute or split more.
    pub is_incomplete: bool,
}

impl Decomposition {
    pub fn new(set: &EquationSet, values: &[f64], mode: SubstitutionMode) -> Self {
        let mut substitution = Substitution::new(set, values, mode);
        let mut graph = ConstraintGraph::new(set);
        graph.remove_fixed_points(set, values, &mut substitution);
        let Substitution { mut classes, constant_sources, treatments, is_incomplete } = substitution;
        for link in &set.entity_links {
            graph.connect(link);
        }
        let vector_nodes: Vec<_> =
            set.shape_vectors.iter().map(|vector| graph.connect(&[vector.ends[0], vector.ends[2]])).collect();
        // Each entry is one of the equation's nodes, until the components have indices.
        let mut component_of_equation: Vec<_> = (set.equations.iter().zip(&treatments))
            .map(|(equation, treatment)| match treatment {
                EquationTreatment::FixesPoint => None,
                _ => graph.connect(set.get_arguments(equation)),
            })
            .collect();

        let mut component_of_parameter = vec![None; values.len()];
        let mut components = Vec::<ComponentStructure>::with_capacity(values.len().min(32) / 4);
        let mut slots: Vec<Slot> =
            constant_sources.into_iter().map(|source| source.map_or(Slot(0), Slot::from_constant)).collect();
        for (parameter, &kind) in set.kinds.iter().enumerate() {
            let Some(root) = graph.find_root(parameter) else { continue };
            // The root of a set is its smallest element, so it has been visited.
            let index = *component_of_parameter[root].get_or_insert_with(|| add_component(&mut components));
            component_of_parameter[parameter] = Some(index);
            let component = &mut components[index.get()];
            component.has_radii |= kind == ParameterKind::Radius;
            component.has_dimensionless_parameters |= kind.is_dimensionless();
            if slots[parameter].column().is_some() {
                let representative = classes.find(parameter);
                if representative == parameter {
                    slots[parameter] = Slot(component.column_count as u32);
                    component.column_count += 1;
                } else {
                    slots[parameter] = slots[representative];
                }
            }
        }
        for (entry, treatment) in component_of_equation.iter_mut().zip(treatments) {
            *entry = match (treatment, *entry) {
                (EquationTreatment::Row, Some(node)) => component_of_parameter[node.get()],
                // An equation on fixed points alone is a component without columns.
                (EquationTreatment::Row, None) => Some(add_component(&mut components)),
                _ => None,
            };
        }

        let count = components.len();
        let get_key = |component: &Option<CompactIndex>| component.map(CompactIndex::get);
        let vector_keys = vector_nodes.iter().map(|&node| get_key(&component_of_parameter[node?.get()]));
        Self {
            parameters: BucketIndex::from_keys(count, component_of_parameter.iter().map(get_key)),
            equations: BucketIndex::from_keys(count, component_of_equation.iter().map(get_key)),
            shape_vectors: BucketIndex::from_keys(count, vector_keys),
            slots,
            component_of_parameter,
            component_of_equation,
            components,
            is_incomplete,
        }
    }

    /// Returns the column of `parameter` in its component, or `None` if it is constant.
    #[inline]
    pub fn get_column(&self, parameter: ParameterIndex) -> Option<usize> {
        self.slots[parameter as usize].column()
    }

    #[inline]
    pub fn get_parameter_component(&self, parameter: ParameterIndex) -> Option<usize> {
        self.component_of_parameter[parameter as usize].map(CompactIndex::get)
    }

    #[inline]
    pub fn get_equation_component(&self, equation_index: usize) -> Option<usize> {
        self.component_of_equation[equation_index].map(CompactIndex::get)
    }
}

fn add_component(components: &mut Vec<ComponentStructure>) -> CompactIndex {
    components.push(ComponentStructure::default());
    CompactIndex::new(components.len() - 1)
}

/// The connectivity of the parameters.
struct ConstraintGraph {
    /// The node of each parameter: its own index, or that of the x for a y. `None` if the parameter is fixed.
    nodes: Vec<Option<CompactIndex>>,
    sets: UnionFind,
}

impl ConstraintGraph {
    fn new(set: &EquationSet) -> Self {
        let get_node = |(index, kind): (usize, &ParameterKind)| match kind {
            ParameterKind::Constant => None,
            ParameterKind::Y => Some(CompactIndex::new(index - 1)),
            _ => Some(CompactIndex::new(index)),
        };
        Self { nodes: set.kinds.iter().enumerate().map(get_node).collect(), sets: UnionFind::new(set.kinds.len()) }
    }

    /// Removes each point that is coincident with a constant point and is already at its position.
    fn remove_fixed_points(&mut self, set: &EquationSet, values: &[f64], substitution: &mut Substitution) {
        let Substitution { constant_sources: sources, treatments, is_incomplete, .. } = substitution;
        let is_in_fixed_point = |&parameter: &ParameterIndex| match (set.get_kind(parameter), parameter as usize) {
            (ParameterKind::X, x) => sources[x].is_some() && sources[x + 1].is_some(),
            (ParameterKind::Y, y) => sources[y].is_some() && sources[y - 1].is_some(),
            (kind, _) => kind == ParameterKind::Constant,
        };
        let has_final_value = |index: usize| sources[index].is_some_and(|source| values[index] == values[source.get()]);
        for (equation, treatment) in set.equations.iter().zip(treatments) {
            if *treatment != EquationTreatment::Substituted || !matches!(equation.target, TargetValue::CoincidentPoints)
            {
                continue;
            }
            let arguments = set.get_arguments(equation);
            if !arguments.iter().all(is_in_fixed_point) {
                continue;
            }
            *treatment = EquationTreatment::FixesPoint;
            for x in arguments.iter().map(|&x| x as usize).filter(|&x| set.kinds[x] == ParameterKind::X) {
                if has_final_value(x) && has_final_value(x + 1) {
                    self.nodes[x..x + 2].fill(None);
                } else {
                    *is_incomplete = true;
                }
            }
        }
    }

    /// Connects `parameters`, and returns one of their nodes unless all are fixed.
    #[inline(always)]
    fn connect(&mut self, parameters: &[ParameterIndex]) -> Option<CompactIndex> {
        let mut last_node = None;
        for &parameter in parameters {
            if let Some(node) = self.nodes[parameter as usize]
                && let Some(previous) = last_node.replace(node)
                && previous != node
            {
                self.sets.union(previous.get(), node.get());
            }
        }
        last_node
    }

    /// Returns the first parameter of the component of `parameter`, unless that is fixed.
    #[inline]
    fn find_root(&mut self, parameter: usize) -> Option<usize> {
        self.nodes[parameter].map(|node| self.sets.find(node.get()))
    }
}
