//! Times to events. Each row's censored follow-up becomes a number, which the estimators then treat as any outcome.

pub mod cox;
mod kaplan_meier;
mod transform;

pub(super) use kaplan_meier::pseudo_outcome as kaplan_meier;
pub use transform::Hazards;

use super::{Outcome, Quantity};
use crate::learn::hazard::Timeline;
use crate::numeric::rank::Ranking;
use crate::sample::{FollowUp, Observed};

/// Curves are worked out at each time of an event if there are no more than this, and otherwise at even intervals.
const MOST_TIMES: usize = 48;
const FEWEST_TIMES: usize = 8;
/// Rows times curve points, each of which holds an outcome and its models.
const MOST_CELLS: usize = 1_000_000;

pub struct Survival {
    /// Where the curves are worked out. The last is the horizon.
    pub times: Vec<f64>,
    /// Whether no event falls between those.
    pub is_exact: bool,
    timeline: Timeline,
    /// The rows by follow-up time.
    order: Vec<u32>,
    /// The risk by each of `times`, and then the time lost. Empty without hazard models.
    pub(super) transformed: Vec<Outcome>,
}

impl Survival {
    pub(super) fn new(observed: &Observed) -> Option<Self> {
        let follow_up @ FollowUp { times: followed, horizon } = observed.response.follow_up.as_ref()?;
        let (timeline, order) = (Timeline::new(observed, follow_up), Ranking::of(followed).rows(followed.len()));
        let events = order.iter().map(|&row| row as usize).filter(|&row| observed.response.values[row] == 1.0);
        let mut times: Vec<f64> =
            events.map(|row| followed[row]).take_while(|time| time < horizon).chain([*horizon]).collect();
        times.dedup();
        let most = (MOST_CELLS / followed.len()).clamp(FEWEST_TIMES, MOST_TIMES);
        let ends = &timeline.ends;
        let is_exact = times.len() <= most && times.iter().all(|time| ends.contains(time));
        if !is_exact {
            let step_by = |time: f64| ends[ends.partition_point(|&end| end <= time).saturating_sub(1)];
            times = (1..most).map(|k| step_by(horizon * k as f64 / most as f64)).chain([*horizon]).collect();
            times.dedup();
        }
        Some(Self { times, is_exact, timeline, order, transformed: Vec::new() })
    }

    pub fn horizon(&self) -> f64 {
        self.times[self.times.len() - 1]
    }

    pub(super) fn transformed(&self, quantity: Quantity) -> &Outcome {
        &self.transformed[match quantity {
            Quantity::RiskAt(point) => point,
            Quantity::Mean => self.times.len() - 1,
            Quantity::TimeLost => self.times.len(),
        }]
    }

    /// The rows that share each follow-up time, from the earliest.
    fn ties<'a>(&'a self, times: &'a [f64]) -> impl DoubleEndedIterator<Item = &'a [u32]> {
        self.order.chunk_by(|&left, &right| times[left as usize] == times[right as usize])
    }
}

fn follow_up_times(observed: &Observed) -> &[f64] {
    observed.response.follow_up.as_ref().map_or(&[], |follow_up| &follow_up.times)
}
