//! One connected component as a least-squares problem: its rows, the metric of its steps, and its step limits.
//!
//! A solve minimises `Σ |Δv|²` over the shape vectors `v`, radii and angles, plus a much weaker `Σ |Δp|²` over all
//! parameters. A drag uses only the second term, and adds the inequality `length ≥ minimum` for each line and radius.

use std::cell::Cell;

use mateline_base::Cancel;
use mateline_solve::{
    Equations, Options, PatternBuilder, PatternCache, Problem, RankAnalysis, RankPolicy, ResidualWriter,
};

use super::workspace::ThreadWorkspace;
use crate::equation::{ParameterKind, ShapeVector, compute_vector};
use crate::system::Component;
use crate::tolerances::{POSITION_DAMPING, SHAPE_DAMPING, drag, step};
use crate::vector::{CurveVector, Vector2};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// Changes the shape least, and takes no shape vector through zero.
    Solve,
    /// As `Solve`, but a shape vector may reverse.
    SolveAllowingReversal,
    /// Moves the points least, and keeps lines and radii above a minimum length.
    Drag,
}

pub struct ComponentEquations<'a> {
    pub component: Component<'a>,
    pub mode: Mode,
    /// Overrides [`Options::acceptable_residual`].
    pub acceptable_residual: Option<f64>,
    pub cancel: Option<&'a Cancel>,
    /// Whether [`Equations::limit_step`] has shortened a step.
    pub was_step_limited: Cell<bool>,
}

impl<'a> ComponentEquations<'a> {
    #[inline]
    pub fn new(component: Component<'a>, cancel: Option<&'a Cancel>) -> Self {
        Self { component, mode: Mode::Solve, acceptable_residual: None, cancel, was_step_limited: Cell::new(false) }
    }

    pub fn get_options(&self) -> Options {
        let mut options = Options { scale: self.component.scale.length, ..Options::default() };
        if let Some(acceptable_residual) = self.acceptable_residual {
            options.acceptable_residual = acceptable_residual;
        }
        if self.mode != Mode::Drag {
            options.shape_damping = SHAPE_DAMPING;
            options.position_damping = POSITION_DAMPING;
        }
        options
    }

    /// Returns these equations with their sparsity pattern, which is built on first use.
    pub fn get_problem(&self, patterns: &mut PatternCache) -> Problem<'_> {
        let structure = self.component.structure;
        let cached = if self.mode == Mode::Drag { &structure.drag_pattern } else { &structure.solve_pattern };
        let pattern = cached
            .get_or_init(|| patterns.get_or_build(structure.column_count, |builder| self.describe_pattern(builder)));
        Problem::new(pattern, self)
    }

    fn describe_pattern(&self, builder: &mut PatternBuilder) {
        let component = &self.component;
        let get_column = |parameter| component.get_column(parameter);
        for (_, arguments) in component.equations() {
            builder.add_row(arguments.iter().copied().map(get_column));
        }
        let radii = component.get_parameters_of_kind(ParameterKind::Radius);
        if self.mode == Mode::Drag {
            for vector in component.shape_vectors().filter(|vector| vector.must_not_degenerate) {
                builder.add_row(vector.ends.map(get_column));
            }
            for radius in radii {
                builder.add_row([get_column(radius)]);
            }
        } else {
            for &ShapeVector { ends: [x0, y0, x1, y1], .. } in component.shape_vectors() {
                builder.add_difference_penalty(get_column(x0), get_column(x1));
                builder.add_difference_penalty(get_column(y0), get_column(y1));
            }
            for parameter in radii.chain(component.get_parameters_of_kind(ParameterKind::Angle)) {
                builder.add_difference_penalty(get_column(parameter), None);
            }
        }
    }

    /// Writes the rows that follow the equations in a drag.
    #[inline]
    fn write_minimum_lengths(&self, state: &[f64], rows: &mut ResidualWriter) {
        let component = &self.component;
        let inverse_length = component.scale.inverse_length;
        for shape_vector in component.shape_vectors().filter(|vector| vector.must_not_degenerate) {
            let vector = component.get_vector(state, shape_vector);
            let Vector2 { x, y } =
                if rows.needs_gradients() { vector.normalized().scaled(inverse_length) } else { vector };
            let get_initial_length = || component.get_initial_vector(shape_vector).length();
            self.write_minimum_length(rows, vector.length(), &[-x, -y, x, y], get_initial_length);
        }
        for radius in component.get_parameters_of_kind(ParameterKind::Radius) {
            let get_initial_length = || component.get_initial_value(radius);
            self.write_minimum_length(rows, component.get_value(state, radius), &[inverse_length], get_initial_length);
        }
    }

    /// Writes `length ≥ minimum`. A length that was already below the minimum is bounded by its initial value.
    #[inline]
    fn write_minimum_length(
        &self,
        rows: &mut ResidualWriter,
        length: f64,
        gradient: &[f64],
        get_initial_length: impl FnOnce() -> f64,
    ) {
        let scale = self.component.scale;
        let minimum = drag::MIN_LENGTH_RATIO * self.component.set.half_extent.max(scale.length);
        let minimum = if length > 2.0 * minimum { minimum } else { minimum.min(get_initial_length()) };
        rows.push_inequality(length * scale.inverse_length, gradient, minimum * scale.inverse_length, f64::INFINITY);
    }

    #[inline]
    fn limits_steps_of(&self, vector: &ShapeVector) -> bool {
        vector.must_not_degenerate && (self.mode == Mode::Solve || (self.mode == Mode::Drag && vector.must_not_reverse))
    }
}

