//! One covariate's whole distribution in each arm, which can differ where the means agree.

use crate::numeric::rank::Ranking;
use crate::sample::{Arms, Measure};

const MOST_POINTS: usize = 200;
/// The rows at each end that the curves leave out, so that an outlier does not squeeze the rest.
const TAIL: f64 = 0.002;

/// For each arm, the share of its weight at or below each of some values: `[value, share]`.
pub fn cumulative(measure: &Measure, arms: &Arms, weights: &[f64]) -> Vec<Vec<[f64; 2]>> {
    let (values, shares) = (&measure.values, arms.shares(&measure.where_present(weights)));
    let mut rows = Ranking::of(values).rows(values.len());
    rows.retain(|&row| measure.gaps.is_none_or(|gaps| gaps[row as usize] == 0.0));
    let tail = (TAIL * rows.len() as f64) as usize;
    let (mut curves, mut reached, mut next) = (vec![Vec::new(); arms.count()], vec![0.0; arms.count()], tail);
    for (rank, row) in rows.iter().map(|&row| row as usize).enumerate() {
        reached[arms.of(row)] += shares[row];
        let ends_tie = rows.get(rank + 1).is_none_or(|&after| values[after as usize] > values[row]);
        if ends_tie && rank >= next {
            curves.iter_mut().zip(&reached).for_each(|(curve, &share)| curve.push([values[row], share]));
            let last = rows.len() - 1 - tail;
            next = if rank >= last { usize::MAX } else { (rank + 1 + rows.len() / MOST_POINTS).min(last) };
        }
    }
    curves
}
