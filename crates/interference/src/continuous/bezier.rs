//! Quintic Bézier curves of affine transforms: T(t) = Σ Bᵢ(t) Cᵢ, with the Bernstein polynomials Bᵢ.
//!
//! By the convex hull property, a point p of a moving part stays in the convex hull of the six points Cᵢ p.

use mateline_geom::{Pose, Rotation, Vector};
use nalgebra::Matrix3;

use crate::bvh::obb::Obb;
use crate::bvh::transform::{AffineTransform, RelativePose, TransformHull};
use crate::part::inset_mesh::InsetPair;
use crate::tolerances::FIFTH_DIFFERENCE_ERROR_FACTOR;

/// The number of equally spaced poses that determine a curve, and of its control points.
pub(super) const SAMPLE_COUNT: usize = 6;
/// The index of the sample at the end of a curve.
pub(super) const LAST_SAMPLE: usize = SAMPLE_COUNT - 1;

/// Poses at the curve parameters 0, 1/5, …, 1.
pub(super) type PoseSamples = [Pose; SAMPLE_COUNT];
type ControlPoints = [AffineTransform; SAMPLE_COUNT];

/// Returns the curve parameter of the sample at `sample_index`.
pub(super) fn sample_parameter(sample_index: usize) -> f64 {
    sample_index as f64 / LAST_SAMPLE as f64
}

/// Returns the control points of the curve that interpolates `samples`.
pub(super) fn fit_control_points(samples: &PoseSamples) -> ControlPoints {
    /// The four inner rows of the inverse of the collocation matrix Bⱼ(i / 5), multiplied by 240.
    const WEIGHTS: [[f64; SAMPLE_COUNT]; SAMPLE_COUNT - 2] = [
        [-308.0, 1200.0, -1200.0, 800.0, -300.0, 48.0],
        [269.0, -1450.0, 2950.0, -2300.0, 925.0, -154.0],
        [-154.0, 925.0, -2300.0, 2950.0, -1450.0, 269.0],
        [48.0, -300.0, 800.0, -1200.0, 1200.0, -308.0],
    ];
    let transforms = samples.each_ref().map(AffineTransform::from);
    let mut control_points = transforms;
    for (control_point, weights) in control_points[1..].iter_mut().zip(WEIGHTS) {
        *control_point = add_weighted_differences(transforms[0], &transforms, weights.map(|weight| weight / 240.0));
    }
    control_points
}

/// Returns a transform that maps a point to an upper estimate of its interpolation error. The estimate is the error of
/// a quartic, from the fifth finite difference of `samples`.
pub(super) fn estimate_interpolation_error(samples: &PoseSamples) -> AffineTransform {
    let zero = AffineTransform { linear: Matrix3::zeros(), translation: Vector::zeros() };
    let weights = [-1.0, 5.0, -10.0, 10.0, -5.0, 1.0].map(|weight| FIFTH_DIFFERENCE_ERROR_FACTOR * weight);
    add_weighted_differences(zero, &samples.each_ref().map(AffineTransform::from), weights)
}

/// Returns `sum + Σ weights[i] · (transforms[i] − transforms[0])`. The differences avoid cancellation, and keep
/// constant entries exactly constant.
fn add_weighted_differences(
    mut sum: AffineTransform,
    transforms: &ControlPoints,
    weights: [f64; SAMPLE_COUNT],
) -> AffineTransform {
    for (transform, weight) in transforms.iter().zip(weights).skip(1) {
        sum = sum.add_scaled_difference(weight, &transforms[0], transform);
    }
    sum
}

/// Returns the control points of the curves before and after `parameter`, by de Casteljau's algorithm.
pub(super) fn subdivide(control_points: &ControlPoints, parameter: f64) -> [ControlPoints; 2] {
    let mut before = *control_points;
    let mut after = *control_points;
    for (level, control_point) in before.iter_mut().enumerate().skip(1) {
        for index in 0..SAMPLE_COUNT - level {
            after[index] = after[index].add_scaled_difference(parameter, &after[index], &after[index + 1]);
        }
        *control_point = after[0];
    }
    [before, after]
}

