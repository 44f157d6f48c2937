//! Loops over slices, written so that they vectorise with one fixed order of additions.

use std::array::from_fn;
use wide::f64x2;

/// The sum of `term` over the elements of equally long slices, taken two at a time.
#[inline(always)]
pub fn sum_lanes<const N: usize>(slices: [&[f64]; N], term: impl Fn([f64x2; N]) -> f64x2) -> f64 {
    sums_lanes(slices, |lanes| [term(lanes)])[0]
}

/// Several such sums in one pass.
#[inline(always)]
pub fn sums_lanes<const N: usize, const M: usize>(
    slices: [&[f64]; N],
    terms: impl Fn([f64x2; N]) -> [f64x2; M],
) -> [f64; M] {
    let len = slices[0].len();
    let fours = slices.map(|slice| &slice.as_chunks::<4>().0[..len / 4]);
    let (mut front, mut back, mut rest) = ([f64x2::ZERO; M], [f64x2::ZERO; M], [f64x2::ZERO; M]);
    let add = |sums: &mut [f64x2; M], lanes| sums.iter_mut().zip(terms(lanes)).for_each(|(sum, term)| *sum += term);
    let lanes = |quad: usize, at: usize| from_fn(|k| f64x2::from_array([fours[k][quad][at], fours[k][quad][at + 1]]));
    for quad in 0..len / 4 {
        add(&mut front, lanes(quad, 0));
        add(&mut back, lanes(quad, 2));
    }
    (len - len % 4..len).for_each(|index| add(&mut rest, from_fn(|k| f64x2::splat(slices[k][index]))));
    from_fn(|k| add_lanes(front[k] + back[k]) + rest[k].to_array()[0])
}

/// `term` at each place of equally long slices, taken two at a time.
#[inline(always)]
pub fn map_lanes<const N: usize>(slices: [&[f64]; N], term: impl Fn([f64x2; N]) -> f64x2) -> Vec<f64> {
    let len = slices[0].len();
    let pairs = slices.map(|slice| &slice.as_chunks::<2>().0[..len / 2]);
    let mut values = Vec::with_capacity(len.div_ceil(2));
    values.extend((0..len / 2).map(|at| term(from_fn(|k| pairs[k][at].into())).to_array()));
    let mut values = values.into_flattened();
    values.extend((len % 2 == 1).then(|| term(slices.map(|slice| f64x2::splat(slice[len - 1]))).to_array()[0]));
    values
}

/// The first value where `flags` is 0 and the second where it is 1.
#[inline(always)]
pub fn choose(flags: f64x2, [unset, set]: [f64x2; 2]) -> f64x2 {
    flags.simd_eq(f64x2::ZERO).select(unset, set)
}

#[inline(always)]
pub fn add_lanes(lanes: f64x2) -> f64 {
    let [left, right] = lanes.to_array();
    left + right
}

pub fn sum(values: &[f64]) -> f64 {
    sum_lanes([values], |[x]| x)
}

pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    sum_lanes([left, right], |[x, y]| x * y)
}

/// `target += factor * values`.
pub fn add_scaled(target: &mut [f64], factor: f64, values: &[f64]) {
    for (total, value) in target.iter_mut().zip(values) {
        *total += factor * value;
    }
}

/// The values at `rows`, in that order.
pub fn gather<T: Copy>(values: &[T], rows: &[u32]) -> Vec<T> {
    rows.iter().map(|&row| values[row as usize]).collect()
}

/// A sequence of places in `0..count` that covers them evenly. Its golden-ratio steps follow no period in the rows.
pub fn scattered(index: usize, count: usize) -> usize {
    ((u64::from((index as u32).wrapping_mul(0x9e37_79b9)) * count as u64) >> 32) as usize
}

/// The product at each place.
pub fn times(left: &[f64], right: &[f64]) -> Vec<f64> {
    left.iter().zip(right).map(|(x, y)| x * y).collect()
}
