//! Elementary functions that give the same bits on every platform.

use wide::bytemuck::cast;
use wide::{f64x2, u64x2};

pub use libm::{exp, log as ln};

/// Two parts of ln 2. The first is short, so that its multiples are exact.
const LN2_HIGH: f64 = 0.693_147_180_369_123_8;
const LN2_LOW: f64 = 1.908_214_929_270_587_7e-10;

/// `exp(-|x|)` in both lanes, to about two units in the last place. It stops falling at `exp(-708)`.
#[inline(always)]
pub fn decay(x: f64x2) -> f64x2 {
    // Adding this rounds to a whole number, and leaves that number plus the exponent bias in the low bits.
    const SHIFTER: f64 = 6_755_399_441_055_744.0 + 1023.0;
    let x = -x.abs().fast_min(f64x2::splat(708.0));
    let shifted = x * std::f64::consts::LOG2_E + SHIFTER;
    let twos = shifted - SHIFTER;
    let r = x - twos * LN2_HIGH - twos * LN2_LOW;
    // The (6, 6) Padé approximant of exp(r).
    let square = r * r;
    let even = ((square + 840.0) * square + 75_600.0) * square + 665_280.0;
    let odd = ((square * 42.0 + 10_080.0) * square + 332_640.0) * r;
    let power: f64x2 = cast(cast::<f64x2, u64x2>(shifted) << 52);
    (even + odd) / (even - odd) * power
}

/// `expit(x)` in both lanes, given `decay(x)`.
#[inline(always)]
pub fn expit_from_decay(x: f64x2, decay: f64x2) -> f64x2 {
    x.simd_lt(f64x2::ZERO).select(decay, f64x2::ONE) / (decay + 1.0)
}

#[inline(always)]
pub fn expit_lanes(x: f64x2) -> f64x2 {
    expit_from_decay(x, decay(x))
}

pub fn expit(x: f64) -> f64 {
    expit_lanes(f64x2::splat(x)).to_array()[0]
}

/// Replaces each log odds by its probability. Equal to [`expit`], and about twice as fast.
pub fn expit_all(values: &mut [f64]) {
    let (pairs, rest) = values.as_chunks_mut::<2>();
    for pair in pairs {
        *pair = expit_lanes(f64x2::from_array(*pair)).to_array();
    }
    for value in rest {
        *value = expit(*value);
    }
}

/// The logarithm in both lanes, to about two units in the last place.
#[inline(always)]
pub fn ln_lanes(x: f64x2) -> f64x2 {
    const WHOLE: f64 = (1_u64 << 52) as f64;
    if !(x.simd_ge(f64x2::splat(f64::MIN_POSITIVE)) & x.simd_le(f64x2::splat(f64::MAX))).all() {
        return x.to_array().map(ln).into();
    }
    // x is a power of two times a number from 1/√2 to √2, whose logarithm is 2 atanh(s).
    let (bits, one) = (cast::<f64x2, u64x2>(x), 1_f64.to_bits());
    let exponent: u64x2 = (bits + u64x2::splat(one - std::f64::consts::FRAC_1_SQRT_2.to_bits())) >> 52;
    let twos = cast::<u64x2, f64x2>(exponent | u64x2::splat(WHOLE.to_bits())) - (WHOLE + 1023.0);
    let excess = cast::<u64x2, f64x2>(bits - (exponent << 52) + u64x2::splat(one)) - 1.0;
    let s = excess / (excess + 2.0);
    let (square, fourth) = (s * s, (s * s) * (s * s));
    let pair = |odd: f64| square * (2.0 / (odd + 2.0)) + 2.0 / odd;
    let series = (((pair(19.0) * fourth + pair(15.0)) * fourth + pair(11.0)) * fourth + pair(7.0)) * fourth + pair(3.0);
    twos * LN2_HIGH + (excess - s * (excess - square * series) + twos * LN2_LOW)
}

pub fn logit(p: f64) -> f64 {
    ln(p / (1.0 - p))
}
