//! Weights and clusters that say nothing new change nothing, for every learner, calibrator and estimator.

use crate::support::*;
use postcal::calibrate::propensity::CALIBRATORS;
use postcal::estimate::{ESTIMATORS, Feature};
use postcal::study::fitting::LEARNERS;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

const ROW_COUNT: usize = 120;

/// Each method in turn, beside the simplest of the other two kinds.
fn methods() -> Vec<Json> {
    let weighted = || ESTIMATORS.iter().filter(|each| !each.lacks.contains(&Feature::SamplingWeights));
    let learners = LEARNERS.iter().map(|(_, choice)| json!({"learner": choice.name, "folds": 3}));
    let pairs = CALIBRATORS.iter().flat_map(|calibrator| {
        weighted().map(|estimator| json!({"calibrator": calibrator.name, "estimator": estimator.name}))
    });
    let estimands = ["att", "ato"].map(|estimand| json!({ "estimand": estimand }));
    let base = json!({"covariates": "x1,x2", "learner": "logistic", "folds": 1, "cluster": "none"});
    learners.chain(pairs).chain(estimands).map(|method| merged(&base, &method)).collect()
}

/// With a column `w` of these weights, and a column `unit` that names each row.
fn file(rows: &[Row], weights: impl Fn(usize) -> f64) -> Vec<u8> {
    let line =
        |(at, Row { x: [x1, x2], a, y, .. }): (usize, &Row)| format!("{x1},{x2},{a},{y},{},u{at}\n", weights(at));
    format!("x1,x2,a,y,w,unit\n{}", rows.iter().enumerate().map(line).collect::<String>()).into_bytes()
}

fn assert_same(left: &Json, right: &Json, fields: &[&str], method: &Json) {
    for path in ["raw", "calibrated"].iter().flat_map(|side| fields.iter().map(move |field| format!("{side}/{field}")))
    {
        assert_near(number(left, &path), number(right, &path), 1e-6, format!("{path} of {method}"));
    }
}

fn weighted(method: &Json) -> Json {
    merged(method, &json!({"sampling-weights": "w"}))
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn equal_weights_are_no_weights(seed in 0..1000_usize, size in 0.01..100.0) {
        let file = file(&simulate(ROW_COUNT, seed), |_| size);
        for method in methods() {
            let fields = ["estimate", "se", "ci/0", "ici", "brier", "auc", "maxSmd"];
            assert_same(&ate(&file, &method), &ate(&file, &weighted(&method)), &fields, &method);
        }
    }

    #[test]
    fn clusters_of_one_row_add_only_their_small_sample_factor(seed in 0..1000_usize) {
        let file = file(&simulate(ROW_COUNT, seed), |_| 1.0);
        for method in methods() {
            let (plain, clustered) = (ate(&file, &method), ate(&file, &merged(&method, &json!({"cluster": "unit"}))));
            assert_same(&plain, &clustered, &["estimate", "ici", "maxSmd"], &method);
            let ratio = number(&clustered, "calibrated/se") / number(&plain, "calibrated/se");
            let growth = ratio * ratio;
            let factor = ROW_COUNT as f64 / (ROW_COUNT as f64 - 1.0);
            prop_assert!(growth > 1.0 - 1e-9 && growth < factor + 1e-9, "{method}: the variance grew by {growth}");
        }
    }

    #[test]
    fn the_scale_of_weights_does_not_matter(seed in 0..1000_usize, scale in prop::sample::select(&[1.0 / 65536.0, 1024.0])) {
        let rows = simulate(ROW_COUNT, seed);
        let [plain, scaled] = [1.0, scale].map(|scale| file(&rows, |row| scale * (1.0 + (row % 7) as f64)));
        for method in methods().iter().map(weighted) {
            let fields = ["estimate", "se", "ci/0", "ici", "brier", "auc", "maxSmd"];
            assert_same(&ate(&plain, &method), &ate(&scaled, &method), &fields, &method);
        }
    }

    #[test]
    fn whole_weights_are_repeated_rows(seed in 0..1000_usize) {
        let (rows, copies) = (simulate(ROW_COUNT, seed), |row: usize| 1 + row % 3);
        let repeated = Vec::from_iter(rows.iter().enumerate().flat_map(|(at, row)| vec![*row; copies(at)]));
        let (once, repeated) = (file(&rows, |row| copies(row) as f64), file(&repeated, |_| 1.0));
        // Other fits draw folds of rows, which would part a row's copies. The ridge of `balance` weighs less against more rows.
        for method in methods().iter().filter(|method| method["folds"] == 1 && method["calibrator"] != "balance") {
            assert_same(&ate(&once, &weighted(method)), &ate(&repeated, method), &["estimate", "brier", "auc"], method);
        }
    }
}
