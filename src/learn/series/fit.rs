//! Variational Bayes for a regression whose terms come in kinds, one coefficient at a time.

use super::prior::{Prior, Reading};
use super::term::Term;
use crate::numeric::rank::sort_by_number;
use crate::numeric::regression::Family;
use crate::numeric::vector::{dot, sum, sums_lanes};

/// A row's least curvature per unit of its residual, which keeps steps short where a class is all but ruled out.
const LEAST_CURVATURE: f64 = 0.2;
/// A term is left out if its coefficient would be less than this many standard errors.
const LEAST_SIZE: f64 = 0.055;
/// The fit has settled when a round's squared moves, in standard errors, sum to less than this.
const SETTLED: f64 = 0.5;
/// A smaller squared move is not worth a pass over the rows.
const LEAST_MOVE: f64 = 0.01;

/// Terms that share a prior.
struct Kind {
    prior: Prior,
    /// The latest for every term that was offered, whether it was taken or not.
    readings: Vec<Reading>,
}

pub struct Member {
    pub term: Term,
    pub coefficient: f64,
    /// The posterior mean of its squared coefficient, over that coefficient's sampling variance.
    pub strength: f64,
    centre: f64,
    /// Centred, on the training rows.
    values: Vec<f64>,
    /// Its kind, and its place among that kind's readings.
    place: (usize, usize),
}

pub struct Fit {
    family: Family,
    target: Vec<f64>,
    weights: Vec<f64>,
    /// By row: the fit on the link scale, and the weighted loss's slope (downhill) and curvature there.
    fitted: Vec<f64>,
    slopes: Vec<f64>,
    curvatures: Vec<f64>,
    noise: f64,
    /// The standard error of the coefficient of a term with variance 1. Readings are in these units.
    unit: f64,
    kinds: Vec<Kind>,
    level: f64,
    pub members: Vec<Member>,
}

impl Fit {
    pub fn new(family: Family, target: Vec<f64>, weights: Vec<f64>) -> Self {
        let level = family.link(dot(&target, &weights) / sum(&weights));
        let (fitted, slopes, curvatures) = (vec![level; target.len()], Vec::new(), weights.clone());
        let (kinds, members) = (Vec::new(), Vec::new());
        let mut fit =
            Self { family, target, weights, fitted, slopes, curvatures, noise: 1.0, unit: 1.0, kinds, level, members };
        fit.refresh(0.0);
        fit
    }

    /// Takes in terms that are hardly shrunk. `values` gives a term's values on the rows.
    pub fn insist(&mut self, terms: Vec<Term>, values: impl Fn(&Term) -> Vec<f64>) {
        let readings = self.read_all(&terms, &values);
        self.take(Kind { prior: Prior::wide(), readings }, terms.into_iter().enumerate(), values);
    }

    /// Takes in the most promising of one kind of terms.
    pub fn offer(&mut self, terms: Vec<Term>, values: impl Fn(&Term) -> Vec<f64>, most: usize) {
        let readings = self.read_all(&terms, &values);
        let mut prior = Prior::sparse();
        prior.refit(&readings);
        let sizes = readings.iter().map(|reading| prior.moments(reading).0.abs());
        let mut ranked: Vec<_> = sizes.zip(terms.into_iter().enumerate()).filter(|each| each.0 > LEAST_SIZE).collect();
        sort_by_number(&mut ranked, |each| -each.0);
        self.take(Kind { prior, readings }, ranked.into_iter().take(most).map(|each| each.1), values);
    }

    fn take(&mut self, kind: Kind, terms: impl Iterator<Item = (usize, Term)>, values: impl Fn(&Term) -> Vec<f64>) {
        for (reading, term) in terms {
            let mut values = values(&term);
            let centre = dot(&values, &self.curvatures) / sum(&self.curvatures);
            values.iter_mut().for_each(|value| *value -= centre);
            let place = (self.kinds.len(), reading);
            self.members.push(Member { term, coefficient: 0.0, strength: 0.0, centre, values, place });
        }
        self.kinds.push(kind);
    }

