//! The study `cate`, from parameters to report, figures and exported rows.

use postcal::figure::{self, View};
use postcal::jobs::Workspace;
use postcal::numeric::random::Seed;
use postcal::study::{Context, Request};
use postcal::table::{ReadOptions, Table};
use serde_json::{Value, json};

const DEMO: &str = include_str!("../cases/cate_demo.csv");

struct Run {
    report: Value,
    view: View,
    rows: Option<Table>,
}

impl Run {
    fn new(values: Value, file: Option<&str>) -> Result<Self, String> {
        let values = values.as_object().unwrap().clone();
        let request = Request {
            study: "cate".into(),
            values,
            file_id: file.map(|_| 1),
            file_name: None,
            with_figures: true,
            ..Request::default()
        };
        let workspace = Workspace::with_file(file.unwrap_or_default().into());
        let context = Context::new(&request, &workspace).unwrap();
        let report = context.run_all().map_err(|error| error.to_string())?;
        let rows = postcal::export::files("rows", &context, &report).ok();
        let rows = rows.map(|files| Table::read(&files[0].bytes, &ReadOptions::default(), &mut |_| {}).unwrap());
        Ok(Self { report: serde_json::to_value(&report).unwrap(), view: figure::view(&report), rows })
    }

    fn simulated(values: Value) -> Self {
        Self::new(values, None).unwrap()
    }

    fn supplied(file: &str) -> Result<Self, String> {
        let roles =
            json!({"treatment": "a", "outcome": "y", "prediction": "tau", "score": "p", "mu0": "mu0", "mu1": "mu1"});
        Self::new(roles, Some(file))
    }

    fn number(&self, pointer: &str) -> f64 {
        self.report.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("no number at {pointer}"))
    }

    fn assert_near(&self, pointer: &str, expected: f64, within: f64) {
        assert!((self.number(pointer) - expected).abs() <= within, "{pointer} is {}", self.number(pointer));
    }

    fn length(&self, pointer: &str) -> usize {
        self.report.pointer(pointer).and_then(Value::as_array).unwrap().len()
    }

    fn notes(&self, code: &str) -> bool {
        self.report["notices"].as_array().unwrap().iter().any(|notice| notice["code"] == code)
    }

    fn column(&self, name: &str) -> Vec<f64> {
        self.rows.as_ref().unwrap().numbers(name).unwrap().to_vec()
    }
}

#[test]
fn the_demos_sample_gives_the_values_of_r() {
    // R 4.2: lm and isoreg of the pseudo-outcome on tau.hat.
    let run = Run::supplied(DEMO).unwrap();
    run.assert_near("/blp/intercept", 0.00315634891459, 1e-12);
    run.assert_near("/blp/slope", 0.61668854290487, 1e-12);
    run.assert_near("/blp/slopeSe", 0.1781689371, 1e-9);
    assert_eq!(run.length("/isotonic/steps"), 13);
    run.assert_near("/isotonic/steps/0/value", -0.00629, 5e-6);
    run.assert_near("/isotonic/steps/12/value", 0.60707, 5e-6);
}

#[test]
fn calibration_error_agrees_with_pandas() {
    // pandas 3.1.2: G = g.groupby(np.searchsorted(np.quantile(tau, np.arange(1, 10) / 10), tau));
    // ((g - tau) * ((G.transform("sum") - g) / (G.transform("size") - 1) - tau)).mean()
    Run::supplied(DEMO).unwrap().assert_near("/calibrationError/raw", 0.01165336592906125, 1e-12);
    let ties = Run::supplied(include_str!("../cases/cate_ties.csv")).unwrap();
    ties.assert_near("/calibrationError/raw", 1.528184465614241, 1e-12);
}

#[test]
fn exported_rows_keep_their_own_values() {
    let run = Run::supplied(include_str!("../cases/cate_ties.csv")).unwrap();
    let [tau, subgroup, blp] = ["tau", "subgroup", "blp_effect"].map(|name| run.column(name));
    assert_eq!(run.column("raw_effect"), tau);
    assert!(run.length("/subgroups") > 1);
    for row in 0..tau.len() {
        let end = |name| run.number(&format!("/subgroups/{}/{name}", subgroup[row] - 1.0));
        assert!((end("from")..=end("to")).contains(&tau[row]));
        assert!((blp[row] - 1.056139596 - 0.4603434035 * tau[row]).abs() < 1e-8);
    }
    run.assert_near("/average/estimate", run.column("calibrated_effect").iter().sum::<f64>() / 600.0, 1e-9);
}

