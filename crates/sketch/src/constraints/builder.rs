//! The builder to which constraints add their equations.

use core::range::Range;
use std::iter::once_with;
use std::sync::Arc;

use super::coincidence_index::CoincidenceIndex;
use super::operand::Operand;
use crate::equation::{Equation, EquationSet, LinkedMeasure, ParameterKind, TargetValue};
use crate::index::{ParameterIndex, PointIndex, xy};
use crate::measure::Measure;
use crate::model::{ConstraintId, Model};
use crate::vector::Axis;

/// The arguments of an equation, in groups that are concatenated.
type Arguments<'a> = &'a [&'a [ParameterIndex]];

/// What a constraint does to a line among its operands. A drag does not reverse any such line.
#[derive(Clone, Copy, PartialEq)]
pub enum LineEffect {
    ReadsDirection,
    ConstrainsDirection,
    ConstrainsLength,
}

/// A scaling by `ratio` and a rotation by `angle × side`.
#[derive(Clone, Copy)]
pub struct Similarity {
    pub ratio: f64,
    pub angle: f64,
    pub side: f64,
}

pub struct EquationBuilder<'a> {
    pub model: &'a Model,
    pub set: EquationSet,
    /// Empty when one constraint is lowered alone.
    pub coincidences: CoincidenceIndex,
    /// The index of each line's shape vector, by arena slot. Empty when one constraint is lowered alone.
    pub line_vectors: Vec<u32>,

    // The current constraint.
    pub owner: Option<ConstraintId>,
    pub side: f64,
    pub target: TargetValue,
    pub captured_values: &'a [f64],
    /// The index of `captured_values` in the parameter vector.
    pub first_captured: ParameterIndex,
    /// Whether the constraint has called [`Self::use_side`].
    pub has_side: bool,
    /// How many of its rows depend by construction on its other rows or on implicit equations.
    pub expected_redundant_rows: u32,
}

impl<'a> EquationBuilder<'a> {
    pub fn new(model: &'a Model) -> Self {
        Self {
            model,
            set: EquationSet::default(),
            coincidences: CoincidenceIndex::default(),
            line_vectors: Vec::new(),
            owner: None,
            side: 1.0,
            target: TargetValue::Zero,
            captured_values: &[],
            first_captured: 0,
            has_side: false,
            expected_redundant_rows: 0,
        }
    }

    /// Returns the constraint's side, and records that it has one.
    pub fn use_side(&mut self) -> f64 {
        self.has_side = true;
        self.side
    }

    /// Adds the equation `measure = target`.
    #[inline(always)]
    pub fn add_with_target(&mut self, measure: Measure, side: f64, target: TargetValue, arguments: Arguments) {
        let start = self.set.arguments.len() as u32;
        for group in arguments {
            self.set.arguments.extend_from_slice(group);
        }
        let arguments = Range { start, end: self.set.arguments.len() as u32 };
        // Unlike `push`, this constructs the equation in place.
        self.set.equations.extend(once_with(|| Equation { measure, side, target, arguments, owner: self.owner }));
    }

    /// Adds the equation that `measure` equals the constraint's value, or zero if it has none.
    #[inline(always)]
    pub fn add(&mut self, measure: Measure, arguments: Arguments) {
        self.add_with_target(measure, 1.0, self.target.clone(), arguments);
    }

    /// Adds an equation as [`Self::add`] does, on the constraint's side.
    #[inline(always)]
    pub fn add_sided(&mut self, measure: Measure, arguments: Arguments) {
        let side = self.use_side();
        self.add_with_target(measure, side, self.target.clone(), arguments);
    }

    /// Adds `a = b`, which substitution may eliminate.
    pub fn add_equality(&mut self, a: ParameterIndex, b: ParameterIndex) {
        self.add_with_target(Measure::Difference, 1.0, TargetValue::EqualParameters, &[&[a, b]]);
    }

    /// Adds the two equations of `a = b` for points, which substitution may eliminate.
    pub fn add_coincidence(&mut self, a: PointIndex, b: PointIndex) {
        for (a, b) in xy(a).into_iter().zip(xy(b)) {
            self.add_with_target(Measure::Difference, 1.0, TargetValue::CoincidentPoints, &[&[a, b]]);
        }
    }

    /// Adds the two equations that make `image` the image of `source` under `similarity` about `center`.
    pub fn add_similarity(&mut self, image: PointIndex, [center, source]: [PointIndex; 2], similarity: Similarity) {
        let Similarity { ratio, angle, side } = similarity;
        for axis in Axis::ALL {
            let measure = Measure::SimilarityImage { axis, ratio, angle };
            self.add_with_target(measure, side, TargetValue::Zero, &[&xy(center), &xy(source), &xy(image)]);
        }
    }

    /// Adds the equation that the angle in the first argument equals `source` of the other arguments plus
    /// `offset × side`.
    pub fn add_linked_angle(&mut self, source: Measure, side: f64, offset: f64, arguments: Arguments) {
        let link = LinkedMeasure { measure: source, side: 1.0, first_argument: 1, ratio: 1.0, offset: offset * side };
        self.add_with_target(Measure::Angle, side, TargetValue::Linked(Arc::new(link)), arguments);
    }

    /// Makes the captured value at `offset` an unknown of `kind`, and returns its index.
    pub fn declare_unknown(&mut self, offset: u32, kind: ParameterKind) -> ParameterIndex {
        let parameter = self.first_captured + offset;
        if let Some(stored_kind) = self.set.kinds.get_mut(parameter as usize) {
            *stored_kind = kind;
        }
        parameter
    }

    /// Records `effect` on the shape vector of each line among `operands`.
    #[inline]
    pub fn mark_lines(&mut self, operands: &[Operand], effect: LineEffect) {
        for operand in operands {
            if let Operand::Line(line) = operand
                && let Some(&index) = self.line_vectors.get(line.id.index())
            {
                let vector = &mut self.set.shape_vectors[index as usize];
                vector.must_not_reverse = true;
                vector.has_direction_constraint |= effect == LineEffect::ConstrainsDirection;
                vector.has_length_constraint |= effect == LineEffect::ConstrainsLength;
            }
        }
    }
}
