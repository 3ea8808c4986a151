//! The C² cubic spline that interpolates points, with chord-length parameterisation.
//!
//! With chords `dᵢ = Pᵢ₊₁ − Pᵢ` of length `hᵢ`, the derivatives `mᵢ` at the points satisfy the tridiagonal system
//!
//! ```text
//! hᵢ mᵢ₋₁ + 2 (hᵢ₋₁ + hᵢ) mᵢ + hᵢ₋₁ mᵢ₊₁ = 3 (dᵢ₋₁ hᵢ / hᵢ₋₁ + dᵢ hᵢ₋₁ / hᵢ)
//! ```
//!
//! Each evaluation eliminates towards its own segment from both sides (a two-sided Thomas algorithm), and then
//! evaluates the cubic Hermite polynomial of that segment. It allocates nothing.

use super::space::{CurveVector, Jet};

/// The system is diagonally dominant, so a point's influence on the derivatives at least halves with each further
/// point. Beyond this many points it is below the rounding error of an `f64`, and the elimination may start there.
const INFLUENCE_BANDWIDTH: isize = 56;

/// Bounds the segment index of a periodic spline, so that the index arithmetic cannot overflow.
const MAX_SEGMENT_INDEX: f64 = 1e9;

/// The boundary condition of a cubic spline.
#[derive(Clone, Copy, Debug)]
pub enum EndCondition<V> {
    /// The spline is closed: a last segment returns to the first point.
    Periodic,
    /// The spline is open, with these unit tangents at its start and its end.
    Clamped([V; 2]),
}

/// Returns the derivative at the start and at the end of the parabola through the three nearest points (the Bessel end
/// condition). With `point_count` 2, both are along the chord.
pub fn estimate_end_tangents<V: CurveVector>(point_count: usize, get_point: impl Fn(usize) -> V) -> [V; 2] {
    let get_chord = |index: usize| get_point(index + 1) - get_point(index);
    let extrapolate = |outer: V, inner: V| {
        let fraction = outer.nonzero_length() / (outer.nonzero_length() + inner.nonzero_length());
        outer.normalized() + (outer.normalized() - inner.normalized()) * fraction
    };
    let inward = usize::from(point_count > 2);
    let last = point_count - 2;
    [extrapolate(get_chord(0), get_chord(inward)), extrapolate(get_chord(last), get_chord(last - inward))]
}

/// Evaluates the spline through `point_count` points at `parameter`, which runs from 0 to 1 with an equal interval for
/// each segment. The derivatives are by the segment's own parameter in [0, 1].
pub fn evaluate_cubic_spline<V: CurveVector>(
    point_count: usize,
    get_point: impl Fn(usize) -> V,
    end_condition: EndCondition<V>,
    parameter: V::Scalar,
) -> Jet<V> {
    let is_periodic = matches!(end_condition, EndCondition::Periodic);
    let spline = Spline { point_count: point_count as isize, get_point, end_condition };
    let segment_count = if is_periodic { point_count } else { point_count - 1 };
    let scaled_parameter = parameter * segment_count as f64;
    let mut segment = V::get_value(scaled_parameter).floor().clamp(-MAX_SEGMENT_INDEX, MAX_SEGMENT_INDEX) as isize;
    if !is_periodic {
        segment = segment.clamp(0, spline.point_count - 2);
    }

    let left = spline.eliminate_towards(segment, 1);
    let right = spline.eliminate_towards(segment + 1, -1);
    let inverse_determinant = V::Scalar::from(1.0) / (-(left.coupling * right.coupling) + 1.0);
    let start_derivative = (left.constant + right.constant * left.coupling) * inverse_determinant;
    let end_derivative = right.constant + start_derivative * right.coupling;

    let chord = spline.get_chord(segment, segment + 1);
    let t = scaled_parameter - segment as f64;
    let linear = start_derivative * chord.length();
    let end_velocity = end_derivative * chord.length();
    let quadratic = chord.scaled(3.0) - linear.scaled(2.0) - end_velocity;
    let cubic = linear + end_velocity - chord.scaled(2.0);
    Jet {
        position: spline.get_wrapped_point(segment) + (linear + (quadratic + cubic * t) * t) * t,
        first_derivative: linear + (quadratic.scaled(2.0) + cubic * (t * 3.0)) * t,
        second_derivative: quadratic.scaled(2.0) + cubic * (t * 6.0),
    }
}

struct Spline<V, F> {
    point_count: isize,
    get_point: F,
    end_condition: EndCondition<V>,
}

/// A row after elimination: the derivative at its point is `constant + coupling × the derivative at the next point`.
struct EliminatedRow<V: CurveVector> {
    constant: V,
    coupling: V::Scalar,
}

impl<V: CurveVector, F: Fn(usize) -> V> Spline<V, F> {
    #[inline]
    fn get_wrapped_point(&self, index: isize) -> V {
        (self.get_point)(index.rem_euclid(self.point_count) as usize)
    }

    /// Returns the chord between the points `a` and `b`, in the direction of the curve.
    #[inline]
    fn get_chord(&self, a: isize, b: isize) -> V {
        self.get_wrapped_point(a.max(b)) - self.get_wrapped_point(a.min(b))
    }

    /// Eliminates the rows up to the point `target`, in the `direction` +1 or −1.
    fn eliminate_towards(&self, target: isize, direction: isize) -> EliminatedRow<V> {
        let last = self.point_count - 1;
        let mut first = target - direction * INFLUENCE_BANDWIDTH;
        if let EndCondition::Clamped(_) = self.end_condition {
            first = first.clamp(0, last);
        }
        let mut previous_chord = self.get_chord(first, first + direction);
        let mut constant = match self.end_condition {
            EndCondition::Clamped([start_tangent, _]) if first == 0 => start_tangent,
            EndCondition::Clamped([_, end_tangent]) if first == last => end_tangent,
            _ => previous_chord.normalized(),
        };
        let mut coupling = V::Scalar::from(0.0);
        for step in 1..=(target - first).abs() {
            let index = first + direction * step;
            let next_chord = self.get_chord(index, index + direction);
            let previous_length = previous_chord.nonzero_length();
            let next_length = next_chord.nonzero_length();
            let inverse_pivot = V::Scalar::from(1.0) / ((previous_length + next_length) * 2.0 + next_length * coupling);
            let weighted_chords =
                previous_chord * (next_length / previous_length) + next_chord * (previous_length / next_length);
            constant = (weighted_chords.scaled(3.0) - constant * next_length) * inverse_pivot;
            coupling = -previous_length * inverse_pivot;
            previous_chord = next_chord;
        }
        EliminatedRow { constant, coupling }
    }
}