#[test]
fn smooth_matches_the_fit_that_is_clipped_by_the_truth() {
    // The other three are from numpy and scikit-learn, to within Monte Carlo error.
    let run = Run::simulated(json!({"replicates": 1000}));
    run.assert_near("/mse/raw", 0.0092, 1e-4);
    run.assert_near("/mse/blp", 0.0017, 1.5e-4);
    run.assert_near("/mse/isotonic", 0.0039, 3e-4);
    assert!(run.number("/mse/smooth") <= 0.0014);
}

#[test]
fn subgroups_are_found_where_they_are_and_nowhere_else() {
    for (effect, one_subgroup) in [("none", 0.95..=1.0), ("step", 0.0..=0.1)] {
        let run = Run::simulated(json!({"effect": effect, "replicates": 1000}));
        assert!(one_subgroup.contains(&run.number("/overReplicates/oneSubgroup")), "{effect}");
        assert!(run.number("/overReplicates/coverage") >= 0.93, "{effect}");
    }
}

#[test]
fn the_shown_sample_is_the_first_replicate() {
    let run = Run::simulated(json!({"replicates": 1, "nuisance": "estimated", "noise": 0.1}));
    assert_eq!(run.report["mse"], run.report["sample"]["mse"]);
    assert_ne!(run.report["mse"], Run::simulated(json!({"replicates": 1, "noise": 0.1})).report["mse"]);
}

#[test]
fn useless_predictions_get_one_group_and_a_reason() {
    let cases = [
        (json!({"scale": 0, "replicates": 2}), "constant-prediction", "constant"),
        (json!({"scale": -1, "replicates": 2}), "backwards-prediction", "backwards"),
        (json!({"scale": 0, "noise": 0.1, "replicates": 2}), "no-heterogeneity", "one group"),
    ];
    for (values, code, words) in cases {
        let run = Run::simulated(values);
        assert!(run.notes(code) && run.view.sentence.contains(words), "{}", run.view.sentence);
        assert_eq!(run.length("/subgroups"), 1);
        // Only a constant prediction lacks numbers: the slope, its error, interval and test, the oracle's, and the correlation.
        assert_eq!(run.report.to_string().matches("null").count(), if words == "constant" { 6 } else { 0 });
    }
}

/// Confounded by `x`, with an effect of `1 + slope * z`.
fn confounded(slope: f64) -> String {
    let mut draws = Seed::from_text("1").stream("rows");
    let row = |_| {
        let [x, z, noise] = [(); 3].map(|()| draws.normal());
        let a = draws.bernoulli(postcal::numeric::math::expit(x));
        format!("{x},{z},{a},{},{}\n", 2.0 * x + a * (1.0 + slope * z) + noise, 2.0 * x)
    };
    "x,z,a,y,base\n".to_string() + &(0..2000).map(row).collect::<String>()
}

#[test]
fn absent_columns_are_learned() {
    let roles = json!({"treatment": "a", "outcome": "y", "covariates": "x,z", "mu0": "base", "repeats": 1});
    let run = Run::new(roles.clone(), Some(&confounded(1.0))).unwrap();
    run.assert_near("/average/estimate", 1.0, 0.15);
    run.assert_near("/blp/slope", 1.0, 0.15);
    assert_eq!(run.column("postcal_mu0"), run.column("base"));
    let truth: Vec<f64> = run.column("z").iter().map(|z| 1.0 + z).collect();
    assert!(postcal::numeric::summary::mean_squared_difference(&run.column("calibrated_effect"), &truth) < 0.05);
    assert!(Run::new(roles, Some(&confounded(0.0))).unwrap().notes("no-heterogeneity"));
}

#[test]
fn refusals_name_the_cause() {
    let refusal = |values| Run::new(values, Some(DEMO)).err().unwrap();
    assert!(refusal(json!({"treatment": "a", "outcome": "y", "prediction": "tau", "score": "p"})).contains("\"mu0\""));
    let in_sample = json!({"treatment": "a", "outcome": "y", "covariates": "w", "learner": "logistic", "folds": 1});
    assert!(refusal(in_sample).contains("in-sample"));
    let impossible = Run::supplied(&DEMO.replacen("0.555002485723168", "1", 1)).err().unwrap();
    assert!(impossible.starts_with("Row 2 is a control"), "{impossible}");
}
