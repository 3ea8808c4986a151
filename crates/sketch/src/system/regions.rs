//! The regions of a sketch: its connected components when fixed points connect too.
//!
//! The constraint that fixes a point may belong to a redundancy or a conflict of any component that uses the point, so
//! the diagnosis works on regions.

use mateline_base::{BucketIndex, UnionFind};

use super::compiled::CompiledSystem;
use crate::equation::{ParameterKind, ShapeVector};
use crate::index::ParameterIndex;

#[derive(Debug)]
pub struct Regions {
    pub count: usize,
    pub region_of_component: Vec<usize>,
    pub region_of_equation: Vec<usize>,
    pub components: BucketIndex,
    pub equations: BucketIndex,
    pub shape_vectors: BucketIndex,
}

impl Regions {
    pub fn new(system: &CompiledSystem) -> Self {
        let CompiledSystem { set, decomposition, .. } = system;
        // The nodes are the parameters, followed by the components.
        let first_component_node = set.kinds.len();
        let node_count = first_component_node + system.component_count();
        let mut sets = UnionFind::new(node_count);
        for (parameter, &kind) in set.kinds.iter().enumerate() {
            if let Some(component) = decomposition.get_parameter_component(parameter as ParameterIndex) {
                sets.union(parameter, first_component_node + component);
            } else if kind == ParameterKind::X {
                sets.union(parameter, parameter + 1);
            }
        }
        let is_variable = |parameter: &ParameterIndex| set.get_kind(*parameter) != ParameterKind::Constant;
        let mut equation_nodes = Vec::with_capacity(set.equations.len());
        for (index, equation) in set.equations.iter().enumerate() {
            let variables = set.get_arguments(equation).iter().copied().filter(is_variable);
            let node = match decomposition.get_equation_component(index) {
                Some(component) => first_component_node + component,
                None => variables.clone().next().unwrap_or(0) as usize,
            };
            for variable in variables {
                sets.union(node, variable as usize);
            }
            equation_nodes.push(node);
        }
        // The rows of one constraint may lie in different components.
        for (&[node_a, node_b], [a, b]) in equation_nodes.array_windows().zip(set.equations.array_windows()) {
            if a.owner.is_some() && a.owner == b.owner {
                sets.union(node_a, node_b);
            }
        }

        let mut region_of_root = vec![None; node_count];
        let mut count = 0;
        let mut get_region = |node: usize| {
            *region_of_root[sets.find(node)].get_or_insert_with(|| {
                count += 1;
                count - 1
            })
        };
        let region_of_component: Vec<usize> = (first_component_node..node_count).map(&mut get_region).collect();
        let region_of_equation: Vec<usize> = equation_nodes.into_iter().map(&mut get_region).collect();
        let get_vector_region = |vector: &ShapeVector| {
            // An end that is in a component takes precedence over a fixed point.
            let variables = vector.ends.into_iter().filter(is_variable);
            let end = variables.min_by_key(|&end| decomposition.get_parameter_component(end).is_none())?;
            Some(get_region(end as usize))
        };
        let region_of_vector: Vec<Option<usize>> = set.shape_vectors.iter().map(get_vector_region).collect();
        Self {
            count,
            components: BucketIndex::from_keys(count, region_of_component.iter().copied().map(Some)),
            equations: BucketIndex::from_keys(count, region_of_equation.iter().copied().map(Some)),
            shape_vectors: BucketIndex::from_keys(count, region_of_vector.iter().copied()),
            region_of_component,
            region_of_equation,
        }
    }
}
