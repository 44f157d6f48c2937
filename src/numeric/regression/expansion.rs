//! The loss near some coefficients.

use super::Family;
use super::column::padded;
use super::design::Design;
use super::kernels::{add_dots, blocks};
use crate::numeric::math::{decay, expit_from_decay, ln, ln_lanes};
use crate::numeric::vector::{add_lanes, dot, sum_lanes};
use wide::f64x2;

/// A row's least curvature, per unit of its residual. A step can leave a few rows far on the wrong side, where the
/// true curvature underflows, and without this no later step would bring them back.
const MIN_WEIGHT: f64 = 1e-5;

pub struct Expansion {
    pub design: Design,
    pub family: Family,
    target: Vec<f64>,
    pub coefficients: Vec<f64>,
    /// Summed over the rows, up to a constant.
    pub loss: f64,
    /// It points downhill.
    pub gradient: Vec<f64>,
    pub residuals: Vec<f64>,
    /// The loss's curvature at each row.
    pub weights: Vec<f64>,
}

impl Expansion {
    /// `target` has a value for each of the design's rows.
    pub fn new(design: Design, family: Family, target: Vec<f64>, coefficients: Vec<f64>) -> Self {
        // The padding row has the fitted value 0 on the link scale, and so no residual.
        let target = padded(target, if family == Family::Binary { 0.5 } else { 0.0 });
        let (residuals, weights) =
            (vec![0.0; target.len()], design.row_weights.as_ref().unwrap_or(&design.columns[0].values).clone());
        let (coefficients, start) = (Vec::new(), coefficients);
        let mut expansion =
            Self { design, family, target, coefficients, loss: 0.0, gradient: Vec::new(), residuals, weights };
        expansion.move_to(start);
        expansion
    }

    /// One pass over the data.
    pub fn move_to(&mut self, coefficients: Vec<f64>) {
        let (dense, sparse) = self.design.columns.split_at(self.design.dense_count);
        self.residuals.fill(0.0);
        self.design.add_sparse_part(&mut self.residuals, &coefficients);
        (self.loss, self.gradient) = (0.0, vec![0.0; dense.len()]);
        for block in blocks(self.target.len()) {
            let (values, target) = (&mut self.residuals[block.clone()], &self.target[block.clone()]);
            self.design.add_dense_part(values, &coefficients, &block);
            self.loss += match (self.family, self.design.row_weights.as_ref().map(|all| &all[block.clone()])) {
                (Family::Binary, None) => log_loss_terms(target, values, &mut self.weights[block.clone()]),
                (Family::Continuous, None) => squared_loss_terms(target, values),
                (family, Some(counts)) => {
                    weighted_terms(family, target, counts, values, &mut self.weights[block.clone()])
                }
            };
            add_dots(&mut self.gradient, dense, values, &block);
        }
        self.weights[self.design.row_count..].fill(0.0);
        self.gradient.extend(sparse.iter().map(|column| column.dot(&self.residuals)));
        self.coefficients = coefficients;
    }
}

/// Turns fitted values into residuals, and returns the loss.
#[inline(never)]
fn squared_loss_terms(target: &[f64], fitted: &mut [f64]) -> f64 {
    fitted.iter_mut().zip(target).for_each(|(value, y)| *value = y - *value);
    0.5 * dot(fitted, fitted)
}

/// Turns log odds into residuals, sets `weights` to p(1 - p), and returns the loss.
#[inline(never)]
fn log_loss_terms(target: &[f64], log_odds: &mut [f64], weights: &mut [f64]) -> f64 {
    // The factors lie in [1, 2], so a block's product cannot overflow and needs just one logarithm.
    let (mut product, mut linear_part) = (f64x2::ONE, f64x2::ZERO);
    let rows = log_odds.as_chunks_mut::<2>().0.iter_mut().zip(weights.as_chunks_mut::<2>().0);
    for ((slot, weight), &y) in rows.zip(target.as_chunks::<2>().0) {
        let (x, y) = (f64x2::from_array(*slot), f64x2::from_array(y));
        let tail = decay(x);
        let p = expit_from_decay(x, tail);
        product *= tail + 1.0;
        linear_part += x.fast_max(f64x2::ZERO) - x * y;
        *slot = (y - p).to_array();
        *weight = (p * (f64x2::ONE - p)).fast_max((y - p).abs() * MIN_WEIGHT).to_array();
    }
    let [left, right] = product.to_array();
    ln(left * right) + add_lanes(linear_part)
}

/// The same, with each row counted as often as `counts` says.
fn weighted_terms(family: Family, target: &[f64], counts: &[f64], fitted: &mut [f64], weights: &mut [f64]) -> f64 {
    let columns = [&*fitted, target, counts];
    let loss = match family {
        Family::Binary => {
            sum_lanes(columns, |[x, y, w]| w * (ln_lanes(decay(x) + 1.0) + x.fast_max(f64x2::ZERO) - x * y))
        }
        Family::Continuous => sum_lanes(columns, |[x, y, w]| 0.5 * w * (y - x) * (y - x)),
    };
    if family == Family::Binary {
        log_loss_terms(target, fitted, weights);
        weights.iter_mut().zip(counts).for_each(|(weight, count)| *weight *= count);
    } else {
        squared_loss_terms(target, fitted);
    }
    fitted.iter_mut().zip(counts).for_each(|(residual, count)| *residual *= count);
    loss
}