impl Equations for ComponentEquations<'_> {
    fn evaluate(&self, state: &[f64], rows: &mut ResidualWriter) {
        let component = &self.component;
        let scale = component.scale;
        let get_value = |parameter| component.get_value(state, parameter);
        if rows.needs_gradients() {
            let is_dimensionless = |parameter| component.set.get_kind(parameter).is_dimensionless();
            for (equation, arguments) in component.equations() {
                equation.write_row(scale, arguments, get_value, is_dimensionless, rows);
            }
        } else {
            rows.push_residuals(
                component
                    .equations()
                    .map(|(equation, arguments)| equation.compute_residual(scale, |index| get_value(arguments[index]))),
            );
        }
        if self.mode == Mode::Drag {
            self.write_minimum_lengths(state, rows);
        }
    }

    /// Every entry of a step is a length, so that of an angle or a curve parameter is divided by the scale.
    fn retract(&self, state: &mut [f64], step: &[f64]) {
        let component = &self.component;
        if !component.structure.has_dimensionless_parameters {
            for (value, change) in state.iter_mut().zip(step) {
                *value += change;
            }
            return;
        }
        // Dimensionless parameters are never substituted, so the first parameter of a column gives its kind.
        let mut column = 0;
        for parameter in component.parameters() {
            if component.get_column(parameter) == Some(column) {
                let is_dimensionless = component.set.get_kind(parameter).is_dimensionless();
                state[column] += step[column] * if is_dimensionless { component.scale.inverse_length } else { 1.0 };
                column += 1;
            }
        }
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_cancelled)
    }

    /// Limits the rotation and the shrinking of each shape vector, and the change of each radius, angle and curve
    /// parameter.
    fn limit_step(&self, state: &[f64], step: &[f64]) -> f64 {
        let component = &self.component;
        let mut fraction = 1.0_f64;
        // Requires `rate × fraction ≤ limit`.
        let mut apply_limit = |rate: f64, limit: f64| {
            if rate * fraction > limit && limit > 0.0 {
                fraction = limit / rate;
            }
        };
        for shape_vector in component.shape_vectors().filter(|vector| self.limits_steps_of(vector)) {
            let vector = component.get_vector(state, shape_vector);
            let change = compute_vector(shape_vector.ends, |parameter| component.get_change(step, parameter));
            let squared_length = vector.dot(vector);
            let along = vector.dot(change);
            let across = vector.cross(change).abs();
            apply_limit(-along, (1.0 - step::MIN_LENGTH_RATIO) * squared_length);
            apply_limit(across - step::MAX_ROTATION_TANGENT * along, step::MAX_ROTATION_TANGENT * squared_length);
        }
        for (parameter, kind) in component.get_mixed_parameters() {
            let get_change = || component.get_change(step, parameter);
            match kind {
                ParameterKind::Radius => {
                    apply_limit(-get_change(), (1.0 - step::MIN_LENGTH_RATIO) * component.get_value(state, parameter));
                }
                ParameterKind::Angle => apply_limit(get_change().abs(), step::MAX_ANGLE_STEP * component.scale.length),
                ParameterKind::CurveParameter => {
                    apply_limit(get_change().abs(), step::MAX_CURVE_PARAMETER_STEP * component.scale.length);
                }
                _ => {}
            }
        }
        self.was_step_limited.set(self.was_step_limited.get() || fraction < 1.0);
        fraction
    }
}

/// Returns the rank analysis of `component` at its present values, counting finite motions only.
pub fn analyze_rank(component: Component, workspace: &mut ThreadWorkspace) -> RankAnalysis {
    workspace.load(&component);
    let equations = ComponentEquations::new(component, None);
    let problem = equations.get_problem(&mut workspace.patterns);
    workspace.solver.analyze_rank(problem, &workspace.state, &equations.get_options(), RankPolicy::default())
}
