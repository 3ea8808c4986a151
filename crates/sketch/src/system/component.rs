//! A view of one connected component, which maps between the parameter vector and the component's columns.

use std::f64::consts::TAU;

use mateline_solve::fast_max;

use super::decomposition::{ComponentStructure, Decomposition, Slot};
use crate::equation::{Equation, EquationSet, ParameterKind, ShapeVector, TargetValue, compute_vector};
use crate::index::ParameterIndex;
use crate::measure::{Quantity, Scale};
use crate::model::ConstraintId;
use crate::tolerances::MIN_SCALE_TO_OFFSET_RATIO;
use crate::vector::{Vector2, fast_min, wrap_angle};

/// In its methods, `state` and `step` have an entry for each column.
#[derive(Clone)]
pub struct Component<'a> {
    pub set: &'a EquationSet,
    pub structure: &'a ComponentStructure,
    pub scale: Scale,
    /// The parameter vector before the solve.
    initial_values: &'a [f64],
    slots: &'a [Slot],
    parameters: &'a [usize],
    equation_indices: &'a [usize],
    vector_indices: &'a [usize],
}

impl<'a> Component<'a> {
    #[inline]
    pub fn new(
        set: &'a EquationSet,
        decomposition: &'a Decomposition,
        index: usize,
        initial_values: &'a [f64],
    ) -> Self {
        let mut component = Self {
            set,
            structure: &decomposition.components[index],
            scale: Scale::UNIT,
            initial_values,
            slots: &decomposition.slots,
            parameters: decomposition.parameters.get(index),
            equation_indices: decomposition.equations.get(index),
            vector_indices: decomposition.shape_vectors.get(index),
        };
        component.scale = Scale::new(component.compute_characteristic_length(decomposition));
        component
    }

