//! Notices that weighting has not done its job.

use crate::diagnose::verdict::BALANCED_SMD;
use crate::notice::Notice;
use crate::study::assessment::{Arms, Assessment};
use crate::study::pipeline::Sample;
use crate::words::excerpt;

/// An arm worth fewer rows than this gives a rough interval.
const FEW_ROWS: f64 = 20.0;
/// An imbalance is noted if it lies this many standard errors above the usual limit, or is too large to be let pass.
const CLEAR_Z: f64 = 2.0;
const GROSS_SMD: f64 = 0.8;

pub fn weighting_cautions(sample: &Sample, assessment: &Assessment) -> impl Iterator<Item = Notice> {
    let Arms { control, treated } = assessment.effective_size;
    let (arm, size) = if control < treated { ("control", control) } else { ("treated", treated) };
    let few_rows = (size < FEW_ROWS).then(|| {
        let message = format!(
            "After weighting, the {arm} arm has an effective size of only {size:.0}. The estimate rests on a few rows, \
             and its interval is rough."
        );
        Notice::new("few-effective-rows", message)
    });
    let (smd, noise) = (assessment.max_smd, (control.recip() + treated.recip()).sqrt());
    let worst = sample.balance.names().zip(&assessment.smds).find(|(_, each)| **each == smd);
    let imbalance = worst.filter(|_| smd > GROSS_SMD.min(BALANCED_SMD + CLEAR_Z * noise)).map(|(name, _)| {
        let consequence = match sample.outcome_models.is_empty() {
            true => "If it affects the outcome, the estimate is confounded: try the estimator aipw",
            false => "Only the outcome models make up for that",
        };
        let message = format!(
            "After weighting, the arms still differ on \"{}\" by {smd:.2} standard deviations. {consequence}.",
            excerpt(name)
        );
        Notice::new("imbalance", message)
    });
    few_rows.into_iter().chain(imbalance)
}
