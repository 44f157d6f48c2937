//! Local linear regression with tricube weights over the nearest two thirds of the rows, with no robustness passes.
//!
//! Neighbouring rows are pooled into cells that are narrow beside the window, and the fit is made at each cell, so
//! the time is linear in the rows. Up to 255 rows, each distinct `x` is a cell and the fit is exact.

use super::vector::{add_lanes, sum, sum_lanes, sums_lanes};
use std::array::from_fn;
use wide::f64x2;

const MIN_CELLS: usize = 128;
const CELLS_PER_RADIUS: f64 = 48.0;

/// The fitted curve, straight between its knots.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Curve {
    pub x: Vec<f64>,
    pub y: Vec<f64>,
}

/// The cells, a column for each of their sums.
#[derive(Default)]
struct Cells {
    x_mean: Vec<f64>,
    count: Vec<f64>,
    y_sum: Vec<f64>,
    /// Sums of `(x - x_mean)²` and of `(x - x_mean) y`.
    xx: Vec<f64>,
    xy: Vec<f64>,
}

/// `x` is ascending and not empty. Weights are positive, and have no say in the windows.
pub fn fit(x: &[f64], y: &[f64], weights: &[f64]) -> Curve {
    let cells = pool(x, y, weights);
    let mut knots = cells.x_mean.clone();
    knots.insert(0, x[0]);
    knots.push(x[x.len() - 1]);
    knots.dedup();
    Curve { y: knots.iter().map(|&at| fit_at(&cells, at, radius(x, at))).collect(), x: knots }
}

impl Curve {
    /// The weighted mean of `|curve(x) - x|` over the ascending `x` that it was fitted to.
    pub fn mean_distance_from_diagonal(&self, x: &[f64], weights: &[f64]) -> f64 {
        let mut total = 0.0;
        let mut rest = x;
        for (knot, (&from, &level)) in self.x.iter().zip(&self.y).enumerate() {
            let (to, next_level) = self.x.get(knot + 1).map_or((f64::INFINITY, level), |&to| (to, self.y[knot + 1]));
            let (segment, after) = rest.split_at(rest.partition_point(|&value| value < to));
            let slope = (next_level - level) / (to - from).max(f64::MIN_POSITIVE);
            let weights = &weights[x.len() - rest.len()..];
            total += sum_lanes([segment, weights], |[x, w]| w * ((x - from) * slope + level - x).abs());
            rest = after;
        }
        total / sum(weights)
    }
}

/// The distance from `at` to the farthest row of its window.
fn radius(x: &[f64], at: f64) -> f64 {
    let window = (2 * x.len() / 3).max(1);
    let (mut start, mut limit) = (0, x.len() - window);
    while start < limit {
        let middle = start.midpoint(limit);
        if at - x[middle] > x[middle + window] - at { start = middle + 1 } else { limit = middle }
    }
    (at - x[start]).max(x[start + window - 1] - at)
}

fn pool(x: &[f64], y: &[f64], weights: &[f64]) -> Cells {
    let most_rows = (x.len() / MIN_CELLS).max(1);
    let mut cells = Cells::default();
    let mut start = 0;
    while start < x.len() {
        let first = x[start];
        let last = x[(start + most_rows).min(x.len()) - 1].min(first + radius(x, first) / CELLS_PER_RADIUS);
        // Only a run of ties takes a cell past its limit, so the search can nearly always stay short.
        let limit = if x.get(start + most_rows).is_some_and(|&next| next > last) { start + most_rows } else { x.len() };
        let end = start + x[start..limit].partition_point(|&value| value <= last);
        let (x, y, weights) = (&x[start..end], &y[start..end], &weights[start..end]);
        let [count, offset] = sums_lanes([x, weights], |[x, w]| [w, w * (x - first)]);
        let x_mean = first + offset / count;
        cells.x_mean.push(x_mean);
        cells.count.push(count);
        let [y_sum, xx, xy] = sums_lanes([x, y, weights], |[x, y, w]| {
            let moment = w * (x - x_mean);
            [w * y, moment * (x - x_mean), moment * y]
        });
        cells.y_sum.push(y_sum);
        cells.xx.push(xx);
        cells.xy.push(xy);
        start = end;
    }
    cells
}

#[inline(never)]
fn fit_at(cells: &Cells, at: f64, radius: f64) -> f64 {
    // A floor on the radius leaves just the rows at `at` where one value fills the window.
    let scale = 1.0 / radius.max(f64::MIN_POSITIVE);
    let first = cells.x_mean.partition_point(|x| (x - at) * scale <= -1.0);
    let end = cells.x_mean.partition_point(|x| (x - at) * scale < 1.0);
    let mut sums = [f64x2::ZERO; 5];
    let mut add = |[x, count, y_sum, xx, xy]: [f64x2; 5]| {
        let u = (x - at) * scale;
        let signed_square = u * u.abs();
        let root = 1.0 - signed_square * u;
        let (weight, weight_slope) = (root * root * root, root * root * signed_square * -9.0);
        let (rows, uy) = (weight * count, xy * scale);
        let weighted_y = weight * y_sum + weight_slope * uy;
        let terms =
            [rows, rows * u, rows * u * u + weight * (xx * scale * scale), weighted_y, u * weighted_y + weight * uy];
        sums = from_fn(|k| sums[k] + terms[k]);
    };
    let window = [&cells.x_mean, &cells.count, &cells.y_sum, &cells.xx, &cells.xy].map(|column| &column[first..end]);
    let pair_count = (end - first) / 2;
    let pairs = window.map(|column| &column.as_chunks::<2>().0[..pair_count]);
    (0..pair_count).for_each(|pair| add(from_fn(|k| pairs[k][pair].into())));
    if (end - first) % 2 == 1 {
        // The last cell's partner is an empty one in the same place.
        add(from_fn(|k| [window[k][2 * pair_count], if k == 0 { at } else { 0.0 }].into()));
    }
    let [w, wu, wuu, wy, wuy] = sums.map(add_lanes);
    let determinant = w * wuu - wu * wu;
    if determinant > 1e-12 * w * wuu { (wuu * wy - wu * wuy) / determinant } else { wy / w }
}
