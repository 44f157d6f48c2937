//! What each calibrator promises.

use crate::support::*;
use postcal::calibrate::propensity::{CALIBRATORS, Scores, Target};
use postcal::numeric::math::{expit, logit};
use postcal::numeric::summary::{mean, sorted};
use postcal::sample::Sampling;
use proptest::prelude::*;

fn calibrate(name: &str, scores: &[f64], treatment: &[f64]) -> Vec<f64> {
    let calibrator = CALIBRATORS.iter().find(|each| each.name == name).unwrap();
    (calibrator.fit)(
        &Scores::new(scores.into()),
        Target { values: treatment, sampling: &Sampling::independent(scores.len()) },
    )
    .apply(scores)
}

fn columns(seed: usize) -> (Vec<f64>, Vec<f64>) {
    simulate(200, seed).iter().map(|row| (row.p, row.a)).unzip()
}

#[test]
fn a_constant_score_becomes_the_treated_share() {
    let (_, treatment) = columns(0);
    for (calibrator, score) in CALIBRATORS[1..].iter().flat_map(|each| [0.0, 0.3, 1.0].map(|score| (each, score))) {
        let calibrated = calibrate(calibrator.name, &[score; 200], &treatment);
        assert_near(calibrated[0], mean(&treatment), 1e-9, calibrator.name);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn calibrated_scores_average_to_the_treated_share(seed in 0..1000_usize, gamma in 0.05..12.0) {
        let (truth, treatment) = columns(seed);
        let scores: Vec<f64> = truth.iter().map(|&p| expit(gamma * logit(p))).collect();
        for calibrator in &CALIBRATORS[1..] {
            assert_near(mean(&calibrate(calibrator.name, &scores, &treatment)), mean(&treatment), 1e-8, calibrator.name);
        }
    }

    #[test]
    fn platt_on_the_logit_undoes_a_deformation(seed in 0..1000_usize, gamma in 0.05..4.0, shift in -2.0..2.0) {
        let (truth, treatment) = columns(seed);
        let scores: Vec<f64> = truth.iter().map(|&p| expit(gamma * logit(p) + shift)).collect();
        let [from_truth, from_scores] = [truth, scores].map(|scores| calibrate("platt-logit", &scores, &treatment));
        from_truth.into_iter().zip(from_scores).for_each(|(right, found)| assert_near(found, right, 1e-8, gamma));
    }

    /// At the best increasing fit, raising either slope cannot raise the likelihood.
    #[test]
    fn beta_is_the_best_increasing_fit(seed in 0..1000_usize, turn in -0.5..1.5, is_hump: bool) {
        let scores = sorted(columns(seed).0);
        let mut coins = postcal::numeric::random::Seed::from_text("beta").child("sample", seed).stream("coins");
        let chance = |p: f64| expit((6.0 * (p - turn) * (p - turn) - 1.0) * if is_hump { -0.5 } else { 0.5 });
        let treatment: Vec<f64> = scores.iter().map(|&p| coins.bernoulli(chance(p))).collect();
        let calibrated = calibrate("beta", &scores, &treatment);
        prop_assert!(calibrated.is_sorted());
        for term in [libm::log, |p: f64| -libm::log(1.0 - p)] {
            let gradient: f64 = (0..scores.len()).map(|row| term(scores[row]) * (treatment[row] - calibrated[row])).sum();
            prop_assert!(gradient < 1e-6, "{gradient}");
        }
    }
}

#[test]
fn leaving_one_out_of_a_trial_does_not_give_the_treatment_away() {
    // With a covariate that says nothing, each row's score is about the treated share of the others.
    let rows = simulate(60, 1).into_iter().enumerate();
    let file = csv(rows.map(|(at, row)| Row { a: (at % 2) as f64, x: [(at / 2 % 2) as f64, 0.0], ..row }));
    for calibrator in ["platt", "platt-logit", "beta", "isotonic"] {
        let values = serde_json::json!({
            "covariates": "x1", "score": "", "learner": "logistic", "folds": 60, "estimator": "hajek", "calibrator": calibrator,
        });
        let report = ate(&file, &values);
        assert_eq!(number(&report, "raw/auc"), 0.0);
        assert_near(number(&report, "calibrated/brier"), 0.25, 1e-9, calibrator);
    }
}
