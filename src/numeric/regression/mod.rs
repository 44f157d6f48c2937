//! Unpenalised linear and logistic regression, and the descent that penalised fits share.
//!
//! Columns may have any scale, be constant or repeat one another. Under separation the fitted probabilities tend to
//! 0 and 1, and the fit stops there.

mod column;
mod descent;
mod design;
mod expansion;
mod information;
mod kernels;
pub mod multinomial;
mod secants;

pub(crate) use column::{Column, Nonzero};
pub(crate) use descent::{Curvature, Descent, Solver};
pub(crate) use design::Design;
pub(crate) use expansion::Expansion;
pub use information::Information;

use super::cholesky::Cholesky;
use super::math::{expit_all, logit};
use super::vector::{add_scaled, dot};
use column::{THINNING, select, thinned};
use design::entries;
use secants::Secants;

/// The Newton decrement per row at which one last step is taken. An exact Hessian then leaves an error of about this
/// size in the log odds, and an updated one leaves about 1e-6.
const CONVERGED: f64 = 1e-10;
/// From this many dense columns, a fit with too many rows to be separated by chance is first tried without a Hessian.
const MANY_COLUMNS: usize = 100;
/// From this many every fit is, since one Hessian costs as much as a hundred steps.
const VERY_MANY_COLUMNS: usize = 600;
/// The rows per column that a rough first fit needs.
const ROUGH_ROWS: f64 = 100.0;
/// The size of the log odds at which a category of just one class starts.
const SEPARATED: f64 = 20.0;
/// The rows whose sums stay in cache while every column is added to them.
const CACHED_ROWS: usize = 1 << 14;

/// The kind of a target, and with it the loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// 0 or 1, with log loss.
    Binary,
    /// Any number, with squared loss.
    Continuous,
}

impl Family {
    /// The value on the link scale that has this mean.
    pub fn link(self, mean: f64) -> f64 {
        match self {
            Self::Binary => logit(mean.clamp(1e-12, 1.0 - 1e-12)),
            Self::Continuous => mean,
        }
    }

    /// Replaces values on the link scale by their means.
    pub fn unlink_all(self, values: &mut [f64]) {
        if self == Self::Binary {
            expit_all(values);
        }
    }
}

/// `level + Σ slope (x - centre)`. Keeping the centres apart preserves the digits of columns far from zero.
#[derive(Clone, Debug)]
pub struct Linear {
    pub level: f64,
    pub centres: Vec<f64>,
    pub slopes: Vec<f64>,
}

impl Linear {
    pub fn intercept(&self) -> f64 {
        self.level - dot(&self.slopes, &self.centres)
    }

    /// The value at each of the columns' `row_count` rows.
    pub fn values(&self, columns: &[&[f64]], row_count: usize) -> Vec<f64> {
        let mut values = vec![self.level; row_count];
        for (block, first) in values.chunks_mut(CACHED_ROWS).zip((0..).step_by(CACHED_ROWS)) {
            for ((column, centre), slope) in columns.iter().zip(&self.centres).zip(&self.slopes) {
                if *slope != 0.0 {
                    block.iter_mut().zip(&column[first..]).for_each(|(value, x)| *value += slope * (x - centre));
                }
            }
        }
        values
    }

    /// The values read as log odds.
    pub fn probabilities(&self, columns: &[&[f64]], row_count: usize) -> Vec<f64> {
        let mut values = self.values(columns, row_count);
        expit_all(&mut values);
        values
    }
}

/// Regresses `target` on the columns and an intercept, using `rows` or else every row.
pub fn fit(family: Family, columns: &[&[f64]], target: &[f64], rows: Option<&[u32]>) -> Linear {
    fit_weighted(family, columns, target, rows, None)
}

/// The same, with weights by row number, which are positive in the rows used. `None` gives them equal weights.
pub fn fit_weighted(
    family: Family,
    columns: &[&[f64]],
    target: &[f64],
    rows: Option<&[u32]>,
    weights: Option<&[f64]>,
) -> Linear {
    let design = Design::new(columns, &[], rows, target.len()).weighted(weights.map(|all| select(all, rows, 0.0)));
    fit_design(family, design, select(target, rows, 0.0))
}

