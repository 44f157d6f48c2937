//! Notices that weighting has not done its job, or that a number is missing.

use super::Reported;
use crate::diagnose::BeforeAfter;
use crate::diagnose::balance::Balance;
use crate::diagnose::verdict::BALANCED_SMD;
use crate::infer::Adjusted;
use crate::infer::small_sample::EventCount;
use crate::notice::Notice;
use crate::study::assessment::Assessment;
use crate::study::results::Contrast;
use crate::words::{excerpt, joined};

/// An arm worth fewer rows than this gives a rough interval.
const FEW_ROWS: f64 = 20.0;
/// An imbalance is noted if it lies this many standard errors above the usual limit, or is too large to be let pass.
const CLEAR_Z: f64 = 2.0;
const GROSS_SMD: f64 = 0.8;

pub fn of_weights(adjusted: &Adjusted, balance: &Balance, assessment: &Assessment) -> impl Iterator<Item = Notice> {
    let (arms, sizes) = (adjusted.input.arms(), &assessment.effective_sizes);
    let smallest = arms.all().min_by(|&left, &right| sizes[left].total_cmp(&sizes[right])).unwrap_or(0);
    let few_rows = (sizes[smallest] < FEW_ROWS).then(|| {
        let message = format!(
            "After weighting, the {} have an effective size of only {:.0}. The estimate rests on a few rows, and its \
             interval is rough.",
            arms.rows_in_words(smallest),
            sizes[smallest]
        );
        Notice::new("few-effective-rows", message)
    });
    let (smd, noise) = (assessment.max_smd, sizes.iter().map(|size| size.recip()).sum::<f64>().sqrt());
    let worst = balance.names().zip(&assessment.smds).find(|(_, each)| **each == smd);
    let imbalance = worst.filter(|_| smd > GROSS_SMD.min(BALANCED_SMD + CLEAR_Z * noise)).map(|(name, _)| {
        let consequence = match adjusted.input.method.estimator.needs_outcome_models {
            false => "If it affects the outcome, the estimate is confounded: try the estimator aipw",
            true => "Only the outcome models make up for that",
        };
        let message = format!(
            "After weighting, the arms still differ on \"{}\" by {smd:.2} standard deviations. {consequence}.",
            excerpt(name)
        );
        Notice::new("imbalance", message)
    });
    [few_events(adjusted), few_rows, imbalance].into_iter().flatten()
}

pub fn few_events(Adjusted { input, weighting }: &Adjusted) -> Option<Notice> {
    let counts = EventCount::of(input.observed(), &weighting.weights, None);
    let share = |(arm, count): (usize, &EventCount)| {
        format!("{} of {} {}", count.events, count.events + count.others, input.arms().rows_in_words(arm))
    };
    let shares = joined(counts.iter().enumerate().rev().map(share));
    let message = format!("The event happened in {shares} that count. With so few of one kind, the interval is rough.");
    counts.iter().any(EventCount::is_few).then(|| Notice::new("few-events", message))
}

/// Says why balance, a ratio or an E-value is missing.
pub fn absences(balance: &Balance, reported: &BeforeAfter<Reported>) -> impl Iterator<Item = Notice> {
    let any_contrast = |lacks: fn(&Contrast) -> bool| {
        reported.both().iter().flat_map(|side| &side.assessment.results.contrasts).any(|each| lacks(&each.contrast))
    };
    let lacks_only_e_value = |side: &&Reported| {
        side.e_value.is_none()
            && side.assessment.results.first.ratios.is_none()
            && side.assessment.effect().se.is_finite()
    };
    let absences = [
        (
            balance.names().next().is_none(),
            "no-covariates",
            "With no covariates that vary, the balance of the arms cannot be checked.",
        ),
        (
            any_contrast(|each| {
                each.ratios.is_some_and(|ratios| ratios.odds_ratio.and(ratios.risk_ratio).is_none())
                    || each.over_time.is_some_and(|over_time| over_time.hazard_ratio.is_none())
            }),
            "no-ratio",
            "A ratio is missing, because an arm's risk, seen or estimated, is not strictly between 0 and 1.",
        ),
        (
            reported.both().iter().any(lacks_only_e_value),
            "no-e-value",
            "An E-value is missing, because the outcome hardly varies beside the size of the estimate.",
        ),
    ];
    absences.into_iter().filter(|(is_absent, ..)| *is_absent).map(|(_, code, message)| Notice::new(code, message))
}
