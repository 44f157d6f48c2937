//! The weighted Cox model of one arm against the reference, over all of follow-up, with Efron's handling of ties.

use super::{Survival, follow_up_times};
use crate::numeric::math::exp;
use crate::sample::Observed;
use crate::weigh::Linearised;

const MAX_STEPS: usize = 50;
/// Past this log ratio an arm has, in effect, no events.
const ENDLESS: f64 = 15.0;

/// One follow-up time. Pairs hold the reference's weight and the other arm's.
struct Moment<'a> {
    rows: &'a [u32],
    at_risk: [f64; 2],
    failed: [f64; 2],
    events: usize,
}

impl Moment<'_> {
    /// For each tied event in turn: the share of the tie already gone, the step of the baseline hazard, and the chance
    /// that the event is the other arm's.
    fn turns(&self, ratio: f64) -> impl Iterator<Item = (f64, f64, f64)> {
        (0..self.events).map(move |turn| {
            let gone = turn as f64 / self.events as f64;
            let [reference, other] = [0, 1].map(|side| self.at_risk[side] - gone * self.failed[side]);
            let total = reference + ratio * other;
            (gone, (self.failed[0] + self.failed[1]) / self.events as f64 / total, ratio * other / total)
        })
    }
}

/// The log hazard ratio, and its dependence on each row's weight. It is NaN where the likelihood has no maximum.
pub fn log_hazard_ratio(survival: &Survival, observed: &Observed, weights: &[f64], arm: usize) -> (f64, Linearised) {
    let side =
        |row: usize| [0, arm].iter().position(|&own| own == observed.arms.of(row)).filter(|_| weights[row] > 0.0);
    let (fails, mut at_risk) = (|row: usize| observed.response.values[row] == 1.0, [0.0; 2]);
    let moment = |rows| {
        let mut moment = Moment { rows, at_risk, failed: [0.0; 2], events: 0 };
        for (row, side) in rows.iter().filter_map(|&row: &u32| Some((row as usize, side(row as usize)?))) {
            at_risk[side] += weights[row];
            moment.failed[side] += weights[row] * f64::from(fails(row));
            moment.events += usize::from(fails(row));
        }
        Moment { at_risk, ..moment }
    };
    let moments: Vec<Moment> = survival.ties(follow_up_times(observed)).rev().map(moment).collect();
    let (mut estimate, mut information) = (0.0, 0.0);
    for _ in 0..MAX_STEPS {
        let (mut score, ratio) = (0.0, exp(estimate));
        information = 0.0;
        for moment in moments.iter().filter(|moment| moment.events > 0) {
            let each = (moment.failed[0] + moment.failed[1]) / moment.events as f64;
            score += moment.failed[1];
            for (_, _, chance) in moment.turns(ratio) {
                (score, information) = (score - each * chance, information + each * chance * (1.0 - chance));
            }
        }
        estimate += (score / information).clamp(-1.0, 1.0);
        if (score / information).abs() < 1e-11 {
            break;
        }
    }
    // Each row's score residual: what it did, less what was expected of it while it was at risk.
    let (ratio, mut expected, mut weighted) = (exp(estimate), [0.0; 2], vec![0.0; weights.len()]);
    for moment in moments.iter().rev() {
        let mut if_failing = expected.map(|so_far| -so_far);
        for (gone, step, chance) in moment.turns(ratio) {
            for (side, gap, risk) in [(0, -chance, 1.0), (1, 1.0 - chance, ratio)] {
                expected[side] += gap * risk * step;
                if_failing[side] += gap / moment.events as f64 - (1.0 - gone) * gap * risk * step;
            }
        }
        for (row, side) in moment.rows.iter().filter_map(|&row| Some((row as usize, side(row as usize)?))) {
            weighted[row] = weights[row] * if fails(row) { if_failing[side] } else { -expected[side] } / information;
        }
    }
    (if estimate.abs() < ENDLESS { estimate } else { f64::NAN }, Linearised { weighted, ..Linearised::default() })
}
