//! Reading parameters.

use crate::support::*;
use postcal::study::STUDIES;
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
