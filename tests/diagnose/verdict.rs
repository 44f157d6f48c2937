//! The verdict on clear cases, over many samples.

use crate::support::*;
use postcal::jobs::Workspace;
use postcal::numeric::math::{expit, logit};
use postcal::study::Context;
use serde_json::{Value as Json, json};

/// In how many of 40 samples the verdict is `right`, when the scores' log odds are multiplied by `gamma`.
fn count(right: &str, row_count: usize, gamma: f64, options: &Json) -> usize {
    let options = merged(&json!({"learner": "logistic", "estimator": "hajek"}), options);
    let deform = |row: Row| Row { p: expit(gamma * logit(row.p)), ..row };
    let verdict = |seed| ate(&csv(simulate(row_count, seed).into_iter().map(deform)), &options)["verdict"].clone();
    (0..40).filter(|&seed| verdict(seed) == right).count()
}

#[test]
fn overconfident_scores_are_helped() {
    for calibrator in ["platt", "platt-logit", "beta", "isotonic"] {
        let options = json!({"score": "p", "covariates": "x1,x2", "calibrator": calibrator});
        assert!(count("helped", 1500, 2.0, &options) >= 39, "{options}");
    }
}

#[test]
fn underconfident_scores_are_helped() {
    assert!(count("helped", 1500, 0.5, &json!({"score": "p", "covariates": "x1,x2"})) >= 39);
}

#[test]
fn a_right_logistic_model_is_left_alone() {
    let sources = [json!({"folds": 1}), json!({"folds": 5}), json!({"folds": 1, "calibrator": "isotonic"})];
    for (source, row_count) in sources.iter().flat_map(|source| [(source, 300), (source, 1500)]) {
        let found = count("no-difference", row_count, 1.0, &merged(&json!({"covariates": "x1,x2"}), source));
        assert!(found >= 36, "{found} with {source} and {row_count} rows");
    }
}

/// Even true scores leave some imbalance by chance, and calibration removes the part that lies along the score.
#[test]
fn true_scores_are_called_helped_only_where_the_estimate_gains() {
    let options = json!({"score": "p", "covariates": "x1,x2", "estimator": "hajek"});
    let reports: Vec<Json> = (0..200).map(|seed| ate(&csv(simulate(300, seed)), &options)).collect();
    let given = |verdict: &'static str| reports.iter().filter(move |report| report["verdict"] == verdict);
    assert!(given("no-difference").count() >= 150 && given("hurt").count() <= 4);
    let error = |path| given("helped").map(|report| (number(report, path) - 2.0).abs()).sum::<f64>();
    assert!(error("calibrated/estimate") < 0.75 * error("raw/estimate"));
}

#[test]
fn infinite_raw_weights_are_helped() {
    assert_eq!(ate(&case_file("treated_scored_0"), &json!({"score": "p"}))["verdict"], "helped");
}

/// Boosted scores on NHEFS are noisy. Calibration flattens them, and the arms drift apart again.
fn boosted_nhefs(trees: usize, depth: usize, seed: usize) -> Json {
    let values = json!({
        "learner": "boosting", "trees": trees, "depth": depth, "learning-rate": 0.1, "estimator": "hajek", "seed": seed
    });
    json!(Context::new(&request("ate", &values, false), &Workspace::default()).unwrap().run_all().unwrap())
}

#[test]
fn flattening_boosted_scores_hurts() {
    let report = boosted_nhefs(200, 2, 1);
    assert_eq!(report["verdict"], "hurt");
    assert!(number(&report, "calibrated/ici") < number(&report, "raw/ici") / 4.0);
    // The estimate of Hernán and Robins, What If, chapter 12.
    let miss = |path| (number(&report, path) - 3.44).abs();
    assert!(miss("calibrated/estimate") > 2.0 * miss("raw/estimate"));
}

#[test]
fn a_better_brier_score_does_not_excuse_lost_balance() {
    let report = boosted_nhefs(100, 3, 4);
    assert_eq!(report["evidence"]["heldOutBrier"]["verdict"], "helped");
    assert_eq!(report["evidence"]["maxSmd"]["verdict"], "no-difference");
    assert!(number(&report, "raw/maxSmd") < 0.1 && number(&report, "calibrated/maxSmd") > 0.1);
    assert_eq!(report["verdict"], "no-difference");
}

#[test]
fn without_covariates_a_moved_estimate_is_unchecked() {
    for seed in 0..20 {
        let rows = simulate(1500, seed).into_iter().map(|row| Row { p: expit(2.0 * logit(row.p)), ..row });
        let report = ate(&csv(rows), &json!({"score": "p"}));
        let moved = (number(&report, "raw/estimate") - number(&report, "calibrated/estimate")).abs();
        assert_eq!(report["verdict"], if moved > number(&report, "calibrated/se") { "unchecked" } else { "helped" });
    }
    assert!(ate(&case_file("clean"), &json!({"score": "p", "calibrator": "none"}))["verdict"].is_null());
}
