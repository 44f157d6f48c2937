//! The least-squares problem of a linear spline. Its columns are ramps, each rising from 0 to 1 over one interval.

use crate::calibrate::effect::{Map, Readings};
use crate::numeric::cholesky::Cholesky;
use crate::numeric::summary::weighted_variance;
use crate::numeric::vector::{dot, map_lanes, sum, sums_lanes};

const MOST_INTERVALS: usize = 32;
const LEAST_ROWS_PER_INTERVAL: usize = 5;
/// Keeps the likelihood finite where the spline fits exactly.
const LEAST_NOISE: f64 = 1e-8;

/// Sums over the centred ramps, with effects in units of their standard deviation, divided by the noise variance.
pub struct Ramps {
    pub knots: Vec<f64>,
    /// The share of the rows in each interval.
    pub shares: Vec<f64>,
    /// Row by row.
    pub gram: Vec<f64>,
    /// Each ramp's product with the effects.
    pub products: Vec<f64>,
    means: Vec<f64>,
    mean_effect: f64,
    effect_sd: f64,
}

impl Ramps {
    /// `None` where the predictions or the effects do not vary.
    pub fn new(readings: &Readings) -> Option<Self> {
        let (mean_effect, effect_sd) =
            (readings.mean_effect(), weighted_variance(&readings.effects, readings.weights()).sqrt());
        if readings.is_constant() || !effect_sd.is_normal() {
            return None;
        }
        let (knots, count) = (knots(readings), sum(readings.weights()));
        let size = knots.len() - 1;
        let [mut shares, mut means, mut squares, mut products] = [(); 4].map(|()| vec![0.0; size]);
        // A ramp is 1 on every row above its interval.
        let (mut rows_above, mut effects_above) = (0.0, 0.0);
        for k in (0..size).rev() {
            let rows = readings.rows_up_to(knots[k])..readings.rows_up_to(knots[k + 1]);
            let columns = [&readings.predictions, &readings.effects, readings.weights()].map(|all| &all[rows.clone()]);
            let [weight, effects, mean, square, product] = sums_lanes(columns, |[x, y, w]| {
                let (ramp, effect) = ((x - knots[k]) / (knots[k + 1] - knots[k]), w * (y - mean_effect));
                [w, effect, w * ramp, w * ramp * ramp, ramp * effect]
            });
            (shares[k], means[k], squares[k]) =
                (weight / count, (rows_above + mean) / count, (rows_above + square) / count);
            products[k] = (effects_above + product) / effect_sd;
            rows_above += weight;
            effects_above += effects;
        }
        let cell =
            |i: usize, j: usize| count * (if i == j { squares[i] } else { means[i.max(j)] } - means[i] * means[j]);
        let mut gram: Vec<f64> = (0..size * size).map(|at| cell(at / size, at % size)).collect();

        let explained = dot(&products, &Cholesky::new(gram.clone(), size).solve(&products));
        let noise = ((count - 1.0 - explained) / (count - 1.0 - size as f64).max(1.0)).max(LEAST_NOISE)
            * design_effect(readings);
        gram.iter_mut().chain(&mut products).for_each(|cell| *cell /= noise);
        Some(Self { knots, shares, gram, products, means, mean_effect, effect_sd })
    }

    /// The spline that has these rises and the mean effect.
    pub fn curve(&self, rises: &[f64]) -> Map {
        let mut height = -dot(rises, &self.means);
        let corner = |(&knot, rise): (&f64, &f64)| {
            height += rise;
            [knot, self.mean_effect + self.effect_sd * height]
        };
        Map { corners: self.knots.iter().zip([0.0].iter().chain(rises)).map(corner).collect() }
    }
}

/// How many times noisier the readings are than those of as many equal, independent rows.
fn design_effect(Readings { effects, sampling, .. }: &Readings) -> f64 {
    if sampling.units().is_none() && sampling.unequal_weights().is_none() {
        return 1.0;
    }
    let centre = sampling.mean(effects);
    let gaps = map_lanes([effects, sampling.weights()], |[y, w]| w * (y - centre));
    let deviations = sampling.deviations(0, &gaps);
    (dot(&deviations, &deviations) / (dot(&gaps, effects) - centre * sum(&gaps))).max(1.0)
}

/// Distinct predictions at evenly spaced ranks, with both ends.
fn knots(readings: &Readings) -> Vec<f64> {
    let count = readings.row_count();
    let intervals = (count / LEAST_ROWS_PER_INTERVAL).clamp(1, MOST_INTERVALS);
    let mut knots: Vec<f64> = (0..=intervals).map(|k| readings.predictions[k * (count - 1) / intervals]).collect();
    knots.dedup_by(|next, last| !(*next - *last).is_normal());
    knots
}
