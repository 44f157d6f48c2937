//! Changes to a file that must change the result only in known ways.

use crate::support::*;
use postcal::calibrate::propensity::CALIBRATORS;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value as Json, json};

/// Any analysis that draws no folds.
fn options() -> impl Strategy<Value = Json> {
    let calibrators = select(CALIBRATORS.iter().map(|each| each.name).collect::<Vec<_>>());
    let estimators = select(&["hajek", "horvitz-thompson", "aipw", "matching", "stratification"]);
    let choices = (calibrators, estimators, select(&["ate", "att", "ato"]), select(&["", "p"]), select(&[0.0, 0.11]));
    let defined = choices.prop_filter("ato needs weights", |(_, estimator, estimand, ..)| {
        *estimand != "ato" || !["matching", "stratification"].contains(estimator)
    });
    defined.prop_map(|(calibrator, estimator, estimand, score, trim)| {
        json!({"covariates": "x1,x2", "learner": "logistic", "folds": 1, "calibrator": calibrator,
               "estimator": estimator, "estimand": estimand, "score": score, "trim": trim})
    })
}

/// The estimates are multiplied by `factor`, and the diagnostics stay as they were.
fn assert_scaled(before: &Json, after: &Json, factor: f64) {
    for side in ["raw", "calibrated"] {
        let factors = [("estimate", factor), ("se", factor.abs()), ("ici", 1.0), ("brier", 1.0), ("maxSmd", 1.0)];
        for (field, factor) in factors {
            let [before, after] = [before, after].map(|report| number(&report[side], field));
            assert_near(after / factor, before, 1e-8, format!("{side} {field}"));
        }
    }
}

fn check(seed: usize, options: &Json, change: impl Fn(Row) -> Row, factor: f64) {
    let rows = simulate(150, seed);
    assert_scaled(&ate(&csv(rows.clone()), options), &ate(&csv(rows.into_iter().map(change)), options), factor);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn row_order(seed in 0..1000_usize, options in options(), replacement: bool, levels in select(&[8.0, 1e9])) {
        let options = merged(&options, &json!({"replacement": replacement}));
        let tied = |row: Row| Row { p: ((row.p * levels).floor() + 0.5) / levels, ..row };
        let mut rows: Vec<Row> = simulate(150, seed).into_iter().map(tied).collect();
        let before = ate(&csv(rows.clone()), &options);
        rows.sort_by(|left, right| left.y.total_cmp(&right.y));
        let after = ate(&csv(rows), &options);
        assert_scaled(&before, &after, 1.0);
        prop_assert_eq!(&before["verdict"], &after["verdict"]);
        let [before, after] = [before, after].map(|report| number(&report, "evidence/heldOutBrier/calibrated"));
        assert_near(after, before, 1e-8, "held-out Brier score");
    }

    #[test]
    fn outcome_scale(seed in 0..1000_usize, options in options(), factor in select(&[-1.0, 1e-30, 7.0, 1e30])) {
        check(seed, &options, |row| Row { y: row.y * factor, ..row }, factor);
    }

    #[test]
    fn outcome_shift(seed in 0..1000_usize, options in options(), shift in -1e5..1e5) {
        prop_assume!(options["estimator"] != "horvitz-thompson");
        check(seed, &options, |row| Row { y: row.y + shift, ..row }, 1.0);
    }

    #[test]
    fn covariate_units(seed in 0..1000_usize, options in options(), factor in select(&[-1.0, 1e-30, 7.0, 1e30]), shift in -1e4..1e4) {
        check(seed, &options, |row| Row { x: [row.x[0] * factor, row.x[1] + shift], ..row }, 1.0);
    }

    #[test]
    fn swapped_arms(seed in 0..1000_usize, options in options()) {
        // A row on a cut goes below it, which is not symmetric. Ties or trimming can put one there.
        let has_row_on_cut = options["estimator"] == "stratification" && (options["calibrator"] == "isotonic" || options["trim"] != 0.0);
        prop_assume!(options["estimand"] != "att" && !has_row_on_cut);
        check(seed, &options, |row| Row { a: 1.0 - row.a, p: 1.0 - row.p, ..row }, -1.0);
    }
}

/// Folds are drawn by row and arm, so these changes leave them alone.
#[test]
fn units_with_the_default_learner() {
    let rows = simulate(150, 0);
    let estimate =
        |rows: Vec<Row>| number(&ate(&csv(rows), &json!({"covariates": "x1,x2", "repeats": 1})), "calibrated/estimate");
    let changed = rows.iter().map(|&row| Row { x: [row.x[0] * 1e6, row.x[1] + 50.0], y: 1000.0 * row.y + 1e6, ..row });
    assert_near(estimate(changed.collect()) / 1000.0, estimate(rows), 1e-4, "estimate");
}
