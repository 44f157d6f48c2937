//! The omitted-variable bounds.

use crate::support::*;
use postcal::figure::{self, Body, chart::Mark};
use postcal::jobs::Workspace;
use postcal::study::Context;
use serde_json::{Value as Json, json};

fn in_sample() -> Json {
    json!({"treatment": "a", "outcome": "y", "covariates": "x1,x2", "learner": "logistic", "folds": 1})
}

/// DoubleML 0.11.4, by confounding.py on the exported rows. Its weights are not normalised, so its estimate differs a little.
#[test]
fn they_agree_with_doubleml() {
    for (estimand, weight_variance, robustness) in [("ate", 4.856949457, 0.5542885), ("att", 5.208927492, 0.5058781)] {
        let report = ate(&case_file("clean"), &merged(&in_sample(), &json!({ "estimand": estimand })));
        assert_near(number(&report, "bounds/outcomeVariance"), 1.045213866, 1e-6, estimand);
        assert_near(number(&report, "bounds/weightVariance"), weight_variance, 1e-6, estimand);
        assert_near(number(&report, "bounds/robustness"), robustness, 2e-4, estimand);
    }
}

/// Without x2, which has the slope 0.5, the outcome's remaining variance is about 1.24 and not 1.
#[test]
fn a_benchmark_is_what_its_covariate_explains() {
    let workspace = Workspace::with_file(csv(simulate(8000, 1)));
    let report = Context::new(&request("ate", &in_sample(), true), &workspace).unwrap().run_all().unwrap();
    let figure = figure::view(&report).figures.into_iter().find(|figure| figure.id == "confounding").unwrap();
    let Body::Chart(chart) = figure.body else { panic!("not a chart") };
    let Mark::Dots(dots) = &chart.panels[0].layers.last().unwrap().mark else { panic!("no benchmarks") };
    assert_near(dots[1].at[1], 24.0, 3.0, "per cent of the outcome");
}
