//! One set of scores on one sample: the estimate with its interval, and the diagnostics.

use super::pipeline::Pipeline;
use super::results::{FirstTwo, Measures, Results};
use crate::diagnose::balance::Balance;
use crate::diagnose::overlap::positivity_notice;
use crate::diagnose::reliability::{Binning, Reliability};
use crate::diagnose::{BeforeAfter, scoring};
use crate::estimate::{Input, Modelled};
use crate::infer::{Adjusted, Effect, Estimates};
use crate::notice::Notice;
use crate::numeric::summary::extent;
use crate::weigh::{Propensity, Weighting};
use crate::words::joined;
use serde::Serialize;

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Assessment {
    #[serde(flatten)]
    pub results: Results,
    /// With several arms, these four are means over their scores.
    pub ici: f64,
    pub brier: f64,
    pub log_loss: f64,
    pub auc: f64,
    pub max_smd: f64,
    pub max_weight: f64,
    pub effective_size: FirstTwo,
    #[serde(skip)]
    pub effective_sizes: Vec<f64>,
    /// One for each score.
    #[serde(skip)]
    pub reliabilities: Vec<Reliability>,
    /// In the order of the balance's names.
    #[serde(skip)]
    pub smds: Vec<f64>,
}

impl Assessment {
    pub fn effect(&self) -> Effect {
        self.results.first.effect
    }

    /// Says why a number is missing, for the scores of this name.
    pub fn absence_notice(&self, name: &str) -> Option<Notice> {
        let (code, missing, cause) = if self.max_weight.is_infinite() {
            ("infinite-weight", "estimate", "a row has no chance of the arm it is in, so its weight is infinite")
        } else if !self.effect().se.is_finite() {
            let missing = if self.effect().estimate.is_finite() { "interval" } else { "estimate" };
            ("no-estimate", missing, "too few rows carry any weight, or a few carry it all")
        } else if self.log_loss.is_infinite() {
            ("infinite-loss", "log loss", "a row has no chance of the arm it is in")
        } else {
            return None;
        };
        Some(Notice::new(code, format!("The {name} scores give no {missing}: {cause}.")))
    }
}

/// Scores with their weights, estimates and assessment.
pub struct Assessed {
    pub propensity: Propensity,
    pub weighting: Weighting,
    pub measures: Measures<Estimates>,
    /// Each row's influence on the first contrast.
    pub influence: Vec<f64>,
    pub assessment: Assessment,
}

/// What scores are assessed on.
#[derive(Clone, Copy)]
pub struct Assessor<'a> {
    pub pipeline: &'a Pipeline,
    pub modelled: &'a Modelled,
    pub balance: &'a Balance,
}

impl<'a> Assessor<'a> {
    pub fn input(&self, propensity: &'a Propensity) -> Input<'a> {
        Input { method: &self.pipeline.method, modelled: self.modelled, propensity }
    }

    pub fn adjusted(&self, assessed: &'a Assessed) -> Adjusted<'a> {
        Adjusted { input: self.input(&assessed.propensity), weighting: &assessed.weighting }
    }

    /// `bins` has a binning for each score.
    pub fn assess(&self, propensity: Propensity, bins: &[Binning]) -> Assessed {
        let (input, observed, chances) = (self.input(&propensity), &self.modelled.observed, &propensity.arm);
        let weighting = input.weigh();
        let influences = Measures::influences(&Adjusted { input, weighting: &weighting });
        let (measures, weights, rows) = (influences.estimates(observed), &weighting.weights, influences.means.rows);
        let reliability = |((scores, target), &binning)| Reliability::new(scores, target, binning);
        let reliabilities: Vec<Reliability> = chances.judged().zip(bins).map(reliability).collect();
        let (smds, effective_sizes) = (self.balance.differences(weights), observed.arms.effective_sizes(weights));
        let assessment = Assessment {
            results: Results::new(observed, &measures, weights),
            ici: reliabilities.iter().map(|each| each.ici).sum::<f64>() / reliabilities.len() as f64,
            brier: chances.average(scoring::brier),
            log_loss: chances.average(scoring::log_loss),
            auc: chances.average(|scores, target| scoring::separation(scores, target).auc),
            max_smd: smds.iter().copied().fold(f64::NAN, f64::max),
            max_weight: extent(weights).1,
            effective_size: FirstTwo::of(&effective_sizes),
            effective_sizes,
            reliabilities,
            smds,
        };
        let influence = rows[1].iter().zip(&rows[0]).map(|(own, reference)| own - reference).collect();
        Assessed { propensity, weighting, measures, influence, assessment }
    }

    pub fn before_and_after(&self, raw: &Propensity, bins: &[Binning]) -> BeforeAfter<Assessed> {
        // The raw scores go first, so that the calibrated ones can reuse their order.
        let before = self.assess(raw.clone(), bins);
        BeforeAfter { raw: before, calibrated: self.assess(self.pipeline.calibrate(raw, self.modelled), bins) }
    }

    /// What a reader should know about the raw and the calibrated estimate.
    pub fn notices(&self, BeforeAfter { raw, calibrated }: &BeforeAfter<Assessed>) -> Vec<Notice> {
        let (chances, policy) = (&calibrated.propensity.arm, &self.pipeline.method.policy);
        let mut notices: Vec<Notice> = chances.notices().chain(calibrated.weighting.notice.clone()).collect();
        notices.extend(
            [raw.assessment.absence_notice("raw"), calibrated.assessment.absence_notice("calibrated")]
                .into_iter()
                .flatten(),
        );
        notices.extend(positivity_notice(chances, policy, "trimming or the overlap estimand leaves them out"));
        notices.extend(self.policy_notices(calibrated));
        notices
    }

    /// How trimming and the cap change the population.
    fn policy_notices(&self, calibrated: &Assessed) -> impl Iterator<Item = Notice> {
        let (policy, arms, trimmed) =
            (self.pipeline.method.policy, &self.modelled.observed.arms, self.trimmed_rows(&calibrated.propensity));
        let trimmed = trimmed.iter().any(|&rows| rows > 0).then(|| {
            let rows = joined(arms.all().rev().map(|arm| format!("{} {}", trimmed[arm], arms.rows_in_words(arm))));
            let message = format!(
                "Trimming leaves out {rows}. The estimate describes only the rows whose calibrated chance of each arm is at least {}.",
                policy.trim
            );
            Notice::new("trimmed", message)
        });
        let capped_rows = calibrated.weighting.capped_rows.len();
        let capped = format!(
            "{capped_rows} of the weights are capped at {}. Rows like these count for less than their share of the \
             population, so some confounding remains.",
            policy.cap
        );
        trimmed.into_iter().chain((capped_rows > 0).then(|| Notice::new("capped", capped)))
    }

    /// The rows of each arm that trimming leaves out.
    pub fn trimmed_rows(&self, propensity: &Propensity) -> Vec<usize> {
        let (arms, policy) = (&self.modelled.observed.arms, self.pipeline.method.policy);
        let mut counts = vec![0; arms.count()];
        (0..arms.codes().len())
            .filter(|&row| !policy.keeps(&propensity.arm, row))
            .for_each(|row| counts[arms.of(row)] += 1);
        counts
    }
}
