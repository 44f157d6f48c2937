//! Estimates, standard errors and diagnostics against values from elsewhere.

use crate::support::*;
use postcal::diagnose::sensitivity::EValue;
use postcal::infer::Ratio;
use serde_json::{Value as Json, json};
use std::collections::BTreeMap;

#[test]
fn agrees_with_python() {
    // Written by reference.py.
    let cases: Vec<(String, Json, BTreeMap<String, f64>)> =
        serde_json::from_str(include_str!("reference.json")).unwrap();
    for (file, options, values) in cases {
        let report = ate(&case_file(&file), &options);
        for (path, right) in values {
            let found = number(&report["calibrated"], &path);
            assert_near(found, right, 1e-7 * right.abs().max(1.0), format!("{path} of {file} with {options}"));
        }
    }
}

/// VanderWeele and Ding's example, on breastfeeding and respiratory deaths.
#[test]
fn e_value_of_a_risk_ratio() {
    for (estimate, ci) in [(3.9, [1.8, 8.7]), (1.0 / 3.9, [1.0 / 8.7, 1.0 / 1.8])] {
        let e_value = EValue::of_risk_ratio(Ratio { estimate, ci });
        assert_near(e_value.estimate, 7.26, 0.005, "estimate");
        assert_near(e_value.interval, 3.0, 1e-12, "interval");
    }
    assert_eq!(EValue::of_risk_ratio(Ratio { estimate: 1.2, ci: [0.9, 1.6] }).interval, 1.0);
}

#[test]
fn e_value_of_a_difference() {
    // Half a standard deviation is a risk ratio of exp(0.455) = 1.57617, and 1.57617 + √(1.57617 × 0.57617) = 2.52914.
    assert_near(EValue::of_difference(-1.0, [-1.5, -0.5], 2.0).estimate, 2.52914, 1e-5, "estimate");
}

/// With one score for all, every estimator compares 30 events in 100 rows with 10 in 100.
#[test]
fn ratios_of_a_two_by_two_table() {
    let row = |index: usize| {
        let (a, events) = [(0.0, 10), (1.0, 30)][index / 100];
        Row { x: [0.0; 2], p: 0.4, a, y: f64::from(index % 100 < events) }
    };
    for (estimator, within) in
        [("hajek", 1e-9), ("horvitz-thompson", 1e-9), ("stratification", 1e-9), ("matching", 0.01)]
    {
        let report = ate(&csv((0..200).map(row)), &json!({"score": "p", "estimator": estimator}));
        // The variances of the logarithms are Katz's and Woolf's. Strata divide by 99 rows, not 100.
        let correction = if estimator == "stratification" { 100.0 / 99.0 } else { 1.0 };
        let ratios = [("riskRatio", 3.0, 0.7 / 30.0 + 0.9 / 10.0), ("oddsRatio", 27.0 / 7.0, 1.0 / 21.0 + 1.0 / 9.0)];
        for (name, ratio, variance) in ratios {
            let [estimate, high] = ["estimate", "ci/1"].map(|path| number(&report["calibrated"][name], path));
            assert_near(estimate, ratio, 1e-9, estimator);
            assert_near(
                libm::log(high / estimate) / 1.959_963_984_540,
                f64::sqrt(variance * correction),
                within,
                estimator,
            );
        }
    }
}

#[test]
fn an_arm_with_no_weight_gives_no_estimate() {
    // Trimming the raw scores leaves only controls.
    let rows = simulate(300, 0).into_iter().map(|row| Row { p: [0.28 * row.p, 0.15][row.a as usize], ..row });
    let report = ate(&csv(rows), &json!({"score": "p", "estimator": "horvitz-thompson", "trim": 0.2}));
    assert!(report["raw"]["estimate"].is_null() && has_notice(&report, "no-estimate"));
}

#[test]
fn caps_and_trimming_are_counted() {
    let rows = simulate(300, 0);
    let options = json!({"score": "p", "calibrator": "none", "cap": 3, "trim": 0.2});
    let notices = ate(&csv(rows.clone()), &options)["notices"].to_string();
    let (kept, trimmed): (Vec<Row>, Vec<Row>) = rows.iter().partition(|row| (0.2..=0.8).contains(&row.p));
    let treated = trimmed.iter().filter(|row| row.a == 1.0).count();
    let capped = kept.iter().filter(|row| (row.a - row.p).abs() > 2.0 / 3.0).count();
    assert!(notices.contains(&format!("{treated} treated rows and {} controls", trimmed.len() - treated)), "{notices}");
    assert!(notices.contains(&format!("\"{capped} of the weights")), "{notices}");
}
