//! Several estimates with their joint uncertainty, and the one place that makes an interval.

use crate::numeric::cholesky::Cholesky;
use crate::numeric::distribution::{Z_95, folded_normal_95, student_95, wald_tail};
use crate::numeric::math::{exp, ln, logit};
use crate::numeric::summary::mean;
use crate::numeric::vector::{add_scaled, dot};
use crate::sample::Sampling;
use serde::{Deserialize, Serialize};

/// Estimates, such as the arms' means, and what each row does to them.
#[derive(Clone, Default)]
pub struct Influences {
    pub values: Vec<f64>,
    /// By estimate, then row.
    pub rows: Vec<Vec<f64>>,
    /// Each estimate's variance beyond that of its rows' influence.
    pub other_variances: Vec<f64>,
    /// Each estimate's variance from what the sample is too small to show, which no resample can show either.
    pub unseen_variances: Vec<f64>,
    /// Errors that the sample shows, but that the estimator does not correct.
    pub biases: Vec<f64>,
    pub freedom: f64,
}

#[derive(Clone, Debug)]
pub struct Estimates {
    pub values: Vec<f64>,
    covariance: Vec<Vec<f64>>,
    unseen_variances: Vec<f64>,
    biases: Vec<f64>,
    pub freedom: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Effect {
    pub estimate: f64,
    pub se: f64,
    pub ci: [f64; 2],
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Ratio {
    pub estimate: f64,
    pub ci: [f64; 2],
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Test {
    pub statistic: f64,
    pub p_value: f64,
}

/// The scale on which a contrast is a difference, and that scale's derivative.
pub struct Scale(fn(f64) -> f64, fn(f64) -> f64);

impl Scale {
    pub const PLAIN: Self = Self(|mean| mean, |_| 1.0);
    pub const LOG: Self = Self(ln, |risk| 1.0 / risk);
    pub const LOG_ODDS: Self = Self(logit, |risk| 1.0 / (risk * (1.0 - risk)));
}

impl Effect {
    /// A 95% interval by Student's t. A known `bias` widens it just enough to hold the truth as often.
    pub fn new(estimate: f64, variance: f64, bias: f64, freedom: f64) -> Self {
        let variance = if estimate.is_nan() {
            f64::NAN
        } else if variance < 0.0 {
            0.0
        } else {
            variance
        };
        let spread = variance.sqrt() * (student_95(freedom.max(1.0)) / Z_95);
        let half = match bias {
            0.0 => Z_95 * spread,
            _ if spread == 0.0 => bias.abs(),
            _ => folded_normal_95(bias / spread) * spread,
        };
        Self { estimate, se: (variance + bias * bias).sqrt(), ci: [estimate - half, estimate + half] }
    }

    /// Of a statistic with these influence values in the rows from `start` on, and none in the others.
    pub fn of_influence(estimate: f64, sampling: &Sampling, start: usize, influence: &[f64], terms: usize) -> Self {
        let deviations = sampling.deviations(start, influence);
        let variance = dot(&deviations, &deviations) * sampling.small_sample_factor(influence.len(), terms);
        Self::new(estimate, variance, 0.0, sampling.freedom_among(start..start + influence.len()))
    }

    /// Held within the values that are possible.
    pub fn within(self, (low, high): (f64, f64)) -> Self {
        Self { estimate: self.estimate.clamp(low, high), ci: self.ci.map(|end| end.clamp(low, high)), ..self }
    }

    pub fn times(self, factor: f64) -> Self {
        let [low, high] = self.ci.map(|end| end * factor);
        Self {
            estimate: self.estimate * factor,
            se: self.se * factor.abs(),
            ci: if factor < 0.0 { [high, low] } else { [low, high] },
        }
    }

    /// The ratio whose logarithm it is, if that is finite.
    pub fn ratio(self) -> Option<Ratio> {
        self.estimate.is_finite().then(|| Ratio { estimate: exp(self.estimate), ci: self.ci.map(exp) })
    }
}

impl Influences {
    /// Of estimates that their rows' influence values describe in full.
    pub fn new(values: Vec<f64>, rows: Vec<Vec<f64>>) -> Self {
        let zeros = vec![0.0; values.len()];
        Self {
            values,
            rows,
            other_variances: zeros.clone(),
            unseen_variances: zeros.clone(),
            biases: zeros,
            freedom: f64::INFINITY,
        }
    }

    /// Adds the differences of the other's estimates from its first.
    pub fn add_differences(&mut self, mut other: Self) {
        let reference = other.rows.remove(0);
        other.rows.iter_mut().for_each(|rows| add_scaled(rows, -1.0, &reference));
        self.rows.extend(other.rows);
        let combined = |all: &[f64], sign: f64| Vec::from_iter(all[1..].iter().map(|own| own + sign * all[0]));
        self.values.extend(combined(&other.values, -1.0));
        self.biases.extend(combined(&other.biases, -1.0));
        self.other_variances.extend(combined(&other.other_variances, 1.0));
        self.unseen_variances.extend(combined(&other.unseen_variances, 1.0));
    }

    pub fn estimates(&self, sampling: &Sampling) -> Estimates {
        let deviations: Vec<_> = self.rows.iter().map(|rows| sampling.deviations(0, rows)).collect();
        let mut covariance = products(&deviations);
        self.other_variances.iter().enumerate().for_each(|(at, variance)| covariance[at][at] += variance);
        let Self { values, unseen_variances, biases, .. } = self;
        let (values, unseen_variances, biases) = (values.clone(), unseen_variances.clone(), biases.clone());
        Estimates { values, covariance, unseen_variances, biases, freedom: self.freedom.min(sampling.freedom()) }
    }
}

fn products(columns: &[impl AsRef<[f64]>]) -> Vec<Vec<f64>> {
    let mut matrix = vec![vec![0.0; columns.len()]; columns.len()];
    for (i, j) in (0..columns.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        matrix[i][j] = dot(columns[i].as_ref(), columns[j].as_ref());
        matrix[j][i] = matrix[i][j];
    }
    matrix
}

impl Estimates {
    /// With the covariance of these bootstrap draws of the values, each over the draws in which it exists.
    pub fn resampled(&self, draws: &[&[f64]]) -> Self {
        let deviations = |at: usize| {
            let found: Vec<f64> = draws.iter().map(|draw| draw[at]).filter(|value| value.is_finite()).collect();
            let (centre, root) = (mean(&found), (found.len() as f64 - 1.0).sqrt());
            Vec::from_iter(draws.iter().map(|draw| if draw[at].is_finite() { draw[at] - centre } else { 0.0 } / root))
        };
        let covariance = products(&Vec::from_iter((0..self.values.len()).map(deviations)));
        Self { covariance, biases: vec![0.0; self.values.len()], ..self.clone() }
    }

    /// The covariance of two sums of the estimates, each given by its places and their factors.
    fn covariance_of(&self, left: &[(usize, f64)], right: &[(usize, f64)]) -> f64 {
        let cell = |i: usize, j: usize| self.covariance[i][j] + f64::from(i == j) * self.unseen_variances[i];
        left.iter().flat_map(|&(i, x)| right.iter().map(move |&(j, y)| x * y * cell(i, j))).sum()
    }

    /// The delta method.
    fn effect(&self, estimate: f64, gradient: &[(usize, f64)]) -> Effect {
        let bias = gradient.iter().map(|&(at, factor)| factor * self.biases[at]).sum();
        Effect::new(estimate, self.covariance_of(gradient, gradient), bias, self.freedom)
    }

    pub fn one(&self, at: usize) -> Effect {
        self.effect(self.values[at], &[(at, 1.0)])
    }

    /// An estimate against the first.
    pub fn contrast(&self, at: usize, Scale(scale, slope): &Scale) -> Effect {
        let (own, reference) = (self.values[at], self.values[0]);
        self.effect(scale(own) - scale(reference), &[(at, slope(own)), (0, -slope(reference))])
    }

    /// Wald's test that the two estimates of each pair are equal.
    pub fn test_equal(&self, pairs: &[[usize; 2]]) -> Test {
        let gradient = |&[left, right]: &[usize; 2]| [(left, 1.0), (right, -1.0)];
        let cells = pairs
            .iter()
            .flat_map(|row| pairs.iter().map(|column| self.covariance_of(&gradient(row), &gradient(column))));
        let factor = Cholesky::new(cells.collect(), pairs.len());
        let gap = |&[left, right]: &[usize; 2]| {
            self.values[left] - self.biases[left] - self.values[right] + self.biases[right]
        };
        let gaps: Vec<f64> = pairs.iter().map(gap).collect();
        let terms = factor.diagonal().filter(|&pivot| pivot > 0.0).count() as f64;
        if terms == 0.0 {
            return Test { statistic: f64::NAN, p_value: f64::NAN };
        }
        let statistic = dot(&gaps, &factor.solve(&gaps));
        // With few units the covariance is itself rough, as in Hotelling's test (Korn and Graubard, 1990).
        let left = (self.freedom - terms + 1.0).max(1.0);
        let shrunk = if self.freedom.is_finite() { statistic * left / self.freedom } else { statistic };
        Test { statistic, p_value: wald_tail(shrunk, terms, left) }
    }
}
