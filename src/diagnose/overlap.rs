//! Whether the scores leave the estimand's rows anyone to be compared with.

use super::scoring::separation;
use crate::calibrate::propensity::{Scores, Target};
use crate::notice::Notice;
use crate::numeric::summary::{quantile, sorted};
use crate::sample::{Counterparts, MIN_ARM_ROWS, Observed};
use crate::weigh::{Chances, WeightPolicy};
use crate::words::excerpt;

/// Below this AUC, at which a treated row outscores a control 49 times in 50, there is always someone.
const SEPARATED_AUC: f64 = 0.98;
const LEAST_COMPARABLE_SHARE: f64 = 0.5;
/// A chance below this is noted.
const POSITIVITY: f64 = 0.001;

pub struct Overlap {
    /// Of the arm that is most easily told from the others.
    pub auc: f64,
    /// The most rows of an arm that score no higher than as many other rows, in the arm where that is least.
    pub crossed_rows: usize,
    /// The share of the estimand's rows whose scores lie among those of every arm that they need.
    pub comparable_share: f64,
}

impl Overlap {
    pub fn new(chances: &Chances, wanted: Counterparts) -> Self {
        let arms = &chances.classes;
        let auc = chances.judged().map(|(scores, target)| separation(scores, target).auc).fold(0.0, f64::max);
        if auc < 2.0 * SEPARATED_AUC - 1.02 {
            return Self { auc, crossed_rows: usize::MAX, comparable_share: 1.0 };
        }
        let is_counted = |row: &usize| wanted != Counterparts::ForTreated || arms.of(*row) == arms.treated;
        let population: Vec<usize> = (0..arms.codes().len()).filter(is_counted).collect();
        let (mut comparable, mut crossed_rows) = (population.clone(), usize::MAX);
        for arm in arms.all() {
            let rows = || chances.of(arm).iter().zip(arms.indicator(arm));
            let [others, own] =
                [0.0, 1.0].map(|side| sorted(rows().filter(|(_, a)| **a == side).map(|(&p, _)| p).collect()));
            crossed_rows =
                crossed_rows.min(own.iter().zip(others.iter().rev()).take_while(|(own, other)| own <= other).count());
            let lowest = quantile(&own, 1.0 / own.len() as f64);
            comparable.retain(|&row| !wanted.needs(arms, arm) || arms.of(row) == arm || chances.of(arm)[row] >= lowest);
        }
        Self { auc, crossed_rows, comparable_share: comparable.len() as f64 / population.len() as f64 }
    }

    pub fn has_few_crossed(&self) -> bool {
        self.crossed_rows < MIN_ARM_ROWS
    }

    pub fn fails(&self) -> bool {
        self.auc >= SEPARATED_AUC && (self.has_few_crossed() || self.comparable_share < LEAST_COMPARABLE_SHARE)
    }

    /// Whether another draw of the folds might fail.
    pub fn is_doubtful(&self) -> bool {
        self.crossed_rows < 2 * MIN_ARM_ROWS || self.comparable_share < 1.5 * LEAST_COMPARABLE_SHARE
    }
}

/// `advice` ends the message.
pub fn positivity_notice(chances: &Chances, policy: &WeightPolicy, advice: &str) -> Option<Notice> {
    let (arms, wanted) = (&chances.classes, policy.estimand.counterparts());
    let needed: Vec<&[f64]> = arms.all().filter(|&arm| wanted.needs(arms, arm)).map(|arm| chances.of(arm)).collect();
    let is_extreme = |&row: &usize| needed.iter().any(|chance| chance[row] < POSITIVITY) && policy.keeps(chances, row);
    let extreme = (0..arms.codes().len()).filter(is_extreme).count();
    let message = format!(
        "In {extreme} of the rows, the chance of an arm that the estimate needs is below {POSITIVITY}. Such rows have almost \
         no counterpart in it; {advice}."
    );
    (extreme > 0).then(|| Notice::new("positivity", message))
}

/// The covariate that tells an arm from the others by itself, if there is one.
pub fn separating_covariate(Observed { arms, covariates, sampling, .. }: &Observed) -> Option<String> {
    let separates = |arm: usize, values: Vec<f64>| {
        let auc = separation(&Scores::new(values), Target { values: arms.indicator(arm), sampling }).auc;
        auc.max(1.0 - auc) >= SEPARATED_AUC
    };
    // A category scores each row by the arm's share of its level.
    let shares = |arm: usize, levels: std::ops::Range<usize>| {
        let mut codes = vec![0; arms.codes().len()];
        for (level, code) in covariates.columns[levels.clone()].iter().zip(1..) {
            codes.iter_mut().zip(level.values.iter()).filter(|(_, x)| **x == 1.0).for_each(|(own, _)| *own = code);
        }
        let mut counts = vec![[0.0; 2]; levels.len() + 1];
        codes.iter().zip(arms.indicator(arm)).for_each(|(&code, &a)| counts[code][a as usize] += 1.0);
        codes.iter().map(|&code| counts[code][1] / (counts[code][0] + counts[code][1])).collect()
    };
    let found = covariates.variables.iter().find(|variable| {
        arms.scored().any(|arm| match variable.dummies() {
            Some(levels) => separates(arm, shares(arm, levels)),
            None => variable
                .columns
                .clone()
                .chain(variable.gaps)
                .any(|at| separates(arm, covariates.columns[at].values.to_vec())),
        })
    });
    found.map(|variable| excerpt(&variable.name))
}
