//! The uncorrelated curves that a series draws in one number: a covariate, or a sum of earlier terms.

use crate::numeric::summary::{extent, mean, quantile, sorted};
use crate::numeric::vector::{add_scaled, dot};

/// The line, the square, and four powers of a squashed value, which follow the bulk of a skewed covariate.
pub const CURVES: usize = 6;
/// In standard deviations. The square is flat further out.
const SQUARE_REACH: f64 = 3.5;
/// A row with an outlying value is followed this many times as far as the furthest training row.
const LINE_REACH: f64 = 1.5;
/// About as many rows as this find the quartiles.
const QUARTILE_ROWS: usize = 200;

/// How a raw curve is made uncorrelated with the earlier ones, with mean 0 and variance 1.
struct Recipe {
    raw: usize,
    centre: f64,
    shares: Vec<f64>,
    scale: f64,
}

pub struct Curves {
    centre: f64,
    sd: f64,
    /// These three are of the line, on the training rows.
    range: (f64, f64),
    median: f64,
    spread: f64,
    recipes: Vec<Recipe>,
}

impl Curves {
    /// Only the line, until it is bent. `None` unless the values vary.
    pub fn new(values: &[f64]) -> Option<Self> {
        let (centre, (low, high)) = (mean(values), extent(values));
        // Dividing by the range first keeps the squares of huge and tiny values representable.
        let square: f64 = values.iter().map(|value| (value - centre) / (high - low)).map(|x| x * x).sum();
        let sd = (square / values.len() as f64).sqrt() * (high - low);
        let range = ((low - centre) / sd, (high - centre) / sd);
        sd.is_normal().then_some(Self { centre, sd, range, median: 0.0, spread: 1.0, recipes: Vec::new() })
    }

    /// The first `count` curves at these values, or as many as there are.
    pub fn at(&self, mut values: Vec<f64>, count: usize) -> Vec<Vec<f64>> {
        let (low, high, scale) = (LINE_REACH * self.range.0, LINE_REACH * self.range.1, self.sd.recip());
        values.iter_mut().for_each(|value| *value = ((*value - self.centre) * scale).max(low).min(high));
        let raw_curves = if count > 1 { self.raw_curves(&values) } else { Vec::new() };
        let mut curves = vec![values];
        for Recipe { raw, centre, shares, scale } in self.recipes.iter().take(count - 1) {
            let mut values: Vec<f64> = raw_curves[*raw].iter().map(|value| (value - centre) * scale).collect();
            curves.iter().zip(shares).for_each(|(earlier, share)| add_scaled(&mut values, -share * scale, earlier));
            curves.push(values);
        }
        curves
    }

    /// Adds curves to `curves`, which holds the line on the training rows. Few distinct values allow few curves.
    pub fn bend(&mut self, curves: &mut Vec<Vec<f64>>) {
        let (line, count) = (&curves[0], curves[0].len() as f64);
        if line.iter().all(|value| (value - self.range.0) * (self.range.1 - value) < 1e-9) {
            return;
        }
        let some = sorted(line.iter().step_by(1 + line.len() / QUARTILE_ROWS).copied().collect());
        (self.median, self.spread) = (quantile(&some, 0.5), (quantile(&some, 0.75) - quantile(&some, 0.25)).max(0.1));
        for (raw, mut values) in self.raw_curves(line).into_iter().enumerate() {
            let (square, centre) = (dot(&values, &values), mean(&values));
            values.iter_mut().for_each(|value| *value -= centre);
            let shares: Vec<f64> = curves.iter().map(|earlier| dot(&values, earlier) / count).collect();
            curves.iter().zip(&shares).for_each(|(earlier, share)| add_scaled(&mut values, -share, earlier));
            let own = dot(&values, &values);
            if own > 1e-4 * square {
                let scale = (count / own).sqrt();
                curves.push(values.iter().map(|value| value * scale).collect());
                self.recipes.push(Recipe { raw, centre, shares, scale });
            }
        }
    }

    fn raw_curves(&self, line: &[f64]) -> Vec<Vec<f64>> {
        let (low, high) = (self.range.0.max(-SQUARE_REACH), self.range.1.min(SQUARE_REACH));
        let square = line.iter().map(|value| value.max(low).min(high)).map(|value| value * value).collect();
        let distances = line.iter().map(|value| (value - self.median) / self.spread);
        let mut curves: Vec<Vec<f64>> = vec![square, distances.map(|d| d / (1.0 + d * d).sqrt()).collect()];
        while curves.len() < CURVES - 1 {
            curves.push(curves[curves.len() - 1].iter().zip(&curves[1]).map(|(power, base)| power * base).collect());
        }
        curves
    }
}
