//! Times to events whose truth has a formula.

use crate::support::*;
use postcal::numeric::math::{exp, ln};
use postcal::numeric::random::Seed;
use serde_json::json;

/// The hazard is 0.05 or 0.2, by `frail`, and treatment halves it. The frail are treated more, and leave sooner.
fn cohort(row_count: usize) -> Vec<u8> {
    let mut stream = Seed::from_text("survival").stream("rows");
    let mut line = || {
        let frail = stream.bernoulli(0.5);
        let a = stream.bernoulli(0.3 + 0.4 * frail);
        let event = -ln(stream.uniform()) / ((0.05 + 0.15 * frail) * (1.0 - 0.5 * a));
        let leaving = -ln(stream.uniform()) / (0.02 + 0.15 * frail);
        format!("{frail},{},{a},{},{}\n", stream.normal(), u8::from(event < leaving), event.min(leaving))
    };
    format!("frail,x,a,y,t\n{}", (0..row_count).map(|_| line()).collect::<String>()).into_bytes()
}

#[test]
fn the_default_is_right_when_leaving_depends_on_the_covariates() {
    let values = json!({"covariates": "frail,x", "time": "t", "horizon": 10, "learner": "logistic"});
    let report = ate(&cohort(40_000), &values);
    let average = |of: fn(f64) -> f64, factor: f64| (of(0.05 * factor) + of(0.2 * factor)) / 2.0;
    let (risk, lived) = (|rate: f64| 1.0 - exp(-10.0 * rate), |rate: f64| (1.0 - exp(-10.0 * rate)) / rate);
    assert_near(number(&report, "calibrated/means/control"), average(risk, 1.0), 0.012, "control risk");
    assert_near(number(&report, "calibrated/means/treated"), average(risk, 0.5), 0.012, "treated risk");
    let gained = average(lived, 0.5) - average(lived, 1.0);
    assert_near(number(&report, "calibrated/restrictedMean/estimate"), gained, 0.1, "time gained");

    let blind = ate(&cohort(40_000), &merged(&values, &json!({"estimator": "hajek"})));
    assert!(average(risk, 1.0) - number(&blind, "calibrated/means/control") > 0.02, "Kaplan-Meier should miss");
}