    fn read_all(&self, terms: &[Term], values: impl Fn(&Term) -> Vec<f64>) -> Vec<Reading> {
        let (pull, weight) = (sum(&self.slopes), sum(&self.curvatures));
        let read = |term| {
            let columns = [&values(term)[..], &self.slopes, &self.curvatures];
            let [slope, total, square] = sums_lanes(columns, |[x, g, h]| [x * g, x * h, x * x * h]);
            self.reading(0.0, slope - pull * total / weight, square - total * total / weight)
        };
        terms.iter().map(read).collect()
    }

    /// What the rows say of a coefficient, given the loss's slope and curvature at its present value.
    fn reading(&self, coefficient: f64, slope: f64, curvature: f64) -> Reading {
        let curvature = curvature.max(1e-9);
        Reading::new((coefficient + slope / curvature) / self.unit, self.noise / curvature / (self.unit * self.unit))
    }

    /// Updates every coefficient in turn, until it has settled or for `most` rounds.
    pub fn settle(&mut self, most: usize) {
        for _ in 0..most {
            let (mut doubt, mut movement) = (0.0, 0.0);
            let mut members = std::mem::take(&mut self.members);
            for Member { coefficient, strength, values, place: (kind, place), .. } in &mut members {
                let columns = [&values[..], &self.slopes, &self.curvatures];
                let [slope, curvature] = sums_lanes(columns, |[x, g, h]| [x * g, x * x * h]);
                let reading = self.reading(*coefficient, slope, curvature);
                self.kinds[*kind].readings[*place] = reading;
                let (first, second) = self.kinds[*kind].prior.moments(&reading);
                let change = first * self.unit - *coefficient;
                *strength = second / reading.variance;
                doubt += (second - first * first).max(0.0) / reading.variance;
                let size = change * change * curvature / self.noise;
                if size > LEAST_MOVE {
                    (*coefficient, movement) = (first * self.unit, movement + size);
                    self.advance(change, values);
                }
            }
            self.members = members;
            let shift = sum(&self.slopes) / sum(&self.curvatures);
            self.level += shift;
            self.fitted.iter_mut().for_each(|value| *value += shift);
            self.kinds.iter_mut().for_each(|kind| kind.prior.refit(&kind.readings));
            self.refresh(doubt);
            if movement < SETTLED {
                break;
            }
        }
    }

    #[inline(never)]
    fn advance(&mut self, change: f64, values: &[f64]) {
        for (((fitted, slope), curvature), x) in
            self.fitted.iter_mut().zip(&mut self.slopes).zip(&self.curvatures).zip(values)
        {
            *fitted += change * x;
            *slope -= change * x * curvature;
        }
    }

    /// `doubt` is the posterior variance of the fit, summed over the rows, in noise variances.
    fn refresh(&mut self, doubt: f64) {
        let mut means = self.fitted.clone();
        self.family.unlink_all(&mut means);
        let residuals: Vec<f64> = self.target.iter().zip(&means).map(|(y, mean)| y - mean).collect();
        self.slopes = residuals.iter().zip(&self.weights).map(|(residual, weight)| residual * weight).collect();
        if self.family == Family::Binary {
            let rows = means.iter().zip(&residuals).zip(&self.weights);
            self.curvatures =
                rows.map(|((p, r), w)| w * (p * (1.0 - p)).max(LEAST_CURVATURE * r.abs()).max(1e-12)).collect();
        } else {
            self.noise = ((dot(&residuals, &self.slopes) + doubt * self.noise) / means.len() as f64).max(1e-12);
        }
        self.unit = (self.noise / sum(&self.curvatures)).sqrt();
    }

    /// The intercept for terms that are not centred, and the members without their values.
    pub fn finish(mut self) -> (f64, Vec<Member>) {
        self.members.iter_mut().for_each(|member| member.values = Vec::new());
        (self.level - self.members.iter().map(|member| member.centre * member.coefficient).sum::<f64>(), self.members)
    }
}
