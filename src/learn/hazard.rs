//! A hazard as a 0/1 target: each row appears once for each period of follow-up.

use super::{Goal, Model};
use crate::numeric::regression::Family;
use crate::numeric::summary::sorted;
use crate::numeric::vector::gather;
use crate::sample::{FollowUp, Observed};
use serde::Serialize;
use std::rc::Rc;

/// Times are rounded up to one of this many steps. Each then holds too few rows for their order to matter.
const MOST_STEPS: usize = 200;
/// The covariates' effect on a hazard may differ between this many periods.
const MOST_PERIODS: usize = 4;
const EVENTS_PER_PERIOD: usize = 100;
const MOST_CELLS: usize = 6_000_000;
/// With fewer endings of a kind, nothing can be learned of who has them.
const FEWEST_ENDINGS: usize = 10;

/// How follow-up ends before the horizon.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Ending {
    Event,
    Leaving,
}

/// Follow-up to the horizon, in steps.
pub struct Timeline {
    /// The time at which each step ends. The last is the horizon.
    pub ends: Vec<f64>,
    /// The step in which each row's follow-up ends, or the number of steps if it outlasts them.
    pub last_steps: Vec<u8>,
    /// The step after each period.
    pub period_ends: Vec<usize>,
    events: Rc<Vec<f64>>,
}

impl Timeline {
    pub fn new(observed: &Observed, FollowUp { times, horizon }: &FollowUp) -> Self {
        let known = (0..times.len()).filter(|&row| observed.response.is_seen(row) && times[row] < *horizon);
        let mut ends = sorted(known.map(|row| times[row]).collect());
        let ascending = ends.clone();
        ends.dedup();
        if ends.len() >= MOST_STEPS {
            ends = (1..MOST_STEPS).map(|step| ascending[step * ascending.len() / MOST_STEPS]).collect();
            ends.dedup();
        }
        ends.push(*horizon);
        let last_steps: Vec<u8> = times.iter().map(|&time| ends.partition_point(|&end| end < time) as u8).collect();
        let mut timeline = Self { ends, last_steps, period_ends: Vec::new(), events: observed.response.values.clone() };
        let mut steps =
            Vec::from_iter(timeline.endings(observed, Ending::Event).map(|row| usize::from(timeline.last_steps[row])));
        steps.sort_unstable();
        let affordable = MOST_CELLS / (times.len() * (observed.covariates.columns.len() + MOST_PERIODS));
        let periods = (steps.len() / EVENTS_PER_PERIOD).min(affordable).clamp(1, MOST_PERIODS);
        let cuts = (1..periods).map(|period| steps[period * steps.len() / periods] + 1);
        timeline.period_ends = cuts.chain([timeline.ends.len()]).collect();
        timeline.period_ends.dedup();
        timeline
    }

    /// How the row's follow-up ends, if that matters by the horizon. Events come before leaving in the same step.
    pub fn ending(&self, row: usize) -> Option<Ending> {
        let (steps_left, is_event) = (self.ends.len() - usize::from(self.last_steps[row]), self.events[row] == 1.0);
        if is_event { (steps_left > 0).then_some(Ending::Event) } else { (steps_left > 1).then_some(Ending::Leaving) }
    }

    fn endings(&self, observed: &Observed, kind: Ending) -> impl Iterator<Item = usize> {
        (0..self.last_steps.len()).filter(move |&row| observed.response.is_seen(row) && self.ending(row) == Some(kind))
    }

    pub fn can_learn(&self, observed: &Observed, kind: Ending) -> bool {
        self.endings(observed, kind).count() >= FEWEST_ENDINGS
    }

    /// The chance of this ending in each period, for a row that reaches it. Rows come period after period, and one whose
    /// follow-up ends in the other way counts for the part of the period that it saw.
    pub fn model(&self, observed: &Observed, kind: Ending) -> Model {
        let (row_count, counts) = (observed.row_count(), observed.weights_if_seen());
        let rows: Vec<u32> = self.period_ends.iter().flat_map(|_| 0..row_count as u32).collect();
        let (mut target, mut weights, mut start) = (Vec::new(), Vec::new(), 0);
        for &end in &self.period_ends {
            for (row, &last) in self.last_steps.iter().enumerate() {
                let ending = self.ending(row).filter(|_| (start..end).contains(&usize::from(last)));
                let seen_steps = (usize::from(last) + 1).clamp(start, end) - start;
                let part = if ending == Some(kind) { 1.0 } else { seen_steps as f64 / (end - start) as f64 };
                target.push(f64::from(ending == Some(kind)));
                weights.push(counts[row] * part);
            }
            start = end;
        }
        let repeated =
            |values: Rc<Vec<f64>>| if rows.len() == row_count { values } else { Rc::new(gather(&values, &rows)) };
        let period = |period: usize| Rc::new((0..rows.len()).map(|at| f64::from(at / row_count == period)).collect());
        Model {
            columns: observed
                .covariates
                .shared()
                .into_iter()
                .map(repeated)
                .chain((1..self.period_ends.len()).map(period))
                .collect(),
            goal: Goal::MeanByArm(Family::Binary, Rc::new(target)),
            arms: observed.arms.take(&rows),
            sampling: observed.sampling.take_copies(&rows),
            weights: Some(Rc::new(weights)),
        }
    }
}