/// Returns samples of the screw motion from `start` to `end`.
pub(super) fn sample_screw_motion(start: &Pose, end: &Pose) -> PoseSamples {
    let displacement = start.inv_mul(end);
    let rotation_vector = displacement.rotation.scaled_axis();
    let translation = displacement.translation.vector;
    let angle = rotation_vector.norm();
    let axis = rotation_vector.try_normalize(0.0).unwrap_or_else(Vector::x);
    let axial = axis * axis.dot(&translation);
    std::array::from_fn(|index| {
        if index == LAST_SAMPLE {
            return *end;
        }
        let t = sample_parameter(index);
        // Perpendicular to the axis, the translation is the chord of a circular arc.
        let chord_ratio = if angle > 0.0 { (t * angle / 2.0).sin() / (angle / 2.0).sin() } else { t };
        let transverse = Rotation::new(rotation_vector * (t - 1.0) / 2.0) * (translation - axial) * chord_ratio;
        start * Pose::new(axial * t + transverse, rotation_vector * t)
    })
}

/// The relative motion of two parts, for a parameter from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct PoseCurve {
    /// The control points of the curve, and of the curve that interpolates the inverse poses.
    pub hull: TransformHull<SAMPLE_COUNT>,
}

impl PoseCurve {
    pub fn interpolate(a_from_b: &PoseSamples) -> Self {
        let b_from_a = a_from_b.map(|pose| pose.inverse());
        Self { hull: TransformHull { a_from_b: fit_control_points(a_from_b), b_from_a: fit_control_points(&b_from_a) } }
    }

    /// Returns the curves before and after `parameter`.
    pub fn subdivide(&self, parameter: f64) -> [Self; 2] {
        let a_from_b = subdivide(&self.hull.a_from_b, parameter);
        let b_from_a = subdivide(&self.hull.b_from_a, parameter);
        [0, 1].map(|side| Self { hull: TransformHull { a_from_b: a_from_b[side], b_from_a: b_from_a[side] } })
    }

    pub fn start(&self) -> RelativePose {
        RelativePose { a_from_b: [self.hull.a_from_b[0]], b_from_a: [self.hull.b_from_a[0]] }
    }

    pub fn end(&self) -> RelativePose {
        RelativePose { a_from_b: [self.hull.a_from_b[LAST_SAMPLE]], b_from_a: [self.hull.b_from_a[LAST_SAMPLE]] }
    }

    pub fn evaluate(&self, parameter: f64) -> RelativePose {
        self.subdivide(parameter)[0].end()
    }

    /// Returns an upper bound on the relative displacement of `insets` from the start of the curve.
    pub fn max_displacement(&self, insets: InsetPair) -> f64 {
        let bound = |obb: Obb, [start, others @ ..]: &ControlPoints| {
            others.iter().map(|transform| obb.max_displacement(start, transform)).fold(0.0, f64::max)
        };
        bound(insets.a.tree.bounds(), &self.hull.b_from_a).min(bound(insets.b.tree.bounds(), &self.hull.a_from_b))
    }
}

#[cfg(test)]
mod tests {
    use mateline_geom::Point;

    use super::*;

    #[test]
    fn a_curve_interpolates_a_screw_motion_within_its_error_estimate() {
        let centre = Vector::new(3.0, 4.0, 0.0);
        let exact_pose =
            |t: f64| Pose::new(centre + Vector::z() * t, Vector::z() * 0.3 * t) * Pose::new(-centre, Vector::zeros());
        let samples = sample_screw_motion(&exact_pose(0.0), &exact_pose(1.0));
        let point = Point::new(10.0, 0.0, 0.0);
        let estimate = estimate_interpolation_error(&samples).transform_point(&point).coords.norm();
        assert!(estimate < 1e-6);
        for t in [0.0, 0.07, 0.5, 0.93, 1.0] {
            let actual = PoseCurve::interpolate(&samples).evaluate(t).a_from_b[0].transform_point(&point);
            assert!((actual - exact_pose(t) * point).norm() < estimate);
        }
    }
}
