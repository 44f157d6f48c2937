//! The weighted Kaplan-Meier estimate, as the weighted mean of its infinitesimal-jackknife pseudo-values.

use super::{Survival, follow_up_times};
use crate::estimate::{Outcome, Quantity};
use crate::sample::{Arms, Observed};
use std::rc::Rc;

/// One follow-up time in one arm.
struct Moment<'a> {
    rows: &'a [u32],
    time: f64,
    hazard: f64,
    /// The weight still at risk after its events, which come before any leaving.
    survivors: f64,
    survival: f64,
}

fn rows_in<'a>(arms: &'a Arms, arm: usize, rows: &'a [u32]) -> impl Iterator<Item = usize> + 'a {
    rows.iter().map(|&row| row as usize).filter(move |&row| arms.of(row) == arm)
}

pub fn pseudo_outcome(survival: &Survival, observed: &Observed, weights: &[f64], quantity: Quantity) -> Outcome {
    let (arms, times, events) = (&observed.arms, follow_up_times(observed), &observed.response.values);
    let end = if let Quantity::RiskAt(point) = quantity { survival.times[point] } else { survival.horizon() };
    let mut values = vec![0.0; weights.len()];
    for arm in arms.all() {
        let own = |rows| rows_in(arms, arm, rows);
        // Summed from the end, so that nobody is left at risk after the last row.
        let (mut moments, mut total) = (Vec::new(), 0.0);
        for rows in survival.ties(times).rev() {
            let (time, mut failed) = (times[rows[0] as usize], 0.0);
            for row in own(rows) {
                let fails = events[row] * f64::from(time <= end);
                (failed, total) = (failed + weights[row] * fails, total + weights[row] * (1.0 - fails));
            }
            let hazard = if failed > 0.0 { failed / (total + failed) } else { 0.0 };
            moments.push(Moment { rows, time: time.min(end), hazard, survivors: total, survival: 1.0 });
            total += failed;
        }
        moments.reverse();
        let left = moments.iter_mut().fold(1.0, |left, moment| {
            moment.survival = left * (1.0 - moment.hazard);
            moment.survival
        });
        // How much the quantity rises with a hazard at each moment, per unit of the chance of outliving it.
        let (mut levers, mut estimate) = (vec![left; moments.len()], 1.0 - left);
        if quantity == Quantity::TimeLost {
            let (mut area, mut later) = (0.0, end);
            for (lever, moment) in levers.iter_mut().zip(&moments).rev() {
                area += moment.survival * (std::mem::replace(&mut later, moment.time) - moment.time) / end;
                *lever = area;
            }
            estimate = 1.0 - area - later / end;
        }
        let mut expected = 0.0;
        for (moment, lever) in moments.iter().zip(levers) {
            let jump =
                if moment.hazard > 0.0 && moment.survivors > 0.0 { total * lever / moment.survivors } else { 0.0 };
            expected += moment.hazard * jump;
            own(moment.rows).for_each(|row| values[row] = estimate + events[row] * jump - expected);
        }
    }
    Outcome { values: Rc::new(values), ..Outcome::default() }
}