/// `target` has a value for each of the design's rows.
pub(crate) fn fit_design(family: Family, design: Design, target: Vec<f64>) -> Linear {
    let (count, width) = (design.row_count as f64, design.width() as f64);
    let slope = |column| if family == Family::Binary { separating_slope(column, &target) } else { 0.0 };
    let mut start = vec![family.link(design.mean(&target))];
    start.extend(design.columns[1..].iter().map(slope));
    let is_cheap = width <= 4.0 || count * width * width <= 1e6;
    let is_long = family == Family::Binary && !is_cheap && count >= ROUGH_ROWS * width * THINNING as f64;
    let (start, hessian) = if is_long { rough_fit(&design, &target, start) } else { (start, None) };
    let curvature = if is_cheap { Curvature::Exact } else { Curvature::Updated };
    let mut at = Expansion::new(design, family, target, start);
    let is_wide = at.design.dense_count >= VERY_MANY_COLUMNS;
    let is_tall = family == Family::Binary && at.design.dense_count >= MANY_COLUMNS && count >= 5.0 * width;
    if hessian.is_none() && (is_wide || is_tall) {
        // So few rows are separated, or fitted exactly, and a Hessian would find no better answer.
        let is_unidentified = count < width * if family == Family::Binary { 2.0 } else { 1.0 };
        let mut secants = Secants::watching(if is_unidentified { usize::MAX } else { 6 });
        let mut descent = Descent::new(at, Curvature::Implicit);
        // Its gains are only estimates, so the tolerance is that of a single row.
        let coefficients = descent.minimize(&mut secants, CONVERGED);
        at = descent.at;
        if !secants.has_given_up {
            return at.design.linear(&coefficients);
        }
    }
    let mut descent = Descent::new(at, curvature);
    if let Some(hessian) = hessian {
        descent.assume_hessian(hessian);
    }
    let coefficients = descent.minimize(&mut Unpenalized, CONVERGED * count);
    descent.at.design.linear(&coefficients)
}

/// A logistic fit to some of the rows, and the Hessian that it implies for all of them, if that has full rank.
///
/// It stops at the size of its sampling error, and so does not run off where only these rows are separated.
fn rough_fit(design: &Design, target: &[f64], start: Vec<f64>) -> (Vec<f64>, Option<Vec<f64>>) {
    let at = Expansion::new(design.thinned(), Family::Binary, thinned(target), start);
    let mut descent = Descent::new(at, Curvature::Updated);
    let coefficients = descent.minimize(&mut Unpenalized, design.width() as f64);
    let mut hessian = descent.at.design.gram(&descent.at.weights);
    hessian.iter_mut().for_each(|cell| *cell *= THINNING as f64);
    let has_full_rank = Cholesky::new(hessian.clone(), design.width()).diagonal().all(|pivot| pivot > 0.0);
    (coefficients, has_full_rank.then_some(hessian))
}

/// A steep slope for a rare dummy whose rows are all of one class, and otherwise 0.
///
/// Its best slope is infinite, and Newton's method would approach that by one unit of log odds a pass.
fn separating_slope(column: &Column, target: &[f64]) -> f64 {
    let mut rows = entries(column).map(|(row, x)| (x, target[row]));
    match rows.next() {
        Some((x, y)) if (y == 0.0 || y == 1.0) && rows.all(|other| other == (x, y)) => SEPARATED * (2.0 * y - 1.0) / x,
        _ => 0.0,
    }
}

struct Unpenalized;

impl Solver for Unpenalized {
    fn solve(&mut self, at: &Expansion, hessian: Option<&[f64]>) -> Vec<f64> {
        let hessian = hessian.map_or_else(|| at.design.gram(&at.weights), <[f64]>::to_vec);
        let mut coefficients = Cholesky::new(hessian, at.design.width()).solve(&at.gradient);
        add_scaled(&mut coefficients, 1.0, &at.coefficients);
        coefficients
    }
}
