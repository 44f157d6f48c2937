//! How the rows were sampled: their weights, and the units and strata that folds, resamples and variances respect.

use super::Arms;
use super::folds::Folds;
use crate::numeric::random::Seed;
use crate::numeric::vector::{dot, gather, sum};
use std::borrow::Cow;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub struct Sampling {
    /// Positive, with mean 1.
    weights: Rc<Vec<f64>>,
    is_weighted: bool,
    /// `None` where the rows are independent.
    units: Option<Units>,
    /// Rows with the same number stay in one fold.
    companions: Option<Rc<Vec<u32>>>,
}

#[derive(Clone, Debug)]
pub struct Units {
    pub of_row: Rc<Vec<u32>>,
    /// The stratum of each unit, from 0, whether or not it has rows here.
    pub strata: Rc<Vec<u32>>,
    pub freedom: f64,
}

impl Units {
    /// The units of each stratum.
    pub fn by_stratum(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.strata.iter().max().map_or(0, |&last| last as usize + 1)];
        self.strata.iter().zip(0..).for_each(|(&stratum, unit)| members[stratum as usize].push(unit));
        members
    }
}

impl Sampling {
    pub fn independent(row_count: usize) -> Self {
        Self { weights: Rc::new(vec![1.0; row_count]), is_weighted: false, units: None, companions: None }
    }

    /// With these positive weights, on any scale.
    pub fn weighted(self, weights: &[f64]) -> Self {
        if weights.iter().all(|&weight| weight == weights[0]) {
            return Self { weights: Rc::new(vec![1.0; weights.len()]), is_weighted: false, ..self };
        }
        let mean = sum(weights) / weights.len() as f64;
        Self { weights: Rc::new(weights.iter().map(|weight| weight / mean).collect()), is_weighted: true, ..self }
    }

    /// Folds keep each unit whole, unless the models are to learn its own level from its other rows.
    pub fn in_units(self, units: Units, are_adjusted_for: bool) -> Self {
        Self { companions: (!are_adjusted_for).then(|| units.of_row.clone()), units: Some(units), ..self }
    }

    pub fn weights(&self) -> &Rc<Vec<f64>> {
        &self.weights
    }

    /// `None` where all are equal, which fits can take the quicker way.
    pub fn unequal_weights(&self) -> Option<&Rc<Vec<f64>>> {
        self.is_weighted.then_some(&self.weights)
    }

    pub fn units(&self) -> Option<&Units> {
        self.units.as_ref()
    }

    /// The weighted mean.
    pub fn mean(&self, values: &[f64]) -> f64 {
        dot(values, &self.weights) / sum(&self.weights)
    }

    /// These rows, in this order and without repeats. Their weights and units stay as they are.
    pub fn take(&self, rows: &[u32]) -> Self {
        let take = |all: &Rc<Vec<u32>>| Rc::new(gather(all, rows));
        Self {
            weights: Rc::new(if self.is_weighted { gather(&self.weights, rows) } else { vec![1.0; rows.len()] }),
            is_weighted: self.is_weighted,
            units: self.units.as_ref().map(|units| Units { of_row: take(&units.of_row), ..units.clone() }),
            companions: self.companions.as_ref().map(take),
        }
    }

    /// The same, where rows may repeat. Copies of a row stay in one fold.
    pub fn take_copies(&self, rows: &[u32]) -> Self {
        let taken = self.take(rows);
        Self { companions: taken.companions.clone().or_else(|| Some(Rc::new(rows.to_vec()))), ..taken }
    }

    /// Among `rows`, the arm of each set of companions (that of its first row), and each row's place in that list.
    pub fn companies(&self, arms: &Arms, rows: &[u32]) -> (Vec<u8>, Vec<u32>) {
        let Some(companions) = &self.companions else {
            return (gather(arms.codes(), rows), (0..rows.len() as u32).collect());
        };
        let company = |row: u32| companions[row as usize] as usize;
        let mut places = vec![u32::MAX; rows.iter().map(|&row| company(row) + 1).max().unwrap_or(0)];
        let mut first_arms = Vec::new();
        let mut place_of = |row: u32| {
            let place = &mut places[company(row)];
            if *place == u32::MAX {
                *place = first_arms.len() as u32;
                first_arms.push(arms.codes()[row as usize]);
            }
            *place
        };
        let of_row = rows.iter().map(|&row| place_of(row)).collect();
        (first_arms, of_row)
    }

    /// Divides `rows` at random, with each arm spread evenly.
    pub fn folds(&self, arms: &Arms, rows: Vec<u32>, count: usize, seed: Seed) -> Folds {
        let (first_arms, companies) = self.companies(arms, &rows);
        Folds::new(rows, &first_arms, &companies, count, seed)
    }

