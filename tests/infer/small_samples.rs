//! Intervals where few rows or few events carry an arm, and estimates with many small groups.

use crate::support::*;
use postcal::numeric::math::expit;
use postcal::numeric::random::Seed;
use postcal::numeric::summary::mean;
use serde_json::json;

#[test]
fn an_arm_without_events_has_no_ratio_and_is_not_certain() {
    // 0 of 100 against 14 of 900. R 4.2: fisher.test(matrix(c(0, 100, 14, 886), 2))$p.value is 0.38.
    let row = |(at, row): (usize, Row)| Row { p: 0.1, a: f64::from(at < 100), y: f64::from(at >= 986), ..row };
    let file = csv(simulate(1000, 0).into_iter().enumerate().map(row));
    for options in [json!({"score": "p"}), json!({"covariates": "x1,x2", "repeats": 1})] {
        let report = ate(&file, &options);
        assert!(["riskRatio", "oddsRatio", "eValue"].iter().all(|name| report["calibrated"][name].is_null()));
        assert!(has_notice(&report, "few-events") && number(&report, "calibrated/ci/1") > 0.0, "{report}");
    }
}

#[test]
fn the_default_is_not_biased_by_many_small_groups() {
    let estimate = |seed| {
        let mut stream = Seed::from_text("groups").child("sample", seed).stream("rows");
        let levels = stream.normals(60, 0.8);
        let row = |at: usize| {
            let level = levels[at % 60];
            format!("g{},{},{}\n", at % 60, stream.bernoulli(expit(level)), 1.5 * level + stream.normal())
        };
        let file = format!("group,a,y\n{}", (0..600).map(row).collect::<String>());
        number(&ate(file.as_bytes(), &json!({"covariates": "group", "repeats": 1})), "calibrated/estimate")
    };
    // There is no effect, and the mean has a standard error of about 0.015.
    assert_near(mean(&Vec::from_iter((0..40).map(estimate))), 0.0, 0.05, "the bias");
}