    /// Returns each row's equation and arguments.
    #[inline]
    pub fn equations(&self) -> impl Iterator<Item = (&'a Equation, &'a [ParameterIndex])> + use<'a> {
        let set = self.set;
        let equations = self.equation_indices.iter().map(|&index| &set.equations[index]);
        equations.map(|equation| (equation, set.get_arguments(equation)))
    }

    #[inline]
    pub fn shape_vectors(&self) -> impl Iterator<Item = &'a ShapeVector> + Clone + use<'a> {
        let set = self.set;
        self.vector_indices.iter().map(|&index| &set.shape_vectors[index])
    }

    #[inline]
    pub fn parameters(&self) -> impl Iterator<Item = ParameterIndex> + use<'a> {
        self.parameters.iter().map(|&parameter| parameter as ParameterIndex)
    }

    /// Returns the parameters with their kinds, or nothing if all of them are coordinates.
    #[inline]
    pub fn get_mixed_parameters(&self) -> impl Iterator<Item = (ParameterIndex, ParameterKind)> + use<'a> {
        let set = self.set;
        let is_mixed = self.structure.has_radii || self.structure.has_dimensionless_parameters;
        let parameters = if is_mixed { self.parameters } else { &[] };
        parameters.iter().map(|&parameter| (parameter as ParameterIndex, set.kinds[parameter]))
    }

    /// Returns the parameters of `kind`, which must not be a coordinate.
    #[inline]
    pub fn get_parameters_of_kind(&self, kind: ParameterKind) -> impl Iterator<Item = ParameterIndex> + use<'a> {
        self.get_mixed_parameters().filter(move |&(_, own)| own == kind).map(|(parameter, _)| parameter)
    }

    pub fn get_row_owner(&self, row: usize) -> Option<ConstraintId> {
        self.set.equations[self.equation_indices[row]].owner
    }

    #[inline(always)]
    pub fn get_column(&self, parameter: ParameterIndex) -> Option<usize> {
        self.slots[parameter as usize].column()
    }

    #[inline(always)]
    pub fn get_initial_value(&self, parameter: ParameterIndex) -> f64 {
        self.initial_values[parameter as usize]
    }

    #[inline(always)]
    pub fn get_value(&self, state: &[f64], parameter: ParameterIndex) -> f64 {
        self.slots[parameter as usize].read(state, self.initial_values)
    }

    #[inline(always)]
    pub fn get_change(&self, step: &[f64], parameter: ParameterIndex) -> f64 {
        self.slots[parameter as usize].read_column(step).unwrap_or(0.0)
    }

    #[inline(always)]
    pub fn get_initial_vector(&self, vector: &ShapeVector) -> Vector2 {
        compute_vector(vector.ends, |parameter| self.get_initial_value(parameter))
    }

    #[inline(always)]
    pub fn get_vector(&self, state: &[f64], vector: &ShapeVector) -> Vector2 {
        compute_vector(vector.ends, |parameter| self.get_value(state, parameter))
    }

    /// Sets each column of `state` to the mean of the parameters that it represents, and `counts` to their number.
    pub fn load_state(&self, state: &mut Vec<f64>, counts: &mut Vec<f64>) {
        state.clear();
        counts.clear();
        for &parameter in self.parameters {
            let Some(column) = self.slots[parameter].column() else { continue };
            let value = self.initial_values[parameter];
            // Columns are numbered in the order of their first parameters.
            if column == state.len() {
                state.push(value);
                counts.push(1.0);
            } else {
                counts[column] += 1.0;
                state[column] += (value - state[column]) / counts[column];
            }
        }
    }

    /// Returns the index and the value of each parameter at `state`, with angles wrapped into (−π, π].
    pub fn read_solution(&self, state: &[f64]) -> impl Iterator<Item = (usize, f64)> {
        let may_have_angles = self.structure.has_dimensionless_parameters;
        self.parameters.iter().map(move |&parameter| {
            let value = self.get_value(state, parameter as ParameterIndex);
            let is_angle = may_have_angles && self.set.kinds[parameter] == ParameterKind::Angle;
            (parameter, if is_angle { wrap_angle(value, TAU) } else { value })
        })
    }

    /// Returns whether `state` changes no parameter by more than `max_change`.
    pub fn is_near_initial(&self, state: &[f64], max_change: f64) -> bool {
        self.parameters()
            .all(|parameter| (self.get_value(state, parameter) - self.get_initial_value(parameter)).abs() <= max_change)
    }

    /// Returns whether every residual is within `tolerance` on the values that `get_value` returns.
    pub fn is_satisfied(&self, scale: Scale, tolerance: f64, get_value: impl Fn(ParameterIndex) -> f64) -> bool {
        self.equations().all(|(equation, arguments)| {
            equation.compute_residual(scale, |index| get_value(arguments[index])).abs() <= tolerance
        })
    }

    /// Returns half the longer side of the bounding box of the component and the fixed points that it reads, or its
    /// largest radius, dimension or half shape vector if that is larger.
    #[inline]
    fn compute_characteristic_length(&self, decomposition: &Decomposition) -> f64 {
        let mut min = [f64::INFINITY; 2];
        let mut max = [f64::NEG_INFINITY; 2];
        let mut size = 0.0;
        let mut include = |parameter: usize| {
            let value = self.initial_values[parameter];
            match self.set.kinds[parameter] {
                ParameterKind::X => {
                    min[0] = fast_min(min[0], value);
                    max[0] = fast_max(max[0], value);
                }
                ParameterKind::Y => {
                    min[1] = fast_min(min[1], value);
                    max[1] = fast_max(max[1], value);
                }
                ParameterKind::Radius => size = fast_max(size, value),
                _ => {}
            }
        };
        for &parameter in self.parameters {
            include(parameter);
        }
        let mut longest = 0.0;
        for (equation, arguments) in self.equations() {
            for &argument in arguments {
                if decomposition.get_parameter_component(argument).is_none() {
                    include(argument as usize);
                }
            }
            if let TargetValue::Value(value) | TargetValue::Range { min: value, .. } = equation.target
                && equation.measure.quantity() == Quantity::Length
            {
                longest = fast_max(longest, value);
            }
        }
        for shape_vector in self.shape_vectors() {
            let vector = self.get_initial_vector(shape_vector);
            longest = fast_max(longest, 0.5 * fast_max(vector.x.abs(), vector.y.abs()));
        }
        for (min, max) in min.into_iter().zip(max).filter(|(min, max)| min <= max) {
            size = fast_max(size, fast_max(0.5 * (max - min), MIN_SCALE_TO_OFFSET_RATIO * fast_max(-min, max)));
        }
        [fast_max(size, longest), self.set.half_extent].into_iter().find(|&length| length > 0.0).unwrap_or(1.0)
    }
}
