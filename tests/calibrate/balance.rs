//! The calibrator `balance`, from scores that miss a confounder.

use crate::support::*;
use postcal::numeric::math::expit;
use postcal::numeric::random::Seed;
use postcal::numeric::summary::{mean, variance};
use serde_json::{Value as Json, json};

/// The score knows only the first covariate. The effect is 2.
fn blind(row_count: usize, seed: usize) -> Vec<u8> {
    csv(simulate(row_count, seed).into_iter().map(|row| Row { p: expit(row.x[0]), ..row }))
}

fn balanced(file: &[u8], more: &Json) -> Json {
    ate(file, &merged(&json!({"covariates": "x1,x2", "calibrator": "balance", "estimator": "hajek"}), more))
}

#[test]
fn every_estimand_is_balanced() {
    for (estimand, seed) in ["ate", "att", "ato"].into_iter().flat_map(|name| (0..3).map(move |seed| (name, seed))) {
        let report = balanced(&blind(1500, seed), &json!({"score": "p", "estimand": estimand}));
        assert!(number(&report, "raw/maxSmd") > 0.2, "{estimand}: {report}");
        assert!(number(&report, "calibrated/maxSmd") < 0.01, "{estimand}: {report}");
    }
}

#[test]
fn three_arms_with_sampling_weights_are_balanced() {
    let mut stream = Seed::from_text("arms").stream("rows");
    let mut line = |_| {
        let [x1, x2] = [stream.normal(), stream.normal()];
        let a = stream.bernoulli(expit(0.7 + 0.6 * x1)) * (1.0 + stream.bernoulli(expit(0.6 * x2)));
        format!("{x1},{x2},{},{a},{}\n", 0.3 + expit(x1 * x2), a + x1 + stream.normal())
    };
    let file = format!("x1,x2,w,a,y\n{}", (0..1500).map(&mut line).collect::<String>());
    for estimand in ["ate", "att", "ato"] {
        // So strong a penalty leaves the scores all but flat.
        let design = json!({"arms": "0,1,2", "sampling-weights": "w", "learner": "ridge", "penalty": 100});
        let report = balanced(file.as_bytes(), &merged(&design, &json!({"estimand": estimand, "treated": "1"})));
        assert!(number(&report, "raw/maxSmd") > 0.3, "{estimand}: {report}");
        assert!(number(&report, "calibrated/maxSmd") < 0.02, "{estimand}: {report}");
    }
}

#[test]
fn the_standard_error_is_the_spread_over_samples() {
    for estimand in ["ate", "att", "ato"] {
        let reports = (0..200).map(|seed| balanced(&blind(500, seed), &json!({"score": "p", "estimand": estimand})));
        let read = |report: Json| (number(&report, "calibrated/estimate"), number(&report, "calibrated/se"));
        let (estimates, errors): (Vec<f64>, Vec<f64>) = reports.map(read).unzip();
        assert_near(mean(&estimates), 2.0, 0.03, estimand);
        assert_near(mean(&errors) / variance(&estimates).sqrt(), 1.0, 0.15, estimand);
    }
}
