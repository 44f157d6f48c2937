//! The doubly robust transformation of censored times: a row's modelled risk, plus what it was seen to do beyond its
//! model, weighted by its chance of still being followed. It is unbiased if either hazard is right.

use super::{Survival, follow_up_times};
use crate::estimate::{Modelled, Outcome};
use crate::learn::hazard::{Ending, Timeline};
use crate::numeric::math::ln;
use crate::sample::{MAX_ARMS, Observed};
use std::rc::Rc;

/// No row stands for more than fifty who left.
const LEAST_FOLLOWED: f64 = 0.02;

/// Predictions of [`Timeline::model`] under each arm. Each is empty where there was too little to learn from.
#[derive(Default)]
pub struct Hazards {
    pub event: Vec<Vec<f64>>,
    pub leaving: Vec<Vec<f64>>,
}

/// Each row's relative hazard under each arm, in one period.
fn relative(chances: &[Vec<f64>], observed: &Observed, period: usize) -> Vec<Vec<f64>> {
    let rows = period * observed.row_count()..(period + 1) * observed.row_count();
    let rate = |&chance: &f64| -ln(1.0 - chance.clamp(1e-9, 0.999));
    let of_arm = |arm: usize| {
        chances.get(arm).map_or_else(|| vec![1.0; rows.len()], |own| own[rows.clone()].iter().map(rate).collect())
    };
    observed.arms.all().map(of_arm).collect()
}

/// What multiplies each arm's relative hazards in this step so that they expect as many endings as there were, as in
/// Breslow's estimate. That gives the hazard its course within a period, and calibrates it.
fn baseline(
    timeline: &Timeline,
    observed: &Observed,
    weights: &[f64],
    rates: &[f64],
    step: usize,
    kind: Ending,
) -> [f64; MAX_ARMS] {
    let (mut seen, mut expected) = ([0.0; MAX_ARMS], [0.0; MAX_ARMS]);
    for (row, &last) in timeline.last_steps.iter().enumerate().filter(|&(_, &last)| usize::from(last) >= step) {
        let (arm, ending) =
            (observed.arms.of(row), (usize::from(last) == step).then(|| timeline.ending(row)).flatten());
        if kind == Ending::Event || ending != Some(Ending::Event) {
            seen[arm] += weights[row] * f64::from(ending == Some(kind));
            expected[arm] += weights[row] * rates[row];
        }
    }
    std::array::from_fn(|arm| if seen[arm] > 0.0 { seen[arm] / expected[arm] } else { 0.0 })
}

/// How long the risk at the end of each step holds, as a share of the horizon: from the mean time of its events to
/// that of the next step's.
fn durations(survival: &Survival, observed: &Observed) -> Vec<f64> {
    let (timeline, times) = (&survival.timeline, follow_up_times(observed));
    let mut totals = vec![(0.0, 0.0); timeline.ends.len()];
    for row in (0..times.len()).filter(|&row| timeline.ending(row) == Some(Ending::Event)) {
        let (count, total) = &mut totals[usize::from(timeline.last_steps[row])];
        (*count, *total) = (*count + 1.0, *total + times[row]);
    }
    let moments =
        totals.iter().zip(&timeline.ends).map(|(&(count, total), &end)| if count > 0.0 { total / count } else { end });
    let moments: Vec<f64> = moments.chain([survival.horizon()]).collect();
    moments.windows(2).map(|pair| (pair[1] - pair[0]) / survival.horizon().max(f64::MIN_POSITIVE)).collect()
}

fn outcome(observed: &Observed, models: Vec<Vec<f64>>, surprises: &[f64]) -> Outcome {
    let values = observed.arms.own(&models).iter().zip(surprises).map(|(risk, surprise)| risk + surprise).collect();
    Outcome { values: Rc::new(values), models, ..Outcome::default() }
}

fn transform(survival: &Survival, observed: &Observed, hazards: &Hazards) -> Vec<Outcome> {
    let (timeline, arms, weights) = (&survival.timeline, &observed.arms, observed.weights_if_seen());
    let (zeros, durations) = (vec![0.0; weights.len()], durations(survival, observed));
    let (mut risks, mut surprises, mut followed) =
        (vec![zeros.clone(); arms.count()], zeros.clone(), vec![1.0; zeros.len()]);
    let (mut lost, mut lost_surprises) = (risks.clone(), zeros);
    let (mut outcomes, mut start) = (Vec::new(), 0);
    for (period, &end) in timeline.period_ends.iter().enumerate() {
        let rates = relative(&hazards.event, observed, period);
        let (own_rates, leaving_rates) = (arms.own(&rates), arms.own(&relative(&hazards.leaving, observed, period)));
        for (step, duration) in durations.iter().enumerate().take(end).skip(std::mem::replace(&mut start, end)) {
            let events = baseline(timeline, observed, &weights, &own_rates, step, Ending::Event);
            let leavings = baseline(timeline, observed, &weights, &leaving_rates, step, Ending::Leaving);
            for (row, &last) in timeline.last_steps.iter().enumerate() {
                let (arm, last) = (arms.of(row), usize::from(last));
                let hazard = (own_rates[row] * events[arm]).min(1.0);
                surprises[row] *= 1.0 - hazard;
                if last >= step {
                    let fails = last == step && timeline.ending(row) == Some(Ending::Event);
                    surprises[row] += (f64::from(fails) - hazard) / followed[row];
                    followed[row] = (followed[row] * (1.0 - leaving_rates[row] * leavings[arm])).max(LEAST_FOLLOWED);
                }
                lost_surprises[row] += duration * surprises[row];
            }
            for arm in arms.all() {
                for ((risk, lost), rate) in risks[arm].iter_mut().zip(&mut lost[arm]).zip(&rates[arm]) {
                    *risk += (1.0 - *risk) * (rate * events[arm]).min(1.0);
                    *lost += duration * *risk;
                }
            }
            if survival.times.get(outcomes.len()) == Some(&timeline.ends[step]) {
                outcomes.push(outcome(observed, risks.clone(), &surprises));
            }
        }
    }
    outcomes.push(outcome(observed, lost, &lost_surprises));
    outcomes
}

impl Modelled {
    pub fn with_hazards(mut self, hazards: &Hazards) -> Self {
        if let Some(survival) = &mut self.survival {
            survival.transformed = transform(survival, &self.observed, hazards);
        }
        self
    }
}
