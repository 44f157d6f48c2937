//! The default method where a curved function drives both the treatment and the outcome.

use crate::support::*;
use postcal::numeric::math::expit;
use postcal::numeric::random::Seed;
use postcal::numeric::summary::mean;
use serde_json::json;

const SAMPLES: usize = 40;

/// The effect is 1, and its estimate has a standard error of about 0.11.
fn assert_holds(confounding: fn(f64, f64) -> f64) {
    let analyse = |seed| {
        let mut stream = Seed::from_text("shapes").child("sample", seed).stream("rows");
        let mut row = |_| {
            let x = [stream.normal(), stream.normal()];
            let (shared, p) = (confounding(x[0], x[1]), expit(confounding(x[0], x[1])));
            let a = stream.bernoulli(p);
            Row { x, p, a, y: a + shared + stream.normal() }
        };
        let report = ate(&csv((0..400).map(&mut row)), &json!({"covariates": "x1,x2", "repeats": 1}));
        let [estimate, low, high] = ["estimate", "ci/0", "ci/1"].map(|at| number(&report["calibrated"], at));
        (estimate, f64::from(low < 1.0 && 1.0 < high))
    };
    let (estimates, covered): (Vec<f64>, Vec<f64>) = (0..SAMPLES).map(analyse).unzip();
    assert_near(mean(&estimates), 1.0, 0.05, "mean estimate");
    assert!(mean(&covered) >= 0.875, "{} covered", mean(&covered));
}

#[test]
fn a_product() {
    assert_holds(|x, z| x * z);
}

#[test]
fn a_ring() {
    assert_holds(|x, z| 1.5 * (x * x + z * z).sqrt() - 1.9);
}
