//! The sines and cosines of eight angles, by Cody-Waite range reduction and Taylor polynomials.

use std::f64::consts::{FRAC_1_PI, PI};

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

/// The leading bits of π. They are few enough that integer multiples of this constant are exact.
const PI_HIGH: f64 = 3.141_592_651_605_606;
/// π − [`PI_HIGH`].
const PI_LOW: f64 = (PI - PI_HIGH) + 1.224_646_799_147_353_2e-16;

/// With this many terms, the truncation error on [−π/2, π/2] is below 2e-17.
const TERM_COUNT: usize = 11;
/// The Taylor coefficients of sin x / x, as a polynomial in x².
const SINE_COEFFICIENTS: [f64; TERM_COUNT] = compute_taylor_coefficients(1);
/// The Taylor coefficients of cos x, as a polynomial in x².
const COSINE_COEFFICIENTS: [f64; TERM_COUNT] = compute_taylor_coefficients(0);

const fn compute_taylor_coefficients(first_power: usize) -> [f64; TERM_COUNT] {
    let mut coefficients = [1.0; TERM_COUNT];
    let mut index = 1;
    while index < TERM_COUNT {
        let power = 2 * index + first_power;
        coefficients[index] = -coefficients[index - 1] / (power * (power - 1)) as f64;
        index += 1;
    }
    coefficients
}

/// Returns the sines and the cosines of `angles`, with an error of at most 3e-16 beyond the rounding of the angles.
#[inline(always)]
pub(super) fn sin_cos<S: Simd>(angles: f64x8<S>) -> (f64x8<S>, f64x8<S>) {
    let half_turns = (angles * FRAC_1_PI).round_ties_even();
    let reduced = half_turns.mul_add(-PI_LOW, half_turns.mul_add(-PI_HIGH, angles));
    let parity = (half_turns * 0.5).round_ties_even().mul_add(-2.0, half_turns);
    let sign = (parity * parity).mul_add(-2.0, 1.0);
    let squared = reduced * reduced;
    (
        evaluate_polynomial(squared, &SINE_COEFFICIENTS) * (reduced * sign),
        evaluate_polynomial(squared, &COSINE_COEFFICIENTS) * sign,
    )
}

/// Second-order Horner evaluation. The even and the odd terms are independent, which halves the latency.
#[inline(always)]
fn evaluate_polynomial<S: Simd>(x: f64x8<S>, coefficients: &[f64; TERM_COUNT]) -> f64x8<S> {
    let squared = x * x;
    let mut even = squared.mul_add(coefficients[10], coefficients[8]);
    let mut odd = f64x8::simd_from(x.simd, coefficients[9]);
    for index in [6, 4, 2, 0] {
        even = even.mul_add(squared, coefficients[index]);
        odd = odd.mul_add(squared, coefficients[index + 1]);
    }
    odd.mul_add(x, even)
}
