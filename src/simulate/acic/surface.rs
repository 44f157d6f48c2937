//! Random generalised additive functions of the covariates: sums and products of simple terms.

use super::ROW_COUNT;
use crate::numeric::math::exp;
use crate::numeric::random::{Seed, Stream};
use crate::numeric::summary::{mean, sorted, variance};
use crate::numeric::vector::add_scaled;
use crate::sample::Covariates;
use std::ops::Range;

/// Places in the list of chosen covariates. The six that both models use are the confounders.
const TREATMENT_INPUTS: Range<usize> = 0..8;
const OUTCOME_INPUTS: Range<usize> = 2..14;
const EFFECT_INPUTS: Range<usize> = 6..10;
/// In standard deviations. Without it, the cube of a skewed count would leave a few rows with all the variation.
const REACH: f64 = 4.0;
/// Columns with fewer rows than this off their median are too rare to build on.
const LEAST_VARYING_ROWS: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub enum Shape {
    Linear,
    /// Up to cubes, and products of two or three.
    Polynomial,
    /// Jumps and kinks, and products of two or three.
    Step,
    /// Polynomial, plus the exponential of a sum.
    Exponential,
}

/// The standardised covariates that one instance depends on.
pub(super) struct Inputs {
    columns: Vec<Vec<f64>>,
    /// The direction of each covariate's main term, shared by both models so that confounding does not cancel out.
    signs: Vec<f64>,
}

impl Inputs {
    pub fn choose(covariates: &Covariates, seed: Seed) -> Self {
        let varies = |column: &&[f64]| {
            let median = sorted(column.to_vec())[ROW_COUNT / 2];
            column.iter().filter(|&&x| x != median).count() >= LEAST_VARYING_ROWS
        };
        let (mut candidates, mut stream) = (covariates.slices(), seed.stream("inputs"));
        stream.shuffle(&mut candidates);
        let chosen = candidates.into_iter().filter(varies).take(OUTCOME_INPUTS.end);
        let columns: Vec<Vec<f64>> = chosen.map(|column| standardized(column.to_vec())).collect();
        Self { signs: columns.iter().map(|_| stream.normal().signum()).collect(), columns }
    }

    /// Curved shapes have their tails pulled in, so that the control sets the overlap and a few outlying rows do not.
    pub fn treatment_surface(&self, shape: Shape, seed: Seed) -> Vec<f64> {
        let surface = self.surface(shape, TREATMENT_INPUTS, &mut seed.stream("treatment model"));
        if shape == Shape::Linear {
            return surface;
        }
        standardized(surface.iter().map(|x| x / (1.0 + x * x / 6.0).sqrt()).collect())
    }

    pub fn outcome_surface(&self, shape: Shape, seed: Seed) -> Vec<f64> {
        self.surface(shape, OUTCOME_INPUTS, &mut seed.stream("outcome model"))
    }

    pub fn effect_surface(&self, shape: Shape, seed: Seed) -> Vec<f64> {
        self.surface(shape, EFFECT_INPUTS, &mut seed.stream("effect model"))
    }

    /// With mean 0 and variance 1.
    fn surface(&self, shape: Shape, inputs: Range<usize>, stream: &mut Stream) -> Vec<f64> {
        let mut total = vec![0.0; ROW_COUNT];
        for input in inputs.clone() {
            let term = standardized(term(shape, &self.columns[input], stream));
            add_scaled(&mut total, self.signs[input] * (0.3 + stream.normal().abs()), &term);
        }
        let columns = &self.columns[inputs];
        for _ in 0..if shape == Shape::Linear { 0 } else { columns.len() / 2 } {
            let mut product = vec![1.0; ROW_COUNT];
            for _ in 0..2 + usize::from(stream.uniform() < 0.3) {
                let factor = term(shape, &columns[stream.below(columns.len())], stream);
                product.iter_mut().zip(factor).for_each(|(value, factor)| *value *= factor);
            }
            add_scaled(&mut total, stream.normal(), &standardized(product));
        }
        if shape == Shape::Exponential {
            let mut exponent = vec![0.0; ROW_COUNT];
            (0..3).for_each(|_| add_scaled(&mut exponent, stream.normal(), &columns[stream.below(columns.len())]));
            let growth = standardized(exponent).iter().map(|x| exp(0.7 * x.min(REACH))).collect();
            add_scaled(&mut total, (columns.len() as f64 / 2.0).sqrt(), &standardized(growth));
        }
        standardized(total)
    }
}

/// A random function of one covariate, which mostly rises with it.
fn term(shape: Shape, column: &[f64], stream: &mut Stream) -> Vec<f64> {
    let map = |function: &dyn Fn(f64) -> f64| column.iter().map(|x| function(x.clamp(-REACH, REACH))).collect();
    match shape {
        Shape::Linear => column.to_vec(),
        Shape::Polynomial | Shape::Exponential => {
            let [square, cube] = [0.4, 0.1].map(|size| size * stream.normal() * stream.bernoulli(0.6));
            map(&|x| x * (1.0 + x * (square + x * cube)))
        }
        Shape::Step => {
            // The lesser of two rows' values, so that some rows nearly always lie above it.
            let cut = column[stream.below(ROW_COUNT)].min(column[stream.below(ROW_COUNT)]);
            match stream.below(4) {
                0 => map(&|x| x),
                1 => map(&|x| (x - cut).max(0.0)),
                _ => map(&|x| f64::from(x > cut)),
            }
        }
    }
}

/// A constant becomes zeros.
fn standardized(mut values: Vec<f64>) -> Vec<f64> {
    let (centre, sd) = (mean(&values), variance(&values).sqrt());
    values.iter_mut().for_each(|value| *value = if sd > 1e-9 { (*value - centre) / sd } else { 0.0 });
    values
}
