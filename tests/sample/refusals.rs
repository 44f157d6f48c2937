//! A design that cannot be analysed is refused with its column, cause and remedy.

use crate::support::*;
use serde_json::{Value as Json, json};

/// The message for 120 rows with one more column, `z`.
fn refusal(cell: impl Fn(usize) -> String, values: Json) -> String {
    let line = |(at, row): (usize, Row)| format!("{},{},{},{}\n", row.x[0], row.a, u8::from(row.y > 1.0), cell(at));
    let file = format!("x,a,y,z\n{}", simulate(120, 1).into_iter().enumerate().map(line).collect::<String>());
    let values = merged(&json!({"covariates": "x", "learner": "logistic"}), &values);
    try_ate(file.as_bytes(), &values).expect_err("a refusal").to_string()
}

#[track_caller]
fn assert_says(message: String, parts: &[&str]) {
    assert!(parts.iter().all(|part| message.contains(part)), "{message}");
}

/// Counts up to 30, but for one row.
fn but(odd: &'static str) -> impl Fn(usize) -> String {
    move |row| if row == 7 { odd.into() } else { (1 + row % 30).to_string() }
}

#[test]
fn weights_clusters_and_strata() {
    assert_says(refusal(but("-2"), json!({"sampling-weights": "z"})), &["\"z\"", "-2", "negative", "make it 0"]);
    assert_says(refusal(but(""), json!({"cluster": "z"})), &["\"z\"", "gap", "Fill it in"]);
    assert_says(refusal(|row| (row % 2).to_string(), json!({"cluster": "z"})), &["\"z\"", "too few clusters", "finer"]);
    assert_says(refusal(but("77"), json!({"sampling-strata": "z"})), &["\"z\"", "\"77\"", "only one", "Merge"]);
}

#[test]
fn times() {
    assert_says(refusal(but("-2"), json!({"time": "z"})), &["\"z\"", "-2", "negative", "Correct"]);
    assert_says(refusal(but("1"), json!({"time": "z", "horizon": 99})), &["99", "past the follow-up", "earlier"]);
    assert_says(refusal(but("1"), json!({"horizon": 9})), &["horizon", "\"time\""]);
}

#[test]
fn conditions() {
    assert_says(refusal(but("1"), json!({"where": "age > 3"})), &["age", "column"]);
    assert_says(refusal(but("1"), json!({"where": "z > 99"})), &["z > 99", "no row"]);
}

#[test]
fn what_cannot_combine_is_named() {
    let matching = json!({"estimator": "matching", "sampling-weights": "z"});
    assert_says(refusal(but("1"), matching), &["atching", "weights"]);
    assert_says(refusal(but("1"), json!({"estimator": "horvitz-thompson", "time": "z"})), &["orvitz", "time"]);
}
