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

#[test]
fn a_comma_in_a_number_is_read_only_where_it_can_mean_one_thing() {
    let read = |name: &str, text: &str| {
        let checked = request("deformation", &json!({ name: text }), false).check();
        checked.ok().and_then(|(_, settings)| json!(settings)[name].as_f64())
    };
    assert_eq!([read("n", "1,000"), read("n", "10 000"), read("n", "1,00")], [Some(1000.0), Some(10_000.0), None]);
    assert_eq!([read("gamma", "0,5"), read("gamma", "1,250"), read("shift", "−0,5")], [0.5, 1.25, -0.5].map(Some));
    assert_eq!([read("cap", "1,250"), read("bins", "2,000")], [None, None]);
}
