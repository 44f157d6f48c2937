//! The study `learners`, from parameters to report and figures.

use postcal::figure::{self, View};
use postcal::jobs::Workspace;
use postcal::study::{Context, Request};
use serde_json::{Value, json};
use std::collections::BTreeSet;

fn with_context<T>(values: Value, file: Option<String>, act: impl FnOnce(&Context) -> T) -> T {
    let values = values.as_object().unwrap().clone();
    let request = Request {
        study: "learners".into(),
        values,
        file_id: file.as_ref().map(|_| 1),
        file_name: None,
        with_figures: true,
        ..Request::default()
    };
    act(&Context::new(&request, &Workspace::with_file(file.unwrap_or_default().into_bytes())).unwrap())
}

fn run_on(values: Value, file: Option<String>) -> Result<(Value, View), String> {
    let report = with_context(values, file, |context| context.run_all()).map_err(|error| error.to_string())?;
    Ok((serde_json::to_value(&report).unwrap(), figure::view(&report)))
}

fn run(values: Value) -> (Value, View) {
    run_on(values, None).unwrap()
}

fn number(report: &Value, pointer: &str) -> f64 {
    report.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("no number at {pointer}"))
}

/// The keys of the jobs that need no others, which are the fits.
fn fit_keys(values: Value) -> BTreeSet<String> {
    let jobs = with_context(values, None, |context| context.plan()).unwrap();
    jobs.jobs.iter().filter(|job| job.needs.is_empty()).map(|job| json!(job.key).to_string()).collect()
}

#[test]
fn the_default_has_five_learners_and_every_figure() {
    let (report, view) = run(json!({"n": 600, "replicates": 2}));
    let learners: Vec<_> =
        report["groups"].as_array().unwrap().iter().map(|group| group["learner"].as_str().unwrap()).collect();
    assert_eq!(learners, ["logistic", "lasso", "ridge", "forest", "boosting"]);
    assert_eq!((number(&report, "/replicates"), number(&report, "/failed")), (2.0, 0.0));
    for id in ["reliability", "estimates", "arrows", "curves", "tuning", "broken"] {
        assert!(view.figures.iter().any(|figure| figure.id == id), "{id}");
    }
    assert!(view.sentence.starts_with("Scores from a random forest put the effect at"), "{}", view.sentence);
}

#[test]
fn the_shown_sample_is_the_first_replicate() {
    let (report, _) = run(json!({"n": 500, "replicates": 1, "learner": "boosting", "learners": "lasso,boosting"}));
    let error = number(&report, "/sample/calibrated/estimate") - 5.0;
    assert!((number(&report, "/groups/1/calibrated/bias") - error).abs() < 1e-12);
}

#[test]
fn a_new_calibrator_or_estimator_refits_nothing() {
    let before = fit_keys(json!({"n": 200}));
    assert_eq!(
        fit_keys(json!({"n": 200, "calibrator": "isotonic", "estimator": "matching", "estimand": "att"})),
        before
    );
    assert!(fit_keys(json!({"n": 200, "estimator": "aipw"})).is_superset(&before));
    assert!(fit_keys(json!({"n": 200, "seed": 2})).is_disjoint(&before));
    let linear = fit_keys(json!({"n": 200, "learner": "logistic", "learners": "logistic,lasso,ridge"}));
    let kept: BTreeSet<_> = fit_keys(json!({"n": 200, "depth": 2})).intersection(&before).cloned().collect();
    assert_eq!(kept, linear);
}

#[test]
fn leaving_out_a_confounder_gives_the_omitted_variable_bias() {
    // For a normal X1, the arms' means differ by about slope × variance = -0.1 × 9, shrunk by 6% for the noise in the log
    // odds and by 2% for X1's own part in them. Times its outcome slope of 1.2, that is -1.
    let bias = |confounder: &str| {
        let values =
            json!({"learner": "logistic", "learners": "logistic", "estimator": "aipw", "confounder": confounder});
        number(&run(values).0, "/groups/0/calibrated/bias")
    };
    assert!(bias("measured").abs() < 0.02);
    assert!((bias("omitted") + 1.0).abs() < 0.08);
    // Noise of variance 1 hides a tenth of X1's variance.
    assert!((bias("noisy") + 0.1).abs() < 0.03);
    assert!((bias("shifted") - bias("noisy")).abs() < 1e-8);
}

#[test]
fn unpenalised_logistic_regression_survives_acic_and_shows_its_weights() {
    let (report, view) =
        run(json!({"process": "acic", "learner": "logistic", "learners": "logistic", "replicates": 1}));
    assert!(number(&report, "/sample/raw/maxWeight") > 1e6);
    assert!(number(&report, "/groups/0/calibrated/meanAbsError") < 2.0);
    assert!(view.sentence.contains("gives its row a weight of"), "{}", view.sentence);
}

#[test]
fn an_instance_file_supplies_the_truth() {
    let file = (0..4802).fold("z,y0,y1,mu0,mu1".to_string(), |text, row| format!("{text}\n{},1,3.5,1,3", row % 3 % 2));
    let values = json!({"learner": "lasso", "learners": "lasso", "penalty": 0.1, "estimator": "hajek"});
    let (report, _) = run_on(values, Some(file.clone())).unwrap();
    assert_eq!((number(&report, "/sample/trueEffect"), number(&report, "/replicates")), (2.5, 1.0));
    assert!(report["sample"]["true"].is_null() && number(&report, "/groups/0/raw/meanAbsError") < 1e-9);
    let overlap = json!({"learner": "lasso", "learners": "lasso", "penalty": 0.1, "estimand": "ato"});
    assert!(run_on(overlap, Some(file)).unwrap_err().contains("no true propensity"));
    assert!(run_on(json!({}), Some("a,y\n1,2\n0,3".into())).unwrap_err().contains("not an ACIC 2016 instance"));
}

#[test]
fn one_fold_means_logistic_regression_unless_another_is_named() {
    let (report, _) = run(json!({"n": 300, "folds": 1, "replicates": 1}));
    assert_eq!(report["groups"].as_array().unwrap().len(), 1);
    let brier = |folds: usize| {
        let values = json!({"n": 300, "folds": folds, "replicates": 1, "learner": "forest", "learners": "forest"});
        number(&run(values).0, "/sample/raw/brier")
    };
    assert!(brier(1) < brier(5), "a forest fits its own rows better than others");
}

#[test]
fn an_in_sample_fit_gets_the_standard_error_of_its_spread() {
    let shown = |seed: usize| {
        let values = json!({
            "n": 1000, "replicates": 1, "learner": "logistic", "learners": "logistic", "folds": 1, "estimator": "hajek", "seed": seed,
        });
        let report = run(values).0;
        ["estimate", "se"].map(|field| number(&report, &format!("/sample/raw/{field}")))
    };
    let total =
        (0..40).map(shown).fold([0.0; 2], |sums, [estimate, se]| [sums[0] + (estimate - 5.0).abs(), sums[1] + se]);
    // A normal error's mean size is 0.8 standard errors.
    assert!((0.5..1.2).contains(&(total[0] / total[1])), "{total:?}");
}

#[test]
fn more_repeats_than_memory_holds_are_refused() {
    assert!(run_on(json!({ "n": 100_000, "repeats": 21 }), None).err().unwrap().contains("at most 20"));
}
