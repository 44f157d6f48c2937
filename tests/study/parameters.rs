//! Reading parameters, and what each study keeps between requests.

use crate::support::*;
use postcal::jobs::Workspace;
use postcal::study::{Context, STUDIES};
use serde_json::{Value as Json, json};

#[test]
fn a_reports_settings_are_accepted_unchanged() {
    for study in STUDIES {
        let settings = |values: &Json| json!(request(study.name, values, false).check().unwrap().1);
        let defaults = settings(&json!({}));
        assert_eq!(settings(&defaults), defaults);
    }
}

#[test]
fn nothing_is_dropped_without_a_word() {
    let refusal = |study, values| request(study, &values, false).check().err().unwrap().to_string();
    assert!(refusal("ate", json!({"innerFolds": 3, "inner-folds": 4})).contains("twice"));
    assert!(refusal("deformation", json!({"gammas": "1,".repeat(200) + "0"})).contains("gammas"));
}

/// Every change of one parameter, made in a workspace that has seen the changes before it.
#[test]
fn kept_work_is_never_stale() {
    let shared = json!({"calibrator": "isotonic", "estimand": "att", "trim": 0.1, "cap": 3, "bins": 5, "seed": 2});
    let studies = [
        (
            "ate",
            json!({"learner": "logistic", "estimator": "hajek"}),
            json!({"folds": 1, "estimator": "aipw", "squares": "age", "outcome": "wt71", "bootstrap": 20, "covariates": "age,sex"}),
        ),
        (
            "deformation",
            json!({"n": 300, "replicates": 2}),
            json!({"n": 400, "gamma": 3, "gammas": "1,2", "estimator": "aipw"}),
        ),
    ];
    for (study, mut values, changes) in studies {
        let used = Workspace::default();
        for (name, value) in merged(&shared, &changes).as_object().unwrap() {
            values[name] = value.clone();
            let report =
                |workspace| json!(Context::new(&request(study, &values, false), workspace).unwrap().run_all().unwrap());
            assert_eq!(report(&used), report(&Workspace::default()), "{name}");
        }
    }
}

#[test]
fn settings_keep_a_list_that_was_emptied() {
    let settings = |values: &Json| json!(request("ate", values, false).check().unwrap().1);
    assert_eq!(settings(&settings(&json!({ "categorical": "" })))["categorical"], json!([]));
}

#[test]
fn squaring_one_of_the_examples_categories_makes_it_a_number() {
    let settings = json!(request("ate", &json!({ "squares": "education" }), false).check().unwrap().1);
    assert_eq!(settings["categorical"], json!(["exercise", "active"]));
}
