//! Intervals from resamples.

use crate::support::*;
use serde_json::json;

#[test]
fn resamples_repeat_the_fits() {
    let file = csv(simulate(1000, 0));
    let fitted = json!({"covariates": "x1,x2", "learner": "logistic", "folds": 1, "estimator": "hajek"});
    for options in [json!({}), json!({"score": "p"}), json!({"estimator": "aipw", "folds": 3})] {
        let options = merged(&fitted, &options);
        let [sandwich, resampled] = [0, 400].map(|count| ate(&file, &merged(&options, &json!({"bootstrap": count}))));
        assert_eq!(resampled["resamples"], 400);
        assert_eq!(resampled["calibrated"]["estimate"], sandwich["calibrated"]["estimate"]);
        // 400 resamples give a standard error to 3.5%. One that took these scores as known would be 25% larger.
        for se in ["raw/se", "calibrated/se"] {
            assert_near(number(&resampled, se) / number(&sandwich, se), 1.0, 0.11, format!("{se} with {options}"));
        }
    }
}

#[test]
fn ratios_are_resampled_too() {
    let file = csv(simulate(1000, 1).into_iter().map(|row| Row { y: f64::from(row.y > 1.0), ..row }));
    let [sandwich, resampled] = [0, 400].map(|count| ate(&file, &json!({"score": "p", "bootstrap": count})));
    for name in ["riskRatio", "oddsRatio"] {
        let width = |report| {
            let [low, high] = [0, 1].map(|end| number(report, &format!("calibrated/{name}/ci/{end}")));
            libm::log(high / low)
        };
        assert_ne!(width(&resampled), width(&sandwich));
        assert_near(width(&resampled) / width(&sandwich), 1.0, 0.11, name);
    }
}

#[test]
fn doubtful_resamples_get_a_notice() {
    let report = |options| ate(&case_file("clean"), &merged(&json!({"score": "p"}), &options));
    let few = report(json!({"bootstrap": 5}));
    assert!(few["resamples"] == 0 && has_notice(&few, "few-resamples"));
    assert!(has_notice(&report(json!({"bootstrap": 20, "estimator": "matching"})), "resampled-matches"));
}
