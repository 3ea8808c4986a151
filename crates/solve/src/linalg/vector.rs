//! Operations on dense vectors (BLAS level 1), with a fixed order of summation.

/// Makes `buffer` hold `length` zeros.
#[inline]
pub fn reset<T: Clone + Default>(buffer: &mut Vec<T>, length: usize) {
    buffer.clear();
    buffer.resize(length, T::default());
}

/// Makes `buffer` a copy of `values`.
#[inline]
pub fn assign(buffer: &mut Vec<f64>, values: &[f64]) {
    buffer.clear();
    buffer.extend_from_slice(values);
}

#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    reduce(a, b, |a, b| a * b, |sum, term| sum + term)
}

/// Folds `term(a[i], b[i])` with `combine`, from zero. Four independent accumulators let the loop vectorise.
#[inline(always)]
pub fn reduce(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64, combine: impl Fn(f64, f64) -> f64) -> f64 {
    let length = a.len().min(b.len());
    let (a_chunks, a_remainder) = a[..length].as_chunks::<4>();
    let (b_chunks, b_remainder) = b[..length].as_chunks::<4>();
    let mut lanes = [0.0; 4];
    for (a, b) in a_chunks.iter().zip(b_chunks) {
        for lane in 0..4 {
            lanes[lane] = combine(lanes[lane], term(a[lane], b[lane]));
        }
    }
    let partial = combine(combine(lanes[0], lanes[2]), combine(lanes[1], lanes[3]));
    a_remainder.iter().zip(b_remainder).fold(partial, |partial, (&a, &b)| combine(partial, term(a, b)))
}

/// Returns the maximum in one instruction. Unlike `f64::max` it ignores a NaN only in `candidate`.
#[inline(always)]
pub fn fast_max(maximum: f64, candidate: f64) -> f64 {
    if candidate > maximum { candidate } else { maximum }
}

/// Computes `y = a·x + b·y`.
#[inline]
pub fn axpby(a: f64, x: &[f64], b: f64, y: &mut [f64]) {
    for (y, x) in y.iter_mut().zip(x) {
        *y = b * *y + a * x;
    }
}

#[inline]
pub fn scale(values: &mut [f64], factor: f64) {
    for value in values {
        *value *= factor;
    }
}

/// Returns `‖values‖∞`.
#[inline]
pub fn max_norm(values: &[f64]) -> f64 {
    reduce(values, values, |value, _| value.abs(), fast_max)
}

/// Returns `‖a − b‖∞`, over the length of the shorter vector.
#[inline]
pub fn max_norm_distance(a: &[f64], b: &[f64]) -> f64 {
    reduce(a, b, |a, b| (a - b).abs(), fast_max)
}
