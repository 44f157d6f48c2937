//! Limited-memory BFGS, for so many dense columns that one Hessian costs more than a whole fit without it.

use super::descent::{Solver, difference};
use super::expansion::Expansion;
use crate::numeric::summary::mean;
use crate::numeric::vector::{add_scaled, dot, sum_lanes};

/// Correlated columns can need hundreds of steps. It gives up when its gain has not fallen this much in the watched ones.
const LEAST_FALL: f64 = 100.0;

#[derive(Default)]
pub struct Secants {
    watched_steps: usize,
    /// The coefficients and the gradient at the last step.
    last: Option<[Vec<f64>; 2]>,
    /// Each step, and how much it lowered the gradient.
    history: Vec<[Vec<f64>; 2]>,
    gains: Vec<f64>,
    pub has_given_up: bool,
}

impl Secants {
    pub fn watching(watched_steps: usize) -> Self {
        Self { watched_steps, ..Self::default() }
    }
}

/// The Newton step if the columns were uncorrelated and every row had a weight of 1.
fn uncorrelated_step(at: &Expansion, gradient: &[f64]) -> Vec<f64> {
    let (columns, count) = (&at.design.columns[1..], at.design.row_count as f64);
    let slopes =
        columns.iter().zip(&gradient[1..]).map(|(x, slope)| (slope - x.mean * gradient[0]) / (count * x.sd * x.sd));
    let slopes: Vec<f64> = slopes.collect();
    let level = gradient[0] / count - columns.iter().zip(&slopes).map(|(x, slope)| x.mean * slope).sum::<f64>();
    [vec![level], slopes].concat()
}

impl Solver for Secants {
    fn solve(&mut self, at: &Expansion, _: Option<&[f64]>) -> Vec<f64> {
        if let Some([coefficients, gradient]) = self.last.replace([at.coefficients.clone(), at.gradient.clone()]) {
            let pair = [difference(&at.coefficients, &coefficients), difference(&gradient, &at.gradient)];
            self.history.extend(Some(pair).filter(|[step, fall]| dot(step, fall) > 0.0));
        }
        let (mut pull, mut shares) = (at.gradient.clone(), Vec::new());
        for [step, fall] in self.history.iter().rev() {
            shares.push(dot(step, &pull) / dot(step, fall));
            add_scaled(&mut pull, -shares[shares.len() - 1], fall);
        }
        let mut direction = uncorrelated_step(at, &pull);
        let weight = mean(&at.weights);
        direction.iter_mut().for_each(|part| *part /= weight);
        for ([step, fall], share) in self.history.iter().zip(shares.iter().rev()) {
            let excess = share - dot(fall, &direction) / dot(step, fall);
            add_scaled(&mut direction, excess, step);
        }
        let mut gain = dot(&direction, &at.gradient);
        // The first step overshoots far along whatever the columns share. Measuring that costs less than halving it.
        if self.gains.is_empty() {
            let mut changes = vec![0.0; at.weights.len()];
            at.design.add_combination(&mut changes, &direction);
            let length = (gain / sum_lanes([&changes, &at.weights], |[x, w]| x * x * w)).min(1.0);
            direction.iter_mut().chain([&mut gain]).for_each(|part| *part *= length);
        }
        self.has_given_up =
            self.gains.iter().nth_back(self.watched_steps).is_some_and(|earlier| gain * LEAST_FALL > *earlier);
        self.gains.push(gain);
        let mut proposal = at.coefficients.clone();
        add_scaled(&mut proposal, f64::from(!self.has_given_up), &direction);
        proposal
    }
}