    /// Whether each row is in the second of two random halves. Units 0 and 1 are parted by a coin, then 2 and 3, and so
    /// on, so a row stays in its half when rows are added.
    pub fn halves(&self, seed: Seed) -> Vec<bool> {
        let (mut coins, row_count) = (seed.stream("halves"), self.weights.len());
        let mut flip = false;
        let mut side = |place: usize| {
            flip = if place.is_multiple_of(2) { coins.uniform() < 0.5 } else { !flip };
            flip
        };
        let Some(units) = &self.units else { return (0..row_count).map(side).collect() };
        let (mut sides, mut places) = (vec![None; units.strata.len()], 0..);
        let mut next = || side(places.next().unwrap_or(0));
        units.of_row.iter().map(|&unit| *sides[unit as usize].get_or_insert_with(&mut next)).collect()
    }

    /// The rows of a bootstrap sample, in order, and how they were sampled. Units are drawn within their strata, one
    /// fewer than there are, which makes the variance unbiased however few those are (Rao and Wu, 1988).
    pub fn resample(&self, seed: Seed) -> (Vec<u32>, Self) {
        let (mut stream, row_count) = (seed.stream("rows"), self.weights.len());
        let mut copies = vec![0; self.units.as_ref().map_or(row_count, |units| units.strata.len())];
        let mut factors = vec![1.0; copies.len()];
        match &self.units {
            None => (0..row_count).for_each(|_| copies[stream.below(row_count)] += 1),
            Some(units) => units.by_stratum().iter().for_each(|members| {
                (1..members.len()).for_each(|_| copies[members[stream.below(members.len())] as usize] += 1);
                let factor = members.len() as f64 / (members.len() as f64 - 1.0);
                members.iter().for_each(|&unit| factors[unit as usize] = factor);
            }),
        }
        let unit = |row: u32| self.units.as_ref().map_or(row, |units| units.of_row[row as usize]) as usize;
        let rows: Vec<u32> =
            (0..row_count as u32).flat_map(|row| std::iter::repeat_n(row, copies[unit(row)])).collect();
        let weights: Vec<f64> = rows.iter().map(|&row| self.weights[row as usize] * factors[unit(row)]).collect();
        let sampling = self.take_copies(&rows).weighted(&weights);
        (rows, sampling)
    }

    /// The sum in each unit of values that belong to the rows from `start` on.
    pub fn unit_totals<'a>(&self, start: usize, values: &'a [f64]) -> Cow<'a, [f64]> {
        let Some(units) = &self.units else { return Cow::Borrowed(values) };
        let mut totals = vec![0.0; units.strata.len()];
        units.of_row[start..].iter().zip(values).for_each(|(&unit, value)| totals[unit as usize] += value);
        Cow::Owned(totals)
    }

    /// Independent parts of an estimate's error, from the influence values of the rows from `start` on. Their squares
    /// add up to its variance, and their products with another estimate's to the covariance.
    pub fn deviations<'a>(&self, start: usize, influence: &'a [f64]) -> Cow<'a, [f64]> {
        let mut totals = self.unit_totals(start, influence);
        if let Some(Units { strata, .. }) = &self.units {
            let mut sums = vec![(0.0, 0.0); strata.iter().max().map_or(0, |&last| last as usize + 1)];
            for (&stratum, total) in strata.iter().zip(totals.iter()) {
                let (count, sum) = &mut sums[stratum as usize];
                (*count, *sum) = (*count + 1.0, *sum + total);
            }
            for (&stratum, total) in strata.iter().zip(totals.to_mut()) {
                let (count, sum) = sums[stratum as usize];
                *total = (*total - sum / count) * f64::sqrt(count / (count - 1.0));
            }
        }
        totals
    }

    /// The degrees of freedom of a variance: units less strata, and infinite for independent rows.
    pub fn freedom(&self) -> f64 {
        self.units.as_ref().map_or(f64::INFINITY, |units| units.freedom)
    }

    /// The same for a statistic of these rows alone, which has no more than their units less one.
    pub fn freedom_among(&self, rows: std::ops::Range<usize>) -> f64 {
        let Some(units) = self.units.as_ref().filter(|_| rows.len() < self.weights.len()) else {
            return self.freedom();
        };
        let mut is_met = vec![false; units.strata.len()];
        let met =
            units.of_row[rows].iter().filter(|&&unit| !std::mem::replace(&mut is_met[unit as usize], true)).count();
        units.freedom.min(met as f64 - 1.0)
    }

    /// What makes the variance of a least-squares fit to independent rows unbiased. Units have a factor of their own.
    pub fn small_sample_factor(&self, rows: usize, terms: usize) -> f64 {
        if self.units.is_some() { 1.0 } else { rows as f64 / rows.saturating_sub(terms).max(1) as f64 }
    }
}
