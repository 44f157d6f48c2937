//! Tails and percentiles. Infinite degrees of freedom give the normal and the chi-squared distribution.

use statrs::function::beta::beta_reg;
use statrs::function::gamma::gamma_ur;

/// The 97.5th percentile of the standard normal distribution.
pub const Z_95: f64 = 1.959_963_984_540_054;
/// From here, two terms of Fisher's expansion give Student's percentile to eight digits.
const MANY: f64 = 1000.0;

/// The chance that a standard normal variable exceeds `z`.
pub fn normal_tail(z: f64) -> f64 {
    0.5 * libm::erfc(z / std::f64::consts::SQRT_2)
}

/// The chance that Student's t exceeds `t`.
pub fn student_tail(t: f64, freedom: f64) -> f64 {
    if freedom.is_infinite() {
        return normal_tail(t);
    }
    let both = wald_tail(t * t, 1.0, freedom);
    if t > 0.0 { both / 2.0 } else { 1.0 - both / 2.0 }
}

/// The p-value of a Wald statistic on `terms` terms: from the F distribution, once divided by them.
pub fn wald_tail(statistic: f64, terms: f64, freedom: f64) -> f64 {
    match statistic {
        0.0 => 1.0,
        f64::INFINITY => 0.0,
        _ if !(statistic > 0.0 && freedom > 0.0) => f64::NAN,
        _ if freedom > 1e7 => gamma_ur(terms / 2.0, statistic / 2.0),
        _ => beta_reg(freedom / 2.0, terms / 2.0, freedom / (freedom + statistic)),
    }
}

/// The 97.5th percentile of Student's t, on at least one degree of freedom.
pub fn student_95(freedom: f64) -> f64 {
    if freedom < MANY {
        return root(Z_95, 13.0, |t| student_tail(t, freedom) - 0.025);
    }
    let z2 = Z_95 * Z_95;
    Z_95 * (1.0 + ((z2 + 1.0) / 4.0 + ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0 / freedom) / freedom)
}

/// The 95th percentile of `|Z + shift|`.
pub fn folded_normal_95(shift: f64) -> f64 {
    let shift = shift.abs();
    shift + root(1.6, 2.0, |excess| normal_tail(excess) + normal_tail(excess + 2.0 * shift) - 0.05)
}

/// Where a falling function crosses 0.
fn root(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..44 {
        let middle = low.midpoint(high);
        if function(middle) > 0.0 { low = middle } else { high = middle }
    }
    low.midpoint(high)
}
