//! Which balance each score of the calibrator `balance` aims at.

use super::{Chances, Estimand, WeightPolicy};
use crate::calibrate::propensity::{Aim, Calibration, Tilt};
use crate::numeric::summary::mean;
use crate::sample::Observed;
use std::rc::Rc;

/// Where the population of several arms depends on their chances, the two are found in turn this often.
const ROUNDS: usize = 5;

/// Chances of the arms whose weights balance the covariates, for this estimand.
pub(super) fn of_arms(start: &Rc<Chances>, observed: &Observed, estimand: Estimand) -> Rc<Chances> {
    let (covariates, arms) = (observed.covariates.shared(), &observed.arms);
    let aim = match (arms.count(), estimand) {
        (2, Estimand::Ate) => Aim::Both,
        (2, Estimand::Att) if arms.treated == 1 => Aim::Own,
        (2, Estimand::Ato) => Aim::Overlap,
        (2, _) | (_, Estimand::Ate) => Aim::Population(None),
        _ => {
            let policy = WeightPolicy { estimand, ..WeightPolicy::EVERYONE };
            let round = |last: Rc<Chances>, _| {
                // With a mean of 1, the ridge weighs as it does for everyone.
                let mut population = policy.tilt(&last).unwrap_or_default();
                let size = mean(&population);
                population.iter_mut().for_each(|part| *part /= size);
                // The treated rows' own chance is the population, so it is to reproduce their totals.
                let is_population = |arm| estimand == Estimand::Att && arm == arms.treated;
                let aim = |arm| if is_population(arm) { Aim::Overlap } else { Aim::Population(Some(&population)) };
                tilted(start, &covariates, aim)
            };
            return (0..if estimand == Estimand::Att { 2 } else { ROUNDS }).fold(start.clone(), round);
        }
    };
    tilted(start, &covariates, |_| aim)
}

/// Chances of being seen, whose weights make the rows with an outcome resemble all rows.
pub(super) fn of_being_seen(start: &Rc<Chances>, observed: &Observed) -> Rc<Chances> {
    tilted(start, &[&observed.covariates.shared(), observed.arms.dummies()].concat(), |_| Aim::Population(None))
}

fn tilted<'a>(start: &Rc<Chances>, columns: &[Rc<Vec<f64>>], aim: impl Fn(usize) -> Aim<'a>) -> Rc<Chances> {
    let mut maps: Vec<Box<dyn Calibration>> = Vec::new();
    for ((scores, target), class) in start.judged().zip(start.classes.scored()) {
        maps.push(Box::new(Tilt::fit(&scores.values, target, columns, aim(class))));
    }
    Rc::new(Chances::mapped(start, maps))
}
