//! Whether a column that was not named as the cluster would widen an interval.

use crate::notice::Notice;
use crate::numeric::distribution::wald_tail;
use crate::numeric::vector::{dot, sum};
use crate::words::excerpt;

/// The ratio of variances from which it is noted, and the chance of that in independent rows.
const CLEAR_RATIO: f64 = 1.5;
const LUCK: f64 = 0.001;

/// `groupings` are named columns of codes, and `influence` is that of an estimate which takes the rows as independent.
pub fn notice(groupings: &[(String, Vec<u32>)], influence: &[f64]) -> Option<Notice> {
    let widening = |(name, codes): &(String, Vec<u32>)| {
        let count = codes.iter().max().map_or(0, |&last| last as usize + 1);
        let (mut totals, mut squares) = (vec![0.0; count], vec![0.0; count]);
        for (&code, value) in codes.iter().zip(influence) {
            totals[code as usize] += value;
            squares[code as usize] += value * value;
        }
        let (ratio, groups) =
            (dot(&totals, &totals) / sum(&squares), sum(&squares) * sum(&squares) / dot(&squares, &squares));
        (ratio > CLEAR_RATIO && wald_tail(ratio * groups, groups, f64::INFINITY) < LUCK).then(|| (ratio, excerpt(name)))
    };
    let (ratio, name) = groupings.iter().filter_map(widening).max_by(|left, right| left.0.total_cmp(&right.0))?;
    let message = format!(
        "Rows that share a value of \"{name}\" are alike beyond chance. If they were sampled or treated together, set \
         \"cluster\" to it, which makes the interval about {:.1} times as wide.",
        ratio.sqrt()
    );
    Some(Notice::new("possible-cluster", message))
}
