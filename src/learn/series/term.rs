//! The terms of a series, and the inputs that they are made of.

use super::curves::Curves;
use crate::numeric::vector::{add_scaled, gather};

/// A product of curves, each named by its input and its place among that input's curves, in order of input.
pub type Term = Vec<(usize, usize)>;

/// Values by input, then curve, then row.
pub type Drawn = [Vec<Vec<f64>>];

pub enum Source<'a> {
    Covariate(&'a [f64]),
    /// The arm, and the column that marks its rows.
    Arm(usize, &'a [f64]),
    /// Terms in earlier inputs, with their coefficients.
    Sum(Vec<(Term, f64)>),
}

pub struct Input<'a> {
    pub source: Source<'a>,
    pub curves: Curves,
}

impl Source<'_> {
    /// Its values at these rows, had they all been in `arm`, or else in their own arms.
    pub fn values(&self, rows: &[u32], arm: Option<usize>, earlier: &Drawn) -> Vec<f64> {
        match (self, arm) {
            (Self::Arm(own, _), Some(arm)) => vec![f64::from(*own == arm); rows.len()],
            (Self::Arm(_, column) | Self::Covariate(column), _) => gather(column, rows),
            (Self::Sum(terms), _) => {
                let mut total = vec![0.0; rows.len()];
                terms.iter().for_each(|(term, slope)| add_scaled(&mut total, *slope, &product(term, earlier)));
                total
            }
        }
    }
}

pub fn product(term: &Term, drawn: &Drawn) -> Vec<f64> {
    let mut values = drawn[term[0].0][term[0].1].clone();
    for &(input, curve) in &term[1..] {
        values.iter_mut().zip(&drawn[input][curve]).for_each(|(value, factor)| *value *= factor);
    }
    values
}

/// These curves of each input, each as a term.
pub fn curves_of(inputs: &[usize], curves: std::ops::Range<usize>) -> Vec<Term> {
    inputs.iter().flat_map(|&input| curves.clone().map(move |curve| vec![(input, curve)])).collect()
}

/// The products of two different inputs' lines.
pub fn pairs(left: &[usize], right: &[usize]) -> Vec<Term> {
    let with = |&one| right.iter().filter(move |&&other| other != one).map(move |&other| vec![(one, 0), (other, 0)]);
    left.iter().flat_map(with).collect()
}

/// The term with one more degree in this input.
pub fn raised(term: &Term, input: usize) -> Term {
    let mut term = term.clone();
    match term.iter_mut().find(|factor| factor.0 == input) {
        Some(factor) => factor.1 += 1,
        None => term.push((input, 0)),
    }
    term
}
